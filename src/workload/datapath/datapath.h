/* The tests of the paths by which a multiprocessor moves data. See doc/datapath.md. */
#ifndef WORKLOAD_DATAPATH_DATAPATH_H
#define WORKLOAD_DATAPATH_DATAPATH_H

#include "kernel/calculations.h"
#include "workload/engine/test.h"

extern const struct test datapath_async_copy, datapath_tma, datapath_cluster, datapath_matrix_load,
	datapath_texture, datapath_constant, datapath_local_memory, datapath_shared_atomics,
	datapath_instruction_cache;

/* Ordinary loads and stores, of global and of shared memory: the controls of every path. */
extern const struct calculation plain_loads, plain_shared;

/* The kernels of all tests, and then the controls. Ends with NULL. */
extern const struct calculation *const all_paths[];

#endif
