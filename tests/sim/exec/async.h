/*
 * The interpreter finishes a bulk copy or a wgmma at once. The shared memory that a real card would
 * still be working on is marked here, so that using it too soon fails the launch.
 */
#ifndef SIM_ASYNC_H
#define SIM_ASYNC_H

#include "launch.h"

/* Of 16 bytes. Groups count from 1, and only the last reader of each kind is kept. */
struct unit_marks {
	uint32_t barrier; /* that the words which are arriving will complete, in a phase of... */
	uint8_t parity;	  /* ...this parity */
	uint8_t arriving; /* a bit for each word */
	bool is_unfenced;
	uint8_t wgmma_warp;
	uint16_t bulk_thread;
	uint64_t wgmma_group, bulk_group;
};

struct shared_marks {
	struct unit_marks *units; /* NULL unless the kernel has a bulk copy or a wgmma */
	uint64_t count, in_flight;
	uint64_t first_unfenced, last_unfenced; /* no unit outside these is */
};

/* Of one thread: the last group that reads shared memory, that is committed, and that is done. */
struct bulk_groups {
	uint64_t used, committed, completed;
};

struct running;

void async_open(struct running *running);
void async_start_block(struct running *running);
bool has_async_rules(const struct ptx_instruction *in);
void async_check(struct running *running, struct ptx_warp *warp, const struct ptx_instruction *in,
		 uint32_t lanes);
void async_note_access(struct running *running, struct ptx_warp *warp,
		       const struct ptx_access *access);
/* After a test of an mbarrier. */
void async_note_wait(struct running *running, const struct ptx_warp *warp,
		     const struct ptx_instruction *in, uint32_t lanes);
/* Once all its threads have exited. */
void async_end_block(struct running *running);

#endif
