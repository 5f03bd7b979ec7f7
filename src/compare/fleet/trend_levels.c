/* Reports the cards that have become slower or hotter: the worst rate and temperature of each. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/statistics/samples.h"
#include "base/alloc.h"
#include "compare/fleet/trend_decline.h"

/* A card's rates are nearer to its own past than to other cards', so a smaller gap counts. */
#define OWN_SHARE_OF_GAP (1.0 / 3)
#define ALONE_FACTOR 1.5

/* Of a card's dozens of results, one may stray by chance, so by itself it must go further. */
#define LONE_EXCESS (4.0 / 3)

/* A room can be over 10 C warmer in summer. */
static const struct least_losses least_celsius = {7, 15};

/* The worst of some trends, and how many there were. */
struct worst {
	struct trend trend;
	double excess;
	uint64_t count;
};

struct worst_pair {
	struct worst rate;
	struct worst heat;
};

static struct least_losses least_of(const struct tracked_figure *figure)
{
	if (!figure->rate)
		return least_celsius;

	const struct loss_limits *limits = &loss_limit_table[figure->rate->bottleneck];
	const double percent = fmax(OWN_SHARE_OF_GAP * limits->least_gap, 2 * limits->drift);

	return (struct least_losses){score_gap(percent), score_gap(ALONE_FACTOR * percent)};
}

/* Such as "verify slowed by 2.8%". The caller frees it. */
static char *describe_loss(const struct tracked_figure *figure, double loss)
{
	return figure->rate ? text_format("%s slowed by %.1f%%", figure->name, -100 * expm1(-loss))
			    : text_format("%s rose by %.0f C", figure->name, loss);
}

static struct trend trend_of(const struct decline *decline, const struct tracked_figure *figure)
{
	const struct track_day *days = decline->track->days.items;
	const uint64_t count = decline->track->days.count;
	struct trend trend = {
		.name = text_copy(figure->name),
		.unit = text_copy(figure->rate ? unit_table[figure->rate->unit].label : "C"),
		.work = text_copy(figure->work),
		.reason = describe_loss(figure, fmax(decline->whole_loss, decline->loss)),
	};

	text_append(&trend.reason, " %s, to %.*f %s%s",
		    period_label(days->at->run, days[count - 1].at->run).text, figure->rate ? 1 : 0,
		    figure_value(figure, days[count - 1].score), trend.unit,
		    decline->is_of_host ? ", as on most cards of its host" : "");
	for (uint64_t i = 0; i < count; i++)
		if (is_kept_point(i, count))
			*LIST_ADD(trend.points) = (struct trend_point){
				text_copy(days[i].at->run->started),
				figure_value(figure, days[i].score),
				decline->has_peers
					? figure_value(figure, decline->early + days[i].shared)
					: NAN};
	return trend;
}

/*
 * Counts one more trend. If it is the worst so far, the one that was is cleared for it. The
 * headline result always wins, since it stands for the memory in the rest of the report.
 */
static bool becomes_worst(struct worst *worst, const struct tracked_figure *figure, double excess)
{
	if (figure->rate && figure->rate->flags & RESULT_HEADLINE)
		excess = INFINITY;
	worst->count++;
	if (excess <= worst->excess)
		return false;
	worst->excess = excess;
	schema_clear(&trend_schema, &worst->trend);
	return true;
}

/* What all cards lost together blames none of them, but an operator still wants to know. */
static void note_shared_loss(const decline_list *declines, const struct tracked_figure *figure,
			     struct worst *worst)
{
	value_list losses = {0};

	LIST_EACH(const struct decline, decline, *declines) {
		const struct track_day *days = decline->track->days.items;

		if (decline->has_peers)
			*LIST_ADD(losses) =
				days->shared - days[decline->track->days.count - 1].shared;
	}

	const double loss = median_of(losses.items, losses.count);
	const double excess = loss / least_of(figure).own;

	if (excess >= 1 && becomes_worst(worst, figure, excess))
		worst->trend.reason = describe_loss(figure, loss);
	free(losses.items);
}

static struct worst *worst_for(struct worst_pair *pair, const struct tracked_figure *figure)
{
	return figure->rate ? &pair->rate : &pair->heat;
}

static void judge_figure(const history_list *histories, const struct tracked_figure *figure,
			 struct worst_pair *by_card, struct worst_pair *shared)
{
	track_list tracks = tracks_of(histories, figure);
	decline_list declines = judge_tracks(&tracks, least_of(figure));

	LIST_EACH(const struct decline, decline, declines) {
		struct worst *worst =
			worst_for(&by_card[decline->track->history - histories->items], figure);

		if (decline->excess >= 1 && becomes_worst(worst, figure, decline->excess))
			worst->trend = trend_of(decline, figure);
	}
	note_shared_loss(&declines, figure, worst_for(shared, figure));
	free(declines.items);
	tracks_free(&tracks);
}

static void report_card(struct worst_pair *worst, struct fleet_card *card,
			struct comparison *comparison)
{
	if (worst->rate.count > 1)
		text_append(&worst->rate.trend.reason, ", and so did %" PRIu64 " more result%s",
			    worst->rate.count - 1, plural(worst->rate.count - 1));
	if (worst->rate.count > 1 || worst->rate.excess >= LONE_EXCESS)
		report_trend(comparison, card, &worst->rate.trend);
	schema_clear(&trend_schema, &worst->rate.trend);
	if (worst->heat.count > 0)
		report_trend(comparison, card, &worst->heat.trend);
}

static void remark_on(struct worst *shared, const history_list *histories,
		      struct comparison *comparison)
{
	if (shared->count > 0)
		texts_add(&comparison->remarks,
			  "On most cards of the model %s, %s since their first records. No card is "
			  "flagged for that.",
			  histories->items->card->model, shared->trend.reason);
	schema_clear(&trend_schema, &shared->trend);
}

void judge_level_trends(const history_list *histories, struct comparison *comparison)
{
	const tracked_figures figures = figures_to_track(histories);
	struct worst_pair *by_card = allocate(histories->count, sizeof(*by_card));
	struct worst_pair shared = {0};

	LIST_EACH(const struct tracked_figure, figure, figures)
		judge_figure(histories, figure, by_card, &shared);
	for (uint64_t i = 0; i < histories->count; i++)
		report_card(&by_card[i], histories->items[i].card, comparison);
	remark_on(&shared.rate, histories, comparison);
	remark_on(&shared.heat, histories, comparison);
	free(by_card);
	free(figures.items);
}
