/* Whether a count is more than chance. All of a diagnosis's trial counts follow from this. */
#ifndef ANALYSIS_STATISTICS_SIGNIFICANCE_H
#define ANALYSIS_STATISTICS_SIGNIFICANCE_H

#include "record/investigation.h"

/* The accepted chance that an experiment differs from its control by luck. */
#define CHANCE 1e-4

/*
 * Whether `seen` was wrong more often than its control, by Fisher's exact test. `seen` is the worst
 * of `looks` candidates.
 */
bool is_significant(struct error_count seen, struct error_count control, uint64_t looks);

/* The same against a share that is known, such as one multiprocessor's of all. */
bool exceeds_share(struct error_count seen, double share, uint64_t looks);

/* The chance that random errors give some multiprocessor `cluster` or more of them. */
double chance_of_cluster(uint64_t cluster, uint64_t errors, uint64_t sms);

/* The rounds after which a fault with this chance per round has almost surely shown. */
uint64_t rounds_to_detect(double share);

static inline void error_count_add(struct error_count *count, uint64_t tried, uint64_t wrong)
{
	count->tried += tried;
	count->wrong += wrong;
}

#endif
