/*
 * Experiments after wrong arithmetic: reruns the launch, and then tests each functional unit of the
 * failing multiprocessor, or tries another JIT level. A trace is a kernel's record of each step,
 * which shows the first wrong operation. analysis/cause/arithmetic.c draws the conclusions.
 */
#include "workload/compute/investigate.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "workload/compute/state.h"

enum { MOST_INVESTIGATIONS = 8, MOST_TRIAL_LAUNCHES = 16, UNOPTIMISED_SLOWDOWN = 8 };

/* False if the launch gave no result. */
static bool run_on(struct sm_diagnosis *diag, struct loader *loader, struct compute_launch launch)
{
	struct session *session = diag->session;

	launch.plant = 0;
	launch.beside = NULL;
	return session->error.code == CODE_NONE && !session->stop_asked &&
	       calculation_run(loader, &session->compute->buffers, launch, &diag->results) &&
	       diag->results.proven;
}

static bool run(struct sm_diagnosis *diag, struct compute_launch launch)
{
	return run_on(diag, &diag->session->loader, launch);
}

static enum failure_pattern pattern_so_far(const struct sm_diagnosis *diag, uint64_t *sm)
{
	return failure_pattern(diag->stats, diag->session->record->device.multiprocessors, sm);
}

/* If a multiprocessor gives two answers to the same work, one of them is wrong. */
static void compare_with_earlier(struct sm_diagnosis *diag)
{
	if (!diag->earlier.proven)
		diag->earlier = diag->results;
	for (size_t sm = 0; sm < SM_SLOTS; sm++) {
		const struct sm_results *now = &diag->results.sms[sm];
		const struct sm_results *then = &diag->earlier.sms[sm];

		bins_add(&diag->stats->confirmed_by_sm, sm,
			 now->blocks > 0 && then->blocks > 0 && now->digest != then->digest);
	}
}

static bool has_pattern(const struct sm_diagnosis *diag)
{
	uint64_t sm;

	return pattern_so_far(diag, &sm) != FAILURES_SCATTERED;
}

static bool suspect_is_confirmed(const struct sm_diagnosis *diag)
{
	return bins_count(&diag->stats->confirmed_by_sm, diag->sm) > 0;
}

static void rerun(struct sm_diagnosis *diag, const struct compute_launch *failed,
		  bool (*is_enough)(const struct sm_diagnosis *diag))
{
	const double until = clock_now() + RERUN_SECONDS;

	for (int i = 0;
	     i < MOST_RERUNS && (i < FEWEST_FAILURES || clock_now() < until) && !is_enough(diag);
	     i++) {
		if (!run(diag, *failed))
			continue;
		diag->stats->replays++;
		compare_with_earlier(diag);
		if (diag->results.wrong_threads > 0) {
			diag->stats->failed_replays++;
			note_failure(diag->stats, &diag->results);
		}
	}
}

/*
 * Checks the trace of the last launch. Approximate results must meet the PTX ISA's bounds with
 * no margin. The CPU cannot check the sums of full-precision matrices.
 */
static bool trace_differs_from_cpu(const struct sm_diagnosis *diag,
				   const struct compute_launch *launch)
{
	const struct reference *ref = launch->calculation->ref;
	struct block_state block = {.work = launch->work,
				    .trace = calculation_trace(&diag->session->compute->buffers),
				    .without_margin = true};

	if (launch->known || ref->generated || ref->iteration)
		reference_compute(ref, &block);
	return block.wrong.instruction != NULL;
}

static struct wrong_operation *describe(const struct wrong_step *wrong,
					const struct compute_launch *launch)
{
	struct wrong_operation *operation = schema_new(&wrong_operation_schema);
	const bool is_sum = launch->calculation->ref->sum && wrong->operand_count > 0;

	*operation = (struct wrong_operation){
		.instruction = text_copy(wrong->instruction),
		.unit = wrong->unit,
		.composite = wrong->is_composite,
		.thread = wrong->thread,
		.repeats =
			is_sum ? launch->work.depth * larger(launch->calculation->ref->repeats, 1)
			       : 1,
		.expected = wrong->expected,
		.actual = wrong->actual};
	for (uint32_t i = 0; i < wrong->operand_count; i++)
		texts_add(&operation->operands, "0x%" PRIx64, wrong->operands[i]);
	return operation;
}

/* Traces the same iteration on a multiprocessor that gets it right. */
static bool trace_good_sm(struct sm_diagnosis *diag, struct compute_launch launch)
{
	launch.traced_sm = 0;
	while (launch.traced_sm < SM_SLOTS &&
	       (diag->results.sms[launch.traced_sm].blocks == 0 ||
		diag->results.sms[launch.traced_sm].wrong_threads > 0))
		launch.traced_sm++;
	return launch.traced_sm < SM_SLOTS && run(diag, launch) &&
	       diag->results.sms[launch.traced_sm].blocks > 0 &&
	       diag->results.sms[launch.traced_sm].wrong_threads == 0;
}

/* The last launch must have been a traced one, of one iteration. */
static struct wrong_operation *first_wrong_operation(struct sm_diagnosis *diag,
						     const struct compute_launch *launch)
{
	const struct answer_buffers *buffers = &diag->session->compute->buffers;
	const struct reference *ref = launch->calculation->ref;
	const bool needs_good = (!launch->known || ref->is_approximate) && !diag->results.alike;
	struct trace *trace = allocate(1, sizeof(*trace));
	struct block_state block = {launch->work, trace,
				    needs_good ? calculation_trace(buffers) : NULL};

	*trace = *calculation_trace(buffers);
	if (!needs_good || trace_good_sm(diag, *launch))
		reference_compute(ref, &block);
	free(trace);
	return block.wrong.instruction ? describe(&block.wrong, launch) : NULL;
}

bool fails_in_trial(struct sm_diagnosis *diag, struct compute_launch launch,
		    struct sm_unit_trial *trial)
{
	const struct sm_results *results = &diag->results.sms[diag->sm];

	if (!run(diag, launch) || results->blocks == 0)
		return false;
	trial->launches++;
	if (results->wrong_threads == 0)
		return false;

	const bool as_before = trial->failed++ == 0 || trial->only_thread == results->wrong_thread;

	trial->only_thread =
		results->wrong_threads == 1 && as_before ? results->wrong_thread : UNKNOWN;
	return true;
}

static void count_launch(struct sm_diagnosis *diag, struct compute_launch launch,
			 struct sm_unit_trial *trial)
{
	launch.is_traced = true;
	launch.traced_sm = diag->sm;
	if (!fails_in_trial(diag, launch, trial))
		return;
	if (!diag->results.alike && !suspect_is_confirmed(diag))
		bins_add(&diag->stats->confirmed_by_sm, diag->sm,
			 diag->results.by_cpu || trace_differs_from_cpu(diag, &launch));
	if (!trial->operation)
		trial->operation = first_wrong_operation(diag, &launch);
}

/* A fault may need rare values, so bisect the iterations, which are independent. */
static struct compute_launch failing_iteration(struct sm_diagnosis *diag,
					       struct compute_launch launch)
{
	while (launch.work.iterations > 1) {
		const uint32_t all = launch.work.iterations;

		launch.work.iterations = all / 2;
		if (!run(diag, launch) || diag->results.sms[diag->sm].wrong_threads == 0) {
			launch.work.first_iteration += all / 2;
			launch.work.iterations = all - all / 2;
		}
	}
	return launch;
}

struct sm_unit_trial *add_trial(struct sm_diagnosis *diag, const struct calculation *calculation)
{
	struct sm_unit_trial *trial =
		schema_init(&sm_unit_trial_schema, LIST_ADD(diag->stats->trials));

	trial->kernel = text_copy(calculation->kernel.entry);
	trial->unit = calculation->ref->unit;
	return trial;
}

void trace_calculation(struct sm_diagnosis *diag, const struct calculation *calculation,
		       const struct compute_launch *failed, struct sm_unit_trial *trial)
{
	for (int i = 0; i < MOST_TRIAL_LAUNCHES && trial->failed < FEWEST_FAILURES; i++) {
		const struct work work =
			reference_work(calculation->ref, &diag->random, 1, 1, true);

		count_launch(diag, (struct compute_launch){calculation, work, .known = true},
			     trial);
	}
	if (calculation != failed->calculation || trial->failed >= FEWEST_FAILURES)
		return;

	const struct compute_launch one_iteration = failing_iteration(diag, *failed);

	for (int i = 0; i < MOST_TRIAL_LAUNCHES && trial->failed < FEWEST_FAILURES; i++)
		count_launch(diag, one_iteration, trial);
}

bool load_for_trial(struct session *session, struct loader *loader, const struct kernel *kernel)
{
	const enum phase before = session_enter(session, PHASE_PREPARING);
	const bool loaded = loader_load(loader, kernel->module);

	session_ignore_no_memory(session);
	(void)session_enter(session, before);
	return loaded;
}

/* The scalar kernels are the controls: every other relies on registers and integers. */
static void try_units(struct sm_diagnosis *diag, const struct compute_launch *failed,
		      bool with_controls)
{
	struct session *session = diag->session;

	LIST_EACH(struct sm_unit_trial, trial, diag->stats->trials)
		schema_clear(&sm_unit_trial_schema, trial);
	diag->stats->trials.count = 0;
	diag->stats->examined_sm = diag->sm;
	with_controls = with_controls && load_for_trial(session, &session->loader, &int_mix.kernel);
	for (const struct calculation *const *each = all_calculations; *each; each++)
		if (*each == failed->calculation ||
		    (with_controls && (*each)->kernel.module == int_mix.kernel.module))
			trace_calculation(diag, *each, failed, add_trial(diag, *each));
	if (failed->calculation->ref->generated)
		trace_calculation(diag, failed->calculation, failed,
				  add_trial(diag, failed->calculation));
}

/* A second copy of the code lies elsewhere, so a bad cell under the first is no miscompile. */
static void try_own_level_again(struct sm_diagnosis *diag, struct compute_launch launch)
{
	struct session *session = diag->session;
	struct loader copy;

	if (loader_open(&copy, &session->gpu, session->loader.jit_level) &&
	    load_for_trial(session, &copy, &launch.calculation->kernel) &&
	    run_on(diag, &copy, launch))
		diag->stats->failed_again = answer_of(diag->results.wrong_threads > 0);
	(void)loader_close(&copy);
}

/* A steady fault shows at once. A rare one needs many launches, which are slow at JIT level 0. */
void try_other_jit_level(struct sm_diagnosis *diag, struct compute_launch launch, uint64_t most)
{
	struct session *session = diag->session;
	struct arithmetic *stats = diag->stats;
	struct loader other;

	/* A generated kernel comes here as machine code, and its test has tried another level. */
	if (launch.calculation->ref->generated)
		return;
	launch.work.iterations = (uint32_t)divide_up(launch.work.iterations, UNOPTIMISED_SLOWDOWN);
	stats->other_jit_level = job_other_jit_level(session->job);
	if (loader_open(&other, &session->gpu, stats->other_jit_level) &&
	    load_for_trial(session, &other, &launch.calculation->kernel)) {
		const double until = clock_now() + RERUN_SECONDS;

		for (uint64_t i = 0;
		     i < most && stats->other_failed < FEWEST_FAILURES &&
		     (i < FEWEST_FAILURES || clock_now() < until) && run_on(diag, &other, launch);
		     i++) {
			stats->other_launches++;
			stats->other_failed += diag->results.wrong_threads > 0;
		}
	}
	/* A failure stays in the session's error, which ends the job. */
	(void)loader_close(&other);
	if (stats->other_launches > 0 && stats->other_failed == 0)
		try_own_level_again(diag, launch);
}

static void examine_units(struct sm_diagnosis *diag, const struct compute_launch *failed,
			  enum failure_pattern pattern)
{
	if (pattern != FAILURES_SCATTERED)
		try_units(diag, failed, pattern == FAILURES_FOLLOW_ONE_SM);
	if (pattern == FAILURES_FOLLOW_ONE_SM)
		rerun(diag, failed, suspect_is_confirmed);
	else if (pattern == FAILURES_ALIKE)
		try_other_jit_level(diag, *failed, FEWEST_FAILURES);
	else if (diag->stats->failed_launches >= FEWEST_FAILURES)
		try_other_jit_level(diag, *failed, MOST_RERUNS);
}

/*
 * In a pair of blocks either may be at fault, so the experiments use larger clusters if those fail
 * too. They need not: they run other code, and cannot reach every multiprocessor.
 */
static struct compute_launch rerun_failure(struct sm_diagnosis *diag, struct compute_launch failed)
{
	const struct path *path = failed.calculation->path;
	const uint64_t replays = diag->stats->replays, failures = diag->stats->failed_replays;

	if (path && path->arbiter &&
	    path->arbiter->path->cluster_blocks <= diag->session->record->device.multiprocessors) {
		struct compute_launch arbiter = failed;

		arbiter.calculation = path->arbiter;
		arbiter.blocks = diag->session->compute->buffers.most_blocks;
		rerun(diag, &arbiter, has_pattern);
		if (diag->stats->failed_replays > failures)
			return arbiter;
		diag->stats->replays = replays;
	}
	rerun(diag, &failed, has_pattern);
	return failed;
}

void investigate(struct session *session, const struct compute_launch *failed,
		 const struct launch_results *results, uint64_t random)
{
	struct compute_state *state = session->compute;
	const bool is_path = failed->calculation->path != NULL;
	uint64_t *investigations = is_path ? &state->path_investigations : &state->investigations;
	struct sm_diagnosis diag = {session, stats_of(session, failed->calculation), random};
	const bool was_diagnosing = session->progress.diagnosing;
	uint64_t sm = 0;

	if (diag.stats->trials.count > 0 || diag.stats->other_failed >= FEWEST_FAILURES ||
	    (*investigations)++ >= MOST_INVESTIGATIONS)
		return;
	session->progress.diagnosing = true;
	text_set(&diag.stats->failed_kernel, failed->calculation->kernel.entry);
	/* A launch with a planted error cannot be compared with later ones. */
	if (!failed->plant)
		diag.earlier = *results;

	const struct compute_launch examined = rerun_failure(&diag, *failed);
	const enum failure_pattern pattern = pattern_so_far(&diag, &sm);

	diag.sm = (uint32_t)sm;
	(is_path ? state->examine_path : examine_units)(&diag, &examined, pattern);
	session->progress.diagnosing = was_diagnosing;
	session_report(session);
}
