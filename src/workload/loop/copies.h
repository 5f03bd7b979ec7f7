/* Copies, on the GPU, of each launch's memory before and after it. Equal chunks are kept once. */
#ifndef WORKLOAD_LOOP_COPIES_H
#define WORKLOAD_LOOP_COPIES_H

#include "kernel/loop_kernels.h"
#include "workload/replay/staged.h"

/* Kernels may not write constants, so the copy engine restores variables, where they differ. */
struct variable_chunk {
	cuda_address live;
	cuda_address holds; /* the copy that it equals, or 0 */
};

/* What is on the GPU goes with the context. */
struct copy_store {
	struct loader *loader;
	void *copies; /* a tree, by contents */
	LIST_OF(struct variable_chunk) variables;
};

struct variable_use {
	uint64_t variable; /* its place in the store */
	cuda_address before, after;
	uint64_t bytes;
};

struct launch_copies {
	struct chunk_table before; /* without the variables */
	struct chunk_table after;
	LIST_OF(struct variable_use) variables;
};

/*
 * Call this when a fetch has shown that the memory holds the program's result. Too little memory
 * refuses the launch.
 */
bool copies_take(struct copy_store *store, struct staged_launch *staged,
		 struct launch_copies *copies);

/* Queues the copying that must precede a run. See chunk_kernel_queue() for the last two. */
bool copies_restore(struct copy_store *store, const struct launch_copies *copies, cuda_address slot,
		    uint64_t *proof);

/* Call this when anything but a right run may have changed a variable. */
void copies_forget_variables(struct copy_store *store);
void copy_store_free(struct copy_store *store);

#endif
