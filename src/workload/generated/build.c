/* Loads a generated program's machine code, and launches it as the arithmetic tests do theirs. */
#include <stdlib.h>

#include "workload/generated/state.h"

bool build_load(struct session *session, struct program_build *build, char *cubin)
{
	*build = (struct program_build){
		.cubin = cubin,
		.kernels = {&build->calculation.kernel},
		.module = {cubin, build->kernels, .has_no_sink = true},
		/* The PTX manual leaves some results open, so the CPU needs a trace. */
		.ref = {.is_approximate = true,
			.generated = long_program_compute,
			.program = &session->generated->program},
		.calculation = {{&build->module, LONG_PROGRAM_ENTRY, COMPUTE_THREADS}, &build->ref},
	};
	return loader_load(&session->loader, &build->module);
}

void build_unload(struct session *session, struct program_build *build)
{
	/* A failure stays in the session's error, which ends the job. */
	(void)loader_unload(&session->loader, &build->module);
	text_set(&build->cubin, NULL);
}

bool build_spills(struct session *session, const struct program_build *build)
{
	struct loaded_kernel loaded;
	int bytes = 0;

	return loader_find(&session->loader, &build->calculation.kernel, &loaded) &&
	       GPU_CALL(&session->gpu, function_get, &bytes, FUNCTION_LOCAL_BYTES,
			loaded.function) &&
	       bytes > 0;
}

/* Until new code has run to its end once, the parent must not blame the card if it stops. */
static void announce_untried(struct session *session, bool is_untried)
{
	session->progress.runs_untried_code = is_untried;
	session->progress.program_seed = session->generated->program.seed;
	session_announce(session, session->progress.phase);
}

bool build_start(struct session *session, struct program_build *build,
		 struct compute_launch *launch)
{
	if (!build->has_run)
		announce_untried(session, true);
	launch->calculation = &build->calculation;
	return calculation_start(&session->loader, &session->compute->buffers, launch);
}

bool build_finish(struct session *session, struct program_build *build,
		  const struct compute_launch *launch, struct launch_results *results)
{
	if (!calculation_finish(&session->loader, &session->compute->buffers, launch, results))
		return false;
	if (!build->has_run)
		announce_untried(session, false);
	build->has_run = true;
	session_heartbeat(session);
	return true;
}
