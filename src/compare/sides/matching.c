/* Pairs each GPU of the old runs (side 0) with its counterpart in the new runs (another side). */
#include "compare/sides/matching.h"

#include <stdlib.h>

static void add_match(match_list *matches, uint64_t side, const selection *old,
		      const selection *new)
{
	struct match *match = LIST_ADD(*matches);

	match->side = side;
	selection_extend(&match->old, old);
	selection_extend(&match->new, new);
}

/* Matches the groups that have the same key, and leaves the others in the two lists. */
static void match_by(summary_key *key, struct match *rest, match_list *matches)
{
	struct grouping old = group_by(&rest->old, key);
	struct grouping new = group_by(&rest->new, key);

	rest->old.count = rest->new.count = 0;
	LIST_EACH(const struct group, group, new.groups) {
		const struct group *same = group_find(&old, group->key);

		if (same)
			add_match(matches, rest->side, &same->members, &group->members);
		else
			selection_extend(&rest->new, &group->members);
	}
	LIST_EACH(const struct group, group, old.groups)
		if (!group_find(&new, group->key))
			selection_extend(&rest->old, &group->members);
	grouping_free(&old);
	grouping_free(&new);
}

static void add_lone_gpus(const selection *gpus, uint64_t side, bool are_old, match_list *matches)
{
	struct grouping cards = group_by(gpus, key_uuid);
	const selection none = {0};

	LIST_EACH(const struct group, card, cards.groups)
		add_match(matches, side, are_old ? &card->members : &none,
			  are_old ? &none : &card->members);
	grouping_free(&cards);
}

void match_gpus(const struct run_set *run_set, uint64_t side, match_list *matches)
{
	struct match rest = {side, select_side(run_set, 0), select_side(run_set, side)};

	match_by(key_uuid, &rest, matches);
	if (count_distinct(&rest.old, key_uuid) == 1 && count_distinct(&rest.new, key_uuid) == 1) {
		*LIST_ADD(*matches) = rest;
		return;
	}
	match_by(key_model, &rest, matches);
	add_lone_gpus(&rest.old, side, true, matches);
	add_lone_gpus(&rest.new, side, false, matches);
	match_free(&rest);
}

static const char *key_bad_card(const struct summary *run)
{
	return summary_has_hardware_fault(run) ? run->uuid : NULL;
}

struct grouping bad_cards_of(const struct run_set *run_set)
{
	const selection all = select_side(run_set, ANY_SIDE);
	const struct grouping cards = group_by(&all, key_bad_card);

	free(all.items);
	return cards;
}

static const struct summary *fault_among(const struct grouping *bad_cards, const selection *runs)
{
	EACH_SUMMARY(run, *runs) {
		const struct group *card = run->uuid ? group_find(bad_cards, run->uuid) : NULL;

		if (card)
			return card->members.items[0];
	}
	return NULL;
}

void find_bad_cards(const struct run_set *run_set, match_list *matches)
{
	struct grouping bad_cards = bad_cards_of(run_set);

	LIST_EACH(struct match, match, *matches) {
		const struct summary *of_new = fault_among(&bad_cards, &match->new);

		match->has_bad_new_card = of_new != NULL;
		match->hardware_fault = of_new ? of_new : fault_among(&bad_cards, &match->old);
	}
	grouping_free(&bad_cards);
}

void match_free(const struct match *match)
{
	free(match->old.items);
	free(match->new.items);
}

void matches_free(match_list *matches)
{
	LIST_EACH(struct match, match, *matches)
		match_free(match);
	free(matches->items);
}
