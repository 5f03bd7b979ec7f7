/* Choosing the blocks of a grid that may be too large to run whole. */
#include "interpreter/checks/checker.h"

enum { MOST_BLOCKS = 1 << 18 };

struct sample {
	block_list blocks;
	struct sparse_array taken; /* a bit for each block */
	uint64_t in_grid;
};

static void take(struct sample *sample, uint64_t number)
{
	if (number >= sample->in_grid || sample->blocks.count >= MOST_BLOCKS)
		return;
	uint8_t *taken = sparse_item(&sample->taken, number / 8);

	if (!(*taken >> number % 8 & 1))
		*LIST_ADD(sample->blocks) = number;
	*taken |= (uint8_t)(1 << number % 8);
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
	return b ? common_divisor(b, a % b) : a;
}

block_list sample_blocks(const struct ptx_check_request *request, uint64_t in_grid)
{
	uint64_t bytes = 0;
	struct sample sample = {.taken = {1, &bytes}, .in_grid = in_grid};
	/* Steps of the golden ratio spread evenly however few are taken, and reach every block. */
	uint64_t step = (uint64_t)(0.6180339887 * (double)in_grid);
	uint64_t next = (request->seed + 1) * UINT64_C(0x9e3779b97f4a7c15) % in_grid;

	while (common_divisor(in_grid, step) != 1)
		step++;
	for (uint64_t i = 0; i < request->block_count; i++)
		take(&sample, request->blocks[i]);
	take(&sample, 0);
	take(&sample, in_grid - 1);
	/* Neighbours are the likeliest to race. */
	take(&sample, 1);
	take(&sample, in_grid - 2);
	for (uint64_t i = 0; i < smaller(in_grid, MOST_BLOCKS); i++) {
		take(&sample, next);
		next = next < in_grid - step ? next + step : next - (in_grid - step);
	}
	sparse_free(&sample.taken);
	return sample.blocks;
}
