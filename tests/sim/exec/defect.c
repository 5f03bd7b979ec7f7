#include "defect.h"

#include <stdlib.h>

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
	for (stuck->target = 0; stuck->target < kernel->ptx->registers.count; stuck->target++) {
		const uint64_t slots = kernel->exposed_bits[stuck->target] / REGISTER_BITS;

		if (slot < slots) {
			stuck->bit = slot * REGISTER_BITS + fault->bit % REGISTER_BITS;
			return true;
		}
		slot -= slots;
	}
	return false;
}

static bool is_of_unit(const struct fault *fault)
{
	return fault->kind == FAULT_BAD_ALU || fault->kind == FAULT_BAD_RANGE ||
	       fault->kind == FAULT_BAD_AFTER;
}

bool defects_find(struct defects *defects, const struct launch *launch,
		  const struct gpu_settings *gpu, uint32_t sm)
{
	defects->unit_count = defects->register_count = defects->path_count = 0;
	for (const struct fault *fault = gpu->faults; fault < gpu->faults + gpu->fault_count;
	     fault++) {
		if (is_of_unit(fault) && fault->sm == sm) {
			defects->aimed[defects->unit_count] = UINT32_MAX;
			defects->primed[defects->unit_count] = 0;
			defects->units[defects->unit_count++] = fault;
		}
		if (fault->kind == FAULT_BAD_PATH && fault->sm == sm)
			defects->paths[defects->path_count++] = fault;
		if (fault->kind == FAULT_BAD_REGISTER && fault->sm == sm)
			defects->register_count += place_stuck_register(
				&defects->registers[defects->register_count], launch, fault);
	}
	return defects->unit_count || defects->register_count || defects->path_count;
}

static bool strikes(struct defects *defects, const struct fault *fault)
{
	return fault->n <= 1 || random_next(&defects->random) % fault->n == 0;
}

static void flip_lanes(struct defects *defects, const struct fault *fault, uint64_t *row,
		       uint64_t bits, uint32_t lanes)
{
	EACH_LANE(lane, bits ? lanes : 0)
	{
		if (strikes(defects, fault))
			row[lane] ^= UINT64_C(1) << fault->bit % bits;
	}
}

/* A range is of the leading 32 bits of the first operand, with zeros after a narrower one. */
static uint32_t lanes_in_range(const struct fault *fault, const struct ptx_warp *warp,
			       const struct ptx_instruction *in)
{
	const uint32_t bits = in->source_type.bits ? in->source_type.bits : in->type.bits;
	uint32_t lanes = 0;

	if (in->matrix || in->input_count == 0 || bits == 0)
		return 0;
	for (uint32_t lane = 0; lane < LANES; lane++) {
		const uint64_t leading = warp_read(warp, in->inputs[0])[lane] << (64 - bits) >> 32;

		if (leading >= fault->driver.lowest && leading <= fault->driver.highest)
			lanes |= UINT32_C(1) << lane;
	}
	return lanes;
}

void defects_aim(struct defects *defects, const struct ptx_warp *warp,
		 const struct ptx_instruction *in, uint32_t units)
{
	for (size_t i = 0; i < defects->unit_count; i++) {
		const struct fault *fault = defects->units[i];
		const bool was_primed = defects->primed[i] >> warp->index & 1;

		if (fault->kind == FAULT_BAD_ALU || !(units >> fault->variant & 1))
			continue;
		if (fault->kind == FAULT_BAD_RANGE) {
			defects->aimed[i] = lanes_in_range(fault, warp, in);
			continue;
		}
		defects->aimed[i] =
			was_primed && has_prefix(in, fault->driver.user) ? UINT32_MAX : 0;
		defects->primed[i] = (uint32_t)with_bit(defects->primed[i], warp->index,
							has_prefix(in, fault->driver.name));
	}
}

void defects_strike(struct running *running, struct ptx_warp *warp, const struct traits *traits,
		    uint32_t target, uint32_t lanes)
{
	struct defects *defects = &running->defects;
	const uint64_t bits = running->launch->kernel->exposed_bits[target];
	uint64_t *row = warp->registers[target].lane;

	for (size_t i = 0; i < defects->unit_count; i++)
		if (traits->units >> defects->units[i]->variant & 1)
			flip_lanes(defects, defects->units[i], row, bits,
				   lanes & defects->aimed[i]);
	for (size_t i = 0; i < defects->path_count; i++)
		if (traits->path == defects->paths[i]->variant)
			flip_lanes(defects, defects->paths[i], row, bits, lanes);
	for (size_t i = 0; i < defects->register_count; i++) {
		const struct stuck_register *stuck = &defects->registers[i];
		const uint32_t lane = stuck->thread % LANES;

		if (stuck->target == target && stuck->thread / LANES == warp->index)
			row[lane] = with_bit(row[lane], stuck->bit, stuck->value);
	}
}

static void choose_flips(struct defects *defects, const struct fault *fault,
			 const struct ptx_access *access)
{
	const uint64_t bits = UINT64_C(8) * access->element_bytes;
	struct defects *owner = &running_of(access->block)->defects;

	EACH_LANE(lane, access->lanes)
	{
		for (uint32_t i = 0; i < access->count; i++)
			if (strikes(defects, fault))
				*APPEND(owner->flips, owner->flip_count) =
					8 * access->addresses[lane] + i * bits + fault->bit % bits;
	}
}

static void strike_store(struct defects *defects, enum data_path path,
			 const struct ptx_access *access)
{
	for (size_t i = 0; i < defects->path_count; i++)
		if (path == defects->paths[i]->variant)
			choose_flips(defects, defects->paths[i], access);
}

/* An atomic that returns a value has that spoiled instead. A cluster's path has two ends. */
void defects_note_store(struct running *running, const struct ptx_access *access)
{
	const enum data_path path = running->traits[access->in->number].path;

	if (access->in->output_count || access->purpose == FOR_BYTE_COUNT)
		return;
	strike_store(&running->defects, path, access);
	if (path == PATH_CLUSTER && access->block != &running->block)
		strike_store(&running_of(access->block)->defects, path, access);
}

uint64_t defects_of_outgoing(struct running *running, const struct ptx_access *access)
{
	struct defects *defects = &running->defects;
	uint64_t flips = 0;

	for (size_t i = 0; is_bulk(access->in) && i < defects->path_count; i++)
		if (defects->paths[i]->variant == PATH_TMA && strikes(defects, defects->paths[i]))
			flips ^= UINT64_C(1)
				 << defects->paths[i]->bit % (UINT64_C(8) * access->element_bytes);
	return flips;
}

void defects_strike_stored(struct running *running)
{
	struct defects *defects = &running->defects;

	for (size_t i = 0; i < defects->flip_count; i++)
		running->block.shared[defects->flips[i] / 8] ^=
			(uint8_t)(1 << defects->flips[i] % 8);
	free(defects->flips);
	defects->flips = NULL;
	defects->flip_count = 0;
}
