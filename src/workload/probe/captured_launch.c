/* Replays one captured launch: the program's own code, every build of its PTX, and the controls. */
#include <stdlib.h>

#include "analysis/compiler/cpu_outcome.h"
#include "analysis/compiler/replay_outcome.h"
#include "base/clock.h"
#include "workload/cpu/compare_builds.h"
#include "workload/probe/captured.h"
#include "workload/replay/hash.h"

/* A report holds all kernels, so later launches that were right wait for the next regular one. */
enum { MOST_REPORTED_AT_ONCE = 32 };

/* After a difference the program's code runs this often, to tell a rare one from a usual one. */
enum { RUNS_AFTER_A_DIFFERENCE = 20, RUNS_OF_OTHER_BUILDS = 2 };

/* The CPU gets a share of the time that is left for a launch, but at least some. */
#define CPU_SHARE (1.0 / 6)
#define LEAST_FOR_A_FIRST_LAUNCH 0.5
#define LEAST_FOR_A_LATER_LAUNCH 0.1

/* The parent must know what is about to run, since it may never return. */
static void announce(const struct launch_probe *state, const struct probe_build *build,
		     enum phase phase)
{
	struct progress *progress = &state->session->progress;
	const probe_build_list *builds = &state->launch->builds;

	progress->launch = state->launch->number;
	progress->launch_runs = builds->count > 0 ? builds->items[0].runs : 0;
	if (build && !build->as_in_program)
		progress->launch_runs = UNKNOWN;
	session_announce(state->session, phase);
}

static bool run_and_fetch(struct launch_probe *state, struct probe_build *build,
			  struct launch_result *result)
{
	double seconds;

	announce(state, build, PHASE_WORKING);
	if (!session_continues(state->session) || !launch_restore(&state->staged) ||
	    !launch_submit_timed(&state->staged) ||
	    !baseline_fetch(&state->baseline, build, result) ||
	    !gpu_read_timer(&state->session->gpu, &seconds))
		return false;
	if (build->as_in_program && !build->hot)
		state->launch->seconds = fmin(state->launch->seconds, seconds);
	return true;
}

/* A control changes the arithmetic, so it is held to its own first build and not to the program. */
static bool is_wrong(const struct launch_probe *state, const struct probe_build *build,
		     const char *hash, struct launch_result result)
{
	if (!build->unfused)
		return result.other_chunks > 0;
	LIST_EACH(const struct probe_build, first, state->launch->builds)
		if (first->unfused && first->output_hash)
			return !text_equal(hash, first->output_hash);
	return false;
}

static bool run_counted(void *context, uint64_t index)
{
	struct launch_probe *state = context;
	struct probe_build *build = &state->launch->builds.items[index];
	struct launch_result result;
	uint64_t alike = 0;

	if (!run_and_fetch(state, build, &result))
		return false;

	const char *hash = *LIST_ADD(state->hashes) = hash_text(result.digest.low);

	LIST_EACH(char *const, earlier, state->hashes)
		alike += text_equal(*earlier, hash);
	build->commonest_runs = larger(build->commonest_runs, alike);
	build->reordered_runs += baseline_was_reordered(&state->baseline);
	build->words_checked += divide_up(launch_memory_size(state->staged.launch), WORD_BYTES);
	build_count_run(build, hash, is_wrong(state, build, hash, result));
	if (!build->unfused)
		cpu_count_run(&state->runner, build);
	return true;
}

static bool use_build(void *context, uint64_t index)
{
	struct launch_probe *state = context;

	texts_free(&state->hashes);
	return launch_use_module(&state->staged,
				 state->launch->builds.items[index].as_in_program
					 ? state->staged.own_module
					 : runner_code(&state->runner, index)->module);
}

static void announce_compiling(void *context, uint64_t index)
{
	const struct launch_probe *state = context;

	announce(state, &state->launch->builds.items[index], PHASE_PREPARING);
}

/* Without optimisation a kernel may need more registers than its block can have. */
static bool go_on_without(void *context, uint64_t index)
{
	struct launch_probe *state = context;
	struct replayed_launch *launch = state->launch;
	const struct probe_build logged = {.log = runner_code(&state->runner, index)->log};

	if (launch->builds.items[index].compiled == ANSWER_NO) {
		if (!launch->not_compared)
			launch->not_compared = text_format("its PTX was refused: %.200s",
							   probe_build_complaint(&logged));
		return true;
	}
	if (!state->staged.refusal)
		return false;
	text_set(&launch->not_compared, state->staged.refusal);
	text_set(&state->staged.refusal, NULL);
	return true;
}

static bool move(void *context, uint64_t first, bool *moved)
{
	struct launch_probe *state = context;

	(void)first;
	return launch_move(&state->staged, moved);
}

static bool run_moved(void *context, uint64_t index)
{
	struct launch_probe *state = context;
	struct probe_build *build = &state->launch->builds.items[index];
	struct launch_result result;

	if (!use_build(state, index) || !run_and_fetch(state, build, &result))
		return false;

	char *hash = hash_text(result.digest.low);

	state->runner.comparison = (struct ptx_comparison){0};
	build->same_when_moved = answer_of(text_equal(hash, build->output_hash));
	free(hash);
	return true;
}

static bool run_apart(void *context, struct compiled *code, struct probe_build *build,
		      bool as_baseline)
{
	struct launch_probe *state = context;
	struct launch_result result;

	if (as_baseline)
		baseline_free(&state->baseline);
	if (launch_use_module(&state->staged, code ? code->module : state->staged.own_module) &&
	    run_and_fetch(state, build, &result)) {
		build->runs++;
		cpu_count_run(&state->runner, build);
		return true;
	}

	const bool was_refused = state->staged.refusal != NULL;

	text_set(&state->staged.refusal, NULL);
	return was_refused;
}

static const struct launch_kind captured_kind = {
	.runs_if_wrong = RUNS_AFTER_A_DIFFERENCE,
	.announce_compiling = announce_compiling,
	.go_on_without = go_on_without,
	.use = use_build,
	.run = run_counted,
	.move = move,
	.run_moved = run_moved,
	.run_apart = run_apart,
};

static bool any_differs(const struct replayed_launch *launch, bool among_controls)
{
	LIST_EACH(const struct probe_build, build, launch->builds) {
		if (build->runs == 0 || build->unfused != among_controls)
			continue;
		if (among_controls ? build->wrong_runs > 0
				   : build->odd_runs > 0 ||
					     !text_equal(build->output_hash,
							 launch->builds.items[0].output_hash))
			return true;
	}
	return false;
}

static bool may_be_cancellation(const struct replayed_launch *launch)
{
	LIST_EACH(const struct probe_build, build, launch->builds)
		if (!build->unfused && build->beyond_rounding)
			return launch->freedoms.fusion && !launch->freedoms.float_sums &&
			       !any_differs(launch, true);
	return false;
}

static bool run_controls(struct launch_probe *state, bool is_steady)
{
	struct replayed_launch *launch = state->launch;
	const struct ptx_freedoms freedoms = launch->freedoms;
	struct build_runner *runner = &state->runner;
	const uint64_t first_control = launch->builds.count;

	if ((freedoms.fusion || freedoms.float_sums) &&
	    builds_add_control(runner, freedoms.float_sums) &&
	    !builds_run_from(runner, first_control, RUNS_OF_OTHER_BUILDS))
		return false;
	return (!(is_steady || any_differs(launch, true)) || builds_take_turns(runner, 0)) &&
	       (!may_be_cancellation(launch) ||
		builds_measure_fusion(runner, &launch->fusion_beyond_rounding));
}

/* Unsteady builds cannot be compared with each other, but they can with the CPU. */
static bool compare_builds(struct launch_probe *state)
{
	struct replayed_launch *launch = state->launch;
	struct build_runner *runner = &state->runner;
	const bool is_steady = launch->builds.items[0].odd_runs == 0;
	const struct cpu_evidence evidence = evidence_of_captured(launch);
	const bool own_is_wrong = any_disagreed_with_cpu(&launch->builds);

	if (!is_steady && !own_is_wrong &&
	    (!launch->freedoms.float_sums || order_may_show(&evidence)))
		return cpu_conclude(runner);
	if (state->code->traits.moves_registers) {
		launch->not_compared = text_copy("another build could hang at its setmaxnreg");
		return cpu_conclude(runner);
	}
	/* The parent gets the runs so far, in case another build ends this process. */
	if (state->launch->number < MOST_REPORTED_AT_ONCE ||
	    state->launch->builds.items[0].wrong_runs > 0 || own_is_wrong)
		session_report(state->session);
	builds_list(state->session->job, &launch->builds, runner->ptx, 0);
	if ((is_steady || own_is_wrong) &&
	    !builds_run_from(runner, 1, is_steady ? RUNS_OF_OTHER_BUILDS : RUNS_AFTER_A_DIFFERENCE))
		return false;
	return cpu_conclude(runner) &&
	       (any_disagreed_with_cpu(&launch->builds) || !any_differs(launch, false) ||
		order_may_show(&evidence) || differs_by_order_of_exchange(&evidence) ||
		run_controls(state, is_steady));
}

static bool stage(struct launch_probe *state)
{
	struct replay_source *source = &state->session->replay;

	text_set(&state->session->progress.activity, "replay");
	announce(state, NULL, PHASE_PREPARING);
	state->baseline = (struct launch_baseline){&state->staged, &state->runner,
						   state->code->traits.float_types};
	state->runner = (struct build_runner){.session = state->session,
					      .kind = &captured_kind,
					      .context = state,
					      .builds = &state->launch->builds,
					      .codes = &state->code->builds};
	return launch_stage(&state->staged, source,
			    &source->capture.launches.items[state->launch->number]);
}

static bool release(struct launch_probe *state, bool ok)
{
	ok = ok || state->staged.refusal;
	texts_free(&state->hashes);
	runner_free(&state->runner);
	baseline_free(&state->baseline);
	launch_release(&state->staged);
	if (ok) {
		state->session->progress.launch = UNKNOWN;
		session_announce(state->session, PHASE_WORKING);
	}
	return ok;
}

static bool run_on_cpu(struct launch_probe *state)
{
	struct replayed_launch *launch = state->launch;
	const double started = clock_thread_seconds();
	const struct cpu_request request = {.launch = state->staged.launch,
					    .ptx = state->code->ptx_with_lines,
					    .seconds = fmax(*state->cpu_seconds * CPU_SHARE,
							    launch->repetition == 1
								    ? LEAST_FOR_A_FIRST_LAUNCH
								    : LEAST_FOR_A_LATER_LAUNCH)};

	if (state->code->has_other_source) {
		launch->cpu = launch->cpu ? launch->cpu : schema_new(&cpu_run_schema);
		text_set(&launch->cpu->limit, "its PTX is for another architecture than the "
					      "machine code that the program used");
		return true;
	}

	const bool ok = cpu_begin(&state->runner, request, &launch->cpu);

	*state->cpu_seconds -= clock_thread_seconds() - started;
	return ok;
}

/* Reads the kernel's code, and runs its PTX on the CPU, before the launch first runs. */
static bool review_launch(struct launch_probe *state)
{
	const struct captured_code *code = state->code;

	if (!code->is_read)
		captured_code_read(state->code, state->staged.launch, &state->probe->toolkit);
	state->launch->has_ptx = code->ptx != NULL;
	state->launch->freedoms = code->traits.freedoms;
	state->baseline.float_types = code->traits.float_types;
	state->runner.entry = state->staged.launch->name;
	state->runner.ptx = code->ptx;
	state->runner.freedoms = code->traits.freedoms;
	state->runner.knows_miscompile = captured_outcome(state->probe) == PROBE_MISCOMPILED;
	return !code->ptx || run_on_cpu(state);
}

static bool run_all_builds(struct launch_probe *state)
{
	const struct captured_code *code = state->code;
	struct probe_build *own = schema_init(&probe_build_schema, LIST_ADD(state->launch->builds));

	own->as_in_program = true;
	own->compiled = ANSWER_YES;
	own->compiler = code->came_compiled ? COMPILER_PTXAS : COMPILER_JIT;
	own->level = DEFAULT_JIT_LEVEL;
	return builds_repeat(&state->runner, 0, runs_asked(state->session->job)) &&
	       (!code->ptx || compare_builds(state));
}

bool probe_launch(struct launch_probe *state)
{
	const struct replay_source *source = &state->session->replay;
	bool ok = stage(state);

	/* A launch that faulted must not run on the GPU again, but the CPU can say why it did. */
	if (state->staged.launch->faulted &&
	    !(capture_load(&source->capture, state->staged.launch, &state->session->error) &&
	      review_launch(state)))
		text_set(&state->staged.refusal, NULL);
	ok = ok && review_launch(state) &&
	     ((state->launch->cpu && state->launch->cpu->defect) || run_all_builds(state));
	state->launch->refusal = text_copy(state->staged.refusal);
	return state->launch->finished = release(state, ok);
}

bool probe_launch_hot(struct launch_probe *state)
{
	(void)builds_hot(&state->launch->builds, 0);
	return release(state, stage(state) && builds_run_hot(&state->runner, RUNS_OF_OTHER_BUILDS));
}
