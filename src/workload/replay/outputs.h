/* The files of --save-outputs: gpu0-arg2.bin of the first run, gpu0-arg2-differs.bin of another. */
#ifndef WORKLOAD_REPLAY_OUTPUTS_H
#define WORKLOAD_REPLAY_OUTPUTS_H

#include "workload/probe/planned.h"

/* Saves the last run's buffers, if it was the first run or the first wrong one after that. */
bool outputs_save(struct plan_probe *state, const struct probe_build *build, bool was_right);

/* Whether outputs_save() could give a file exactly this name. */
bool is_output_name(const char *name);

#endif
