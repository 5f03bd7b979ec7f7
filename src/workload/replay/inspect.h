/* What a run left in its buffers and guard bands, held against what was wanted. */
#ifndef WORKLOAD_REPLAY_INSPECT_H
#define WORKLOAD_REPLAY_INSPECT_H

#include "workload/replay/replay.h"
#include "workload/replay/request.h"

/* The buffers whose data, as the next run leaves it, is wanted from then on. */
enum baseline_mode { BASELINE_NOTHING, BASELINE_UNEXPECTED, BASELINE_ALL };

struct inspector {
	struct replay replay;
	enum baseline_mode baseline;
	bool has_expected;			 /* not since BASELINE_ALL */
	const struct float_tolerance *tolerance; /* NULL for none */
	enum element_type sum_type;		 /* as which a buffer of no type is measured */
	bool knows_hash; /* of what is wanted, which spares hashing each right run */
	uint64_t wanted_hash;
	bool any_run_wrote;
	bool wrote_more_than_zeros;
};

/* Counts the run in the build, from the rig's images alone. Tells whether it was right. */
bool inspect_run(struct inspector *inspector, struct probe_build *build);

#endif
