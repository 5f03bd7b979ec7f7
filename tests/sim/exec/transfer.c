/* A kernel's accesses: through the caches to the simulated memory, with their faults and waits. */
#include "running.h"

enum latency_ns { SHARED_NS = 20, L2_NS = 150, DRAM_NS = 400, HOST_NS = 1000 };

struct region *region_at(struct running *running, uint64_t address, uint64_t bytes)
{
	if (!region_holds(running->recent, address, bytes))
		running->recent = memory_reach(running->memory, address);
	struct region *region = running->recent;
	return region_holds(region, address, bytes) && (region->mapped || !region->host) ? region
											 : NULL;
}

/* Nearly every access is a good one, with all its lanes in one region. */
static uint32_t check(void *context, const struct ptx_access *access)
{
	struct running *running = context;
	const uint64_t bytes = access_bytes(access);
	const struct region *first =
		region_at(running, access->addresses[__builtin_ctz(access->lanes)], bytes);

	if (!first)
		return access->lanes;
	const uint64_t start = first->address, last = first->bytes - bytes;
	running->all_in_recent = true;
	EACH_LANE(lane, access->lanes)
	{
		if (access->addresses[lane] - start <= last)
			continue;
		running->all_in_recent = false;
		if (!region_at(running, access->addresses[lane], bytes))
			return UINT32_C(1) << lane;
	}
	return 0;
}

static inline struct region *region_of(struct running *running, uint64_t address)
{
	return running->all_in_recent ? running->recent : region_at(running, address, 1);
}

/* The L2 does atomics itself, and constants do not take the multiprocessor's path. */
static void load(void *context, const struct ptx_access *access, struct ptx_row values[])
{
	struct running *running = context;
	const uint32_t bytes = access->element_bytes, count = access->count;
	const bool plain = access->kind == PTX_LOAD && access->space == PTX_GLOBAL &&
			   access->purpose != FOR_TENSOR_MAP;
	const bool cached = plain && access->in->modifiers & MOD(CA);
	struct region *region = NULL;

	EACH_LANE(lane, access->lanes)
	{
		uint64_t address = access->addresses[lane];

		region = region_of(running, address);
		for (uint32_t i = 0; i < count; i++, address += bytes) {
			uint64_t *value = &values[i].lane[lane];

			if (cached && !region->host)
				*value = l1_read(running, region, address, bytes);
			else if (plain)
				*value = global_read(running, region, address, bytes);
			else
				*value = (access->kind == PTX_LOAD ? memory_load : memory_peek)(
					running->memory, region, address, bytes);
		}
	}
	if (region && running->last.lanes == access->lanes) {
		running->last.region = region;
		running->last.in_l1 = cached && !region->host;
	}
}

static void store(void *context, const struct ptx_access *access)
{
	struct running *running = context;
	const uint32_t bytes = access->element_bytes, count = access->count;

	EACH_LANE(lane, access->lanes)
	{
		uint64_t address = access->addresses[lane];
		struct region *region = region_of(running, address);

		l1_note_write(&running->l1, address);
		for (uint32_t i = 0; i < count; i++, address += bytes)
			memory_store(running->memory, region, address, bytes,
				     access->values[i][lane] ^
					     (running->defects.path_count
						      ? defects_of_outgoing(running, access)
						      : 0));
	}
}

struct ptx_memory memory_of(struct running *running)
{
	return (struct ptx_memory){running, check, load, store};
}

static void restore_stuck_bits(struct running *running)
{
	const struct gpu_settings *gpu = running->memory->gpu;

	for (const struct fault *fault = gpu->faults; fault < gpu->faults + gpu->fault_count;
	     fault++) {
		const uint64_t at = fault->address + fault->bit / 8;

		if (fault->kind == FAULT_BAD_SHARED && fault->sm == running->sm &&
		    at < running->block.shared_bytes)
			running->block.shared[at] = (uint8_t)with_bit(running->block.shared[at],
								      fault->bit % 8, fault->value);
	}
}

void note_access(void *state, struct ptx_warp *warp, const struct ptx_access *access)
{
	struct running *running = state;
	struct last_access *last = &running->last;

	if (!last->lanes) {
		last->fills = running->memory->cache.fills;
		if (access->in->modifiers & MOD(CA))
			l1_begin_load(&running->l1);
	}
	if (access->lanes > last->lanes)
		*last = (struct last_access){.lanes = access->lanes, .fills = last->fills};
	if (access->space != PTX_SHARED)
		return;
	struct running *owner = running_of(access->block);

	restore_stuck_bits(owner);
	if (!owner->has_started)
		fail_launch(running, warp, access->in, DRIVER_LAUNCH_FAILED,
			    "no barrier.cluster shows that block %u of the cluster has started",
			    access->block->rank);
	if (owner->marks.units)
		async_note_access(running, warp, access);
	if (access->kind != PTX_LOAD)
		defects_note_store(running, access);
	if (access->in->role != ROLE_WARPGROUP)
		running->memory->traffic.shared_bytes +=
			count_bits(access->lanes) * access_bytes(access);
}

/* Loads in a row from one address register are on their way together, as on a real card. */
static bool shares_wait(const struct ptx_instruction *in)
{
	return in->number > 0 && in[-1].form == in->form && in[-1].inputs[0] == in->inputs[0] &&
	       in[-1].outputs[0] != in->inputs[0];
}

/* A warp waits once for all its lanes, and only for what it gets back. */
void wait_for_data(struct running *running, struct spent *spent, const struct ptx_instruction *in)
{
	const struct memory *memory = running->memory;
	const struct last_access *last = &running->last;
	const bool is_parameter = in->modifiers & MOD(PARAM) && in->inputs[0] & PTX_CONSTANT;

	running->last.lanes = 0;
	if (!in->output_count || is_parameter || (*in->form->name == 'l' && shares_wait(in)))
		return;
	if (!last->region || (last->in_l1 && !running->l1.missed))
		spent->latency_ns += SHARED_NS;
	else if (last->region->host || region_is_peers(memory, last->region))
		spent->latency_ns += HOST_NS;
	else
		spent->latency_ns += memory->cache.fills == last->fills ? L2_NS : DRAM_NS;
}
