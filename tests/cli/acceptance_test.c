/* The README's recipe for accepting nodes: a standard check, and then compare --fleet. */
#include "support/saved_runs.h"

#define HOST "card=h100 gpus=4 noise=1 sms=2"
#define STANDARD "check --level standard --test "
#define RECEIVES "peer-speed=0:1:0.68 peer-speed=2:1:0.68 peer-speed=3:1:0.68 "

static const struct {
	const char *fault;
	const char *says;
	const char *action;
} slow_cards[] = {
	{"1/nvlink-speed=18062", "peer", "reseat"},
	{RECEIVES, "the links to it from 3 other GPUs", "reseat"},
	{"peer-speed=1:3:0.68", "its slowest link goes to GPU-", "reseat"},
	{"1/core-clock=780", "fp32 ran at", "retest"},
};

/* Its links slow the other cards' transfers too, and they must not be blamed for that. */
START_TEST(the_slow_card_alone_is_named)
{
	save_runs("runs", "node", 1, kept(HOST " %s", slow_cards[_i].fault),
		  STANDARD "copy,fp32,peer");

	const struct run run = run_program("", "compare --fleet runs -f json");

	assert_code(&run, "slow");
	assert_contains(text_at(run.json, "reason"), "GPU 1: ");
	assert_contains(text_at(run.json, "reason"), slow_cards[_i].says);
	ck_assert_uint_eq(count_at(run.json, "comparison.models.0.slow"), 1);
	ck_assert_uint_eq(count_at(run.json, "comparison.models.0.passed"), 3);
	ck_assert_str_eq(text_at(run.json, "comparison.actions.0.action"), slow_cards[_i].action);
}
END_TEST

/* The smallest simulated card, whose launches are too short to fill its arithmetic units. */
START_TEST(slow_arithmetic_shows_in_short_launches_too)
{
	save_runs("runs", "node", 1, "gpus=3 sms=2 1/core-clock=780", STANDARD "copy,fp32,fp64");

	const struct run run = run_program("", "compare --fleet runs -f json");

	assert_code(&run, "slow");
	assert_contains(text_at(run.json, "reason"), "GPU 1: fp");
}
END_TEST

START_TEST(a_check_times_the_host_links_in_turn)
{
	const struct run run =
		run_program("mem=128K l2=8K gpus=2", STANDARD "host-transfer -f json");

	assert_code(&run, NULL);
	ck_assert_str_eq(text_at(run.json, "gpus.1.results.h2d.flags.0"), "in-turn");
	ck_assert_str_eq(text_at(run.json, "gpus.1.results.d2h.flags.0"), "in-turn");
}
END_TEST

static const struct {
	const char *machine;
	const char *command;
	const char *says;
	const char *action;
} partial_fleets[] = {
	{"gpus=3", "check -t random", "its arithmetic was not tested", "retest"},
	{"gpus=3 mig=2", "check", "a MIG slice", "reconfigure"},
};

START_TEST(what_every_card_lacks_is_still_named)
{
	save_runs("runs", "node", 1, partial_fleets[_i].machine, partial_fleets[_i].command);

	const struct run run = run_program("", "compare --fleet runs -f json");

	assert_code(&run, "partial");
	assert_contains(text_at(run.json, "reason"), partial_fleets[_i].says);
	ck_assert_uint_eq(length_at(run.json, "comparison.findings"), 3);
	ck_assert_str_eq(text_at(run.json, "comparison.actions.0.action"),
			 partial_fleets[_i].action);
}
END_TEST

TEST_MAIN(EACH(the_slow_card_alone_is_named, slow_cards),
	  ONCE(slow_arithmetic_shows_in_short_launches_too),
	  ONCE(a_check_times_the_host_links_in_turn),
	  EACH(what_every_card_lacks_is_still_named, partial_fleets))
