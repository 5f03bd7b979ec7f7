/* Fleets made from a real H100's standard check. It prints figures of doc/statistics.md. */
#include <stdio.h>

#include "base/name_index.h"
#include "support/made_runs.h"
#include "support/suite.h"

/* DRAM varies by this, arithmetic and caches by 2%, and the host link by 4%. */
#define NOISE_PERCENT 0.5

static run_list make_fleet(uint64_t hosts, uint64_t gpus, uint64_t *state)
{
	const struct record *model = model_check();
	run_list runs = {0};

	while (runs.count < hosts) {
		struct record *run = add_run(&runs, model, runs.count, gpus);

		LIST_EACH(struct gpu_record, gpu, run->gpus) {
			result_named(gpu, "h2d")->flags = RESULT_IN_TURN;
			result_named(gpu, "d2h")->flags = RESULT_IN_TURN;
			/* So that noise takes no rate past the card's ceiling. */
			LIST_EACH(struct result, result, gpu->results)
				scale_speed(result, 0.9);
			add_noise(gpu, state, NOISE_NORMAL, NOISE_PERCENT);
		}
	}
	return runs;
}

/* Counts the cards that have a finding with these words, and frees the runs. */
static uint64_t count_named(run_list *runs, enum code code, const char *words)
{
	struct record record = compare_runs(runs, NULL);
	struct name_index cards = {0};

	LIST_EACH(const struct comparison_finding, finding, record.comparison->findings)
		if ((code == CODE_NONE || finding->code == code) && strstr(finding->reason, words))
			(void)name_index_add(&cards, finding->uuid);

	const uint64_t count = name_index_count(&cards);

	name_index_free(&cards);
	schema_clear(&record_schema, &record);
	runs_free(runs);
	return count;
}

static const struct {
	uint64_t fleets;
	uint64_t hosts;
	uint64_t gpus;
} healthy[] = {{1, 250, 8}, {32, 4, 8}, {128, 1, 8}};

START_TEST(healthy_cards_are_left_alone)
{
	const uint64_t cards = healthy[_i].fleets * healthy[_i].hosts * healthy[_i].gpus;
	uint64_t state = 29;
	uint64_t named = 0;

	for (uint64_t i = 0; i < healthy[_i].fleets; i++) {
		run_list runs = make_fleet(healthy[_i].hosts, healthy[_i].gpus, &state);

		named += count_named(&runs, CODE_NONE, "");
	}
	printf("%d of %d healthy cards named\n", (int)named, (int)cards);
	ck_assert_uint_lt(1000 * named, cards);
}
END_TEST

START_TEST(a_card_that_is_slow_in_any_one_rate_is_named)
{
	const struct gpu_record *model = model_check()->gpus.items;
	uint64_t state = 7;

	LIST_EACH(const struct result, result, model->results) {
		run_list runs = make_fleet(4, 8, &state);

		scale_speed(result_named(&runs.items[2].gpus.items[5], result->name),
			    result->reach == REACH_LINK ? 0.65 : 0.78);
		ck_assert_msg(count_named(&runs,
					  result->unit == UNIT_TFLOPS ? CODE_SLOW : CODE_NONE,
					  kept("%s ran at", result->name)) == 1,
			      "%s", result->name);
	}
}
END_TEST

START_TEST(one_held_up_sample_of_two_is_no_slow_card)
{
	uint64_t state = 7;
	run_list runs = make_fleet(4, 2, &state);
	struct spread *gbps = &result_named(runs.items[0].gpus.items, "h2d")->gbps;

	gbps->min *= 0.1;
	gbps->median = (gbps->min + gbps->max) / 2;
	ck_assert_uint_eq(count_named(&runs, CODE_NONE, ""), 0);
}
END_TEST

/* Release 0.2.0 let all GPUs transfer at once, and two of them may have shared a switch. */
START_TEST(a_host_link_that_may_have_been_shared_may_be_slower)
{
	uint64_t state = 7;
	run_list runs = make_fleet(4, 2, &state);

	LIST_EACH(struct record, run, runs)
		LIST_EACH(struct gpu_record, gpu, run->gpus)
			result_named(gpu, "h2d")->flags = 0;
	scale_speed(result_named(runs.items[0].gpus.items, "h2d"), 0.65);
	ck_assert_uint_eq(count_named(&runs, CODE_NONE, ""), 0);
}
END_TEST

static const struct {
	const char *name;
	uint64_t short_cards; /* of four */
	enum code code;
	const char *says;
} short_fleets[] = {
	{"NVIDIA H100 80GB HBM3", 4, CODE_MISSING, "120, where its model has 132"},
	{"NVIDIA H100 80GB HBM3", 1, CODE_MISSING, "120, where its model has 132"},
	{"NVIDIA Unlisted", 3, CODE_OUTLIER, "120, where another of its name has 132"},
};

/* Without NVML no card has a PCI device ID. */
START_TEST(cards_with_fewer_multiprocessors_are_named_however_many_they_are)
{
	uint64_t state = 7;
	run_list runs = make_fleet(4, 1, &state);

	for (uint64_t i = 0; i < runs.count; i++) {
		struct gpu_record *gpu = runs.items[i].gpus.items;

		text_set(&gpu->name, short_fleets[_i].name);
		text_set(&gpu->board.device_id, NULL);
		if (i < short_fleets[_i].short_cards)
			gpu->device.multiprocessors = 120;
	}
	ck_assert_uint_eq(count_named(&runs, short_fleets[_i].code, short_fleets[_i].says),
			  short_fleets[_i].short_cards);
}
END_TEST

TEST_MAIN(EACH(healthy_cards_are_left_alone, healthy),
	  ONCE(a_card_that_is_slow_in_any_one_rate_is_named),
	  ONCE(one_held_up_sample_of_two_is_no_slow_card),
	  ONCE(a_host_link_that_may_have_been_shared_may_be_slower),
	  EACH(cards_with_fewer_multiprocessors_are_named_however_many_they_are, short_fleets))
