/* Reduction, with an evaluator that has a planted bug in the compiler's place. */
#include "generator/edit.h"
#include "generator/family.h"
#include "generator/reduce.h"
#include "generator/samples.h"

/* The row that the bug is in. */
static const struct operation *true_row;

static uint64_t wrong_if_odd(struct evaluation *in)
{
	return true_row->evaluate(in) ^ (in->a & 1);
}

struct plant {
	const char *name;
	const char *after; /* if not NULL, the row is wrong only in reading this row's result */
	unsigned int calls_left;
};

static bool is_planted(const struct plant *plant, const struct program *program, unsigned int place)
{
	const struct instruction *instruction = &program->code[place];
	const struct instruction *producer =
		program_producer(program, place, instruction->sources[0]);

	return instruction->code.row == true_row &&
	       (!plant->after || (producer && text_equal(producer->code.row->name, plant->after)));
}

static struct wrong_value run_planted(const struct plant *plant, const struct program *program)
{
	struct operation wrong_row = *true_row;
	struct program compiled = *program;
	struct program_results due, found;

	wrong_row.evaluate = wrong_if_odd;
	for (unsigned int place = 0; place < program->length; place++)
		if (is_planted(plant, program, place))
			compiled.code[place].code.row = &wrong_row;
	program_evaluate(program, &due);
	program_evaluate(&compiled, &found);
	return results_check(&due, (const uint64_t *)found.values);
}

static bool judge(void *context, const struct program *candidates, size_t count,
		  struct wrong_value *verdicts)
{
	struct plant *plant = context;

	for (size_t i = 0; i < count; i++) {
		if (program_flaw(&candidates[i]))
			ck_abort_msg("%s", program_flaw(&candidates[i]));
		verdicts[i] = run_planted(plant, &candidates[i]);
	}
	return --plant->calls_left > 0;
}

static struct wrong_value next_hit(const struct plant *plant, uint64_t *seed,
				   struct program *program)
{
	true_row = operation_after(NULL);
	while (!text_equal(true_row->name, plant->name))
		true_row = operation_after(true_row);
	for (;;) {
		program_generate((*seed)++, FEATURES_ALL, NEWEST_TARGET, program);
		for (unsigned int place = 0; place < program->length; place++)
			if (is_planted(plant, program, place) && run_planted(plant, program).found)
				return run_planted(plant, program);
	}
}

static const struct {
	struct plant plant;
	const char *signature;
	unsigned int size;
} plants[] = {
	{{"max.T"}, "max", 1},
	{{"bfi.T"}, "bfi", 1},
	{{"fma.M.T"}, "fma", 1},
	{{"shfl.M"}, "shfl", 1},
	{{"atom.X.add.T"}, "atom.add", 1},
	{{"setp.M.U"}, "selp+setp", 2},
	{{"subc.T"}, "sub.cc+subc", 2},
	{{"shr.T", "mul.lo.T"}, "mul.lo+shr", 2},
};

START_TEST(a_planted_bug_is_all_that_is_left)
{
	struct plant plant = plants[_i].plant;
	unsigned int exact = 0;
	uint64_t seed = 0;

	for (int hit = 0; hit < 12; hit++) {
		struct program program;
		struct wrong_value wrong = next_hit(&plant, &seed, &program);

		plant.calls_left = 200;
		ck_assert(program_reduce(&program, &wrong, judge, &plant));

		const struct wrong_value again = run_planted(&plant, &program);
		const char *text = keep(program_text(&program));

		ck_assert(again.found && again.actual == wrong.actual &&
			  again.expected == wrong.expected && again.thread == wrong.thread);
		ck_assert_msg(program_size(&program) <= plants[_i].size + 1, "%s", text);
		ck_assert_msg(!family_find(&program, &wrong), "%s", text);
		exact += text_equal(keep(program_signature(&program)), plants[_i].signature) &&
			 program_size(&program) == plants[_i].size && !strstr(text, "edges");
	}
	ck_assert_uint_ge(exact, 11);
}
END_TEST

START_TEST(inputs_shrink_to_one_plain_case)
{
	struct plant plant = {"max.T", NULL, 200};
	struct program *program = parsed("r0 = edges 1; r1 = edges 2; not.b32 r2, r0;"
					 "max.s32 r3, r2, 77; xor.b32 r4, r3, r1; out r4; out r2");

	true_row = program->code[1].code.row;

	struct wrong_value wrong = run_planted(&plant, program);

	ck_assert(program_reduce(program, &wrong, judge, &plant));
	ck_assert_str_eq(keep(program_text(program)),
			 "r0 = 1\nr1 = 1\nmax.s32 r2, r0, r1\nout r2\n");
}
END_TEST

START_TEST(a_reduction_that_is_cut_short_keeps_a_failing_program)
{
	for (unsigned int calls = 1; calls < 4; calls++) {
		struct plant plant = {"max.T", NULL, calls};
		struct program program;
		struct wrong_value wrong = next_hit(&plant, &(uint64_t){0}, &program);

		ck_assert(!program_reduce(&program, &wrong, judge, &plant));
		ck_assert_uint_eq(plant.calls_left, 0);
		ck_assert(run_planted(&plant, &program).found);
		ck_assert_uint_eq(run_planted(&plant, &program).actual, wrong.actual);
	}
}
END_TEST

static bool crashes_on_brev(void *context, const struct program *candidates, size_t count,
			    struct wrong_value *verdicts)
{
	(void)context;
	for (size_t i = 0; i < count; i++)
		verdicts[i].found = strstr(keep(program_text(&candidates[i])), "brev");
	return true;
}

START_TEST(a_crash_needs_no_wrong_value)
{
	unsigned int crashes = 0;

	for (uint64_t seed = 0; crashes < 10; seed++) {
		struct program *program = generated(seed, 1, FEATURES_ALL);
		struct wrong_value wrong = {0};

		if (!crashes_on_brev(NULL, program, 1, &wrong) || !wrong.found)
			continue;
		ck_assert(program_reduce(program, &wrong, crashes_on_brev, NULL));
		ck_assert_str_eq(keep(program_signature(program)), "brev");
		ck_assert_ptr_null(family_find(program, NULL));
		crashes++;
	}
}
END_TEST

TEST_MAIN(EACH(a_planted_bug_is_all_that_is_left, plants), ONCE(inputs_shrink_to_one_plain_case),
	  ONCE(a_reduction_that_is_cut_short_keeps_a_failing_program),
	  ONCE(a_crash_needs_no_wrong_value))
