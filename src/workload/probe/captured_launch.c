/* Replays one captured launch: the program's own code, every build of its PTX, and the controls. */
#include <stdlib.h>

#include "capture/code/gpu_code.h"
#include "kernel/ptx_text.h"
#include "workload/probe/captured.h"
#include "workload/probe/fused.h"
#include "workload/probe/rewrite.h"
#include "workload/replay/hash.h"
#include "workload/replay/run_builds.h"

/* After a difference the program's code runs this often, to tell a rare one from a usual one. */
enum { RUNS_AFTER_A_DIFFERENCE = 20, RUNS_OF_OTHER_BUILDS = 2 };

/* Code that cannot be read still runs, since the driver has taken it. */
static void read_code(struct launch_probe *state)
{
	const struct kernel_launch *saved = state->staged.launch;
	struct captured_code *code = state->code;
	struct gpu_code opened;
	const bool ok = gpu_code_open((struct byte_view){saved->code.bytes, saved->code.size},
				      saved->gpu.architecture, &opened, &(struct error){0});

	code->is_read = true;
	code->came_compiled = !ok || opened.cubin.bytes;
	text_set(&state->probe->toolkit, opened.toolkit);
	if (ok && opened.ptx && ptx_architecture(opened.ptx) > 0) {
		code->ptx = text_copy(opened.ptx);
		ptx_make_ascii(code->ptx);
		ptx_drop_debugging(code->ptx);
		ptx_drop_line_information(code->ptx);
		if (ptx_keep_only(code->ptx, saved->name))
			code->traits = traits_of_kernel(code->ptx, saved->name);
		else
			text_set(&code->ptx, NULL);
	}
	gpu_code_close(&opened);
}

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
	announce(state, build, PHASE_WORKING);
	return session_continues(state->session) && launch_restore(&state->staged) &&
	       launch_submit(&state->staged) && baseline_fetch(&state->baseline, build, result);
}

/* A control changes the arithmetic, so it is held to its own first build and not to the program. */
static bool is_wrong(const struct launch_probe *state, const struct probe_build *build,
		     const char *hash, struct launch_result result)
{
	LIST_EACH(const struct probe_build, first, state->launch->builds)
		if (build->unfused && first->unfused && first->output_hash)
			return !text_equal(hash, first->output_hash);
	return result.other_chunks > 0;
}

static bool run_counted(struct launch_probe *state, struct probe_build *build, text_list *hashes)
{
	struct launch_result result;
	uint64_t alike = 0;

	if (!run_and_fetch(state, build, &result))
		return false;

	const char *hash = *LIST_ADD(*hashes) = hash_text(result.digest.low);

	if (!build->output_hash)
		build->output_hash = text_copy(hash);
	LIST_EACH(char *const, earlier, *hashes)
		alike += text_equal(*earlier, hash);
	build->commonest_runs = larger(build->commonest_runs, alike);
	build->runs++;
	build->wrong_runs += is_wrong(state, build, hash, result);
	build->odd_runs += !text_equal(hash, build->output_hash);
	build->words_checked += divide_up(launch_memory_size(state->staged.launch), WORD_BYTES);
	return true;
}

static bool run_build(struct launch_probe *state, struct probe_build *build, cuda_module module,
		      uint64_t runs)
{
	const bool is_first = build == state->launch->builds.items && build->runs == 0;
	text_list hashes = {0};
	bool ok = launch_use_module(&state->staged, module);

	build->finished = false;
	for (uint64_t run = 0; ok && run < runs; run++) {
		ok = run_counted(state, build, &hashes);
		if (is_first && build->wrong_runs > 0)
			runs = larger(runs, RUNS_AFTER_A_DIFFERENCE);
	}
	texts_free(&hashes);
	return build->finished = ok;
}

static struct probe_build *add_own_build(const struct launch_probe *state, enum compiler compiler)
{
	struct probe_build *build =
		schema_init(&probe_build_schema, LIST_ADD(state->launch->builds));

	build->as_in_program = true;
	build->compiled = ANSWER_YES;
	build->compiler = compiler;
	build->level = DEFAULT_JIT_LEVEL;
	return build;
}

/* Indexed as a launch's builds are. Launches may differ in whether they have a control. */
static struct compiled *code_of_build(struct launch_probe *state, uint64_t index)
{
	while (state->code->builds.count < index)
		(void)LIST_ADD(state->code->builds);
	return &state->code->builds.items[index - 1];
}

static cuda_module module_of_build(struct launch_probe *state, uint64_t index)
{
	return index > 0 ? code_of_build(state, index)->module : state->staged.own_module;
}

static bool compile_build(struct launch_probe *state, uint64_t index, const char *ptx)
{
	struct probe_build *build = &state->launch->builds.items[index];
	struct compiled *code = code_of_build(state, index);
	const struct compile_options options = {.ptxas = build->compiler == COMPILER_PTXAS
								 ? state->session->job->probe.ptxas
								 : NULL,
						.level = build->level};

	announce(state, build, PHASE_PREPARING);
	if (!code->image && code->log.count == 0 &&
	    !code_compile(&state->session->gpu, ptx, options, code))
		return false;
	build->compiled = code->module ? ANSWER_YES : ANSWER_NO;
	if (!code->module && !state->launch->not_compared)
		state->launch->not_compared =
			text_format("its PTX was refused: %.200s",
				    probe_build_complaint(&(struct probe_build){.log = code->log}));
	return true;
}

/* Without optimisation a kernel may need more registers than its block can have. */
static bool run_other_build(struct launch_probe *state, uint64_t index)
{
	cuda_module module = module_of_build(state, index);

	if (!module ||
	    run_build(state, &state->launch->builds.items[index], module, RUNS_OF_OTHER_BUILDS))
		return true;
	if (!state->staged.refusal)
		return false;
	text_set(&state->launch->not_compared, state->staged.refusal);
	text_set(&state->staged.refusal, NULL);
	return true;
}

static bool run_levels(struct launch_probe *state, const char *ptx, bool is_control, bool runs)
{
	probe_build_list *builds = &state->launch->builds;
	const uint64_t first = builds->count;
	bool ok = true;

	builds_list_as_written(state->session->job, builds, ptx);
	for (uint64_t i = first; i < builds->count; i++) {
		builds->items[i].unfused = is_control;
		builds->items[i].exact_sums = is_control && state->launch->freedoms.float_sums;
	}
	for (uint64_t i = first; ok && runs && i < builds->count; i++)
		ok = compile_build(state, i, ptx) && run_other_build(state, i);
	return ok;
}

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

static bool run_moved(struct launch_probe *state, uint64_t index)
{
	struct probe_build *build = &state->launch->builds.items[index];
	struct launch_result result;

	if (!launch_use_module(&state->staged, module_of_build(state, index)) ||
	    !run_and_fetch(state, build, &result))
		return false;

	char *hash = hash_text(result.digest.low);

	build->same_when_moved = text_equal(hash, build->output_hash) ? ANSWER_YES : ANSWER_NO;
	free(hash);
	return true;
}

/*
 * A miscompile follows its build when the builds take turns again, and into other memory cells.
 * A card that went bad halfway through does not, nor does a bad cell.
 */
static bool take_turns(struct launch_probe *state)
{
	const probe_build_list *builds = &state->launch->builds;
	bool moved = false;
	bool ok = true;

	for (uint64_t i = 0; ok && i < builds->count; i++)
		ok = !builds->items[i].finished ||
		     run_build(state, &builds->items[i], module_of_build(state, i), 1);
	ok = ok && launch_move(&state->staged, &moved);
	for (uint64_t i = 0; ok && moved && i < builds->count; i++)
		ok = !builds->items[i].finished || run_moved(state, i);
	return ok;
}

/* The control has none of the fused instructions, so it cannot show that fusion does so much. */
static bool measure_fusion(struct launch_probe *state)
{
	struct launch_baseline unfused = {&state->staged, state->baseline.float_types};
	struct probe_build fused = {0};
	struct launch_result result;
	bool all_ran = true;
	bool ok = true;

	for (enum fused_side side = FUSE_NONE; all_ran && side < FUSED_SIDE_COUNT; side++) {
		char *ptx = ptx_fused(state->code->ptx, state->staged.launch->name, side);
		struct compiled code = {0};

		announce(state, &fused, PHASE_PREPARING);
		ok = code_compile(&state->session->gpu, ptx, (struct compile_options){0}, &code);
		announce(state, &fused, PHASE_WORKING);
		all_ran = ok && code.module && launch_use_module(&state->staged, code.module) &&
			  launch_restore(&state->staged) && launch_submit(&state->staged) &&
			  baseline_fetch(&unfused, &fused, &result);
		ok = ok && (all_ran || !code.module || state->staged.refusal);
		text_set(&state->staged.refusal, NULL);
		code_free(&state->session->gpu, &code);
		free(ptx);
	}
	if (all_ran)
		state->launch->fusion_beyond_rounding =
			fused.beyond_rounding ? ANSWER_YES : ANSWER_NO;
	schema_clear(&probe_build_schema, &fused);
	baseline_free(&unfused);
	return ok;
}

static bool may_be_cancellation(const struct replayed_launch *launch)
{
	LIST_EACH(const struct probe_build, build, launch->builds)
		if (!build->unfused && build->beyond_rounding)
			return launch->freedoms.fusion && !launch->freedoms.float_sums &&
			       !any_differs(launch, true);
	return false;
}

static bool compare_builds(struct launch_probe *state)
{
	struct replayed_launch *launch = state->launch;
	const struct ptx_freedoms freedoms = launch->freedoms;
	const char *ptx = state->code->ptx;
	const bool is_steady = launch->builds.items[0].odd_runs == 0;

	if (!is_steady && (!freedoms.float_sums || freedoms.open_order))
		return true;
	if (state->code->traits.moves_registers) {
		launch->not_compared = text_copy("another build could hang at its setmaxnreg");
		return true;
	}
	/* The parent gets the runs so far, in case another build ends this process. */
	session_report(state->session);
	if (!run_levels(state, ptx, false, is_steady))
		return false;
	if (!any_differs(launch, false) || freedoms.open_order)
		return true;

	char *control = freedoms.fusion || freedoms.float_sums
				? ptx_of_control(ptx, freedoms.float_sums)
				: NULL;
	const bool ok = !control || run_levels(state, control, true, true);

	free(control);
	return ok && (!may_be_cancellation(launch) || measure_fusion(state)) &&
	       (!(is_steady || any_differs(launch, true)) || take_turns(state));
}

static bool stage(struct launch_probe *state)
{
	struct replay_source *source = &state->session->replay;

	text_set(&state->session->progress.activity, "replay");
	announce(state, NULL, PHASE_PREPARING);
	state->baseline = (struct launch_baseline){&state->staged, state->code->traits.float_types};
	return launch_stage(&state->staged, source,
			    &source->capture.launches.items[state->launch->number]);
}

static bool release(struct launch_probe *state, bool ok)
{
	ok = ok || state->staged.refusal;
	baseline_free(&state->baseline);
	launch_release(&state->staged);
	if (ok) {
		state->session->progress.launch = UNKNOWN;
		session_announce(state->session, PHASE_WORKING);
	}
	return ok;
}

/* Reads the kernel's code before the launch first runs. An interpreter is to be asked here. */
static void review_launch(struct launch_probe *state)
{
	const struct captured_code *code = state->code;

	if (!code->is_read)
		read_code(state);
	state->launch->has_ptx = code->ptx != NULL;
	state->launch->freedoms = code->traits.freedoms;
	state->baseline.float_types = code->traits.float_types;
}

static bool run_all_builds(struct launch_probe *state)
{
	const struct captured_code *code = state->code;

	review_launch(state);
	return run_build(state,
			 add_own_build(state, code->came_compiled ? COMPILER_PTXAS : COMPILER_JIT),
			 state->staged.own_module, runs_asked(state->session->job)) &&
	       (!code->ptx || compare_builds(state));
}

bool probe_launch(struct launch_probe *state)
{
	const bool ok = stage(state) && run_all_builds(state);

	state->launch->refusal = text_copy(state->staged.refusal);
	return state->launch->finished = release(state, ok);
}

bool probe_launch_hot(struct launch_probe *state)
{
	const probe_build_list *builds = &state->launch->builds;

	if (!builds->items[builds->count - 1].hot)
		add_own_build(state, builds->items[0].compiler)->hot = true;
	return release(state,
		       stage(state) && run_build(state, &builds->items[builds->count - 1],
						 state->staged.own_module, RUNS_OF_OTHER_BUILDS));
}
