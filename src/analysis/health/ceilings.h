/* The most that a card's hardware can do. Each is NAN where the record does not tell. */
#ifndef ANALYSIS_HEALTH_CEILINGS_H
#define ANALYSIS_HEALTH_CEILINGS_H

#include "record/record.h"

/* GB/s, one way, that the GPU cannot exceed to another. */
double peer_ceiling(const struct gpu_record *gpu);

/* Whether the median is better than the hardware allows, and so was measured wrongly. */
bool is_impossible(const struct gpu_record *gpu, const struct result *result);

#endif
