/* For `stress --replay`: repeats a capture's launches, and holds each to the program's result. */
#ifndef WORKLOAD_LOOP_LOOP_H
#define WORKLOAD_LOOP_LOOP_H

#include "workload/loop/runs.h"

struct launch_loop {
	struct loop_runner runner;
	LIST_OF(struct loop_launch) launches;
	uint64_t batches;
};

/* Call this before the memory under test is taken. Close the loop even if opening fails. */
bool loop_open(struct launch_loop *loop, struct session *session);
void loop_close(struct launch_loop *loop);

/* Runs batches of the launches in turn for about this long, and the first time one of each. */
void loop_run(struct launch_loop *loop, double seconds);

/* Whether any launch can run. */
bool loop_has_work(const struct launch_loop *loop);

/* Whether a faulty card could be why a launch was left out. */
bool loop_has_suspect_omission(const struct launch_loop *loop);

#endif
