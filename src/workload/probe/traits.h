/* What in a kernel's PTX lets its results differ between builds or between runs. */
#ifndef WORKLOAD_PROBE_TRAITS_H
#define WORKLOAD_PROBE_TRAITS_H

#include "interpreter/outline.h"
#include "record/probes.h"
#include "workload/replay/element.h"

struct kernel_traits {
	struct ptx_freedoms freedoms;
	uint32_t float_types;	    /* a bit for each enum element_type that it mentions */
	enum element_type sum_type; /* the coarsest float of its atomic adds, or ELEMENT_NONE */
	bool moves_registers;	    /* between warps, which can hang with another number of them */
};

/* They include those of the functions that it calls. */
struct kernel_traits traits_of_kernel(const char *ptx, const char *entry);

/* The first type in the opcode. For a pair such as f16x2, the type of one half. */
enum element_type statement_type(const struct ptx_statement *statement);

/* An atom.add or red.add of floats, whose sum depends on the order of the threads. */
bool statement_sums_floats(const struct ptx_statement *statement);

/* An add, sub or mul of floats that names no rounding. */
bool statement_may_fuse(const struct ptx_statement *statement);

#endif
