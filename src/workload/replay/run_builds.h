/* Compiles and runs the builds of one probe. */
#ifndef WORKLOAD_REPLAY_RUN_BUILDS_H
#define WORKLOAD_REPLAY_RUN_BUILDS_H

#include "workload/replay/builds.h"
#include "workload/replay/inspect.h"

struct build_runner {
	struct session *session;
	struct probe *probe;
	struct inspector inspector;
	bool has_variables; /* .global ones, which need a reload between runs */
	bool saved_difference;

	/* Called after each run, if it is not NULL. False ends the work. */
	bool (*after_run)(struct build_runner *runner, struct probe_build *build, bool was_right);
};

uint64_t runs_asked(const struct job *job);

/* Whether any build from `first` on had a wrong run. */
bool any_was_wrong_from(const struct probe *probe, uint64_t first);

/* Close the runner even if opening fails. Errors go to session->error. */
bool builds_open(struct build_runner *runner, struct plan *plan);
void builds_close(struct build_runner *runner);

/* These return false if the work must stop. */
bool builds_compile(struct build_runner *runner, struct probe_build *build, const char *ptx,
		    struct compiled *code);
bool builds_run(struct build_runner *runner, struct probe_build *build, struct compiled *code,
		uint64_t runs);

/* Compiles and runs the builds from `first` on. */
bool builds_run_from(struct build_runner *runner, uint64_t first, const char *ptx);

/* Runs the user's own kernel; see probe/user_run.c. */
bool run_user_kernel(struct session *session, struct probe *probe);

#endif
