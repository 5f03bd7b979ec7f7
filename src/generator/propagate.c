#include "generator/propagate.h"

#include "generator/chain_match.h"

#define COPIES "mov.* cvt.[su]16.[su]16 cvt.[su]32.[su]32 cvt.[su]64.[su]64"
#define COPIES_OF_EQUALS "m[ia][nx].[su]?? and.* or.* selp.* slct.*"

static uint64_t constant_result(const struct instruction *instruction)
{
	const enum bank bank = scalar_types[result_type(&instruction->code)].bank;
	struct chain_link link = {instruction, .seen.ran = true};

	for (unsigned int i = 0; i < PROGRAM_MOST_SOURCES; i++)
		link.seen.sources[i] = instruction->sources[i].value;
	return link_with(&link, 0, link.seen.sources[0]) & type_mask(register_banks[bank].type);
}

/* False if only running the instruction gives its result. */
static bool find_equal_operand(const struct instruction *instruction, struct operand *equal)
{
	const struct chain_link link = {instruction};
	const struct operand *sources = instruction->sources;

	if (instruction->guard || !instruction_writes(instruction))
		return false;
	if (link_is_constant(&link) && !instruction_is(instruction, OP_IN_LOOP))
		*equal = (struct operand){false, constant_result(instruction)};
	else if (link_is(&link, "selp.*") && !sources[2].is_register)
		*equal = sources[!sources[2].value];
	else if (link_is(&link, COPIES) ||
		 (link_is(&link, COPIES_OF_EQUALS) && same_operand(sources[0], sources[1])))
		*equal = sources[0];
	else
		return false;
	return true;
}

/* As far as the next write to either register. */
static void replace_result(struct program *program, unsigned int pc, struct operand equal)
{
	const struct operand result = {true, program->code[pc].result};
	const register_set both =
		register_bit(result.value) | (equal.is_register ? register_bit(equal.value) : 0);

	while (++pc < program->length) {
		struct instruction *reader = &program->code[pc];

		for (unsigned int i = 0; i < PROGRAM_MOST_SOURCES; i++)
			if (same_operand(reader->sources[i], result))
				reader->sources[i] = equal;
		if (instruction_writes(reader) & both)
			return;
	}
}

void program_propagate(struct program *program)
{
	struct operand equal;

	for (unsigned int pc = 0; pc < program->length; pc++)
		if (find_equal_operand(&program->code[pc], &equal))
			replace_result(program, pc, equal);
}
