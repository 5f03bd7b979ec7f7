/* The tensor maps of tma.m4 and multicast.m4 in ptx/datapath. Each is a path's `describe`. */
#ifndef WORKLOAD_DATAPATH_TENSOR_MAPS_H
#define WORKLOAD_DATAPATH_TENSOR_MAPS_H

#include "kernel/path.h"

bool describe_tma(struct gpu *gpu, const struct path_memory *memory,
		  struct path_arguments *arguments);
bool describe_multicast(struct gpu *gpu, const struct path_memory *memory,
			struct path_arguments *arguments);

#endif
