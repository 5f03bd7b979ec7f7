/* The changes that a reduction tries. */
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

/* It may leave the program invalid, or no simpler. False if it does not apply. */
struct move {
	bool (*apply)(struct program *program, const struct failing_case *failure,
		      unsigned int place, unsigned int variant);
	enum move_target target;
	unsigned int variants;
	bool keeps_dead_code;
};

/* The boldest come first. */
extern const struct move moves[];
extern const size_t move_count;

/* Less is simpler. */
uint64_t program_complexity(const struct program *program);

#endif
