/* Inserts and removes instructions of a random test program, and removes its dead code. */
#include "generator/edit.h"

#include <string.h>

const struct instruction *program_producer(const struct program *program, unsigned int pc,
					   struct operand operand)
{
	while (operand.is_register && pc-- > 0)
		if (instruction_writes(&program->code[pc]) & register_bit(operand.value))
			return &program->code[pc];
	return NULL;
}

unsigned int program_closing(const struct program *program, unsigned int pc)
{
	const unsigned int end = program_block_end(program, pc);

	return instruction_is(&program->code[end], OP_ELSE) ? program_block_end(program, end) : end;
}

void program_remove(struct program *program, unsigned int pc, unsigned int count)
{
	struct instruction *code = program->code;

	program->length -= count;
	memmove(code + pc, code + pc + count, (program->length - pc) * sizeof(*code));
}

bool program_insert(struct program *program, unsigned int pc, struct instruction instruction)
{
	struct instruction *code = program->code;

	if (program->length == PROGRAM_MOST_INSTRUCTIONS)
		return false;
	memmove(code + pc + 1, code + pc, (program->length++ - pc) * sizeof(*code));
	code[pc] = instruction;
	return true;
}

bool program_add_input(struct program *program, enum bank bank, uint64_t value,
		       struct operand *operand)
{
	if (program->register_count == PROGRAM_MOST_REGISTERS)
		return false;
	program->registers[program->register_count] = (struct program_register){bank, false, value};
	*operand = (struct operand){true, program->register_count++};
	return true;
}

unsigned int earliest_successor(const struct program *program, unsigned int pc)
{
	for (unsigned int i = 0; i < pc; i++)
		if (instruction_is(&program->code[i], OP_LOOP) &&
		    program_block_end(program, i) > pc)
			return i;
	return pc + 1;
}

static bool result_is_needed(const struct program *program, unsigned int pc)
{
	const register_set result = instruction_writes(&program->code[pc]);

	for (unsigned int i = pc + 1; i < program->length; i++) {
		const struct instruction *later = &program->code[i];

		if (instruction_is(later, OP_FLOW) || instruction_reads(later) & result)
			break;
		if (!later->guard && instruction_writes(later) & result)
			return false;
	}
	for (unsigned int i = earliest_successor(program, pc); i < program->length; i++)
		if (i != pc && instruction_reads(&program->code[i]) & result)
			return true;
	return program->outputs & result;
}

static bool carry_is_needed(const struct program *program, unsigned int pc)
{
	while (++pc < program->length) {
		const struct instruction *later = &program->code[pc];

		if (instruction_is(later, OP_CARRY_IN))
			return true;
		if (instruction_is(later, OP_CARRY_OUT) && !later->guard)
			break;
	}
	return false;
}

static bool store_is_needed(const struct program *program, unsigned int pc)
{
	for (unsigned int i = earliest_successor(program, pc); i < program->length; i++)
		if (i != pc && instruction_is(&program->code[i], OP_LOADS) &&
		    program->code[i].code.extra == program->code[pc].code.extra)
			return true;
	return false;
}

/* How many instructions from `pc` on have no effect. */
static unsigned int dead_count(const struct program *program, unsigned int pc)
{
	const struct instruction *first = &program->code[pc];

	if (!instruction_is(first, OP_FLOW))
		return !result_is_needed(program, pc) &&
		       !(instruction_is(first, OP_CARRY_OUT) && carry_is_needed(program, pc)) &&
		       !(instruction_is(first, OP_STORES) && store_is_needed(program, pc));
	if (instruction_is(first, OP_ELSE))
		return instruction_is(first + 1, OP_END);
	if (instruction_is(first, OP_BREAK))
		return instruction_is(first - 1, OP_LOOP) && instruction_is(first + 1, OP_END);
	return instruction_is(first, OP_IF | OP_LOOP) && instruction_is(first + 1, OP_END) ? 2 : 0;
}

void program_prune(struct program *program)
{
	unsigned int before;

	do {
		before = program->length;
		for (unsigned int pc = program->length; pc-- > 0;)
			program_remove(program, pc, dead_count(program, pc));
	} while (program->length < before);
}
