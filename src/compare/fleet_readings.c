/* Which cards of a model are hotter, slower clocked, smaller or more worn than their peers. */
#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "compare/column.h"

enum gauge_flag {
	GAUGE_HIGH_IS_BAD = 1 << 0,
	GAUGE_LINEAR = 1 << 1, /* the gaps are in its unit; otherwise in percent */
	GAUGE_FOLLOWS_WORK = 1 << 2,
	GAUGE_FOLLOWS_SLOT = 1 << 3,
};

#define HEAT (GAUGE_HIGH_IS_BAD | GAUGE_LINEAR | GAUGE_FOLLOWS_WORK)
#define LINK (GAUGE_LINEAR | GAUGE_FOLLOWS_SLOT)

/* The gaps are those of struct tolerance. doc/drivers.md lists them. */
static const struct gauge {
	const char *name;
	const char *unit;
	enum condition condition;
	enum code code;
	double least_gap;
	double most_gap;
	unsigned int flags;
	double per_unit; /* 0 for 1 */
} gauges[] = {
	{"temperature", "C", CONDITION_CORE_CELSIUS, CODE_THERMAL, 15, 30, HEAT},
	{"memory temperature", "C", CONDITION_MEMORY_CELSIUS, CODE_THERMAL, 15, 30, HEAT},
	{"core clock", "MHz", CONDITION_CORE_CLOCK, CODE_OUTLIER, 15, 35, GAUGE_FOLLOWS_WORK},
	{"memory clock", "MHz", CONDITION_MEMORY_CLOCK, CODE_OUTLIER, 2, 2},
	{"power limit", "W", CONDITION_POWER_LIMIT, CODE_OUTLIER, 10, 25},
	{"PCIe generation", NULL, CONDITION_LINK_GENERATION, CODE_LINK, 0.5, 0.5, LINK},
	{"PCIe width", "lanes", CONDITION_LINK_WIDTH, CODE_LINK, 0.5, 0.5, LINK},
	{"remapped rows", NULL, CONDITION_REMAPPED_ROWS, CODE_OUTLIER, 2.5, 8,
	 GAUGE_HIGH_IS_BAD | GAUGE_LINEAR},
	/* Drivers keep different amounts for themselves. */
	{"memory size", "MiB", CONDITION_MEMORY_BYTES, CODE_OUTLIER, 3, 3, 0, MIB},
};

static void add_card(struct sheet *sheet, struct card *card)
{
	EACH_SUMMARY(run, card->runs)
		for (const struct gauge *gauge = gauges; gauge < gauges + ARRAY_LENGTH(gauges);
		     gauge++) {
			const struct column like = {
				gauge->name,
				gauge->flags & GAUGE_FOLLOWS_WORK ? run->work : NULL,
				gauge,
				{gauge->flags & GAUGE_HIGH_IS_BAD, gauge->flags & GAUGE_LINEAR},
			};

			if (gives_figures(card, run))
				sheet_add(sheet, &like,
					  run->conditions[gauge->condition] /
						  fmax(gauge->per_unit, 1));
		}
	sheet_end_card(sheet, card);
}

static double gap_of(const struct gauge *gauge, double gap)
{
	return gauge->flags & GAUGE_LINEAR ? gap : score_gap(gap);
}

static void judge_column(struct column *column, struct model_reading *reading)
{
	const struct gauge *gauge = column->kind;
	const struct tolerance tolerance = {gap_of(gauge, gauge->least_gap),
					    gap_of(gauge, gauge->most_gap), INFINITY};

	column_judge(column, tolerance, gauge->flags & GAUGE_FOLLOWS_SLOT);
	column_describe(column, &reading->cards, &reading->scatter);
	reading->name = text_copy(gauge->name);
	reading->unit = text_copy(gauge->unit);
	LIST_EACH(const struct cell, cell, column->cells)
		if (cell_is_odd(cell))
			notes_join(&cell->card->notes, gauge->code,
				   "%s: %.6g%s%s, where its peers have %.6g", gauge->name,
				   column_value(column, cell->score), gauge->unit ? " " : "",
				   text_or(gauge->unit, ""),
				   column_value(column, cell->norm.usual));
}

/* Whether it was put to work, and yet never read. */
static bool was_unread(const struct card *card, enum condition condition)
{
	bool worked = false;

	EACH_SUMMARY(run, card->runs) {
		if (gives_figures(card, run) && !isnan(run->conditions[condition]))
			return false;
		worked |= gives_figures(card, run) && run->verdict < VERDICT_INCONCLUSIVE;
	}
	return worked;
}

static void find_unread(const struct sheet *sheet, struct card *card, uint64_t cards)
{
	bool is_told[CONDITION_COUNT] = {false};
	char *names = NULL;

	LIST_EACH(const struct column, column, sheet->columns) {
		const struct gauge *gauge = column->kind;

		if (is_told[gauge->condition] || !is_common(column->cells.count, cards) ||
		    !was_unread(card, gauge->condition))
			continue;
		is_told[gauge->condition] = true;
		text_append(&names, "%s%s", names ? ", " : "", gauge->name);
	}
	if (names)
		notes_join(&card->notes, CODE_UNWATCHED, "not read, as it was on its peers: %s",
			   names);
	free(names);
}

void judge_fleet_readings(card_list *cards, struct model_group *model)
{
	struct sheet sheet = {0};

	LIST_EACH(struct card, card, *cards)
		add_card(&sheet, card);
	LIST_EACH(struct column, column, sheet.columns)
		judge_column(column, schema_init(&model_reading_schema, LIST_ADD(model->readings)));
	LIST_EACH(struct card, card, *cards)
		find_unread(&sheet, card, cards->count);
	sheet_free(&sheet);
}
