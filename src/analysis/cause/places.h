/* A bounded list of distinct wrong words. */
#ifndef ANALYSIS_CAUSE_PLACES_H
#define ANALYSIS_CAUSE_PLACES_H

#include "record/extent.h"

enum { MOST_PLACES = 4096 };

struct place {
	uint64_t offset;
	uint64_t expected; /* both as of the first time */
	uint64_t flips;
	uint64_t times;
};

struct places {
	struct place items[MOST_PLACES]; /* by offset */
	uint64_t count;
	bool overflowed;
};

/* Stands for the offset of a word of shared memory, of which each multiprocessor has its own. */
uint64_t shared_place(uint64_t sm, uint64_t offset);

void places_add(struct places *places, uint64_t offset, uint64_t expected, uint64_t actual);

/* Fills in the members from `listed` on. */
void places_describe(const struct places *places, struct fault_extent *extent);

#endif
