/*
 * The controls after a path has moved wrong words: the integer and register tests, ordinary loads
 * and stores in turns with the path, and another JIT level. analysis/cause/datapath.c draws the
 * conclusions.
 */
#include "analysis/cause/datapath.h"
#include "base/clock.h"
#include "workload/compute/compute.h"
#include "workload/datapath/datapath.h"
#include "workload/datapath/hooks.h"

/* With fewer turns, not even a path that always fails differs enough from its controls. */
enum { FEWEST_TURNS = 12, MOST_TURNS = 64 };

/* A float atomic in shared memory is a loop around the FP32 unit, so that is a control too. */
static const struct calculation *const controls[] = {&plain_loads, &plain_shared, &fp32_mix};

/* A control checks at least as many words as the path did, and in the path's own table. */
static struct compute_launch control_launch(struct sm_diagnosis *diag,
					    const struct calculation *control,
					    const struct compute_launch *failed)
{
	const struct path_memory *memory = &diag->session->compute->buffers.paths;
	const uint64_t bytes = moved_words(failed->calculation->ref->moves) * sizeof(uint32_t) *
			       failed->work.iterations;
	const uint64_t iterations = divide_up(bytes, 2 * memory->most_shared_bytes);
	struct compute_launch launch = {
		control,
		reference_work(control->ref, &diag->random, (uint32_t)iterations, 1, false),
		.known = control->path != NULL, .table_of = failed->calculation};

	/* The table holds the failed launch's words, or their inverses. */
	launch.work.seed = failed->work.seed ^ (diag->stats->trials.items[0].launches & 1);
	return launch;
}

static void take_turns(struct sm_diagnosis *diag, const struct compute_launch *failed, int most)
{
	const double until = clock_now() + 2 * RERUN_SECONDS;

	(void)add_trial(diag, failed->calculation);
	for (size_t i = 0; i < ARRAY_LENGTH(controls); i++)
		(void)add_trial(diag, controls[i]);

	struct sm_unit_trial *trials = diag->stats->trials.items;

	for (int turn = 0; turn < most && (turn < FEWEST_TURNS || clock_now() < until) &&
			   !part_that_fails(diag->stats);
	     turn++) {
		(void)fails_in_trial(diag, *failed, &trials[0]);
		for (size_t i = 0; i < ARRAY_LENGTH(controls); i++)
			(void)fails_in_trial(diag, control_launch(diag, controls[i], failed),
					     &trials[i + 1]);
	}
}

/* The traced launches are shorter than those of the turns, and must not count among them. */
static void find_wrong_move(struct sm_diagnosis *diag, const struct compute_launch *failed)
{
	struct sm_unit_trial traced = {0};

	trace_calculation(diag, failed->calculation, failed, &traced);
	diag->stats->trials.items[0].operation = traced.operation;
}

static bool load_controls(struct session *session)
{
	for (size_t i = 0; i < ARRAY_LENGTH(controls); i++)
		if (!load_for_trial(session, &session->loader, &controls[i]->kernel))
			return false;
	return true;
}

void examine_path(struct sm_diagnosis *diag, const struct compute_launch *failed,
		  enum failure_pattern pattern)
{
	struct session *session = diag->session;

	rule_out_arithmetic(session, 0, false);
	if (pattern == FAILURES_SCATTERED || has_miscalculated(session->record) ||
	    !load_controls(session))
		return;
	diag->stats->examined_sm = diag->sm;
	take_turns(diag, failed, pattern == FAILURES_ALIKE ? FEWEST_TURNS : MOST_TURNS);
	find_wrong_move(diag, failed);
	try_other_jit_level(diag, *failed,
			    pattern == FAILURES_ALIKE ? FEWEST_FAILURES : MOST_RERUNS);
}
