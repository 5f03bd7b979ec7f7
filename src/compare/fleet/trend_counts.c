/* Finds the cards whose counts of errors or repairs grow faster than they did, or than is usual. */
#include <math.h>
#include <stdlib.h>

#include "analysis/statistics/samples.h"
#include "compare/fleet/trend.h"

/* Errors must come this many times as fast as they did on the card, and as they do on its peers. */
#define RISE 5

/* Cards differ, so a card's own past excuses up to this many times its peers' rate. */
#define PEER_SPREAD 10

/* Errors come with use, so a rate is never taken over less than a working week. */
#define FEWEST_DAYS 7.0

/* A time without any error is still consistent with a rate that would have given this many. */
#define UNSEEN_ERRORS 3

/* Repairs are rare, and add up. A link that was reseated should soon be clear. */
#define YEAR_DAYS 365.0
#define LINK_DAYS 30.0

static const struct counter {
	const char *name;
	enum condition condition;
	bool is_of_link; /* it starts again with the driver, and belongs to the slot as well */
	double days;	 /* how far back growth counts */
	double least;	 /* the growth that is needed besides the largest single step */
	double burst;	 /* or this much in all */
	/* The most errors a day that pass as a constant background, of one card and of a fleet. */
	double own_background;
	double fleet_background;
} counters[] = {
	{.name = "corrected ECC errors",
	 .condition = CONDITION_LIFETIME_ECC_CORRECTED,
	 .days = RECENT_DAYS,
	 .least = 40,
	 .burst = 1000,
	 .own_background = 2,
	 .fleet_background = 100},
	{.name = "uncorrectable ECC errors",
	 .condition = CONDITION_ECC_UNCORRECTED,
	 .days = YEAR_DAYS,
	 .least = 2,
	 .burst = 10},
	{.name = "remapped rows",
	 .condition = CONDITION_REMAPPED_ROWS,
	 .days = YEAR_DAYS,
	 .least = 2,
	 .burst = 4},
	{.name = "retired pages",
	 .condition = CONDITION_RETIRED_PAGES,
	 .days = YEAR_DAYS,
	 .least = 2,
	 .burst = 4},
	{.name = "PCIe replays",
	 .condition = CONDITION_LINK_REPLAYS,
	 .is_of_link = true,
	 .days = LINK_DAYS,
	 .least = 200,
	 .burst = 10000,
	 .own_background = 20,
	 .fleet_background = 1000},
	{.name = "NVLink CRC errors",
	 .condition = CONDITION_NVLINK_CRC_ERRORS,
	 .is_of_link = true,
	 .days = LINK_DAYS,
	 .least = 200,
	 .burst = 10000,
	 .own_background = 20,
	 .fleet_background = 1000},
	{.name = "NVLink replays and recoveries",
	 .condition = CONDITION_NVLINK_RETRIES,
	 .is_of_link = true,
	 .days = LINK_DAYS,
	 .least = 40,
	 .burst = 1000,
	 .own_background = 2,
	 .fleet_background = 100},
};

struct tally {
	const struct dated_run *at;
	double shown; /* by the card */
	double total; /* as if the counter had never been reset */
};
typedef LIST_OF(struct tally) tally_list;

/* A lifetime count that falls back to where it was had been misread. One that is cleared is 0. */
static bool was_misread(const tally_list *tallies, double next)
{
	const struct tally *last = &tallies->items[tallies->count - 1];

	return tallies->count > 1 && next < last->shown && next >= last[-1].shown &&
	       last[-1].shown > 0;
}

/* A lifetime count that was unreadable for a while comes back to its `highest`, which is not new.
 */
static double growth_of(const struct counter *counter, double from, double to, double highest)
{
	if (counter->is_of_link)
		return to < from ? to : to - from;
	return fmax(to - (to >= highest ? highest : from), 0);
}

static tally_list tallies_of(const struct card_history *history, const struct counter *counter)
{
	tally_list tallies = {0};
	double highest = 0;

	for (uint64_t i = counter->is_of_link ? history->settled : 0; i < history->runs.count;
	     i++) {
		const struct dated_run *at = &history->runs.items[i];
		const double shown = at->run->conditions[counter->condition];

		if (isnan(shown))
			continue;
		if (tallies.items && !counter->is_of_link && was_misread(&tallies, shown))
			tallies.count--;
		*LIST_ADD(tallies) = (struct tally){at, shown, shown};
	}
	LIST_EACH(struct tally, tally, tallies) {
		if (tally > tallies.items)
			tally->total = tally[-1].total +
				       growth_of(counter, tally[-1].shown, tally->shown, highest);
		highest = fmax(highest, tally->shown);
	}
	return tallies;
}

static double daily_rate(const struct tally *from, const struct tally *to)
{
	return (to->total - from->total) / fmax(to->at->day - from->at->day, FEWEST_DAYS);
}

/* Whether the step from this tally to the next ended recently. */
static bool is_recent(const tally_list *tallies, uint64_t from, const struct counter *counter)
{
	return tallies->items[tallies->count - 1].at->day - tallies->items[from + 1].at->day <=
	       counter->days;
}

/* The highest rate from any recent record to the latest. */
static double highest_rate(const tally_list *tallies, const struct counter *counter)
{
	double rate = 0;

	for (uint64_t i = 0; i + 1 < tallies->count; i++)
		if (is_recent(tallies, i, counter))
			rate = fmax(rate, daily_rate(&tallies->items[i],
						     &tallies->items[tallies->count - 1]));
	return rate;
}

static double usual_rate(const history_list *histories, const struct counter *counter)
{
	value_list rates = {0};

	LIST_EACH(const struct card_history, history, *histories) {
		const tally_list tallies = tallies_of(history, counter);

		if (tallies.count > 1)
			*LIST_ADD(rates) = highest_rate(&tallies, counter);
		free(tallies.items);
	}

	const double rate = rates.count < FEWEST_PEERS ? 0 : median_of(rates.items, rates.count);

	free(rates.items);
	return fmin(rate, counter->fleet_background);
}

/* The rate that the card's past before `until`, and its peers, make normal. */
static double excused_rate(const struct tally *first, const struct tally *until,
			   const struct counter *counter, double usual)
{
	const double most = fmax(counter->own_background, PEER_SPREAD * usual);
	const double days = until->at->day - first->at->day;
	const double past = days > 0 ? (until->total - first->total + UNSEEN_ERRORS) / days : most;

	return fmax(fmin(past, most), usual);
}

/* The earliest recent tally since which the count has grown too fast, or NULL. */
static const struct tally *start_of_rise(const tally_list *tallies, const struct counter *counter,
					 double usual)
{
	const struct tally *last = &tallies->items[tallies->count - 1];
	const struct tally *start = NULL;
	double largest = 0;

	for (uint64_t i = tallies->count - 1; i-- > 0 && is_recent(tallies, i, counter);) {
		const struct tally *from = &tallies->items[i];
		const double step = from[1].total - from->total;
		const double growth = last->total - from->total;

		largest = fmax(largest, step);
		if (step > 0 && (growth - largest >= counter->least || growth >= counter->burst) &&
		    daily_rate(from, last) >=
			    RISE * excused_rate(tallies->items, from, counter, usual))
			start = from;
	}
	return start;
}

static struct trend trend_of(const tally_list *tallies, const struct tally *start,
			     const struct counter *counter)
{
	const struct tally *last = &tallies->items[tallies->count - 1];
	struct trend trend = {
		.name = text_copy(counter->name),
		.reason = text_format("%s rose from %.0f to %.0f %s%s", counter->name, start->total,
				      last->total, period_label(start->at->run, last->at->run).text,
				      last->total > last->shown ? ", summed over resets" : ""),
	};

	for (uint64_t i = 0; i < tallies->count; i++)
		if (is_kept_point(i, tallies->count))
			*LIST_ADD(trend.points) =
				(struct trend_point){text_copy(tallies->items[i].at->run->started),
						     tallies->items[i].total, NAN};
	return trend;
}

static void judge_counter(const history_list *histories, const struct counter *counter,
			  struct comparison *comparison)
{
	const double usual = usual_rate(histories, counter);

	LIST_EACH(const struct card_history, history, *histories) {
		const tally_list tallies = tallies_of(history, counter);
		const struct tally *start =
			tallies.items ? start_of_rise(&tallies, counter, usual) : NULL;

		if (start) {
			struct trend trend = trend_of(&tallies, start, counter);

			report_trend(comparison, history->card, &trend);
		}
		free(tallies.items);
	}
}

void judge_count_trends(const history_list *histories, struct comparison *comparison)
{
	for (size_t i = 0; i < ARRAY_LENGTH(counters); i++)
		judge_counter(histories, &counters[i], comparison);
}
