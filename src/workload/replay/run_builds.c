#include "workload/replay/run_builds.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "workload/probe/statement.h"

enum { DEFAULT_RUNS = 5 };

uint64_t runs_asked(const struct job *job)
{
	return job->passes == UNKNOWN ? DEFAULT_RUNS : job->passes;
}

static bool has_variables(const char *ptx)
{
	struct ptx_token token = ptx_first(ptx);

	while (token.length > 0 && !directive_has(token, "global"))
		token = ptx_next(token);
	return token.length > 0;
}

bool builds_open(struct build_runner *runner, struct plan *plan)
{
	runner->has_variables = has_variables(plan->ptx);
	builds_list(runner->session, runner->probe, plan->ptx);
	return replay_open(&runner->inspector.replay, &runner->session->gpu, plan);
}

void builds_close(struct build_runner *runner)
{
	(void)session_enter(runner->session, PHASE_PREPARING);
	replay_close(&runner->inspector.replay);
}

/* The CPU may take seconds over large buffers, which must not pass for a hang of the GPU. */
static bool check_run(struct build_runner *runner, struct probe_build *build)
{
	uint64_t bytes = 0;

	LIST_EACH(const struct replay_buffer, buffer, runner->inspector.replay.buffers)
		bytes += buffer->image_bytes;
	if (bytes > MIB)
		(void)session_enter(runner->session, PHASE_IDLE);

	const bool was_right = inspect_run(&runner->inspector, build);

	if (bytes > MIB)
		(void)session_enter(runner->session, PHASE_WORKING);
	return !runner->after_run || runner->after_run(runner, build, was_right);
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

static bool run_once(struct build_runner *runner, struct probe_build *build, struct compiled *code)
{
	struct session *session = runner->session;
	struct replay *replay = &runner->inspector.replay;

	if (!ensure_loaded(session, code))
		return false;

	bool ok = replay_run(replay, code->module);

	if (replay->registers > 0)
		build->registers = replay->registers;
	ok = ok && check_run(runner, build);
	if (runner->has_variables)
		code_unload(&session->gpu, code);
	return ok;
}

/* The parent is told first which build is about to run, since a launch may never return. */
bool builds_run(struct build_runner *runner, struct probe_build *build, struct compiled *code,
		uint64_t runs)
{
	build->finished = false;
	(void)session_enter(runner->session, PHASE_WORKING);
	for (uint64_t run = 0; run < runs; run++)
		if (!session_continues(runner->session) || !run_once(runner, build, code))
			return false;
	build->finished = true;
	return true;
}

/* A user's PTX may hold what only its own target allows, such as a shfl without .sync. */
static bool is_unfit_for_target(const struct build_runner *runner, const struct probe_build *build)
{
	const struct probe *probe = runner->probe;

	return probe->file && build->compiled == ANSWER_NO && build->compiler == COMPILER_JIT &&
	       build->level == 0 && !build->unfused &&
	       !text_equal(build->target, probe->builds.items[0].target);
}

bool builds_compile(struct build_runner *runner, struct probe_build *build, const char *ptx,
		    struct compiled *code)
{
	const struct probe *probe = runner->probe;

	if (!build_compile(runner->session, build, ptx, code))
		return false;
	if (code->module || is_unfit_for_target(runner, build))
		return code->module != NULL;

	/* Once the first build has compiled, the PTX is valid and the compiler is to blame. */
	const bool blames_user = probe->file && build == probe->builds.items;
	const enum code compiler_code =
		build->compiler == COMPILER_JIT ? CODE_DRIVER_ERROR : CODE_BAD_FILE;
	char *name = probe_build_name(build);

	notes_add(&runner->session->record->problems, blames_user ? CODE_BAD_KERNEL : compiler_code,
		  "%s was refused as %s: %.300s", text_or(probe->file, probe->name), name,
		  probe_build_complaint(build));
	free(name);
	return false;
}

bool any_was_wrong_from(const struct probe *probe, uint64_t first)
{
	for (uint64_t i = first; i < probe->builds.count; i++)
		if (probe->builds.items[i].wrong_runs > 0)
			return true;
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
	return any_was_wrong_from(probe, first);
}

/* A bad memory cell may still lie in a buffer that has moved, but at another offset. */
static bool is_wrong_elsewhere(const struct probe_build *build, const struct probe_build *moved)
{
	const struct probe_mismatch *before = build->mismatch;
	const struct probe_mismatch *now = moved->mismatch;

	return before && now && build->odd_runs == 0 &&
	       (!text_equal(before->buffer, now->buffer) || before->offset != now->offset ||
		before->before_start != now->before_start);
}

/* This run is not counted with the build's others, since a user's outputs may hold addresses. */
static bool run_moved(struct build_runner *runner, struct probe_build *build, struct compiled *code)
{
	struct session *session = runner->session;
	struct probe_build moved;

	build->finished = false;
	if (!session_continues(session) || !ensure_loaded(session, code) ||
	    !replay_run(&runner->inspector.replay, code->module))
		return false;
	build->finished = true;
	(void)session_enter(session, PHASE_IDLE);

	const bool was_right =
		inspect_run(&runner->inspector, schema_init(&probe_build_schema, &moved));

	build->wrong_when_moved =
		was_right || is_wrong_elsewhere(build, &moved) ? ANSWER_NO : ANSWER_YES;
	schema_clear(&probe_build_schema, &moved);
	code_unload(&session->gpu, code);
	return true;
}

/* A miscompile follows its build to other addresses; a bad memory cell or wire does not. */
static bool run_all_moved(struct build_runner *runner, uint64_t first, struct compiled *codes,
			  enum baseline_mode baseline)
{
	struct session *session = runner->session;
	struct probe *probe = runner->probe;
	/* This module occupies the old addresses, so that code and variables move too. */
	struct compiled placeholder = codes[first];
	bool ok = ensure_loaded(session, &placeholder);

	replay_move(&runner->inspector.replay);
	runner->inspector.baseline = baseline;
	for (uint64_t i = first; ok && i < probe->builds.count; i++)
		ok = run_moved(runner, &probe->builds.items[i], &codes[i]);
	code_unload(&session->gpu, &placeholder);
	return ok;
}

/* Only one build is loaded at a time, so that all have their variables at the same addresses. */
static bool run_and_unload(struct build_runner *runner, struct probe_build *build,
			   struct compiled *code, uint64_t runs)
{
	const bool ok = builds_run(runner, build, code, runs);

	code_unload(&runner->session->gpu, code);
	return ok;
}

static bool compile_and_run_each(struct build_runner *runner, uint64_t first, const char *ptx,
				 struct compiled *codes)
{
	struct probe *probe = runner->probe;
	struct probe_build *builds = probe->builds.items;
	bool ok = true;

	for (uint64_t i = first; ok && i < probe->builds.count;) {
		ok = builds_compile(runner, &builds[i], ptx, &codes[i]) &&
		     run_and_unload(runner, &builds[i], &codes[i],
				    runs_asked(runner->session->job));
		if (!is_unfit_for_target(runner, &builds[i])) {
			i++;
			continue;
		}
		code_free(&runner->session->gpu, &codes[i]);
		builds_drop(probe, i, builds[i].target);
		ok = true;
	}
	return ok;
}

/*
 * After a mismatch every build runs once more, so that a card that went bad halfway through is not
 * mistaken for a compiler that is wrong at the later levels.
 */
bool builds_run_from(struct build_runner *runner, uint64_t first, const char *ptx)
{
	struct probe *probe = runner->probe;
	const enum baseline_mode baseline = runner->inspector.baseline;
	struct compiled *codes = allocate(probe->builds.count, sizeof(*codes));
	bool ok = compile_and_run_each(runner, first, ptx, codes);

	for (uint64_t i = first; ok && i < probe->builds.count && any_was_wrong_from(probe, 0); i++)
		ok = run_and_unload(runner, &probe->builds.items[i], &codes[i], 1);
	if (ok && is_steadily_wrong_from(probe, first))
		ok = run_all_moved(runner, first, codes, baseline);
	for (uint64_t i = first; i < probe->builds.count; i++)
		code_free(&runner->session->gpu, &codes[i]);
	free(codes);
	return ok;
}
