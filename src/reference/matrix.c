/* The C reference of every matrix kernel, with the layouts of the PTX manual. */
#include <stdlib.h>

#include "base/alloc.h"
#include "base/number.h"
#include "reference/arithmetic.h"

enum { MOST_REGISTERS = 8, MOST_PER_REGISTER = 4, MOST_PAIRS = MOST_OPERANDS / 2, QUAD = 4 };

/* A register of a or b. */
struct fragment {
	uint64_t bits;
	double values[MOST_PER_REGISTER];
};

struct matrix_block {
	const struct reference *ref;
	uint32_t bits; /* of a register */
	uint32_t per_register;
	struct thread_state states[COMPUTE_THREADS];
	struct fragment a[COMPUTE_THREADS][MOST_REGISTERS];
	struct fragment b[COMPUTE_THREADS][MOST_REGISTERS];
	uint64_t starts[COMPUTE_THREADS];
};

/* A row of a and a column of b, register by register. */
struct pairs {
	uint32_t count;
	const struct fragment *a[MOST_PAIRS];
	const struct fragment *b[MOST_PAIRS];
};

static uint32_t per_register(const struct reference *ref)
{
	return (uint32_t)divide_up(32, ref->operand->bits);
}

uint32_t matrix_terms(const struct reference *ref)
{
	static const uint32_t holders[] = {
		[LAYOUT_WARP] = QUAD, [LAYOUT_QUADS] = 1, [LAYOUT_WARP_GROUP] = 2 * QUAD};

	return holders[ref->layout] * ref->b_registers * per_register(ref);
}

static void add_pair(struct pairs *pairs, const struct fragment *a, const struct fragment *b)
{
	pairs->a[pairs->count] = a;
	pairs->b[pairs->count++] = b;
}

/* Volta: quads 0 and 4, 1 and 5 and so on each make a product. A lane holds a row and a column. */
static void pair_in_quads(const struct matrix_block *matrices, uint32_t thread, uint32_t sum,
			  struct pairs *pairs)
{
	const uint32_t first = thread & ~UINT32_C(0x13);
	const uint32_t a_lane = first + (thread & 0x11) + (sum & 2);
	const uint32_t b_lane = first + (sum & 4) * 4 + (thread & 2) + (sum & 1);
	const uint32_t product = sum / 8;

	for (uint32_t r = 0; r < 2; r++)
		add_pair(pairs, &matrices->a[a_lane][product / 2 * 2 + r],
			 &matrices->b[b_lane][product % 2 * 2 + r]);
}

/*
 * Quad n holds row n of a (and in its odd registers row n + 8), and column n of b. Each of its
 * lanes has two neighbouring columns of those rows of the sum.
 */
static void pair_in_warp(const struct matrix_block *matrices, uint32_t thread, uint32_t sum,
			 struct pairs *pairs)
{
	const struct reference *ref = matrices->ref;
	const uint32_t product = sum / ref->sum_registers;
	const uint32_t halves = ref->a_registers / ref->b_registers;
	const uint32_t column = thread % QUAD * 2 + sum % 2;
	const uint32_t first_a = product / 2 * ref->a_registers + sum % ref->sum_registers / 2;
	const uint32_t b_quad = thread / WARP_LANES * WARP_LANES + column * QUAD;

	for (uint32_t r = 0; r < ref->b_registers; r++)
		for (uint32_t lane = 0; lane < QUAD; lane++)
			add_pair(pairs,
				 &matrices->a[thread / QUAD * QUAD + lane][first_a + r * halves],
				 &matrices->b[b_quad + lane][product % 2 * ref->b_registers + r]);
}

/* The same for each eight of 128 columns, with two products in one sum, and b in shared memory. */
static void pair_in_warp_group(const struct matrix_block *matrices, uint32_t thread, uint32_t sum,
			       struct pairs *pairs)
{
	const uint32_t column = thread % QUAD * 2 + sum % 2;

	for (uint32_t r = 0; r < 4; r++)
		for (uint32_t lane = 0; lane < QUAD; lane++) {
			const uint32_t word = (r / 2 * 32 + sum / 4 * 2 + r % 2) * WARP_LANES +
					      column * QUAD + lane;

			add_pair(pairs,
				 &matrices->a[thread / QUAD * QUAD + lane][2 * r + sum / 2 % 2],
				 &matrices->b[word % COMPUTE_THREADS][word / COMPUTE_THREADS]);
		}
}

static void add_up(struct matrix_block *matrices, struct thread_state *state, uint32_t sum)
{
	static void (*const pair[])(const struct matrix_block *, uint32_t, uint32_t,
				    struct pairs *) = {
		[LAYOUT_WARP] = pair_in_warp,
		[LAYOUT_QUADS] = pair_in_quads,
		[LAYOUT_WARP_GROUP] = pair_in_warp_group,
	};
	const struct reference *ref = matrices->ref;
	const uint32_t depth = state->block->work.depth;
	const uint64_t start = matrices->starts[state->thread];
	uint64_t operands[MOST_OPERANDS];
	struct pairs pairs;
	double layer = 0;

	pairs.count = 0;
	pair[ref->layout](matrices, state->thread, sum, &pairs);
	for (uint32_t i = 0; i < pairs.count; i++) {
		for (uint32_t k = 0; k < matrices->per_register; k++)
			layer += pairs.a[i]->values[k] * pairs.b[i]->values[k];
		operands[i] = pairs.a[i]->bits;
		operands[pairs.count + i] = pairs.b[i]->bits;
	}
	operands[2 * (size_t)pairs.count] = start;
	state->block->operations += 2 * (uint64_t)pairs.count * matrices->per_register * depth;
	thread_step(state, &(struct thread_op){ref->instruction, matrices->bits,
					       number_bits(ref->sum, number_value(ref->sum, start) +
									     depth * layer),
					       operands, 2 * pairs.count + 1});
}

static void draw(const struct matrix_block *matrices, struct thread_state *state,
		 struct fragment *fragment, uint32_t count, size_t mask)
{
	const struct number_format *format = matrices->ref->operand;

	for (; count > 0; count--, fragment++) {
		fragment->bits =
			thread_random(state, matrices->bits, state->block->work.masks[mask]);
		for (uint32_t k = 0; k < matrices->per_register; k++)
			fragment->values[k] =
				number_value(format, fragment->bits >> k * format->bits);
	}
}

/* Returns the number of steps. */
static uint32_t draw_shared_b(struct matrix_block *matrices, struct block_state *block)
{
	for (uint32_t thread = 0; thread < COMPUTE_THREADS; thread++) {
		struct thread_state state = {block, thread, UINT32_MAX,
					     .unit = SM_UNIT_SHARED_MEMORY};

		draw(matrices, &state, matrices->b[thread], MOST_REGISTERS, 1);
		for (uint32_t i = 0; i < MOST_REGISTERS; i++)
			thread_step(&state, &(struct thread_op){"ld.shared.b32", 32,
								matrices->b[thread][i].bits});
	}
	return 2 * MOST_REGISTERS;
}

static void compute_iteration(struct matrix_block *matrices, struct thread_state first)
{
	const struct reference *ref = matrices->ref;
	const bool is_group = ref->layout == LAYOUT_WARP_GROUP;

	for (uint32_t thread = 0; thread < COMPUTE_THREADS; thread++) {
		struct thread_state *state = &matrices->states[thread];

		*state = first;
		state->thread = thread;
		draw(matrices, state, matrices->a[thread], 2 * ref->a_registers, 0);
		draw(matrices, state, matrices->b[thread], is_group ? 0 : 2 * ref->b_registers, 1);
		matrices->starts[thread] =
			thread_random(state, matrices->bits, first.block->work.masks[2]);
	}
	for (uint32_t thread = 0; thread < COMPUTE_THREADS; thread++)
		for (uint32_t sum = 0; sum < (is_group ? 1 : 4) * ref->sum_registers; sum++)
			add_up(matrices, &matrices->states[thread], sum);
}

void matrix_compute(const struct reference *ref, struct block_state *block)
{
	struct matrix_block *matrices = allocate(1, sizeof(*matrices));

	matrices->ref = ref;
	matrices->bits = ref->sum->bits;
	matrices->per_register = per_register(ref);

	const uint32_t step = ref->layout == LAYOUT_WARP_GROUP ? draw_shared_b(matrices, block) : 0;

	for (uint32_t i = 0; i < block->work.iterations; i++)
		compute_iteration(
			matrices,
			(struct thread_state){block, .iteration = block->work.first_iteration + i,
					      .step = step, .unit = SM_UNIT_TENSOR});
	free(matrices);
}
