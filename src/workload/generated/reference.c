/* Works out one iteration of a long program on the CPU, with the generator's evaluator. */
#include <stdlib.h>

#include "base/alloc.h"
#include "generator/evaluate.h"
#include "workload/generated/long_program.h"

struct iteration {
	struct thread_state threads[COMPUTE_THREADS];
	uint64_t operands[BANK_COUNT][BANK_OPERANDS][COMPUTE_THREADS];
	struct program_results results;
};

static void draw(struct iteration *iteration, enum bank bank, unsigned int number,
		 struct operand_mask own)
{
	const struct operand_mask launch =
		iteration->threads->block->work.masks[bank_mask_number(bank)];
	const struct operand_mask both = {own.keep & launch.keep,
					  (own.set & launch.keep) | launch.set};

	for (uint32_t t = 0; t < COMPUTE_THREADS; t++)
		iteration->operands[bank][number][t] =
			thread_random(&iteration->threads[t], bank_step_bits(bank), both) &
			type_mask(register_banks[bank].type);
}

/* The bits above a 16-bit value are left open too: its register may have kept what overflowed. */
static void hash_output(struct thread_state *state, const struct program_results *results,
			unsigned int output)
{
	const enum scalar type = results->types[output];
	const uint32_t bits = bank_step_bits(scalar_types[type].bank);
	const uint64_t traced = traced_step(state->block->trace, state, bits);
	const unsigned int place = state->thread % PROGRAM_THREADS;
	const bool is_allowed = results_allow(results, output, place, traced & type_mask(type));

	(void)thread_step(
		state, &(struct thread_op){"a segment of the generated program", bits,
					   is_allowed ? traced : results->values[output][place]});
}

static void compute_half(struct iteration *iteration, const struct segment *segment, uint32_t first)
{
	const struct program *program = &segment->program;
	const uint64_t *inputs[PROGRAM_MOST_REGISTERS] = {0};

	for (unsigned int i = 0; i < program->register_count; i++)
		if (segment->inputs & register_bit(i))
			inputs[i] = &iteration->operands[program->registers[i].bank]
							[segment->operands[i]][first];
	program_evaluate_on(program, inputs, &iteration->results);
	for (unsigned int output = 0; output < iteration->results.count; output++)
		for (uint32_t t = first; t < first + PROGRAM_THREADS; t++)
			hash_output(&iteration->threads[t], &iteration->results, output);
	iteration->threads->block->operations += (uint64_t)program_size(program) * PROGRAM_THREADS;
}

void long_program_compute(struct block_state *block, const void *context)
{
	const struct long_program *program = context;
	struct iteration *iteration = allocate(1, sizeof(*iteration));

	/* An output is many instructions away from its operands, and so names no unit. */
	for (uint32_t t = 0; t < COMPUTE_THREADS; t++)
		iteration->threads[t] = (struct thread_state){block, t, block->work.first_iteration,
							      .is_composite = true};
	for (enum bank bank = BANK_PREDICATE + 1; bank < BANK_COUNT; bank++)
		for (unsigned int i = 0; i < BANK_OPERANDS; i++)
			if (program->operands[bank][i].is_used)
				draw(iteration, bank, i, program->operands[bank][i].range);
	for (uint64_t i = 0; i < program->segment_count; i++)
		for (uint32_t first = 0; first < COMPUTE_THREADS; first += PROGRAM_THREADS)
			compute_half(iteration, &program->segments[i], first);
	free(iteration);
}
