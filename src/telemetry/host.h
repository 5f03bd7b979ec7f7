/* The machine around the GPUs, from /proc, /sys and /etc. */
#ifndef TELEMETRY_HOST_H
#define TELEMETRY_HOST_H

#include "record/record.h"

void host_describe(struct host *host);

/* The version of the loaded NVIDIA kernel module, or NULL. The caller frees it. */
char *host_kernel_module(void);

/* What this process could take without swapping or passing its cgroup's limit, or UNKNOWN. */
uint64_t host_available_bytes(void);

/* The least that the limits of the cgroup `own` and of those above it leave, or UNKNOWN. */
uint64_t cgroup_room(const char *root, const char *own);

/* The page cache in a NUMA node, or in the whole host if the node's cannot be read. */
uint64_t host_cache_bytes(uint64_t node);

bool host_is_wsl(void);

#endif
