/* A fleet's GPUs, with a row for each. */
#include <stdlib.h>

#include "report/sections/sections.h"

/* With more cards than this, a terminal lists only those that did not pass. */
enum { MOST_CARDS = 32 };

enum rank { RANK_BAD, RANK_WARNED, RANK_HEALTHY };

static enum rank rank_of(const struct fleet_gpu *card)
{
	if (card->state != CARD_PASSED)
		return RANK_BAD;
	return card->codes.count > 0 ? RANK_WARNED : RANK_HEALTHY;
}

/* A terminal shows only the worst code here, and lists all findings below. */
static void add_findings(struct table *table, const struct fleet_gpu *card, bool terse)
{
	static const enum tone tones[CARD_UNKNOWN + 1] = {[CARD_PASSED] = TONE_WARN,
							  [CARD_FAILED] = TONE_BAD,
							  [CARD_SLOW] = TONE_BAD,
							  [CARD_UNTESTED] = TONE_UNSURE};
	char *codes = NULL;

	LIST_EACH(char *const, code, card->codes)
		if (!terse || !codes)
			text_append(&codes, "%s%s", codes ? ", " : "", *code);
	if (terse && card->codes.count > 1)
		text_append(&codes, " +%s", count_label(card->codes.count - 1).text);
	table_add(table, codes ? tones[card->state] : TONE_PLAIN, "%s",
		  text_or(codes, card_state_names[card->state]));
	free(codes);
}

static void add_card(struct table *table, const struct fleet_gpu *card, bool terse)
{
	table_add(table, TONE_PLAIN, "%s\t%s", or_unknown(card->host),
		  count_label(card->index).text);
	add_findings(table, card, terse);
	table_add(table, TONE_PLAIN, "%s\t%s\t%s\t%s\t%s\t%s", or_unknown(card->pci),
		  or_unknown(card->serial), measure_label(card->verify_gbps, "").text,
		  measure_label(card->host_gbps, "").text,
		  real_label(card->core_celsius, 0, "").text,
		  real_label(card->memory_celsius, 0, "").text);
	table_add(table, TONE_PLAIN, "%s\t%s\t%s x%s\t%s\t%s of %s",
		  real_label(card->core_mhz, 0, "").text, real_label(card->memory_mhz, 0, "").text,
		  count_label(card->link_generation).text, count_label(card->link_width).text,
		  count_label(card->remapped_rows).text, size_label(card->tested_bytes).text,
		  size_label(card->memory_bytes).text);
	table_add(table, TONE_PLAIN, "%s\t%s\t%s\t%s\t%s", or_unknown(card->driver),
		  or_unknown(card->vbios), yes_or_no(card->ecc), or_unknown(card->model),
		  or_unknown(card->uuid));
}

void show_cards(struct document *document, const struct comparison *comparison)
{
	const bool terse = document->terse;
	const struct column columns[] = {
		{"Host", COLUMN_NAME, 14},
		{"GPU", COLUMN_NUMBER},
		{"Findings"},
		{"PCI", COLUMN_CODE},
		{"Serial", COLUMN_CODE},
		{terse ? "Verify" : "Verify GB/s", COLUMN_NUMBER},
		{"Link GB/s", COLUMN_NUMBER, .hidden = terse},
		{terse ? "C" : "Core C", COLUMN_NUMBER, 3},
		{"Memory C", COLUMN_NUMBER, .hidden = terse},
		{"Core MHz", COLUMN_NUMBER, .hidden = terse},
		{"Memory MHz", COLUMN_NUMBER, .hidden = terse},
		{"PCIe", .hidden = terse},
		{"Remapped rows", COLUMN_NUMBER, .hidden = terse},
		{"Tested", .hidden = terse},
		{"Driver", .hidden = terse},
		{"VBIOS", .hidden = terse},
		{"ECC", .hidden = terse},
		{"Model", .hidden = terse || comparison->models.count == 1},
		{"UUID", COLUMN_CODE, .hidden = terse},
	};
	const uint64_t count = comparison->cards.count;
	const bool is_brief = terse && count > MOST_CARDS;
	struct table table = TABLE_OF(columns);
	uint64_t shown = 0;

	if (count == 0)
		return;
	show_heading(document, 2, "GPUs");
	for (enum rank rank = RANK_BAD; rank <= RANK_HEALTHY; rank++)
		LIST_EACH(const struct fleet_gpu, card, comparison->cards)
			if (rank_of(card) == rank &&
			    (!is_brief || (rank == RANK_BAD && shown < MOST_CARDS))) {
				add_card(&table, card, terse);
				shown++;
			}
	show_table(document, &table);
	show_left_out(document, count, shown, "GPUs");
}
