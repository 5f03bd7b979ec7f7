/* A track is one figure of one card through time, from runs that can be compared. */
#ifndef COMPARE_FLEET_TREND_TRACKS_H
#define COMPARE_FLEET_TREND_TRACKS_H

#include "compare/fleet/trend.h"

/* A track of fewer days is not judged. */
enum { FEWEST_TRACK_DAYS = 5 };

/* A track's level at its start is the median of at most this many days. */
enum { MOST_EARLY_DAYS = 9 };

/* A rate or a temperature, as one command measures it at one level. */
struct tracked_figure {
	const char *name;
	const char *work;
	const struct rate *rate;  /* any one with this name; NULL for a temperature */
	enum condition condition; /* of a temperature */
};
typedef LIST_OF(struct tracked_figure) tracked_figures;

/* The median of one day's runs. */
struct track_day {
	const struct dated_run *at;
	double score;  /* higher is better: the logarithm of a speed, or minus a temperature */
	double shared; /* how far the scores of its peers had moved by then; NAN without peers */
};

struct track {
	const struct card_history *history;
	LIST_OF(struct track_day) days; /* never empty */
};
typedef LIST_OF(struct track) track_list;

tracked_figures figures_to_track(const history_list *histories);

/* Tracks come in the order of their cards. */
track_list tracks_of(const history_list *histories, const struct tracked_figure *figure);
void tracks_free(track_list *tracks);

double figure_value(const struct tracked_figure *figure, double score);

/* Sets `shared` for each day on which enough other cards ran with the same software. */
void find_shared_changes(track_list *tracks);

#endif
