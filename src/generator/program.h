/*
 * A program that one block of threads runs on inputs of its own, as a value that can be copied.
 *
 * Undefined behaviour cannot be written. A register that is read before it is surely written is an
 * input; loop limits, addresses, barriers and warp masks are literals, which no data can reach.
 * What the PTX ISA leaves unspecified, such as a quotient by zero, is left out when results are
 * compared. Every function that takes a program needs a valid one.
 */
#ifndef GENERATOR_PROGRAM_H
#define GENERATOR_PROGRAM_H

#include "generator/instruction.h"
#include "generator/target.h"

/* Bit n stands for register n. */
typedef uint64_t register_set;

static inline register_set register_bit(uint64_t number)
{
	return UINT64_C(1) << number;
}

struct program_register {
	enum bank bank;
	bool varies;	/* as an input: each thread has its own edge value, and start is the key */
	uint64_t start; /* otherwise all threads load this */
	enum scalar type; /* of those edge values, unless it is the bank's */
};

struct program {
	unsigned int length;
	unsigned int register_count;
	register_set outputs;
	struct instruction code[PROGRAM_MOST_INSTRUCTIONS];
	struct program_register registers[PROGRAM_MOST_REGISTERS];
	unsigned int architecture; /* of its .target; 0 for the oldest that has its instructions */
};

/* The program that only loads and stores. */
extern const struct program copy_program;

/* What is wrong with the program, or NULL if it is valid. */
const char *program_flaw(const struct program *program);

register_set program_inputs(const struct program *program);
uint64_t program_input(const struct program *program, uint64_t number, unsigned int thread);

/*
 * What each register seems to hold: the type of its bank, unless it is made or used as a small
 * float or a pair.
 */
void program_register_types(const struct program *program,
			    enum scalar types[PROGRAM_MOST_REGISTERS]);

/* Gives the inputs that vary edge values of those types. */
void program_fit_inputs(struct program *program);

/* Counts the instructions other than `else` and `end`. */
unsigned int program_size(const struct program *program);

/* The union of the flags of its rows. */
unsigned int program_flags(const struct program *program);

/* The oldest target and version of PTX in which it can be written. */
struct ptx_needs program_needs(const struct program *program);

/* The `else` or `end` that matches the `if`, `else` or `loop` at `pc`. */
unsigned int program_block_end(const struct program *program, unsigned int pc);

/* Numbers the registers as they appear and drops the rest, so that like programs are equal. */
void program_renumber(struct program *program);

register_set instruction_reads(const struct instruction *instruction);
register_set instruction_writes(const struct instruction *instruction);

#endif
