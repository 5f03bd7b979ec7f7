/* The kernels that probe runs. A built-in one is a file here, its PTX, and a row in table.c. */
#ifndef WORKLOAD_PROBE_PROBE_H
#define WORKLOAD_PROBE_PROBE_H

#include "workload/replay/request.h"

struct builtin_probe {
	const char *name;
	const char *summary;
	const char *ptx;

	/* Adds the inputs, the launches, and the outputs as C computes them. */
	void (*plan)(struct plan *plan);
};

extern const struct builtin_probe probe_wrap_loop, probe_const_negate, probe_atomic_queue,
	probe_shared_halo;

/* Ends with NULL. */
extern const struct builtin_probe *const probe_table[];

const struct builtin_probe *probe_named(const char *name);

/* The caller frees the plan, also after an error. */
void plan_builtin(struct plan *plan, const struct builtin_probe *probe, uint64_t seed);
bool plan_user_kernel(struct plan *plan, const struct probe_request *request, uint64_t seed,
		      struct error *error);

/* Hashes everything that decides the outputs of a user's kernel. The caller frees the text. */
char *hash_of_inputs(const struct plan *plan, const struct probe_request *request);

#endif
