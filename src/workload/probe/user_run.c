/* Runs a user's kernel: every build, a control for legal differences, and runs on a hot card. */
#include <math.h>

#include "workload/probe/heat.h"
#include "workload/probe/planned.h"
#include "workload/probe/probe.h"
#include "workload/probe/traits.h"
#include "workload/replay/outputs.h"

/* Reordering may move a sum by this many rounding steps. A larger change has another cause. */
#define MOST_SUM_STEPS 65536.0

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

static void describe_kernel(struct plan_probe *state, const struct plan *plan)
{
	const struct probe_request *request = &state->session->job->probe;
	struct inspector *inspector = &state->inspector;
	struct probe *probe = state->probe;
	struct ptx_outline outline;

	ptx_outline_read(&outline, plan->ptx);
	(void)ptx_outline_choose(&outline, request->entry);
	LIST_EACH(const struct ptx_definition, symbol, outline.definitions) {
		if (!symbol->is_used || symbol->body.length > 0 || is_given(request, symbol->name))
			continue;
		if (symbol->kind == DEFINES_CONSTANT)
			texts_add(&probe->unset_constants, "%s", symbol->name);
		else if (symbol->kind == DEFINES_GLOBAL)
			texts_add(&probe->unset_globals, "%s", symbol->name);
	}
	probe->input_hash = hash_of_inputs(plan, request);
	probe->has_expected = inspector->has_expected = request->expected.count > 0;
	probe->has_tolerance = request_has_tolerance(request);
	inspector->tolerance = probe->has_tolerance ? &request->tolerance : NULL;
	inspector->sum_type = traits_of_kernel(plan->ptx, request->entry).sum_type;
	if (inspector->sum_type != ELEMENT_NONE)
		probe->sum_slack = slack_of_sums(plan, inspector->sum_type);
	inspector->baseline = BASELINE_UNEXPECTED;
	ptx_outline_free(&outline);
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
static bool after_run(struct plan_probe *state, struct probe_build *build, bool was_right)
{
	struct replay *replay = &state->inspector.replay;
	const struct probe *probe = state->probe;
	bool is_same = true;

	if (build == &probe->builds.items[default_build(probe, 0)] && build->runs > 1 &&
	    replay->seconds > 0)
		add_time(state->session, replay->seconds);
	if (!was_right && !replay_read_again(replay, &is_same))
		return false;
	build->misread_runs += !is_same;
	return outputs_save(state, build, was_right);
}

static bool needs_control(const struct plan_probe *state)
{
	const bool has_sums = state->inspector.sum_type != ELEMENT_NONE;

	LIST_EACH(const struct probe_build, build, state->probe->builds)
		if (build->spilled_runs > 0 || (build->odd_runs > 0 && !has_sums))
			return false;
	/* Atomic adds that kept their order in a few runs will not keep it in thousands. */
	return any_was_wrong_from(&state->probe->builds, 0) ||
	       (has_sums && !state->probe->has_tolerance && !isnan(state->session->job->duration));
}

static bool run_control(struct plan_probe *state, uint64_t first, bool has_sums)
{
	if (has_sums)
		state->inspector.tolerance = NULL;
	state->inspector.baseline = BASELINE_ALL;
	return planned_compare(state, first);
}

static bool run_hot_once(void *context)
{
	struct plan_probe *state = context;

	text_set(&state->session->progress.activity, state->probe->name);
	return builds_run_hot(&state->runner, 1);
}

/* The first run is on the cold card, and is the baseline for the others. */
static bool run_hot(struct plan_probe *state, uint64_t original)
{
	const uint64_t hot = builds_hot(&state->probe->builds, original);

	state->inspector.baseline = BASELINE_ALL;
	return builds_compile(&state->runner, hot) && builds_repeat(&state->runner, hot, 1) &&
	       heat_alternate(state->session, run_hot_once, state);
}

static bool run_stages(struct plan_probe *state)
{
	struct session *session = state->session;
	struct probe *probe = state->probe;
	const bool has_sums = state->inspector.sum_type != ELEMENT_NONE;

	if (!planned_compare(state, 0))
		return false;
	if (!state->inspector.any_run_wrote && !any_was_wrong_from(&probe->builds, 0))
		return fail(
			&session->error, CODE_NO_PROOF,
			"%s changed none of its buffers, so there was nothing to compare; check "
			"--grid, --block, --arg and --const",
			probe->name);
	probe->wrote_only_zeros = !state->inspector.wrote_more_than_zeros;

	const uint64_t count = probe->builds.count;
	const bool has_control =
		needs_control(state) && builds_add_control(&state->runner, has_sums);
	const uint64_t first = has_control ? count : 0;

	if (has_control && !run_control(state, first, has_sums))
		return false;
	/* Fusion is the same in every run of a build, so only sums need the control under heat. */
	return isnan(session->job->duration) || any_was_wrong_from(&probe->builds, first) ||
	       run_hot(state, default_build(probe, has_sums ? first : 0));
}

bool run_user_kernel(struct session *session, struct probe *probe)
{
	struct plan_probe state = {.session = session, .probe = probe, .after_run = after_run};
	struct plan plan;
	bool ok = plan_user_kernel(&plan, &session->job->probe, session->job->seed,
				   &session->error) &&
		  heat_prepare(session);

	if (ok) {
		describe_kernel(&state, &plan);
		ok = planned_open(&state, &plan);
		state.inspector.replay.is_timed = true;
		ok = ok && run_stages(&state);
		planned_close(&state);
	}
	plan_free(&plan);
	return ok;
}
