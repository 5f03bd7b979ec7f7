/* One probe, while it is being worked on: its builds are compiled and run. */
#ifndef WORKLOAD_REPLAY_RUN_BUILDS_H
#define WORKLOAD_REPLAY_RUN_BUILDS_H

#include "workload/replay/builds.h"
#include "workload/replay/inspect.h"

struct build_runner {
	struct session *session;
	struct probe *probe;
	struct inspector inspector;
	bool has_variables; /* which one run would leave to the next */
	bool saved_difference;

	/* Called after each run, if it is not NULL. False ends the work. */
	bool (*after_run)(struct build_runner *runner, struct probe_build *build, bool was_right);
};

uint64_t runs_asked(const struct job *job);

/* Whether a run of that build, or of a later one, was wrong. */
bool any_was_wrong_from(const struct probe *probe, uint64_t first);

/* Close it also after an error. All errors are the session's. */
bool builds_open(struct build_runner *runner, struct plan *plan);
void builds_close(struct build_runner *runner);

/* These are false if the work is to end. */
bool builds_compile(struct build_runner *runner, struct probe_build *build, const char *ptx,
		    struct compiled *code);
bool builds_run(struct build_runner *runner, struct probe_build *build, struct compiled *code,
		uint64_t runs);

/* Compiles and runs the builds from `first` on. */
bool builds_run_from(struct build_runner *runner, uint64_t first, const char *ptx);

/* All that is done with a user's own kernel. */
bool run_user_kernel(struct session *session, struct probe *probe);

#endif
