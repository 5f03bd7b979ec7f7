#include "workload/probe/probe.h"

const struct builtin_probe *const probe_table[] = {
	&probe_wrap_loop, &probe_const_negate, &probe_atomic_queue, &probe_shared_halo, NULL,
};

const struct builtin_probe *probe_named(const char *name)
{
	const struct builtin_probe *const *probe = probe_table;

	while (*probe && !text_equal((*probe)->name, name))
		probe++;
	return *probe;
}

void plan_builtin(struct plan *plan, const struct builtin_probe *probe, uint64_t seed)
{
	*plan = (struct plan){.ptx = text_copy(probe->ptx),
			      .random = seed,
			      .guard_bytes = KIB,
			      .has_reference = true};
	probe->plan(plan);
}
