/*
 * A GPU puts a small grid on the same multiprocessors every time. To move it, a kernel on another
 * stream fills all the others with threads while it runs. Every wait on the GPU has a limit.
 */
#ifndef WORKLOAD_LOOP_PLACEMENT_H
#define WORKLOAD_LOOP_PLACEMENT_H

#include "kernel/loop_kernels.h"

/* `width` multiprocessors from `first` on, going around. A width of 0 leaves it to the GPU. */
struct sm_range {
	uint32_t first, width;
};

/* All of it goes with the context. */
struct placement {
	struct loader *loader;
	cuda_stream stream;
	cuda_event event;
	uint32_t sms;
	uint32_t blocks_per_sm;
	uint32_t polls;
	bool works; /* kernels of two streams run side by side here */
};

/* Tries it out, in a slot on the GPU and in one in pinned memory. */
bool placement_open(struct placement *placement, struct loader *loader, cuda_address slot,
		    struct run_slot *fetched);

/* What is queued on the GPU's stream between these two runs within the range. */
bool placement_begin(struct placement *placement, struct sm_range range, cuda_address slot);
bool placement_end(struct placement *placement, struct sm_range range, cuda_address slot);

/* Whether all other multiprocessors were full from before the launch until after it. */
bool placement_is_proven(const struct placement *placement, struct sm_range range,
			 const struct run_slot *slot);

#endif
