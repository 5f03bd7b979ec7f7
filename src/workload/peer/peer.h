/* The test of the links between GPUs, as the command line and the parent know it. */
#ifndef WORKLOAD_PEER_PEER_H
#define WORKLOAD_PEER_PEER_H

#include "workload/engine/test.h"
#include "workload/job.h"

/* This is in the tables of both tests and benchmarks, and no worker runs it. */
extern const struct test test_peer;

bool job_tests_links(const struct job *job);
bool job_names_links(const struct job *job);

/* Whether the job leaves the workers nothing to do. */
bool job_is_links_alone(const struct job *job);

#endif
