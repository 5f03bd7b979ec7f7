#include "defect.h"

#include "running.h"

/* Where a bad register can lie. */
enum { THREAD_SLOTS = 256, REGISTER_SLOTS = 192, REGISTER_BITS = 32 };

/* Returns false if the kernel has too few registers to reach it. */
static bool place_stuck_register(struct stuck_register *stuck, const struct launch *launch,
				 const struct fault *fault)
{
	const struct kernel *kernel = launch->kernel;
	uint64_t random = launch->machine_seed;

	stuck->thread = (uint32_t)(random_next(&random) % THREAD_SLOTS);
	stuck->value = random_next(&random) % 2;
	uint64_t slot = random_next(&random) % REGISTER_SLOTS;
	for (stuck->target = 0; stuck->target < kernel->register_count; stuck->target++) {
		const uint64_t slots = kernel->exposed_bits[stuck->target] / REGISTER_BITS;

		if (slot < slots) {
			stuck->bit = slot * REGISTER_BITS + fault->bit % REGISTER_BITS;
			return true;
		}
		slot -= slots;
	}
	return false;
}

bool defects_find(struct defects *defects, const struct launch *launch,
		  const struct gpu_settings *gpu, uint32_t sm)
{
	defects->unit_count = defects->register_count = 0;
	for (const struct fault *fault = gpu->faults; fault < gpu->faults + gpu->fault_count;
	     fault++) {
		if (fault->kind == FAULT_BAD_ALU && fault->sm == sm)
			defects->units[defects->unit_count++] = fault;
		if (fault->kind == FAULT_BAD_REGISTER && fault->sm == sm)
			defects->register_count += place_stuck_register(
				&defects->registers[defects->register_count], launch, fault);
	}
	return defects->unit_count || defects->register_count;
}

void defects_strike(struct running *running, struct ptx_warp *warp, uint32_t units, uint32_t target,
		    uint32_t lanes)
{
	struct defects *defects = &running->defects;
	const uint64_t bits = running->launch->kernel->exposed_bits[target];
	uint64_t *row = warp->registers[target].lane;

	for (size_t i = 0; bits && i < defects->unit_count; i++) {
		const struct fault *fault = defects->units[i];

		EACH_LANE(lane, units >> fault->variant & 1 ? lanes : 0)
		{
			if (fault->n <= 1 || random_next(&defects->random) % fault->n == 0)
				row[lane] ^= UINT64_C(1) << fault->bit % bits;
		}
	}
	for (size_t i = 0; i < defects->register_count; i++) {
		const struct stuck_register *stuck = &defects->registers[i];
		const uint32_t lane = stuck->thread % LANES;

		if (stuck->target == target && stuck->thread / LANES == warp->index)
			row[lane] = with_bit(row[lane], stuck->bit, stuck->value);
	}
}
