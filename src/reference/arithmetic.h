/* The C reference of each kernel in ptx/compute, and the operands that suit it. */
#ifndef REFERENCE_ARITHMETIC_H
#define REFERENCE_ARITHMETIC_H

#include "reference/moves.h"
#include "reference/numbers.h"

/* How the elements of a matrix are spread over threads. */
enum layout { LAYOUT_WARP, LAYOUT_QUADS, LAYOUT_WARP_GROUP };

struct reference {
	enum sm_unit unit;
	/* One iteration of one thread; NULL for a matrix kernel. */
	void (*iteration)(struct thread_state *state, const struct reference *ref);
	const struct number_format *operand; /* NULL if it uses no operand mask */
	const struct number_format *sum;     /* NULL unless each layer adds up products */
	uint32_t most_depth;		     /* 0 if it has no layers */
	bool is_approximate; /* the CPU knows only bounds, and needs a trace to check them */

	const char *instruction;
	uint32_t a_registers; /* of one matrix, or of an iteration of scalar products */
	uint32_t b_registers;
	uint32_t sum_registers;
	enum layout layout;
	uint32_t repeats; /* how often a layer adds each scalar product */

	const struct path_move *moves; /* of a datapath kernel, which needs only its unit besides */

	/* For a generated kernel: works out one iteration of a whole block that left a trace. */
	void (*generated)(struct block_state *block, const void *program);
	const void *program;
};

extern const struct reference reference_int_mix, reference_sfu_mix, reference_fp32_mix,
	reference_fp64_mix, reference_fp16_mix, reference_fp32_fma, reference_fp64_fma,
	reference_held_registers, reference_uniform_mix, reference_branch_mix, reference_bf16_mix,
	reference_fp8_mix;

/*
 * New operands, from anywhere in the range of exponents. With `known`, matrices get few enough
 * bits for their sums to be exact in any order; without, only another GPU knows the answer.
 */
struct work reference_work(const struct reference *ref, uint64_t *random, uint32_t iterations,
			   uint32_t depth, bool known);

/* Computes the block's hashes, and checks its trace if it has one. */
void reference_compute(const struct reference *ref, struct block_state *block);

/* How many products a layer adds to each sum. */
uint32_t matrix_terms(const struct reference *ref);
void matrix_compute(const struct reference *ref, struct block_state *block);

#endif
