/*
 * Holds the builds of a user's kernel against the CPU's run of it, whether its launch was planned
 * or captured. Functions that return false say that the work must stop.
 */
#ifndef WORKLOAD_CPU_COMPARE_BUILDS_H
#define WORKLOAD_CPU_COMPARE_BUILDS_H

#include "workload/replay/run_builds.h"

/* Comes before the first run, and sets `*seen`. A launch that has a defect must not run. */
bool cpu_begin(struct build_runner *runner, struct cpu_request request, struct cpu_run **seen);

/* After cpu_compare_chunk() has seen all of a run, with the runner's comparison. */
void cpu_count_run(struct build_runner *runner, struct probe_build *build);

/* The build has differed at this byte. If the CPU did not write it, it may run other blocks. */
void cpu_note_difference(struct build_runner *runner, const struct probe_build *build,
			 uint64_t address);

bool any_disagreed_with_cpu(const probe_build_list *builds);

/*
 * Comes after all builds have run. If they differ where the CPU has not been, it runs the blocks
 * that are likely to write there. Builds that disagree with it then take turns, and the
 * miscompiled instructions are looked for. This may move the launch's memory.
 */
bool cpu_conclude(struct build_runner *runner);

#endif
