/* Keeps the addresses ("places") of wrong words sorted, and measures how they cluster. */
#include "analysis/cause/places.h"

#include <string.h>

#include "base/number.h"

/* Shared memory is given offsets beyond any real memory. */
#define FIRST_SHARED (UINT64_C(1) << 60)

uint64_t shared_place(uint64_t sm, uint64_t offset)
{
	return FIRST_SHARED | sm << 32 | offset;
}

static uint64_t first_at_or_after(const struct places *places, uint64_t offset)
{
	uint64_t low = 0;
	uint64_t high = places->count;

	while (low < high) {
		const uint64_t middle = (low + high) / 2;

		if (places->items[middle].offset < offset)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void places_add(struct places *places, uint64_t offset, uint64_t expected, uint64_t actual)
{
	const uint64_t at = first_at_or_after(places, offset);
	struct place *place = places->items + at;

	if (at < places->count && place->offset == offset) {
		place->times++;
	} else if (places->count == MOST_PLACES) {
		places->overflowed = true;
	} else {
		memmove(place + 1, place, (places->count++ - at) * sizeof(*place));
		*place = (struct place){offset, expected, .flips = expected ^ actual, .times = 1};
	}
}

void places_describe(const struct places *places, struct fault_extent *extent)
{
	uint64_t run_bytes = 0;
	uint64_t previous = UNKNOWN;

	*extent = (struct fault_extent){.sweeps = extent->sweeps,
					.places = extent->places,
					.is_exact = extent->is_exact,
					.listed = places->count,
					.lowest_offset = UNKNOWN,
					.highest_offset = UNKNOWN};
	for (const struct place *place = places->items; place < places->items + places->count;
	     previous = place++->offset) {
		const uint64_t end = place->offset + WORD_BYTES;

		extent->repeated += place->times > 1;
		if (place->offset >= FIRST_SHARED)
			continue;
		run_bytes = place->offset == previous + WORD_BYTES ? run_bytes + WORD_BYTES
								   : WORD_BYTES;
		extent->runs += run_bytes == WORD_BYTES;
		extent->longest_run_bytes = larger(extent->longest_run_bytes, run_bytes);
		extent->sectors += place->offset / SECTOR_BYTES != previous / SECTOR_BYTES;
		extent->whole_sectors += end % SECTOR_BYTES == 0 && run_bytes >= SECTOR_BYTES;
		extent->lowest_offset = smaller(extent->lowest_offset, place->offset);
		extent->highest_offset = place->offset;
	}
}
