/* Random programs, their text, and the rules that they obey. */
#include "generator/family.h"
#include "generator/ptx.h"
#include "generator/samples.h"
#include "reference/pattern.h"

enum { SAMPLES = 3000 };

START_TEST(programs_are_valid_and_use_every_row)
{
	const struct program *programs = generated(0, SAMPLES, FEATURES_ALL);
	unsigned int rows = 0;

	for (size_t i = 0; i < SAMPLES; i++)
		if (program_flaw(&programs[i]))
			ck_abort_msg("seed %zu: %s", i, program_flaw(&programs[i]));
	for (const struct operation *row = operation_after(NULL); row; row = operation_after(row)) {
		bool used = false;

		for (size_t i = 0; i < SAMPLES && !used; i++)
			for (unsigned int place = 0; place < programs[i].length; place++)
				used |= programs[i].code[place].code.row == row;
		ck_assert_msg(used, "no program has %s", row->name);
		rows++;
	}
	ck_assert_uint_le(rows, MOST_ROWS);
}
END_TEST

/* Branches and votes cannot do without predicates, nor atomics without a load to show them. */
START_TEST(a_feature_comes_alone)
{
	for (unsigned int feature = 1; feature < FEATURES_ALL; feature *= 2) {
		const struct program *programs = generated(feature, 100, feature);
		const unsigned int company =
			(feature == FEATURE_BRANCHES ? FEATURE_PREDICATES : 0) |
			(feature == FEATURE_ATOMICS ? FEATURE_MEMORY : 0);
		unsigned int used = 0;

		for (size_t i = 0; i < 100; i++) {
			ck_assert_pstr_eq(program_flaw(&programs[i]), NULL);
			for (unsigned int place = 0; place < programs[i].length; place++)
				used |= opcode_features(&programs[i].code[place].code);
		}
		ck_assert_uint_eq(used, feature | company);
	}
}
END_TEST

static uint64_t with_text(uint64_t sum, const char *text)
{
	for (; *text; text++)
		sum = scramble(sum + (unsigned char)*text);
	return sum;
}

/* The sum changes with the generator and its tables, but never with the host or its compiler. */
START_TEST(a_seed_gives_the_same_programs_until_the_version_changes)
{
	uint64_t *words = keep(allocate(PROGRAM_MOST_INPUT_WORDS, sizeof(*words)));
	uint64_t sum = 0;

	for (uint64_t number = 0; number < 1000; number++) {
		struct program program;

		program_of_search(UINT64_MAX, number,
				  (struct program_target){.set = number % SET_COUNT}, &program);
		sum = with_text(sum, keep(programs_ptx(&program, 1, false)));
		program_fill_inputs(&program, words);
		for (uint64_t word = program_input_words(&program); word-- > 0;)
			sum = scramble(sum + words[word]);
	}
	/* One more family to avoid may change too few programs for the sample to show it. */
	for (const struct family *family = family_after(NULL); family;
	     family = family_after(family))
		if (family->common || family->bystanders || family_breaks_compiler(family))
			for (unsigned int link = 0; link < family_links(family); link++)
				sum = with_text(sum, family->chain[link]);
	ck_assert_msg(
		GENERATOR_VERSION == 3 && sum == 0x3152e4ca691ca6a7,
		"the programs have changed: raise GENERATOR_VERSION, and put it and %#llx here",
		(unsigned long long)sum);
}
END_TEST

static bool same_instruction(const struct instruction *a, const struct instruction *b)
{
	bool same = a->code.row == b->code.row && a->code.type == b->code.type &&
		    a->code.other_type == b->code.other_type && a->code.mode == b->code.mode &&
		    a->code.extra == b->code.extra && a->guard == b->guard &&
		    a->predicate == b->predicate && a->result == b->result;

	for (unsigned int i = 0; i < PROGRAM_MOST_SOURCES; i++)
		same &= a->sources[i].is_register == b->sources[i].is_register &&
			a->sources[i].value == b->sources[i].value;
	return same;
}

static bool same_program(const struct program *a, const struct program *b)
{
	bool same = a->length == b->length && a->register_count == b->register_count &&
		    a->outputs == b->outputs && a->architecture == b->architecture;

	for (unsigned int i = 0; same && i < a->length; i++)
		same = same_instruction(&a->code[i], &b->code[i]);
	for (unsigned int i = 0; same && i < a->register_count; i++)
		same = a->registers[i].bank == b->registers[i].bank &&
		       a->registers[i].varies == b->registers[i].varies &&
		       a->registers[i].type == b->registers[i].type &&
		       a->registers[i].start == b->registers[i].start;
	return same;
}

START_TEST(a_target_is_what_both_card_and_compiler_take)
{
	static const struct {
		unsigned int card;
		const char *cuda;
		struct program_target target;
	} cases[] = {
		{52, "11.4", {52, SET_SM50}},	  {60, "12.2", {60, SET_SM53}},
		{72, "11.4", {72, SET_SM70}},	  {86, "11.1", {86, SET_SM80}},
		{87, "13.0", {87, SET_SM86}},	  {89, "12.0", {89, SET_SM86}},
		{90, "12.1.105", {90, SET_SM90}}, {90, "11.4", {86, SET_SM86}},
		{120, "13.2", {120, SET_SM90}},	  {130, "14.0", {90, SET_SM90}},
	};

	for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
		const struct program_target target =
			target_for(cases[i].card, cuda_version_of(cases[i].cuda));

		ck_assert_uint_eq(target.architecture, cases[i].target.architecture);
		ck_assert_uint_eq(target.set, cases[i].target.set);
		for (uint64_t seed = 0; seed < 50; seed++) {
			struct program program;

			program_generate(seed, FEATURES_ALL, target, &program);
			ck_assert_uint_eq(program_needs(&program).architecture,
					  target.architecture);
			ck_assert_uint_le(program_needs(&program).version,
					  ptx_version_of_cuda(cuda_version_of(cases[i].cuda)));
			ck_assert(same_program(parsed(keep(program_text(&program))), &program));
		}
	}
}
END_TEST

START_TEST(text_gives_the_program_back)
{
	const struct program *programs = generated(SAMPLES, 500, FEATURES_ALL);

	for (size_t i = 0; i < 500; i++) {
		const char *text = keep(program_text(&programs[i]));

		ck_assert_msg(same_program(parsed(text), &programs[i]), "%s", text);
	}
}
END_TEST

START_TEST(no_two_opcodes_have_one_name)
{
	for (const struct operation *row = operation_after(NULL); row; row = operation_after(row)) {
		for (struct opcode code = {row}; opcode_next(&code);) {
			struct instruction found = {0};
			char spelling[OPCODE_BYTES];

			opcode_spell(&code, spelling);
			if (!opcode_find(spelling, &found.code) ||
			    !same_instruction(&found, &(struct instruction){code}))
				ck_abort_msg("%s", spelling);
		}
	}
}
END_TEST

#define SET_P "setp.eq.u32 p9, 1, 2;"

START_TEST(what_could_be_undefined_is_refused)
{
	static const char *const refusals[][2] = {
		{"frob.u32 r0, 1", "an unknown operation: \"frob.u32 r0, 1\""},
		{"cvt.sat.s64.s32 rd0, 1", "an unknown operation"},
		{"add.u32 r0, 1", "the wrong number of operands"},
		{"add.u16 rs0, 1, 65536", "a bad operand"},
		{"r1 = 1; add.u64 rd0, rd1, 1", "a bad operand"},
		{"r1 = 1; add.u64 rd0, r1, 1; out rd0", "a source does not fit"},
		{"f0 = 1", "a bad value"},
		{"r0 = edges 1 f16; out r0", "type does not fit"},
		{"r0 = edges 1 u32; out r0", "a bad value"},
		{"target 500; r0 = 1; out r0", "a bad target"},
		{"ld.shared.v2.x.b32 r0, 4; out r0", "a source does not fit"},
		{"neg.s32 r64, 1", "a bad register"},
		{"neg.s32 r0, 1", "no output"},
		{"neg.s32 r0, r1; out r0", "an input has no value"},
		{SET_P "@p9 neg.s32 r0, 1; out r0", "an input has no value"},
		{"selp.b32 r0, 1, 2, p1; out r0", "read before it is set"},
		{SET_P "@p9 if; not.pred p1, p9; end; selp.b32 r0, 1, 2, p1; out r0",
		 "read before it is set"},
		{"addc.u32 r0, 1, 2; out r0", "a carry"},
		{"sub.cc.u32 r1, 1, 2; addc.u32 r0, 1, 2; out r0", "a carry"},
		{SET_P "@p9 add.cc.u32 r1, 1, 2; addc.u32 r0, 1, 2; out r0", "a carry"},
		{"add.cc.u32 r1, 1, 2; loop 2; addc.u32 r0, 1, 2; end; out r0", "a carry"},
		{"ld.shared.u32 r0, 8; out r0", "a source does not fit"},
		{"ld.shared.u32 r0, 2; out r0", "a source does not fit"},
		{"r1 = 0; ld.shared.u32 r0, r1; out r0", "a source does not fit"},
		{"ld.peer.shared.u32 r0, 0, 128; out r0", "a source does not fit"},
		{"r0 = 2; loop r0; end; out r0", "a source does not fit"},
		{"r0 = 2; loop 9; end; out r0", "a source does not fit"},
		{SET_P "@p9 vote.ballot r0, p9; out r0", "a guard that it does not take"},
		{SET_P "@p9 if; loop 2; vote.ballot r0, p9; end; end; out r0",
		 "may miss a barrier"},
		{SET_P "loop 2; ld.peer.shared.u32 r0, 0, 1; @p9 break; end; out r0",
		 "may miss a barrier"},
		{"loop.divergent 2; shfl.up r0, 1, 1, 0; end; out r0", "may miss a barrier"},
		{SET_P "@p9 break", "not directly in a loop"},
		{"counter r0; out r0", "outside every loop"},
		{"loop 2; else; end", "an else has no if"},
		{"loop 2", "no end"},
		{"end", "no block"},
		{"loop 2; loop 2; loop 2; loop 2", "too deeply"},
	};

	for (size_t i = 0; i < ARRAY_LENGTH(refusals); i++) {
		struct program program;
		struct error error = {0};

		ck_assert_msg(!program_parse(refusals[i][0], &program, &error), "%s",
			      refusals[i][0]);
		ck_assert_msg(strstr(error.reason, refusals[i][1]), "%s", error.reason);
	}
}
END_TEST

START_TEST(damaged_text_is_refused_or_can_be_run)
{
	const struct program *programs = generated(0, 50, FEATURES_ALL);
	unsigned int accepted = 0;
	uint64_t state = 1;

	for (size_t i = 0; i < 2000; i++) {
		char *text = program_text(&programs[i % 50]);
		const size_t from = random_next(&state) % (strlen(text) + 1);
		const size_t to = random_next(&state) % strlen(text);
		struct program_results results;
		struct program program;

		text[to] = text[from];
		if (program_parse(text, &program, &(struct error){0})) {
			program_evaluate(&program, &results);
			free(programs_ptx(&program, 1, true));
			accepted++;
		}
		free(text);
	}
	ck_assert(accepted > 50 && accepted < 1000);
}
END_TEST

TEST_MAIN(ONCE(programs_are_valid_and_use_every_row), ONCE(a_feature_comes_alone),
	  ONCE(a_seed_gives_the_same_programs_until_the_version_changes),
	  ONCE(a_target_is_what_both_card_and_compiler_take), ONCE(text_gives_the_program_back),
	  ONCE(no_two_opcodes_have_one_name), ONCE(what_could_be_undefined_is_refused),
	  ONCE(damaged_text_is_refused_or_can_be_run))
