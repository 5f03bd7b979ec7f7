/* One figure, over the cards of a model that have it. */
#ifndef COMPARE_FLEET_SCORE_TABLE_H
#define COMPARE_FLEET_SCORE_TABLE_H

#include "compare/fleet/fleet.h"
#include "compare/fleet/norm.h"

/* How values become scores, of which higher is better. */
struct scoring {
	bool lower_is_better;
	bool is_linear; /* otherwise scores are logarithms, and their distances ratios */
};

struct card_score {
	struct fleet_card *card;
	double score;
	double recent_best; /* of its last few runs */
	double latest;
	struct norm norm;
};

struct score_column {
	const char *name;
	const char *work; /* NULL where the figure is the same under any command */
	const void *kind; /* the caller's own description of the figure */
	struct scoring scale;
	LIST_OF(struct card_score) cells;
	struct recent_scores pending; /* of the current card */
	struct norm norm;
};

struct score_table {
	LIST_OF(struct score_column) columns;
	struct name_index index;
	uint64_t last_used; /* of the columns */
};

/* Adds a value of the current card to the column with that name and work. */
void scores_add(struct score_table *table, const struct score_column *like,
		const struct summary *run, double value);

/* Gives the card a score in each column where it had values. */
void scores_end_card(struct score_table *table, struct fleet_card *card);
void scores_free(struct score_table *table);

/*
 * Sets the norms. Where a figure follows the slot, a card's peers are those at its PCI address, if
 * there are enough: hosts are built with slots that differ.
 */
void column_judge(struct score_column *column, struct gap_limits tolerance, bool follows_slot);
bool cell_is_odd(const struct card_score *cell);

double column_value(const struct score_column *column, double score);
void column_describe(const struct score_column *column, struct estimate *cards,
		     struct scatter *scatter);

#endif
