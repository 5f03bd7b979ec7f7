/* A card's counters of errors and repairs, before and after a run. */
#ifndef ANALYSIS_HEALTH_COUNTERS_H
#define ANALYSIS_HEALTH_COUNTERS_H

#include "record/health.h"

/*
 * Stores counters that were read `interval` after the previous ones. False if they lack ECC counts
 * that the card gave before the run.
 */
bool counters_update(struct health *health, const struct counters *counters, double interval);

/* A counter's rise. With an unknown reading, these return UNKNOWN and 0 respectively. */
uint64_t known_growth(uint64_t before, uint64_t after);
uint64_t counter_growth(uint64_t before, uint64_t after);

/* ECC errors during the run, by whichever counts were read at both its ends; or UNKNOWN. */
uint64_t corrected_during(const struct health *health);
uint64_t uncorrected_during(const struct health *health);

/* The worse of each counter's readings before and after the run. */
struct counters worst_counters(const struct health *health);

/* Ignores an UNKNOWN value, and replaces an UNKNOWN highest. */
void keep_highest(uint64_t *highest, uint64_t value);

#endif
