/* The special registers. */
#include <string.h>

#include "warp.h"

enum special {
	THREAD,
	BLOCK_SIZE,
	BLOCK,
	GRID_SIZE,
	WARP,
	SM,
	SM_COUNT,
	LANE,
	LANES_BELOW,
	LANES_UP_TO,
	LANE_ITSELF,
	LANES_FROM,
	LANES_ABOVE,
	WARP_COUNT,
	DYNAMIC_SHARED,
	CLOCK,
	CLOCK64,
	TIMER,
};

enum { AXES = 3 };

static const struct {
	const char *name;
	uint32_t bits;
} specials[] = {
	[THREAD] = {"%tid", 32},
	[BLOCK_SIZE] = {"%ntid", 32},
	[BLOCK] = {"%ctaid", 32},
	[GRID_SIZE] = {"%nctaid", 32},
	[LANE] = {"%laneid", 32},
	[WARP] = {"%warpid", 32},
	[SM] = {"%smid", 32},
	[SM_COUNT] = {"%nsmid", 32},
	[LANES_BELOW] = {"%lanemask_lt", 32},
	[LANES_UP_TO] = {"%lanemask_le", 32},
	[LANE_ITSELF] = {"%lanemask_eq", 32},
	[LANES_FROM] = {"%lanemask_ge", 32},
	[LANES_ABOVE] = {"%lanemask_gt", 32},
	[WARP_COUNT] = {"%nwarpid", 32},
	[DYNAMIC_SHARED] = {"%dynamic_smem_size", 32},
	[CLOCK] = {"%clock", 32},
	[CLOCK64] = {"%clock64", 64},
	[TIMER] = {"%globaltimer", 64},
};

int special_find(const char *name, size_t length, char axis, uint32_t *bits)
{
	for (int i = 0; i < (int)COUNT(specials); i++) {
		if (strlen(specials[i].name) != length ||
		    memcmp(specials[i].name, name, length) != 0)
			continue;
		*bits = specials[i].bits;
		if (i > GRID_SIZE)
			return axis ? -1 : i * AXES;
		return axis >= 'x' && axis <= 'z' ? i * AXES + (axis - 'x') : -1;
	}
	return -1;
}

static double now_ns(const struct warp *warp)
{
	const struct block *block = warp->block;

	return block->launch->start_ns +
	       clock_read(&block->clock, warp->spent) / block->memory->gpu->speed;
}

static uint64_t uniform_value(const struct warp *warp, enum special special, uint64_t axis)
{
	const struct block *block = warp->block;
	const struct launch *launch = block->launch;

	switch (special) {
	case BLOCK_SIZE:
		return launch->block[axis];
	case BLOCK:
		return block->index[axis];
	case GRID_SIZE:
		return launch->grid[axis];
	case WARP:
		return warp->index;
	case WARP_COUNT:
		return THREADS_PER_SM / LANES;
	case SM:
		return block->sm;
	case SM_COUNT:
		return launch->sms;
	case DYNAMIC_SHARED:
		return launch->dynamic_shared_bytes;
	case TIMER:
		return (uint64_t)now_ns(warp);
	default:
		return (uint64_t)(now_ns(warp) * (double)block->memory->gpu->core_mhz / 1000);
	}
}

static void thread_indexes(const struct warp *warp, uint64_t axis, uint64_t values[LANES])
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

static uint64_t lane_value(enum special special, uint64_t lane)
{
	switch (special) {
	case LANES_BELOW:
		return low_bits(lane);
	case LANES_UP_TO:
		return low_bits(lane + 1);
	case LANE_ITSELF:
		return UINT64_C(1) << lane;
	case LANES_FROM:
		return ~low_bits(lane);
	case LANES_ABOVE:
		return ~low_bits(lane + 1);
	default:
		return lane;
	}
}

void special_read(struct warp *warp, const struct instruction *in, uint32_t lanes)
{
	const enum special special = (enum special)(in->offset / AXES);
	uint64_t values[LANES];

	if (special == THREAD) {
		thread_indexes(warp, in->offset % AXES, values);
	} else if (special >= LANE && special <= LANES_ABOVE) {
		for (size_t lane = 0; lane < LANES; lane++)
			values[lane] = lane_value(special, lane);
	} else {
		const uint64_t value = uniform_value(warp, special, in->offset % AXES);

		for (size_t lane = 0; lane < LANES; lane++)
			values[lane] = value;
	}
	warp_write(warp, in, 0, values, lanes);
}
