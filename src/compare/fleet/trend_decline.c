/* Measures how far each track has fallen, and holds that against its noise and its host. */
#include "compare/fleet/trend_decline.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/statistics/samples.h"
#include "base/alloc.h"
#include "base/number.h"

/* A fleet has many thousands of tracks, and their noise has heavy tails. */
#define DEVIATIONS 6

/* For a normal distribution: by its quartiles, and the variance of a median against a mean's. */
#define DEVIATIONS_PER_QUARTILE 1.4826
#define MEDIAN_VARIANCE M_PI_2

/* A track's level now is that of its last 3 days, or of 5 in a long track. */
enum { FEW_DAYS = 3, MORE_DAYS = 5, LONG_TRACK = 12 };

/* Fewer tracks do not show how losses are spread. */
enum { FEWEST_TRACKS = 8 };

/*
 * Keeps the days that had peers, unless the latest days had none. Then it keeps the days under the
 * present software, since nothing tells what a new driver did. Returns whether there are peers.
 */
static bool choose_days(struct track *track)
{
	struct track_day *days = track->days.items;
	const uint64_t count = track->days.count;
	const uint64_t software = days[count - 1].at->software;
	uint64_t with_peers = 0;
	uint64_t since = 0;

	for (uint64_t i = 0; i < count; i++) {
		with_peers += isnan(days[i].shared) ? 0 : 1;
		since = isnan(days[i].shared) ? since + 1 : 0;
	}

	const bool has_peers = with_peers >= FEWEST_TRACK_DAYS && since < FEW_DAYS;

	track->days.count = 0;
	for (uint64_t i = 0; i < count; i++)
		if (has_peers ? !isnan(days[i].shared) : days[i].at->software == software)
			days[track->days.count++] = (struct track_day){
				days[i].at, days[i].score, has_peers ? days[i].shared : 0};
	return has_peers;
}

static bool is_current(const struct track *track)
{
	const struct card_history *history = track->history;

	return history->runs.items[history->runs.count - 1].day -
		       track->days.items[track->days.count - 1].at->day <=
	       RECENT_DAYS;
}

/* The deviation of one day, from the steps between days. A slope or a jump does not add to it. */
static double daily_noise(const double *scores, uint64_t count)
{
	double *steps = allocate(count - 1, sizeof(*steps));

	for (uint64_t i = 0; i + 1 < count; i++)
		steps[i] = scores[i + 1] - scores[i];

	const double usual = median_of(steps, count - 1);

	for (uint64_t i = 0; i + 1 < count; i++)
		steps[i] = fabs(steps[i] - usual);

	const double noise = DEVIATIONS_PER_QUARTILE * median_of(steps, count - 1) / M_SQRT2;

	free(steps);
	return noise;
}

/* The score at one end of a track: its own, as far as the slope of the days `further` in allows. */
static double end_score(double own, const double *nearest, const double *further)
{
	const double level = median_of(nearest, FEW_DAYS);

	return median_of((const double[]){own, level, 2 * level - median_of(further, FEW_DAYS)}, 3);
}

static struct decline decline_of(const struct track *track, bool has_peers)
{
	const uint64_t count = track->days.count;
	const uint64_t early = smaller(larger(count / 4, FEW_DAYS), MOST_EARLY_DAYS);
	const uint64_t late = count < LONG_TRACK ? FEW_DAYS : MORE_DAYS;
	double *scores = allocate(count, sizeof(*scores));
	struct decline decline = {.track = track, .has_peers = has_peers};

	for (uint64_t i = 0; i < count; i++)
		scores[i] = track->days.items[i].score - track->days.items[i].shared;
	decline.early = median_of(scores, early);
	decline.loss = decline.early - median_of(scores + count - late, late);
	decline.noise = daily_noise(scores, count) *
			sqrt(MEDIAN_VARIANCE / (double)early + MEDIAN_VARIANCE / (double)late);

	const double end = end_score(scores[count - 1], scores + count - FEW_DAYS,
				     scores + count - FEW_DAYS - 1);

	decline.whole_loss = end_score(scores[0], scores, scores + 1) - end;
	decline.last_loss = decline.early - end;
	sort_values(scores + count - late, late);
	decline.sure_loss = decline.early - scores[count - late + late / 2 + 1];
	free(scores);
	return decline;
}

static const char *host_of(const struct decline *decline)
{
	return card_latest(decline->track->history->card)->host;
}

/* The cards of a host follow each other. Of two middle losses, the smaller is the host's. */
static void find_host_losses(decline_list *declines)
{
	struct decline *all = declines->items;
	value_list losses = {0};

	for (uint64_t first = 0, end = 0; first < declines->count; first = end) {
		losses.count = 0;
		do
			*LIST_ADD(losses) = all[end++].loss;
		while (end < declines->count &&
		       text_equal(host_of(&all[end]), host_of(&all[first])));
		if (all[first].track->history == all[end - 1].track->history)
			continue;
		sort_values(losses.items, losses.count);

		const double middle = losses.items[(losses.count - 1) / 2];

		for (uint64_t i = first; i < end; i++) {
			all[i].has_neighbours = true;
			all[i].host_loss = fmax(middle, 0);
			all[i].host_gain = losses.count > FEWEST_PEERS ? fmax(-middle, 0) : 0;
		}
	}
	free(losses.items);
}

/* A mean around the quartile. Temperatures are whole degrees, so any one value is too coarse. */
static double lower_quartile(const double *sorted, uint64_t count)
{
	const uint64_t first = count / 8;
	const uint64_t end = 3 * count / 8;
	double sum = 0;

	for (uint64_t i = first; i < end; i++)
		sum += sorted[i];
	return sum / (double)(end - first);
}

/*
 * The deviation of the losses, from their better half, which wear does not widen. It covers noise
 * that lasts for weeks, which the steps between days do not show.
 */
static double spread_of(const decline_list *declines, bool without_hosts)
{
	const uint64_t count = declines->count;

	if (count < FEWEST_TRACKS)
		return 0;

	double *losses = allocate(count, sizeof(*losses));

	for (uint64_t i = 0; i < count; i++) {
		const struct decline *decline = &declines->items[i];

		losses[i] = decline->loss +
			    (without_hosts ? decline->host_gain - decline->host_loss : 0);
	}
	sort_values(losses, count);

	const double spread =
		DEVIATIONS_PER_QUARTILE * (losses[(count - 1) / 2] - lower_quartile(losses, count));

	free(losses);
	return spread;
}

/* Wear does not fade, as a disturbance does, and half of it shows even on the better days. */
static double excess_of(const struct decline *decline, double excused, double limit)
{
	const double lasting = fmin(decline->loss, decline->last_loss);

	return fmin(lasting - excused, 2 * (decline->sure_loss - excused)) / limit;
}

static void judge_declines(decline_list *declines, struct least_losses least)
{
	const double own_spread = spread_of(declines, true);
	const double whole_spread = spread_of(declines, false);

	LIST_EACH(struct decline, decline, *declines) {
		const double least_own =
			decline->has_peers || decline->has_neighbours ? least.own : least.alone;
		const double own =
			excess_of(decline, decline->host_loss,
				  fmax(least_own, DEVIATIONS * fmax(decline->noise, own_spread)));
		const double whole = excess_of(
			decline, 0,
			fmax(least.alone, DEVIATIONS * fmax(decline->noise, whole_spread)));

		decline->excess = fmax(own, whole);
		decline->is_of_host = own < 1 && 2 * decline->host_loss > decline->loss;
	}
}

decline_list judge_tracks(track_list *tracks, struct least_losses least)
{
	decline_list declines = {0};

	find_shared_changes(tracks);
	LIST_EACH(struct track, track, *tracks) {
		const bool has_peers = choose_days(track);

		if (track->days.count >= FEWEST_TRACK_DAYS && is_current(track))
			*LIST_ADD(declines) = decline_of(track, has_peers);
	}
	find_host_losses(&declines);
	judge_declines(&declines, least);
	return declines;
}
