/*
 * A long random program: a row of segments, each of which is a short program of the generator.
 * The segments take their inputs from operands that each iteration draws, and their outputs are
 * hashed. They use registers alone, so that bad memory cannot pass for bad arithmetic.
 */
#ifndef WORKLOAD_GENERATED_LONG_PROGRAM_H
#define WORKLOAD_GENERATED_LONG_PROGRAM_H

#include "generator/program.h"
#include "reference/block_state.h"

#define LONG_PROGRAM_ENTRY "generated"

enum { MOST_SEGMENTS = 24, BANK_OPERANDS = 6 };

/* All that decides a program. Choosing it takes long, and building the program from it does not. */
struct recipe {
	uint64_t seed;
	uint64_t segment_count;
	uint64_t segment_seeds[MOST_SEGMENTS];
};

struct segment {
	struct program program;
	register_set inputs;
	uint8_t operands[PROGRAM_MOST_REGISTERS]; /* which of its bank's each input takes */
};

struct drawn_operand {
	bool is_used;
	struct operand_mask range; /* which a launch's own masks may narrow */
};

struct long_program {
	uint64_t seed;
	unsigned int
		resident_blocks; /* that the compiler must leave room for on a multiprocessor */
	uint64_t segment_count;
	struct segment segments[MOST_SEGMENTS];
	struct drawn_operand operands[BANK_COUNT][BANK_OPERANDS];
};

/* The seed of program n in a run. Program 0 has the run's own, so any program can be run first. */
static inline uint64_t program_seed(uint64_t run_seed, uint64_t number)
{
	return run_seed + number * UINT64_C(0xd1342543de82ef95);
}

/* No segment has the chain of a known miscompile. */
void recipe_choose(struct recipe *recipe, uint64_t seed, uint64_t segment_count);
void long_program_build(struct long_program *program, const struct recipe *recipe);

/* 32 or 64: the bits that a value of the bank takes in a trace. */
static inline uint32_t bank_step_bits(enum bank bank)
{
	return type_bits(register_banks[bank].type) == 64 ? 64 : 32;
}

/* Which of a launch's masks applies to the bank's operands. */
static inline unsigned int bank_mask_number(enum bank bank)
{
	return bank == BANK_F32 ? 1 : bank == BANK_F64 ? 2 : 0;
}

/* New operands, in new ranges, for one iteration. */
struct work long_program_work(uint64_t *random);

/* A kernel like those of ptx/compute, to be compiled at that level. The caller frees it. */
char *long_program_ptx(const struct long_program *program, uint64_t level);

/*
 * Its C reference, for one iteration. The context is the program. Where the PTX manual allows
 * several values, the block's trace decides.
 */
void long_program_compute(struct block_state *block, const void *context);

#endif
