/* Narrows a miscompile to a few instructions. See "Placing a miscompile" in doc/interpreter.md. */
#ifndef WORKLOAD_CPU_NARROW_H
#define WORKLOAD_CPU_NARROW_H

#include "workload/replay/run_builds.h"

/*
 * Fills `miscompiled` and `family` of the runner's cpu_run, as far as there is evidence. The build
 * has steadily disagreed with the CPU. False if the work must stop.
 */
bool narrow_miscompile(struct build_runner *runner, const struct probe_build *wrong_build);

#endif
