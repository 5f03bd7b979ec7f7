/*
 * Notes the cards of one model that have less hardware (multiprocessors, L2, memory, NVLinks) than
 * they had before or than identical cards have, or that ran fewer tests than most. A `summary` is
 * one GPU in one run, and a `selection` is a list of pointers to summaries.
 */
#include <math.h>
#include <stdlib.h>

#include "compare/fleet/fleet.h"
#include "compare/lost_parts.h"
#include "compare/model_sizes.h"

/* Only CODE_MISSING counts. A narrower PCIe link may just mean that the card changed slots. */
static void note_hardware_lost_since_earlier_runs(struct fleet_card *card)
{
	const uint64_t earlier = card->runs.count - 1;
	const struct summary *last = card_latest(card);
	note_list notes = {0};

	for (uint64_t i = 0; i < earlier && !notes_find(&notes, CODE_MISSING); i++) {
		const struct summary *run = card->runs.items[i];

		/* Another host may have other links between its GPUs. */
		if (!text_equal(run->host, last->host) && run->host) {
			note_less_hardware(run, last, &notes);
			continue;
		}
		note_lost_parts(&(selection){.items = card->runs.items + i, .count = 1},
				&(selection){.items = card->runs.items + earlier, .count = 1},
				&notes);
		if (last->conditions[CONDITION_NVLINKS_UP] < run->conditions[CONDITION_NVLINKS_UP])
			advise(card, CODE_MISSING, ACTION_RESEAT);
	}
	LIST_EACH(const struct note, note, notes)
		if (note->code == CODE_MISSING)
			notes_join(&card->notes, note->code, "%s", note->reason);
	notes_free(&notes);
}

/* Compares each card with the best equipped one that has the same PCI device ID. */
static void note_less_hardware_than_same_device(fleet_cards *cards)
{
	struct name_index device_ids = {0};
	selection best_equipped = {0};

	LIST_EACH(const struct fleet_card, card, *cards) {
		const struct summary *run = card_latest(card);

		if (!run->device_id)
			continue;

		const uint64_t number = name_index_add(&device_ids, run->device_id);

		while (number >= best_equipped.count)
			*LIST_ADD(best_equipped) = run;
		if (has_more_hardware(run, best_equipped.items[number]))
			best_equipped.items[number] = run;
	}
	LIST_EACH(struct fleet_card, card, *cards) {
		const struct summary *run = card_latest(card);

		if (run->device_id && best_equipped.items &&
		    !notes_find(&card->notes, CODE_MISSING))
			note_less_hardware(
				best_equipped.items[name_index_find(&device_ids, run->device_id)],
				run, &card->notes);
	}
	free(best_equipped.items);
	name_index_free(&device_ids);
}

/*
 * A name may cover several designs, so a card that only has fewer than another of its name warns.
 * The name of a MIG slice does not always give its size.
 */
static void note_fewer_multiprocessors_than_model(fleet_cards *cards)
{
	double most = NAN;

	LIST_EACH(const struct fleet_card, card, *cards)
		most = fmax(most, card_latest(card)->conditions[CONDITION_MULTIPROCESSORS]);
	LIST_EACH(struct fleet_card, card, *cards) {
		const struct summary *run = card_latest(card);
		const double count = run->conditions[CONDITION_MULTIPROCESSORS];
		const double specified = model_multiprocessors(run->model);

		if (run->is_slice) {
			notes_join(&card->notes, CODE_PARTIAL,
				   "it is a MIG slice, with %.0f of its card's multiprocessors; "
				   "turn MIG off to test the whole card",
				   count);
			advise(card, CODE_PARTIAL, ACTION_RECONFIGURE);
		} else if (notes_find(&card->notes, CODE_MISSING)) {
			continue;
		} else if (count < specified) {
			notes_join(&card->notes, CODE_MISSING,
				   "multiprocessors: %.0f, where its model has %.0f", count,
				   specified);
		} else if (count < most && isnan(specified)) {
			notes_join(&card->notes, CODE_OUTLIER,
				   "multiprocessors: %.0f, where another of its name has %.0f",
				   count, most);
			advise(card, CODE_OUTLIER, ACTION_RETEST);
		}
	}
}

/* An earlier run does not make up for one that had to skip the arithmetic. */
static void note_lack_of_arithmetic(struct fleet_card *card)
{
	const char *why = NULL;
	bool ran = false;

	EACH_SUMMARY(run, card->runs) {
		const char *skipped = summary_skip_reason(run, "fp32");

		ran = run->ran_arithmetic || (ran && !skipped);
		why = text_or(skipped, why);
	}
	if (!ran && !card_has_problem(card))
		notes_join(&card->notes, CODE_PARTIAL, "its arithmetic was not tested%s%s",
			   why ? ", since " : "", text_or(why, ""));
}

static uint64_t count_with_test(const fleet_cards *cards, const char *test)
{
	uint64_t count = 0;

	LIST_EACH(const struct fleet_card, card, *cards)
		count += any_has_test(&card->runs, test);
	return count;
}

text_list common_tests(const fleet_cards *cards)
{
	struct name_index seen = {0};
	text_list common = {0};

	LIST_EACH(const struct fleet_card, card, *cards)
		EACH_SUMMARY(run, card->runs)
			LIST_EACH(const char *const, test, run->tests)
				if (name_index_is_first(&seen, *test) &&
				    is_common(count_with_test(cards, *test), cards->count))
					texts_add(&common, "%s", *test);
	name_index_free(&seen);
	return common;
}

static void note_tests_not_run(struct fleet_card *card, const text_list *common)
{
	const char *why = NULL;
	char *names = NULL;

	LIST_EACH(char *const, test, *common) {
		if (any_has_test(&card->runs, *test))
			continue;
		text_append_item(&names, ", ", "%s", *test);
		if (!why && (why = summary_skip_reason(card_latest(card), *test)))
			text_append(&names, " (skipped since %s)", why);
	}
	if (names && !card_has_problem(card))
		notes_join(&card->notes, CODE_PARTIAL, "it lacks tests that its peers ran: %s",
			   names);
	free(names);
}

/* A fleet of benchmarks alone has a remark that it tested neither memory nor arithmetic. */
static bool any_ran_a_test(const fleet_cards *cards)
{
	LIST_EACH(const struct fleet_card, card, *cards)
		if (any_ran_tests(&card->runs))
			return true;
	return false;
}

void judge_fleet_hardware_and_tests(fleet_cards *cards, const text_list *tests)
{
	const bool is_about_tests = any_ran_a_test(cards);

	LIST_EACH(struct fleet_card, card, *cards) {
		note_hardware_lost_since_earlier_runs(card);
		if (is_about_tests)
			note_lack_of_arithmetic(card);
		note_tests_not_run(card, tests);
	}
	note_less_hardware_than_same_device(cards);
	note_fewer_multiprocessors_than_model(cards);
}
