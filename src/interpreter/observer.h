/* How a caller watches a run. Any hook may be NULL, may change registers, and may stop the run. */
#ifndef INTERPRETER_OBSERVER_H
#define INTERPRETER_OBSERVER_H

#include "interpreter/memory.h"

/* Lanes of a warp at one instruction. */
struct ptx_arrival {
	const struct ptx_instruction *in;
	uint32_t lanes;
};

/* Lanes that have met at warp-wide instructions of one kind, though perhaps not at the same one. */
struct ptx_meeting {
	const struct ptx_arrival *arrivals;
	uint32_t arrival_count;
	uint32_t lanes;		 /* of all arrivals */
	const uint32_t *members; /* by lane: those that its mask names, and that have not exited */
	const uint8_t *sources;	 /* of a shuffle, by lane: the lane that it reads; else NULL */
};

/* A barrier of the block that is complete. The masks have a bit for each warp. */
struct ptx_release {
	uint32_t barrier;
	uint32_t arrived, waiting;
};

struct ptx_observer {
	void *context;
	/* What it keeps for each running block, which counts towards the budget of memory. */
	uint64_t block_bytes;

	/*
	 * Several blocks can be running. The other hooks get what start_block returned for theirs,
	 * or the context if there is no such hook. A block ends also when the run is stopped.
	 */
	void *(*start_block)(void *context, struct ptx_block *block);
	void (*end_block)(void *state, struct ptx_block *block);

	/* `lanes` are those of warp->active that pass the guard, and may be none. */
	void (*before)(void *state, struct ptx_warp *warp, const struct ptx_instruction *in,
		       uint32_t lanes);
	/* Once these lanes have their results, which is later if they had to wait. */
	void (*after)(void *state, struct ptx_warp *warp, const struct ptx_instruction *in,
		      uint32_t lanes);

	/* The access is aligned and within its memory, and has not yet happened. */
	void (*access)(void *state, struct ptx_warp *warp, const struct ptx_access *access);
	/* Before any result is written. A warp also meets before it arrives at a barrier. */
	void (*meet)(void *state, struct ptx_warp *warp, const struct ptx_meeting *meeting);
	void (*release)(void *state, struct ptx_block *block, const struct ptx_release *release);
};

#endif
