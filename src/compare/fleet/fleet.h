/* The cards of a fleet, and the rules that judge them. A card is its UUID, in whichever host. */
#ifndef COMPARE_FLEET_FLEET_H
#define COMPARE_FLEET_FLEET_H

#include "base/units.h"
#include "compare/grouping.h"
#include "compare/interval.h"

enum presence {
	CARD_IS_PRESENT,
	CARD_IS_GONE,	  /* its host has lost it, and no other host has shown it since */
	CARD_IS_REPLACED, /* its host has another card in its place */
	CARD_IS_RENAMED,  /* it is still in its place, but MIG has given it another UUID */
};

/* What one of a card's notes calls for. */
struct advice {
	enum code code;
	enum action action;
	const struct summary *run; /* that gave the note; NULL if it comes from the comparison */
};

struct fleet_card {
	selection runs;	      /* by time; never empty */
	selection unrepeated; /* the runs whose work no later test has done again, latest first */
	const char *model;
	enum presence presence;
	uint64_t index; /* among all the GPUs of its host; UNKNOWN if another card has it now */
	const struct summary *host_latest; /* the latest run of its host, if possible of all GPUs */
	double seconds_away; /* for which its host has run without it; NAN if that is not known */
	note_list notes;
	LIST_OF(struct advice) advice;
	text_list cleared;  /* the codes that later tests have cleared */
	bool has_failed;    /* a run failed, perhaps only under --strict, and that still holds */
	double coverage;    /* the largest share of its memory that a run tested */
	double least_share; /* a run that tested a smaller share gives no figures */
	double full_share;  /* a run that tested less has DRAM rates of its own kind */
	uint64_t row;	    /* its place among the comparison's cards */
};
typedef LIST_OF(struct fleet_card) fleet_cards;

const struct summary *card_latest(const struct fleet_card *card);

/* Whether the run tested enough for its rates and readings to count. */
bool gives_figures(const struct fleet_card *card, const struct summary *run);

/* Its latest run that tested enough and came to a verdict, or else its latest of all. */
const struct summary *card_latest_test(const struct fleet_card *card);

/* Whether it has failed or is untested, so that a lack of figures needs no further note. */
bool card_has_problem(const struct fleet_card *card);

/* The scores that one figure of a card has had since the card's setup last changed, by time. */
struct recent_scores {
	value_list values;
	const struct summary *run; /* of the latest */
};

void add_recent_score(struct recent_scores *scores, const struct summary *run, double score);

/* The median of the latest three, or the latest if that is worse. Of two, the worse. */
double settled_score(const struct recent_scores *scores);

/* The tests that enough cards ran for their lack to stand out. The caller frees them. */
text_list common_tests(const fleet_cards *cards);

void judge_fleet_rates(fleet_cards *cards, const text_list *tests, double threshold_percent,
		       struct model_group *model);
void judge_fleet_readings(fleet_cards *cards, struct model_group *model);
void judge_fleet_hardware_and_tests(fleet_cards *cards, const text_list *tests);
void judge_fleet_drift(fleet_cards *cards);
void judge_fleet_trends(fleet_cards *cards, struct comparison *comparison);

void note_own_findings(struct fleet_card *card);

/* Whether the symptom is of a host that the card has left, and so no longer of the card. */
bool stays_with_host(const struct fleet_card *card, const struct summary *run,
		     const struct symptom *symptom);

/* Whether the card has a finding that no later test can clear. */
bool has_lasting_fault(const struct fleet_card *card);

/*
 * For going through a card's runs backwards. False if a test of the list has done the run's work
 * again. Otherwise the list gains the run, if that is a finished test.
 */
bool add_if_not_repeated(selection *later_tests, const struct summary *run);
bool is_finished_test(const struct summary *run);

/* A run must have measured the limit. A breach holds until a run that repeats the test meets it. */
void judge_fleet_limits(struct fleet_card *card, const limit_list *limits);

/* `hosts` is `all` by host. */
void locate_cards(fleet_cards *cards, const selection *all, const struct grouping *hosts);
void add_faults_left_in_hosts(const fleet_cards *cards, struct comparison *comparison);
void judge_hosts(const struct grouping *hosts, const fleet_cards *cards, const text_list *expected,
		 struct comparison *comparison);

/* By host, with numbers in their natural order, and then by index. */
int compare_places(const char *host, uint64_t index, const char *other_host, uint64_t other_index);

/* Whether two runs had their GPUs in one slot of one host. */
bool is_same_slot(const struct summary *a, const struct summary *b);

/* NAN if either run is misdated. */
double seconds_between(const struct summary *earlier, const struct summary *later);

/* False if either run is misdated, and for the stages of one doctor's run, which share a file. */
bool is_surely_later(const struct summary *later, const struct summary *run);

/* NULL if the run is recent enough. The caller frees the reason. */
char *reason_if_stale(const struct comparison *comparison, const struct summary *run);

/* What a code calls for, unless advise() or a run's symptom says otherwise for one card. */
enum action usual_action(enum code code);
void advise(struct fleet_card *card, enum code code, enum action action);

/* The card's row must be complete. `findings` are its own, the worst first. */
void add_card_action(struct comparison *comparison, const struct fleet_card *card,
		     const finding_list *findings);

/* Adds the actions of hosts and files, and sorts the list. */
void finish_actions(struct comparison *comparison);

/* Fills in all of a row but its state and its codes. */
void describe_card(const struct fleet_card *card, struct fleet_gpu *row);

/* Whether enough cards have something for its lack to stand out. */
static inline bool is_common(uint64_t have_it, uint64_t cards)
{
	return have_it > 1 && 2 * have_it >= cards;
}

#endif
