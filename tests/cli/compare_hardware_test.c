/* What compare and drivers say of a card that is slow, has lost a part, or fails. */
#include "support/saved_runs.h"

#define STUCK "stuck=0x1b18:37:1 stuck=0x1b18:38:0 stuck=0x2b18:3:1 stuck=0x3b18:4:0"
#define NVLINKS "gpus=2 peers=bridge"

static const struct {
	const char *old;
	const char *new;
	const char *code;
	const char *says;
} changes[] = {
	{"", "speed=0.7", "unclear", "30.0% slower with new, far beyond the usual noise"},
	{"", "speed=0.98", NULL, "too few runs to judge"},
	{"speed=0.7", "", NULL, "too few runs to judge"},
	{"", "sms=3", "missing", "multiprocessors: 3, where it had 4"},
	{"sms=3", "", NULL, "no new fault"},
	{"", "sms=3 host=1", "missing", "where another of its model has 4"},
	{"", "sms=3 host=1 name=B", NULL, "the model differs"},
	{"", "l2=4K", "missing", "L2 cache: 4.0 KiB"},
	{"", "bus=64:4000", "missing", "memory bus: 64, where it had 128"},
	{"", "mem=120K", "missing", "memory: 120.0 KiB"},
	{"", "mem=120K driver=595.45.04", NULL, "no new fault"},
	{"", "mem=112K ecc=1", NULL, "no new fault"},
	{"", "mem=112K host=1", "unclear", "memory: 112.0 KiB"},
	{"", "link=4:8 link-max=4:8", "unclear", "PCIe lanes: 8, where it had 16"},
	{NVLINKS, NVLINKS " nvlink-down=2", "missing", "NVLinks up: 16, where it had 18"},
	{"gpus=2", "gpus=2 peers=none", "missing", "lost peer access"},
};

/* Rates depend on the size that is tested, so that is the same on both sides. */
START_TEST(one_run_a_side_shows_a_loss)
{
	save_runs("old", "a", 1, changes[_i].old, "check -m 96K");
	save_runs("new", "a", 1, changes[_i].new, "check -m 96K");

	const struct run run = run_program("", "compare old new -f json");

	assert_code(&run, changes[_i].code);
	assert_contains(text_at(run.json, "reason"), changes[_i].says);
}
END_TEST

START_TEST(a_loss_in_the_one_check_among_benchmarks_is_shown)
{
	save_runs("old", "a", 3, "", "bench -t verify --passes 1");
	save_runs("new", "a", 3, "", "bench -t verify --passes 1");
	save_runs("old", "a", 1, "", "check");
	save_runs("new", "a", 1, "speed=0.7", "check");

	const struct run run = run_program("", "compare old new -f json");

	assert_code(&run, "unclear");
	ck_assert_str_eq(text_at(run.json, "comparison.pairs.0.changes.copy.outcome"), "unclear");
}
END_TEST

static const struct {
	const char *host;
	const char *machine;
	const char *command;
	const char *code;
	const char *says;
} odd_cards[] = {
	{"c", "host=2 sms=3", "check", "missing", "c GPU 0: multiprocessors: 3"},
	{"b", "host=1 mem=96K", "check", "missing", "where it had 128.0 KiB"},
	{"c", "host=2", "check -t random", "partial", "lacks tests that its peers ran: copy, int"},
};

START_TEST(a_fleet_names_a_card_that_has_less)
{
	save_runs("runs", "a", 1, "", "check");
	save_runs("runs", "b", 1, "host=1", "check");
	save_runs("runs", odd_cards[_i].host, 1, odd_cards[_i].machine, odd_cards[_i].command);

	const struct run run = run_program("", "compare --fleet runs -f json");

	assert_code(&run, odd_cards[_i].code);
	assert_contains(text_at(run.json, "reason"), odd_cards[_i].says);
	/* A test that a card lacks is not named again for its rate. */
	assert_lacks(run.out, "which its peers have");
}
END_TEST

START_TEST(a_bad_card_clears_and_accuses_no_driver)
{
	save_runs("sound", "a", 3, "", "check");
	save_runs("sound", "a", 1, "", "probe -t const-negate");
	save_runs("bad", "a", 1, "miscompile=2-4:neg", "probe -t const-negate");
	save_runs("bad", "a", 3, "speed=0.9", "check");
	save_runs("bad", "a", 1, STUCK, "check -t random");

	struct run run = run_program("", "compare sound bad -f json");

	assert_code(&run, "wrong-data");
	assert_lacks(run.out, "\"regression\": true");
	assert_lacks(run.out, "const-negate");
	run = run_program("", "compare bad sound -f json");
	assert_code(&run, "unclear");
	assert_lacks(run.out, "const-negate");
}
END_TEST

/* As a fault that begins once the first driver has had its turn. */
START_TEST(drivers_names_the_hardware)
{
	assert_status(run_shell("", "mkdir next && cp '%s' next",
				build_path("tests/sim/lib/libcuda.so.1")),
		      0);
	write_text("next/gpusim.conf", "bad-wire=3");

	const struct run run =
		run_program("mem=128K l2=8K", "drivers system next --rounds 1 -t verify --passes 1 "
					      "--programs 32 --seed 1 -f json");
	const json_t *findings = at(run.json, "comparison.findings");

	assert_code(&run, "wrong-data");
	assert_contains(text_at(run.json, "reason"), "the hardware failed in check");
	for (size_t i = 0; i < json_array_size(findings); i++) {
		assert_lacks(text_at(json_array_get(findings, i), "reason"), "miscompile");
		assert_lacks(text_at(json_array_get(findings, i), "reason"), "compiled wrongly");
	}
}
END_TEST

TEST_MAIN(EACH(one_run_a_side_shows_a_loss, changes),
	  ONCE(a_loss_in_the_one_check_among_benchmarks_is_shown),
	  EACH(a_fleet_names_a_card_that_has_less, odd_cards),
	  ONCE(a_bad_card_clears_and_accuses_no_driver), ONCE(drivers_names_the_hardware))
