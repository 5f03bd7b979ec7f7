/* compare --fleet: the action for each finding, what clears it, and the list in each format. */
#include "base/text.h"
#include "support/fleet_runs.h"

static const struct {
	const char *machine;
	const char *code;
	const char *actions;
	bool lasts; /* through a later pass */
} faults[] = {
	{"1/" BAD_CELL, "wrong-data", "return a 1", true},
	{"1/" BAD_CELL " 1/remap=pending 1/link=4:4", "wrong-data", "return a 1", true},
	{"1/remap=failed", "remap", "return a 1", true},
	{"1/ecc-history=1 1/sram-threshold=1", "ecc", "return a 1", true},
	{"1/remap=pending 1/link=4:4", "remap", "reset a 1"},
	{"1/recovery=reset", "gpu-fault", "reset a 1"},
	{"1/ecc-uncorrected=1", "ecc", "reset a 1"},
	{"1/link=4:4 1/power-limit=100 1/default-power-limit=250", "link", "reseat a 1"},
	{"1/power-limit=100 1/default-power-limit=250", "outlier", "reconfigure a 1"},
	{"driver=570.86.10", "drift", "reconfigure a"},
	{"1/jobs=1", "busy", "retest a 1"},
	{"init-error=803", "driver-error", "retest a"},
	{"gpus=1", "missing", "retest a"},
	{"gpus=0", "missing", "retest a"},
};

START_TEST(each_fault_has_its_action_until_a_later_test_clears_it)
{
	save("b", 9, "host=2");
	save("a", 8, kept("host=1 %s", faults[_i].machine));
	assert_fleet("", faults[_i].code, faults[_i].actions);
	save("a", 1, "host=1");
	assert_fleet("", faults[_i].lasts ? faults[_i].code : NULL,
		     faults[_i].lasts ? faults[_i].actions : "");
}
END_TEST

START_TEST(a_card_is_not_returned_for_what_its_link_did)
{
	store(make_run("1/bad-link=50", "check -t host-transfer,int"), "a", 1);
	assert_fleet("", "wrong-data", "reseat a 1");
}
END_TEST

START_TEST(a_raised_memory_clock_excuses_only_the_memory)
{
	save("a", 2, "");
	save("a", 1, "memory-offset=500 0/flaky=500 1/bad-alu=1:fp32:3");
	assert_fleet("", "wrong-data", "return a 1; reconfigure a 0");
}
END_TEST

START_TEST(a_card_that_has_cooled_is_no_longer_watched)
{
	save("a", 2, "gpus=4 1/temp=84");
	assert_fleet("", "thermal", "watch a 1");
	save("a", 1, "gpus=4");
	assert_fleet("", NULL, "");
}
END_TEST

START_TEST(earlier_readings_do_not_stand_in_for_the_latest)
{
	save("a", 2, "");
	save("a", 1, "nvml=0");
	assert_fleet("", "unwatched", "retest a 0; retest a 1");
}
END_TEST

START_TEST(a_slow_link_is_reseated_and_a_slow_card_tested_again)
{
	static const char bench[] = "bench -t h2d,verify --passes 1";

	store(make_run("gpus=4 1/link=1:16 2/speed=0.8", bench), "a", 9);
	assert_fleet("", "slow", "reseat a 1; retest a 2");
	store(make_run("gpus=4", bench), "a", 8);

	const char *after_one = assert_fleet("", "slow", "retest a 2").out;

	assert_contains(after_one, "20.0% slower");
	assert_contains(after_one, "that was in an earlier run");
	store(make_run("gpus=4", bench), "a", 7);
	assert_fleet("", NULL, "");
}
END_TEST

START_TEST(only_a_run_that_would_have_seen_it_clears_a_fault)
{
	save("a", 9, "0/remap=pending");
	save("a", 8, "nvml=0");
	store(make_run("", "probe -t wrap-loop"), "a", 7);
	save("a", 6, "jobs=1");

	struct run run = fleet("");

	assert_code(&run, "remap");
	save("a", 5, "");
	run = assert_fleet("", NULL, "");
	ck_assert_str_eq(text_at(run.json, "comparison.cards.0.cleared.0"), "remap");

	store(make_run("0/xid=119", "check -t march,fp32"), "a", 4);
	save("a", 3, "");
	run = assert_fleet("", "gpu-fault", "retest a 0");
	assert_contains(text_at(run.json, "reason"), "no later run has repeated that test");
	store(make_run("", "check -t march,fp32"), "a", 2);
	assert_fleet("", NULL, "");
}
END_TEST

START_TEST(a_failure_that_keeps_coming_back_is_watched)
{
	for (int day = 4; day > 0; day--)
		save("a", day, day % 2 == 0 ? "1/recovery=reset" : "");

	const struct run run = assert_fleet("", "trend", "watch a 1");

	assert_contains(text_at(run.json, "reason"), "recovered 2 times");
}
END_TEST

START_TEST(a_host_that_lacked_a_card_is_cleared_only_by_more_cards)
{
	store(make_run("gpus=1", CHECK " --expect-gpus 2"), "a", 3);
	save("a", 2, "gpus=1");
	assert_fleet("", "missing", "retest a");
	save("a", 1, "");
	assert_fleet("", NULL, "");
}
END_TEST

START_TEST(an_nvlink_is_down_until_it_is_seen_up)
{
	save("a", 3, "nvlinks=4");
	save("a", 2, "nvlinks=4 1/nvlink-down=1");
	assert_fleet("", "gpu-fault", "reseat a 1");
	save("a", 1, "nvlinks=4");
	assert_fleet("", NULL, "");
	/* The next host has no NVLinks to give it. */
	save("b", 0, "nvlinks=4 peers=pcie");
	assert_fleet("", NULL, "");
}
END_TEST

START_TEST(a_broken_limit_holds_until_the_same_test_meets_it)
{
	save("a", 2, "temp=72");
	assert_fleet("--require 'temperature<=70'", "limit", "retest a 0; retest a 1");
	save("a", 1, "temp=65");
	assert_fleet("--require 'temperature<=70'", NULL, "");
}
END_TEST

static size_t count_in(const char *text, const char *part)
{
	size_t count = 0;

	for (text = strstr(text, part); text; text = strstr(text + 1, part))
		count++;
	return count;
}

START_TEST(the_list_comes_first_in_every_format)
{
	static const char *const formats[][2] = {
		{"text", "\nGPUs"},	     {"markdown", "All findings"},
		{"html", "All findings"},    {"json", "\"findings\""},
		{"csv", "\nrate,"},	     {"prometheus", "gpumemstress_run_"},
		{"junit", "name=\"verdict"}, {"nagios", "reconfigure d"},
	};
	const char *serial = text_at(save("a", 1, "host=1 1/" BAD_CELL), "gpus.1.serial");

	save("b", 1, "host=2 0/temp=84");
	save("c", 1, "host=3");
	save("d", 1, "host=4 driver=570.86.10");
	save("e", 1, "host=5 driver=570.86.10");
	write_text("runs/f.json", "{");

	const struct run run =
		assert_fleet("-o saved.json", "wrong-data",
			     "return a 1; reconfigure d; reconfigure e; retest -; watch b 0");

	ck_assert_uint_eq(length_at(run.json, "comparison.actions.1.uuids"), 2);
	for (size_t i = 0; i < ARRAY_LENGTH(formats); i++) {
		const char *out = run_program("", "report saved.json -f %s", formats[i][0]).out;

		assert_contains(out, formats[i][1]);

		const char *head = kept("%.*s", (int)(strstr(out, formats[i][1]) - out), out);

		assert_contains(head, "return");
		assert_contains(head, serial);
		/* Once as an action, once as a finding, and on a page among the further warnings.
		 */
		if (i < 3)
			ck_assert_uint_le(count_in(out, "driver 570.86.10"), 3);
	}
}
END_TEST

START_TEST(a_hosts_row_hides_no_other_finding_of_a_card)
{
	save("a", 1, "gpus=3 host=1");
	save("b", 1, "gpus=3 host=2 driver=570.86.10 2/temp=84");

	const struct run run = assert_fleet("", "thermal", "reconfigure b 2; reconfigure b");

	assert_contains(text_at(run.json, "comparison.actions.0.reason"), "; also thermal");
}
END_TEST

START_TEST(a_page_leaves_no_finding_out)
{
	const char *machine = "gpus=12";

	for (int gpu = 0; gpu < 12; gpu++)
		machine = kept("%s %d/ecc-history=%d", machine, gpu, 101 + gpu);
	save("a", 1, machine);

	const char *page = run_program("", "compare --fleet runs -f html").out;

	assert_contains(strstr(page, "All findings"), "112 uncorrectable");
	assert_lacks(page, "--format json");
}
END_TEST

START_TEST(warned_cards_are_not_counted_as_passed)
{
	save("a", 1, "gpus=4 1/temp=84");

	const struct run run =
		assert_fleet("-o all.txt -o all.csv -o all.prom", "thermal", "watch a 1");

	assert_status(run, 0);
	ck_assert_str_eq(text_at(run.json, "comparison.cards.1.state"), "warned");
	assert_contains(read_text("all.txt"), "3 passed, 1 warned, 0 failed");
	ck_assert_uint_eq(count_in(read_text("all.csv"), ",passed,"), 3);
	assert_contains(read_text("all.prom"), "state=\"passed\"} 3\n");
	assert_contains(read_text("all.prom"), "state=\"warned\"} 1\n");
	assert_status(fleet("--strict"), 1);
}
END_TEST

START_TEST(a_strict_run_makes_a_fleet_strict_until_it_is_cleared)
{
	save("b", 40, "host=2");
	store(make_run("0/temp=104", CHECK " --strict"), "a", 2);
	assert_status(fleet(""), 1);
	save("a", 1, "");
	assert_status(assert_fleet("", "stale", "retest b"), 0);
}
END_TEST

START_TEST(old_against_new_can_be_strict)
{
	save("a", 2, "");
	save("a", 1, "link=4:16 temp=104");
	assert_status(run_program("", "compare runs/a-2.json runs/a-1.json"), 0);
	assert_status(run_program("", "compare runs/a-2.json runs/a-1.json --strict"), 1);
}
END_TEST

START_TEST(a_table_and_its_chart_give_one_limit)
{
	store(make_run("gpus=4 1/link=4:8", "bench -t h2d --passes 1"), "a", 1);

	const struct run run = fleet("-o all.html");
	const char *limit =
		kept("%.2f", number_at(run.json, "comparison.models.0.rates.0.scatter.limit"));

	assert_contains(read_text("all.html"), kept(">%s</td>", limit));
	assert_contains(read_text("all.html"), kept("limit %s", limit));
}
END_TEST

TEST_MAIN(EACH(each_fault_has_its_action_until_a_later_test_clears_it, faults),
	  ONCE(a_card_is_not_returned_for_what_its_link_did),
	  ONCE(a_raised_memory_clock_excuses_only_the_memory),
	  ONCE(a_card_that_has_cooled_is_no_longer_watched),
	  ONCE(earlier_readings_do_not_stand_in_for_the_latest),
	  ONCE(a_slow_link_is_reseated_and_a_slow_card_tested_again),
	  ONCE(only_a_run_that_would_have_seen_it_clears_a_fault),
	  ONCE(a_failure_that_keeps_coming_back_is_watched),
	  ONCE(a_host_that_lacked_a_card_is_cleared_only_by_more_cards),
	  ONCE(an_nvlink_is_down_until_it_is_seen_up),
	  ONCE(a_broken_limit_holds_until_the_same_test_meets_it),
	  ONCE(the_list_comes_first_in_every_format),
	  ONCE(a_hosts_row_hides_no_other_finding_of_a_card), ONCE(a_page_leaves_no_finding_out),
	  ONCE(warned_cards_are_not_counted_as_passed),
	  ONCE(a_strict_run_makes_a_fleet_strict_until_it_is_cleared),
	  ONCE(old_against_new_can_be_strict), ONCE(a_table_and_its_chart_give_one_limit))
