/* What happens at the door of both libraries: tracing, and calls that are set to go wrong. */
#ifndef SIM_CALLS_H
#define SIM_CALLS_H

#include "settings.h"

void call_trace(const struct settings *settings, const char *prefix, const char *name);
void note_launch_time(const struct settings *settings, double ns, const char *kernel);

/*
 * Traces a call, then hangs, crashes, or returns the error planned for it (0 for none). `gpu` is
 * NULL if the call concerns no single GPU; `number` counts CUDA calls from 1, and is 0 for NVML.
 */
uint32_t call_intercept(struct settings *settings, struct gpu_settings *gpu, const char *function,
			uint64_t number);

#endif
