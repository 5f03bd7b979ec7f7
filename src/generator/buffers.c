/* Fills a random test program's input buffer, and checks its output against the CPU's results. */
#include "generator/buffers.h"

#include "base/number.h"

uint64_t program_input_words(const struct program *program)
{
	return larger(count_bits(program_inputs(program)) * PROGRAM_THREADS, 1);
}

void program_fill_inputs(const struct program *program, uint64_t *words)
{
	const register_set inputs = program_inputs(program);

	words[0] = 0;
	for (unsigned int i = 0; i < program->register_count; i++)
		for (unsigned int t = 0; t < PROGRAM_THREADS && inputs & register_bit(i); t++)
			*words++ = program_input(program, i, t);
}

static uint64_t block_words(uint64_t outputs)
{
	return (outputs + 1) * PROGRAM_THREADS + 1;
}

uint64_t program_output_words(const struct program *program)
{
	return block_words(count_bits(program->outputs));
}

void results_poison(const struct program_results *results, uint64_t *words)
{
	for (uint64_t i = 0; i < block_words(results->count); i++) {
		const uint64_t output = i / PROGRAM_THREADS;

		words[i] = output < results->count ? ~results->values[output][i % PROGRAM_THREADS]
						   : UINT64_MAX;
	}
}

struct wrong_value results_check(const struct program_results *results, const uint64_t *words)
{
	for (unsigned int output = 0; output < results->count; output++) {
		for (unsigned int t = 0; t < PROGRAM_THREADS; t++) {
			const uint64_t actual = *words++ & type_mask(results->types[output]);

			if (!results_allow(results, output, t, actual))
				return (struct wrong_value){.found = true,
							    .output = output,
							    .thread = t,
							    .expected = results->values[output][t],
							    .actual = actual};
		}
	}
	return (struct wrong_value){0};
}

uint64_t results_checked(const struct program_results *results)
{
	uint64_t count = 0;

	for (unsigned int output = 0; output < results->count; output++)
		for (unsigned int t = 0; t < PROGRAM_THREADS; t++)
			count += !results->unspecified[output][t];
	return count;
}
