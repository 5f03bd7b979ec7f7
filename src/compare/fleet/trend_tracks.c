/* Sorts each card's runs into tracks, so that only like is compared with like. */
#include "compare/fleet/trend_tracks.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/statistics/samples.h"

/* A run is held against no more of its card's tracks than this, which bounds the time. */
enum { MOST_OPEN_TRACKS = 8 };

/* A larger step of the memory clock is the user's doing. */
#define CLOCK_STEP 1.015

/* Rates follow the size of the memory under test, and temperatures the length of the load. */
#define SIZE_RATIO 1.25
#define LENGTH_RATIO 2.0
#define LENGTH_SLACK_SECONDS 5

static const enum condition settings[] = {CONDITION_POWER_LIMIT, CONDITION_ECC,
					  CONDITION_MEMORY_OFFSET, CONDITION_CORE_OFFSET,
					  CONDITION_JIT_LEVEL};

static const struct tracked_figure temperatures[] = {
	{.name = "temperature", .condition = CONDITION_CORE_CELSIUS},
	{.name = "memory temperature", .condition = CONDITION_MEMORY_CELSIUS},
};

static bool is_tracked(const struct card_history *history, const struct dated_run *at)
{
	return history->runs.count >= FEWEST_TRACK_DAYS && at->timed_work;
}

static void add_figures(tracked_figures *figures, struct name_index *names,
			const struct summary *run)
{
	for (size_t i = 0; i < ARRAY_LENGTH(temperatures); i++)
		if (name_index_is_first(names, temperatures[i].name))
			*LIST_ADD(*figures) = (struct tracked_figure){
				temperatures[i].name, run->work, NULL, temperatures[i].condition};
	LIST_EACH(const struct rate, rate, run->rates)
		if (!(rate->flags & RESULT_SWEPT) && name_index_is_first(names, rate->name))
			*LIST_ADD(*figures) = (struct tracked_figure){rate->name, run->work, rate};
}

tracked_figures figures_to_track(const history_list *histories)
{
	struct name_index works = {0};
	LIST_OF(struct name_index) names = {0};
	tracked_figures figures = {0};

	/* The latest runs come first, so that a figure is classed as the present release does. */
	LIST_EACH(const struct card_history, history, *histories)
		for (uint64_t i = history->runs.count; i-- > 0;) {
			const struct summary *run = history->runs.items[i].run;

			if (!is_tracked(history, &history->runs.items[i]))
				continue;

			const uint64_t work = name_index_add(&works, run->work);

			while (work >= names.count)
				(void)LIST_ADD(names);
			add_figures(&figures, &names.items[work], run);
		}
	LIST_EACH(struct name_index, index, names)
		name_index_free(index);
	free(names.items);
	name_index_free(&works);
	return figures;
}

/* NAN if the run lacks the figure. */
static double score_in(const struct summary *run, const struct tracked_figure *figure)
{
	if (!figure->rate)
		return -run->conditions[figure->condition];

	const struct rate *rate = summary_rate(run, figure->name);

	return rate ? score_of(figure->rate->unit, rate_value(run, rate)) : NAN;
}

double figure_value(const struct tracked_figure *figure, double score)
{
	if (!figure->rate)
		return 0 - score;
	return exp(unit_table[figure->rate->unit].lower_is_better ? -score : score);
}

/* What is not known does not differ. */
static bool differs(const struct summary *a, const struct summary *b, enum condition condition,
		    double ratio, double slack)
{
	const double left = a->conditions[condition];
	const double right = b->conditions[condition];

	return left > right * ratio + slack || right > left * ratio + slack;
}

static bool continues(const struct track *track, const struct summary *run,
		      const struct tracked_figure *figure)
{
	const struct summary *first = track->days.items[0].at->run;
	const struct summary *last = track->days.items[track->days.count - 1].at->run;

	for (size_t i = 0; i < ARRAY_LENGTH(settings); i++)
		if (differs(last, run, settings[i], 1, 0))
			return false;
	if (!figure->rate &&
	    (first->tests.count != run->tests.count ||
	     differs(first, run, CONDITION_LOAD_SECONDS, LENGTH_RATIO, LENGTH_SLACK_SECONDS)))
		return false;
	return !differs(last, run, CONDITION_MEMORY_CLOCK, CLOCK_STEP, 0) &&
	       !differs(first, run, CONDITION_TESTED_BYTES, SIZE_RATIO, 0);
}

/* The card's own tracks begin at `own`. */
static struct track *track_for(track_list *tracks, uint64_t own, const struct summary *run,
			       const struct tracked_figure *figure)
{
	for (uint64_t i = tracks->count; i-- > own && tracks->count - i <= MOST_OPEN_TRACKS;)
		if (continues(&tracks->items[i], run, figure))
			return &tracks->items[i];
	return LIST_ADD(*tracks);
}

static bool is_same_day(const struct dated_run *a, const struct dated_run *b)
{
	return floor(a->day) == floor(b->day) && a->software == b->software;
}

/* Runs that follow each other closely share their noise, and must not count as a trend. */
static void merge_days(struct track *track)
{
	struct track_day *days = track->days.items;
	value_list scores = {0};
	uint64_t merged = 0;

	for (uint64_t i = 0; i < track->days.count; i++) {
		*LIST_ADD(scores) = days[i].score;
		if (i + 1 < track->days.count && is_same_day(days[i].at, days[i + 1].at))
			continue;
		days[merged] = days[i];
		if (scores.count > 1)
			days[merged].score = median_of(scores.items, scores.count);
		merged++;
		scores.count = 0;
	}
	track->days.count = merged;
	free(scores.items);
}

/* Only the memory's speed goes with a card: the rest depends on its slot and its cooling too. */
static void add_tracks(track_list *tracks, const struct card_history *history,
		       const struct tracked_figure *figure)
{
	const bool goes_with_card = figure->rate && figure->rate->bottleneck == BOTTLENECK_MEMORY;
	const uint64_t own = tracks->count;

	for (uint64_t i = goes_with_card ? 0 : history->settled; i < history->runs.count; i++) {
		const struct dated_run *at = &history->runs.items[i];

		if (!is_tracked(history, at) || !text_equal(at->timed_work, figure->work))
			continue;

		const double score = score_in(at->run, figure);

		if (!isfinite(score))
			continue;

		struct track *track = track_for(tracks, own, at->run, figure);

		track->history = history;
		*LIST_ADD(track->days) = (struct track_day){at, score, NAN};
	}
}

track_list tracks_of(const history_list *histories, const struct tracked_figure *figure)
{
	track_list tracks = {0};

	LIST_EACH(const struct card_history, history, *histories)
		add_tracks(&tracks, history, figure);
	LIST_EACH(struct track, track, tracks)
		merge_days(track);
	return tracks;
}

void tracks_free(track_list *tracks)
{
	LIST_EACH(struct track, track, *tracks)
		free(track->days.items);
	free(tracks->items);
}
