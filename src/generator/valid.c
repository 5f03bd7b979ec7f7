/* Checks that a test program has no undefined behaviour, which would look like a miscompile. */
#include "base/number.h"
#include "generator/operation.h"
#include "generator/program.h"

static bool is_in_bank(const struct program *program, uint64_t number, enum scalar type)
{
	return number < program->register_count &&
	       program->registers[number].bank == scalar_types[type].bank;
}

static bool source_is_valid(const struct program *program, const struct instruction *instruction,
			    unsigned int index)
{
	const struct opcode *code = &instruction->code;
	const struct operand *source = &instruction->sources[index];

	if (index >= source_count(code))
		return !source->is_register && source->value == 0;
	if (!source->is_register)
		return immediate_fits(code, index, source->value);
	return !source_is_literal(code, index) &&
	       is_in_bank(program, source->value, source_type(code, index));
}

static const char *operand_flaw(const struct program *program,
				const struct instruction *instruction)
{
	const enum scalar result = result_type(&instruction->code);

	if (!opcode_is_legal(&instruction->code))
		return "an operation has a type or mode that it does not take";
	if (result && !is_in_bank(program, instruction->result, result))
		return "a result does not fit its register";
	for (unsigned int i = 0; i < PROGRAM_MOST_SOURCES; i++)
		if (!source_is_valid(program, instruction, i))
			return "a source does not fit its operation";
	if (!instruction->guard)
		return instruction_is(instruction, OP_IF | OP_BREAK) ? "a branch has no guard"
								     : NULL;
	if (instruction_is(instruction, OP_ELSE | OP_LOOP | OP_END | OP_WARP))
		return "an operation has a guard that it does not take";
	return is_in_bank(program, instruction->predicate, TYPE_PRED) ? NULL
								      : "a guard is no predicate";
}

/*
 * A chain stays within straight code, and is all sums or all differences: the PTX ISA has one flag
 * for both, but describes no chain that mixes them.
 */
static const char *carry_flaw(const struct program *program)
{
	unsigned int chain = 0;

	for (unsigned int i = 0; i < program->length; i++) {
		const struct instruction *instruction = &program->code[i];
		const unsigned int kind =
			(instruction->code.row->flags & OP_BORROWS) | OP_CARRY_OUT;

		if (instruction_is(instruction, OP_CARRY_IN) && chain != kind)
			return "a carry is read that may not have been set";
		if (instruction_is(instruction, OP_CARRY_OUT))
			chain = !instruction->guard || chain == kind ? kind : 0;
		if (instruction_is(instruction, OP_FLOW))
			chain = 0;
	}
	return NULL;
}

struct open_block {
	unsigned int flags; /* of the instruction that opened it */
	bool in_loop;
	bool divergent;
	bool synchronises;
};

static const char *nesting_flaw(const struct instruction *instruction, struct open_block *blocks,
				unsigned int *depth)
{
	struct open_block *block = &blocks[*depth];

	if (instruction_is(instruction, OP_IF | OP_LOOP)) {
		const bool is_loop = instruction_is(instruction, OP_LOOP);

		if (*depth == PROGRAM_MOST_DEPTH)
			return "blocks are nested too deeply";
		blocks[++*depth] = (struct open_block){
			.flags = instruction->code.row->flags,
			.in_loop = block->in_loop || is_loop,
			.divergent = !is_loop || instruction->code.mode == LOOP_DIVERGENT};
	} else if (instruction_is(instruction, OP_ELSE)) {
		if (!(block->flags & OP_IF))
			return "an else has no if";
		block->flags = OP_ELSE;
	} else if (instruction_is(instruction, OP_BREAK)) {
		if (!(block->flags & OP_LOOP))
			return "a break is not directly in a loop";
		block->divergent = true;
	} else if (instruction_is(instruction, OP_END)) {
		if (*depth == 0)
			return "an end has no block";
		if (block->divergent && block->synchronises)
			return "some threads may miss a barrier or a warp operation";
		blocks[--*depth].synchronises |= block->synchronises;
	} else if (instruction_is(instruction, OP_IN_LOOP) && !block->in_loop) {
		return "a counter is outside every loop";
	}
	block->synchronises |= instruction_is(instruction, OP_WARP | OP_BARRIER);
	return NULL;
}

static const char *register_flaw(const struct program *program)
{
	const register_set loaded_or_stored = program_inputs(program) | program->outputs;

	if (program->outputs == 0 || count_bits(program->outputs) > PROGRAM_MOST_OUTPUTS ||
	    program->outputs & ~low_bits(program->register_count))
		return "it has no output, or too many";
	for (unsigned int i = 0; i < program->register_count; i++) {
		const struct program_register *held = &program->registers[i];

		if (held->bank == BANK_PREDICATE && loaded_or_stored & register_bit(i))
			return "a predicate is an output, or may be read before it is set";
		if (!held->varies && held->start > type_mask(register_banks[held->bank].type))
			return "an input does not fit its register";
		if (held->type &&
		    (scalar_types[held->type].bank != held->bank ||
		     type_bits(held->type) != type_bits(register_banks[held->bank].type)))
			return "an input's type does not fit its register";
	}
	return NULL;
}

const char *program_flaw(const struct program *program)
{
	struct open_block blocks[PROGRAM_MOST_DEPTH + 1] = {{0}};
	unsigned int depth = 0;
	const char *flaw = NULL;

	for (unsigned int i = 0; i < program->length && !flaw; i++) {
		flaw = operand_flaw(program, &program->code[i]);
		flaw = flaw ? flaw : nesting_flaw(&program->code[i], blocks, &depth);
	}
	if (!flaw && depth > 0)
		flaw = "a block has no end";
	flaw = flaw ? flaw : carry_flaw(program);
	return flaw ? flaw : register_flaw(program);
}
