/* Runs of one captured launch, checked on the GPU or by the host. */
#ifndef WORKLOAD_LOOP_RUNS_H
#define WORKLOAD_LOOP_RUNS_H

#include "workload/engine/session.h"
#include "workload/loop/copies.h"
#include "workload/loop/placement.h"

struct loop_launch {
	struct looped_launch *seen;
	struct staged_launch staged;
	struct launch_copies copies;
	bool has_copies;
	double run_seconds; /* in its last batch; 0 before the first */
	uint32_t next_sm;
	uint64_t unplaced_runs; /* whose placement was tried, and not proven */
	bool *reached;		/* for each multiprocessor */
};

/* Functions that return false have refused the launch, or met an error or a request to stop. */
struct loop_runner {
	struct session *session;
	struct copy_store store;
	struct placement placement;
	cuda_address slots; /* one for each run of a batch */
	struct host_buffer fetched;
	bool lost_proof;
};

bool loop_runner_open(struct loop_runner *runner, struct session *session);
void loop_runner_close(struct loop_runner *runner);

/* One run from the capture's own data, which the host checks by its hashes. */
bool loop_run_fetched(struct loop_runner *runner, struct loop_launch *launch,
		      struct launch_result *result);

/* These need the launch's copies. A batch is some milliseconds of runs with one wait. */
bool loop_run_batch(struct loop_runner *runner, struct loop_launch *launch, uint64_t most_runs);
bool loop_run_times(struct loop_runner *runner, struct loop_launch *launch, uint64_t runs);

/* After a right run, flips a bit of its result, which the comparison must then find. */
bool loop_plant_error(struct loop_runner *runner, struct loop_launch *launch);

#endif
