/* A table of scores: a column for each figure, a cell for each card. Its norm marks outliers. */
#include "compare/fleet/score_table.h"

#include <math.h>
#include <stdlib.h>

#include "base/number.h"

/* What shows in so many runs in a row is no disturbance. */
enum { LASTING_RUNS = 5 };

static bool is_like(const struct score_column *column, const struct score_column *like)
{
	return text_equal(column->name, like->name) &&
	       (column->work == like->work || text_equal(column->work, like->work));
}

/* Most runs have their figures in the same order, so the next column is tried first. */
static uint64_t column_number(struct score_table *table, const struct score_column *like)
{
	const uint64_t next = table->last_used + 1;
	char key[256];

	if (next < table->columns.count && is_like(&table->columns.items[next], like))
		return next;
	text_fit(key, sizeof(key), "%s %s", text_or(like->work, ""), like->name);
	return name_index_add(&table->index, key);
}

void scores_add(struct score_table *table, const struct score_column *like,
		const struct summary *run, double value)
{
	const double scaled = like->scale.is_linear ? value : log(value);

	if (!isfinite(scaled))
		return;

	const uint64_t number = column_number(table, like);

	table->last_used = number;
	while (number >= table->columns.count)
		*LIST_ADD(table->columns) = *like;
	add_recent_score(&table->columns.items[number].pending, run,
			 like->scale.lower_is_better ? -scaled : scaled);
}

static double recent_best(const value_list *scores)
{
	double best = -INFINITY;

	for (uint64_t i = scores->count - smaller(scores->count, LASTING_RUNS); i < scores->count;
	     i++)
		best = fmax(best, scores->items[i]);
	return best;
}

void scores_end_card(struct score_table *table, struct fleet_card *card)
{
	LIST_EACH(struct score_column, column, table->columns) {
		value_list *scores = &column->pending.values;

		if (scores->count > 0)
			*LIST_ADD(column->cells) = (struct card_score){
				card, settled_score(&column->pending), recent_best(scores),
				scores->items[scores->count - 1]};
		scores->count = 0;
	}
}

void scores_free(struct score_table *table)
{
	LIST_EACH(struct score_column, column, table->columns) {
		free(column->cells.items);
		free(column->pending.values.items);
	}
	free(table->columns.items);
	name_index_free(&table->index);
}

static const char *slot_of(const struct card_score *cell)
{
	return text_or(card_latest(cell->card)->pci, "");
}

static void find_norms_by_slot(struct score_column *column, struct gap_limits tolerance)
{
	struct name_index index = {0};
	LIST_OF(value_list) slots = {0};
	LIST_OF(struct norm) norms = {0};

	LIST_EACH(const struct card_score, cell, column->cells) {
		const uint64_t number = name_index_add(&index, slot_of(cell));

		while (number >= slots.count)
			(void)LIST_ADD(slots);
		*LIST_ADD(slots.items[number]) = cell->score;
	}
	LIST_EACH(value_list, scores, slots) {
		*LIST_ADD(norms) = scores->count >= FEWEST_SAMPLES
					   ? norm_of(scores->items, scores->count, tolerance)
					   : column->norm;
		free(scores->items);
	}
	LIST_EACH(struct card_score, cell, column->cells)
		if (norms.items)
			cell->norm = norms.items[name_index_find(&index, slot_of(cell))];
	free(slots.items);
	free(norms.items);
	name_index_free(&index);
}

void column_judge(struct score_column *column, struct gap_limits tolerance, bool follows_slot)
{
	value_list scores = {0};

	LIST_EACH(const struct card_score, cell, column->cells)
		*LIST_ADD(scores) = cell->score;
	column->norm = norm_of(scores.items, scores.count, tolerance);
	free(scores.items);
	LIST_EACH(struct card_score, cell, column->cells)
		cell->norm = column->norm;
	if (follows_slot)
		find_norms_by_slot(column, tolerance);
}

bool cell_is_odd(const struct card_score *cell)
{
	return cell->score < cell->norm.limit;
}

double column_value(const struct score_column *column, double score)
{
	const double scaled = column->scale.lower_is_better ? 0 - score : score;

	return column->scale.is_linear ? scaled : exp(scaled);
}

static int worst_first(const void *left, const void *right)
{
	const struct card_score *a = left;
	const struct card_score *b = right;

	if (a->score != b->score)
		return a->score < b->score ? -1 : 1;
	return ORDER_OF(a->card, b->card);
}

static void list_outliers(const struct score_column *column, struct scatter *scatter)
{
	LIST_OF(struct card_score) odd = {0};

	LIST_EACH(const struct card_score, cell, column->cells)
		if (cell_is_odd(cell))
			*LIST_ADD(odd) = *cell;
	LIST_SORT(odd, worst_first);
	LIST_EACH(const struct card_score, cell, odd)
		if (scatter->odd++ < OUTLIERS_LISTED)
			*LIST_ADD(scatter->outliers) = (struct outlier){
				cell->card->row, column_value(column, cell->score)};
	free(odd.items);
}

void column_describe(const struct score_column *column, struct estimate *cards,
		     struct scatter *scatter)
{
	value_list values = {0};

	LIST_EACH(const struct card_score, cell, column->cells)
		*LIST_ADD(values) = column_value(column, cell->score);
	*cards = estimate_of(&values);
	LIST_EACH(const double, value, values) {
		/* fmax() passes over the NAN of cards that all agree. */
		const double share = fmax((*value - cards->min) / (cards->max - cards->min), 0);

		bins_add(&scatter->bins,
			 smaller((uint64_t)(share * SCATTER_BINS), SCATTER_BINS - 1), 1);
	}
	free(values.items);
	scatter->work = text_copy(column->work);
	scatter->usual = column_value(column, column->norm.usual);
	scatter->limit = column_value(column, column->norm.limit);
	list_outliers(column, scatter);
}
