#include "reference/sheet.h"

#include <math.h>

#include "base/number.h"
#include "reference/numbers.h"

uint32_t random_word(const struct work *work, uint32_t round, uint32_t thread, uint32_t nth)
{
	uint32_t source = (round * ROUND_THREADS + thread) * 0x9e3779b1U + work->seed;

	source = (source ^ source >> 15) * 0x85ebca6bU;

	const uint64_t product = (uint64_t)source * (0x5bd1e995U + nth * 0xa3c59aU);

	return (uint32_t)(product ^ product >> 32);
}

static uint32_t fold(uint32_t hash, uint32_t word)
{
	return (hash << 13 | hash >> 19) * 0x2c1b3c6dU + word;
}

bool trace_adds_up(const struct sheet *sheet, uint32_t thread, uint32_t hash)
{
	uint32_t folded = sheet->work.seed;

	for (uint32_t step = 0; step < sheet->steps; step++)
		folded = fold(folded, sheet->trace->steps[step][thread]);
	return folded == hash;
}

static uint64_t traced(const struct trace *trace, const struct hand *hand, uint32_t bits)
{
	const uint64_t high = bits == 64 ? trace->steps[hand->step + 1][hand->thread] : 0;

	return high << 32 | trace->steps[hand->step][hand->thread];
}

/* Later steps may be wrong only because of this one, in any thread of its warp. */
static void note_wrong(const struct hand *hand, const struct operation *operation,
		       uint64_t expected, uint64_t actual)
{
	struct wrong_step *wrong = &hand->sheet->wrong;

	if (wrong->instruction && wrong->step <= hand->step)
		return;
	*wrong = (struct wrong_step){operation->instruction,
				     hand->unit,
				     hand->is_composite,
				     hand->step,
				     hand->thread,
				     expected,
				     actual,
				     operation->operand_count};
	for (uint32_t i = 0; i < operation->operand_count; i++)
		wrong->operands[i] = operation->operands[i];
}

static uint64_t hold_against_trace(const struct hand *hand, const struct operation *operation,
				   uint64_t result)
{
	const struct sheet *sheet = hand->sheet;
	const uint64_t actual = traced(sheet->trace, hand, operation->bits);
	uint64_t expected = sheet->witness ? traced(sheet->witness, hand, operation->bits) : result;

	if (operation->tolerance > 0 && !sheet->witness &&
	    fabs(number_value(&number_fp32, actual) - operation->exact) <=
		    (sheet->without_margin ? operation->bound : operation->tolerance))
		expected = actual;
	if (actual != expected)
		note_wrong(hand, operation, expected, actual);
	return operation->tolerance > 0 ? expected : result;
}

uint64_t hand_step(struct hand *hand, const struct operation *operation)
{
	uint32_t *hash = &hand->sheet->hashes[hand->thread];
	uint64_t result = operation->result & low_bits(operation->bits);

	if (hand->sheet->trace && !hand->is_overwritten)
		result = hold_against_trace(hand, operation, result);
	for (uint32_t shift = 0; shift < operation->bits; shift += 32, hand->step++)
		*hash = fold(*hash, (uint32_t)(result >> shift));
	hand->sheet->steps = hand->step;
	return result;
}

uint64_t hand_draw(struct hand *hand, uint32_t bits, struct shape shape)
{
	struct hand drawing = {hand->sheet, hand->thread, .step = hand->step, .unit = SM_UNIT_INT};
	uint64_t random = 0;

	for (uint32_t shift = 0; shift < bits; shift += 32)
		random |= (uint64_t)random_word(&hand->sheet->work, hand->round, hand->thread,
						hand->draws++)
			  << shift;
	hand->step += bits / 32;
	return hand_step(&drawing, &(struct operation){"the hash that makes an operand", bits,
						       (random & shape.keep) | shape.set});
}
