#include "support/made_history.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "base/alloc.h"
#include "base/units.h"
#include "compare/compare.h"
#include "record/load.h"
#include "support/suite.h"

#define FIRST_DAY "2026-01-05T00:00:00Z"

static const char *numbered(struct made_history *history, const char *prefix, uint64_t number)
{
	char text[40];

	text_fit(text, sizeof(text), "%s%" PRIu64, prefix, number);
	return name_index_keep(&history->source.texts, text);
}

/* The source's record is older than the arithmetic tests. */
static void add_arithmetic(struct summary *run, struct array_pool *lists)
{
	const uint64_t count = run->rates.count++;

	run->ran_arithmetic = true;
	run->rates.items = memcpy(allocate(count + 1, sizeof(struct rate)), run->rates.items,
				  count * sizeof(struct rate));
	run->rates.items[count] =
		(struct rate){.name = "fp32", .unit = UNIT_TFLOPS, .bottleneck = BOTTLENECK_CORE};
	POOL_LIST(lists, run->rates);
	run->rate_values = reallocate(run->rate_values, count + 1, sizeof(double));
	run->rate_values[count] = 57;
}

static void load_source(struct run_set *source)
{
	struct record record;

	ck_assert(record_load(source_path("tests/data/standard.json"),
			      schema_init(&record_schema, &record), &(struct error){0}));
	source->comparison = schema_new(&comparison_schema);
	source->comparison->kind = COMPARISON_FLEET;
	run_set_add_side(source, "fleet");
	run_set_add_record(source, &record, "standard.json");
	schema_clear(&record_schema, &record);
	ck_assert_uint_eq(source->summaries.count, 1);
	add_arithmetic(source->summaries.items, &source->lists);
}

static void make_run(struct made_history *history, uint64_t card, uint64_t week)
{
	struct summary *run = history_run(history, card, week);
	const struct summary *model = history->source.summaries.items;

	*run = *model;
	run->rate_values = memcpy(allocate(model->rates.count, sizeof(double)), model->rate_values,
				  model->rates.count * sizeof(double));
	run->run = week * history->cards + card / history->gpus;
	run->host = numbered(history, "node", card / history->gpus);
	run->index = card % history->gpus;
	run->pci = numbered(history, "slot", run->index);
	run->uuid = numbered(history, "GPU-", card);
	run->conditions[CONDITION_LIFETIME_ECC_CORRECTED] = 0;
	history_set_day(history, run, 7 * (double)week);
}

struct made_history history_make(uint64_t hosts, uint64_t gpus, uint64_t weeks)
{
	struct made_history history = {.cards = hosts * gpus, .gpus = gpus, .weeks = weeks};

	history.runs = allocate(history.cards * weeks, sizeof(struct summary));
	load_source(&history.source);
	for (uint64_t week = 0; week < weeks; week++)
		for (uint64_t card = 0; card < history.cards; card++)
			make_run(&history, card, week);
	return history;
}

void history_free(struct made_history *history)
{
	for (uint64_t i = 0; i < history->cards * history->weeks; i++)
		free(history->runs[i].rate_values);
	free(history->runs);
	schema_clear(&comparison_schema, history->source.comparison);
	free(history->source.comparison);
	run_set_free(&history->source);
}

struct summary *history_run(const struct made_history *history, uint64_t card, uint64_t week)
{
	return &history->runs[week * history->cards + card];
}

void history_set_day(struct made_history *history, struct summary *run, double day)
{
	const time_t seconds = (time_t)(timestamp_seconds(FIRST_DAY) + day * SECONDS_PER_DAY);
	struct tm date;
	char text[32] = "";

	if (!gmtime_r(&seconds, &date) || !strftime(text, sizeof(text), "%FT%TZ", &date))
		ck_abort_msg("no date for day %g", day);
	run->started = name_index_keep(&history->source.texts, text);
}

static void put_in_place(struct summary *run, const struct summary *place)
{
	run->run = place->run;
	run->host = place->host;
	run->index = place->index;
	run->pci = place->pci;
}

void history_swap(struct made_history *history, uint64_t card, uint64_t other, uint64_t week)
{
	for (; week < history->weeks; week++) {
		const struct summary place = *history_run(history, card, week);

		put_in_place(history_run(history, card, week), history_run(history, other, week));
		put_in_place(history_run(history, other, week), &place);
	}
}

void slow_down(struct summary *run, enum bottleneck bottleneck, double percent)
{
	for (uint64_t i = 0; i < run->rates.count; i++)
		if (run->rates.items[i].bottleneck == bottleneck)
			run->rate_values[i] *= 1 - percent / 100;
}

void slow_rate(struct summary *run, const char *name, double percent)
{
	const struct rate *rate = summary_rate(run, name);

	ck_assert_ptr_nonnull(rate);
	run->rate_values[rate - run->rates.items] *= 1 - percent / 100;
}

void warm_up(struct summary *run, double celsius)
{
	run->conditions[CONDITION_CORE_CELSIUS] += celsius;
	run->conditions[CONDITION_MEMORY_CELSIUS] += celsius;
}

const struct comparison *history_judge(struct made_history *history)
{
	struct comparison *comparison = history->source.comparison;
	selection all = {0};

	schema_clear(&comparison_schema, comparison);
	schema_init(&comparison_schema, comparison);
	comparison->kind = COMPARISON_FLEET;
	comparison->threshold_percent = 1;
	for (uint64_t i = 0; i < history->cards * history->weeks; i++)
		if (history->runs[i].uuid)
			*LIST_ADD(all) = &history->runs[i];
	compare_fleet(&all, &(limit_list){0}, &(text_list){0}, comparison);
	free(all.items);
	return comparison;
}

uint64_t card_number(const char *uuid)
{
	return strtoull(uuid + strlen("GPU-"), NULL, 10);
}
