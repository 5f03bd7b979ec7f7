/* Whether a count is more than chance. All of a diagnosis's trial counts follow from this. */
#ifndef ANALYSIS_STATISTICS_SIGNIFICANCE_H
#define ANALYSIS_STATISTICS_SIGNIFICANCE_H

#include "record/investigation.h"

/* The most often that chance alone may pass one comparison of an experiment with its control. */
#define CHANCE 1e-4

/*
 * Whether `seen` was wrong more often than its control, by Fisher's exact test. `looks` is how
 * many there were to choose the worst from.
 */
bool is_significant(struct error_count seen, struct error_count control, uint64_t looks);

/* The same against a share that is known, such as one multiprocessor's of all. */
bool exceeds_share(struct error_count seen, double share, uint64_t looks);

/* That errors thrown at random give some multiprocessor at least so many of them. */
double chance_of_cluster(uint64_t heap, uint64_t errors, uint64_t sms);

/* How many rounds it takes until something that has this share of each can hardly have hidden. */
uint64_t rounds_to_detect(double share);

static inline void error_count_add(struct error_count *score, uint64_t tried, uint64_t wrong)
{
	score->tried += tried;
	score->wrong += wrong;
}

#endif
