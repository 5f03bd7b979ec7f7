/* Medians and spreads of timed samples. */
#ifndef ANALYSIS_STATISTICS_SAMPLES_H
#define ANALYSIS_STATISTICS_SAMPLES_H

#include <stdint.h>

#include "record/result.h"

/* Sorts in ascending order. No value may be NAN. */
void sort_values(double *values, uint64_t count);

/* NAN if there are no values. */
double median_of(const double *values, uint64_t count);

enum { SAMPLER_KEPT = 512, SAMPLER_END = 16 };

/* Any number of samples in fixed memory. A zeroed one is empty. */
struct sampler {
	uint64_t seen;
	double min;
	double max;
	double kept[SAMPLER_KEPT]; /* evenly spaced over all that were seen */
	uint64_t kept_count;
	unsigned int thinnings;
	double first[SAMPLER_END];
	double last[SAMPLER_END];
};

/* A sample that is not finite is left out. */
void sampler_add(struct sampler *sampler, double value);
struct spread sampler_spread(const struct sampler *sampler);

/* Medians of the two ends; NAN until they no longer overlap. */
double sampler_early(const struct sampler *sampler);
double sampler_late(const struct sampler *sampler);

#endif
