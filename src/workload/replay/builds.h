/* The ways in which a probe is compiled: by each compiler, for each target, at each level. */
#ifndef WORKLOAD_REPLAY_BUILDS_H
#define WORKLOAD_REPLAY_BUILDS_H

#include "workload/engine/session.h"
#include "workload/replay/compile.h"

/* Adds a build that has not run for each way. */
void builds_list(const struct session *session, struct probe *probe, const char *ptx);

/* Adds a build like that one, which has not run. */
struct probe_build *builds_add_copy(struct probe *probe, uint64_t index);

/* Takes out the builds from `first` on that are for this target. */
void builds_drop(struct probe *probe, uint64_t first, const char *target);

/* Notes the outcome in the build. One that is refused is no error, and is not loaded. */
bool build_compile(struct session *session, struct probe_build *build, const char *ptx,
		   struct compiled *code);

#endif
