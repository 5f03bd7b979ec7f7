/* Which cards of a model have less hardware, or ran fewer tests, than their peers. */
#include <stdlib.h>

#include "compare/fleet/fleet.h"
#include "compare/lost_parts.h"

/* Only what is certain counts: records of a fleet may be months apart, and slots change. */
static void find_own_losses(struct fleet_card *card)
{
	const uint64_t earlier = card->runs.count - 1;
	note_list notes = {0};

	for (uint64_t i = 0; i < earlier && !notes_find(&notes, CODE_MISSING); i++)
		note_lost_parts(&(selection){.items = card->runs.items + i, .count = 1},
				&(selection){.items = card->runs.items + earlier, .count = 1},
				&notes);
	LIST_EACH(const struct note, note, notes)
		if (note->code == CODE_MISSING)
			notes_join(&card->notes, note->code, "%s", note->reason);
	notes_free(&notes);
}

static void find_lesser_designs(fleet_cards *cards)
{
	struct name_index designs = {0};
	selection fullest = {0};

	LIST_EACH(const struct fleet_card, card, *cards) {
		const struct summary *run = card_latest(card);

		if (!run->device_id)
			continue;

		const uint64_t number = name_index_add(&designs, run->device_id);

		while (number >= fullest.count)
			*LIST_ADD(fullest) = run;
		if (has_fuller_design(run, fullest.items[number]))
			fullest.items[number] = run;
	}
	LIST_EACH(struct fleet_card, card, *cards) {
		const struct summary *run = card_latest(card);

		if (run->device_id && fullest.items && !notes_find(&card->notes, CODE_MISSING))
			note_lesser_design(fullest.items[name_index_find(&designs, run->device_id)],
					   run, &card->notes);
	}
	free(fullest.items);
	name_index_free(&designs);
}

static text_list common_tests(const fleet_cards *cards)
{
	text_list all = {0};
	text_list common = {0};

	LIST_EACH(const struct fleet_card, card, *cards)
		EACH_SUMMARY(run, card->runs)
			LIST_EACH(const char *const, test, run->tests)
				texts_add_once(&all, *test);
	LIST_EACH(char *const, test, all) {
		uint64_t count = 0;

		LIST_EACH(const struct fleet_card, card, *cards)
			count += any_has_test(&card->runs, *test);
		if (is_common(count, cards->count))
			texts_add(&common, "%s", *test);
	}
	texts_free(&all);
	return common;
}

static void find_lacking_tests(struct fleet_card *card, const text_list *common)
{
	char *names = NULL;

	LIST_EACH(char *const, test, *common)
		if (!any_has_test(&card->runs, *test))
			text_append(&names, "%s%s", names ? ", " : "", *test);
	if (names && worst_summary(&card->runs)->verdict < VERDICT_INCONCLUSIVE)
		notes_join(&card->notes, CODE_PARTIAL, "it lacks tests that its peers ran: %s",
			   names);
	free(names);
}

void judge_fleet_parts(fleet_cards *cards)
{
	text_list common = common_tests(cards);

	LIST_EACH(struct fleet_card, card, *cards) {
		find_own_losses(card);
		find_lacking_tests(card, &common);
	}
	find_lesser_designs(cards);
	texts_free(&common);
}
