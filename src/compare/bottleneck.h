/* What limits a rate decides how much it varies on healthy hardware. */
#ifndef COMPARE_BOTTLENECK_H
#define COMPARE_BOTTLENECK_H

#include "record/record.h"

enum bottleneck {
	BOTTLENECK_MEMORY, /* DRAM, over all the memory under test */
	BOTTLENECK_CORE, /* caches, latencies, small windows and arithmetic follow the core clock */
	BOTTLENECK_HOST, /* the link and the driver depend on slot, socket and the host's load */

	/* A test times these once or twice, for about a millisecond. */
	BOTTLENECK_CACHE,
	BOTTLENECK_NVLINK,
	BOTTLENECK_PCIE,       /* to the host or a peer, with the path to itself */
	BOTTLENECK_INCIDENTAL, /* the host link, while other GPUs may have shared it */
	BOTTLENECK_COUNT
};

/* All are losses of speed, in percent. doc/statistics.md gives the reasons. */
struct loss_limits {
	/* Old against new. */
	double serious; /* beyond the threshold: a comparison that cannot rule it out is unclear */
	double gross;	/* the same for a loss that was seen in too few runs for an interval */
	double drift;	/* the change from day to day: the least threshold for saved records */

	/* A card against its peers. */
	double least_gap; /* the limit follows their spread, between these two */
	double most_gap;
	double slow_gap; /* an outlier that is nearer than this only warns */
	double best_gap; /* this far below even one other card is an outlier; 100 for never */
};

extern const struct loss_limits loss_limit_table[BOTTLENECK_COUNT];

enum bottleneck bottleneck_of(const struct record *run, const struct gpu_record *gpu,
			      const struct result *result);

/* A score is the logarithm of a speed, so that higher is better in every unit. */
double score_of(enum unit unit, double value);

/* By how much such a loss lowers a score. */
double score_gap(double loss_percent);

#endif
