/* Moves: the changes that a reduction tries on a failing program. */
#ifndef GENERATOR_MOVES_H
#define GENERATOR_MOVES_H

#include <stddef.h>

#include "generator/buffers.h"

/* What is known of the program before the change. */
struct failing_case {
	struct wrong_value wrong;
	struct traced_instruction trace[PROGRAM_MOST_INSTRUCTIONS];
};

enum move_target { AT_PROGRAM, AT_INSTRUCTIONS, AT_REGISTERS };

/* apply() is false if the move does not apply. It may leave the program invalid, or no simpler. */
struct move {
	bool (*apply)(struct program *program, const struct failing_case *failure, unsigned int at,
		      unsigned int variant);
	enum move_target target;
	unsigned int variants;
	bool keeps_dead_code;
};

/* The moves that remove the most come first. */
extern const struct move moves[];
extern const size_t move_count;

/* Less is simpler. */
uint64_t program_complexity(const struct program *program);

#endif
