/* Puts the dates on each card's runs, and reports the trends that the rules find in them. */
#include "compare/fleet/trend.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Enough for a year of weekly records. */
enum { MOST_POINTS = 60 };

static uint64_t software_of(const struct summary *run, struct name_index *known)
{
	char key[256];

	text_fit(key, sizeof(key), "%s %s %s", text_or(run->driver, ""), text_or(run->vbios, ""),
		 text_or(run->tool_version, ""));
	return name_index_add(known, key);
}

static bool has_moved(const struct summary *from, const struct summary *to)
{
	return (from->host && to->host && !text_equal(from->host, to->host)) ||
	       (from->pci && to->pci && !text_equal(from->pci, to->pci));
}

/* A run has no rates if it was cut short or shared the GPU. Probes time the user's own kernels. */
static const char *timed_work(const struct fleet_card *card, const struct summary *run)
{
	return run->rates.count > 0 && !run->ran_probes && gives_figures(card, run) ? run->work
										    : NULL;
}

static struct card_history history_of(struct fleet_card *card, struct name_index *software)
{
	struct card_history history = {.card = card};

	EACH_SUMMARY(run, card->runs) {
		const double day = timestamp_seconds(run->started) / SECONDS_PER_DAY;

		if (isnan(day))
			continue;
		*LIST_ADD(history.runs) = (struct dated_run){run, day, software_of(run, software),
							     timed_work(card, run)};
		if (has_moved(run, card_latest(card)))
			history.settled = history.runs.count;
	}
	return history;
}

bool is_kept_point(uint64_t point, uint64_t count)
{
	const uint64_t steps = MOST_POINTS - 1;

	return point == 0 || point * steps / (count - 1) != (point - 1) * steps / (count - 1);
}

struct label period_label(const struct summary *from, const struct summary *to)
{
	const struct label first = date_label(from->started);
	const struct label last = date_label(to->started);
	struct label label;

	if (text_equal(first.text, last.text))
		text_fit(label.text, sizeof(label.text), "on %s", first.text);
	else
		text_fit(label.text, sizeof(label.text), "between %s and %s", first.text,
			 last.text);
	return label;
}

void report_trend(struct comparison *comparison, struct fleet_card *card, struct trend *trend)
{
	trend->card = card->row;
	trend->uuid = text_copy(card_latest(card)->uuid);
	notes_join(&card->notes, CODE_TREND, "%s", trend->reason);
	*LIST_ADD(comparison->trends) = *trend;
	*trend = (struct trend){0};
}

static int by_card(const void *left, const void *right)
{
	const struct trend *a = left;
	const struct trend *b = right;

	return a->card == b->card ? strcmp(a->name, b->name) : a->card < b->card ? -1 : 1;
}

void judge_fleet_trends(fleet_cards *cards, struct comparison *comparison)
{
	const uint64_t first = comparison->trends.count;
	struct name_index software = {0};
	history_list histories = {0};

	LIST_EACH(struct fleet_card, card, *cards) {
		const struct card_history history = history_of(card, &software);

		if (history.runs.count > 1)
			*LIST_ADD(histories) = history;
		else
			free(history.runs.items);
	}
	judge_count_trends(&histories, comparison);
	judge_level_trends(&histories, comparison);
	if (comparison->trends.items)
		qsort(comparison->trends.items + first, comparison->trends.count - first,
		      sizeof(struct trend), by_card);
	LIST_EACH(struct card_history, history, histories)
		free(history->runs.items);
	free(histories.items);
	name_index_free(&software);
}
