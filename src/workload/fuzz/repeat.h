/* Whether a wrong value belongs to the code, or to the hardware that ran it. */
#ifndef WORKLOAD_FUZZ_REPEAT_H
#define WORKLOAD_FUZZ_REPEAT_H

#include "workload/fuzz/execute.h"

/*
 * Bad code may read a register that nothing has written. Its values then change from block to block
 * and with what ran before, as those of bad hardware do: only a control can tell the two apart.
 */
struct repeats {
	struct wrong_value wrong; /* the steady one, or else the first of any block */
	bool is_steady;		  /* most blocks went wrong in one thread and output */
	bool is_widespread;	  /* a launch had more wrong blocks than one multiprocessor runs */
	bool is_uniform;	  /* every block gave the same wrong value there */
};

/* Runs an entry of the compiled module on every multiprocessor, at several addresses. */
bool repeat_everywhere(struct compile_worker *worker, const struct program *programs, size_t entry,
		       struct repeats *repeats);

/* The same and, unless the result is steady, also right after several other entries. */
bool repeat_among_neighbours(const struct fuzz_module *module, size_t entry,
			     struct repeats *repeats);

/* Whether an entry is right at level 0 (or else at the highest), then wrong again at its own. */
bool follows_level(const struct fuzz_module *module, size_t entry, bool *follows);

/* Whether both gave one and the same wrong value in every block. */
bool are_uniform(const struct repeats *a, const struct repeats *b);

/* Reruns a hit that is not steady, and counts on which multiprocessors it comes back. */
bool trace_glitch(struct compile_worker *worker, const struct program *program, uint64_t level,
		  struct fuzz_glitch *glitch);

struct fuzz_mismatch mismatch_of(const struct wrong_value *wrong);

/* The same on the heap, or NULL if nothing was found. */
struct fuzz_mismatch *mismatch_new(const struct wrong_value *wrong);

#endif
