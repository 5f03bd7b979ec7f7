/* Work that is timed together and must prove, together, that it ran. */
#ifndef KERNEL_BATCH_H
#define KERNEL_BATCH_H

#include "kernel/arguments.h"
#include "kernel/loader.h"
#include "kernel/sink.h"

struct batch {
	struct loader *loader;
	cuda_address sink; /* 0 if no kernel takes part */
	struct proof expected;
};

struct grid {
	uint64_t blocks;
	uint64_t shared_bytes;
	uint64_t words;	  /* what the launch must prove to have handled */
	uint64_t repeats; /* how often all the blocks run, one lap after another; 0 is once too */
};

/* The kernels must all come from the module; it is NULL for the copy engine's work alone. */
bool batch_begin(struct batch *batch, struct loader *loader, const struct module *module);
bool batch_launch(struct batch *batch, const struct kernel *kernel, const struct grid *grid,
		  struct kernel_arguments arguments);

/* Waits. False only for an error of the driver: wrong data and lack of proof are outcomes. */
bool batch_end(struct batch *batch, struct outcome *outcome);

/* One launch that checks `grid.words` words. */
struct launch {
	const struct kernel *kernel;
	struct grid grid;
	struct kernel_arguments arguments;
};

/* A batch of this launch alone. */
bool launch_run(struct loader *loader, const struct launch *launch, struct outcome *outcome);

#endif
