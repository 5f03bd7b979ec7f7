/* Runs a user's kernel: every build, a control for legal differences, and runs on a hot card. */
#include <math.h>
#include <stdlib.h>

#include "workload/probe/dependencies.h"
#include "workload/probe/heat.h"
#include "workload/probe/probe.h"
#include "workload/probe/rewrite.h"
#include "workload/replay/outputs.h"
#include "workload/replay/run_builds.h"

/* Reordering may move a sum by this many rounding steps. A larger change has another cause. */
#define MOST_SUM_STEPS 65536.0

/* Below this, most of the time between two events is launch overhead. */
#define BRIEF_SECONDS 100e-6

static bool is_given(const struct probe_request *request, const char *variable)
{
	LIST_EACH(const struct kernel_argument, constant, request->constants)
		if (text_equal(constant->variable, variable))
			return true;
	return false;
}

/* A sum may be stored in a coarser type than it was added in, and then moves in coarser steps. */
static double slack_of_sums(const struct plan *plan, enum element_type sum_type)
{
	double slack = MOST_SUM_STEPS * element_epsilon(sum_type);

	LIST_EACH(struct plan_buffer *const, buffer, plan->buffers)
		if (element_is_float((*buffer)->type))
			slack = fmax(slack, 2 * element_epsilon((*buffer)->type));
	return slack;
}

static void describe_kernel(struct build_runner *runner, const struct plan *plan)
{
	const struct probe_request *request = &runner->session->job->probe;
	struct inspector *inspector = &runner->inspector;
	struct probe *probe = runner->probe;
	struct dependencies deps;

	dependencies_find(&deps, plan->ptx, request->entry);
	LIST_EACH(const struct symbol, symbol, deps.symbols) {
		if (!symbol->is_used || symbol->is_set || is_given(request, symbol->name))
			continue;
		if (symbol->kind == SYMBOL_CONSTANT)
			texts_add(&probe->unset_constants, "%s", symbol->name);
		else if (symbol->kind == SYMBOL_GLOBAL)
			texts_add(&probe->unset_globals, "%s", symbol->name);
	}
	probe->input_hash = hash_of_inputs(plan, request);
	probe->has_expected = inspector->has_expected = request->expected.count > 0;
	probe->has_tolerance = request_has_tolerance(request);
	inspector->tolerance = probe->has_tolerance ? &request->tolerance : NULL;
	inspector->sum_type = deps.sum_type;
	if (deps.sum_type != ELEMENT_NONE)
		probe->sum_slack = slack_of_sums(plan, deps.sum_type);
	inspector->baseline = BASELINE_UNEXPECTED;
	dependencies_free(&deps);
}

/* The build that a program would get: the JIT's highest level, for the target as written. */
static uint64_t default_build(const struct probe *probe, uint64_t first)
{
	while (first + 1 < probe->builds.count &&
	       probe->builds.items[first + 1].level > probe->builds.items[first].level)
		first++;
	return first;
}

static void add_time(struct session *session, double seconds)
{
	struct result *row = result_row(&session->results, "kernel");

	text_set(&row->group, "probe");
	text_set(&row->counted, "one launch of your kernel");
	row->unit = UNIT_NANOSECONDS;
	row->seconds += seconds;
	sampler_add(result_samples(&session->results, row->name), seconds * 1e9);
	row->flags = RESULT_BENCHMARK | (seconds < BRIEF_SECONDS ? RESULT_HOST_BOUND : 0);
}

/* A wrong run is downloaded again: two downloads that differ point to the card, not the kernel. */
static bool after_run(struct build_runner *runner, struct probe_build *build, bool was_right)
{
	struct replay *replay = &runner->inspector.replay;
	const struct probe *probe = runner->probe;
	bool is_same = true;

	if (build == &probe->builds.items[default_build(probe, 0)] && build->runs > 1 &&
	    replay->seconds > 0)
		add_time(runner->session, replay->seconds);
	if (!was_right && !replay_read_again(replay, &is_same))
		return false;
	build->misread_runs += !is_same;
	return outputs_save(runner, build, was_right);
}

static bool needs_control(const struct build_runner *runner)
{
	const bool has_sums = runner->inspector.sum_type != ELEMENT_NONE;

	LIST_EACH(const struct probe_build, build, runner->probe->builds)
		if (build->spilled_runs > 0 || (build->odd_runs > 0 && !has_sums))
			return false;
	/* Atomic adds that kept their order in a few runs will not keep it in thousands. */
	return any_was_wrong_from(runner->probe, 0) || (has_sums && !runner->probe->has_tolerance &&
							!isnan(runner->session->job->duration));
}

/* If the control's builds agree bit for bit, fusion or the order of sums caused the difference. */
static bool run_control(struct build_runner *runner, const char *ptx)
{
	struct inspector *inspector = &runner->inspector;
	const uint64_t count = runner->probe->builds.count;
	const bool has_sums = inspector->sum_type != ELEMENT_NONE;

	for (uint64_t i = 0; i < count; i++) {
		struct probe_build *copy = builds_add_copy(runner->probe, i);

		copy->unfused = true;
		copy->exact_sums = has_sums;
	}
	if (has_sums)
		inspector->tolerance = NULL;
	inspector->baseline = BASELINE_ALL;
	return builds_run_from(runner, count, ptx);
}

struct hot_build {
	struct build_runner *runner;
	struct probe_build *build;
	struct compiled *code;
};

static bool run_hot_once(void *context)
{
	const struct hot_build *hot = context;
	struct session *session = hot->runner->session;

	text_set(&session->progress.activity, hot->runner->probe->name);
	return builds_run(hot->runner, hot->build, hot->code, 1) &&
	       !(session->job->stop_on_error && hot->build->wrong_runs > 0);
}

/* The first run is on the cold card, and is the baseline for the others. */
static bool run_hot(struct build_runner *runner, uint64_t original, const char *ptx)
{
	struct probe_build *build = builds_add_copy(runner->probe, original);
	struct compiled code;

	build->hot = true;
	runner->inspector.baseline = BASELINE_ALL;

	const bool ok = builds_compile(runner, build, ptx, &code) &&
			builds_run(runner, build, &code, 1) &&
			heat_alternate(runner->session, run_hot_once,
				       &(struct hot_build){runner, build, &code});

	code_free(&runner->session->gpu, &code);
	return ok;
}

static bool run_stages(struct build_runner *runner, const char *ptx)
{
	struct session *session = runner->session;
	struct probe *probe = runner->probe;
	const bool has_sums = runner->inspector.sum_type != ELEMENT_NONE;

	if (!builds_run_from(runner, 0, ptx))
		return false;
	if (!runner->inspector.any_run_wrote && !any_was_wrong_from(probe, 0))
		return fail(
			&session->error, CODE_NO_PROOF,
			"%s changed none of its buffers, so there was nothing to compare; check "
			"--grid, --block, --arg and --const",
			probe->name);
	probe->wrote_only_zeros = !runner->inspector.wrote_more_than_zeros;

	char *control = needs_control(runner) ? ptx_of_control(ptx, has_sums) : NULL;
	const uint64_t first = control ? probe->builds.count : 0;
	bool ok = !control || run_control(runner, control);

	/* Fusion is the same in every run of a build, so only sums need the control under heat. */
	if (ok && !isnan(session->job->duration) && !any_was_wrong_from(probe, first))
		ok = control && has_sums ? run_hot(runner, default_build(probe, first), control)
					 : run_hot(runner, default_build(probe, 0), ptx);
	free(control);
	return ok;
}

bool run_user_kernel(struct session *session, struct probe *probe)
{
	struct build_runner runner = {.session = session, .probe = probe, .after_run = after_run};
	struct plan plan;
	bool ok = plan_user_kernel(&plan, &session->job->probe, session->job->seed,
				   &session->error) &&
		  heat_prepare(session);

	if (ok) {
		describe_kernel(&runner, &plan);
		ok = builds_open(&runner, &plan);
		runner.inspector.replay.is_timed = true;
		ok = ok && run_stages(&runner, plan.ptx);
		builds_close(&runner);
	}
	plan_free(&plan);
	return ok;
}
