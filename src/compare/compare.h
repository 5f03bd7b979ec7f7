/* Compares a set of runs, and fills in its comparison. */
#ifndef COMPARE_COMPARE_H
#define COMPARE_COMPARE_H

#include "compare/findings.h"
#include "compare/grouping.h"

/* The expected hosts matter only to a fleet. */
void compare_run_set(const struct run_set *run_set, const text_list *expected_hosts);

void compare_sides(const struct run_set *run_set);
void compare_fleet(const selection *all, const limit_list *limits, const text_list *expected_hosts,
		   struct comparison *comparison);
void find_clock_sweeps(const selection *all, struct comparison *comparison);

#endif
