/* Matches the GPUs of the old side with those of a new side. */
#ifndef COMPARE_SIDES_MATCHING_H
#define COMPARE_SIDES_MATCHING_H

#include "compare/grouping.h"

/* One of the two is empty where a GPU has no counterpart. */
struct match {
	uint64_t side;
	selection old;
	selection new;
	const struct summary *hardware_fault; /* of any of these cards on any side, or NULL */
	bool has_bad_new_card;
};
typedef LIST_OF(struct match) match_list;

/*
 * Adds the matches of side 0 with another: by UUID; then one lone GPU with another; or else the
 * remaining cards of a model, taken together.
 */
void match_gpus(const struct run_set *run_set, uint64_t side, match_list *matches);

/* The runs of all sides in which the hardware failed, by UUID. Free it with grouping_free(). */
struct grouping bad_cards_of(const struct run_set *run_set);

/* Sets hardware_fault and has_bad_new_card. */
void find_bad_cards(const struct run_set *run_set, match_list *matches);

void match_free(const struct match *match);
void matches_free(match_list *matches);

#endif
