/* The launches of one run. */
#ifndef WORKLOAD_REPLAY_LAUNCH_H
#define WORKLOAD_REPLAY_LAUNCH_H

#include "workload/replay/replay.h"

/* Returns once they are done. Notes their registers in the rig. */
bool launch_plan(struct replay *replay, cuda_module module);

#endif
