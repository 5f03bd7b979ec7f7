/* Readings over time, in bounded memory. */
#ifndef ANALYSIS_SERIES_H
#define ANALYSIS_SERIES_H

#include "record/health.h"

enum { MOST_SAMPLES = 512 };

/* A reading, and what the run was doing when it was taken. */
struct moment {
	struct reading reading;
	double seconds;	 /* from the start of the run */
	double interval; /* since the reading before */
	double gbps;
	bool under_load;
};

void series_add(struct health *health, const struct moment *moment);

#endif
