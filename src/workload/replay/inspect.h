/* Compares a run's buffers and guard bands with what was wanted. */
#ifndef WORKLOAD_REPLAY_INSPECT_H
#define WORKLOAD_REPLAY_INSPECT_H

#include "workload/replay/replay.h"
#include "workload/replay/request.h"

/* Which buffers take the next run's output as their baseline: none, those without --expect, all. */
enum baseline_mode { BASELINE_NOTHING, BASELINE_UNEXPECTED, BASELINE_ALL };

struct inspector {
	struct replay replay;
	enum baseline_mode baseline;
	bool has_expected;			 /* cleared by BASELINE_ALL */
	const struct float_tolerance *tolerance; /* NULL for none */
	enum element_type sum_type;		 /* assumed for a buffer of no type */
	uint32_t float_types;			 /* a bit for each that such a buffer may hold */
	bool knows_hash; /* wanted_hash is set, so right runs need no hashing */
	uint64_t wanted_hash;
	bool any_run_wrote;
	bool wrote_more_than_zeros;
};

/* Adds the last run to the build's counts, without using the GPU. True if the run was right. */
bool inspect_run(struct inspector *inspector, struct probe_build *build);

#endif
