/* The sizes of a grid and its blocks, and the numbering within them. */
#ifndef INTERPRETER_EXECUTE_SHAPE_H
#define INTERPRETER_EXECUTE_SHAPE_H

#include "base/number.h"
#include "interpreter/run.h"

static inline uint32_t block_threads(const struct ptx_launch *launch)
{
	return launch->block[0] * launch->block[1] * launch->block[2];
}

static inline uint64_t warps_in(const struct ptx_launch *launch)
{
	return divide_up(block_threads(launch), LANES);
}

/* The number of a block or thread counts with x fastest. */
static inline void split_number(uint64_t number, const uint32_t size[3], uint32_t index[3])
{
	for (size_t axis = 0; axis < 3; axis++) {
		index[axis] = (uint32_t)(number % size[axis]);
		number /= size[axis];
	}
}

static inline uint64_t join_number(const uint32_t index[3], const uint32_t size[3])
{
	return ((uint64_t)index[2] * size[1] + index[1]) * size[0] + index[0];
}

/* 0 for a grid that cannot be launched. */
static inline uint64_t blocks_in(const uint32_t grid[3])
{
	uint64_t blocks;

	return __builtin_mul_overflow((uint64_t)grid[0] * grid[1], grid[2], &blocks) ? 0 : blocks;
}

#endif
