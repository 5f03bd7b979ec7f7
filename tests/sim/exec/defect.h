/* A multiprocessor that miscalculates, damages what it moves, or has a bad register file. */
#ifndef SIM_DEFECT_H
#define SIM_DEFECT_H

#include "interpreter/run.h"
#include "launch.h"

struct stuck_register {
	uint32_t thread, target;
	uint64_t bit, value;
};

/* Those of the running block's multiprocessor that this kernel can meet. */
struct defects {
	const struct fault *units[MAX_FAULTS];
	uint32_t aimed[MAX_FAULTS];  /* the lanes of the present instruction that each can strike */
	uint32_t primed[MAX_FAULTS]; /* for bad-after, the warps whose last was its first
					instruction */
	struct stuck_register registers[MAX_FAULTS];
	const struct fault *paths[MAX_FAULTS];
	size_t unit_count, register_count, path_count;
	/* Bits of shared memory to flip once the current instruction has stored its words. */
	uint64_t *flips;
	size_t flip_count;
	uint64_t random;
};

struct running;
struct traits;

/* Returns whether there are any. */
bool defects_find(struct defects *defects, const struct launch *launch,
		  const struct gpu_settings *gpu, uint32_t sm);
/* Before an instruction runs, and so while its operands are still there. */
void defects_aim(struct defects *defects, const struct ptx_warp *warp,
		 const struct ptx_instruction *in, uint32_t units);
/* Spoils what has just been written to these lanes of a register, by such an instruction. */
void defects_strike(struct running *running, struct ptx_warp *warp, const struct traits *traits,
		    uint32_t target, uint32_t lanes);
/* For a path that ends in shared memory: before its store, and after its instruction. */
void defects_note_store(struct running *running, const struct ptx_access *access);
void defects_strike_stored(struct running *running);
/* The bits to flip in one element that goes to global memory. */
uint64_t defects_of_outgoing(struct running *running, const struct ptx_access *access);

#endif
