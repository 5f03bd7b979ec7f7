/*
 * Runs programs in a sandbox and compares them with the evaluator. The sandbox holds any failure.
 */
#ifndef WORKLOAD_FUZZ_EXECUTE_H
#define WORKLOAD_FUZZ_EXECUTE_H

#include "generator/buffers.h"
#include "workload/fuzz/pool.h"

/* Programs that are compiled together. */
struct fuzz_module {
	struct compile_worker *worker;
	const struct program *programs;
	size_t count;
	uint64_t first; /* the first program's number in the search */
	uint64_t level;
	uint64_t top_level;
	double search_started;
};

static inline struct fuzz_module module_single(const struct fuzz_module *module, size_t entry)
{
	struct fuzz_module single = *module;

	single.programs += entry;
	single.first += entry;
	single.count = 1;
	return single;
}

enum compile_flag {
	COMPILE_NAMES_SM = 1 << 0,
	COMPILE_NO_LIMIT = 1 << 1,     /* only a stall counts as a hang of the compiler */
	COMPILE_EXPECTS_HANG = 1 << 2, /* measures the compiler first, to give up on it sooner */
};

/* Compiles the programs as one module, in which entry n is programs[n]. */
bool programs_compile(struct compile_worker *worker, const struct program *programs, size_t count,
		      uint64_t level, unsigned int flags);

/* Runs one block of each in the module. `checked`, unless NULL, grows by the values compared. */
bool programs_run(struct compile_worker *worker, const struct program *programs, size_t count,
		  struct wrong_value *outcomes, uint64_t *checked);

typedef LIST_OF(struct wrong_value) wrong_value_list;

/* Runs one block of a module's only program, and adds all of its wrong values to the list. */
bool list_wrong_values(struct compile_worker *worker, const struct program *program,
		       wrong_value_list *values);

struct block_result {
	struct wrong_value wrong;
	uint64_t sm; /* only with COMPILE_NAMES_SM */
};
typedef LIST_OF(struct block_result) block_result_list;

/* One launch of an entry of the module. */
struct rerun {
	const struct program *programs;
	size_t entry;
	size_t before; /* the entry to run first; `entry` for none */
	uint64_t blocks;
	uint64_t round; /* decides the addresses */
};

/* Adds a result for each block. Fewer blocks run if the GPU lacks memory. */
bool programs_rerun(struct compile_worker *worker, const struct rerun *rerun,
		    block_result_list *outcomes);

#endif
