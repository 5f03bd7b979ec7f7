/* The CPU writes and checks a region's data in a host buffer, whose first word is the region's. */
#ifndef WORKLOAD_ENGINE_HOST_DATA_H
#define WORKLOAD_ENGINE_HOST_DATA_H

#include "workload/engine/pass.h"

void host_fill(const struct host_buffer *host, const struct region *region,
	       const struct pattern *pattern);
void host_check(const struct host_buffer *host, const struct region *region,
		struct outcome *outcome);

#endif
