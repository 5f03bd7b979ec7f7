/* What the check for races remembers of each word and block, and the order of two accesses. */
#ifndef INTERPRETER_CHECKS_RACES_RACE_STATE_H
#define INTERPRETER_CHECKS_RACES_RACE_STATE_H

#include "interpreter/checks/checker.h"
#include "interpreter/checks/races/waits.h"

enum { RECORDS = 4 };

struct access_record {
	uint32_t time, block; /* the block's place among those that were started */
	uint32_t instruction;
	uint16_t thread;
	uint8_t bytes; /* a bit for each; none in a record that is free */
	bool writes : 1;
	bool is_open : 1;    /* its address is unspecified */
	bool repeats : 1;    /* a store of what was there already, or of what another stores too */
	bool contested : 1;  /* a store to shared memory that races, which matters if it is read */
	bool on_barrier : 1; /* any use of an mbarrier but its initialisation */
};

struct word_history {
	struct access_record records[RECORDS];
	uint32_t value, known; /* what was stored last, and a mask of the bits that are known */
	uint32_t barrier;      /* of the latest bulk copy into it */
};

struct race_state {
	struct checker *checker;
	uint32_t block;
	struct block_order order;
	struct block_waits waits;
	struct sparse_array shared;
	const struct ptx_block *running;
	struct race_state *owner; /* of the memory that the current access reaches */
	uint32_t cluster_arrival; /* when one of its warps last arrived at barrier.cluster */
};

static inline const struct ptx_instruction *instruction_of(const struct race_state *state,
							   const struct access_record *record)
{
	return &state->checker->launch->kernel->code.items[record->instruction];
}

/* No flag can pass on a plain store to another block, if the kernel has no fence at all. */
static inline bool lacks_fence(const struct race_state *state, const struct access_record *old,
			       const struct access_record *next)
{
	const struct code_facts *facts = &state->checker->facts;

	return !facts->releases && old->writes && !old->repeats && !next->writes &&
	       !facts->of[old->instruction].is_strong;
}

static inline bool is_ordered(const struct race_state *state, const struct access_record *old,
			      const struct access_record *next)
{
	const struct thread_order *own = &state->order.threads[next->thread];
	const uint32_t size = state->running->cluster_size;

	/* The blocks of a cluster start one after another. */
	if (old->block != next->block)
		return (old->block / size == next->block / size && old->time <= own->block) ||
		       (old->time <= own->grid && !lacks_fence(state, old, next));
	return order_knows(&state->order, next->thread, old->thread, old->time);
}

static inline struct race_state *state_of_rank(const struct race_state *state, uint32_t rank)
{
	return state_in(state->running->cluster[rank], state->running, state);
}

#endif
