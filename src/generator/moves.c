/*
 * The edits ("moves") that shrink a miscompiled program. Most keep the values of the thread that
 * went wrong, so that the same bug still shows. `at` is the instruction or register to edit.
 */
#include "generator/moves.h"

#include "base/number.h"
#include "base/text.h"
#include "generator/edit.h"

/* Where the bug allows, operations are rewritten as these, so that its cases look alike. */
static const char *const plain_names[] = {"mov.T", "neg.T", "not.T", "add.T",
					  "sub.T", "and.T", "or.T",  "xor.T"};

/* Inputs in order of preference. Zero and all ones often hide how a value went wrong. */
static const int plain_values[] = {1, 2, 3, 5, -1, -2, 0};

static uint64_t input_complexity(const struct program_register *input, enum scalar type)
{
	unsigned int rank = 0;

	while (rank < ARRAY_LENGTH(plain_values) &&
	       input->start != type_number(type, plain_values[rank]))
		rank++;
	return input->varies ? 2 * ARRAY_LENGTH(plain_values) : rank;
}

static uint64_t opcode_complexity(const struct opcode *code)
{
	unsigned int rank = 0;

	while (rank < ARRAY_LENGTH(plain_names) && !text_equal(code->row->name, plain_names[rank]))
		rank++;
	return rank + source_count(code) + (code->mode != 0) + (code->extra != 0) +
	       (opcode_features(code) & ~(unsigned int)FEATURE_PREDICATES ? 1 : 0);
}

uint64_t program_complexity(const struct program *program)
{
	const register_set inputs = program_inputs(program);
	register_set read = 0;
	uint64_t structure = count_bits(program->outputs);
	uint64_t detail = 0;
	uint64_t values = 0;
	enum scalar types[PROGRAM_MOST_REGISTERS];

	program_register_types(program, types);
	for (unsigned int i = 0; i < program->length; i++) {
		const struct instruction *instruction = &program->code[i];

		structure += 2U + (instruction->guard != GUARD_NONE) +
			     instruction_is(instruction, OP_WARP | OP_BARRIER);
		detail += 4 * opcode_complexity(&instruction->code);
		if (instruction_is(instruction, OP_LOOP))
			detail += instruction->sources[0].value;
		/* An immediate or a second use stays only if the bug needs it. */
		for (unsigned int s = 0; s < source_count(&instruction->code); s++) {
			const struct operand *source = &instruction->sources[s];

			detail += !source->is_register || read & register_bit(source->value);
			read |= source->is_register ? register_bit(source->value) : 0;
		}
		detail += (read & instruction_writes(instruction)) != 0;
	}
	for (unsigned int i = 0; i < program->register_count; i++)
		values += inputs & register_bit(i)
				  ? input_complexity(&program->registers[i], types[i])
				  : 0;
	return structure << 40 | detail << 20 | values;
}

#define MOVE(name) \
	static bool name(struct program *program, \
			 __attribute__((unused)) const struct failing_case *failure, \
			 __attribute__((unused)) unsigned int at, \
			 __attribute__((unused)) unsigned int variant)

MOVE(freeze_input)
{
	struct program_register *input = &program->registers[at];

	*input = (struct program_register){input->bank, false,
					   program_input(program, at, failure->wrong.thread)};
	return true;
}

MOVE(keep_wrong_output)
{
	for (unsigned int skip = failure->wrong.output; skip; skip--)
		program->outputs &= program->outputs - 1;
	program->outputs &= 0 - program->outputs;
	for (unsigned int i = 0; variant == 0 && i < program->register_count; i++)
		(void)freeze_input(program, failure, i, 0);
	return true;
}

MOVE(drop_output)
{
	program->outputs &= ~register_bit(at);
	return true;
}

/* Makes this instruction the last, and its result the only output. */
MOVE(stop_here)
{
	const struct instruction last = program->code[at];
	struct operand shown = {true, last.result};

	if (!instruction_writes(&last))
		return false;
	for (unsigned int i = program->length; --i > at;)
		if (!instruction_is(&program->code[i], OP_FLOW & ~OP_BREAK))
			program_remove(program, i, 1);
	if (result_type(&last.code) == TYPE_PRED) {
		struct instruction select = {.sources = {{false, 1}, {false, 0}, shown}};

		if (!opcode_find("selp.b32", &select.code) ||
		    !program_add_input(program, BANK_32, 0, &shown))
			return false;
		select.result = (uint8_t)shown.value;
		if (!program_insert(program, at + 1, select))
			return false;
	}
	program->outputs = register_bit(shown.value);
	return true;
}

/* A result that nothing else sets becomes an input. */
MOVE(drop_instruction)
{
	const struct instruction dropped = program->code[at];
	struct program_register *result = &program->registers[dropped.result];

	if (instruction_is(&dropped, OP_ELSE | OP_END))
		return false;
	if (instruction_writes(&dropped))
		*result = (struct program_register){result->bank, false, failure->trace[at].result};
	program_remove(program, at,
		       instruction_is(&dropped, OP_IF | OP_LOOP)
			       ? program_closing(program, at) - at + 1
			       : 1);
	return true;
}

/* Keeps the first or the second arm, or one trip. */
MOVE(unwrap_block)
{
	if (!instruction_is(&program->code[at], OP_IF | OP_LOOP))
		return false;

	const unsigned int middle = program_block_end(program, at);
	const unsigned int end = program_closing(program, at);

	if (variant == 0) {
		program_remove(program, middle, end - middle + 1);
		program_remove(program, at, 1);
	} else if (middle != end) {
		program_remove(program, end, 1);
		program_remove(program, at, middle - at + 1);
	}
	return true;
}

MOVE(drop_guard)
{
	program->code[at].guard = GUARD_NONE;
	return true;
}

/* Replaces the register from instruction `at` on, until it is certainly overwritten. */
static bool replace_register(struct program *program, unsigned int at, uint8_t old,
			     struct operand with)
{
	bool straight = true;

	for (struct instruction *in = program->code + at; in < program->code + program->length;
	     in++) {
		for (unsigned int s = 0; s < PROGRAM_MOST_SOURCES; s++)
			if (in->sources[s].is_register && in->sources[s].value == old)
				in->sources[s] = with;
		if (in->guard && in->predicate == old && with.is_register)
			in->predicate = (uint8_t)with.value;
		straight &= !instruction_is(in, OP_FLOW);
		if (straight && !in->guard && instruction_writes(in) & register_bit(old))
			return true;
	}
	if (program->outputs & register_bit(old) && with.is_register)
		program->outputs =
			(program->outputs ^ register_bit(old)) | register_bit(with.value);
	return true;
}

/* Removes an instruction. Its users read one of its sources, or its result as an immediate. */
MOVE(bypass)
{
	const struct instruction skipped = program->code[at];
	struct operand with = {false, failure->trace[at].result};

	if (!instruction_writes(&skipped) || variant > source_count(&skipped.code))
		return false;
	if (variant < source_count(&skipped.code)) {
		with = skipped.sources[variant];
		if (!with.is_register ||
		    program->registers[with.value].bank != program->registers[skipped.result].bank)
			return false;
	}
	program_remove(program, at, 1);
	return replace_register(program, at, skipped.result, with);
}

MOVE(source_to_input)
{
	struct instruction *instruction = &program->code[at];

	return variant < source_count(&instruction->code) &&
	       program_add_input(
		       program, scalar_types[source_type(&instruction->code, variant)].bank,
		       failure->trace[at].sources[variant], &instruction->sources[variant]);
}

MOVE(result_to_new_register)
{
	struct instruction *instruction = &program->code[at];
	const uint8_t old = instruction->result;
	struct operand fresh;

	if (!instruction_writes(instruction) ||
	    !program_add_input(program, program->registers[old].bank, failure->trace[at].result,
			       &fresh))
		return false;
	instruction->result = (uint8_t)fresh.value;
	return replace_register(program, at + 1, old, fresh);
}

/* Replaces a predicate's instruction by a simple comparison with the same value. */
MOVE(test_an_input)
{
	struct instruction *instruction = &program->code[at];
	const uint8_t result = instruction->result;

	if (result_type(&instruction->code) != TYPE_PRED)
		return false;
	*instruction = (struct instruction){.result = result};
	return opcode_find("setp.ne.u32", &instruction->code) &&
	       program_add_input(program, BANK_32, 1 + failure->trace[at].result,
				 &instruction->sources[0]) &&
	       program_add_input(program, BANK_32, 1, &instruction->sources[1]);
}

static bool keeps_result(const struct program *program, const struct failing_case *failure,
			 unsigned int at)
{
	struct traced_instruction trace[PROGRAM_MOST_INSTRUCTIONS];

	if (program_flaw(program))
		return false;
	program_trace(program, failure->wrong.thread, trace);
	return trace[at].result == failure->trace[at].result;
}

enum { SOURCE_PAIRS = 3 * 3 };

/* A plain operation on its first three sources. A bug of loops or branches may take any sum. */
MOVE(plainer_operation)
{
	struct instruction *instruction = &program->code[at];
	const struct instruction old = *instruction;
	const enum bank bank = scalar_types[result_type(&old.code)].bank;
	const unsigned int first = variant % SOURCE_PAIRS / 3;
	const unsigned int second = variant % 3;
	struct opcode *code = &instruction->code;

	*code = (struct opcode){operation_after(NULL)};
	while (!text_equal(code->row->name, plain_names[variant / SOURCE_PAIRS]))
		code->row = operation_after(code->row);
	while (opcode_next(code) && scalar_types[code->type].bank != bank)
		;
	if (!instruction_writes(&old) || larger(first, second) >= source_count(&old.code) ||
	    (first == second) != (source_count(code) == 1))
		return false;
	for (unsigned int s = 0; s < PROGRAM_MOST_SOURCES; s++)
		instruction->sources[s] = s < source_count(code) ? old.sources[s ? second : first]
								 : (struct operand){0};
	return (program_flags(program) & OP_FLOW && text_equal(code->row->name, "add.T")) ||
	       keeps_result(program, failure, at);
}

MOVE(plainer_modifier)
{
	struct instruction *instruction = &program->code[at];

	if (variant == 0)
		instruction->code.mode = 0;
	else if (variant == 1)
		instruction->code.extra = 0;
	else if (instruction_is(instruction, OP_LOOP))
		instruction->sources[0].value = variant;
	return true;
}

MOVE(plainer_input)
{
	struct program_register *input = &program->registers[at];
	enum scalar types[PROGRAM_MOST_REGISTERS];

	program_register_types(program, types);
	*input = (struct program_register){input->bank, false,
					   type_number(types[at], plain_values[variant])};
	return true;
}

/* A row has the edit, where it is tried, and how many variants it has at each place. */
const struct move moves[] = {
	{keep_wrong_output, AT_PROGRAM, 2},
	{stop_here, AT_INSTRUCTIONS, 1},
	{drop_instruction, AT_INSTRUCTIONS, 1},
	{unwrap_block, AT_INSTRUCTIONS, 2},
	{drop_output, AT_REGISTERS, 1},
	{drop_guard, AT_INSTRUCTIONS, 1},
	{bypass, AT_INSTRUCTIONS, PROGRAM_MOST_SOURCES + 1},
	{source_to_input, AT_INSTRUCTIONS, PROGRAM_MOST_SOURCES},
	{drop_instruction, AT_INSTRUCTIONS, 1, .keeps_dead_code = true},
	{test_an_input, AT_INSTRUCTIONS, 1},
	{plainer_operation, AT_INSTRUCTIONS, ARRAY_LENGTH(plain_names) * SOURCE_PAIRS},
	{plainer_modifier, AT_INSTRUCTIONS, 5},
	{result_to_new_register, AT_INSTRUCTIONS, 1},
	{freeze_input, AT_REGISTERS, 1},
	{plainer_input, AT_REGISTERS, ARRAY_LENGTH(plain_values)},
};

const size_t move_count = ARRAY_LENGTH(moves);
