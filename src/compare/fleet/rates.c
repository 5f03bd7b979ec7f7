/*
 * Finds the cards that are slower than their peers (the others of their model), or lack rates. In
 * the score table a column is one result, and a cell is one card's score: the log of its speed.
 */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "compare/fleet/score_table.h"

/* The slow rates of one card under one code: their count, and the worst. */
struct shortfall {
	uint64_t count;
	const struct score_column *column;
	const struct card_score *cell;
};

struct shortfalls {
	struct shortfall slow;
	struct shortfall odd;
};

/* Over all of DRAM, every command gives the same rate. Other figures are each command's own. */
static const char *work_of(const struct fleet_card *card, const struct summary *run,
			   const struct rate *rate)
{
	if (rate->bottleneck != BOTTLENECK_MEMORY)
		return run->command;
	return summary_coverage(run) < card->full_share ? "part of the memory" : NULL;
}

static void add_card(struct score_table *table, struct fleet_card *card)
{
	EACH_SUMMARY(run, card->runs)
		LIST_EACH(const struct rate, rate, run->rates) {
			const struct score_column like = {
				.name = rate->name,
				.work = work_of(card, run, rate),
				.kind = rate,
				.scale = {unit_table[rate->unit].lower_is_better}};

			if (gives_figures(card, run))
				scores_add(table, &like, run, rate->value);
		}
	scores_end_card(table, card);
}

static double lag_of(const struct card_score *cell)
{
	return cell->norm.usual - cell->score;
}

static void add_shortfall(struct shortfall *shortfall, const struct score_column *column,
			  const struct card_score *cell)
{
	if (shortfall->count++ == 0 || lag_of(cell) > lag_of(shortfall->cell))
		*shortfall = (struct shortfall){shortfall->count, column, cell};
}

static void judge_column(struct score_column *column, double threshold_percent,
			 struct model_rate *rate)
{
	const struct rate *kind = column->kind;
	const struct loss_limits *bottleneck = &loss_limit_table[kind->bottleneck];
	const struct gap_limits tolerance = {
		score_gap(fmax(bottleneck->least_gap, threshold_percent)),
		score_gap(fmax(bottleneck->most_gap, threshold_percent)),
		score_gap(fmax(bottleneck->best_gap, threshold_percent))};

	column_judge(column, tolerance, kind->reach == REACH_LINK || kind->reach == REACH_PEER);
	column_describe(column, &rate->cards, &rate->scatter);
	rate->name = text_copy(column->name);
	rate->unit = kind->unit;
	if (!isnan(column->norm.limit))
		rate->slow_limit = column_value(
			column, fmin(column->norm.limit,
				     column->norm.usual - score_gap(bottleneck->slow_gap)));
}

static void add_shortfalls(const struct score_column *column, const struct fleet_card *first,
			   struct shortfalls *shortfalls)
{
	const struct rate *kind = column->kind;
	const double slow_gap = score_gap(loss_limit_table[kind->bottleneck].slow_gap);

	LIST_EACH(const struct card_score, cell, column->cells) {
		struct shortfalls *own = &shortfalls[cell->card - first];

		if (cell_is_odd(cell))
			add_shortfall(lag_of(cell) > slow_gap ? &own->slow : &own->odd, column,
				      cell);
	}
}

static void note_shortfall(struct fleet_card *card, enum code code,
			   const struct shortfall *shortfall)
{
	const struct score_column *column = shortfall->column;

	if (!column)
		return;

	const struct rate *kind = column->kind;
	char *more = shortfall->count == 1
			     ? NULL
			     : text_format(", and %" PRIu64 " more result%s out of line",
					   shortfall->count - 1,
					   shortfall->count == 2 ? " is" : "s are");

	if (kind->reach == REACH_LINK || kind->reach == REACH_PEER)
		advise(card, code, ACTION_RESEAT);
	notes_join(&card->notes, code, "%s ran at %.1f %s, %.1f%% slower than its peers' %.1f%s",
		   column->name, column_value(column, shortfall->cell->score),
		   unit_table[kind->unit].label, -100 * expm1(-lag_of(shortfall->cell)),
		   column_value(column, shortfall->cell->norm.usual), text_or(more, ""));
	free(more);
}

static bool has_rate(const struct fleet_card *card, const char *name)
{
	EACH_SUMMARY(run, card->runs)
		if (gives_figures(card, run) &&
		    (name ? !!summary_rate(run, name) : !!run->rates.items))
			return true;
	return false;
}

/* A card that failed, or was not tested, has been named for that already. */
static void find_lacking_rates(const struct score_table *table, struct fleet_card *card,
			       uint64_t cards)
{
	const char *first = NULL;
	uint64_t count = 0;

	if (card_has_problem(card))
		return;
	if (table->columns.count > 0 && !has_rate(card, NULL)) {
		notes_join(&card->notes, CODE_UNCLEAR,
			   "none of its runs gave a rate to hold against its peers'");
		return;
	}
	LIST_EACH(const struct score_column, column, table->columns)
		if (column->cells.count < cards && is_common(column->cells.count, cards) &&
		    !has_rate(card, column->name) && count++ == 0)
			first = column->name;
	if (!first)
		return;

	const char *skipped = summary_skip_reason(card_latest(card), first);
	char *more = count == 1 ? NULL
				: text_format(" and %" PRIu64 " more result%s", count - 1,
					      plural(count - 1));

	notes_join(&card->notes, CODE_PARTIAL, "it lacks %s%s, which its peers have%s%s", first,
		   text_or(more, ""), skipped ? ", since " : "", text_or(skipped, ""));
	free(more);
}

void judge_fleet_rates(fleet_cards *cards, double threshold_percent, struct model_group *model)
{
	struct shortfalls *shortfalls = allocate(cards->count, sizeof(*shortfalls));
	struct score_table table = {0};

	LIST_EACH(struct fleet_card, card, *cards)
		add_card(&table, card);
	LIST_EACH(struct score_column, column, table.columns) {
		judge_column(column, threshold_percent,
			     schema_init(&model_rate_schema, LIST_ADD(model->rates)));
		add_shortfalls(column, cards->items, shortfalls);
	}
	LIST_EACH(struct fleet_card, card, *cards) {
		note_shortfall(card, CODE_SLOW, &shortfalls[card - cards->items].slow);
		note_shortfall(card, CODE_OUTLIER, &shortfalls[card - cards->items].odd);
		find_lacking_rates(&table, card, cards->count);
	}
	scores_free(&table);
	free(shortfalls);
}
