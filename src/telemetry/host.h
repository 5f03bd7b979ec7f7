/* The machine round the GPUs, from /proc, /sys and /etc. */
#ifndef TELEMETRY_HOST_H
#define TELEMETRY_HOST_H

#include "record/record.h"

void host_describe(struct host *host);

/* The version of the loaded NVIDIA kernel module, or NULL. The caller frees it. */
char *host_kernel_module(void);

/* What this process could take without swapping or passing its cgroup's limit, or UNKNOWN. */
uint64_t host_available_bytes(void);

#endif
