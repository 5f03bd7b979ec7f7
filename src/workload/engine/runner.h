/* Runs tests for the workloads, checks their proof of work, and diagnoses their faults. */
#ifndef WORKLOAD_ENGINE_RUNNER_H
#define WORKLOAD_ENGINE_RUNNER_H

#include "workload/engine/pass.h"

/*
 * Takes the tests that cannot run here off the list, loads and opens the others, takes the memory
 * (see session_take_memory) and runs the self-test. False if there is nothing more to do.
 */
bool runner_prepare(struct session *session, test_list *tests, uint64_t bytes);
void runner_finish(struct session *session);

/*
 * Loads and opens one more test, for a diagnosis; its open() must allow a second call. False if the
 * test cannot run, which is not recorded.
 */
bool runner_add(struct session *session, const struct test *test);

/* The core's kernels must find planted faults. False if the job is to end. */
bool runner_self_test(struct session *session);

/* True if the test ran to its end, whatever it found. */
bool runner_run(struct session *session, const struct pass_params *params);

#endif
