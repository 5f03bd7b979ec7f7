/* One instruction of a program, and the limits of a program. */
#ifndef GENERATOR_INSTRUCTION_H
#define GENERATOR_INSTRUCTION_H

#include "generator/type.h"

enum {
	PROGRAM_THREADS = 128,
	PROGRAM_WARP = 32,
	PROGRAM_MOST_INSTRUCTIONS = 64,
	PROGRAM_MOST_REGISTERS = 64,
	PROGRAM_MOST_OUTPUTS = 16,
	PROGRAM_MOST_DEPTH = 3,
	PROGRAM_MOST_SOURCES = 4,
	MOST_LINKS = 4, /* instructions in the chain of a known bug */
};

/* A row of the table of operations, and a choice for each blank in its name. */
struct opcode {
	const struct operation *row;
	enum scalar type;
	enum scalar other_type;
	uint8_t mode;
	uint8_t extra;
};

struct operand {
	bool is_register;
	uint64_t value; /* the register's number, or the bits of an immediate */
};

enum guard { GUARD_NONE, GUARD_IF_TRUE, GUARD_IF_FALSE };

struct instruction {
	struct opcode code;
	enum guard guard;
	uint8_t predicate;
	uint8_t result;
	struct operand sources[PROGRAM_MOST_SOURCES];
};

#endif
