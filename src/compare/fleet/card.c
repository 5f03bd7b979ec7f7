/* Merges all runs of one GPU of a fleet into the figures of its row in the report. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/statistics/samples.h"
#include "base/number.h"
#include "compare/fleet/fleet.h"

/* A figure comes from this many runs at most, so that a repair shows after two. */
enum { RECENT_RUNS = 3 };

int compare_places(const char *host, uint64_t index, const char *other_host, uint64_t other_index)
{
	const int order = strverscmp(text_or(host, ""), text_or(other_host, ""));

	return order ? order : ORDER_OF(index, other_index);
}

bool is_same_slot(const struct summary *a, const struct summary *b)
{
	return strcmp(text_or(a->host, ""), text_or(b->host, "")) == 0 &&
	       (a->pci && b->pci ? text_equal(a->pci, b->pci) : a->index == b->index);
}

const struct summary *card_latest(const struct fleet_card *card)
{
	return card->runs.items[card->runs.count - 1];
}

bool gives_figures(const struct fleet_card *card, const struct summary *run)
{
	return summary_coverage(run) > 0 ? summary_coverage(run) >= card->least_share
					 : run->rates.count > 0;
}

/* Neither a benchmark nor a test of arithmetic alone renews a test of the memory. */
static bool renews_test(const struct fleet_card *card, const struct summary *run)
{
	return run->verdict != VERDICT_INCONCLUSIVE && gives_figures(card, run) &&
	       (summary_coverage(run) > 0 || card->coverage == 0) &&
	       (run->tests.count > 0 || !any_ran_tests(&card->runs));
}

const struct summary *card_latest_test(const struct fleet_card *card)
{
	const struct summary *found = card_latest(card);

	EACH_SUMMARY(run, card->runs)
		if (run->verdict == VERDICT_FAIL || renews_test(card, run))
			found = run;
	return found;
}

bool card_has_problem(const struct fleet_card *card)
{
	LIST_EACH(const struct note, note, card->notes)
		if (code_verdict(note->code) > VERDICT_WARN)
			return true;
	return card->has_failed;
}

/* A card that was moved, reseated or reconfigured is judged as it is now. */
static bool have_same_setup(const struct summary *a, const struct summary *b)
{
	static const enum condition settings[] = {
		CONDITION_ECC,	      CONDITION_POWER_LIMIT,	 CONDITION_MEMORY_CLOCK,
		CONDITION_LINK_WIDTH, CONDITION_LINK_GENERATION, CONDITION_NVLINKS_UP};

	for (size_t i = 0; i < ARRAY_LENGTH(settings); i++)
		if (islessgreater(a->conditions[settings[i]], b->conditions[settings[i]]))
			return false;
	return is_same_slot(a, b) && strcmp(text_or(a->driver, ""), text_or(b->driver, "")) == 0;
}

void add_recent_score(struct recent_scores *scores, const struct summary *run, double score)
{
	if (scores->values.count > 0 && !have_same_setup(scores->run, run))
		scores->values.count = 0;
	*LIST_ADD(scores->values) = score;
	scores->run = run;
}

double settled_score(const struct recent_scores *scores)
{
	const value_list *scores_by_time = &scores->values;
	const uint64_t count = smaller(scores_by_time->count, RECENT_RUNS);

	if (count == 0)
		return NAN;

	const double *recent = scores_by_time->items + scores_by_time->count - count;

	/* The median of two would be a rate that the card never ran at. */
	return fmin(count < RECENT_RUNS ? recent[0] : median_of(recent, count), recent[count - 1]);
}

static bool is_headline(const struct rate *rate)
{
	return rate->flags & RESULT_HEADLINE && rate->unit == UNIT_GBPS;
}

static bool is_host_link_rate(const struct rate *rate)
{
	return rate->reach == REACH_LINK && rate->unit == UNIT_GBPS;
}

static double first_rate(const struct fleet_card *card, bool (*is_wanted)(const struct rate *))
{
	struct recent_scores scores = {0};
	const char *name = NULL;

	EACH_SUMMARY(run, card->runs)
		LIST_EACH(const struct rate, rate, run->rates) {
			name = !name && is_wanted(rate) ? rate->name : name;
			if (text_equal(rate->name, name) &&
			    (gives_figures(card, run) || card->coverage < card->least_share))
				add_recent_score(&scores, run, rate_value(run, rate));
		}

	const double value = settled_score(&scores);

	free(scores.values.items);
	return value;
}

static double highest(const selection *runs, enum condition condition)
{
	double value = NAN;

	EACH_SUMMARY(run, *runs)
		value = fmax(value, run->conditions[condition]);
	return value;
}

/* The value from the latest run that has it, preferring runs that tested memory. */
static double latest(const struct fleet_card *card, enum condition condition)
{
	double value = NAN;

	EACH_SUMMARY(run, card->runs)
		if (!isnan(run->conditions[condition]) &&
		    (isnan(value) || summary_coverage(run) > 0))
			value = run->conditions[condition];
	return value;
}

static uint64_t as_count(double value)
{
	return value < 0x1p63 ? (uint64_t)value : UNKNOWN;
}

void describe_card(const struct fleet_card *card, struct fleet_gpu *row)
{
	const struct summary *last = card_latest(card);
	const double ecc = latest(card, CONDITION_ECC);

	row->host = text_copy(last->host);
	row->index = card->index;
	row->uuid = text_copy(last->uuid);
	row->model = text_copy(card->model);
	row->replaced = card->presence == CARD_IS_REPLACED;
	row->runs = card->runs.count;
	row->last_tested = text_copy(card_latest_test(card)->started);
	LIST_EACH(char *const, code, card->cleared)
		texts_add(&row->cleared, "%s", *code);
	row->source = text_copy(last->source);
	EACH_SUMMARY(run, card->runs) {
		text_set(&row->serial, text_or(run->serial, row->serial));
		text_set(&row->pci, text_or(run->pci, row->pci));
		text_set(&row->driver, text_or(run->driver, row->driver));
		text_set(&row->vbios, text_or(run->vbios, row->vbios));
	}
	row->ecc = isnan(ecc) ? ANSWER_UNKNOWN : answer_of(ecc > 0);
	row->memory_bytes = as_count(latest(card, CONDITION_MEMORY_BYTES));
	row->tested_bytes = or_zero(as_count(highest(&card->runs, CONDITION_TESTED_BYTES)));
	row->verify_gbps = first_rate(card, is_headline);
	row->host_gbps = first_rate(card, is_host_link_rate);
	row->core_celsius = highest(&card->unrepeated, CONDITION_CORE_CELSIUS);
	row->memory_celsius = highest(&card->unrepeated, CONDITION_MEMORY_CELSIUS);
	row->core_mhz = latest(card, CONDITION_CORE_CLOCK);
	row->memory_mhz = latest(card, CONDITION_MEMORY_CLOCK);
	row->link_generation = as_count(latest(card, CONDITION_LINK_GENERATION));
	row->link_width = as_count(latest(card, CONDITION_LINK_WIDTH));
	row->remapped_rows = as_count(highest(&card->runs, CONDITION_REMAPPED_ROWS));
	row->lifetime_ecc_corrected =
		as_count(highest(&card->runs, CONDITION_LIFETIME_ECC_CORRECTED));
	row->lifetime_ecc_uncorrected = as_count(highest(&card->runs, CONDITION_ECC_UNCORRECTED));
}
