#include "record/load_steps.h"

SCHEMA(load_steps,
	FIELD(load_steps, period_seconds, REAL),
	FIELD(load_steps, steps, COUNT),
	FIELD(load_steps, steps_on_time, COUNT),
	FIELD(load_steps, schedule, COUNT));

SCHEMA(load_period,
	FIELD(load_period, period_seconds, REAL),
	FIELD(load_period, gpus_at_once, COUNT));

struct load_steps *load_steps_find(const load_steps_list *list, double period_seconds)
{
	LIST_EACH(struct load_steps, steps, *list)
		if (steps->period_seconds == period_seconds)
			return steps;
	return NULL;
}
