/* Following values through a program, and changing it. A change may leave it invalid. */
#ifndef GENERATOR_EDIT_H
#define GENERATOR_EDIT_H

#include "generator/operation.h"

/* The nearest instruction before the place that writes the operand, or NULL. */
const struct instruction *program_producer(const struct program *program, unsigned int place,
					   struct operand operand);

/* The `end` of the `if` or `loop` at the place. */
unsigned int program_closing(const struct program *program, unsigned int place);

void program_remove(struct program *program, unsigned int place, unsigned int count);

/* These are false if there is no room. */
bool program_insert(struct program *program, unsigned int place, struct instruction instruction);
bool program_add_input(struct program *program, enum bank bank, uint64_t value,
		       struct operand *operand);

/* Removes what no output depends on. */
void program_prune(struct program *program);

#endif
