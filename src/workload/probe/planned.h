/* Runs the builds of a plan: that of a built-in probe, or of a user's kernel. */
#ifndef WORKLOAD_PROBE_PLANNED_H
#define WORKLOAD_PROBE_PLANNED_H

#include "workload/replay/inspect.h"
#include "workload/replay/run_builds.h"

struct plan_probe {
	struct session *session;
	struct probe *probe;
	struct inspector inspector;
	bool saved_difference;

	/* Called after each run, if it is not NULL. False ends the work. */
	bool (*after_run)(struct plan_probe *state, struct probe_build *build, bool was_right);

	struct build_runner runner;
	compiled_list codes;
	bool has_variables;		   /* .global ones, which need a reload between runs */
	enum baseline_mode first_baseline; /* of the builds that are being compared */
	struct compiled placeholder;	   /* occupies the old addresses, so that code moves too */
};

/* Close it even if opening fails. Errors go to session->error. */
bool planned_open(struct plan_probe *state, struct plan *plan);
void planned_close(struct plan_probe *state);

/* Compiles, runs and compares the builds from `first` on. False if the work must stop. */
bool planned_compare(struct plan_probe *state, uint64_t first);

/* planned_cpu.c: counts the last run against the CPU's. `spilled` says that it hit a guard band. */
void planned_compare_with_cpu(struct plan_probe *state, struct probe_build *build, bool spilled);

/* user_run.c */
bool run_user_kernel(struct session *session, struct probe *probe);

#endif
