/* What the drivers and compare commands found. doc/drivers.md gives the method. */
#ifndef RECORD_COMPARISON_H
#define RECORD_COMPARISON_H

#include "record/result.h"

/* Fewer processes than this on a side give no interval, and so no regression. */
enum { FEWEST_SAMPLES = 3 };

/* The name of a captured kernel's change is this, its number, a space and its readable name. */
#define CAPTURED_KERNEL_ROW "kernel-"

enum comparison_kind {
	COMPARISON_RECORDS,
	COMPARISON_DRIVERS,
	COMPARISON_FLEET,
	COMPARISON_UNKNOWN
};

/* The runs of one driver, or those that one argument of compare holds. */
struct side {
	char *label;   /* the argument as it was given: "system", a folder, a file */
	uint64_t runs; /* the rounds of a drivers record are sorted by side, so this finds them */
	char *driver;  /* the version of user space; several are joined by commas */
	char *kernel_module;
	text_list libraries; /* the driver's files that the runs really loaded */
};

/* A summary of the medians of several processes. */
struct estimate {
	uint64_t samples;
	double value; /* their median */
	double min;
	double max;
};

enum change_outcome {
	OUTCOME_TOO_FEW,
	OUTCOME_NO_DIFFERENCE,
	OUTCOME_FASTER,
	OUTCOME_SLOWER,
	OUTCOME_UNCLEAR, /* no regression is shown, and yet a serious loss is not ruled out */
	OUTCOME_MISSING, /* the new side lacks it, wholly or in too many runs */
	OUTCOME_UNKNOWN,
	OUTCOME_COUNT
};

/* One result, old against new. The percentages are of speed: below zero is slower in any unit. */
struct change {
	char *name;
	enum unit unit;
	struct estimate old;
	struct estimate new;
	double percent;
	double low_percent; /* the interval; NAN with too few samples */
	double high_percent;
	double threshold_percent; /* the least loss that is a regression for this result */
	double serious_percent;	  /* the loss that must be ruled out */
	enum change_outcome outcome;
	bool regression; /* slower, and by more than the threshold */
};
typedef LIST_OF(struct change) change_list;

enum difference_kind {
	DIFFERENCE_CONDITION, /* card, clocks, power limit, ECC, size: the comparison is unfair */
	DIFFERENCE_FAULT,
	DIFFERENCE_PROBE,
	DIFFERENCE_MACHINE_CODE,
	DIFFERENCE_FIXED, /* these two are of a family of miscompiles */
	DIFFERENCE_BROUGHT,
	DIFFERENCE_UNKNOWN,
};

/* Anything but a rate that is not the same on both sides. All three texts are for people. */
struct difference {
	enum difference_kind kind;
	char *subject;
	char *old;
	char *new;
};
typedef LIST_OF(struct difference) difference_list;

/* A GPU under the first side against the same GPU, or its nearest match, under another. */
struct pair {
	uint64_t side; /* the index of the new side; the old one is always 0 */
	char *model;   /* these two are of the new GPU */
	char *host;
	char *old_uuid; /* NULL where several cards of a model are taken together */
	char *new_uuid;
	change_list changes;
	difference_list differences;
};

struct clock_step {
	double memory_mhz;
	double offset_mhz; /* that the user set, as NVML gives it */
	struct estimate gbps;
	double percent_of_expected; /* 100 if bandwidth rose in proportion to the clock */
	bool follows_clock;
};

/* One card that ran at several memory clocks. */
struct clock_sweep {
	char *uuid;
	char *model;
	char *name;			  /* of the result */
	LIST_OF(struct clock_step) steps; /* by rising clock */
	double follows_to_mhz; /* the last clock before bandwidth stopped following; NAN if never */
	double follows_to_offset_mhz; /* the offset of that step */
};

struct outlier {
	uint64_t card; /* its place among the comparison's cards */
	double value;
};

enum { SCATTER_BINS = 60, OUTLIERS_LISTED = 8 };

/* How one figure is spread over the cards of a model. */
struct scatter {
	char *work;    /* the command that measured the figure, where that matters */
	double usual;  /* the median of the cards that are not outliers */
	double limit;  /* beyond this a card is an outlier; NAN with too few cards */
	uint64_t odd;  /* the outliers; a link is judged by its own slot's limit */
	bin_list bins; /* SCATTER_BINS equal steps from the least value to the greatest */
	LIST_OF(struct outlier) outliers; /* the worst first */
};

struct model_rate {
	char *name;
	enum unit unit;
	struct estimate cards; /* a sample is one card here */
	double slow_limit;     /* beyond this a card is called slow; NAN with too few cards */
	struct scatter scatter;
};

/* A temperature, a clock and the like. */
struct model_reading {
	char *name;
	char *unit; /* for people */
	struct estimate cards;
	struct scatter scatter;
};

/* The GPUs of a fleet that have one model name. Each is in one of the five counts by state. */
struct model_group {
	char *model;
	uint64_t hosts;
	uint64_t gpus;
	uint64_t passed; /* with no finding at all */
	uint64_t warned;
	uint64_t failed;
	uint64_t slow;
	uint64_t untested;
	LIST_OF(struct model_rate) rates;
	LIST_OF(struct model_reading) readings;
};

enum card_state { CARD_PASSED, CARD_WARNED, CARD_FAILED, CARD_SLOW, CARD_UNTESTED, CARD_UNKNOWN };

/* One GPU of a fleet, over all of its runs. */
struct fleet_gpu {
	char *host;
	uint64_t index;
	char *uuid;
	char *serial;
	char *pci;
	char *model;
	enum card_state state;
	text_list codes;   /* of its findings, the worst first */
	text_list cleared; /* the codes of earlier runs that later tests have cleared */
	bool replaced;	   /* another card has taken its place, so the host is where it last was */
	uint64_t runs;
	char *last_tested; /* when its latest test started */
	char *source;	   /* these four are of its latest run */
	char *driver;
	char *vbios;
	enum answer ecc;
	uint64_t memory_bytes;
	uint64_t tested_bytes; /* the most */
	double verify_gbps;
	double host_gbps; /* the first result over the link */
	double core_celsius;
	double memory_celsius;
	double core_mhz;
	double memory_mhz;
	uint64_t link_generation;
	uint64_t link_width;
	uint64_t remapped_rows;
	uint64_t lifetime_ecc_corrected;
	uint64_t lifetime_ecc_uncorrected;
};

/* Where and when a run was. */
struct run_place {
	char *host;
	uint64_t index;
	char *started;
};

struct trend_point {
	char *started;	 /* the run's */
	double value;	 /* a count is summed over its resets */
	double expected; /* had it changed as its peers did; NAN for a count, or with none */
};

/* The history of a figure that has got worse on one card. doc/history.md gives the method. */
struct trend {
	uint64_t card; /* its place among the comparison's cards */
	char *uuid;
	char *name;
	char *unit; /* for people; these two are NULL for a count */
	char *work; /* the command and level that measured it */
	char *reason;
	LIST_OF(struct trend_point) points; /* by time; a long history is thinned */
};

/* Something that is wrong with one GPU, host or file. What does not apply is unknown. */
struct comparison_finding {
	enum code code; /* code_verdict() tells how bad it is */
	char *reason;
	char *host;
	uint64_t index;
	char *uuid;
	char *model;
	char *source;	       /* the file, or the side's label */
	struct run_place seen; /* the run in that file: a fleet's card may have moved since */
};
typedef LIST_OF(struct comparison_finding) finding_list;

/* A card gets the first of these that applies to it. */
enum action {
	ACTION_NONE,
	ACTION_RETURN,
	ACTION_RESET,
	ACTION_RESEAT,
	ACTION_RECONFIGURE,
	ACTION_RETEST,
	ACTION_WATCH,
	ACTION_COUNT
};

/* What to do about one card, about one host (no UUID), or about a file (neither UUID nor host). */
struct fleet_action {
	enum action action;
	char *host; /* these three say where it is now, and are unknown for a replaced card */
	uint64_t index;
	char *pci;
	char *uuid;
	char *serial;
	char *model;
	enum code code; /* of the finding that decides, or of one with a worse verdict */
	char *reason;
	char *last_tested;
	text_list uuids; /* the cards that a host's action stands for */
};
typedef LIST_OF(struct fleet_action) action_list;

struct comparison {
	enum comparison_kind kind;
	uint64_t runs; /* in all */
	uint64_t hosts;
	uint64_t gpus;
	double threshold_percent;
	double confidence_percent; /* the chance that equal sides differ in no row */
	uint64_t old_faults;	   /* GPUs or hosts that fail alike on both sides */

	/* Old against new. A drivers run with one driver has one side and no pairs. */
	LIST_OF(struct side) sides;
	LIST_OF(struct pair) pairs;
	LIST_OF(struct clock_sweep) clock_sweeps;

	/* A fleet. */
	action_list actions;	/* by action, host and index */
	char *judged_at;	/* ages count from this time; NULL if they were not judged */
	double max_age_seconds; /* a card whose latest test is older is stale */
	LIST_OF(struct model_group) models;
	LIST_OF(struct fleet_gpu) cards; /* by model, host and index */
	LIST_OF(struct trend) trends;	 /* by card */

	finding_list findings; /* the worst first; with regressions, they make the verdict */
	text_list remarks;     /* whole sentences that every format should show */
};

extern const char *const card_state_names[CARD_UNKNOWN + 1];
extern const char *const action_names[ACTION_COUNT];

/* For people: "no difference". */
extern const char *const outcome_labels[OUTCOME_COUNT];

extern const struct schema side_schema, change_schema, pair_schema, clock_sweep_schema,
	model_rate_schema, model_reading_schema, model_group_schema, fleet_gpu_schema, trend_schema,
	comparison_finding_schema, fleet_action_schema, comparison_schema;

/* NULL if there is no such side. */
const char *side_label(const struct comparison *comparison, uint64_t side);

/* Whether it is of a captured kernel's time. */
bool change_is_of_kernel(const struct change *change);

/* Whether the change makes the comparison unclear. */
bool change_is_unjudged(const struct change *change);

/* Whether a row passed although one of its new runs showed a serious loss. */
bool change_hides_slow_run(const struct change *change);

/* Counts the models with so few cards that only a very slow one would be noticed. */
uint64_t comparison_unranked_models(const struct comparison *comparison);

uint64_t comparison_count_actions(const struct comparison *comparison, enum action action);

/* The counts of all models together. It owns nothing. */
struct model_group fleet_total(const struct comparison *comparison);

/* How many of a model's cards are in this state. */
uint64_t model_count(const struct model_group *model, enum card_state state);

/* Such as "node7 GPU 3" or "a card that was in node7 GPU 3". The caller frees it. */
char *card_place(const struct fleet_gpu *card);

/* Such as "node7 GPU 3", "node7" or "replaced card". The caller frees it. */
char *action_place(const struct fleet_action *action);

/* Such as "node7 GPU 3"; NULL if no place is needed. The caller frees it. */
char *comparison_finding_place(const struct comparison *comparison,
			       const struct comparison_finding *finding);

#endif
