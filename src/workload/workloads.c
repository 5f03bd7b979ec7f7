#include "workload/workloads.h"

#include "workload/engine/plant.h"
#include "workload/engine/runner.h"

void workload_run(struct session *session)
{
	static void (*const workloads[WORKLOAD_COUNT])(struct session *) = {
		[WORKLOAD_CHECK] = check_run, [WORKLOAD_STRESS] = stress_run,
		[WORKLOAD_BENCH] = bench_run, [WORKLOAD_REPRO] = repro_run,
		[WORKLOAD_PROBE] = probe_run, [WORKLOAD_FUZZ] = fuzz_run,
	};

	if (workloads[session->job->workload])
		workloads[session->job->workload](session);
	runner_finish(session);
	if (session->record->complete)
		injections_check(session);
}
