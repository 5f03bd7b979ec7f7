/* The main readings of a GPU, by the names that limits give them. */
#ifndef ANALYSIS_LIMITS_METRICS_H
#define ANALYSIS_LIMITS_METRICS_H

#include "record/record.h"

enum metric_kind {
	METRIC_FIXED,	/* known before the run */
	METRIC_RISING,	/* the highest so far, or a count */
	METRIC_HARMFUL, /* the same, and going on above its limit could do harm */
	METRIC_AT_END,
};

struct metric {
	const char *name; /* NULL ends the table */
	const char *unit; /* NULL for a count */
	enum metric_kind kind;
	double (*read)(const struct gpu_record *gpu); /* NAN if it is not known */
};

extern const struct metric metric_table[];

/* NULL if there is none. */
const struct metric *metric_named(const char *name);

#endif
