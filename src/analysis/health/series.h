/* Readings over time, in bounded memory. */
#ifndef ANALYSIS_HEALTH_SERIES_H
#define ANALYSIS_HEALTH_SERIES_H

#include "record/health.h"

enum { MOST_SAMPLES = 512 };

/* A reading, and what the run was doing when it was taken. */
struct timed_reading {
	struct reading reading;
	double seconds;	 /* from the start of the run */
	double interval; /* since the reading before */
	double gbps;
	bool under_load;
	bool was_slowed; /* the reading before also had a hardware slowdown */
};

void series_add(struct health *health, const struct timed_reading *timed);

double hottest_core(const struct health *health);
double hottest_memory(const struct health *health);

#endif
