/* One figure, over the cards of a model that have it. */
#ifndef COMPARE_COLUMN_H
#define COMPARE_COLUMN_H

#include "compare/fleet.h"
#include "compare/norm.h"

/* How values become scores, of which higher is better. */
struct scale {
	bool lower_is_better;
	bool is_linear; /* otherwise scores are logarithms, and their distances ratios */
};

struct cell {
	struct card *card;
	double score;
	struct norm norm; /* that it is held against */
};

struct column {
	const char *name;
	const char *work; /* NULL where the figure is the same under any command */
	const void *kind; /* the caller's own description of the figure */
	struct scale scale;
	LIST_OF(struct cell) cells;
	value_list pending; /* the scores of the card that is being read */
	struct norm norm;
};

/* A zeroed one is empty. */
struct sheet {
	LIST_OF(struct column) columns;
	struct name_index index;
};

/* Adds a value of the card that is being read, to the column with that name and work. */
void sheet_add(struct sheet *sheet, const struct column *like, double value);

/* The card gets a cell in each column for which it had values. */
void sheet_end_card(struct sheet *sheet, struct card *card);
void sheet_free(struct sheet *sheet);

/*
 * Sets the norms. Where a figure follows the slot, a card's peers are those at its PCI address, if
 * there are enough: hosts are built with slots that differ.
 */
void column_judge(struct column *column, struct tolerance tolerance, bool follows_slot);
bool cell_is_odd(const struct cell *cell);

double column_value(const struct column *column, double score);
void column_describe(const struct column *column, struct estimate *cards, struct scatter *scatter);

#endif
