/* Follows each card of a model through time. doc/history.md gives the method. */
#ifndef COMPARE_FLEET_TREND_H
#define COMPARE_FLEET_TREND_H

#include "base/units.h"
#include "compare/fleet/fleet.h"

/* Fewer cards than this do not show what is usual. */
enum { FEWEST_PEERS = 3 };

/* What ended longer than this before a card's latest record is not its present state. */
#define RECENT_DAYS 90.0

struct dated_run {
	const struct summary *run;
	double day;		/* since 1970 */
	uint64_t software;	/* equal for runs with the same driver, VBIOS and release */
	const char *timed_work; /* NULL if its rates and temperatures cannot be followed */
};

/* A card's runs by time, without those that have no date. There are at least two. */
struct card_history {
	struct fleet_card *card;
	LIST_OF(struct dated_run) runs;
	uint64_t settled; /* the first run since the card came to its present slot */
};
typedef LIST_OF(struct card_history) history_list;

void judge_count_trends(const history_list *histories, struct comparison *comparison);
void judge_level_trends(const history_list *histories, struct comparison *comparison);

/* Of these points of a history, a trend keeps the first, the last and some evenly between. */
bool is_kept_point(uint64_t point, uint64_t count);

/* Such as "between 2026-01-05 and 2026-02-23". */
struct label period_label(const struct summary *from, const struct summary *to);

/* Warns of the trend, and moves it into the comparison. */
void report_trend(struct comparison *comparison, struct fleet_card *card, struct trend *trend);

#endif
