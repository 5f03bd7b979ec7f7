#include "reference/block_state.h"

#include <math.h>

#include "base/number.h"
#include "reference/numbers.h"

uint32_t random_word(const struct work *work, uint32_t iteration, uint32_t thread, uint32_t nth)
{
	uint32_t source = (iteration * COMPUTE_THREADS + thread) * 0x9e3779b1U + work->seed;

	source = (source ^ source >> 15) * 0x85ebca6bU;

	const uint64_t product = (uint64_t)source * draw_factor(nth);

	return (uint32_t)(product ^ product >> 32);
}

static uint32_t fold(uint32_t hash, uint32_t word)
{
	return (hash << HASH_ROTATION | hash >> (32 - HASH_ROTATION)) * HASH_FACTOR + word;
}

bool trace_has_hash(const struct block_state *block, uint32_t thread, uint32_t hash)
{
	uint32_t folded = block->work.seed;

	for (uint32_t step = 0; step < block->steps; step++)
		folded = fold(folded, block->trace->steps[step][thread]);
	return folded == hash;
}

uint64_t traced_step(const struct trace *trace, const struct thread_state *state, uint32_t bits)
{
	const uint64_t high = bits == 64 ? trace->steps[state->step + 1][state->thread] : 0;

	return high << 32 | trace->steps[state->step][state->thread];
}

/* Only the earliest wrong step is kept, since it may have caused the later ones. */
static void note_wrong(const struct thread_state *state, const struct thread_op *operation,
		       uint64_t expected, uint64_t actual)
{
	struct wrong_step *wrong = &state->block->wrong;

	if (wrong->instruction && wrong->step <= state->step)
		return;
	*wrong = (struct wrong_step){.instruction = operation->instruction,
				     .unit = state->unit,
				     .is_composite = state->is_composite,
				     .step = state->step,
				     .thread = state->thread,
				     .expected = expected,
				     .actual = actual,
				     .operand_count = operation->operand_count};
	for (uint32_t i = 0; i < operation->operand_count; i++)
		wrong->operands[i] = operation->operands[i];
}

static uint64_t check_trace(const struct thread_state *state, const struct thread_op *operation,
			    uint64_t result)
{
	const struct block_state *block = state->block;
	const uint64_t actual = traced_step(block->trace, state, operation->bits);
	uint64_t expected =
		block->good_trace ? traced_step(block->good_trace, state, operation->bits) : result;

	if (operation->tolerance > 0 && !block->good_trace &&
	    fabs(number_value(&number_fp32, actual) - operation->exact) <=
		    (block->without_margin ? operation->bound : operation->tolerance))
		expected = actual;
	if (actual != expected)
		note_wrong(state, operation, expected, actual);
	return operation->tolerance > 0 ? expected : result;
}

uint64_t thread_step(struct thread_state *state, const struct thread_op *operation)
{
	uint32_t *hash = &state->block->hashes[state->thread];
	uint64_t result = operation->result & low_bits(operation->bits);

	if (state->block->trace && !state->is_overwritten)
		result = check_trace(state, operation, result);
	for (uint32_t shift = 0; shift < operation->bits; shift += 32, state->step++)
		*hash = fold(*hash, (uint32_t)(result >> shift));
	state->block->steps = state->step;
	return result;
}

uint64_t thread_random(struct thread_state *state, uint32_t bits, struct operand_mask mask)
{
	struct thread_state drawing = {state->block, state->thread, .step = state->step,
				       .unit = SM_UNIT_INT};
	uint64_t random = 0;

	for (uint32_t shift = 0; shift < bits; shift += 32)
		random |= (uint64_t)random_word(&state->block->work, state->iteration,
						state->thread, state->draws++)
			  << shift;
	state->step += bits / 32;
	return thread_step(&drawing, &(struct thread_op){"the hash that makes an operand", bits,
							 (random & mask.keep) | mask.set});
}
