/* The blocks of a cluster, and their barrier. It counts whole warps, as those of a block do. */
#include "interpreter/execute/warp.h"

uint32_t ptx_cluster_side(const struct ptx_launch *launch, size_t axis)
{
	return (uint32_t)larger(launch->cluster[0] ? launch->cluster[axis]
						   : launch->kernel->required_cluster[axis],
				1);
}

uint64_t ptx_cluster_size(const struct ptx_launch *launch)
{
	uint64_t size = 1;

	for (size_t axis = 0; axis < 3; axis++)
		size *= smaller(ptx_cluster_side(launch, axis), UINT16_MAX);
	return size;
}

uint64_t ptx_cluster_block(const struct ptx_launch *launch, uint64_t cluster, uint32_t rank)
{
	uint64_t number = 0, stride = 1;

	for (size_t axis = 0; axis < 3; axis++) {
		const uint32_t side = ptx_cluster_side(launch, axis);
		const uint32_t clusters = launch->grid[axis] / side;

		number += (cluster % clusters * side + rank % side) * stride;
		stride *= launch->grid[axis];
		cluster /= clusters;
		rank /= side;
	}
	return number;
}

uint64_t cluster_of_block(const struct ptx_launch *launch, uint64_t number)
{
	uint64_t cluster = 0, stride = 1;

	for (size_t axis = 0; axis < 3; axis++) {
		const uint32_t side = ptx_cluster_side(launch, axis);

		cluster += number % launch->grid[axis] / side * stride;
		stride *= launch->grid[axis] / side;
		number /= launch->grid[axis];
	}
	return cluster;
}

void ptx_cluster_join(struct ptx_block *const blocks[], uint32_t count)
{
	for (uint32_t rank = 0; rank < count; rank++) {
		blocks[rank]->rank = rank;
		blocks[rank]->cluster_size = count;
		for (uint32_t other = 0; other < count; other++)
			blocks[rank]->cluster[other] = blocks[other];
	}
}

/* How often all warps that have not exited have arrived. */
static uint64_t complete_phases(const struct ptx_block *block)
{
	uint64_t phases = UINT64_MAX;

	for (uint32_t rank = 0; rank < block->cluster_size; rank++) {
		EACH_LANE(index, block->cluster[rank]->live_warps)
		{
			phases = smaller(phases,
					 block->cluster[rank]->warps[index].cluster_arrivals);
		}
	}
	return phases;
}

void cluster_barrier_settle(struct ptx_block *block)
{
	const uint64_t phases = complete_phases(block);

	for (uint32_t rank = 0; rank < block->cluster_size; rank++) {
		EACH_LANE(index, block->cluster[rank]->live_warps)
		{
			struct ptx_warp *warp = &block->cluster[rank]->warps[index];

			if (warp->at_barrier && is_cluster_barrier(warp->arrivals[0].in) &&
			    warp->cluster_waits <= phases)
				barrier_leave(warp, NULL);
		}
	}
}

void cluster_barrier_reach(struct ptx_warp *warp)
{
	const struct ptx_instruction *in = warp->arrivals[0].in;

	warp->block->changes++;
	warp->ends_turn = true;
	if (waits_for_cluster(in)) {
		warp->cluster_waits = larger(warp->cluster_waits + 1, warp->cluster_arrivals);
		warp->at_barrier = true;
	} else if (warp->cluster_arrivals > complete_phases(warp->block)) {
		ptx_stop_at(warp, in, first_lane(warp->arrivals[0].lanes), PTX_ILLEGAL,
			    "a warp arrives twice before the cluster's barrier is complete");
	} else {
		warp->cluster_arrivals++;
		barrier_leave(warp, NULL);
	}
	cluster_barrier_settle(warp->block);
}
