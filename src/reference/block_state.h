/*
 * One block of an arithmetic kernel, worked out on the CPU: the reference for
 * ptx/compute/iterations.m4. Given the trace that a block left, it also finds the first step that
 * went wrong.
 */
#ifndef REFERENCE_BLOCK_STATE_H
#define REFERENCE_BLOCK_STATE_H

#include <stdbool.h>
#include <stdint.h>

#include "reference/sm_unit.h"

enum { COMPUTE_THREADS = 256, WARP_LANES = 32, MOST_STEPS = 480, MOST_OPERANDS = 33 };

/* A step rotates the hash left, multiplies it, and adds the value. */
enum { HASH_ROTATION = 13, HASH_FACTOR = 0x2c1b3c6d };

/* The nth draw multiplies the thread's source by this. */
static inline uint32_t draw_factor(uint32_t nth)
{
	return 0x5bd1e995U + nth * 0xa3c59aU;
}

/* An operand is (random & keep) | set. */
struct operand_mask {
	uint64_t keep;
	uint64_t set;
};

/* All that decides what a block computes. Kernels get this struct unchanged. */
struct work {
	uint32_t seed;
	uint32_t first_iteration;
	uint32_t iterations;
	uint32_t depth; /* the layers of each iteration, in a kernel that has them */
	struct operand_mask masks[3];
};

struct thread_op {
	const char *instruction;
	uint32_t bits; /* of the result */
	uint64_t result;
	const uint64_t *operands;
	uint32_t operand_count;
	double exact;	  /* the true value of an approximate FP32 result */
	double tolerance; /* the error that a healthy GPU may have, with a margin */
	double bound;	  /* the error that the PTX manual allows */
};

struct wrong_step {
	const char *instruction; /* NULL while there is none */
	enum sm_unit unit;
	bool is_composite;
	uint32_t step;
	uint32_t thread;
	uint64_t expected;
	uint64_t actual;
	uint32_t operand_count;
	uint64_t operands[MOST_OPERANDS];
};

/* A step is a value that a thread hashes. A trace has those of a block's last iteration. */
struct trace {
	uint32_t steps[MOST_STEPS][COMPUTE_THREADS];
};

struct block_state {
	struct work work;
	const struct trace *trace;	/* if not NULL, the work must be one iteration */
	const struct trace *good_trace; /* NULL to compare with the CPU */
	bool without_margin;		/* for approximate results */

	uint32_t hashes[COMPUTE_THREADS];
	uint32_t steps;	     /* in an iteration */
	uint64_t operations; /* a multiply-add counts as two */
	struct wrong_step wrong;
};

struct thread_state {
	struct block_state *block;
	uint32_t thread;
	uint32_t iteration;
	uint32_t draws;
	uint32_t step;
	enum sm_unit unit;   /* the functional unit that does the next operations */
	bool is_composite;   /* the hardware builds them from several functional units */
	bool is_overwritten; /* the trace has later steps in their place */
};

/* The nth random word that the kernel draws in that thread and iteration. */
uint32_t random_word(const struct work *work, uint32_t iteration, uint32_t thread, uint32_t nth);

/* Both hash a step and return it. An approximate value is the trace's, if that is near enough. */
uint64_t thread_step(struct thread_state *state, const struct thread_op *operation);
uint64_t thread_random(struct thread_state *state, uint32_t bits, struct operand_mask mask);

/* What the trace has for the thread's next step. */
uint64_t traced_step(const struct trace *trace, const struct thread_state *state, uint32_t bits);

/* Whether the block's trace gives this hash, and so has arrived whole. */
bool trace_has_hash(const struct block_state *block, uint32_t thread, uint32_t hash);

#define OPERANDS(...) \
	(const uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t)

/* An exact operation, as DO in the kernels. */
#define DO_STEP(state, bits, instruction, result, ...) \
	((state)->block->operations++, \
	 thread_step(state, \
		     &(struct thread_op){instruction, bits, result, OPERANDS(__VA_ARGS__)}))

#endif
