/*
 * Guessing which block writes an address. In most kernels all blocks write the same pattern, moved
 * by a fixed stride along each axis of the grid, and the sampled blocks show both.
 */
#include "base/alloc.h"
#include "interpreter/checks/shadow.h"

enum { AXES = 3, MOST_FITTED = 1024 };

/* What one block wrote in the buffer. */
struct footprint {
	uint64_t block, first, words;
};

struct written_word {
	uint64_t address, block;
};

struct layout {
	uint32_t size[AXES];
	int64_t stride[AXES];
	uint64_t misfits;
};

struct search {
	const struct ptx_check *check;
	uint64_t address;
	LIST_OF(struct written_word) words;   /* of the buffer that holds the address */
	LIST_OF(struct footprint) footprints; /* by rising block */
	struct block_choice choice;
};

static void gather_page(struct search *search, const struct sparse_page *page,
			const struct ptx_buffer *buffer)
{
	const struct shadow_cell *cells = (const void *)page->items;

	for (uint64_t word = 0; word < UINT64_C(2) * PAGE_ITEMS; word++) {
		const uint64_t address = (page->number * 2 * PAGE_ITEMS + word) * WORD;
		const uint32_t place = cells[word / 2].blocks[word % 2];

		if (place && place <= search->check->blocks_run &&
		    address - round_down(buffer->address, WORD) < buffer->bytes)
			*LIST_ADD(search->words) = (struct written_word){address, place - 1};
	}
}

static int compare_footprints(const void *a, const void *b)
{
	const struct footprint *first = a, *second = b;

	return ORDER_OF(first->block, second->block);
}

static void gather(struct search *search, const struct ptx_buffer *buffer)
{
	const struct ptx_outputs *outputs = search->check->outputs;
	struct footprint *all = allocate(search->check->blocks_run, sizeof(*all));

	for (uint64_t i = 0; i < outputs->cells.capacity; i++)
		if (outputs->cells.pages[i].items)
			gather_page(search, &outputs->cells.pages[i], buffer);
	LIST_EACH(struct written_word, word, search->words) {
		struct footprint *footprint = &all[word->block];

		footprint->block = word->block = outputs->started.items[word->block];
		footprint->first = footprint->words++ ? smaller(footprint->first, word->address)
						      : word->address;
	}
	for (uint64_t i = 0;
	     i < search->check->blocks_run && search->footprints.count < MOST_FITTED; i++)
		if (all[i].words)
			*LIST_ADD(search->footprints) = all[i];
	LIST_SORT(search->footprints, compare_footprints);
	free(all);
}

/* Takes the stride of an axis from the first two blocks that differ in no higher one. */
static void fit_axis(const struct search *search, struct layout *layout, size_t axis)
{
	uint64_t pairs = 0;

	for (uint64_t i = 1; i < search->footprints.count; i++) {
		const struct footprint *low = &search->footprints.items[i - 1], *high = low + 1;
		int64_t distance = (int64_t)(high->first - low->first);
		uint32_t from[AXES], to[AXES];

		split_number(low->block, layout->size, from);
		split_number(high->block, layout->size, to);
		if (from[axis] == to[axis] ||
		    memcmp(from + axis + 1, to + axis + 1, (AXES - 1 - axis) * sizeof(*to)) != 0)
			continue;
		for (size_t lower = 0; lower < axis; lower++)
			distance -= layout->stride[lower] * ((int64_t)to[lower] - from[lower]);
		const int64_t steps = (int64_t)to[axis] - from[axis];

		if (!pairs++)
			layout->stride[axis] = distance / steps;
		layout->misfits += distance % steps || distance / steps != layout->stride[axis];
	}
}

static struct layout fitted(const struct search *search, uint32_t x, uint32_t y, uint32_t z)
{
	struct layout layout = {{x, y, z}};

	for (size_t axis = 0; axis < AXES; axis++)
		fit_axis(search, &layout, axis);
	return layout;
}

/* A kernel may itself divide the first axis into the rows and columns of its tiles. */
static struct layout best_layout(const struct search *search)
{
	const uint32_t *grid = search->check->outputs->launch.grid;
	struct layout best = fitted(search, grid[0], grid[1], grid[2]);

	if (!best.misfits || grid[2] > 1)
		return best;
	for (uint32_t low = 2; low <= grid[0] / low; low++) {
		const uint32_t factors[] = {low, grid[0] / low};

		for (size_t i = 0; grid[0] % low == 0 && i < ARRAY_LENGTH(factors); i++) {
			const struct layout other =
				fitted(search, factors[i], factors[!i], grid[1]);

			/* Few long rows fit a small sample by chance more easily than many short
			 * ones. */
			if (other.misfits < best.misfits ||
			    (other.misfits == best.misfits && other.size[0] < best.size[0]))
				best = other;
		}
	}
	return best;
}

/* The block whose pattern lies that far from this one's, or UINT64_MAX. */
static uint64_t block_at_distance(const struct layout *layout, uint64_t block, int64_t distance)
{
	uint32_t index[AXES], left = 0;

	split_number(block, layout->size, index);
	/* From here on the distance counts from the lowest pattern of all. */
	for (size_t axis = 0; axis < AXES; axis++) {
		const int64_t stride = layout->stride[axis];

		distance +=
			stride * ((int64_t)index[axis] - (stride < 0 ? layout->size[axis] - 1 : 0));
		left |= (uint32_t)(stride != 0) << axis;
	}
	while (left && distance >= 0) {
		uint32_t axis = first_lane(left);

		EACH_LANE(other, left)
		{
			if (llabs(layout->stride[other]) > llabs(layout->stride[axis]))
				axis = other;
		}
		const int64_t stride = llabs(layout->stride[axis]), last = layout->size[axis] - 1;
		const int64_t steps = LESSER(distance / stride, last);

		distance -= steps * stride;
		index[axis] = (uint32_t)(layout->stride[axis] < 0 ? last - steps : steps);
		left &= ~(UINT32_C(1) << axis);
	}
	return distance ? UINT64_MAX : join_number(index, layout->size);
}

/* A block at an edge writes only a part of the pattern, so it is taken from the busiest one. */
static void choose_by_layout(struct search *search)
{
	const struct layout layout = best_layout(search);
	const struct footprint *busiest = search->footprints.items;

	LIST_EACH(const struct footprint, footprint, search->footprints)
		busiest = footprint->words > busiest->words ? footprint : busiest;
	LIST_EACH(const struct written_word, word, search->words)
		if (word->block == busiest->block)
			choose_block(&search->choice,
				     block_at_distance(&layout, word->block,
						       (int64_t)(search->address - word->address)));
}

/* The block that would lie in proportion between the writers of the nearest words. */
static uint64_t interpolated(const struct search *search)
{
	const struct written_word *below = NULL, *above = NULL;

	LIST_EACH(const struct written_word, word, search->words) {
		if (word->address <= search->address && (!below || word->address > below->address))
			below = word;
		if (word->address > search->address && (!above || word->address < above->address))
			above = word;
	}
	if (!below || !above)
		return below ? below->block : above ? above->block : 0;
	const double share = (double)(search->address - below->address) /
			     (double)(above->address - below->address);
	return (uint64_t)((1 - share) * (double)below->block + share * (double)above->block + 0.5);
}

static void choose_around(struct search *search, const uint64_t middles[2])
{
	struct block_choice *choice = &search->choice;

	for (uint64_t distance = 0;
	     distance < choice->in_grid && choice->blocks.count < choice->most; distance++) {
		for (size_t i = 0; i < 2; i++) {
			choose_block(choice, middles[i] + distance);
			choose_block(choice, middles[i] - distance);
		}
	}
}

uint64_t ptx_blocks_near(const struct ptx_check *check, uint64_t address, uint64_t *blocks,
			 uint64_t most)
{
	const struct ptx_buffer *buffer = ptx_buffer_at(&check->outputs->buffers, address);
	const uint64_t run = check->blocks_run;
	struct search search = {check, round_down(address, WORD)};

	if (!buffer || !run || run == check->blocks_in_grid)
		return 0;
	block_choice_start(&search.choice, check->blocks_in_grid, run + smaller(most, INT32_MAX));
	for (uint64_t i = 0; i < run; i++)
		choose_block(&search.choice, check->outputs->started.items[i]);
	gather(&search, buffer);
	if (search.words.count) {
		const uint64_t between = interpolated(&search);

		choose_by_layout(&search);
		const block_list chosen = search.choice.blocks;
		choose_around(&search,
			      (const uint64_t[]){chosen.count > run ? chosen.items[run] : between,
						 between});
	}
	const block_list chosen = block_choice_end(&search.choice);

	for (uint64_t i = run; i < chosen.count; i++)
		blocks[i - run] = chosen.items[i];
	free(chosen.items);
	free(search.words.items);
	free(search.footprints.items);
	return chosen.count - run;
}
