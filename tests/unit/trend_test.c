/* What is a trend in a card's history, and what only looks like one. */
#include <math.h>
#include <stdlib.h>

#include "support/fleet_year.h"
#include "support/made_history.h"
#include "support/suite.h"

enum { WEEKS = 8, CARD = 1 };

#define CORRECTED CONDITION_LIFETIME_ECC_CORRECTED
#define REPLAYS CONDITION_LINK_REPLAYS

/* Only CARD has a trend, with this in its reason; or with NULL, no card has. Frees the history. */
static void assert_trend(struct made_history *history, const char *reason)
{
	const struct comparison *comparison = history_judge(history);
	const struct trend *trend = comparison->trends.items;

	ck_assert_msg(comparison->trends.count == (reason != NULL), "%d trends: %s",
		      (int)comparison->trends.count, trend ? trend->reason : "");
	if (trend && reason) {
		assert_contains(trend->reason, reason);
		ck_assert_uint_eq(card_number(comparison->cards.items[trend->card].uuid), CARD);
	}
	history_free(history);
}

static const struct {
	enum condition counter;
	double values[WEEKS];
	const char *reason;
	double peers_weekly;
} counts[] = {
	{CORRECTED,
	 {10, 50, 250, 1250, 6250, 31250, 156250, 781250},
	 "corrected ECC errors rose from 10 to 781250 between 2026-01-05 and 2026-02-23"},
	{CORRECTED, {10, NAN, NAN, NAN, NAN, NAN, NAN, 781250}, "from 10 to 781250"},
	{CORRECTED, {1, 2, 4, 8, 16, 32, 64, 128}, "to 128"},
	{CORRECTED, {0, 0, 0, 0, 0, 0, 60, 150}, "from 0 to 150 between 2026-02-09"},
	{CORRECTED, {0, 200, 400, 600, 800, 1000, 1200, 1400}, "from 0 to 1400"},
	{CORRECTED, {0, 200, 400, 600, 800, 1000, 1200, 1400}, NULL, 100},
	{CORRECTED, {0, 20, 40, 60, 80, 100, 120, 140}, NULL},
	{CORRECTED, {9000, 9000, 9000, 9001, 9001, 9001, 9002, 9002}, NULL},
	{CORRECTED, {0, 0, 0, 0, 300, 300, 301, 301}, NULL},
	/* A count that is unreadable, misread or cleared. */
	{CORRECTED, {9000, 9000, 0, 0, 9000, 9000, 9000, 9000}, NULL},
	{CORRECTED, {10, 10, 10, 4e9, 10, 11, 11, 11}, NULL},
	{CORRECTED, {9000, 9000, 9000, 0, 0, 1, 1, 2}, NULL},
	{CORRECTED, {1e6, 1e6, 0, 0, 0, 100, 900, 5000}, "summed over resets"},
	{CORRECTED, {10, 50, 250, 1250, 6250, 31250, 0, 0}, "from 10 to 31250"},
	{CONDITION_ECC_UNCORRECTED, {0, 0, 0, 1, 1, 1, 1, 1}, NULL},
	{CONDITION_ECC_UNCORRECTED, {0, 0, 1, 1, 2, 2, 3, 3}, "uncorrectable ECC errors rose"},
	{CONDITION_REMAPPED_ROWS, {5, 5, 5, 5, 6, 6, 6, 6}, NULL},
	{CONDITION_REMAPPED_ROWS, {0, 0, 1, 1, 1, 2, 2, 3}, "remapped rows rose from 0 to 3"},
	{CONDITION_RETIRED_PAGES, {0, 0, 0, 0, 0, 0, 0, 9}, "retired pages rose from 0 to 9"},
	/* The counters of links start again with the driver. */
	{REPLAYS, {30, 60, 90, 10, 40, 70, 5, 35}, NULL},
	{REPLAYS, {5000, 5000, 5000, 0, 0, 0, 2, 2}, NULL},
	{REPLAYS, {0, 9000, 30000, 30000, 30000, 30000, 30000, 30000}, NULL},
	{REPLAYS, {0, 0, 0, 900, 800, 700, 600, 500}, "PCIe replays rose from 0 to 3500"},
	{CONDITION_NVLINK_CRC_ERRORS, {0, 0, 3, 30, 300, 0, 2000, 9000}, "NVLink CRC errors rose"},
	{CONDITION_NVLINK_CRC_ERRORS, {0, 900, 1800, 2700, 3600, 4500, 5400, 6300}, NULL, 600},
	{CONDITION_NVLINK_RETRIES, {0, 0, 0, 18, 18, 18, 36, 36}, NULL},
	{CONDITION_NVLINK_RETRIES, {0, 0, 0, 0, 0, 80, 200, 500}, "NVLink replays and recoveries"},
};

static struct made_history history_of_counts(size_t row)
{
	struct made_history history = history_make(2, 4, WEEKS);

	for (uint64_t card = 0; card < history.cards; card++)
		for (uint64_t week = 0; week < WEEKS; week++)
			history_run(&history, card, week)->conditions[counts[row].counter] =
				card == CARD ? counts[row].values[week]
					     : counts[row].peers_weekly * (double)week;
	return history;
}

START_TEST(counts_are_judged_by_their_growth)
{
	struct made_history history = history_of_counts((size_t)_i);

	assert_trend(&history, counts[_i].reason);
}
END_TEST

START_TEST(ecc_errors_follow_a_card_and_link_errors_stay_with_its_old_slot)
{
	struct made_history history = history_of_counts(0);

	for (uint64_t week = 0; week < 5; week++)
		history_run(&history, CARD, week)->conditions[REPLAYS] = 9000 * (double)week;
	history_swap(&history, CARD, 6, 5);
	assert_trend(&history, counts[0].reason);
}
END_TEST

START_TEST(errors_that_stopped_long_ago_are_no_trend)
{
	struct made_history history = history_make(1, 2, 30);

	for (uint64_t week = 0; week < history.weeks; week++)
		history_run(&history, CARD, week)->conditions[CORRECTED] =
			pow(5, fmin((double)week, 8));
	assert_trend(&history, NULL);
}
END_TEST

START_TEST(a_fleet_that_is_all_worn_is_no_background)
{
	struct made_history history = history_make(1, 8, WEEKS);

	for (uint64_t i = 0; i < history.cards * WEEKS; i++)
		history.runs[i].conditions[CORRECTED] = counts[0].values[i / history.cards];
	ck_assert_uint_eq(history_judge(&history)->trends.count, history.cards);
	history_free(&history);
}
END_TEST

/* What changes in the fifth week, besides the figures. */
enum event { NOTHING, DRIVER, OWN_DRIVER, MOVE, LEVEL, POWER, CLOCK, SIZE, LENGTH, ONE_DAY };

#define STEADY \
	{ \
		0, 0.4, 0.8, 1.2, 1.6, 2, 2.4, 2.8 \
	}
#define STEP(size) \
	{ \
		0, 0, 0, 0, size, size, size, size \
	}
#define WARMING \
	{ \
		0, 2, 4, 6, 8, 10, 12, 14 \
	}

static const struct level_case {
	uint64_t hosts;
	uint64_t gpus;
	bool is_heat;
	double own[WEEKS]; /* percent of the memory's speed, or degrees */
	double all[WEEKS];
	enum event event;
	const char *reason;
} levels[] = {
	{4, 8, false, STEADY, .reason = "slowed by 2.8% between 2026-01-05 and 2026-02-23"},
	{1, 2, false, STEADY, .reason = "slowed by 2.8%"},
	{2, 1, false, STEADY, .reason = "slowed by 2.8%"},
	{4, 8, false, STEP(2), .reason = "slowed by 2.0%"},
	{4, 8, false, STEP(0.5)},
	{4, 8, false, {0, 0, 0, 0, 0, 0, 0, 30}},
	{4, 8, false, {0, 0, 0, 0, 0, 20, 0, 30}},
	{4, 8, false, {-5, 0, 0, 0, 0, 0, 0, 0}},
	{4, 8, false, {0, 1, 2, 3, 4, 0, 0, 0}},
	{4, 8, false, {0, 0, 0, 0, 2, 1.6, 1.2, 0.8}},
	{4, 8, false, {0, 0.4, 0.8, 25, 1.6, 2, 2.4, 2.8}, .reason = "slowed by 2.8%"},
	{4, 8, false, STEADY, .event = ONE_DAY},
	{4, 8, false, {NAN, NAN, NAN, NAN, 0, 1, 2, 2.8}},
	/* A new driver, which makes all cards slower or hides a slow one by making all faster. */
	{4, 8, false, {0}, STEP(5), DRIVER},
	{2, 1, false, {0}, STEP(5), DRIVER},
	{4, 8, false, STEADY, STEP(-5), DRIVER, "slowed by 2.8%"},
	{4, 8, false, STEP(2.5), .event = OWN_DRIVER},
	{4, 8, false, STEADY, .event = MOVE, "slowed by 2.8%"},
	{4, 8, false, STEP(2.5), .event = LEVEL},
	{4, 8, false, STEP(2.5), .event = POWER},
	{4, 8, false, STEP(2.5), .event = CLOCK},
	{4, 8, false, STEP(2.5), .event = SIZE},
	{4, 8, true, WARMING, .reason = "temperature rose by 14 C"},
	{1, 2, true, WARMING, .reason = "temperature rose by 14 C"},
	/* Summer, and a winter that hides a failing fan. */
	{4, 8, true, {0}, WARMING},
	{2, 1, true, {0}, WARMING},
	{4, 8, true, WARMING, {14, 12, 10, 8, 6, 4, 2, 0}, .reason = "temperature rose by 14 C"},
	{4, 8, true, STEP(12), .event = MOVE},
	{4, 8, true, STEP(12), .event = LENGTH},
};

static void apply_event(struct summary *run, enum event event, bool is_own)
{
	if (event == DRIVER || (is_own && event == OWN_DRIVER))
		run->driver = "999.1";
	if (!is_own)
		return;
	run->work = event == LEVEL ? "check quick" : run->work;
	run->conditions[CONDITION_POWER_LIMIT] *= event == POWER ? 0.95 : 1;
	run->conditions[CONDITION_MEMORY_CLOCK] *= event == CLOCK ? 0.975 : 1;
	run->conditions[CONDITION_TESTED_BYTES] *= event == SIZE ? 0.6 : 1;
	run->conditions[CONDITION_LOAD_SECONDS] += event == LENGTH ? 3600 : 0;
}

static void change_run(struct made_history *history, const struct level_case *row, uint64_t card,
		       uint64_t week)
{
	struct summary *run = history_run(history, card, week);
	const double own = card == CARD ? row->own[week] : 0;

	if (row->is_heat) {
		warm_up(run, own + row->all[week]);
	} else {
		slow_down(run, BOTTLENECK_MEMORY, own);
		slow_down(run, BOTTLENECK_MEMORY, row->all[week]);
	}
	run->uuid = isnan(own) ? NULL : run->uuid;
	if (week >= WEEKS / 2)
		apply_event(run, row->event, card == CARD);
	if (row->event == ONE_DAY)
		history_set_day(history, run, 0.1 * (double)week);
}

START_TEST(rates_and_temperatures_are_judged_against_what_all_share)
{
	struct made_history history = history_make(levels[_i].hosts, levels[_i].gpus, WEEKS);

	for (uint64_t week = 0; week < WEEKS; week++)
		for (uint64_t card = 0; card < history.cards; card++)
			change_run(&history, &levels[_i], card, week);
	if (levels[_i].event == MOVE)
		history_swap(&history, CARD, 20, WEEKS / 2);
	assert_trend(&history, levels[_i].reason);
}
END_TEST

/* Its cards are flagged only for far more than one card would be, and the host is named. */
START_TEST(a_host_that_warms_is_told_from_its_cards)
{
	struct made_history history = history_make(4, 4, WEEKS);

	for (uint64_t week = WEEKS / 2; week < WEEKS; week++)
		for (uint64_t card = 0; card < 2 * history.gpus; card++)
			warm_up(history_run(&history, card, week),
				card < history.gpus ? 30 : _i * 10);

	const struct comparison *comparison = history_judge(&history);

	ck_assert_uint_eq(comparison->trends.count, history.gpus);
	LIST_EACH(const struct trend, trend, comparison->trends)
		assert_contains(trend->reason, "as on most cards of its host");
	history_free(&history);
}
END_TEST

START_TEST(two_drivers_that_give_way_to_a_third_blame_no_card)
{
	struct made_history history = history_make(16, 1, 16);

	for (uint64_t card = 0; card < history.cards; card++)
		for (uint64_t week = 0; week < history.weeks; week++) {
			struct summary *run = history_run(&history, card, week);
			const bool is_fast = card < 5 && week < WEEKS;

			run->driver = week >= WEEKS ? "590.1" : is_fast ? "570.1" : "580.1";
			slow_down(run, BOTTLENECK_MEMORY, is_fast ? 0 : 2.5);
		}
	assert_trend(&history, NULL);
}
END_TEST

static const struct {
	const char *name;
	double percent;
	const char *reason;
} lone_results[] = {
	{"copy", 1.2, NULL}, {"copy", 2, "copy slowed"},  {"verify", 1.2, "verify slowed"},
	{"fp32", 6, NULL},   {"fp32", 10, "fp32 slowed"}, {"h2d", 40, "h2d slowed"},
};

START_TEST(one_result_alone_must_fall_further)
{
	struct made_history history = history_make(1, 8, WEEKS);

	for (uint64_t week = WEEKS / 2; week < WEEKS; week++)
		slow_rate(history_run(&history, CARD, week), lone_results[_i].name,
			  lone_results[_i].percent);
	assert_trend(&history, lone_results[_i].reason);
}
END_TEST

static const struct {
	uint64_t weeks;
	uint64_t slow_weeks; /* the last so many */
	const char *names[2];
	double percent;
	enum card_state state;
	enum bottleneck bottleneck; /* unless 0, the first name's in place of its own */
} late_losses[] = {
	{WEEKS, 1, {"l2-resident"}, 22, CARD_PASSED},
	{WEEKS, 4, {"l2-resident"}, 22, CARD_PASSED},
	{WEEKS, 1, {"h2d"}, 35, CARD_PASSED},
	{WEEKS, 5, {"l2-resident"}, 22, CARD_WARNED},
	{1, 1, {"l2-resident"}, 22, CARD_WARNED},
	{2, 2, {"h2d"}, 35, CARD_WARNED},
	{WEEKS, 1, {"l2-resident", "shared-resident"}, 22, CARD_WARNED},
	{WEEKS, 1, {"h2d", "d2h"}, 35, CARD_WARNED},
	{WEEKS, 1, {"l2-resident"}, 40, CARD_PASSED},
	{WEEKS, 1, {"l2-resident"}, 50, CARD_SLOW},
	{WEEKS, 1, {"h2d"}, 50, CARD_WARNED},
	{WEEKS, 5, {"l2-resident"}, 32, CARD_SLOW},
	{1, 1, {"l2-resident"}, 32, CARD_SLOW},
	{WEEKS, 1, {"l2-resident", "shared-resident"}, 32, CARD_SLOW},
	{WEEKS, 1, {"copy"}, 4, CARD_SLOW},
	{WEEKS, 1, {"fp32"}, 22, CARD_SLOW},
	{1, 1, {"fp32"}, 22, CARD_SLOW},
	{WEEKS, 1, {"l2-resident"}, 32, CARD_SLOW, BOTTLENECK_NVLINK},
	{WEEKS, 1, {"l2-resident"}, 22, CARD_SLOW, BOTTLENECK_NVLINK},
};

START_TEST(only_a_stray_brief_timing_waits_for_more_runs)
{
	struct made_history history = history_make(1, 8, late_losses[_i].weeks);
	const char *const *names = late_losses[_i].names;

	LIST_EACH(struct rate, rate, history.runs->rates)
		if (late_losses[_i].bottleneck && text_equal(rate->name, names[0]))
			rate->bottleneck = late_losses[_i].bottleneck;
	for (uint64_t week = history.weeks - late_losses[_i].slow_weeks; week < history.weeks;
	     week++)
		for (size_t i = 0; i < 2 && names[i]; i++)
			slow_rate(history_run(&history, CARD, week), names[i],
				  late_losses[_i].percent);
	ck_assert_int_eq(history_judge(&history)->cards.items[CARD].state, late_losses[_i].state);
	history_free(&history);
}
END_TEST

START_TEST(what_all_cards_lost_is_a_remark)
{
	struct made_history history = history_make(1, 8, WEEKS);

	for (uint64_t i = 0; i < history.cards * WEEKS; i++)
		slow_down(&history.runs[i], BOTTLENECK_MEMORY, levels[0].own[i / history.cards]);

	const text_list *remarks = &history_judge(&history)->remarks;

	ck_assert_uint_eq(remarks->count, 1);
	assert_contains(remarks->items[0], "slowed by 2.8% since their first records");
	assert_trend(&history, NULL);
}
END_TEST

START_TEST(a_long_history_is_thinned_and_keeps_its_ends)
{
	struct made_history history = history_make(1, 2, 200);

	for (uint64_t week = 0; week < history.weeks; week++)
		history_run(&history, CARD, week)->conditions[CORRECTED] = 1000 * (double)week;

	const struct trend *trend = history_judge(&history)->trends.items;

	ck_assert_uint_eq(trend->points.count, 60);
	ck_assert_double_eq(trend->points.items[0].value, 0);
	ck_assert_double_eq(trend->points.items[59].value, 199000);
	history_free(&history);
}
END_TEST

/* A slice of tests/release/trend_test.c. */
START_TEST(a_year_of_a_fleet)
{
	uint64_t state = 29;
	struct year_counts year = {0};
	uint64_t worn = 0;
	uint64_t found = 0;

	count_year(32, 8, _i ? YEAR_LASTING : YEAR_MEASURED, &state, &year);
	for (int kind = 0; kind < WEAR_KINDS; kind++) {
		worn += year.worn[kind];
		found += year.found[kind];
	}
	ck_assert_uint_eq(year.flagged, 0);
	ck_assert_uint_ge(worn, 10);
	ck_assert_uint_ge(10 * found, 9 * worn);
}
END_TEST

TEST_MAIN(EACH(counts_are_judged_by_their_growth, counts),
	  ONCE(ecc_errors_follow_a_card_and_link_errors_stay_with_its_old_slot),
	  ONCE(errors_that_stopped_long_ago_are_no_trend),
	  ONCE(a_fleet_that_is_all_worn_is_no_background),
	  EACH(rates_and_temperatures_are_judged_against_what_all_share, levels),
	  {a_host_that_warms_is_told_from_its_cards, 2},
	  ONCE(two_drivers_that_give_way_to_a_third_blame_no_card),
	  EACH(one_result_alone_must_fall_further, lone_results),
	  EACH(only_a_stray_brief_timing_waits_for_more_runs, late_losses),
	  ONCE(what_all_cards_lost_is_a_remark), ONCE(a_long_history_is_thinned_and_keeps_its_ends),
	  {a_year_of_a_fleet, 2})
