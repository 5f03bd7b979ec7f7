/* What a run left in its buffers and guard bands, held against what was wanted. */
#ifndef WORKLOAD_PROBE_INSPECT_H
#define WORKLOAD_PROBE_INSPECT_H

#include "workload/probe/rig.h"

/* Counts the run in the build, from the rig's images alone. */
void inspect_run(struct rig *rig, struct probe_build *build);

#endif
