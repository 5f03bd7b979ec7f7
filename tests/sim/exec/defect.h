/* A multiprocessor that miscalculates, or whose register file is bad. */
#ifndef SIM_DEFECT_H
#define SIM_DEFECT_H

#include "launch.h"

struct stuck_register {
	uint32_t thread, target;
	uint64_t bit, value;
};

/* Those of the running block's multiprocessor that this kernel can meet. */
struct defects {
	const struct fault *units[MAX_FAULTS];
	struct stuck_register registers[MAX_FAULTS];
	size_t unit_count, register_count;
	uint64_t random;
};

struct running;

/* Returns whether there are any. */
bool defects_find(struct defects *defects, const struct launch *launch,
		  const struct gpu_settings *gpu, uint32_t sm);
/* Spoils what has just been written to these lanes of a register, by these units. */
void defects_strike(struct running *running, struct ptx_warp *warp, uint32_t units, uint32_t target,
		    uint32_t lanes);

#endif
