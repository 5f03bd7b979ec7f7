/* The verdict of `stress --replay` on the captured launches. */
#ifndef ANALYSIS_CAUSE_LOOPED_H
#define ANALYSIS_CAUSE_LOOPED_H

#include "record/record.h"

/* Call this after our own tests have been diagnosed. The GPU must have a replay_loop. */
void judge_replay_loop(const struct record *record, struct gpu_record *gpu, note_list *notes);

/* The multiprocessor that a launch's wrong runs follow, or UNKNOWN. */
uint64_t looped_launch_sm(const struct looped_launch *launch, uint64_t multiprocessors);

/* Of the known answers with fewer blocks than the GPU has multiprocessors. */
struct small_grids {
	uint64_t count;
	uint64_t everywhere; /* those that were placed on every multiprocessor */
};
struct small_grids count_small_grids(const struct gpu_record *gpu);

#endif
