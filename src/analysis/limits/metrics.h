/* The readings of a GPU during a run, for --require and compare. */
#ifndef ANALYSIS_LIMITS_METRICS_H
#define ANALYSIS_LIMITS_METRICS_H

#include "record/record.h"

enum condition {
	CONDITION_TEMPERATURE,
	CONDITION_MEMORY_TEMPERATURE,
	CONDITION_CORE_CELSIUS, /* under load only, as is the next */
	CONDITION_MEMORY_CELSIUS,
	CONDITION_POWER,
	CONDITION_MEMORY_CLOCK,
	CONDITION_MEMORY_OFFSET,
	CONDITION_LOADED_CORE_CLOCK,
	CONDITION_CORE_CLOCK, /* once it had settled */
	CONDITION_TOP_CORE_CLOCK,
	CONDITION_CORE_OFFSET,
	CONDITION_POWER_LIMIT,
	CONDITION_ECC,
	CONDITION_MEMORY_BYTES,
	CONDITION_TESTED,
	CONDITION_TESTED_BYTES, /* NAN in place of 0 */
	CONDITION_LINK_GENERATION,
	CONDITION_LINK_WIDTH,
	CONDITION_MULTIPROCESSORS,
	CONDITION_L2_BYTES,
	CONDITION_BUS_BITS,
	CONDITION_ECC_CORRECTED,
	CONDITION_LIFETIME_ECC_CORRECTED,
	CONDITION_ECC_UNCORRECTED,
	CONDITION_REMAPPED_ROWS,
	CONDITION_RETIRED_PAGES,
	CONDITION_NVLINKS_UP,
	CONDITION_LINK_REPLAYS, /* these three count from when the driver was loaded */
	CONDITION_NVLINK_CRC_ERRORS,
	CONDITION_NVLINK_RETRIES, /* replays and recoveries */
	CONDITION_LOAD_SECONDS,
	CONDITION_JIT_LEVEL, /* belongs to the run, so it comes last and has no reader */
	CONDITION_COUNT
};

enum metric_kind {
	METRIC_FIXED,	/* known before the run */
	METRIC_RISING,	/* the highest so far, or a count */
	METRIC_HARMFUL, /* the same, and going on above its limit could do harm */
	METRIC_AT_END,
};

struct metric {
	const char *name; /* for --require; NULL if only compare uses it */
	const char *unit; /* NULL for a count */
	enum metric_kind kind;
	double (*read)(const struct gpu_record *gpu); /* NAN if it is not known */
};

extern const struct metric metric_table[CONDITION_COUNT];

const struct metric *metric_named(const char *name);

#endif
