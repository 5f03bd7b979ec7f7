/* The launches of one run. */
#ifndef WORKLOAD_PROBE_LAUNCH_H
#define WORKLOAD_PROBE_LAUNCH_H

#include "workload/probe/rig.h"

/* Returns once they are done. Notes the build's registers. */
bool launch_plan(const struct rig *rig, cuda_module module, struct probe_build *build);

#endif
