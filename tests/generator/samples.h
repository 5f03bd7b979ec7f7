/* Programs for the tests. */
#ifndef TESTS_GENERATOR_SAMPLES_H
#define TESTS_GENERATOR_SAMPLES_H

#include <stdlib.h>

#include "base/alloc.h"
#include "generator/generate.h"
#include "generator/notation.h"
#include "generator/rng.h"
#include "support/suite.h"

enum {
	/* Buffers of these sizes are enough for any program. */
	PROGRAM_MOST_INPUT_WORDS = PROGRAM_MOST_REGISTERS * PROGRAM_THREADS,
	PROGRAM_MOST_OUTPUT_WORDS = (PROGRAM_MOST_OUTPUTS + 1) * PROGRAM_THREADS + 1,
};

#define NEWEST_TARGET ((struct program_target){.set = SET_COUNT - 1})

static inline struct program *parsed(const char *text)
{
	struct program *program = keep(allocate(1, sizeof(*program)));
	struct error error = {0};

	ck_assert_msg(program_parse(text, program, &error), "%s in %s", error.reason, text);
	return program;
}

static inline struct program *generated(uint64_t first_seed, size_t count, unsigned int features)
{
	struct program *programs = keep(allocate(count, sizeof(*programs)));

	for (size_t i = 0; i < count; i++)
		program_generate(first_seed + i, features, NEWEST_TARGET, &programs[i]);
	return programs;
}

/* Runs the opcode on edge values, with a predicate, a carry and full cells ready for it. */
static inline char *text_around(const struct opcode *code, struct rng *rng)
{
	const enum scalar result = result_type(code);
	const char *prefix = register_banks[scalar_types[result].bank].prefix;
	const char *space =
		code->row->flags & (OP_LOADS | OP_STORES) ? code->row->extras[code->extra] : NULL;
	char *text = text_copy("rd10 = edges 10; rd11 = edges 11; setp.lt.s64 p12, rd10, rd11;");
	char *operands = result ? text_format("%s9", prefix) : text_copy("");
	char spelling[OPCODE_BYTES];

	for (unsigned int i = 0; i < source_count(code); i++) {
		const enum scalar type = source_type(code, i);
		const enum bank bank = scalar_types[type].bank;
		const char *name = register_banks[bank].prefix;

		if (source_is_literal(code, i)) {
			text_append(&operands, " %u", (unsigned int)pick_immediate(rng, code, i));
		} else if (bank == BANK_PREDICATE) {
			text_append(&operands, " p12");
		} else {
			text_append(&text, "%s%u = edges %u %s;", name, i, pick(rng, 1000000),
				    type_is_packed(type) ? scalar_types[type].name : "");
			text_append(&operands, " %s%u", name, i);
		}
	}
	if (space)
		text_append(&text, "st.%s.u64 rd10, 0;", space);
	if (code->row->flags & OP_CARRY_IN)
		text_append(&text, "%s.cc.u64 rd13, rd10, rd11;",
			    code->row->flags & OP_BORROWS ? "sub" : "add");
	opcode_spell(code, spelling);
	text_append(&text, "%s %s;", spelling, operands);
	if (code->row->flags & OP_CARRY_OUT)
		text_append(&text, "%s.u32 r14, 0, 0; out r14;",
			    code->row->flags & OP_BORROWS ? "subc" : "addc");
	if (space)
		text_append(&text, "ld.%s.u64 rd15, 0; out rd15;", space);
	if (result == TYPE_PRED)
		text_append(&text, "selp.b32 r16, 1, 2, p9; out r16");
	else if (result)
		text_append(&text, "out %s9", prefix);
	free(operands);
	return text;
}

typedef LIST_OF(struct program) program_list;

/* One for each legal opcode that can stand outside a block. */
static inline program_list every_opcode(void)
{
	program_list list = {0};
	struct rng rng;

	rng_init(&rng, 1, FEATURES_ALL, SET_COUNT - 1);
	for (const struct operation *row = operation_after(NULL); row; row = operation_after(row)) {
		struct opcode code = {row};

		if (row->flags & (OP_FLOW | OP_IN_LOOP))
			continue;
		for (bool more = opcode_is_legal(&code) || opcode_next(&code); more;
		     more = opcode_next(&code))
			*LIST_ADD(list) = *parsed(keep(text_around(&code, &rng)));
	}
	keep(list.items);
	return list;
}

#endif
