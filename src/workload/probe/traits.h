/* What in a kernel's PTX lets its results differ between builds or between runs. */
#ifndef WORKLOAD_PROBE_TRAITS_H
#define WORKLOAD_PROBE_TRAITS_H

#include "record/probes.h"

struct kernel_traits {
	struct ptx_freedoms freedoms;
	uint32_t float_types; /* a bit for each enum element_type that it mentions */
	bool moves_registers; /* between warps, which can hang with another number of them */
};

/* The PTX must have no line information. */
struct kernel_traits traits_of_kernel(const char *ptx, const char *entry);

#endif
