/* Programs through a sandbox, held against the evaluator. A failure is told by the sandbox. */
#ifndef WORKLOAD_FUZZ_EXECUTE_H
#define WORKLOAD_FUZZ_EXECUTE_H

#include "generator/buffers.h"
#include "workload/fuzz/pool.h"

enum compile_flag {
	COMPILE_NAMES_SM = 1 << 0,
	COMPILE_NO_LIMIT = 1 << 1, /* only a stall counts as a hang of the compiler */
};

/* Makes them one module, in which each has its place in the array as its entry. */
bool programs_compile(struct compile_worker *worker, const struct program *programs, size_t count,
		      uint64_t level, unsigned int flags);

/* Runs one block of each in the module. `checked`, unless NULL, grows by the values compared. */
bool programs_run(struct compile_worker *worker, const struct program *programs, size_t count,
		  struct wrong_value *verdicts, uint64_t *checked);

typedef LIST_OF(struct wrong_value) wrong_value_list;

/* Runs one block of a module's only program, and adds all of its wrong values to the list. */
bool list_wrong_values(struct compile_worker *worker, const struct program *program,
		       wrong_value_list *values);

struct block_result {
	struct wrong_value wrong;
	uint64_t sm; /* if the module names it */
};
typedef LIST_OF(struct block_result) block_result_list;

/* One launch of an entry of the module. */
struct rerun {
	const struct program *programs;
	size_t entry;
	size_t before; /* the entry that runs just ahead of it, unless that is itself */
	uint64_t blocks;
	uint64_t round; /* which decides the addresses */
};

/* Adds to the list: for fewer blocks than were asked for, if the GPU has no room. */
bool programs_rerun(struct compile_worker *worker, const struct rerun *rerun,
		    block_result_list *verdicts);

/* The program that only loads and stores. */
void make_copy_program(struct program *program);

#endif
