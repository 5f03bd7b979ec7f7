/* stress, drivers and compare with a capture of the sample program. */
#include "analysis/cause/looped.h"
#include "capture/captured.h"

#define SMALL "mem=256K l2=8K "
#define STRESS "stress --replay saved --passes 1 -f json"
#define DRIVERS "--replay saved -t verify --passes 2 --programs 0 --memory 64K --jit-opt 4"

static void capture(const char *scenarios)
{
	assert_status(run_program(SMALL, "capture saved -- '%s' %s", SAMPLE, scenarios), 0);
}

static const json_t *loop_of(const struct run *run)
{
	return at(run->json, "gpus.0.replay_loop");
}

/* The simulator's number for the worker's nth launch of a kernel. */
static long launch_number(const char *kernel, int nth)
{
	(void)run_program(SMALL "trace=trace", STRESS);
	return strtol(
		run_shell("", "grep ' launch ' trace | grep -n ' %s$' | sed -n %dp", kernel, nth)
			.out,
		NULL, 10);
}

START_TEST(a_sound_card_passes_and_counts_what_was_left_out)
{
	capture("chain struct table constants pinned order one-block");

	const struct run run = run_program(SMALL, STRESS " -o run.json");

	assert_code(&run, NULL);
	assert_contains(text_at(run.json, "reason"), "the same results as the program in 1");
	assert_contains(text_at(run.json, "reason"), "launches left out as order-dependent: 1");
	assert_contains(text_at(run.json, "reason"), "reached every multiprocessor: 1");
	assert_lacks(text_at(run.json, "reason"), "could not be replayed");
	ck_assert_uint_gt(count_at(loop_of(&run), "launches.0.runs"), 33);
	assert_contains(run_program("", "report run.json").out, "append: its atomics");
}
END_TEST

START_TEST(a_bad_unit_spoils_a_one_block_kernel)
{
	capture("one-block");

	const struct run run = run_program(SMALL "bad-alu=2:fp32:5", STRESS " --stop-on-error");

	assert_code(&run, "wrong-data");
	ck_assert_str_eq(text_at(run.json, "gpus.0.diagnosis.cause"), "arithmetic");
	ck_assert_uint_eq(count_at(run.json, "gpus.0.diagnosis.sm"), 2);
	assert_contains(run.out, "of twice differed from the program's result");
	ck_assert_uint_lt(count_at(loop_of(&run), "launches.0.wrong_runs"),
			  count_at(loop_of(&run), "launches.0.runs"));
}
END_TEST

START_TEST(a_card_that_spoils_every_run_is_not_excused)
{
	capture("one-block");

	const struct run run = run_program(SMALL "sms=1 bad-alu=0:fp32:5:3", STRESS);

	assert_code(&run, "wrong-data");
	ck_assert_str_eq(text_at(loop_of(&run), "launches.0.role"), "known-answer");
}
END_TEST

START_TEST(a_fault_that_comes_with_heat_is_found)
{
	capture("one-block");

	const struct run run = run_program(SMALL "sms=1 bad-alu=0:fp32:5 hot-after=0.2",
					   "stress --replay saved --duration 3 -f json");

	assert_code(&run, "wrong-data");
	ck_assert_uint_gt(count_at(loop_of(&run), "launches.0.wrong_runs"), 0);
	ck_assert_uint_gt(count_at(loop_of(&run), "launches.0.runs"),
			  count_at(loop_of(&run), "launches.0.wrong_runs") + 32);
}
END_TEST

START_TEST(one_lost_run_fails_and_names_the_kernel)
{
	capture("one-block");

	const struct run run =
		run_program(kept(SMALL "skip=%ld", launch_number("twice", 9)), STRESS);

	assert_code(&run, "wrong-data");
	ck_assert_str_eq(text_at(run.json, "gpus.0.diagnosis.cause"), "unknown");
	assert_contains(text_at(run.json, "reason"), "twice differed from the capture in 1 of");
}
END_TEST

START_TEST(a_steady_difference_from_the_capture_fails)
{
	capture("chain");

	const struct run run = run_program(SMALL "miscompile=4:neg:_Z5scaleILi3EEvPiPKi", STRESS);

	assert_code(&run, "wrong-data");
	assert_contains(text_at(run.json, "reason"), "scale<3>");
	assert_contains(run.out, "always in the same way");
}
END_TEST

static const struct {
	const char *kernel;
	int nth;
	const char *reason;
} lost[] = {{"compare_chunks", 3, "did not prove"},
	    {"restore_chunks", 3, "did not prove"},
	    {"compare_chunks", 33, "missed a planted error"}};

START_TEST(a_comparison_that_did_not_run_is_no_pass)
{
	capture("one-block");

	const struct run run = run_program(
		kept(SMALL "skip=%ld", launch_number(lost[_i].kernel, lost[_i].nth)), STRESS);

	assert_code(&run, "no-proof");
	assert_contains(run.out, lost[_i].reason);
}
END_TEST

START_TEST(only_a_first_run_may_fault)
{
	capture("struct one-block");

	const long first = launch_number("add_struct", 1);
	const long later = launch_number("add_struct", 2);
	struct run run = run_program(kept(SMALL "error=%ld:700", later), STRESS);

	assert_code(&run, "gpu-fault");
	run = run_program(kept(SMALL "error=%ld:700", first), STRESS);
	ck_assert_str_eq(text_at(loop_of(&run), "launches.0.role"), "not-replayed");
	ck_assert(json_is_true(at(loop_of(&run), "launches.1.stopped")));
	ck_assert_int_ne(run.status, 0);
}
END_TEST

START_TEST(a_run_without_a_usable_launch_is_inconclusive)
{
	capture("order");

	const struct run run = run_program(SMALL, "stress --replay saved -f json");

	assert_code(&run, "skipped");
	assert_status(run_program(SMALL, STRESS " -t copy"), 64);
}
END_TEST

START_TEST(a_multiprocessor_is_named_only_beyond_chance)
{
	struct bin bins[] = {{7, 4}, {8, 3}};
	struct looped_launch launch = {
		.blocks = 1, .placed_wrong_runs = 4, .sms_reached = 132, .wrong_by_sm = {bins, 2}};

	ck_assert_uint_eq(looped_launch_sm(&launch, 132), 7);
	launch.blocks = 64;
	ck_assert_uint_eq(looped_launch_sm(&launch, 132), UNKNOWN);
	launch.blocks = 1;
	launch.placed_wrong_runs = 7;
	ck_assert_uint_eq(looped_launch_sm(&launch, 132), UNKNOWN);
}
END_TEST

START_TEST(another_driver_gives_other_bits)
{
	capture("chain order");
	make_driver("next", "miscompile=0-4:neg:_Z5scaleILi3EEvPiPKi");

	const struct run run = run_program(SMALL, "drivers system next --rounds 1 " DRIVERS);

	assert_status(run, 1);
	assert_contains(run.out, "the outputs of scale<3>");
	assert_lacks(run.out, "the outputs of fill");
	assert_lacks(run.out, "the outputs of append");
}
END_TEST

START_TEST(a_slower_driver_names_its_kernels)
{
	capture("one-block");
	make_driver("old", "speed=0.002");
	make_driver("next", "speed=0.001");
	make_driver("brief", "speed=0.5");

	struct run run = run_program(SMALL, "drivers old next --rounds 3 " DRIVERS);

	assert_status(run, 1);
	assert_contains(run.out, "kernel-0 twice");
	assert_contains(run_program(SMALL, "drivers old --rounds 1 " DRIVERS).out, " 1 twice\n");
	/* A tenth of a microsecond more is within the timer's jitter. */
	run = run_program(SMALL, "drivers system brief --rounds 3 -f json " DRIVERS);

	const json_t *changes = at(run.json, "comparison.pairs.0.changes");

	ck_assert(json_is_false(at(changes, "kernel-0 twice.regression")));
}
END_TEST

START_TEST(compare_holds_saved_replays_against_each_other)
{
	static const char probe[] = "probe --replay saved --memory 64K -o";

	capture("chain order");
	assert_status(run_program(SMALL, "%s old.json", probe), 0);
	assert_status(run_program(SMALL "seed=5", "%s same.json", probe), 0);
	(void)run_program(SMALL "miscompile=0-4:neg:_Z5scaleILi3EEvPiPKi", "%s new.json", probe);
	(void)run_program(SMALL "bad-alu=1:int:5", "%s bad.json", probe);

	struct run run = run_program("", "compare old.json same.json -f json");

	assert_code(&run, NULL);
	assert_contains(run.out, "outputs of 2 of the program's 3 kernels");
	run = run_program("", "compare old.json new.json -f json");
	assert_code(&run, "wrong-data");
	assert_contains(run.out, "gives other outputs with new.json");
	run = run_program("", "compare old.json bad.json -f json");
	assert_code(&run, "wrong-data");
	assert_lacks(run.out, "other outputs");
}
END_TEST

START_TEST(a_like_card_decides_between_the_card_and_the_kernel)
{
	capture("chain");

	struct run run =
		run_program(SMALL "gpus=2 1/miscompile=4:neg:_Z5scaleILi3EEvPiPKi", STRESS);

	assert_code(&run, "wrong-data");
	assert_contains(run.out, "GPU 0, of the same model, repeats this launch exactly");
	run = run_program(SMALL "gpus=2 miscompile=4:neg:_Z5scaleILi3EEvPiPKi", STRESS);
	assert_code(&run, "wrong-data");
	assert_lacks(run.out, "repeats this launch exactly");
}
END_TEST

START_TEST(compare_does_not_blame_the_card_for_a_launch_under_stress)
{
	static const char miscompile[] = SMALL "miscompile=0-4:neg:_Z5scaleILi3EEvPiPKi";

	capture("chain");
	(void)run_shell("", "mkdir old new");
	assert_status(run_program(SMALL, "probe --replay saved --memory 64K -o old/probe.json"), 0);
	(void)run_program(miscompile, "probe --replay saved --memory 64K -o new/probe.json");
	assert_status(run_program(miscompile, STRESS " -o new/stress.json"), 1);
	assert_contains(run_program("", "compare old new -f json").out, "gives other outputs");
}
END_TEST

START_TEST(compare_times_a_kernel_only_with_the_same_launches)
{
	static const char probe[] = "probe --replay saved --memory 64K -o";

	capture("one-block");
	assert_status(run_program(SMALL, "%s old.json", probe), 0);
	assert_status(run_program(SMALL "speed=0.001", "%s slow.json", probe), 0);
	assert_status(run_shell("", "sed -E 's/(\"input_hash\": *\")/\\1f/' slow.json >other.json"),
		      0);

	struct run run = run_program("", "compare old.json slow.json -f json");

	assert_code(&run, "unclear");
	assert_contains(run.out, "far beyond the usual noise");
	run = run_program("", "compare old.json other.json -f json");
	assert_contains(run.out, "with the same launches");
	assert_lacks(run.out, "far beyond the usual noise");
}
END_TEST

TEST_MAIN(ONCE(a_sound_card_passes_and_counts_what_was_left_out),
	  ONCE(a_bad_unit_spoils_a_one_block_kernel),
	  ONCE(a_card_that_spoils_every_run_is_not_excused),
	  ONCE(a_fault_that_comes_with_heat_is_found),
	  ONCE(one_lost_run_fails_and_names_the_kernel),
	  ONCE(a_steady_difference_from_the_capture_fails),
	  EACH(a_comparison_that_did_not_run_is_no_pass, lost), ONCE(only_a_first_run_may_fault),
	  ONCE(a_run_without_a_usable_launch_is_inconclusive),
	  ONCE(a_multiprocessor_is_named_only_beyond_chance), ONCE(another_driver_gives_other_bits),
	  ONCE(a_slower_driver_names_its_kernels),
	  ONCE(compare_holds_saved_replays_against_each_other),
	  ONCE(a_like_card_decides_between_the_card_and_the_kernel),
	  ONCE(compare_does_not_blame_the_card_for_a_launch_under_stress),
	  ONCE(compare_times_a_kernel_only_with_the_same_launches))
