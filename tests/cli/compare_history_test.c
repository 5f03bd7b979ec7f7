/* compare --fleet on weeks of saved records. tests/unit/trend_test.c has the rules' own cases. */
#include <math.h>
#include <time.h>

#include "base/units.h"
#include "support/saved_runs.h"

enum { WEEKS = 8 };

/* The last week is the present one. */
static void save_week(int week, const char *machine)
{
	const char *folder = kept("week%d", week);
	const time_t then = time(NULL) - (time_t)(WEEKS - 1 - week) * 7 * SECONDS_PER_DAY;
	struct tm date;
	char day[16];

	ck_assert(gmtime_r(&then, &date) && strftime(day, sizeof(day), "%F", &date));
	save_runs(folder, "node", 1, kept("gpus=3 ecc=1 %s", machine), "check -t random,int");
	edit_file(kept("%s/node-0.json", folder),
		  kept("s/(\"started\": \")[^\"]*/\\1%sT00:00:00Z/", day));
}

START_TEST(worn_cards_are_warned_of_and_drawn)
{
	for (int week = 0; week < WEEKS; week++)
		save_week(week, kept("0/ecc-corrected=%.0f 1/speed=%g", 10 * pow(5, week),
				     1 - 0.004 * week));

	const struct run run = run_program("", "compare --fleet week? -f json -o fleet.json");

	assert_code(&run, "trend");
	ck_assert_uint_eq(length_at(run.json, "comparison.trends"), 2);
	ck_assert_str_eq(text_at(run.json, "comparison.actions.1.action"), "watch");
	assert_contains(text_at(run.json, "comparison.trends.0.reason"), "from 10 to 781250");
	assert_contains(text_at(run.json, "comparison.trends.1.reason"), "slowed by 2.");
	ck_assert_uint_eq(length_at(run.json, "comparison.trends.1.points"), WEEKS);

	static const char *const shown[][2] = {
		{"html", "<b>corrected ECC errors</b>"},
		{"html", "had it changed as its peers did"},
		{"text", "10, 50, 250"},
		{"markdown", "156250, 781250"},
		{"csv", ",781250,0"},
		{"prometheus", "code=\"trend\"}"},
	};

	for (size_t i = 0; i < ARRAY_LENGTH(shown); i++) {
		const struct run report = run_program("", "report fleet.json -f %s", shown[i][0]);

		assert_contains(report.out, shown[i][1]);
	}
}
END_TEST

TEST_MAIN(ONCE(worn_cards_are_warned_of_and_drawn))
