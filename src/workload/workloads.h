/* What a worker can be asked to do. Each sets the record's `complete` if all of it ran. */
#ifndef WORKLOAD_WORKLOADS_H
#define WORKLOAD_WORKLOADS_H

#include "workload/engine/session.h"

void check_run(struct session *session);
void stress_run(struct session *session);
void bench_run(struct session *session);
void repro_run(struct session *session);
void probe_run(struct session *session);
void fuzz_run(struct session *session);

void workload_run(struct session *session);

#endif
