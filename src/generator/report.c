/* Prints a miscompiled program as a PTX file for a bug report, with inputs and expected outputs. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/number.h"
#include "base/text.h"
#include "generator/ptx.h"

/* PTX is ASCII, even in its comments. */
static void print_remarks(char **text, const char *remarks)
{
	while (remarks && *remarks) {
		const int length = (int)strcspn(remarks, "\n");
		char *line = text_format("%.*s", length, remarks);

		for (char *byte = line; *byte; byte++)
			if (*byte < ' ' || *byte > '~')
				*byte = '?';
		text_append(text, "//%s%s\n", length ? " " : "", line);
		free(line);
		remarks += length + (remarks[length] != '\0');
	}
	if (*text)
		text_append(text, "//\n");
}

static void print_value(char **text, enum scalar type, uint64_t bits)
{
	static const enum scalar signed_types[TYPE_COUNT] = {
		[TYPE_B16] = TYPE_S16, [TYPE_B32] = TYPE_S32, [TYPE_B64] = TYPE_S64};

	text_append(text, "0x%0*" PRIx64, (int)type_bits(type) / 4, bits);
	if (type_is_float(type))
		text_append(text, " (%.*g)", type == TYPE_F32 ? 9 : 17, real_from_bits(type, bits));
	else
		text_append(text, " (%" PRId64 ")", (int64_t)type_extend(signed_types[type], bits));
}

static void print_inputs(char **text, const struct program *program, unsigned int thread)
{
	const register_set inputs = program_inputs(program);

	for (unsigned int i = 0, row = 0; i < program->register_count; i++) {
		if (!(inputs & register_bit(i)))
			continue;
		text_append(text, "//\tinput %u is ", row++);
		print_value(text, register_banks[program->registers[i].bank].type,
			    program_input(program, i, thread));
		text_append(text, program->registers[i].varies ? ", and varies by thread\n" : "\n");
	}
}

static void print_outputs(char **text, const struct program *program,
			  const struct wrong_value *wrong)
{
	struct program_results *results = allocate(1, sizeof(*results));

	program_evaluate(program, results);
	for (unsigned int output = 0; output < results->count; output++) {
		if (results->unspecified[output][wrong->thread]) {
			text_append(text, "//\toutput %u is unspecified\n", output);
			continue;
		}
		text_append(text, "//\toutput %u must be ", output);
		print_value(text, results->types[output], results->values[output][wrong->thread]);
		if (wrong->found && wrong->output == output) {
			text_append(text, ", but was ");
			print_value(text, results->types[output], wrong->actual);
		}
		text_append(text, "\n");
	}
	free(results);
}

char *program_report(const struct program *program, const struct wrong_value *wrong,
		     const char *remarks)
{
	char *module = programs_ptx(program, 1, false);
	char *text = NULL;

	print_remarks(&text, remarks);
	text_append(
		&text,
		"// Run one block of %u threads, on %" PRIu64 " bytes of inputs and %" PRIu64
		" of outputs.\n"
		"// Thread t has its input or output n at byte 8 * (%u * n + t). In thread %u:\n"
		"//\n",
		PROGRAM_THREADS, program_input_words(program) * WORD_BYTES,
		program_output_words(program) * WORD_BYTES, PROGRAM_THREADS, wrong->thread);
	print_inputs(&text, program, wrong->thread);
	print_outputs(&text, program, wrong);
	text_append(&text, "%s", module);
	free(module);
	return text;
}
