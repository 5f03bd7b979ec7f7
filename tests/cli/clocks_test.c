/* One card at several memory clocks. */
#include "support/saved_runs.h"

static void save_offset(int offset, const char *machine)
{
	save_runs("clocks", "desk", 1,
		  kept("memory-offset=%d memory-clock=%d %s", offset, 2000 + offset / 2, machine),
		  "check");
}

static void assert_first(const char *text, const char *answer, const char *later)
{
	assert_contains(text, answer);
	ck_assert_msg(!strstr(text, later) || strstr(text, answer) < strstr(text, later), "%.3000s",
		      text);
	assert_lacks(text, "no outlier among");
}

START_TEST(the_answer_comes_first_as_an_offset)
{
	static const char *const formats[] = {"text", "markdown", "html"};

	save_offset(0, "");
	save_offset(400, "");
	assert_contains(run_program("", "compare --fleet clocks").out,
			"all the way, to offset +400 (2200 MHz)");
	save_offset(800, "speed=0.92");
	for (size_t i = 0; i < ARRAY_LENGTH(formats); i++)
		assert_first(run_program("", "compare --fleet clocks -f %s", formats[i]).out,
			     "stops following the memory clock above offset +400", "1 GPU");

	const struct run run = run_program("", "compare --fleet clocks -f json");

	assert_code(&run, NULL);
	assert_contains(text_at(run.json, "reason"), "above offset +400 (2200 MHz)");
	ck_assert_double_eq(number_at(run.json, "comparison.clock_sweeps.0.follows_to_offset_mhz"),
			    400);
}
END_TEST

START_TEST(wrong_data_at_the_highest_offset_does_not_hide_the_answer)
{
	save_offset(0, "");
	save_offset(400, "");
	save_offset(800, "alias=12");

	const struct run run = run_program("", "compare --fleet clocks -f json");

	assert_code(&run, "wrong-data");
	assert_contains(text_at(run.json, "reason"),
			"above offset +400 (2200 MHz), and data is wrong at offset +800");
	ck_assert_str_eq(text_at(run.json, "comparison.actions.0.action"), "reconfigure");
	save_offset(0, "alias=12");
	ck_assert_str_eq(text_at(run_program("", "compare --fleet clocks -f json").json,
				 "comparison.actions.0.action"),
			 "return");
}
END_TEST

START_TEST(a_fleet_with_one_such_card_is_still_a_fleet)
{
	save_offset(0, "");
	save_offset(400, "");
	save_runs("clocks", "other", 1, "host=1", "check");

	const struct run run = run_program("", "compare --fleet clocks");

	assert_contains(run.out, "no outlier among 2 GPUs");
	assert_contains(run.out, "to offset +400");
}
END_TEST

TEST_MAIN(ONCE(the_answer_comes_first_as_an_offset),
	  ONCE(wrong_data_at_the_highest_offset_does_not_hide_the_answer),
	  ONCE(a_fleet_with_one_such_card_is_still_a_fleet))
