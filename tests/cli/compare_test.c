/* The compare command, old against new. */
#include "support/saved_runs.h"

#define VERIFY "comparison.pairs.0.changes.verify"
#define STUCK "stuck=0x1b18:37:1 stuck=0x1b18:38:0 stuck=0x2b18:3:1 stuck=0x3b18:4:0"

static struct run compare(const char *options)
{
	return run_program("", "compare old new -f json %s", options);
}

START_TEST(a_slowdown_beyond_the_threshold_is_a_regression)
{
	save_runs("old", "a", 3, "", "check");
	save_runs("new", "a", 3, "speed=0.95 driver=595.45.04", "check");

	struct run run = compare("");

	assert_code(&run, "regression");
	ck_assert_double_eq_tol(number_at(run.json, VERIFY ".percent"), -5, 0.1);
	ck_assert_double_lt(number_at(run.json, VERIFY ".high_percent"), -4.5);
	ck_assert_str_eq(text_at(run.json, "comparison.sides.1.driver"), "595.45.04");
	ck_assert_uint_eq(length_at(run.json, "comparison.pairs.0.differences"), 0);
	ck_assert(json_is_true(at(run.json, "simulated")));
	assert_contains(run_program("", "compare old new").out, "slower: REGRESSION");

	run = compare("--threshold 6%");
	assert_code(&run, NULL);
	ck_assert_str_eq(text_at(run.json, VERIFY ".outcome"), "slower");
	run = run_program("", "compare new old old -f json");
	assert_code(&run, NULL);
	ck_assert_str_eq(text_at(run.json, "comparison.pairs.1.changes.verify.outcome"), "faster");
	run = run_program("", "compare old old/ -f json");
	ck_assert_str_eq(text_at(run.json, VERIFY ".outcome"), "no-difference");
}
END_TEST

START_TEST(one_slower_run_does_not_hide_a_regression)
{
	save_runs("old", "a", 8, "noise=0.5", "check");
	save_runs("new", "a", 7, "noise=0.5 speed=0.9", "check");

	struct run run = compare("");

	assert_code(&run, "regression");
	save_runs("new", "a", 1, "speed=0.6", "check");
	run = compare("");
	assert_code(&run, "regression");
	ck_assert_double_eq_tol(number_at(run.json, VERIFY ".percent"), -10, 0.5);
	run = run_program("", "compare old/ new -f json --threshold 20");
	assert_contains(run.out, "set aside as an outlier");
}
END_TEST

/* Every format tells the code, and those that have room why. */
static void assert_in_every_format(const char *code, const char *reason, int status)
{
	static const char *const formats[] = {"text",  "json",	 "csv",	 "markdown",  "html",
					      "junit", "nagios", "line", "prometheus"};

	for (size_t i = 0; i < ARRAY_LENGTH(formats); i++) {
		const struct run run = run_program("", "compare old new -f %s", formats[i]);

		assert_status(run, status + (strcmp(formats[i], "nagios") == 0));
		assert_contains(run.out, code);
		if (i + 2 < ARRAY_LENGTH(formats))
			assert_contains(run.out, reason);
	}
}

START_TEST(an_interval_that_holds_a_serious_loss_is_unclear)
{
	save_runs("old", "a", 3, "", "check");
	save_runs("new", "a", 2, "", "check");
	save_runs("new", "a", 1, "speed=0.9", "check");

	struct run run = compare("");

	assert_code(&run, "unclear");
	ck_assert_str_eq(text_at(run.json, VERIFY ".outcome"), "unclear");
	ck_assert_double_lt(number_at(run.json, VERIFY ".low_percent"), -9);
	ck_assert_double_ge(number_at(run.json, VERIFY ".high_percent"), 0);
	assert_in_every_format("unclear", "vary too much", 2);
	run = compare("--threshold 10");
	assert_code(&run, NULL);
}
END_TEST

START_TEST(a_result_that_the_new_side_lacks_is_named)
{
	save_runs("old", "a", 1, "", "bench -t verify,copy --passes 1");
	save_runs("new", "a", 1, "", "bench -t verify --passes 1");
	assert_in_every_format("unclear", "new lacks copy", 2);
	edit_file("new/a-0.json", "s/\"skipped\": \\[/&{\"name\": \"copy\", \"reason\": \"why\"}/");

	struct run run = compare("");

	ck_assert_str_eq(text_at(run.json, "comparison.pairs.0.changes.copy.outcome"), "missing");
	assert_contains(text_at(run.json, "reason"), "skipped since why");
	run = run_program("", "compare new old -f json");
	assert_code(&run, NULL);
}
END_TEST

START_TEST(a_gpu_that_the_new_side_lacks_is_named)
{
	save_runs("old", "a", 1, "gpus=2", "check");
	save_runs("new", "a", 1, "", "check");
	assert_in_every_format("missing", "GPU 1", 1);
	save_runs("new", "a", 1, "gpus=2", "check");

	const struct run run = compare("");

	assert_code(&run, "missing");
	assert_contains(text_at(run.json, "reason"), "is gone in a run of new/a-0.json");
}
END_TEST

static const struct {
	const char *old;
	const char *new;
	const char *code;
	const char *says;
} lesser_runs[] = {
	{"probe -t wrap-loop,const-negate", "probe -t wrap-loop", "unclear", "probe const-negate"},
	{"check", "probe -t wrap-loop", "not-comparable", "new lacks"},
	{"check", "check -m 8K", "unclear", "new tested only"},
	{"check", "check -t random,copy", "unclear", "lacks tests that old ran: int, "},
	{"check -t int,sfu,random", "check -t int,random", "unclear", "old ran: sfu"},
	{"check -t random", "check", NULL, "only new ran them: copy, int"},
	{"check", "check -d 0", "unclear", "is in old but not in new"},
};

START_TEST(less_evidence_is_no_pass)
{
	save_runs("old", "a", 1, "gpus=2", lesser_runs[_i].old);
	save_runs("new", "a", 1, "gpus=2", lesser_runs[_i].new);

	const struct run run = compare("");

	assert_code(&run, lesser_runs[_i].code);
	assert_contains(run.out, lesser_runs[_i].says);
}
END_TEST

START_TEST(an_old_fault_hides_none_with_another_cause)
{
	save_runs("old", "a", 1, "", "check --inject 8:1");
	save_runs("new", "a", 1, "", "check --inject 8:1");
	edit_file("old/a-0.json", "s/\"cause\": .*/\"cause\": \"transient\",/; s/$/ /");
	edit_file("new/a-0.json", "s/\"cause\": .*/\"cause\": \"compiler\",/");

	const struct run run = compare("");

	assert_code(&run, "wrong-data");
	ck_assert_str_eq(text_at(find_difference(&run, "cause"), "new"), "compiler");
}
END_TEST

START_TEST(copies_of_one_run_are_too_few)
{
	save_runs("old", "a", 3, "", "check");
	save_runs("new", "a", 1, "speed=0.5", "check");
	assert_status(run_shell("", "cp new/a-0.json new/b.json; cp new/b.json new/c.JSON"), 0);

	const struct run run = compare("");

	assert_code(&run, "unclear");
	ck_assert_uint_eq(count_at(run.json, VERIFY ".new.samples"), 1);
	ck_assert_double_eq_tol(number_at(run.json, VERIFY ".percent"), -50, 1);
	assert_contains(run.out, "copies of other runs that were given: 2");
	assert_contains(run.out, "drivers -o");
	assert_contains(text_at(run.json, "reason"), "takes 3 runs a side");
}
END_TEST

START_TEST(gpus_pair_by_uuid_whatever_their_index)
{
	save_runs("old", "a", 1, "gpus=2 1/speed=0.5", "check");
	save_runs("new", "a", 1, "gpus=2 1/speed=0.5", "check -d 1");
	edit_file("new/a-0.json", "s/^      \"index\": 1/\"index\": 0/");

	const struct run run = compare("");

	ck_assert_uint_eq(length_at(run.json, "comparison.pairs"), 1);
	ck_assert_double_eq_tol(number_at(run.json, VERIFY ".percent"), 0, 0.5);
	assert_contains(run.out, "is in old but not in new");
}
END_TEST

START_TEST(other_cards_of_a_model_are_taken_together)
{
	save_runs("old", "a", 1, "gpus=3", "check");
	save_runs("new", "b", 1, "gpus=3 host=1 speed=0.9", "check");

	const struct run run = compare("");

	assert_code(&run, "regression");
	ck_assert_uint_eq(count_at(run.json, VERIFY ".new.samples"), 3);
	assert_contains(text_at(run.json, "reason"), "but the card differs too");
}
END_TEST

static const struct {
	const char *machine;
	const char *command;
	const char *subject;
	const char *new;
	const char *code;
} unfair[] = {
	{"name=B host=1", "check", "model", "SIMULATED GPU B"},
	{"memory-clock=1500", "check", "memory clock", "1500 MHz", "unclear"},
	{"memory-offset=200", "check", "memory clock offset", "200 MHz"},
	{"ecc=1", "check", "ECC", "on"},
	{"", "check -m 64K", "memory tested", "64", "unclear"},
	{"", "check --jit-opt 0", "JIT level", "0"},
	{"", "bench -t dram --passes 1", "command", "bench", "unclear"},
};

START_TEST(unfair_comparisons_are_flagged)
{
	save_runs("old", "a", 1, "", "check");
	save_runs("new", "a", 1, unfair[_i].machine, unfair[_i].command);

	const struct run run = compare("");

	assert_code(&run, unfair[_i].code);
	assert_contains(text_at(find_difference(&run, unfair[_i].subject), "new"), unfair[_i].new);
	if (!unfair[_i].code)
		assert_contains(text_at(run.json, "reason"), "differs too");
}
END_TEST

static const struct {
	const char *old;
	const char *new;
	const char *command;
	const char *code;
	const char *says;
} faults[] = {
	{"", STUCK, "check", "wrong-data", "new fault"},
	{STUCK, "", "check", "unclear", "does not clear it"},
	{STUCK, "host=1", "check", NULL, "\"old\": \"wrong-data\""},
	{STUCK, STUCK, "check", "wrong-data", "both sides FAIL alike"},
	{"miscompile=2-4:neg", "miscompile=2-4:neg", "probe -t const-negate", NULL, "FAIL alike"},
	{"gpus=3 bad-peer=0:1:100", "gpus=3 bad-peer=0:1:100 drop-peer=1:0", "check -t peer",
	 "wrong-data", "only the new side has the link from GPU-"},
	/* Another row is withheld on each side. */
	{"stuck=0x1b18:37:1", "stuck=0x1b18:37:0", "check -t random --seed 1", "wrong-data",
	 "FAIL alike"},
	{STUCK, STUCK " remap=failed", "check", "remap", "new fault"},
	{STUCK, STUCK " stuck=0x1b18:50:1 stuck=0x2b18:51:0", "check", "wrong-data", "new fault"},
	{STUCK, STUCK " host=1", "check", "wrong-data", "new fault"},
	{"xid=48", "xid=95", "check", "ecc", "Xid 95"},
	{"", "ecc-rate=50", "check --duration 0.2s", "ecc-corrected", "new warning"},
	{"gpus=2", "gpus=0", "check", "missing", "is in old but not in new"},
	{"gpus=3", "gpus=2 host=1", "check", "missing", "fewer than old"},
	{"gpus=2", "host=1 name=B", "check", "not-comparable", "no model in common"},
	{STUCK, "remap=failed", "check", "remap", "new fault"},
	{"", "gpus=2 1/remap=failed", "check", "remap", "GPU 1: new fault"},
	{"gpus=2", "", "check --expect-gpus 2", "missing", "1 GPU found"},
	{"", "init-error=803", "check", "driver-error", "is in old but not in new"},
	{"", "crash=3", "check", "worker-died", "the worker"},
	{"jobs=1", "", "check", "not-comparable", "another compute job"},
	{"", "", "info", "no-proof", "tests nothing"},
	{"", "driver=595.45.04", "probe -t wrap-loop", NULL, "machine-code"},
	{"", "miscompile=2-4:neg", "probe -t const-negate", "wrong-data", "safe at level 1"},
	{"miscompile=4-4:neg", "miscompile=2-4:neg", "probe -t const-negate", "wrong-data",
	 "safe at level 3"},
};

START_TEST(faults_fail_and_new_ones_are_told_first)
{
	save_runs("old", "a", 1, faults[_i].old, faults[_i].command);
	save_runs("new", "a", 1, faults[_i].new, faults[_i].command);

	const struct run run = compare("");

	assert_code(&run, faults[_i].code);
	assert_contains(run.out, faults[_i].says);
}
END_TEST

START_TEST(bandwidth_stops_following_the_clock)
{
	save_runs("old", "a", 1, "", "check");
	save_runs("new", "a", 1, "memory-clock=2400 speed=0.92", "check");
	save_runs("new", "a", 1, "memory-clock=2200", "check");
	save_runs("new", "a", 1, "memory-clock=2100", "check");

	struct run run = compare("--threshold 50");

	ck_assert_uint_eq(length_at(run.json, "comparison.clock_sweeps.0.steps"), 4);
	ck_assert_double_eq(number_at(run.json, "comparison.clock_sweeps.0.follows_to_mhz"), 2200);
	save_runs("new", "a", 1, "memory-clock=2600 " STUCK, "check");
	run = run_program("", "compare --fleet old new");
	assert_contains(run.out, "stops following the memory clock above 2200 MHz");
	assert_contains(run.out, "WRONG DATA");
	assert_contains(run_program("", "compare old new/a-1.json").out, "all the way");
}
END_TEST

START_TEST(made_up_runs_never_mix_with_real_ones)
{
	save_runs("old", "a", 1, "", "check");
	edit_file("old/a-0.json", "s/\"simulated\": true/\"simulated\": false/");
	save_runs("new", "a", 1, "", _i ? "check --inject 0:1" : "check");
	if (_i)
		edit_file("new/a-0.json", "s/\"simulated\": true/\"simulated\": false/");

	struct run run = compare("");

	assert_code(&run, "not-comparable");
	run = compare("--fleet");
	assert_code(&run, "not-comparable");
}
END_TEST

START_TEST(what_is_no_run_is_named)
{
	save_runs("old", "a", 1, "", "check");
	save_runs("new", "a", 0, "", "check");

	struct run run = compare("");

	assert_code(&run, "bad-file");
	assert_contains(run.out, "new holds no record");
	assert_status(run_program("", "compare old old -o old/summary.json"), 0);
	assert_contains(run_program("", "compare old old").out, "earlier comparisons: 2");
	assert_contains(run_program("", "compare old old/summary.json").err, "itself a comparison");
	assert_status(run_shell("", "mkfifo new/pipe.json"), 0);
	run = compare("");
	assert_code(&run, "bad-file");
}
END_TEST

static const char *const misuses[] = {
	"compare",
	"compare one",
	"compare --fleet",
	"compare a b --expect-hosts x",
	"compare --fleet a --expect-hosts 'node[1-4]'",
	"compare --fleet a --expect-hosts 'x y'",
	"compare $(seq 65)",
	"drivers --rounds 0",
	"drivers --driver x",
	"drivers a:b",
	"drivers --test march",
};

START_TEST(bad_usage_is_refused)
{
	assert_status(run_program("", "%s", misuses[_i]), 64);
}
END_TEST

TEST_MAIN(ONCE(a_slowdown_beyond_the_threshold_is_a_regression),
	  ONCE(one_slower_run_does_not_hide_a_regression),
	  ONCE(an_interval_that_holds_a_serious_loss_is_unclear),
	  ONCE(a_result_that_the_new_side_lacks_is_named),
	  ONCE(a_gpu_that_the_new_side_lacks_is_named), EACH(less_evidence_is_no_pass, lesser_runs),
	  ONCE(an_old_fault_hides_none_with_another_cause), ONCE(copies_of_one_run_are_too_few),
	  ONCE(gpus_pair_by_uuid_whatever_their_index),
	  ONCE(other_cards_of_a_model_are_taken_together),
	  EACH(unfair_comparisons_are_flagged, unfair),
	  EACH(faults_fail_and_new_ones_are_told_first, faults),
	  ONCE(bandwidth_stops_following_the_clock), {made_up_runs_never_mix_with_real_ones, 2},
	  ONCE(what_is_no_run_is_named), EACH(bad_usage_is_refused, misuses))
