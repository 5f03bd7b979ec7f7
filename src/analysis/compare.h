/* From a digest of runs to the comparison that it borrows. */
#ifndef ANALYSIS_COMPARE_H
#define ANALYSIS_COMPARE_H

#include "analysis/view.h"

/* Does all that the comparison's kind asks for. The expected hosts matter only to a fleet. */
void compare_digest(const struct digest *digest, const text_list *expected_hosts);

/* Its parts. */
void compare_sides(const struct digest *digest);
void compare_fleet(const view *all, struct comparison *comparison);
void find_absent_hosts(const view *all, const text_list *expected, struct comparison *comparison);
void find_clock_sweeps(const view *all, struct comparison *comparison);

/* For one GPU, or one model, on each side. */
void differ_in_conditions(const view *old, const view *new, difference_list *differences);
void differ_in_faults(const view *old, const view *new, difference_list *differences);

/* Tells whether both sides ran probes. */
bool differ_in_probes(const view *old, const view *new, difference_list *differences);

/* The first sighting of a failure that the old side did not have, or NULL. */
const struct sighting *find_new_fault(const view *old, const view *new);

#endif
