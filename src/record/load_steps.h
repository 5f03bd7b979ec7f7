/* The steps between idle and full load, by their period: the time from one step up to the next. */
#ifndef RECORD_LOAD_STEPS_H
#define RECORD_LOAD_STEPS_H

#include "schema/schema.h"

/* A step is on time if the load both began and ended this close to its schedule. */
#define STEP_TOLERANCE_SECONDS 0.00025

/* Of one GPU. */
struct load_steps {
	double period_seconds;
	uint64_t steps;
	uint64_t steps_on_time;
	uint64_t schedule; /* that the last step followed: its start by clock_now(), in us */
};
typedef LIST_OF(struct load_steps) load_steps_list;

/* Of the run. */
struct load_period {
	double period_seconds;
	uint64_t gpus_at_once; /* the most that followed one schedule */
};

extern const struct schema load_steps_schema, load_period_schema;

/* NULL if there are none of that period. */
struct load_steps *load_steps_find(const load_steps_list *list, double period_seconds);

#endif
