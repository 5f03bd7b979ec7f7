/* One kernel over a range of the memory under test, in as many launches as that takes. */
#ifndef KERNEL_SWEEP_H
#define KERNEL_SWEEP_H

#include "gpu/arena.h"
#include "kernel/batch.h"

struct sweep {
	const struct kernel *kernel;
	uint64_t source; /* offsets; a kernel that works in one place has the same in both */
	uint64_t target;
	uint64_t bytes;
	struct pattern want; /* index 0 is the start of the memory under test */
	struct pattern next;
	uint64_t flip;
	uint64_t shape[3];
	bool downwards;
};

/* For a kernel that works in one place, and checks or writes the pattern. */
struct sweep sweep_over(const struct kernel *kernel, uint64_t offset, uint64_t bytes,
			struct pattern pattern);

/* One launch, with a grid that covers its words. The addresses may be those of host memory. */
bool launch_over_words(struct batch *batch, const struct kernel *kernel, bool downwards,
		       struct kernel_arguments arguments);

bool sweep_queue(struct batch *batch, const struct arena *arena, const struct sweep *sweep);

bool sweep_run(struct loader *loader, const struct arena *arena, const struct sweep *sweep,
	       struct outcome *outcome);

#endif
