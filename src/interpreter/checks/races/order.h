/*
 * Which accesses are ordered before a thread's next one. Every access has a time from one counter,
 * and a thread knows the accesses of each other thread up to some time. Barriers and warp
 * synchronisation are followed exactly. A thread that reads a flag is taken to know all that
 * happened before the flag was written, which can hide a race, but never invents one.
 */
#ifndef INTERPRETER_CHECKS_RACES_ORDER_H
#define INTERPRETER_CHECKS_RACES_ORDER_H

#include "interpreter/run.h"

enum { COPY_GROUPS = 16 };

/* The time of what has not happened yet. */
#define NEVER UINT32_MAX

struct copy_groups {
	uint32_t done;			 /* the copies are complete up to this time */
	uint32_t committed[COPY_GROUPS]; /* when, the latest first */
	uint32_t awaited[COPY_GROUPS];	 /* when each was first waited for */
};

struct thread_order {
	uint32_t lanes[LANES]; /* what it knows of each lane of its warp */
	/* What flags have told it of all threads of its cluster, and of the grid. */
	uint32_t block, grid;
	struct copy_groups copies, bulk_stores;
};

struct block_order {
	uint32_t warps[PTX_MAX_WARPS][PTX_MAX_WARPS]; /* what each whole warp knows of each */
	uint32_t grid; /* the most that any thread knows of the grid */
	bool has_flags;
	struct thread_order *threads;
};

void order_meet(struct block_order *order, const struct ptx_warp *warp,
		const struct ptx_meeting *meeting, uint32_t now);
void order_release(struct block_order *order, const struct ptx_block *block,
		   const struct ptx_release *release, uint32_t now);
/* The thread has read a flag in that space, which was written at that time. */
void order_acquire(struct block_order *order, uint32_t thread, enum ptx_space space, uint32_t time);

void groups_commit(struct copy_groups *groups, uint32_t now);
void groups_wait(struct copy_groups *groups, uint64_t pending, uint32_t now);
/* When the wait came for what was started at that time, or earlier if that is forgotten. */
uint32_t groups_end_of(const struct copy_groups *groups, uint32_t time);
/* For any instruction of cp.async, or on bulk groups. */
void order_copies(struct thread_order *thread, const struct ptx_instruction *in, uint64_t operand,
		  uint32_t now);

/* Whether a thread knows what another of its block did at that time. */
static inline bool order_knows(const struct block_order *order, uint32_t thread, uint32_t other,
			       uint32_t time)
{
	const struct thread_order *own = &order->threads[thread];

	return thread == other || time <= order->warps[thread / LANES][other / LANES] ||
	       time <= own->block ||
	       (thread / LANES == other / LANES && time <= own->lanes[other % LANES]);
}

#endif
