/* Heat, and the overclocks that add to it. */
#ifndef ANALYSIS_HEALTH_HEAT_H
#define ANALYSIS_HEALTH_HEAT_H

#include "record/record.h"

void judge_heat(const struct gpu_record *gpu, note_list *notes);

/* Whether the card reached a limit of temperature, or slowed itself. More load could harm it. */
bool gpu_ran_too_hot(const struct gpu_record *gpu);

/* ANSWER_UNKNOWN where NVML gives no clock offsets, or cannot see those that Windows sets. */
enum answer gpu_is_overclocked(const struct gpu_record *gpu);

/* Such as "memory +1000 MHz, core +150 MHz", or NULL for no overclock. The caller frees it. */
char *overclock_words(const struct gpu_record *gpu);

#endif
