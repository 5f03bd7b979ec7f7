#include "workload/cpu/trial.h"

#include <stdlib.h>

#include "base/clock.h"

static bool download_log(struct gpu *gpu, cuda_module module, uint8_t *log, uint64_t bytes)
{
	cuda_address address;
	size_t size;

	return GPU_CALL(gpu, module_global, &address, &size, module, LOG_VARIABLE) &&
	       GPU_CALL(gpu, download, log, address, bytes, gpu->stream) && gpu_wait(gpu);
}

enum trial_result trial_run(struct trials *trials, const bool *chosen,
			    const struct log_window *window, uint8_t *log)
{
	struct build_runner *runner = trials->runner;
	struct session *session = runner->session;

	if (trials->left == 0 || clock_now() > trials->deadline || !session_continues(session))
		return TRIAL_NOT_RUN;
	trials->left--;

	char *ptx = ptx_with_log(runner->ptx, &trials->sites, chosen, window);
	struct compiled code = {0};
	struct probe_build run;

	(void)schema_init(&probe_build_schema, &run);

	const bool ran = builds_compile_like(runner, trials->build, ptx, &code) && code.module &&
			 runner->kind->run_apart(runner->context, &code, &run, false) &&
			 run.cpu_runs > 0 &&
			 (!log || download_log(&session->gpu, code.module, log, log_bytes(window)));
	const bool is_same = is_same_mistake(&trials->wrong, run.cpu_mismatch);

	session_ignore_no_memory(session);
	session_announce(session, PHASE_PREPARING);
	schema_clear(&probe_build_schema, &run);
	code_free(&session->gpu, &code);
	free(ptx);
	return !ran ? TRIAL_NOT_RUN : is_same ? TRIAL_SAME_MISTAKE : TRIAL_CHANGED;
}
