/* Launches that are timed together, and prove together that they ran (see sink.h). */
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
	uint64_t words;		/* what the launch must prove to have handled */
	uint64_t repeats;	/* how often the whole grid runs; 0 also means once */
	void *second_parameter; /* of a kernel that has one after its arguments */
};

/* All the kernels must come from the module. With NULL, the batch is only timed. */
bool batch_begin(struct batch *batch, struct loader *loader, const struct module *module);
bool batch_launch(struct batch *batch, const struct kernel *kernel, const struct grid *grid,
		  struct kernel_arguments arguments);

/* False only for a driver error: wrong data and lack of proof are in the outcome. */
bool batch_end(struct batch *batch, struct outcome *outcome);

struct launch {
	const struct kernel *kernel;
	struct grid grid;
	struct kernel_arguments arguments;
};

bool launch_run(struct loader *loader, const struct launch *launch, struct outcome *outcome);

#endif
