/* A build is a probe compiled by one compiler, for one target, at one optimisation level. */
#ifndef WORKLOAD_REPLAY_BUILDS_H
#define WORKLOAD_REPLAY_BUILDS_H

#include "workload/engine/session.h"

/* Lists the builds that the job asks for: for the PTX's target, and `architecture` if newer. */
void builds_list(const struct job *job, probe_build_list *builds, const char *ptx,
		 uint64_t architecture);

/* Adds a build with the same options as builds[index], and no runs. */
struct probe_build *builds_add_copy(probe_build_list *builds, uint64_t index);

/* Removes the builds from `first` on that are for its target. */
void builds_drop(probe_build_list *builds, uint64_t first);

/* Counts a run whose output had this hash. */
void build_count_run(struct probe_build *build, const char *hash, bool was_wrong);

/*
 * Whether a steady build's first mismatch has moved within its buffers since they were given other
 * memory. A bad memory cell may still lie in one, but at another offset. Either may be NULL.
 */
bool build_is_wrong_elsewhere(const struct probe_build *build, const struct probe_mismatch *before,
			      const struct probe_mismatch *now);

/* Whether any build from `first` on had a wrong run. */
bool any_was_wrong_from(const probe_build_list *builds, uint64_t first);

#endif
