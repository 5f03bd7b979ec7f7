/* Prints random test programs as PTX kernels that load their inputs and store their outputs. */
#include "generator/ptx.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "generator/edges.h"
#include "generator/notation.h"
#include "generator/operation.h"

enum { ROW_BYTES = PROGRAM_THREADS * WORD_BYTES, NAME_BYTES = 12 };

struct printer {
	const struct program *program;
	register_set inputs;
	char names[PROGRAM_MOST_REGISTERS][NAME_BYTES];
	char *body;
};

static void name_registers(struct printer *printer)
{
	const struct program *program = printer->program;

	for (unsigned int i = 0; i < program->register_count; i++) {
		const bool is_predicate = program->registers[i].bank == BANK_PREDICATE;
		const char *role = is_predicate ? "p" : "t";
		uint64_t number = i;

		if (printer->inputs & register_bit(i)) {
			role = "in";
			number = count_bits(printer->inputs & low_bits(i));
		} else if (program->outputs & register_bit(i)) {
			role = "out";
			number = count_bits(program->outputs & low_bits(i));
		}
		text_fit(printer->names[i], NAME_BYTES, "%%%s%" PRIu64, role, number);
	}
}

static bool needs_register(const struct instruction *instruction, unsigned int source)
{
	const struct opcode *code = &instruction->code;

	return !instruction->sources[source].is_register && !source_is_literal(code, source) &&
	       (instruction_is(instruction, OP_NO_IMMEDIATES) ||
		type_is_packed(source_type(code, source)));
}

static void name_immediate(const struct printer *printer, const struct instruction *instruction,
			   unsigned int source, char name[OPCODE_BYTES])
{
	text_fit(name, OPCODE_BYTES, "%%k%td_%u", instruction - printer->program->code, source);
}

/* Where PTX takes no immediate, a register gets it first, as it does from nvcc. */
static void print_immediates(struct printer *printer, const struct instruction *instruction)
{
	for (unsigned int i = 0; i < source_count(&instruction->code); i++) {
		const enum bank bank = scalar_types[source_type(&instruction->code, i)].bank;
		const char *type = scalar_types[register_banks[bank].type].name;
		char name[OPCODE_BYTES];

		if (!needs_register(instruction, i))
			continue;
		name_immediate(printer, instruction, i, name);
		text_append(&printer->body, "\t.reg .%s %s;\n\tmov.%s %s, 0x%" PRIx64 ";\n", type,
			    name, type, name, instruction->sources[i].value);
	}
}

/* Operand 0 is the result. */
static void spell_operand(const struct printer *printer, const struct instruction *instruction,
			  unsigned int operand, char word[OPCODE_BYTES])
{
	const struct operand result = {true, instruction->result};
	const struct operand *source = operand ? &instruction->sources[operand - 1] : &result;

	if (source->is_register)
		text_fit(word, OPCODE_BYTES, "%s", printer->names[source->value]);
	else if (needs_register(instruction, operand - 1))
		name_immediate(printer, instruction, operand - 1, word);
	else
		value_spell(source_type(&instruction->code, operand - 1), source->value, word);
}

/* $# stands for the innermost loop. */
static void print_lines(struct printer *printer, const struct instruction *instruction,
			const char *guard, const char *lines, unsigned int loop)
{
	char text[512];
	char *end = stpcpy(text, guard);

	while (*lines) {
		const size_t length = *lines == '$' ? 2 : larger(strcspn(lines, "$ \n"), 1);
		char word[OPCODE_BYTES];

		if (*lines == '\n')
			text_fit(word, sizeof(word), ";\n\t%s", guard);
		else if (*lines != '$')
			opcode_fill(&instruction->code, lines, length, word);
		else if (lines[1] == '#')
			text_fit(word, sizeof(word), "%u", loop);
		else
			spell_operand(printer, instruction, (unsigned int)(lines[1] - '0'), word);
		end = stpcpy(end, word);
		lines += length;
	}
	text_append(&printer->body, "\t%s;\n", text);
}

static void spell_guard(const struct printer *printer, const struct instruction *instruction,
			bool inverted, char guard[OPCODE_BYTES])
{
	*guard = '\0';
	if (instruction->guard)
		text_fit(guard, OPCODE_BYTES, "@%s%s ",
			 (instruction->guard == GUARD_IF_FALSE) != inverted ? "!" : "",
			 printer->names[instruction->predicate]);
}

static void print_operation(struct printer *printer, const struct instruction *instruction,
			    unsigned int loop)
{
	const struct operation *row = instruction->code.row;
	const char *barrier = instruction_is(instruction, OP_BARRIER) ? "\tbar.sync 0;\n" : "";
	char plain[2 * OPCODE_BYTES];
	char guard[OPCODE_BYTES];

	text_fit(plain, sizeof(plain), "%s $0%.*s", row->name,
		 4 * (int)source_count(&instruction->code), ", $1, $2, $3, $4");
	spell_guard(printer, instruction, false, guard);
	print_immediates(printer, instruction);
	if (row->setup)
		print_lines(printer, instruction, "", row->setup, loop);
	text_append(&printer->body, "%s", barrier);
	print_lines(printer, instruction, guard, row->ptx ? row->ptx : plain, loop);
	text_append(&printer->body, "%s", barrier);
}

static void print_block(struct printer *printer, unsigned int pc, unsigned int loop);

/* print_if() and print_loop() return the index of their block's end. Labels are numbered by pc. */
static unsigned int print_if(struct printer *printer, unsigned int pc, unsigned int loop)
{
	const struct program *program = printer->program;
	unsigned int end = program_block_end(program, pc);
	const bool has_else = instruction_is(&program->code[end], OP_ELSE);
	char guard[OPCODE_BYTES];

	spell_guard(printer, &program->code[pc], true, guard);
	text_append(&printer->body, "\t%sbra %s%u;\n", guard, has_else ? "else" : "end", pc);
	print_block(printer, pc + 1, loop);
	if (has_else) {
		text_append(&printer->body, "\tbra end%u;\nelse%u:\n", pc, pc);
		print_block(printer, end + 1, loop);
		end = program_block_end(program, end);
	}
	text_append(&printer->body, "end%u:\n", pc);
	return end;
}

/*
 * A loop counts in twos and runs at least twice, so that it still ends if its sum is off by one or
 * its test is inverted. The block's size is a multiple of 4 that the compiler does not know.
 */
static unsigned int print_loop(struct printer *printer, unsigned int pc)
{
	const struct instruction *loop = &printer->program->code[pc];
	const uint64_t limit = 2 * loop->sources[0].value;
	char **body = &printer->body;

	text_append(body, "\t.reg .b32 %%counter%u, %%limit%u;\n\t.reg .pred %%again%u;\n", pc, pc,
		    pc);
	if (loop->code.mode == LOOP_FIXED)
		text_append(body, "\tmov.u32 %%limit%u, %" PRIu64 ";\n", pc, limit);
	else
		text_append(body,
			    "\tmov.u32 %%limit%u, %s;\n\tand.b32 %%limit%u, %%limit%u, 3;\n"
			    "\tmad.lo.u32 %%limit%u, %%limit%u, 2, %" PRIu64 ";\n",
			    pc, loop->code.mode == LOOP_UNIFORM ? "%ntid.x" : "%tid.x", pc, pc, pc,
			    pc, limit);
	text_append(body, "\tmov.u32 %%counter%u, 0;\nloop%u:\n", pc, pc);
	print_block(printer, pc + 1, pc);
	text_append(body,
		    "\tadd.u32 %%counter%u, %%counter%u, 2;\n"
		    "\tsetp.lt.u32 %%again%u, %%counter%u, %%limit%u;\n"
		    "\t@%%again%u bra loop%u;\nend%u:\n",
		    pc, pc, pc, pc, pc, pc, pc, pc);
	return program_block_end(printer->program, pc);
}

static void print_block(struct printer *printer, unsigned int pc, unsigned int loop)
{
	for (; pc < printer->program->length; pc++) {
		const struct instruction *instruction = &printer->program->code[pc];
		char guard[OPCODE_BYTES];

		if (instruction_is(instruction, OP_ELSE | OP_END))
			return;
		if (instruction_is(instruction, OP_IF)) {
			pc = print_if(printer, pc, loop);
		} else if (instruction_is(instruction, OP_LOOP)) {
			pc = print_loop(printer, pc);
		} else if (instruction_is(instruction, OP_BREAK)) {
			spell_guard(printer, instruction, false, guard);
			text_append(&printer->body, "\t%sbra end%u;\n", guard, loop);
		} else {
			print_operation(printer, instruction, loop);
		}
	}
}

/* Each is added to a kernel whose body has the word. */
static const struct declaration {
	const char *word;
	const char *ptx;
} declarations[] = {
	{"%spare_pred", "\t.reg .pred %spare_pred;\n"},
	{"%spare_b16", "\t.reg .b16 %spare_b16;\n"},
	{"%spare_b32", "\t.reg .b32 %spare_b32;\n"},
	{"%x_b16", "\t.reg .b16 %x_b16, %y_b16, %z_b16, %w_b16;\n"},
	{"%x_b32", "\t.reg .b32 %x_b32, %y_b32, %z_b32, %w_b32;\n"},
	{"%peer", "\t.reg .b32 %peer;\n\t.reg .b64 %peer_cell;\n"},
	{"%constant", "\t.reg .b32 %index;\n\t.reg .b64 %constant;\n"
		      "\tand.b32 %index, %thread, 15;\n\tmov.u64 %constant, constants;\n"
		      "\tmad.wide.u32 %constant, %index, 8, %constant;\n"},
	{"%shared_cell", "\t.shared .align 16 .b64 cells[128];\n"
			 "\t.reg .b64 %shared_cells, %shared_cell;\n"
			 "\tmov.u64 %shared_cells, cells;\n"
			 "\tmad.wide.u32 %shared_cell, %thread, 8, %shared_cells;\n"
			 "\tst.shared.b64 [%shared_cell], 0;\n"},
	{"%local_cell", "\t.local .align 8 .b8 cell[8];\n\t.reg .b64 %local_cell;\n"
			"\tmov.u64 %local_cell, cell;\n\tst.local.b64 [%local_cell], 0;\n"},
};

static void print_declarations(char **text, const struct printer *printer)
{
	for (enum bank bank = 0; bank < BANK_COUNT; bank++) {
		char list[PROGRAM_MOST_REGISTERS * (NAME_BYTES + 2)];
		char *end = list;

		for (unsigned int i = 0; i < printer->program->register_count; i++)
			if (printer->program->registers[i].bank == bank)
				end = stpcpy(stpcpy(end, end == list ? "" : ", "),
					     printer->names[i]);
		if (end != list)
			text_append(text, "\t.reg .%s %s;\n",
				    scalar_types[register_banks[bank].type].name, list);
	}
}

static void print_needs(char **text, const struct printer *printer)
{
	for (size_t i = 0; i < ARRAY_LENGTH(declarations); i++)
		if (strstr(printer->body, declarations[i].word))
			text_append(text, "%s", declarations[i].ptx);
}

static void print_prologue(char **text, const struct printer *printer, bool names_sm)
{
	const uint64_t block_bytes = program_output_words(printer->program) * WORD_BYTES;

	text_append(
		text,
		"\t.reg .b32 %%thread, %%block;\n\t.reg .b64 %%inputs, %%results, %%outputs;\n\n"
		"\tmov.u32 %%thread, %%tid.x;\n\tmov.u32 %%block, %%ctaid.x;\n"
		"\tld.param.u64 %%inputs, [inputs];\n\tld.param.u64 %%results, [outputs];\n"
		"\tmad.wide.u32 %%inputs, %%thread, 8, %%inputs;\n"
		"\tmad.wide.u32 %%results, %%block, %" PRIu64 ", %%results;\n"
		"\tmad.wide.u32 %%outputs, %%thread, 8, %%results;\n",
		block_bytes);
	if (names_sm)
		text_append(text,
			    "\t.reg .b32 %%sm;\n\tmov.u32 %%sm, %%smid;\n"
			    "\tst.global.v2.b32 [%%results+%" PRIu64 "], {%%sm, 0};\n",
			    block_bytes - WORD_BYTES);
	print_needs(text, printer);
	if (strstr(printer->body, "%global_cell"))
		text_append(text,
			    "\t.reg .b64 %%global_cells, %%global_cell;\n"
			    "\tmad.wide.u32 %%global_cells, %" PRIu64 ", %u, %%results;\n"
			    "\tmad.wide.u32 %%global_cell, %%thread, 8, %%global_cells;\n"
			    "\tst.global.b64 [%%global_cell], 0;\n",
			    count_bits(printer->program->outputs), ROW_BYTES);
}

static void print_transfers(struct printer *printer, register_set registers, bool stores)
{
	unsigned int offset = 0;

	for (unsigned int i = 0; i < printer->program->register_count; i++) {
		const enum bank bank = printer->program->registers[i].bank;
		const char *type = scalar_types[register_banks[bank].type].name;

		if (!(registers & register_bit(i)))
			continue;
		if (stores)
			text_append(&printer->body, "\tst.global.%s [%%outputs+%u], %s;\n", type,
				    offset, printer->names[i]);
		else
			text_append(&printer->body, "\tld.global.%s %s, [%%inputs+%u];\n", type,
				    printer->names[i], offset);
		offset += ROW_BYTES;
	}
}

static void print_kernel(char **module, const struct program *program, size_t index, bool names_sm)
{
	struct printer printer = {program, program_inputs(program)};
	char *head = NULL;

	name_registers(&printer);
	print_transfers(&printer, printer.inputs, false);
	text_append(&printer.body, "\n");
	print_block(&printer, 0, 0);
	text_append(&printer.body, "\n");
	print_transfers(&printer, program->outputs, true);
	print_declarations(&head, &printer);
	print_prologue(&head, &printer, names_sm);
	text_append(module,
		    "\n.visible .entry " PROGRAM_ENTRY "(.param .u64 inputs, .param .u64 outputs)\n"
		    "{\n%s%s\tret;\n}\n",
		    index, head, printer.body);
	free(head);
	free(printer.body);
}

char *program_scope(const struct program *program, const struct scope_edges *edges)
{
	struct printer printer = {program, program_inputs(program)};
	char *scope = text_copy("{\n");

	name_registers(&printer);
	for (unsigned int i = 0; i < program->register_count; i++)
		if (printer.inputs & register_bit(i))
			edges->input(edges->context, &printer.body, i, printer.names[i]);
	print_block(&printer, 0, 0);
	for (unsigned int i = 0; i < program->register_count; i++)
		if (program->outputs & register_bit(i))
			edges->output(edges->context, &printer.body, i, printer.names[i]);
	print_declarations(&scope, &printer);
	print_needs(&scope, &printer);
	text_append(&scope, "%s}\n", printer.body);
	free(printer.body);
	return scope;
}

static void print_constants(char **module)
{
	text_append(module, "\n.const .align 8 .b64 constants[%u] = {", CONSTANT_WORDS);
	for (unsigned int i = 0; i < CONSTANT_WORDS; i++)
		text_append(module, "%s0x%016" PRIx64 "%s", i % 4 ? " " : "\n\t", constant_word(i),
			    i + 1 < CONSTANT_WORDS ? "," : "\n};\n");
}

char *programs_ptx(const struct program *programs, size_t count, bool names_sm)
{
	uint64_t architecture = 0;
	uint64_t version = 0;
	unsigned int flags = 0;

	for (size_t i = 0; i < count; i++) {
		const struct ptx_needs needs = program_needs(&programs[i]);

		architecture = larger(architecture, needs.architecture);
		version = larger(version, needs.version);
		flags |= program_flags(&programs[i]);
	}

	char *module = text_format(".version %" PRIu64 ".%" PRIu64 "\n.target sm_%" PRIu64
				   "\n.address_size 64\n",
				   version / 10, version % 10, architecture);

	if (flags & OP_CONSTANT)
		print_constants(&module);
	for (size_t i = 0; i < count; i++)
		print_kernel(&module, &programs[i], i, names_sm);
	return module;
}
