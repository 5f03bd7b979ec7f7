/* How much memory to test. A pure function of the request and the GPU's state. */
#ifndef GPU_SIZING_H
#define GPU_SIZING_H

#include "base/error.h"
#include "base/number.h"

#define SMALLEST_MEMORY (4 * KIB)

/* With neither member set, all free memory is tested. */
struct memory_request {
	uint64_t bytes; /* or 0 */
	double percent; /* of what is free, or NAN */
};

struct memory_state {
	uint64_t total_bytes;
	uint64_t free_bytes;
	uint64_t host_bytes; /* available to a GPU that shares the host's RAM; otherwise UNKNOWN */
	bool drives_display;
	uint64_t cache_bytes; /* page cache, which is not counted as free but can be */
	bool spills;	      /* what does not fit is quietly put in the host's RAM */
};

struct memory_plan {
	uint64_t wanted;
	uint64_t least; /* the driver keeps back a few free pages, and may keep the cache */
};

bool memory_is_explicit(const struct memory_request *request);
bool memory_plan(const struct memory_request *request, const struct memory_state *state,
		 struct memory_plan *plan, struct error *error);

#endif
