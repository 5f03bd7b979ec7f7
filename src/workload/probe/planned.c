#include "workload/probe/planned.h"

#include <stdlib.h>

#include "interpreter/outline.h"
#include "workload/cpu/compare_builds.h"

/* The CPU may take seconds over large buffers, which must not pass for a hang of the GPU. */
static bool inspect(struct plan_probe *state, struct probe_build *build, bool against_cpu)
{
	uint64_t bytes = 0;

	LIST_EACH(const struct replay_buffer, buffer, state->inspector.replay.buffers)
		bytes += buffer->image_bytes;
	if (bytes > MIB)
		(void)session_enter(state->session, PHASE_IDLE);

	const uint64_t spilled_before = build->spilled_runs;
	const bool was_right = inspect_run(&state->inspector, build);

	if (against_cpu && state->runner.cpu.is_reference)
		planned_compare_with_cpu(state, build, build->spilled_runs > spilled_before);
	if (bytes > MIB)
		(void)session_enter(state->session, PHASE_WORKING);
	return was_right;
}

/* Outputs may hold addresses, so only runs at those that the CPU used count against it. */
static bool check_run(struct plan_probe *state, struct probe_build *build)
{
	const bool was_right =
		inspect(state, build,
			!build->unfused && !build->hot && state->inspector.replay.offset == 0);

	return !state->after_run || state->after_run(state, build, was_right);
}

static bool ensure_loaded(struct session *session, struct compiled *code)
{
	if (code->module)
		return true;
	(void)session_enter(session, PHASE_PREPARING);

	const bool ok = code_reload(&session->gpu, code);

	(void)session_enter(session, PHASE_WORKING);
	return ok;
}

static void announce_compiling(void *context, uint64_t index)
{
	const struct plan_probe *state = context;

	state->probe->builds.items[index].compiling = true;
	(void)session_enter(state->session, PHASE_PREPARING);
}

/* The parent is told first which build is about to run, since a launch may never return. */
static bool announce_runs(void *context, uint64_t index)
{
	const struct plan_probe *state = context;

	(void)index;
	(void)session_enter(state->session, PHASE_WORKING);
	return true;
}

static bool run_once(void *context, uint64_t index)
{
	struct plan_probe *state = context;
	struct probe_build *build = &state->probe->builds.items[index];
	struct compiled *code = runner_code(&state->runner, index);
	struct session *session = state->session;
	struct replay *replay = &state->inspector.replay;

	if (!ensure_loaded(session, code))
		return false;

	bool ok = replay_run(replay, code->module);

	if (replay->registers > 0)
		build->registers = replay->registers;
	ok = ok && check_run(state, build);
	if (state->has_variables)
		code_unload(&session->gpu, code);
	return ok;
}

/* A user's PTX may hold what only its own target allows, such as a shfl without .sync. */
static bool is_unfit_for_target(const struct probe *probe, const struct probe_build *build)
{
	return probe->file && build->compiler == COMPILER_JIT && build->level == 0 &&
	       !build->unfused && !text_equal(build->target, probe->builds.items[0].target);
}

static bool go_on_without(void *context, uint64_t index)
{
	struct plan_probe *state = context;
	struct probe *probe = state->probe;
	const struct probe_build *build = &probe->builds.items[index];

	if (build->compiled != ANSWER_NO)
		return false;
	if (is_unfit_for_target(probe, build)) {
		code_free(&state->session->gpu, runner_code(&state->runner, index));
		builds_drop(&probe->builds, index);
		return true;
	}

	/* Once the first build has compiled, the PTX is valid and the compiler is to blame. */
	const bool blames_user = probe->file && build == probe->builds.items;
	const enum code compiler_code =
		build->compiler == COMPILER_JIT ? CODE_DRIVER_ERROR : CODE_BAD_FILE;
	char *name = probe_build_name(build);

	notes_add(&state->session->record->problems, blames_user ? CODE_BAD_KERNEL : compiler_code,
		  "%s was refused as %s: %.300s", text_or(probe->file, probe->name), name,
		  probe_build_complaint(build));
	free(name);
	return false;
}

/* Whether some builds are wrong in every run and the others in none, as with a miscompile. */
static bool is_steadily_wrong_from(const struct probe *probe, uint64_t first)
{
	for (uint64_t i = first; i < probe->builds.count; i++) {
		const struct probe_build *build = &probe->builds.items[i];

		if (build->wrong_runs > 0 && build->wrong_runs < build->runs)
			return false;
	}
	return any_was_wrong_from(&probe->builds, first);
}

static bool move(void *context, uint64_t first, bool *moved)
{
	struct plan_probe *state = context;

	*moved = is_steadily_wrong_from(state->probe, first) ||
		 any_disagreed_with_cpu(&state->probe->builds);
	if (!*moved)
		return true;
	code_unload(&state->session->gpu, &state->placeholder);
	state->placeholder = *runner_code(&state->runner, first);
	state->inspector.baseline = state->first_baseline;
	replay_move(&state->inspector.replay);
	state->runner.cpu_request.launch = state->inspector.replay.launches.items;
	return ensure_loaded(state->session, &state->placeholder);
}

/* This run is not counted with the build's others, since a user's outputs may hold addresses. */
static bool run_moved(void *context, uint64_t index)
{
	struct plan_probe *state = context;
	struct probe_build *build = &state->probe->builds.items[index];
	struct compiled *code = runner_code(&state->runner, index);
	struct session *session = state->session;
	struct probe_build moved;

	build->finished = false;
	if (!session_continues(session) || !ensure_loaded(session, code) ||
	    !replay_run(&state->inspector.replay, code->module))
		return false;
	build->finished = true;
	(void)session_enter(session, PHASE_IDLE);

	const bool was_right =
		inspect_run(&state->inspector, schema_init(&probe_build_schema, &moved));

	build->wrong_when_moved =
		was_right || build_is_wrong_elsewhere(build, build->mismatch, moved.mismatch)
			? ANSWER_NO
			: ANSWER_YES;
	schema_clear(&probe_build_schema, &moved);
	code_unload(&session->gpu, code);
	return true;
}

static bool run_apart(void *context, struct compiled *code, struct probe_build *build,
		      bool as_baseline)
{
	struct plan_probe *state = context;
	struct replay *replay = &state->inspector.replay;

	if (!ensure_loaded(state->session, code))
		return false;
	(void)session_enter(state->session, PHASE_WORKING);
	if (!replay_run(replay, code->module)) {
		if (state->session->error.code != CODE_BAD_KERNEL)
			return false;
		/* The driver turned the launch down, as for code with too many registers. */
		state->session->error = (struct error){0};
		return true;
	}
	state->inspector.baseline = as_baseline ? BASELINE_ALL : BASELINE_NOTHING;
	(void)inspect(state, build, replay->offset == 0 || !state->probe->writes_addresses);
	return true;
}

static enum element_type type_of_region(void *context, uint64_t region)
{
	const struct plan_probe *state = context;

	return state->inspector.replay.plan->buffers.items[region]->type;
}

static const struct launch_kind planned_kind = {
	.records_code = true,
	.loads_one_build = true,
	.announce_compiling = announce_compiling,
	.go_on_without = go_on_without,
	.use = announce_runs,
	.run = run_once,
	.move = move,
	.run_moved = run_moved,
	.run_apart = run_apart,
	.type_of_region = type_of_region,
};

static bool has_variables(const char *ptx)
{
	const struct token text = tokens_of(ptx);

	STATEMENTS_EACH(statement, text)
		if (statement.name.kind == TOKEN_DOTTED && tokens_have(statement.opcode, ".global"))
			return true;
	return false;
}

bool planned_open(struct plan_probe *state, struct plan *plan)
{
	struct session *session = state->session;

	state->runner = (struct build_runner){.session = session,
					      .kind = &planned_kind,
					      .context = state,
					      .builds = &state->probe->builds,
					      .codes = &state->codes,
					      .entry = plan->launches.items[0].entry,
					      .ptx = plan->ptx};
	state->has_variables = has_variables(plan->ptx);
	builds_list(session->job, &state->probe->builds, plan->ptx, session->gpu.architecture);
	return replay_open(&state->inspector.replay, &session->gpu, plan);
}

void planned_close(struct plan_probe *state)
{
	code_unload(&state->session->gpu, &state->placeholder);
	codes_free(&state->session->gpu, &state->codes);
	runner_free(&state->runner);
	(void)session_enter(state->session, PHASE_PREPARING);
	replay_close(&state->inspector.replay);
}

bool planned_compare(struct plan_probe *state, uint64_t first)
{
	struct build_runner *runner = &state->runner;

	state->first_baseline = state->inspector.baseline;

	const bool ok =
		builds_run_from(runner, first, runs_asked(state->session->job)) &&
		(!any_was_wrong_from(runner->builds, 0) || builds_take_turns(runner, first));

	code_unload(&state->session->gpu, &state->placeholder);
	return ok;
}
