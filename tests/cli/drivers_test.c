/* The drivers command and --driver, with copies of the simulated driver. */
#include <signal.h>

#include "support/program.h"

#define SMALL "mem=128K l2=8K"
#define SHORT "--test verify --passes 1 --programs 32 -f json"

START_TEST(a_slower_driver_is_a_regression)
{
	make_driver("next", "speed=0.9");

	const struct run run = run_program(SMALL, "drivers system next --rounds 3 " SHORT);

	assert_code(&run, "regression");
	ck_assert_double_eq_tol(number_at(run.json, "comparison.pairs.0.changes.verify.percent"),
				-10, 0.1);
	ck_assert_uint_eq(length_at(run.json, "comparison.pairs.0.changes"), 1);
	ck_assert_uint_eq(length_at(run.json, "rounds"), 12);
	assert_contains(text_at(run.json, "comparison.sides.1.libraries.0"), "/next/libcuda.so.1");
	assert_contains(text_at(run.json, "rounds.6.repeat"), "check --driver next --passes 1");
	assert_contains(run.out, "data-centre");
	assert_contains(run.err, "round 1 of 3, with driver next\n"
				 "gpumemstress: bench, round 2 of 3, with driver next\n");

	write_text("both.json", run.out);
	assert_contains(run_program("", "compare both.json both.json").out, "several drivers");
}
END_TEST

START_TEST(saved_rounds_are_the_samples_of_compare)
{
	assert_status(run_program(SMALL, "drivers --rounds 3 --redact -o before.json " SHORT), 0);
	assert_status(run_program(SMALL " speed=0.9", "drivers --rounds 3 -o plain.json " SHORT),
		      0);

	const json_t *plain = load_json("plain.json");
	struct run run = run_program("", "report plain.json --redact -f json -o after.json");

	assert_lacks(run.out, text_at(plain, "rounds.4.gpus.0.serial"));
	assert_lacks(run.out, text_at(plain, "rounds.4.gpus.0.uuid"));
	assert_contains(text_at(run.json, "rounds.4.host.name"), "redacted-");
	run = run_program("", "compare before.json after.json -f json");
	assert_code(&run, "regression");
	ck_assert_uint_eq(count_at(run.json, "comparison.pairs.0.changes.verify.old.samples"), 3);
	ck_assert_uint_eq(length_at(run.json, "comparison.pairs.0.differences"), 0);
}
END_TEST

START_TEST(a_miscompiling_driver_is_named)
{
	make_driver("next", "miscompile=2-4:neg");

	const struct run run =
		run_program(SMALL, "drivers next system --rounds 1 -t verify --programs 0");

	assert_status(run, 1);
	assert_contains(run.out, "const-negate: compiler, safe at level 1, now right");
	assert_contains(run.out, "FAIL (wrong-data): GPU 0: probe with driver next");
}
END_TEST

static struct run run_kernel(const char *arguments)
{
	return run_program(
		SMALL,
		"drivers %s --programs 0 --ptx '%s' --entry scale --block 32 --arg random:128:f32 "
		"--arg f32:0.7",
		arguments, source_path("tests/probe/kernels.ptx"));
}

START_TEST(a_kernel_is_timed_under_each_driver)
{
	make_driver("next", "speed=0.5");

	const struct run run = run_kernel("system next --rounds 3 --passes 1 -f json");

	assert_code(&run, "regression");
	ck_assert_double_eq_tol(number_at(run.json, "comparison.pairs.0.changes.kernel.percent"),
				-50, 0.1);
	ck_assert_uint_eq(count_at(run.json, "comparison.pairs.0.changes.launch.new.samples"), 3);
	ck_assert_ptr_null(at(run.json, "rounds.3.gpus.0.results.copy"));
	assert_status(run_shell(SMALL, "%s", text_at(run.json, "rounds.4.repeat")), 0);
}
END_TEST

START_TEST(a_kernel_must_compute_alike_under_each_driver)
{
	make_driver("next", "miscompile=0-4:add.f32:_Z5scalePff");

	const struct run run = run_kernel("system next --rounds 1 " SHORT);

	assert_code(&run, "wrong-data");
	assert_contains(text_at(run.json, "reason"),
			"with driver next: _Z5scalePff: probably compiled wrongly");
}
END_TEST

START_TEST(a_lone_driver_shows_what_was_measured)
{
	const struct run run = run_kernel("--rounds 2 --passes 1");

	assert_status(run, 0);
	assert_contains(run.out, "wrap-loop     jit sm_50            ok ");
	assert_contains(run.out, "_Z5scalePff   jit sm_50            ok ");
	assert_contains(run.out, "\n  kernel  ");
	assert_contains(run.out, "\n  launch-rate  ");
}
END_TEST

START_TEST(a_crashing_driver_gets_no_more_rounds)
{
	make_driver("next", "crash=1");

	const struct run run = run_program(SMALL, "drivers system next --rounds 2 " SHORT);

	assert_code(&run, "worker-died");
	ck_assert(json_is_false(at(run.json, "complete")));
	ck_assert_uint_eq(count_at(run.json, "comparison.sides.0.runs"), 5);
	ck_assert_uint_eq(count_at(run.json, "comparison.sides.1.runs"), 4);
}
END_TEST

START_TEST(a_gpu_that_a_driver_does_not_show_is_missing)
{
	make_driver("next", "gpus=1");

	const struct run run =
		run_program(SMALL " gpus=2", "drivers system next --rounds 1 " SHORT);

	assert_code(&run, "missing");
	assert_contains(text_at(run.json, "reason"), "is in system but not in next");
}
END_TEST

/* The real libcuda names its compiler's library; the simulated one needs none. */
#define NEEDS_JIT "echo libnvidia-ptxjitcompiler.so.1 >>next/libcuda.so.1"

static const struct {
	const char *damage;
	const char *says;
} unusable[] = {
	{"rm -r next", "there is no folder next"},
	{"rm next/libcuda.so.1", "next holds no libcuda.so.1"},
	{"echo text >next/libcuda.so.1", "that can be loaded"},
	{NEEDS_JIT, "but not libnvidia-ptxjitcompiler.so.1"},
	{"cd next; mv libcuda.so.1 libcuda.so.595.45.04; ln -s libcuda.so.595.45.04 libcuda.so.1; "
	 "touch jit.so.580.65.06; ln -s jit.so.580.65.06 libnvidia-ptxjitcompiler.so.1",
	 "mixes libcuda 595.45.04 with the compiler of 580.65.06"},
};

START_TEST(a_folder_with_no_usable_driver_is_an_error)
{
	make_driver("next", "");
	assert_status(run_shell("", "%s", unusable[_i].damage), 0);

	struct run run = run_program(SMALL, "check --driver next -f json");

	assert_code(&run, "no-driver");
	assert_contains(text_at(run.json, "reason"), unusable[_i].says);
	run = run_program(SMALL, "drivers system next");
	assert_status(run, 2);
	ck_assert_str_eq(run.out, "");
	assert_contains(run.err, unusable[_i].says);
	assert_lacks(run.err, "bench");
}
END_TEST

START_TEST(the_timeout_covers_all_rounds)
{
	const struct run run = run_program(SMALL, "drivers --rounds 100 --timeout 0.3 " SHORT);

	assert_code(&run, "deadline");
	ck_assert_uint_lt(length_at(run.json, "rounds"), 102);
}
END_TEST

START_TEST(a_signal_ends_it_with_the_rounds_so_far)
{
	struct run run = start_program(SMALL, "drivers --rounds 100 " SHORT " 2>progress");

	await_text("progress", "round 2 of");
	ck_assert_int_eq(kill(run.pid, SIGINT), 0);
	finish_program(&run);
	assert_code(&run, "interrupted");
	ck_assert_str_eq(text_at(run.json, "rounds.2.verdict"), "pass");
	ck_assert_uint_lt(length_at(run.json, "rounds"), 102);
}
END_TEST

START_TEST(an_injected_fault_stops_it_when_asked)
{
	const struct run run = run_program(SMALL, "drivers --inject 8:1 --stop-on-error -f json");

	assert_code(&run, "wrong-data");
	ck_assert(json_is_true(at(run.json, "injected")));
	ck_assert_uint_eq(length_at(run.json, "rounds"), 1);
}
END_TEST

TEST_MAIN(ONCE(a_slower_driver_is_a_regression), ONCE(saved_rounds_are_the_samples_of_compare),
	  ONCE(a_miscompiling_driver_is_named), ONCE(a_kernel_is_timed_under_each_driver),
	  ONCE(a_kernel_must_compute_alike_under_each_driver),
	  ONCE(a_lone_driver_shows_what_was_measured), ONCE(a_crashing_driver_gets_no_more_rounds),
	  ONCE(a_gpu_that_a_driver_does_not_show_is_missing),
	  EACH(a_folder_with_no_usable_driver_is_an_error, unusable),
	  ONCE(the_timeout_covers_all_rounds), ONCE(a_signal_ends_it_with_the_rounds_so_far),
	  ONCE(an_injected_fault_stops_it_when_asked))
