/* Finds which registers a random test program reads and writes, and where its blocks end. */
#include "generator/program.h"

#include "generator/edges.h"
#include "generator/operation.h"

const struct program copy_program = {
	.register_count = 1, .outputs = 1, .registers = {{BANK_64, .varies = true}}};

register_set instruction_reads(const struct instruction *instruction)
{
	register_set read = instruction->guard ? register_bit(instruction->predicate) : 0;

	for (unsigned int i = 0; i < PROGRAM_MOST_SOURCES; i++)
		if (instruction->sources[i].is_register)
			read |= register_bit(instruction->sources[i].value);
	return read;
}

register_set instruction_writes(const struct instruction *instruction)
{
	return result_type(&instruction->code) ? register_bit(instruction->result) : 0;
}

unsigned int program_block_end(const struct program *program, unsigned int pc)
{
	unsigned int depth = 0;

	while (++pc < program->length) {
		const struct instruction *instruction = &program->code[pc];

		if (depth == 0 && instruction_is(instruction, OP_ELSE | OP_END))
			break;
		depth += instruction_is(instruction, OP_IF | OP_LOOP);
		depth -= instruction_is(instruction, OP_END);
	}
	return pc;
}

/* Follows the block from *pc to its end. Returns the registers that every path writes. */
static register_set follow_writes(const struct program *program, unsigned int *pc,
				  register_set written, register_set *inputs)
{
	register_set at_breaks = UINT64_MAX;

	while (*pc < program->length) {
		const struct instruction *instruction = &program->code[(*pc)++];

		*inputs |= instruction_reads(instruction) & ~written;
		if (instruction_is(instruction, OP_ELSE | OP_END))
			break;
		if (instruction_is(instruction, OP_BREAK)) {
			at_breaks &= written;
		} else if (instruction_is(instruction, OP_LOOP)) {
			written = follow_writes(program, pc, written, inputs);
		} else if (instruction_is(instruction, OP_IF)) {
			const register_set taken = follow_writes(program, pc, written, inputs);

			if (instruction_is(&program->code[*pc - 1], OP_ELSE))
				written = taken & follow_writes(program, pc, written, inputs);
		} else if (!instruction->guard) {
			written |= instruction_writes(instruction);
		}
	}
	return written & at_breaks;
}

register_set program_inputs(const struct program *program)
{
	register_set inputs = 0;
	unsigned int pc = 0;
	const register_set written = follow_writes(program, &pc, 0, &inputs);

	return inputs | (program->outputs & ~written);
}

uint64_t program_input(const struct program *program, uint64_t number, unsigned int thread)
{
	const struct program_register *input = &program->registers[number];
	const enum scalar type = input->type ? input->type : register_banks[input->bank].type;

	return input->varies ? edge_input(type, input->start, thread) : input->start;
}

/* What an instruction that only moves bits makes of a source, if its result is used as `result`. */
static enum scalar type_passed_on(const struct instruction *instruction, enum scalar source,
				  enum scalar result)
{
	const enum scalar type =
		instruction_is(instruction, OP_PACKS) ? type_element(result) : result;

	return source == register_banks[scalar_types[type].bank].type ? type : TYPE_NONE;
}

void program_register_types(const struct program *program,
			    enum scalar types[PROGRAM_MOST_REGISTERS])
{
	for (unsigned int i = 0; i < program->register_count; i++)
		types[i] = register_banks[program->registers[i].bank].type;
	for (unsigned int pc = program->length; pc-- > 0;) {
		const struct instruction *in = &program->code[pc];
		const enum scalar made = result_type(&in->code);

		if (type_is_packed(made))
			types[in->result] = made;
		for (unsigned int i = 0; i < PROGRAM_MOST_SOURCES; i++) {
			enum scalar type = source_type(&in->code, i);

			if (made && !type_is_packed(type))
				type = type_passed_on(in, type, types[in->result]);
			if (in->sources[i].is_register && type_is_packed(type))
				types[in->sources[i].value] = type;
		}
	}
}

void program_fit_inputs(struct program *program)
{
	enum scalar types[PROGRAM_MOST_REGISTERS];

	program_register_types(program, types);
	for (unsigned int i = 0; i < program->register_count; i++)
		program->registers[i].type =
			program->registers[i].varies && type_is_packed(types[i]) ? types[i]
										 : TYPE_NONE;
}

unsigned int program_size(const struct program *program)
{
	unsigned int size = 0;

	for (unsigned int i = 0; i < program->length; i++)
		size += !instruction_is(&program->code[i], OP_ELSE | OP_END);
	return size;
}

unsigned int program_flags(const struct program *program)
{
	unsigned int flags = 0;

	for (unsigned int i = 0; i < program->length; i++)
		flags |= program->code[i].code.row->flags;
	return flags;
}

struct ptx_needs program_needs(const struct program *program)
{
	enum instruction_set set = SET_SM50;

	for (unsigned int i = 0; i < program->length; i++)
		if (program->code[i].code.row->set > set)
			set = program->code[i].code.row->set;

	const unsigned int architecture =
		(unsigned int)larger(program->architecture, set_needs[set].architecture);

	return (struct ptx_needs){
		architecture,
		(unsigned int)larger(ptx_version_knowing(architecture), set_needs[set].version)};
}

struct numbering {
	register_set inputs;
	register_set seen;
	unsigned int count;
	uint8_t numbers[PROGRAM_MOST_REGISTERS];
	struct program_register registers[PROGRAM_MOST_REGISTERS];
};

static uint8_t new_number(struct numbering *numbering, const struct program *program, uint64_t old)
{
	if (!(numbering->seen & register_bit(old))) {
		const struct program_register unset = {program->registers[old].bank};

		numbering->seen |= register_bit(old);
		numbering->numbers[old] = (uint8_t)numbering->count;
		numbering->registers[numbering->count++] =
			numbering->inputs & register_bit(old) ? program->registers[old] : unset;
	}
	return numbering->numbers[old];
}

void program_renumber(struct program *program)
{
	struct numbering numbering = {program_inputs(program)};
	register_set outputs = 0;

	for (unsigned int i = 0; i < program->length; i++) {
		struct instruction *in = &program->code[i];

		in->predicate = in->guard ? new_number(&numbering, program, in->predicate) : 0;
		for (unsigned int s = 0; s < PROGRAM_MOST_SOURCES; s++)
			if (in->sources[s].is_register)
				in->sources[s].value =
					new_number(&numbering, program, in->sources[s].value);
		in->result =
			instruction_writes(in) ? new_number(&numbering, program, in->result) : 0;
	}
	for (unsigned int i = 0; i < program->register_count; i++)
		if (program->outputs & register_bit(i))
			outputs |= register_bit(new_number(&numbering, program, i));
	program->outputs = outputs;
	program->register_count = numbering.count;
	for (unsigned int i = 0; i < PROGRAM_MOST_REGISTERS; i++)
		program->registers[i] = numbering.registers[i];
}
