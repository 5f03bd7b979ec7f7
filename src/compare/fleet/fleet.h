/* These rules judge a fleet's cards of one model. */
#ifndef COMPARE_FLEET_FLEET_H
#define COMPARE_FLEET_FLEET_H

#include "compare/grouping.h"
#include "compare/interval.h"

struct fleet_card {
	selection runs; /* by time; never empty */
	note_list notes;
	double coverage;    /* the largest share of its memory that a run tested */
	double least_share; /* a run that tested a smaller share gives no figures */
	double full_share;  /* a run that tested less has DRAM rates of its own kind */
	uint64_t row;	    /* its place among the comparison's cards */
};
typedef LIST_OF(struct fleet_card) fleet_cards;

const struct summary *card_latest(const struct fleet_card *card);

/* Whether the run tested enough for its rates and readings to count. */
bool gives_figures(const struct fleet_card *card, const struct summary *run);

/* A card's figure over its runs: their median, or the latest if that is worse. */
double settled_score(const value_list *scores_by_time);

void judge_fleet_rates(fleet_cards *cards, double threshold_percent, struct model_group *model);
void judge_fleet_readings(fleet_cards *cards, struct model_group *model);
void judge_fleet_hardware_and_tests(fleet_cards *cards);
void judge_fleet_drift(fleet_cards *cards);

/* A limit is broken if any run broke it, and must have been measured in at least one. */
void judge_fleet_limits(struct fleet_card *card, const limit_list *limits);

/* Fills in all of a row but its state and its codes. */
void describe_card(const struct fleet_card *card, struct fleet_gpu *row);

/* Whether enough cards have something for its lack to stand out. */
static inline bool is_common(uint64_t have_it, uint64_t cards)
{
	return have_it > 1 && 2 * have_it >= cards;
}

#endif
