/* Fleets of made-up cards. It prints the figures of doc/statistics.md. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "compare/bottleneck.h"
#include "compare/fleet/norm.h"
#include "support/made_runs.h"
#include "support/suite.h"

/* Whether any card is out of line, if the first so many are slower by the loss. */
static bool finds_any(uint64_t *state, uint64_t cards, enum noise_kind kind, uint64_t slow,
		      double loss_percent)
{
	const struct loss_limits *bottleneck = &loss_limit_table[BOTTLENECK_MEMORY];
	const struct gap_limits tolerance = {score_gap(bottleneck->least_gap),
					     score_gap(bottleneck->most_gap),
					     score_gap(bottleneck->best_gap)};
	double *scores = calloc(cards, sizeof(*scores));

	for (uint64_t i = 0; i < cards; i++)
		scores[i] = log(draw_noise(state, kind, kind == NOISE_HEAVY ? 0.1 : 0.5)) -
			    (i < slow ? score_gap(loss_percent) : 0);

	const double limit = norm_of(scores, cards, tolerance).limit;
	const bool found = scores[0] < limit;

	free(scores);
	return found;
}

static const struct {
	uint64_t cards;
	enum noise_kind kind;
	int fleets;
	double most_alarms;
} fleets[] = {
	{4, NOISE_NORMAL, 2000, 0.5},
	{12, NOISE_NORMAL, 2000, 0.5},
	{1000, NOISE_NORMAL, 200, 0.5},
	{1000, NOISE_HEAVY, 200, 10},
};

START_TEST(slow_cards_are_found_and_healthy_ones_left_alone)
{
	const uint64_t cards = fleets[_i].cards;
	const uint64_t slow[] = {0, 1, cards / 2, cards * 2 / 3};
	double shares[ARRAY_LENGTH(slow)] = {0};
	uint64_t state = 2026;

	for (int fleet = 0; fleet < fleets[_i].fleets; fleet++)
		for (size_t i = 0; i < ARRAY_LENGTH(slow); i++)
			shares[i] +=
				100.0 / fleets[_i].fleets *
				finds_any(&state, cards, fleets[_i].kind, slow[i], i == 1 ? 5 : 10);
	printf("| %d | %s | %.1f | %.1f | %.1f | %.1f |\n", (int)cards,
	       noise_names[fleets[_i].kind], shares[0], shares[1], shares[2], shares[3]);
	ck_assert_double_le(shares[0], fleets[_i].most_alarms);
	for (size_t i = 1; i < ARRAY_LENGTH(slow); i++)
		ck_assert_double_ge(shares[i], 90);
}
END_TEST

/* Two slots of eight are narrow and two on the far socket, in every host. */
static void add_healthy_host(run_list *runs, const struct record *model, uint64_t *state)
{
	struct record *run = add_run(runs, model, runs->count, 8);

	LIST_EACH(struct gpu_record, gpu, run->gpus) {
		const double link = gpu->index < 2 ? 0.5 : gpu->index < 4 ? 0.7 : 1;

		add_noise(gpu, state, NOISE_NORMAL, 0.5);
		gpu->health.load.link.width = gpu->board.max_link.width = gpu->index < 2 ? 8 : 16;
		gpu->health.load.max_core_celsius += (double)gpu->index + 3 * draw_normal(state);
		gpu->health.before.remapped_rows = gpu->health.after.remapped_rows =
			draw_below(state, 50) == 0;
		LIST_EACH(struct result, result, gpu->results)
			if (result->reach == REACH_LINK)
				scale_speed(result, link);
	}
}

static const struct {
	const char *result;
	double speed;
	enum code code;
} odd_rates[] = {
	{"h2d", 3.2 / 25.2, CODE_SLOW},	   {"d2h", 0.5, CODE_OUTLIER},
	{"copy", 0.94, CODE_SLOW},	   {"l2", 0.75, CODE_SLOW},
	{"latency-dram", 0.75, CODE_SLOW},
};

START_TEST(of_two_thousand_healthy_cards_only_the_odd_ones_are_named)
{
	const struct record *model = model_run();
	uint64_t state = 13;
	run_list runs = {0};

	while (runs.count < 250)
		add_healthy_host(&runs, model, &state);
	for (size_t i = 0; i < ARRAY_LENGTH(odd_rates); i++) {
		struct gpu_record *gpu = &runs.items[i].gpus.items[7];

		schema_copy(&result_schema, result_named(gpu, odd_rates[i].result),
			    result_named(model->gpus.items, odd_rates[i].result));
		scale_speed(result_named(gpu, odd_rates[i].result), odd_rates[i].speed);
	}

	struct record record = compare_runs(&runs, NULL);
	uint64_t named = 0;

	LIST_EACH(const struct comparison_finding, finding, record.comparison->findings) {
		const size_t host = strtoul(finding->host + strlen("node"), NULL, 10);

		/* A rule for single cards may warn of remapped rows. */
		if (finding->code == CODE_ECC_HISTORY)
			continue;
		ck_assert_msg(host < ARRAY_LENGTH(odd_rates), "%s", finding->reason);
		/* So may its own run, which had cards of its model beside it. */
		if (finding->code == CODE_LOW_RATE)
			continue;
		ck_assert_int_eq(finding->code, odd_rates[host].code);
		assert_contains(finding->reason, odd_rates[host].result);
		named++;
	}
	ck_assert_uint_eq(named, ARRAY_LENGTH(odd_rates));
	schema_clear(&record_schema, &record);
	runs_free(&runs);
}
END_TEST

/* The link varies by 8% from run to run; or it is steady, and 8% lower on the second day. */
START_TEST(two_days_of_a_healthy_card_pass)
{
	const struct record *model = model_run();
	uint64_t state = (uint64_t)_i;
	run_list sides[2] = {{0}};

	for (int run = 0; run < 2 * (3 + _i); run++) {
		struct gpu_record *gpu = add_run(&sides[run % 2], model, 1, 1)->gpus.items;

		add_noise(gpu, &state, NOISE_NORMAL, _i % 2 ? 0.5 : 0.03);
		LIST_EACH(struct result, result, gpu->results)
			if (result->reach == REACH_LINK && run % 2)
				scale_speed(result, _i % 2 ? 1 : 0.92);
	}
	ck_assert_int_eq(verdict_of(&sides[0], &sides[1]), VERDICT_PASS);
	runs_free(&sides[0]);
	runs_free(&sides[1]);
}
END_TEST

TEST_MAIN(EACH(slow_cards_are_found_and_healthy_ones_left_alone, fleets),
	  ONCE(of_two_thousand_healthy_cards_only_the_odd_ones_are_named),
	  {two_days_of_a_healthy_card_pass, 6})
