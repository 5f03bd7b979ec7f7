/* Whether two sets of samples differ by more than their noise. See doc/statistics.md. */
#ifndef COMPARE_INTERVAL_H
#define COMPARE_INTERVAL_H

#include "record/comparison.h"

/* How often equal sides show no difference in any row of a comparison. */
#define CONFIDENCE_PERCENT 99.0

typedef LIST_OF(double) value_list;

/* With no values, all but the count are NAN. */
struct estimate estimate_of(const value_list *values);

/* One result on both sides. The values are above zero, and the old side has some. */
struct row_samples {
	value_list old;
	value_list new;
	uint64_t gaps; /* new runs that should have given a value, and did not */
};

/* What the rows of one comparison share. Start with all but `rows` zeroed. */
struct interval_cache {
	uint64_t rows; /* how many can be tested; they share the chance of a false alarm */
	LIST_OF(struct known_factor) factors;
};

void interval_cache_free(struct interval_cache *cache);

/* Fills in a change that has its unit, its threshold and its serious loss. */
void judge_change(struct interval_cache *cache, const struct row_samples *samples,
		  struct change *change);

#endif
