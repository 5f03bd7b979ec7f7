/* How far each track has fallen since it began, and whether that is more than noise. */
#ifndef COMPARE_FLEET_TREND_DECLINE_H
#define COMPARE_FLEET_TREND_DECLINE_H

#include "compare/fleet/trend_tracks.h"

/* Losses are falls of the score, without the change that the card shared with its peers. */
struct decline {
	const struct track *track;
	double early;	   /* the level at which it began */
	double loss;	   /* from there to its level now */
	double last_loss;  /* to its last day, smoothed */
	double sure_loss;  /* to its better recent days, which a few bad runs cannot cause */
	double whole_loss; /* from its first day to its last, smoothed */
	double noise;	   /* the deviation of `loss`, by the scatter from one day to the next */
	double host_gain;  /* where most of its host have gained instead, and are enough to tell */
	double host_loss;  /* the part that most cards of its host have too */
	bool has_peers;	   /* in its cohorts */
	bool has_neighbours;
	double excess; /* the loss as a multiple of its limit; from 1 on it is a trend */
	bool is_of_host;
};
typedef LIST_OF(struct decline) decline_list;

/* The least losses that count. */
struct least_losses {
	double own;   /* where other cards show that the cause is this card's */
	double alone; /* where there are none, or its whole host has changed */
};

/* Leaves in each track only the days that it is judged by. The caller frees the items. */
decline_list judge_tracks(track_list *tracks, struct least_losses least);

#endif
