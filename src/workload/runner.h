/* Runs tests for the workloads, and sees each through its proof and its diagnosis. */
#ifndef WORKLOAD_RUNNER_H
#define WORKLOAD_RUNNER_H

#include "workload/pass.h"

typedef LIST_OF(const struct test *) test_list;

/* Adds the tests of a NULL-terminated table that have this name or group. False if none has. */
bool tests_select(test_list *selected, const struct test *const *table, const char *name);

/* Loads the tests' kernels, takes the memory (see session_take_memory) and runs the self-test. */
bool runner_prepare(struct session *session, const test_list *tests, uint64_t bytes);

/* A turn over all of the memory under test. */
struct turn whole_turn(const struct session *session, const struct test *test, uint64_t number);

/* True if the test ran to its end, whatever it found. */
bool runner_run(struct session *session, const struct turn *turn);

#endif
