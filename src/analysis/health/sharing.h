/* Whether others use a GPU. In a container their processes are hidden, but not their memory. */
#ifndef ANALYSIS_HEALTH_SHARING_H
#define ANALYSIS_HEALTH_SHARING_H

#include "record/record.h"

/* Goes by the readings before the run, and fails with `busy`. */
bool gpu_is_free(const struct gpu_record *gpu, struct error *error);

/* Whether the GPU was tested beside another job. */
bool gpu_was_shared(const struct gpu_record *gpu);

#endif
