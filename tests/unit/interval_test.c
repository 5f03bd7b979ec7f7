/* The statistics of two sides, against tables and made-up runs. For doc/statistics.md. */
#include <math.h>
#include <stdio.h>

#include "compare/bottleneck.h"
#include "compare/interval.h"
#include "compare/prediction.h"
#include "support/noise.h"
#include "support/suite.h"

/* From any printed table of Student's t, with both tails. */
static const struct {
	uint64_t degrees;
	double chance;
	double limit;
} student[] = {
	{1, 0.05, 12.706}, {2, 0.01, 9.925},   {3, 0.001, 12.924}, {4, 0.05, 2.776},
	{7, 0.01, 3.499},  {14, 0.001, 4.140}, {30, 0.05, 2.042},
};

START_TEST(the_limit_for_one_later_value_is_students)
{
	const uint64_t count = student[_i].degrees + 1;
	const double factor = prediction_factor(count, 1, 0, student[_i].chance / 2);

	ck_assert_double_eq_tol(factor / sqrt(1 + 1 / (double)count), student[_i].limit, 0.005);
}
END_TEST

static const uint64_t predictions[][3] = {{3, 3, 0}, {7, 8, 1}, {4, 12, 2}};

START_TEST(the_limit_for_several_is_passed_as_often_as_it_says)
{
	const uint64_t earlier = predictions[_i][0];
	const uint64_t later = predictions[_i][1];
	const double factor = prediction_factor(earlier, later, predictions[_i][2], 0.02);
	uint64_t state = 1;
	int passed = 0;

	for (int trial = 0; trial < 50000; trial++) {
		double sum = 0;
		double squares = 0;
		uint64_t above = 0;

		for (uint64_t i = 0; i < earlier; i++) {
			const double value = draw_normal(&state);

			sum += value;
			squares += value * value;
		}

		const double mean = sum / (double)earlier;
		const double deviation = sqrt((squares - sum * mean) / (double)(earlier - 1));

		for (uint64_t i = 0; i < later; i++)
			above += draw_normal(&state) > mean - factor * deviation;
		passed += above <= predictions[_i][2];
	}
	ck_assert_double_eq_tol(passed, 1000, 120);
}
END_TEST

enum { MOST_RUNS = 100, ROWS = 30, COMPARISONS = 2000 };

struct scenario {
	enum noise_kind kind;
	double noise_percent;
	uint64_t runs;
	enum bottleneck bottleneck;
	struct interval_cache cache;
	uint64_t state;
	double failures[2][MOST_RUNS]; /* a run's own, which strikes all of its rows */
};

static struct change weigh_row(struct scenario *setup, double speed)
{
	const struct loss_limits *bottleneck = &loss_limit_table[setup->bottleneck];
	struct change change = {.threshold_percent = 1,
				.serious_percent =
					fmax(1, bottleneck->drift) + bottleneck->serious};
	double values[2][MOST_RUNS];

	for (int side = 0; side < 2; side++)
		for (uint64_t run = 0; run < setup->runs; run++)
			values[side][run] =
				(side ? speed : 1) * setup->failures[side][run] *
				draw_noise(&setup->state, setup->kind, setup->noise_percent);
	judge_change(&setup->cache,
		     &(struct row_samples){{values[0], setup->runs}, {values[1], setup->runs}},
		     &change);
	return change;
}

static const double losses[] = {0.02, 0.05, 0.1};

/* In percent of the comparisons. */
struct shares {
	double alarms; /* these three are of equal sides, in any row */
	double differences;
	double unclear;
	double found[ARRAY_LENGTH(losses)]; /* these two are of a loss in one row */
	double missed[ARRAY_LENGTH(losses)];
};

static void compare_once(struct scenario *setup, struct shares *shares)
{
	const double share = 100.0 / COMPARISONS;
	bool has[OUTCOME_COUNT] = {false};
	bool alarms = false;

	for (int side = 0; side < 2; side++)
		for (uint64_t run = 0; run < setup->runs; run++)
			setup->failures[side][run] = draw_failure(&setup->state, setup->kind);
	for (int row = 0; row < ROWS; row++) {
		const struct change change = weigh_row(setup, 1);

		alarms |= change.regression;
		has[change.outcome] = true;
	}
	shares->alarms += share * alarms;
	shares->differences += share * (has[OUTCOME_FASTER] || has[OUTCOME_SLOWER]);
	shares->unclear += share * (has[OUTCOME_UNCLEAR] && !alarms);
	for (size_t i = 0; i < ARRAY_LENGTH(losses); i++) {
		const struct change change = weigh_row(setup, 1 - losses[i]);

		shares->found[i] += share * change.regression;
		shares->missed[i] +=
			share * (!change.regression && change.outcome != OUTCOME_UNCLEAR);
	}
}

static const struct {
	enum noise_kind kind;
	double percent;
	uint64_t runs;
	enum bottleneck bottleneck;
	double most_unclear;
	double least_found; /* of the 5% losses */
} settings[] = {
	{NOISE_NORMAL, 0.03, 3, BOTTLENECK_MEMORY, 0, 100},
	{NOISE_NORMAL, 0.5, 3, BOTTLENECK_MEMORY, 1, 15},
	{NOISE_NORMAL, 0.5, 5, BOTTLENECK_MEMORY, 0, 90},
	{NOISE_NORMAL, 0.5, 8, BOTTLENECK_MEMORY, 0, 99},
	{NOISE_HEAVY, 0.5, 3, BOTTLENECK_MEMORY, 70, 5},
	{NOISE_HEAVY, 0.5, 8, BOTTLENECK_MEMORY, 3, 85},
	{NOISE_OUTLIERS, 0.5, 3, BOTTLENECK_MEMORY, 30, 10},
	{NOISE_OUTLIERS, 0.5, 8, BOTTLENECK_MEMORY, 13, 85},
	{NOISE_NORMAL, 5, 3, BOTTLENECK_HOST, 1, 0},
	{NOISE_HEAVY, 5, 8, BOTTLENECK_HOST, 1, 0},
};

START_TEST(false_alarms_and_misses_are_rare)
{
	struct scenario setup = {settings[_i].kind,
				 settings[_i].percent,
				 settings[_i].runs,
				 settings[_i].bottleneck,
				 {ROWS},
				 2026};
	struct shares shares = {0};

	for (int comparison = 0; comparison < COMPARISONS; comparison++)
		compare_once(&setup, &shares);
	interval_cache_free(&setup.cache);
	printf("| %s, %g%%%s | %d | %.1f | %.1f |", noise_names[setup.kind], setup.noise_percent,
	       setup.bottleneck == BOTTLENECK_HOST ? ", host" : "", (int)setup.runs, shares.alarms,
	       shares.unclear);
	for (size_t i = 0; i < ARRAY_LENGTH(losses); i++)
		printf(" %.0f; %.1f |", shares.found[i], shares.missed[i]);
	printf("\n");
	ck_assert_double_le(shares.alarms, 1);
	ck_assert_double_le(shares.differences, 100 - CONFIDENCE_PERCENT + 0.5);
	ck_assert_double_le(shares.unclear, settings[_i].most_unclear);
	ck_assert_double_ge(shares.found[1] + 1e-6, settings[_i].least_found);
	if (setup.bottleneck == BOTTLENECK_MEMORY) {
		ck_assert_double_le(shares.missed[1], 3);
		ck_assert_double_le(shares.missed[2], 0.5);
	}
}
END_TEST

#define EIGHT(value) value, value, value, value, value, value, value, value
#define SEVEN(value) value, value, value, value, value, value, value

static const struct {
	double old[9]; /* both end at a zero */
	double new[9];
	double percent;
	enum change_outcome outcome;
	bool regression;
	enum unit unit;
	uint64_t gaps;
} changes[] = {
	{{100, 100, 100}, {100, 100, 100}, 0, OUTCOME_NO_DIFFERENCE},
	{{100, 100, 100}, {100.001, 100.001, 100.001}, 0.001, OUTCOME_NO_DIFFERENCE},
	{{100, 100, 100}, {99.5, 99.5, 99.5}, -0.5, OUTCOME_SLOWER},
	{{100, 100, 100}, {80, 80, 80}, -20, OUTCOME_SLOWER, true},
	{{100, 100, 100}, {125, 125, 125}, 25, OUTCOME_FASTER},
	{{100, 100}, {98, 98, 98}, -2, OUTCOME_TOO_FEW},
	{{100, 100}, {50, 50, 50}, -50, OUTCOME_UNCLEAR},
	{{100}, {200}, -50, OUTCOME_UNCLEAR, false, UNIT_NANOSECONDS},
	{{100, 100, 100}, {125, 125, 125}, -20, OUTCOME_SLOWER, true, UNIT_NANOSECONDS},
	{{100, 100, 100}, {80, 80, 80}, 25, OUTCOME_FASTER, false, UNIT_NANOSECONDS},
	/* An outlier, whichever way and on whichever side. */
	{{EIGHT(100)}, {SEVEN(90), 60}, -10, OUTCOME_SLOWER, true},
	{{EIGHT(100)}, {SEVEN(90), 140}, -10, OUTCOME_SLOWER, true},
	{{SEVEN(100), 60}, {EIGHT(90)}, -10, OUTCOME_SLOWER, true},
	{{SEVEN(100), 140}, {SEVEN(90), 100}, -10, OUTCOME_SLOWER, true},
	{{100, 100, 100}, {90, 90, 60}, -10, OUTCOME_SLOWER, true},
	{{EIGHT(100)}, {SEVEN(100), 60}, 0, OUTCOME_NO_DIFFERENCE},
	/* More of them than can be set aside. */
	{{100, 100, 60}, {90, 90, 90}, -10, OUTCOME_UNCLEAR},
	{{100, 100, 100}, {100, 100, 60}, 0, OUTCOME_UNCLEAR},
	{{EIGHT(100)}, {100, 100, 100, 100, 100, 100, 60, 60}, 0, OUTCOME_UNCLEAR},
	{{100, 100, 100}, {99.5, 99.5, 60}, -0.5, OUTCOME_UNCLEAR},
	/* Runs without a value. */
	{{EIGHT(100)}, {SEVEN(100)}, 0, OUTCOME_NO_DIFFERENCE, .gaps = 1},
	{{EIGHT(100)}, {100, 100, 100}, 0, OUTCOME_MISSING, .gaps = 5},
	{{100, 100, 100}, {100, 100}, 0, OUTCOME_MISSING, .gaps = 1},
	{{EIGHT(100)}, {90, 90, 90}, -10, OUTCOME_SLOWER, true, .gaps = 5},
};

static value_list list_of(const double *values)
{
	value_list list = {(double *)values};

	while (values[list.count] > 0)
		list.count++;
	return list;
}

START_TEST(changes_are_of_speed_and_outliers_blind_none)
{
	struct interval_cache cache = {1};
	struct change change = {
		.unit = changes[_i].unit, .threshold_percent = 1, .serious_percent = 5};

	judge_change(&cache,
		     &(struct row_samples){list_of(changes[_i].old), list_of(changes[_i].new),
					   changes[_i].gaps},
		     &change);
	interval_cache_free(&cache);
	ck_assert_double_eq_tol(change.percent, changes[_i].percent, 1e-6);
	ck_assert_int_eq(change.outcome, changes[_i].outcome);
	ck_assert_int_eq(change.regression, changes[_i].regression);
	ck_assert(!(change.low_percent > change.percent || change.high_percent < change.percent));
}
END_TEST

START_TEST(many_runs_find_a_small_loss_among_outliers)
{
	struct scenario setup = {NOISE_OUTLIERS, 0.5, MOST_RUNS, BOTTLENECK_MEMORY, {ROWS}, 7};

	for (int side = 0; side < 2; side++)
		for (int run = 0; run < MOST_RUNS; run++)
			setup.failures[side][run] = draw_failure(&setup.state, setup.kind);
	ck_assert_int_eq(weigh_row(&setup, 1).outcome, OUTCOME_NO_DIFFERENCE);
	ck_assert(weigh_row(&setup, 0.98).regression);
	interval_cache_free(&setup.cache);
}
END_TEST

TEST_MAIN(EACH(the_limit_for_one_later_value_is_students, student),
	  EACH(the_limit_for_several_is_passed_as_often_as_it_says, predictions),
	  EACH(false_alarms_and_misses_are_rare, settings),
	  EACH(changes_are_of_speed_and_outliers_blind_none, changes),
	  ONCE(many_runs_find_a_small_loss_among_outliers))
