/* Loads a generated program's machine code, and launches it as the arithmetic tests do theirs. */
#include "workload/generated/state.h"

bool build_load(struct session *session, struct program_build *build, const char *cubin)
{
	*build = (struct program_build){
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

/* The parent must not blame the card if code that is in doubt faults or hangs. */
static void announce_program(struct session *session, bool is_in_doubt)
{
	session->progress.runs_program = true;
	session->progress.doubts_program = is_in_doubt;
	session->progress.program_seed = session->generated->program.seed;
	session_announce(session, session->progress.phase);
}

/* After an error, the parent still needs to know what was running. */
void announce_no_program(struct session *session)
{
	session->progress.runs_program &= session->error.code != CODE_NONE;
	session_announce(session, session->progress.phase);
}

bool build_start(struct session *session, struct program_build *build,
		 struct compute_launch *launch)
{
	if (!build->is_trusted)
		announce_program(session, true);
	launch->calculation = &build->calculation;
	return calculation_start(&session->loader, &session->compute->buffers, launch);
}

bool build_finish(struct session *session, struct program_build *build,
		  const struct compute_launch *launch, struct launch_results *results)
{
	if (!calculation_finish(&session->loader, &session->compute->buffers, launch, results))
		return false;
	if (!build->is_trusted)
		announce_program(session, false);
	build->is_trusted = true;
	session_heartbeat(session);
	return true;
}
