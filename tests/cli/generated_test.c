/* The test `generated` as a user meets it: whom it blames, what it discards, and when it passes. */
#include "support/program.h"

#define MACHINE "mem=64K "
#define EVERY_SM(fault) \
	"bad-alu=0:" fault " bad-alu=1:" fault " bad-alu=2:" fault " bad-alu=3:" fault

enum { MOST_SEEDS = 200 };

static struct run check(const char *faults, const char *options)
{
	return run_program(kept(MACHINE "%s", faults), "check -t generated --seed 1 -f json %s",
			   options);
}

static uint64_t discarded(const struct run *run, const char *reason)
{
	const json_t *discards = at(run->json, "gpus.0.generated.discards");

	for (size_t i = 0; i < json_array_size(discards); i++)
		if (strcmp(text_at(json_array_get(discards, i), "reason"), reason) == 0)
			return count_at(json_array_get(discards, i), "count");
	return 0;
}

START_TEST(a_healthy_card_runs_fresh_programs_that_another_process_compiles)
{
	const struct run run =
		run_program(MACHINE "trace=calls", "stress -t generated --passes 2 -f json");
	const struct run shared = run_shell(
		"",
		"awk '/cuCtxCreate/ {own[$1]++} /nvPTXCompilerCompile/ {n++; both += $1 in own} "
		"END {print length(own), both, (n >= 6)}' calls");

	assert_code(&run, NULL);
	assert_contains(text_at(run.json, "reason"), "right on 4 multiprocessors (generated)");
	ck_assert_uint_eq(count_at(run.json, "gpus.0.generated.run"), 6);
	ck_assert_uint_eq(count_at(run.json, "gpus.0.generated.checked_by_cpu"), 6);
	ck_assert_uint_eq(count_at(run.json, "gpus.0.generated.discarded"), 0);
	ck_assert_str_eq(shared.out, "1 0 1\n");
}
END_TEST

static const struct {
	const char *fault;
	const char *cause;
	const char *unit; /* or NULL if no multiprocessor is named */
} faults[] = {
	{"bad-alu=2:fp32:3", "arithmetic", "fp32"},
	{"bad-alu=2:fp64:60:3000", "arithmetic", "fp64"},
	{EVERY_SM("fp32:0:500"), "arithmetic", NULL},
	{"bad-wire=3", "data-line", NULL},
};

START_TEST(a_bad_card_gets_the_usual_diagnosis)
{
	const struct run run = check(faults[_i].fault, "--passes 4 --stop-on-error");
	const json_t *diagnosis = at(run.json, "gpus.0.diagnosis");

	assert_code(&run, "wrong-data");
	ck_assert_str_eq(text_at(diagnosis, "cause"), faults[_i].cause);
	ck_assert_uint_eq(count_at(run.json, "gpus.0.generated.discarded"), 0);
	ck_assert(json_is_null(at(diagnosis, "sm")) == !faults[_i].unit);
	if (faults[_i].unit) {
		ck_assert_str_eq(text_at(diagnosis, "unit"), faults[_i].unit);
		ck_assert_uint_eq(count_at(diagnosis, "sm"), 2);
	}
}
END_TEST

START_TEST(a_failed_program_is_kept_and_runs_again_first)
{
	const char *fault = "bad-after=1:int:4:max:max";
	struct run run;
	int first_seed = 0;

	do
		run = run_program(
			kept(MACHINE "%s", fault),
			"check -t generated --seed %d --passes 99 --stop-on-error -f json",
			first_seed++);
	while (count_at(run.json, "gpus.0.generated.run") == 1 && first_seed < MOST_SEEDS);

	const char *seed = text_at(run.json, "gpus.0.generated.failed.seed");
	const struct run again = run_program(kept(MACHINE "%s", fault),
					     "check -t generated --seed %s -f json", seed);

	ck_assert_uint_gt(count_at(run.json, "gpus.0.generated.run"), 1);
	assert_contains(run.out, kept("gpumemstress check -t generated --seed %s", seed));
	assert_code(&again, "wrong-data");
	ck_assert_uint_eq(count_at(again.json, "gpus.0.diagnosis.sm"), 1);
	ck_assert_uint_eq(count_at(again.json, "gpus.0.generated.run"), 1);
	ck_assert_str_eq(text_at(again.json, "gpus.0.generated.failed.ptx"),
			 text_at(run.json, "gpus.0.generated.failed.ptx"));
}
END_TEST

static const struct {
	const char *fault;
	const char *reason;
	const char *code;
} discards[] = {
	{"call-crash=nvPTXCompilerCompile@3", "compiler-crash", NULL},
	{"call-error=nvPTXCompilerCompile@2:3", "refusal", NULL},
	{"call-crash=nvPTXCompilerCompile", "compiler-crash", "no-proof"},
	/* This spoils the hash and not the trace. */
	{"miscompile=1-4:shf:1:generated", "miscompile", "no-proof"},
	{EVERY_SM("fp32:0"), "wrong-everywhere", "no-proof"},
};

START_TEST(what_the_compiler_may_have_done_discards_the_program)
{
	const struct run run = check(discards[_i].fault, "");

	assert_code(&run, discards[_i].code);
	ck_assert_uint_gt(discarded(&run, discards[_i].reason), 0);
	ck_assert_uint_eq(discarded(&run, discards[_i].reason),
			  count_at(run.json, "gpus.0.generated.discarded"));
	if (!discards[_i].code)
		assert_contains(text_at(run.json, "reason"), discards[_i].reason);
}
END_TEST

/* Which programs have an instruction depends on the generator, so this tries seed after seed. */
static struct run first_pass_that_discards(const char *fault)
{
	for (int seed = 0; seed < MOST_SEEDS; seed++) {
		const struct run run = run_program(kept(MACHINE "%s", fault),
						   "check -t generated --seed %d -f json", seed);

		ck_assert_msg(run.status != 1, "%s", text_at(run.json, "reason"));
		if (run.status == 0 && count_at(run.json, "gpus.0.generated.discarded") > 0)
			return run;
	}
	ck_abort_msg("no run with %s passed after discarding a program", fault);
}

START_TEST(a_miscompile_of_some_programs_is_no_alarm)
{
	const struct run run = first_pass_that_discards("miscompile=1-4:popc:generated");

	assert_code(&run, NULL);
	ck_assert_uint_gt(discarded(&run, "miscompile"), 0);
}
END_TEST

START_TEST(a_rare_wrong_answer_at_every_level_warns_and_needs_many_right_programs)
{
	const struct run run = first_pass_that_discards("miscompile=0-4:brev.b64:generated");

	assert_code(&run, "unexplained");
	ck_assert_uint_gt(discarded(&run, "wrong-everywhere"), 0);
	ck_assert_uint_ge(count_at(run.json, "gpus.0.generated.run"),
			  16 * discarded(&run, "wrong-everywhere"));
}
END_TEST

START_TEST(code_that_is_wrong_in_only_one_copy_is_not_called_a_miscompile)
{
	const struct run run = check("bad-code=generated:xor", "");

	assert_code(&run, "unexplained");
	ck_assert_uint_eq(count_at(run.json, "gpus.0.generated.discarded"), 1);
	ck_assert_uint_ge(count_at(run.json, "gpus.0.generated.run"), 16);
}
END_TEST

/* Any longer wait would end with a discarded program. */
START_TEST(a_compiler_that_hangs_does_not_hold_up_the_end)
{
	const struct run run = check("call-hang=nvPTXCompilerCompile@5", "--duration 0.3");

	assert_code(&run, NULL);
	ck_assert_uint_le(count_at(run.json, "gpus.0.generated.run"), 4);
	ck_assert_uint_eq(count_at(run.json, "gpus.0.generated.discarded"), 0);
}
END_TEST

static const struct {
	const char *setting, *value; /* before and after the number of a launch */
	int nth;		     /* of the generated ones */
	const char *code;
	const char *reason;
	const char *other_fault;
} launches[] = {
	{"skip", "", 1, "no-proof", "did not arrive", ""},
	{"cut", "", 2, "no-proof", "did not arrive", ""},
	/* Only code that is new, or was wrong, can stop by the compiler's fault. */
	{"error", ":700", 1, "no-proof", "--seed 0x1 with --jit-opt", ""},
	{"error", ":700", 2, "no-proof", "--seed 0x1 with", "miscompile=1-4:shf:1:generated"},
	{"error", ":700", 2, "gpu-fault", "--seed 0x1 begins", ""},
	{"error", ":214", 1, "ecc", "ECC", ""},
};

/* Among all launches of the run. */
static long number_of_launch(const char *fault, int nth)
{
	const struct run number = run_shell(
		kept(MACHINE "trace=calls %s", fault),
		"gpumemstress check -t generated --seed 1 >&2; "
		"awk '$2 == \"launch\" && ++n && $3 == \"generated\" && ++g == %d {print n}' calls",
		nth);

	return strtol(number.out, NULL, 10);
}

START_TEST(a_launch_that_fails_is_never_a_pass)
{
	const long number = number_of_launch(launches[_i].other_fault, launches[_i].nth);
	const struct run run = check(kept("%s=%ld%s %s", launches[_i].setting, number,
					  launches[_i].value, launches[_i].other_fault),
				     "");

	assert_code(&run, launches[_i].code);
	assert_contains(text_at(run.json, "reason"), launches[_i].reason);
}
END_TEST

START_TEST(a_driver_without_the_compiler_library_skips_the_test)
{
	const struct run run = run_shell(
		MACHINE, "echo >libnvidia-ptxjitcompiler.so.1; LD_LIBRARY_PATH=.:$LD_LIBRARY_PATH "
			 "gpumemstress check -t generated -f json");

	assert_code(&run, "skipped");
}
END_TEST

TEST_MAIN(ONCE(a_healthy_card_runs_fresh_programs_that_another_process_compiles),
	  EACH(a_bad_card_gets_the_usual_diagnosis, faults),
	  ONCE(a_failed_program_is_kept_and_runs_again_first),
	  EACH(what_the_compiler_may_have_done_discards_the_program, discards),
	  ONCE(a_rare_wrong_answer_at_every_level_warns_and_needs_many_right_programs),
	  ONCE(code_that_is_wrong_in_only_one_copy_is_not_called_a_miscompile),
	  ONCE(a_miscompile_of_some_programs_is_no_alarm),
	  ONCE(a_compiler_that_hangs_does_not_hold_up_the_end),
	  EACH(a_launch_that_fails_is_never_a_pass, launches),
	  ONCE(a_driver_without_the_compiler_library_skips_the_test))
