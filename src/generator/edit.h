/* Following values through a program, and changing it. A change may leave it invalid. */
#ifndef GENERATOR_EDIT_H
#define GENERATOR_EDIT_H

#include "generator/operation.h"
#include "generator/program.h"

/* The nearest instruction before `pc` that writes the operand, or NULL. */
const struct instruction *program_producer(const struct program *program, unsigned int pc,
					   struct operand operand);

/* The index of the `end` that closes the `if` or `loop` at `pc`. */
unsigned int program_closing(const struct program *program, unsigned int pc);

/* The first instruction that can run after this one: its outermost loop, or else the next. */
unsigned int earliest_successor(const struct program *program, unsigned int pc);

void program_remove(struct program *program, unsigned int pc, unsigned int count);

/* These are false if there is no room. */
bool program_insert(struct program *program, unsigned int pc, struct instruction instruction);
bool program_add_input(struct program *program, enum bank bank, uint64_t value,
		       struct operand *operand);

/* Removes what no output depends on. */
void program_prune(struct program *program);

#endif
