/* Runs probes of known families at one optimisation level, and notes what each shows of its bug. */
#ifndef WORKLOAD_FUZZ_PROBE_GROUP_H
#define WORKLOAD_FUZZ_PROBE_GROUP_H

#include "generator/family.h"
#include "workload/fuzz/pool.h"

enum { LEVELS = DEFAULT_JIT_LEVEL + 1 };

struct member {
	const struct family *family;
	uint64_t bug; /* where it is in the list of known bugs */
};

/* A call of the compiler costs far more than a kernel, so like probes share a module. */
struct probe_group {
	LIST_OF(struct program) probes;
	LIST_OF(struct member) members; /* one for each probe */
	enum compiler compiler;
	bool breaks_compiler; /* then it has only one probe */
};

/* False after an error, which the worker's sandbox has. */
bool group_try(struct compile_worker *worker, const struct probe_group *group, uint64_t level,
	       struct known_bug *bugs);

/* For a group whose only probe has crashed or hung a compiler without a context. */
void group_broke_compiler(struct pool *pool, const struct probe_group *group, uint64_t level,
			  enum symptom_kind symptom, struct known_bug *bugs);

#endif
