/* A build is a probe compiled by one compiler, for one target, at one optimisation level. */
#ifndef WORKLOAD_REPLAY_BUILDS_H
#define WORKLOAD_REPLAY_BUILDS_H

#include "workload/engine/session.h"
#include "workload/replay/compile.h"

/* Adds every build that the job asks for, without compiling any. */
void builds_list(const struct session *session, struct probe *probe, const char *ptx);

/* The same for the PTX's own target alone. */
void builds_list_as_written(const struct job *job, probe_build_list *builds, const char *ptx);

/* Adds a build with the same options as builds[index], and no runs. */
struct probe_build *builds_add_copy(struct probe *probe, uint64_t index);

/* Removes the builds from `first` on that are for this target. */
void builds_drop(struct probe *probe, uint64_t first, const char *target);

/* Records the outcome in the build. Refused PTX is no error, and leaves the module NULL. */
bool build_compile(struct session *session, struct probe_build *build, const char *ptx,
		   struct compiled *code);

#endif
