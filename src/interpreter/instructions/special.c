/* The special registers. */
#include <string.h>

#include "interpreter/execute/warp.h"
#include "interpreter/instructions/forms.h"

enum { AXES = 3, WARPS_PER_SM = 64 };

/* clang-format off */
static const struct {
	const char *name;
	struct special_register special;
} specials[] = {
	{"%tid", {SPECIAL_THREAD, 0, 32}}, {"%ntid", {SPECIAL_BLOCK_SIZE, 0, 32}},
	{"%ctaid", {SPECIAL_BLOCK, 0, 32}}, {"%nctaid", {SPECIAL_GRID_SIZE, 0, 32}},
	{"%clusterid", {SPECIAL_CLUSTER, 0, 32}}, {"%nclusterid", {SPECIAL_CLUSTER_COUNT, 0, 32}},
	{"%cluster_ctaid", {SPECIAL_CLUSTER_BLOCK, 0, 32}}, {"%cluster_ctarank", {SPECIAL_RANK, 0, 32}},
	{"%cluster_nctaid", {SPECIAL_CLUSTER_SIZE, 0, 32}},
	{"%cluster_nctarank", {SPECIAL_RANK_COUNT, 0, 32}},
	{"%is_explicit_cluster", {SPECIAL_IN_CLUSTER, 0, 1}},
	{"%laneid", {SPECIAL_LANE, 0, 32}}, {"%lanemask_eq", {SPECIAL_LANE_ITSELF, 0, 32}},
	{"%lanemask_lt", {SPECIAL_LANES_BELOW, 0, 32}}, {"%lanemask_le", {SPECIAL_LANES_UP_TO, 0, 32}},
	{"%lanemask_ge", {SPECIAL_LANES_FROM, 0, 32}}, {"%lanemask_gt", {SPECIAL_LANES_ABOVE, 0, 32}},
	{"%warpid", {SPECIAL_WARP, 0, 32}}, {"%nwarpid", {SPECIAL_WARP_COUNT, 0, 32}},
	{"%smid", {SPECIAL_SM, 0, 32}}, {"%nsmid", {SPECIAL_SM_COUNT, 0, 32}},
	{"%dynamic_smem_size", {SPECIAL_DYNAMIC_SHARED, 0, 32}},
	{"%total_smem_size", {SPECIAL_TOTAL_SHARED, 0, 32}},
	{"%envreg1", {SPECIAL_ENVIRONMENT, 0, 32}}, {"%envreg2", {SPECIAL_ENVIRONMENT, 32, 32}},
	{"%clock", {SPECIAL_CLOCK, 0, 32}}, {"%clock_hi", {SPECIAL_CLOCK, 32, 32}},
	{"%clock64", {SPECIAL_CLOCK, 0, 64}}, {"%globaltimer", {SPECIAL_TIMER, 0, 64}},
	{"%globaltimer_lo", {SPECIAL_TIMER, 0, 32}}, {"%globaltimer_hi", {SPECIAL_TIMER, 32, 32}},
};
/* clang-format on */

bool special_find(const char *name, size_t length, char axis, struct special_register *special)
{
	for (size_t i = 0; i < ARRAY_LENGTH(specials); i++) {
		if (strlen(specials[i].name) != length ||
		    memcmp(specials[i].name, name, length) != 0)
			continue;
		*special = specials[i].special;
		if (special->which > SPECIAL_CLUSTER_SIZE)
			return !axis;
		special->index = (uint32_t)(axis - 'x');
		return special->index < AXES;
	}
	return false;
}

/* The card is one multiprocessor, whose clocks count the block's instructions. */
static uint64_t uniform_value(struct ptx_warp *warp, const struct ptx_instruction *in)
{
	const struct ptx_block *block = warp->block;
	const struct ptx_launch *launch = block->launch;

	switch (in->variant) {
	case SPECIAL_BLOCK_SIZE:
		return launch->block[in->offset];
	case SPECIAL_BLOCK:
		return block->index[in->offset];
	case SPECIAL_GRID_SIZE:
		return launch->grid[in->offset];
	case SPECIAL_CLUSTER:
		return block->index[in->offset] / ptx_cluster_side(launch, in->offset);
	case SPECIAL_CLUSTER_COUNT:
		return launch->grid[in->offset] / ptx_cluster_side(launch, in->offset);
	case SPECIAL_CLUSTER_BLOCK:
		return block->index[in->offset] % ptx_cluster_side(launch, in->offset);
	case SPECIAL_CLUSTER_SIZE:
		return ptx_cluster_side(launch, in->offset);
	case SPECIAL_RANK:
		return block->rank;
	case SPECIAL_RANK_COUNT:
		return block->cluster_size;
	case SPECIAL_IN_CLUSTER:
		return launch->cluster[0] || launch->kernel->required_cluster[0];
	case SPECIAL_WARP:
		return warp->index;
	case SPECIAL_WARP_COUNT:
		return WARPS_PER_SM;
	case SPECIAL_SM:
		return 0;
	case SPECIAL_SM_COUNT:
		return 1;
	case SPECIAL_DYNAMIC_SHARED:
		return launch->dynamic_shared_bytes;
	case SPECIAL_TOTAL_SHARED:
		return block->shared_bytes;
	case SPECIAL_ENVIRONMENT:
		if (!launch->grid_workspace)
			ptx_stop_at(warp, in, 0, PTX_LACKING,
				    "the launch is not a cooperative one");
		return launch->grid_workspace >> (32 - in->offset);
	default:
		return block->instructions >> in->offset;
	}
}

static void thread_indexes(const struct ptx_warp *warp, uint64_t axis, uint64_t values[LANES])
{
	const uint32_t *size = warp->block->launch->block;
	const uint32_t first = warp->index * LANES;
	uint32_t index[AXES] = {first % size[0], first / size[0] % size[1],
				first / size[0] / size[1]};

	for (size_t lane = 0; lane < LANES; lane++) {
		values[lane] = index[axis];
		for (size_t i = 0; i < AXES && ++index[i] == size[i]; i++)
			index[i] = 0;
	}
}

static uint64_t lane_value(uint64_t special, uint64_t lane)
{
	switch (special) {
	case SPECIAL_LANES_BELOW:
		return low_bits(lane);
	case SPECIAL_LANES_UP_TO:
		return low_bits(lane + 1);
	case SPECIAL_LANE_ITSELF:
		return UINT64_C(1) << lane;
	case SPECIAL_LANES_FROM:
		return ~low_bits(lane);
	case SPECIAL_LANES_ABOVE:
		return ~low_bits(lane + 1);
	default:
		return lane;
	}
}

static void read_special(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	uint64_t values[LANES];

	if (in->variant == SPECIAL_THREAD) {
		thread_indexes(warp, in->offset, values);
	} else if (in->variant >= SPECIAL_LANE && in->variant <= SPECIAL_LANES_ABOVE) {
		for (size_t lane = 0; lane < LANES; lane++)
			values[lane] = lane_value(in->variant, lane);
	} else {
		warp_write_same(warp, in, uniform_value(warp, in), lanes);
		return;
	}
	warp_write(warp, in, 0, values, lanes);
}

const struct ptx_form special_form = {"mov", .execute = read_special, .effect = EFFECT_SPECIAL};
