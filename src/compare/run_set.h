/* The runs of a comparison, each reduced to summaries. */
#ifndef COMPARE_RUN_SET_H
#define COMPARE_RUN_SET_H

#include "compare/summary.h"

/* Start with all but `comparison` and `limits` zeroed. */
struct run_set {
	struct comparison *comparison; /* borrowed: it gets the sides, counts and remarks */
	limit_list limits;	       /* borrowed: for a fleet */
	LIST_OF(struct summary) summaries;
	struct name_index texts;
	struct name_index runs;
	struct array_pool lists;
	uint64_t copies;	 /* runs that were given twice on one side, and count once */
	const char *real_source; /* the first of each kind, or NULL */
	const char *unreal_source;
	bool simulated;
	bool injected;
	bool strict_codes[CODE_COUNT]; /* the warnings for which a run failed, under --strict */
};

/* Starts the next side. Runs belong to the last one started. */
void run_set_add_side(struct run_set *run_set, const char *label);

/* The run must be judged, and have no sub-runs. */
void run_set_add_run(struct run_set *run_set, const struct record *run, const char *source);

/* A saved record of any command but compare. */
void run_set_add_record(struct run_set *run_set, const struct record *record, const char *source);

void run_set_free(struct run_set *run_set);

#endif
