/*
 * Finds the cards that are slower than their peers (the others of their model), or lack rates. In
 * the score table a column is one result, and a cell is one card's score: the log of its speed.
 */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/health/peer_rates.h"
#include "base/alloc.h"
#include "compare/fleet/link_blame.h"
#include "compare/fleet/score_table.h"

/* The slow rates of one card under one code: their count, and the worst. */
struct shortfall {
	uint64_t count;
	uint64_t of_links;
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
	/* The links of a board of four GPUs are not those of a board of eight. */
	if (rate->reach == REACH_PEER && run->peer_work)
		return run->peer_work;
	if (rate->bottleneck != BOTTLENECK_MEMORY)
		return run->command;
	return summary_coverage(run) < card->full_share ? "part of the memory" : NULL;
}

static void add_card(struct score_table *table, struct fleet_card *card)
{
	EACH_SUMMARY(run, card->runs) {
		if (!gives_figures(card, run))
			continue;
		LIST_EACH(const struct rate, rate, run->rates) {
			const struct score_column like = {
				.name = rate->name,
				.work = work_of(card, run, rate),
				.kind = rate,
				.scale = {unit_table[rate->unit].lower_is_better}};

			scores_add(table, &like, run, rate_value(run, rate));
		}
	}
	scores_end_card(table, card);
}

static double lag_of(const struct card_score *cell)
{
	return cell->norm.usual - cell->score;
}

static bool is_of_link(const struct rate *rate)
{
	return rate->reach == REACH_LINK || rate->reach == REACH_PEER;
}

static void add_shortfall(struct shortfall *shortfall, const struct score_column *column,
			  const struct card_score *cell)
{
	shortfall->of_links += is_of_link(column->kind);
	if (shortfall->count++ == 0 || lag_of(cell) > lag_of(shortfall->cell)) {
		shortfall->column = column;
		shortfall->cell = cell;
	}
}

/* The fastest card says what limits the rate: another may have fallen back from NVLink to PCIe. */
static void take_kind_from_fastest(struct score_column *column)
{
	const struct card_score *best = column->cells.items;

	LIST_EACH(const struct card_score, cell, column->cells)
		best = cell->score > best->score ? cell : best;
	EACH_SUMMARY(run, best->card->runs)
		if (text_equal(run->peer_work, column->work) && summary_rate(run, column->name))
			column->kind = summary_rate(run, column->name);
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

	column_judge(column, tolerance, is_of_link(kind));
	column_describe(column, &rate->cards, &rate->scatter);
	rate->name = text_copy(column->name);
	rate->unit = kind->unit;
	if (!isnan(column->norm.limit))
		rate->slow_limit = column_value(
			column, fmin(column->norm.limit,
				     column->norm.usual - score_gap(bottleneck->slow_gap)));
}

/* Whether one slow card lowers this rate on every other card of its host too. */
static bool depends_on_peers(const struct rate *rate)
{
	return rate->reach == REACH_PEER && !text_equal(rate->name, FASTEST_PEER_ROW);
}

static bool is_slow(const struct score_column *column, const struct card_score *cell)
{
	const struct rate *kind = column->kind;

	return lag_of(cell) > score_gap(loss_limit_table[kind->bottleneck].slow_gap);
}

/*
 * Among thousands of cards, some timing of a cache or of the host always strays. One that was in
 * line a few runs ago needs a second sign, unless it has lost more than a disturbed timing does.
 */
static bool may_be_stray(const struct score_column *column, const struct card_score *cell)
{
	const struct rate *kind = column->kind;

	return loss_limit_table[kind->bottleneck].slow_gap > 0 && kind->reach != REACH_PEER &&
	       cell->recent_best >= cell->norm.limit &&
	       lag_of(cell) < score_gap(loss_limit_table[BOTTLENECK_INCIDENTAL].least_gap);
}

static void add_blames(const struct score_column *column, const struct fleet_card *first,
		       struct link_blame *blames)
{
	const struct rate *kind = column->kind;

	LIST_EACH(const struct card_score, cell, column->cells) {
		struct link_blame *own = &blames[cell->card - first];

		if (!cell_is_odd(cell))
			continue;
		if (text_equal(kind->name, PEER_ROW))
			own->slow_link = is_slow(column, cell) ? CODE_SLOW : CODE_OUTLIER;
		own->is_slow_itself |= !depends_on_peers(kind) && !may_be_stray(column, cell) &&
				       (kind->reach == REACH_PEER || is_slow(column, cell));
	}
}

static void add_shortfalls(const struct score_column *column, const struct fleet_card *first,
			   const struct link_blame *blames, struct shortfalls *shortfalls)
{
	LIST_EACH(const struct card_score, cell, column->cells) {
		const struct link_blame *blame = &blames[cell->card - first];
		struct shortfalls *own = &shortfalls[cell->card - first];

		if (cell_is_odd(cell) && !(blame->is_excused && depends_on_peers(column->kind)))
			add_shortfall(is_slow(column, cell) ? &own->slow : &own->odd, column, cell);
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

	notes_join(&card->notes, code, "%s ran at %.1f %s, %.1f%% slower than its peers' %.1f%s",
		   column->name, column_value(column, shortfall->cell->score),
		   unit_table[kind->unit].label, -100 * expm1(-lag_of(shortfall->cell)),
		   column_value(column, shortfall->cell->norm.usual), text_or(more, ""));
	/* The finding names the card's latest record, in which the reader would not find that rate.
	 */
	if (shortfall->cell->latest >= shortfall->cell->norm.limit)
		notes_join(&card->notes, code,
			   "that was in an earlier run, and it takes two good runs in a row to "
			   "clear it");
	advise(card, code, shortfall->of_links == shortfall->count ? ACTION_RESEAT : ACTION_RETEST);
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

/* If the card lacks a common test of that name, that gets a note of its own. */
static bool lacks_only_rate(const struct fleet_card *card, const text_list *tests, const char *name)
{
	return !has_rate(card, name) &&
	       (any_has_test(&card->runs, name) || !texts_contain(tests, name));
}

/* A card that failed, or was not tested, has been named for that already. */
static void find_lacking_rates(const struct score_table *table, struct fleet_card *card,
			       uint64_t cards, const text_list *tests)
{
	const char *first = NULL;
	uint64_t count = 0;

	if (card_has_problem(card))
		return;
	if (table->columns.count > 0 && !has_rate(card, NULL)) {
		notes_join(&card->notes, CODE_UNCLEAR,
			   "none of its runs gave a rate to compare with its peers'");
		return;
	}
	LIST_EACH(const struct score_column, column, table->columns)
		if (column->cells.count < cards && is_common(column->cells.count, cards) &&
		    lacks_only_rate(card, tests, column->name) && count++ == 0)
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

static bool has_only_a_stray(const struct shortfalls *shortfalls)
{
	const struct shortfall *only =
		shortfalls->slow.count ? &shortfalls->slow : &shortfalls->odd;

	return shortfalls->slow.count + shortfalls->odd.count == 1 &&
	       may_be_stray(only->column, only->cell);
}

static void note_slow_card(struct fleet_card *card, const struct shortfalls *shortfalls,
			   const struct link_blame *blame)
{
	if (!has_only_a_stray(shortfalls)) {
		note_shortfall(card, CODE_SLOW, &shortfalls->slow);
		note_shortfall(card, CODE_OUTLIER, &shortfalls->odd);
	}
	if (blame->is_slow_itself || blame->is_excused)
		return;
	if (blame->slow_link != CODE_NONE && blame->slowest_peer)
		notes_join(&card->notes, blame->slow_link, "its slowest link goes to %s",
			   blame->slowest_peer);
	if (blame->slow_links_to_it != CODE_NONE) {
		advise(card, blame->slow_links_to_it, ACTION_RESEAT);
		notes_join(&card->notes, blame->slow_links_to_it,
			   "the links to it from %" PRIu64 " other GPUs are slower than its peers'",
			   blame->slow_senders);
	}
}

void judge_fleet_rates(fleet_cards *cards, const text_list *tests, double threshold_percent,
		       struct model_group *model)
{
	struct shortfalls *shortfalls = allocate(cards->count, sizeof(*shortfalls));
	struct link_blame *blames = allocate(cards->count, sizeof(*blames));
	struct score_table table = {0};

	LIST_EACH(struct fleet_card, card, *cards)
		add_card(&table, card);
	LIST_EACH(struct score_column, column, table.columns) {
		take_kind_from_fastest(column);
		judge_column(column, threshold_percent,
			     schema_init(&model_rate_schema, LIST_ADD(model->rates)));
		add_blames(column, cards->items, blames);
	}
	blame_links(cards, blames);
	LIST_EACH(const struct score_column, column, table.columns)
		add_shortfalls(column, cards->items, blames, shortfalls);
	LIST_EACH(struct fleet_card, card, *cards) {
		note_slow_card(card, &shortfalls[card - cards->items],
			       &blames[card - cards->items]);
		find_lacking_rates(&table, card, cards->count, tests);
	}
	scores_free(&table);
	free(blames);
	free(shortfalls);
}
