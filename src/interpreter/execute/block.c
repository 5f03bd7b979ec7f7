/* The room that a block runs in, and its start and end. */
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "interpreter/execute/shape.h"
#include "interpreter/execute/warp.h"

/* Clearing memory counts as work too. */
enum { DEFAULT_STACK_BYTES = 32 << 10, BYTES_PER_INSTRUCTION = 1024 };

static uint64_t local_bytes(const struct ptx_launch *launch)
{
	const uint64_t stack = launch->stack_bytes ? launch->stack_bytes : DEFAULT_STACK_BYTES;

	return launch->kernel->local_bytes + (launch->kernel->uses_stack ? stack : 0);
}

uint64_t ptx_block_bytes(const struct ptx_launch *launch)
{
	const struct ptx_kernel *kernel = launch->kernel;
	const uint64_t most = 4 * GIB; /* that the addresses of these spaces can reach */

	if (kernel->shared_bytes > most || launch->dynamic_shared_bytes > most ||
	    kernel->local_bytes > most || launch->stack_bytes > most)
		return UINT64_MAX;
	const uint64_t of_warp = sizeof(struct ptx_warp) + LANES * local_bytes(launch) +
				 kernel->registers.count * sizeof(struct ptx_row);
	uint64_t bytes =
		sizeof(struct ptx_block) + kernel->shared_bytes + launch->dynamic_shared_bytes +
		kernel->constants.count * sizeof(struct ptx_row) + warps_in(launch) * of_warp;

	for (uint32_t i = 0; i < launch->observer_count; i++)
		if (__builtin_add_overflow(bytes, launch->observers[i].block_bytes, &bytes))
			return UINT64_MAX;
	return bytes;
}

static struct ptx_row *spread_constants(const struct ptx_launch *launch)
{
	const struct ptx_kernel *kernel = launch->kernel;
	struct ptx_row *rows = allocate(kernel->constants.count, sizeof(*rows));

	for (uint64_t i = 0; i < kernel->constants.count; i++) {
		const struct ptx_constant constant = kernel->constants.items[i];
		uint64_t value = constant.value;

		if (constant.base == BASE_VARIABLE)
			value += launch->variable_addresses[constant.variable];
		else if (constant.base == BASE_DYNAMIC_SHARED)
			value += kernel->shared_bytes;
		for (size_t lane = 0; lane < LANES; lane++)
			rows[i].lane[lane] = value;
	}
	return rows;
}

void ptx_block_open(struct ptx_block *block, const struct ptx_launch *launch)
{
	const struct ptx_kernel *kernel = launch->kernel;

	*block = (struct ptx_block){
		.launch = launch,
		.cluster = {block},
		.cluster_size = 1,
		.shared_bytes = kernel->shared_bytes + launch->dynamic_shared_bytes,
		.local_bytes = local_bytes(launch),
		.warp_count = (uint32_t)warps_in(launch),
		.instruction_limit = UINT64_MAX,
		.constants = spread_constants(launch),
	};
	block->shared = allocate(round_up(block->shared_bytes, sizeof(uint64_t)), 1);
	block->warps = allocate(block->warp_count, sizeof(*block->warps));
	for (uint32_t i = 0; i < block->warp_count; i++) {
		struct ptx_warp *warp = &block->warps[i];

		warp->block = block;
		warp->index = i;
		warp->present = (uint32_t)low_bits(block_threads(launch) - i * LANES);
		warp->registers = allocate(kernel->registers.count, sizeof(struct ptx_row));
		warp->constants = block->constants;
		warp->local = allocate(LANES * block->local_bytes, 1);
	}
}

void ptx_block_close(struct ptx_block *block)
{
	for (uint32_t i = 0; i < block->warp_count; i++) {
		free(block->warps[i].registers);
		free(block->warps[i].local);
	}
	free(block->warps);
	free(block->shared);
	free(block->constants);
}

/* As on a card, registers and memory hold what the last block left. */
void ptx_block_start(struct ptx_block *block, uint64_t number)
{
	const struct ptx_launch *launch = block->launch;

	block->number = number;
	split_number(number, launch->grid, block->index);
	block->live_warps = (uint32_t)low_bits(block->warp_count);
	memset(block->barriers, 0, sizeof(block->barriers));
	for (struct ptx_warp *warp = block->warps; warp < block->warps + block->warp_count;
	     warp++) {
		warp->alive = warp->present;
		warp->paths[0] =
			(struct ptx_path){warp->present, launch->kernel->first_instruction};
		warp->path_count = 1;
		warp->polls = 0;
		warp->cluster_arrivals = warp->cluster_waits = warp->wgmma_groups = 0;
	}
	for (uint32_t i = 0; i < launch->observer_count; i++) {
		const struct ptx_observer *observer = &launch->observers[i];

		block->instructions += observer->block_bytes / BYTES_PER_INSTRUCTION;
		block->states[i] = observer->start_block
					   ? observer->start_block(observer->context, block)
					   : observer->context;
	}
}

bool ptx_block_can_run(const struct ptx_block *block)
{
	EACH_LANE(index, block->live_warps)
	{
		if (block->warps[index].path_count || block->warps[index].yielded_count)
			return true;
	}
	return false;
}

bool ptx_block_goes_on(struct ptx_block *block)
{
	if (block->stop.kind || !block->live_warps)
		return false;
	for (uint32_t rank = 0; rank < block->cluster_size; rank++)
		if (ptx_block_can_run(block->cluster[rank]))
			return true;
	/* Lanes that wait within their warp are the likelier cause. */
	struct ptx_warp *warp = &block->warps[first_lane(block->live_warps)];
	EACH_LANE(index, block->live_warps)
	{
		if (warp->at_barrier && !block->warps[index].at_barrier)
			warp = &block->warps[index];
	}
	ptx_stop_at(warp, warp->arrivals[0].in, first_lane(warp->arrivals[0].lanes), PTX_DEADLOCK,
		    "lanes %#x wait for threads that never arrive", warp->arrivals[0].lanes);
	return false;
}

void ptx_block_end(struct ptx_block *block)
{
	NOTIFY(block, end_block, block);
}
