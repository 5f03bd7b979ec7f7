/* Prints and parses random test programs, in the short text form that notation.h describes. */
#include "generator/notation.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "generator/operation.h"

void value_spell(enum scalar type, uint64_t bits, char spelling[VALUE_BYTES])
{
	const int64_t number = (int64_t)type_extend(type, bits);

	if (type == TYPE_F32)
		text_fit(spelling, VALUE_BYTES, "0f%08" PRIX64, bits);
	else if (type == TYPE_F64)
		text_fit(spelling, VALUE_BYTES, "0d%016" PRIX64, bits);
	else if (number < 256 && number >= (scalar_types[type].is_signed ? INT16_MIN : 0))
		text_fit(spelling, VALUE_BYTES, "%" PRId64, number);
	else
		text_fit(spelling, VALUE_BYTES, "0x%" PRIx64, bits);
}

static void print_register(char **text, const char *before, const struct program *program,
			   uint64_t number)
{
	text_append(text, "%s%s%" PRIu64, before,
		    register_banks[program->registers[number].bank].prefix, number);
}

static void print_instruction(char **text, const struct program *program,
			      const struct instruction *instruction)
{
	const char *separator = " ";
	char word[OPCODE_BYTES];

	if (instruction->guard)
		print_register(text, instruction->guard == GUARD_IF_TRUE ? "@" : "@!", program,
			       instruction->predicate);
	opcode_spell(&instruction->code, word);
	text_append(text, "%s%s", instruction->guard ? " " : "", word);
	if (instruction_writes(instruction)) {
		print_register(text, separator, program, instruction->result);
		separator = ", ";
	}
	for (unsigned int i = 0; i < source_count(&instruction->code); i++, separator = ", ") {
		const struct operand *source = &instruction->sources[i];

		if (source->is_register) {
			print_register(text, separator, program, source->value);
		} else {
			value_spell(source_type(&instruction->code, i), source->value, word);
			text_append(text, "%s%s", separator, word);
		}
	}
	text_append(text, "\n");
}

char *program_text(const struct program *program)
{
	const register_set inputs = program_inputs(program);
	char *text = NULL;
	int depth = 0;

	if (program->architecture)
		text_append(&text, "target %u\n", program->architecture);
	for (unsigned int i = 0; i < program->register_count; i++) {
		const struct program_register *input = &program->registers[i];
		char value[VALUE_BYTES];

		if (!(inputs & register_bit(i)))
			continue;
		value_spell(input->varies ? TYPE_B64 : register_banks[input->bank].type,
			    input->start, value);
		print_register(&text, "", program, i);
		text_append(&text, " = %s%s%s%s\n", input->varies ? "edges " : "", value,
			    input->type ? " " : "", scalar_types[input->type].name);
	}
	for (unsigned int i = 0; i < program->length; i++) {
		depth -= instruction_is(&program->code[i], OP_ELSE | OP_END);
		text_append(&text, "%*s", 2 * depth, "");
		print_instruction(&text, program, &program->code[i]);
		depth += instruction_is(&program->code[i], OP_IF | OP_ELSE | OP_LOOP);
	}
	for (unsigned int i = 0; i < program->register_count; i++) {
		if (program->outputs & register_bit(i)) {
			print_register(&text, "out ", program, i);
			text_append(&text, "\n");
		}
	}
	return text;
}

enum { MOST_WORDS = PROGRAM_MOST_SOURCES + 3 };

struct reader {
	struct program *program;
	register_set named;
	register_set given;
};

static bool read_number(const char *word, int base, uint64_t *number)
{
	char *end;

	errno = 0;
	*number = strtoull(word, &end, base);
	return isxdigit((unsigned char)*word) && !*end && errno == 0;
}

static bool read_value(const char *word, enum scalar type, uint64_t *bits)
{
	if (type_is_float(type))
		return text_starts(word, type == TYPE_F32 ? "0f" : "0d") &&
		       strlen(word + 2) == type_bits(type) / 4 && read_number(word + 2, 16, bits);

	const bool negative = *word == '-';

	word += negative;
	if (!read_number(word, text_starts(word, "0x") ? 16 : 10, bits) ||
	    *bits > (negative ? type_mask(type) / 2 + 1 : type_mask(type)))
		return false;
	*bits = (negative ? 0 - *bits : *bits) & type_mask(type);
	return true;
}

static bool read_register(struct reader *reader, const char *word, uint8_t *number)
{
	const size_t letters = strcspn(word, "0123456789");
	struct program *program = reader->program;
	uint64_t index;

	if (!read_number(word + letters, 10, &index) || index >= PROGRAM_MOST_REGISTERS)
		return false;
	for (enum bank bank = 0; bank < BANK_COUNT; bank++) {
		const char *prefix = register_banks[bank].prefix;

		if (strlen(prefix) != letters || !text_starts(word, prefix))
			continue;
		if (reader->named & register_bit(index) && program->registers[index].bank != bank)
			return false;
		reader->named |= register_bit(index);
		program->registers[index].bank = bank;
		if (index >= program->register_count)
			program->register_count = (unsigned int)index + 1;
		*number = (uint8_t)index;
		return true;
	}
	return false;
}

static bool read_source(struct reader *reader, const char *word, enum scalar type,
			struct operand *source)
{
	uint8_t number = 0;

	source->is_register = read_register(reader, word, &number);
	source->value = number;
	return source->is_register || read_value(word, type, &source->value);
}

static enum scalar packed_type_named(const char *name)
{
	for (enum scalar type = 0; type < TYPE_COUNT; type++)
		if (type_is_packed(type) && text_equal(scalar_types[type].name, name))
			return type;
	return TYPE_NONE;
}

/* The next four functions return an error message, or NULL. */
static const char *read_instruction(struct reader *reader, char *const *words, size_t count)
{
	struct instruction instruction = {0};
	char *const *const end = words + count;

	if (**words == '@') {
		const bool negated = (*words)[1] == '!';

		instruction.guard = negated ? GUARD_IF_FALSE : GUARD_IF_TRUE;
		if (!read_register(reader, *words++ + 1 + negated, &instruction.predicate))
			return "a bad guard";
	}
	if (words == end || !opcode_find(*words++, &instruction.code))
		return "an unknown operation";

	const bool has_result = result_type(&instruction.code);

	if ((size_t)(end - words) != has_result + source_count(&instruction.code))
		return "the wrong number of operands";
	if (has_result && (words == end || !read_register(reader, *words++, &instruction.result)))
		return "a bad register";
	for (unsigned int i = 0; words + i < end; i++)
		if (!read_source(reader, words[i], source_type(&instruction.code, i),
				 &instruction.sources[i]))
			return "a bad operand";
	if (reader->program->length == PROGRAM_MOST_INSTRUCTIONS)
		return "one instruction too many";
	reader->program->code[reader->program->length++] = instruction;
	return NULL;
}

static const char *read_input(struct reader *reader, char *const *words, size_t count)
{
	uint8_t number;

	if (!read_register(reader, words[0], &number))
		return "a bad register";

	struct program_register *input = &reader->program->registers[number];

	reader->given |= register_bit(number);
	input->varies = strcmp(words[2], "edges") == 0;
	input->type = input->varies && count == 5 ? packed_type_named(words[4]) : TYPE_NONE;
	if (count != 3U + input->varies + (input->type != TYPE_NONE) ||
	    !read_value(words[2 + input->varies],
			input->varies ? TYPE_B64 : register_banks[input->bank].type, &input->start))
		return "a bad value";
	return NULL;
}

static const char *read_target(struct reader *reader, char *const *words, size_t count)
{
	uint64_t number;

	if (count != 2 || !read_number(words[1], 10, &number) || number > UINT16_MAX ||
	    !ptx_version_knowing((unsigned int)number))
		return "a bad target";
	reader->program->architecture = (unsigned int)number;
	return NULL;
}

static const char *read_statement(struct reader *reader, char *statement)
{
	static const char separators[] = " \t\r,";
	char *words[MOST_WORDS];
	size_t count = 0;
	char *rest;
	uint8_t number;

	for (char *word = strtok_r(statement, separators, &rest); word;
	     word = strtok_r(NULL, separators, &rest)) {
		if (count == MOST_WORDS)
			return "too many words";
		words[count++] = word;
	}
	if (count == 0)
		return NULL;
	if (count >= 3 && strcmp(words[1], "=") == 0)
		return read_input(reader, words, count);
	if (strcmp(words[0], "target") == 0)
		return read_target(reader, words, count);
	if (strcmp(words[0], "out") != 0)
		return read_instruction(reader, words, count);
	if (count != 2 || !read_register(reader, words[1], &number))
		return "a bad output";
	reader->program->outputs |= register_bit(number);
	return NULL;
}

bool program_parse(const char *text, struct program *program, struct error *error)
{
	struct reader reader = {program};
	const char *flaw;

	*program = (struct program){0};
	while (*text) {
		const int length = (int)strcspn(text, ";\n");
		char *statement = text_head(text, (size_t)length);

		flaw = read_statement(&reader, statement);
		free(statement);
		if (flaw)
			return fail(error, CODE_BAD_FILE, "a program has %s: \"%.*s\"", flaw,
				    length, text);
		text += length + (text[length] != '\0');
	}
	flaw = program_flaw(program);
	if (!flaw && program_inputs(program) & ~reader.given)
		flaw = "an input has no value";
	if (flaw)
		return fail(error, CODE_BAD_FILE, "a program is not valid: %s", flaw);
	program_renumber(program);
	return true;
}
