#include "workload/probe/heat.h"

#include <stdlib.h>

#include "base/clock.h"
#include "workload/compute/compute.h"
#include "workload/engine/runner.h"

/* The load runs this many times as long as the kernels, whose copies leave the GPU idle. */
#define LOAD_TIME_RATIO 4.0

bool heat_prepare(struct session *session)
{
	/* The load takes an eighth of the memory, and leaves the rest to the kernels. */
	const uint64_t bytes =
		memory_is_explicit(&session->job->memory)
			? 0
			: round_down(session->record->memory.total_bytes / 8, 4 * KIB);
	test_list load = {0};

	if (isnan(session->job->duration))
		return true;
	*LIST_ADD(load) = &compute_full_load;

	const bool ok = runner_prepare(session, &load, bytes);

	free(load.items);
	text_set(&session->progress.activity, session->job->probe.entry);
	(void)session_enter(session, PHASE_PREPARING);
	return ok;
}

bool heat_alternate(struct session *session, bool (*run)(void *context), void *context)
{
	bool ok = true;

	session->ends_at = clock_now() + session->job->duration;
	for (uint64_t number = 0; ok && clock_now() < session->ends_at; number++) {
		struct pass_params params = default_params(session, &compute_full_load, number);
		const double started = clock_now();

		params.round = number;
		ok = runner_run(session, &params);

		const double until = clock_now() + (clock_now() - started) / LOAD_TIME_RATIO;

		do
			ok = ok && run(context);
		while (ok && clock_now() < until);
	}
	return ok;
}
