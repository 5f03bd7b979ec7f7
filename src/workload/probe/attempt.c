#include "workload/probe/attempt.h"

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

bool attempt_open(struct attempt *attempt, struct plan *plan)
{
	attempt->has_variables = has_variables(plan->ptx);
	builds_list(attempt->session, attempt->probe, plan->ptx);
	return rig_open(&attempt->inspector.rig, &attempt->session->gpu, plan);
}

void attempt_close(struct attempt *attempt)
{
	(void)session_enter(attempt->session, PHASE_PREPARING);
	rig_close(&attempt->inspector.rig);
}

/* The CPU may take seconds over large buffers, which must not pass for a hang of the GPU. */
static bool look_at_run(struct attempt *attempt, struct probe_build *build)
{
	uint64_t bytes = 0;

	LIST_EACH(const struct rig_buffer, buffer, attempt->inspector.rig.buffers)
		bytes += buffer->image_bytes;
	if (bytes > MIB)
		(void)session_enter(attempt->session, PHASE_IDLE);

	const bool was_right = inspect_run(&attempt->inspector, build);

	if (bytes > MIB)
		(void)session_enter(attempt->session, PHASE_WORKING);
	return !attempt->after_run || attempt->after_run(attempt, build, was_right);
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

static bool run_once(struct attempt *attempt, struct probe_build *build, struct compiled *code)
{
	struct session *session = attempt->session;
	struct rig *rig = &attempt->inspector.rig;

	if (!ensure_loaded(session, code))
		return false;

	bool ok = rig_run(rig, code->module);

	if (rig->registers > 0)
		build->registers = rig->registers;
	ok = ok && look_at_run(attempt, build);
	if (attempt->has_variables)
		code_unload(&session->gpu, code);
	return ok;
}

/* The parent hears first which build is about to run, since a launch may never return. */
bool attempt_run(struct attempt *attempt, struct probe_build *build, struct compiled *code,
		 uint64_t runs)
{
	build->finished = false;
	(void)session_enter(attempt->session, PHASE_WORKING);
	for (uint64_t run = 0; run < runs; run++)
		if (!session_goes_on(attempt->session) || !run_once(attempt, build, code))
			return false;
	build->finished = true;
	return true;
}

/* A user's PTX may hold what only its own target allows, such as a shfl without .sync. */
static bool misfits_target(const struct attempt *attempt, const struct probe_build *build)
{
	const struct probe *probe = attempt->probe;

	return probe->file && build->compiled == ANSWER_NO && build->compiler == COMPILER_JIT &&
	       build->level == 0 && !build->unfused &&
	       !text_equal(build->target, probe->builds.items[0].target);
}

bool attempt_compile(struct attempt *attempt, struct probe_build *build, const char *ptx,
		     struct compiled *code)
{
	const struct probe *probe = attempt->probe;

	if (!build_compile(attempt->session, build, ptx, code))
		return false;
	if (code->module || misfits_target(attempt, build))
		return code->module != NULL;

	/* What the first build took is valid PTX. */
	const bool is_users = probe->file && build == probe->builds.items;
	const enum code compilers =
		build->compiler == COMPILER_JIT ? CODE_DRIVER_ERROR : CODE_BAD_FILE;
	char *name = probe_build_name(build);

	notes_add(&attempt->session->record->problems, is_users ? CODE_BAD_KERNEL : compilers,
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

/* A bad cell may still lie in a buffer that has moved, but then at another offset. */
static bool is_wrong_elsewhere(const struct probe_build *build, const struct probe_build *moved)
{
	const struct probe_mismatch *before = build->mismatch;
	const struct probe_mismatch *now = moved->mismatch;

	return before && now && build->odd_runs == 0 &&
	       (!text_equal(before->buffer, now->buffer) || before->offset != now->offset ||
		before->before_start != now->before_start);
}

/* It is counted apart from the build's own runs, since a user's outputs may hold addresses. */
static bool run_moved(struct attempt *attempt, struct probe_build *build, struct compiled *code)
{
	struct session *session = attempt->session;
	struct probe_build moved;

	build->finished = false;
	if (!session_goes_on(session) || !ensure_loaded(session, code) ||
	    !rig_run(&attempt->inspector.rig, code->module))
		return false;
	build->finished = true;
	(void)session_enter(session, PHASE_IDLE);

	const bool was_right =
		inspect_run(&attempt->inspector, schema_init(&probe_build_schema, &moved));

	build->wrong_when_moved =
		was_right || is_wrong_elsewhere(build, &moved) ? ANSWER_NO : ANSWER_YES;
	schema_clear(&probe_build_schema, &moved);
	code_unload(&session->gpu, code);
	return true;
}

/* A miscompile goes with its build to other addresses, and a bad cell or wire stays behind. */
static bool run_all_moved(struct attempt *attempt, uint64_t first, struct compiled *codes,
			  enum learning learning)
{
	struct session *session = attempt->session;
	struct probe *probe = attempt->probe;
	/* It holds the addresses that the code and its variables have had so far. */
	struct compiled placeholder = codes[first];
	bool ok = ensure_loaded(session, &placeholder);

	rig_move(&attempt->inspector.rig);
	attempt->inspector.learning = learning;
	for (uint64_t i = first; ok && i < probe->builds.count; i++)
		ok = run_moved(attempt, &probe->builds.items[i], &codes[i]);
	code_unload(&session->gpu, &placeholder);
	return ok;
}

/* Only one build is loaded at a time, so that all have their variables at the same addresses. */
static bool run_alone(struct attempt *attempt, struct probe_build *build, struct compiled *code,
		      uint64_t runs)
{
	const bool ok = attempt_run(attempt, build, code, runs);

	code_unload(&attempt->session->gpu, code);
	return ok;
}

static bool run_first_turn(struct attempt *attempt, uint64_t first, const char *ptx,
			   struct compiled *codes)
{
	struct probe *probe = attempt->probe;
	struct probe_build *builds = probe->builds.items;
	bool ok = true;

	for (uint64_t i = first; ok && i < probe->builds.count;) {
		ok = attempt_compile(attempt, &builds[i], ptx, &codes[i]) &&
		     run_alone(attempt, &builds[i], &codes[i], runs_asked(attempt->session->job));
		if (!misfits_target(attempt, &builds[i])) {
			i++;
			continue;
		}
		code_free(&attempt->session->gpu, &codes[i]);
		builds_drop(probe, i, builds[i].target);
		ok = true;
	}
	return ok;
}

/*
 * After a mismatch each runs once more, so that a card that went bad halfway through is not taken
 * for a compiler that is bad at the later levels.
 */
bool attempt_builds(struct attempt *attempt, uint64_t first, const char *ptx)
{
	struct probe *probe = attempt->probe;
	const enum learning learning = attempt->inspector.learning;
	struct compiled *codes = allocate(probe->builds.count, sizeof(*codes));
	bool ok = run_first_turn(attempt, first, ptx, codes);

	for (uint64_t i = first; ok && i < probe->builds.count && any_was_wrong_from(probe, 0); i++)
		ok = run_alone(attempt, &probe->builds.items[i], &codes[i], 1);
	if (ok && is_steadily_wrong_from(probe, first))
		ok = run_all_moved(attempt, first, codes, learning);
	for (uint64_t i = first; i < probe->builds.count; i++)
		code_free(&attempt->session->gpu, &codes[i]);
	free(codes);
	return ok;
}
