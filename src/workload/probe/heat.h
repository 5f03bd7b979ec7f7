/* Runs of a user's kernels on a card that our own tests keep hot. */
#ifndef WORKLOAD_PROBE_HEAT_H
#define WORKLOAD_PROBE_HEAT_H

#include "workload/engine/session.h"

/*
 * Does nothing unless the job has a duration. Call this before allocating the kernels' buffers,
 * which would look like another job's.
 */
bool heat_prepare(struct session *session);

/* For the job's duration, alternates a pass of verified full load with calls of `run`. */
bool heat_alternate(struct session *session, bool (*run)(void *context), void *context);

#endif
