/* The head of a fleet's report: how its cards fared, and what to do about which. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/comparison/like_rows.h"
#include "report/sections/sections.h"

/* A row has this many cards at most. A longer list of hosts goes in the wider column of evidence.
 */
enum { PLACES_IN_A_ROW = 8 };

static void show_dates(struct document *document, const struct comparison *comparison)
{
	const char *oldest = NULL;
	const char *newest = NULL;

	LIST_EACH(const struct fleet_gpu, card, comparison->cards) {
		if (card->replaced || isnan(timestamp_seconds(card->last_tested)))
			continue;
		oldest = !oldest || strcmp(card->last_tested, oldest) < 0 ? card->last_tested
									  : oldest;
		newest = !newest || strcmp(card->last_tested, newest) > 0 ? card->last_tested
									  : newest;
	}
	if (!oldest)
		return;
	if (text_equal(date_label(oldest).text, date_label(newest).text))
		show_paragraph(document, "Last tested on %s.", date_label(newest).text);
	else
		show_paragraph(document, "Last tested between %s and %s.", date_label(oldest).text,
			       date_label(newest).text);
}

static void show_title(struct document *document, const struct comparison *comparison)
{
	char *counts = NULL;

	for (enum action action = ACTION_NONE + 1; action < ACTION_COUNT; action++) {
		const uint64_t count = comparison_count_actions(comparison, action);

		if (count > 0)
			text_append_item(&counts, ", ", "%" PRIu64 " to %s", count,
					 action_names[action]);
	}
	show_heading(document, 2, "Actions: %s", text_or(counts, "none"));
	free(counts);
}

/* Hosts that need the same share a row, and so do such cards of one host. */
static struct like_rows like_actions(const struct comparison *comparison)
{
	struct like_rows rows = {0};

	LIST_EACH(const struct fleet_action, action, comparison->actions) {
		const bool is_card = action->uuid != NULL;

		like_rows_add(&rows, (struct like_row){action->host, action->index, action},
			      "%d %s %s %" PRIu64 " %s", (int)action->action,
			      date_label(action->last_tested).text,
			      is_card ? text_or(action->host, action->uuid) : "",
			      is_card ? action->index / PLACES_IN_A_ROW : 0,
			      or_unknown(action->reason));
	}
	return rows;
}

/* The cells of a row that differ between its cards. */
struct identities {
	char *places;
	char *slots;
	char *serials;
};

static struct identities identities_of(const like_group *group)
{
	struct identities all = {group_places(group)};

	LIST_EACH(const struct like_row, row, *group) {
		const struct fleet_action *action = row->item;

		if (action->pci)
			text_append_item(&all.slots, " ", "%s", action->pci);
		if (action->uuid)
			text_append_item(&all.serials, " ", "%s",
					 text_or(action->serial, action->uuid));
	}
	if (!all.places[0]) {
		free(all.places);
		all.places = action_place(group->items[0].item);
	}
	return all;
}

/* A terminal has no room for the evidence beside the rest, so it follows on its own lines. */
static void show_in_terminal(struct document *document, const like_group *group,
			     const struct identities *all)
{
	const struct fleet_action *first = group->items[0].item;
	const bool is_list = group->count > 1;
	char *place = text_copy(is_list && !first->uuid ? "" : all->places);
	char *text = text_copy(or_unknown(first->reason));

	if (!is_list && all->slots)
		text_append(&place, "  %s", all->slots);
	if (!is_list && all->serials)
		text_append(&place, "  %s%s", first->serial ? "serial " : "", all->serials);
	if (is_list && first->uuid)
		text_append(&text, "; serials %s", all->serials);
	if (is_list && !first->uuid)
		text_append(&place, "%" PRIu64 " hosts", group->count);
	text_append(&place, "  (%s)", or_unknown(code_names[first->code]));
	show_callout(document,
		     (struct callout){verdict_tone(code_verdict(first->code)),
				      or_unknown(action_names[first->action]), text, place});
	if (is_list && !first->uuid)
		show_paragraph(document, "%s", all->places);
	free(place);
	free(text);
}

static void add_row(struct table *table, const like_group *group, const struct identities *all)
{
	const struct fleet_action *first = group->items[0].item;
	const bool is_long = group->count > PLACES_IN_A_ROW;

	table_add(table, verdict_tone(code_verdict(first->code)), "%s",
		  or_unknown(action_names[first->action]));
	if (is_long)
		table_add(table, TONE_PLAIN, "%" PRIu64 " hosts", group->count);
	else
		table_add(table, TONE_PLAIN, "%s", all->places);
	table_add(table, TONE_PLAIN, "%s\t%s\t%s\t%s: %s%s%s", text_or(all->slots, ""),
		  text_or(all->serials, ""),
		  first->last_tested ? date_label(first->last_tested).text : "",
		  or_unknown(code_names[first->code]), or_unknown(first->reason),
		  is_long ? ". Hosts: " : "", is_long ? all->places : "");
}

static void show_rows(struct document *document, const struct comparison *comparison)
{
	static const struct column columns[] = {
		{"Action"},
		{"Where", COLUMN_PROSE},
		{"PCI", COLUMN_CODES},
		{"Serial", COLUMN_CODES},
		{"Last tested"},
		{"Evidence", COLUMN_PROSE},
	};
	struct table table = TABLE_OF(columns);
	struct like_rows rows = like_actions(comparison);

	LIST_EACH(const like_group, group, rows.groups) {
		const struct identities all = identities_of(group);

		if (document->terse)
			show_in_terminal(document, group, &all);
		else
			add_row(&table, group, &all);
		free(all.places);
		free(all.slots);
		free(all.serials);
	}
	show_table(document, &table);
	like_rows_free(&rows);
}

void show_actions(struct document *document, const struct comparison *comparison)
{
	const struct model_group total = fleet_total(comparison);
	/* A comparison that an earlier release saved has findings, but no actions. */
	const bool has_list = comparison->actions.count > 0 || comparison->findings.count == 0;

	if (comparison->kind != COMPARISON_FLEET || !has_list)
		return;
	show_title(document, comparison);
	if (document->terse) {
		show_rows(document, comparison);
		show_gap(document);
	}
	if (!document->terse || comparison->models.count != 1)
		show_card_counts(document, &total);
	show_dates(document, comparison);
	if (!document->terse)
		show_rows(document, comparison);
}
