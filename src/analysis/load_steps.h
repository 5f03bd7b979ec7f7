/* On how many GPUs at once the load steps ran. */
#ifndef ANALYSIS_LOAD_STEPS_H
#define ANALYSIS_LOAD_STEPS_H

#include "record/record.h"

/* A GPU names only its latest schedules, so call this after each of its reports. */
void count_gpus_in_step(struct record *record, const struct gpu_record *reporter);

#endif
