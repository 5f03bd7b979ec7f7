/* From a module of programs to what is wrong with them, and whose fault it is. */
#ifndef WORKLOAD_FUZZ_MODULE_H
#define WORKLOAD_FUZZ_MODULE_H

#include "workload/fuzz/execute.h"

/* Programs that are compiled together. */
struct fuzz_module {
	struct compile_worker *worker;
	const struct program *programs;
	size_t count;
	uint64_t first; /* the number of the first */
	uint64_t level;
	uint64_t top_level;
	double search_started;
};

static inline struct fuzz_module module_single(const struct fuzz_module *module, size_t place)
{
	struct fuzz_module alone = *module;

	alone.programs += place;
	alone.first += place;
	alone.count = 1;
	return alone;
}

/* Adds what it finds to the session's record. False if the search is to end. */
bool check_module(const struct fuzz_module *module, uint64_t *values_checked);

#endif
