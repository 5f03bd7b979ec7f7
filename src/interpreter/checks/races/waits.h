/*
 * When a block's bulk copies and wgmma count as complete. The interpreter makes them at once, but
 * on a GPU they may last until a thread waits for them. Times are those of order.h.
 */
#ifndef INTERPRETER_CHECKS_RACES_WAITS_H
#define INTERPRETER_CHECKS_RACES_WAITS_H

#include "interpreter/checks/races/order.h"
#include "interpreter/checks/sparse.h"

struct barrier_phases {
	uint32_t parity;
	uint32_t changed;   /* when the mbarrier last was */
	uint32_t completed; /* when its latest complete phase ended */
	uint32_t awaited;   /* the same, of the latest phase that a thread has waited for */
};

struct block_waits {
	struct sparse_array barriers;
	struct barrier_phases *tested[LANES]; /* by the current instruction */
	struct copy_groups products[PTX_MAX_WARPS];
	uint32_t proxy_fence; /* when a thread last passed one */
};

/* Of the mbarrier at that offset in the shared memory of `block`, whose waits these are. */
struct barrier_phases *waits_phases(struct block_waits *waits, const struct ptx_block *block,
				    uint64_t offset);
/* For an access to an mbarrier, with the waits of the block that holds it. */
void waits_use_barrier(struct block_waits *waits, const struct ptx_access *access, uint32_t now);
/* After any instruction. A wait for wgmma takes a time of its own. */
void waits_follow(struct block_waits *waits, const struct ptx_warp *warp,
		  const struct ptx_instruction *in, uint32_t lanes, uint32_t *time);

#endif
