/* compare --fleet over time: where each card is now, and which dates it believes. */
#include "base/text.h"
#include "support/fleet_runs.h"

START_TEST(wrong_data_follows_a_card_to_its_next_host)
{
	const json_t *bad = at(save("secret", 9, "host=1 1/" BAD_CELL), "gpus.1");
	const json_t *good = at(save("b", 9, "host=2"), "gpus.0");

	store(with_card(make_run("host=2", CHECK), "gpus.0", bad), "b", 2);

	/* Until the first host has run again, nothing is known of its slot. */
	assert_fleet("", "wrong-data", "return b 0");
	store(with_card(make_run("host=1", CHECK), "gpus.1", good), "secret", 1);

	struct run run = assert_fleet("", "wrong-data", "return b 0");

	ck_assert(text_starts(text_at(run.json, "reason"), "b GPU 0: "));
	assert_contains(text_at(run.json, "reason"), "(as secret GPU 1 on ");
	ck_assert_str_eq(text_at(run.json, "comparison.actions.0.serial"), text_at(bad, "serial"));
	ck_assert_str_eq(text_at(run.json, "comparison.actions.0.pci"), text_at(good, "pci"));
	ck_assert_uint_eq(count_at(run.json, "comparison.gpus"), 4);
	run = fleet("--redact");
	assert_lacks(run.out, "secret");
	assert_lacks(run.out, text_at(bad, "serial"));
}
END_TEST

START_TEST(a_card_that_turns_up_elsewhere_or_again_is_not_lost)
{
	const json_t *card = at(save("a", 9, "host=1"), "gpus.1");

	save("b", 9, "host=2");
	save("a", 8, "host=1 gpus=1");
	assert_fleet("", "missing", "retest a 1; retest a");
	store(with_card(make_run("host=2", CHECK), "gpus.1", card), "b", 7);
	assert_fleet("", "missing", "retest a");
	save("a", 6, "host=1");
	save("b", 6, "host=2");
	assert_fleet("", NULL, "");
}
END_TEST

START_TEST(replacements_accuse_no_other_host_and_no_slot)
{
	save("a", 90, "host=1 driver=570.86.10 0/" BAD_CELL);
	save("b", 1, "host=2");
	save("a", 35, "host=3");
	/* The host has not yet run without the card for 30 days, however old the failure is. */
	save("a", 25, "host=3");

	struct run run = assert_fleet("", "wrong-data", "return -");

	assert_contains(text_at(run.json, "reason"), "has been replaced");
	ck_assert(json_is_true(at(run.json, "comparison.cards.0.replaced")) ||
		  json_is_true(at(run.json, "comparison.cards.1.replaced")));
	save("a", 1, "host=3");
	run = assert_fleet("", NULL, "");
	assert_contains(run.out, "2 cards, of which 1 had failed");
	save("c", 0, "host=1");
	assert_fleet("", "wrong-data", "return c 0");
}
END_TEST

START_TEST(machines_that_share_a_name_replace_no_card)
{
	save("a", 1.001, "host=1 1/link=4:4");
	save("a", 1, "host=2");
	save("b", 1, "host=3");
	assert_fleet("", "link", "reseat a 1");
}
END_TEST

START_TEST(a_card_whose_model_is_renamed_stays_one_card)
{
	save("a", 2, "name=Old 0/" BAD_CELL);
	save("a", 1, "name=New");

	const struct run run = assert_fleet("", "wrong-data", "return a 0");

	ck_assert_uint_eq(length_at(run.json, "comparison.models"), 1);
	ck_assert_uint_eq(length_at(run.json, "comparison.cards"), 2);
}
END_TEST

START_TEST(an_old_record_is_stale_and_shows_its_date)
{
	static const char *const formats[] = {"text", "markdown", "html", "csv", "nagios", "junit"};
	const char *date = kept("%.10s", text_at(save("a", 300, "host=1"), "started"));

	save("b", 29, "host=2");
	assert_status(assert_fleet("--expect-hosts a,b", "stale", "retest a"), 0);
	assert_status(fleet("--strict"), 1);
	assert_fleet("--max-age 301d", NULL, "");
	assert_fleet("--max-age 12h", "stale", "retest a; retest b");
	for (size_t i = 0; i < ARRAY_LENGTH(formats); i++)
		assert_contains(run_program("", "compare --fleet runs -f %s", formats[i]).out,
				date);
	assert_contains(run_program("", "compare --fleet runs --max-age 301d").out, date);
	assert_fleet("--max-age 43w", NULL, "");
	assert_fleet("--max-age '100 years'", NULL, "");
	assert_contains(fleet("--max-age 30").out, "--max-age is only 30.0 s");
	assert_status(fleet("--max-age 0"), 64);
	assert_status(run_program("", "compare runs runs --max-age 1d"), 64);

	/* None of these is a test of the memory. */
	store(make_run("host=1", "bench -t h2d --passes 1"), "a", 3);
	store(make_run("host=2", "bench -t h2d --passes 1"), "b", 3);
	save("a", 2, "host=1 jobs=1");
	store(make_run("host=1", "probe -t wrap-loop"), "a", 1);
	assert_fleet("", "stale", "retest a");
	save("a", 0, "host=1");
	save("b", -400, "host=2");
	assert_contains(assert_fleet("", "stale", "retest b").out, "in the future");
}
END_TEST

START_TEST(an_expected_host_whose_cards_have_all_moved_is_stale)
{
	save("a", 300, "host=1");
	save("b", 1, "host=1");
	assert_fleet("", NULL, "");
	assert_fleet("--expect-hosts a,b", "stale", "retest a");
}
END_TEST

/* Days ago: next year, and in the 1970s, as after a clock has lost its battery. */
static const double wrong_ages[] = {-400, 20000};

START_TEST(a_misdated_record_clears_nothing_and_is_not_cleared)
{
	const bool is_future = wrong_ages[_i] < 0;

	save("a", is_future ? 1 : wrong_ages[_i], "host=1 0/remap=pending");
	store(make_run("host=2 gpus=1", CHECK " --expect-gpus 2"), "b",
	      is_future ? 1 : wrong_ages[_i]);
	save("a", is_future ? wrong_ages[_i] : 1, "host=1");
	save("b", is_future ? wrong_ages[_i] : 1, "host=2");

	const struct run run = fleet("");

	assert_status(run, 1);
	ck_assert_str_eq(text_at(run.json, "comparison.actions.0.action"), "reset");
	assert_contains(run.out, "1 GPU found, 2 expected");
}
END_TEST

START_TEST(a_misdated_record_replaces_no_card)
{
	const bool is_future = wrong_ages[_i] < 0;

	save("a", is_future ? 1 : wrong_ages[_i], "host=1 0/" BAD_CELL);
	save("a", is_future ? wrong_ages[_i] : 1, "host=2");

	const struct run run = fleet("");

	assert_code(&run, "wrong-data");
	ck_assert_str_eq(text_at(run.json, "comparison.actions.0.host"), "a");
}
END_TEST

START_TEST(the_names_of_files_do_not_order_their_runs)
{
	const json_t *failed = save("a", 1, "0/remap=pending");
	json_t *passed = make_run("", CHECK);

	ck_assert(json_object_set(passed, "started", at(failed, "started")) == 0);
	ck_assert(json_object_set(passed, "host", at(failed, "host")) == 0);
	ck_assert(json_dump_file(passed, "runs/z.json", 0) == 0);
	assert_fleet("", "remap", "reset a 0");
}
END_TEST

START_TEST(a_number_that_another_card_has_is_not_given)
{
	const json_t *good = at(save("a", 2, "0/" BAD_CELL), "gpus.1");

	save("a", 1, "0/hidden=1 0/lost=1");

	const struct run run = assert_fleet("", "wrong-data", "return a; retest a");

	ck_assert_str_ne(text_at(run.json, "comparison.actions.0.pci"), text_at(good, "pci"));
}
END_TEST

/* Slurm's epilog tests the GPUs of one job in this way. */
START_TEST(a_card_that_was_tested_alone_keeps_its_number)
{
	const json_t *card = at(save("a", 2, ""), "gpus.1");
	const struct run alone = run_shell("mem=32K l2=4K sms=2 gpus=2 1/" BAD_CELL,
					   "CUDA_VISIBLE_DEVICES=%s gpumemstress " CHECK " -f json",
					   text_at(card, "uuid"));

	ck_assert_uint_eq(count_at(alone.json, "gpus.0.index"), 0);
	store(alone.json, "a", 1);
	assert_fleet("", "wrong-data", "return a 1");
}
END_TEST

START_TEST(bad_host_memory_stays_with_the_host)
{
	static const char transfer[] = "check -t copy,fp32,host-transfer";

	store(make_run("host=1 0/bad-host=64:3", transfer), "a", 3);
	assert_fleet("", "wrong-data", "retest a 0");
	store(make_run("host=1", transfer), "b", 2);
	store(make_run("host=2", transfer), "a", 1);
	assert_fleet("", "wrong-data", "retest a");
}
END_TEST

START_TEST(mig_neither_replaces_a_card_nor_loses_one)
{
	save("b", 1, "host=2");
	save("a", 5, "host=1");
	save("a", 4, "host=1 0/mig=2");
	assert_fleet("", "partial", "reconfigure a 0");
	save("a", 3, "host=1");
	ck_assert_uint_eq(count_at(assert_fleet("", NULL, "").json, "comparison.gpus"), 4);
}
END_TEST

START_TEST(wrong_data_on_a_slice_outlasts_the_slice)
{
	save("a", 90, "0/mig=2 0/stuck=0x9b8:37:1");
	save("a", 80, "");
	save("a", 1, "");
	assert_fleet("", "wrong-data", "return a 0");
}
END_TEST

TEST_MAIN(ONCE(wrong_data_follows_a_card_to_its_next_host),
	  ONCE(a_card_that_turns_up_elsewhere_or_again_is_not_lost),
	  ONCE(replacements_accuse_no_other_host_and_no_slot),
	  ONCE(machines_that_share_a_name_replace_no_card),
	  ONCE(a_card_whose_model_is_renamed_stays_one_card),
	  ONCE(an_old_record_is_stale_and_shows_its_date),
	  ONCE(an_expected_host_whose_cards_have_all_moved_is_stale),
	  EACH(a_misdated_record_clears_nothing_and_is_not_cleared, wrong_ages),
	  EACH(a_misdated_record_replaces_no_card, wrong_ages),
	  ONCE(the_names_of_files_do_not_order_their_runs),
	  ONCE(a_number_that_another_card_has_is_not_given),
	  ONCE(a_card_that_was_tested_alone_keeps_its_number),
	  ONCE(bad_host_memory_stays_with_the_host),
	  ONCE(mig_neither_replaces_a_card_nor_loses_one),
	  ONCE(wrong_data_on_a_slice_outlasts_the_slice))
