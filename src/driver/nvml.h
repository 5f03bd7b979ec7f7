/* libnvidia-ml, loaded at run time. The library and each of its functions may be absent. */
#ifndef DRIVER_NVML_H
#define DRIVER_NVML_H

#include <stdbool.h>

#include "driver/nvml_api.h"

struct nvml {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration */
#define NVML_POINTER(ours, theirs, parameters) nvml_status(*ours) parameters;
	NVML_FUNCTIONS(NVML_POINTER)
#undef NVML_POINTER
};

/* On failure every function is absent, so callers need no case of their own for it. */
bool nvml_load(struct nvml *nvml);

#define NVML_CALL(nvml, function, ...) \
	((nvml)->function ? (nvml)->function(__VA_ARGS__) : (nvml_status)MONITOR_NOT_SUPPORTED)
#define NVML_GOT(nvml, function, ...) (NVML_CALL(nvml, function, __VA_ARGS__) == MONITOR_OK)

#endif
