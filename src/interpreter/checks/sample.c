/* Choosing the blocks of a grid that may be too large to run whole. */
#include "interpreter/checks/checker.h"

enum { MOST_BLOCKS = 1 << 18 };

void block_choice_start(struct block_choice *choice, uint64_t in_grid, uint64_t most)
{
	*choice = (struct block_choice){
		.taken = {1, &choice->bytes_in_use}, .in_grid = in_grid, .most = most};
}

void choose_block(struct block_choice *choice, uint64_t number)
{
	if (number >= choice->in_grid || choice->blocks.count >= choice->most)
		return;
	uint8_t *taken = sparse_item(&choice->taken, number / 8);

	if (!(*taken >> number % 8 & 1))
		*LIST_ADD(choice->blocks) = number;
	*taken |= (uint8_t)(1 << number % 8);
}

block_list block_choice_end(struct block_choice *choice)
{
	sparse_free(&choice->taken);
	return choice->blocks;
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
	return b ? common_divisor(b, a % b) : a;
}

block_list sample_blocks(const struct ptx_check_request *request, uint64_t in_grid)
{
	struct block_choice sample;
	/* Steps of the golden ratio spread evenly however few are taken, and reach every block. */
	uint64_t step = (uint64_t)(0.6180339887 * (double)in_grid);
	uint64_t next = (request->seed + 1) * UINT64_C(0x9e3779b97f4a7c15) % in_grid;

	while (common_divisor(in_grid, step) != 1)
		step++;
	block_choice_start(&sample, in_grid, MOST_BLOCKS);
	for (uint64_t i = 0; i < request->block_count; i++)
		choose_block(&sample, request->blocks[i]);
	choose_block(&sample, 0);
	choose_block(&sample, in_grid - 1);
	/* Neighbours are the likeliest to race. */
	choose_block(&sample, 1);
	choose_block(&sample, in_grid - 2);
	for (uint64_t i = 0; i < smaller(in_grid, MOST_BLOCKS); i++) {
		choose_block(&sample, next);
		next = next < in_grid - step ? next + step : next - (in_grid - step);
	}
	return block_choice_end(&sample);
}
