#include "generator/edit.h"

#include <string.h>

const struct instruction *program_producer(const struct program *program, unsigned int place,
					   struct operand operand)
{
	while (operand.is_register && place-- > 0)
		if (instruction_writes(&program->code[place]) & register_bit(operand.value))
			return &program->code[place];
	return NULL;
}

unsigned int program_closing(const struct program *program, unsigned int place)
{
	const unsigned int end = program_block_end(program, place);

	return instruction_is(&program->code[end], OP_ELSE) ? program_block_end(program, end) : end;
}

void program_remove(struct program *program, unsigned int place, unsigned int count)
{
	struct instruction *code = program->code;

	program->length -= count;
	memmove(code + place, code + place + count, (program->length - place) * sizeof(*code));
}

bool program_insert(struct program *program, unsigned int place, struct instruction instruction)
{
	struct instruction *code = program->code;

	if (program->length == PROGRAM_MOST_INSTRUCTIONS)
		return false;
	memmove(code + place + 1, code + place, (program->length++ - place) * sizeof(*code));
	code[place] = instruction;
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

/* The earliest place that can run after this one. */
static unsigned int earliest_successor(const struct program *program, unsigned int place)
{
	for (unsigned int i = 0; i < place; i++)
		if (instruction_is(&program->code[i], OP_LOOP) &&
		    program_block_end(program, i) > place)
			return i;
	return place + 1;
}

static bool result_is_needed(const struct program *program, unsigned int place)
{
	const register_set result = instruction_writes(&program->code[place]);

	for (unsigned int i = place + 1; i < program->length; i++) {
		const struct instruction *later = &program->code[i];

		if (instruction_is(later, OP_FLOW) || instruction_reads(later) & result)
			break;
		if (!later->guard && instruction_writes(later) & result)
			return false;
	}
	for (unsigned int i = earliest_successor(program, place); i < program->length; i++)
		if (i != place && instruction_reads(&program->code[i]) & result)
			return true;
	return program->outputs & result;
}

static bool carry_is_needed(const struct program *program, unsigned int place)
{
	while (++place < program->length) {
		const struct instruction *later = &program->code[place];

		if (instruction_is(later, OP_CARRY_IN))
			return true;
		if (instruction_is(later, OP_CARRY_OUT) && !later->guard)
			break;
	}
	return false;
}

static bool store_is_needed(const struct program *program, unsigned int place)
{
	for (unsigned int i = earliest_successor(program, place); i < program->length; i++)
		if (i != place && instruction_is(&program->code[i], OP_LOADS) &&
		    program->code[i].code.extra == program->code[place].code.extra)
			return true;
	return false;
}

/* How many instructions from the place on do nothing. */
static unsigned int needless_run(const struct program *program, unsigned int place)
{
	const struct instruction *first = &program->code[place];

	if (!instruction_is(first, OP_FLOW))
		return !result_is_needed(program, place) &&
		       !(instruction_is(first, OP_CARRY_OUT) && carry_is_needed(program, place)) &&
		       !(instruction_is(first, OP_STORES) && store_is_needed(program, place));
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
		for (unsigned int place = program->length; place-- > 0;)
			program_remove(program, place, needless_run(program, place));
	} while (program->length < before);
}
