/* Where a GPU's wrong words lie, and when they began. */
#ifndef RECORD_EXTENT_H
#define RECORD_EXTENT_H

#include "schema/schema.h"

/* A place is a word that was wrong at least once. */
struct fault_extent {
	uint64_t sweeps;	/* the checks that found a wrong word */
	uint64_t places;	/* a lower bound, unless is_exact */
	bool is_exact;		/* every wrong word was listed */
	uint64_t listed;	/* the places that the members below describe */
	uint64_t repeated;	/* wrong more than once */
	uint64_t sectors;	/* that hold a place */
	uint64_t whole_sectors; /* of which every word was wrong */
	uint64_t runs;		/* of adjacent places */
	uint64_t longest_run_bytes;
	uint64_t lowest_offset;
	uint64_t highest_offset;
};

/* The moment of the first wrong word, with the sensors' latest reading. */
struct onset {
	double seconds; /* from the start of the run */
	double load_seconds;
	double core_celsius;
	double memory_celsius;
};

extern const struct schema fault_extent_schema, onset_schema;

#endif
