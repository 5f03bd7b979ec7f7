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
	const enum scalar element = type_element(type);

	text_append(text, "0x%0*" PRIx64 " (", (int)type_bits(type) / 4, bits);
	if (type_is_packed(type))
		text_append(text, "%s%s ", scalar_types[type].name,
			    type != element ? ", high half first:" : "");
	for (unsigned int lane = type_lanes(type); lane-- > 0;) {
		const uint64_t value = type_lane(type, bits, lane);

		if (type_is_real(type))
			text_append(text, "%.*g", type == TYPE_F64 ? 17 : 9,
				    real_from_bits(element, value));
		else
			text_append(text, "%" PRId64,
				    (int64_t)(type != element
						      ? value
						      : type_extend(signed_types[type], value)));
		text_append(text, lane ? ", " : ")");
	}
}

static void print_inputs(char **text, const struct program *program, const enum scalar *types,
			 unsigned int thread)
{
	const register_set inputs = program_inputs(program);

	for (unsigned int i = 0, row = 0; i < program->register_count; i++) {
		if (!(inputs & register_bit(i)))
			continue;
		text_append(text, "//\tinput %u is ", row++);
		print_value(text, types[i], program_input(program, i, thread));
		text_append(text, program->registers[i].varies ? ", and varies by thread\n" : "\n");
	}
}

static void print_outputs(char **text, const struct program *program, const enum scalar *types,
			  const struct wrong_value *wrong)
{
	struct program_results *results = allocate(1, sizeof(*results));
	register_set rest = program->outputs;

	program_evaluate(program, results);
	for (unsigned int output = 0; output < results->count; output++, rest &= rest - 1) {
		const enum scalar type = types[__builtin_ctzll(rest)];

		if (results->unspecified[output][wrong->thread]) {
			text_append(text, "//\toutput %u is unspecified\n", output);
			continue;
		}
		text_append(text, "//\toutput %u must be ", output);
		print_value(text, type, results->values[output][wrong->thread]);
		if (wrong->found && wrong->output == output) {
			text_append(text, ", but was ");
			print_value(text, type, wrong->actual);
		}
		text_append(text, "\n");
	}
	free(results);
}

char *program_report(const struct program *program, const struct wrong_value *wrong,
		     const char *remarks)
{
	char *module = programs_ptx(program, 1, false);
	enum scalar types[PROGRAM_MOST_REGISTERS];
	char *text = NULL;

	program_register_types(program, types);
	print_remarks(&text, remarks);
	text_append(
		&text,
		"// Run one block of %u threads, on %" PRIu64 " bytes of inputs and %" PRIu64
		" of outputs.\n"
		"// Thread t has its input or output n at byte 8 * (%u * n + t). In thread %u:\n"
		"//\n",
		PROGRAM_THREADS, program_input_words(program) * WORD_BYTES,
		program_output_words(program) * WORD_BYTES, PROGRAM_THREADS, wrong->thread);
	print_inputs(&text, program, types, wrong->thread);
	print_outputs(&text, program, types, wrong);
	text_append(&text, "%s", module);
	free(module);
	return text;
}
