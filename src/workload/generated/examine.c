/*
 * Decides whether a generated program's wrong answer is the compiler's or the card's. It is the
 * card's only if it follows a multiprocessor, or if the multiprocessors still disagree when the
 * program is built at another JIT level. The arithmetic tests' diagnosis then takes over.
 */
#include <stdlib.h>

#include "base/clock.h"
#include "reference/pattern.h"
#include "workload/compute/investigate.h"
#include "workload/generated/state.h"

enum { FEWEST_RERUNS = 32, STEADY_RERUNS = 8 };

/* Two multiprocessors share some of their hardware. */
enum { MOST_FOLLOWED = 2 };

struct examination {
	struct pass *pass;
	struct session *session;
	struct compute_launch launch;
	struct launch_results first;   /* the failure */
	struct launch_results results; /* of the last rerun */
	struct arithmetic reruns;      /* of the build that failed */
	struct arithmetic rebuilt;
	uint64_t random;
};

/*
 * Some miscompiles read a register that was never written. What an earlier kernel left there could
 * set one multiprocessor apart for good, or hide the bug, so every register gets a new value.
 */
static bool refill_registers(struct examination *exam)
{
	struct session *session = exam->session;
	const struct compute_launch launch = {
		&held_registers, reference_work(held_registers.ref, &exam->random, 1, 1, false)};

	return calculation_run(&session->loader, &session->compute->buffers, launch,
			       &exam->results);
}

/* False after an error. */
static bool rerun(struct examination *exam, struct program_build *build,
		  struct compute_launch launch)
{
	struct session *session = exam->session;

	launch.plant = 0;
	build->is_trusted = false;
	return session->error.code == CODE_NONE && refill_registers(exam) &&
	       build_start(session, build, &launch) &&
	       build_finish(session, build, &launch, &exam->results);
}

static bool has_failed(const struct launch_results *results)
{
	return !results->proven || results->wrong_threads > 0;
}

/* An answer that does not arrive whole counts as wrong on all multiprocessors alike. */
static bool count_rerun(struct examination *exam, struct program_build *build,
			struct arithmetic *counts)
{
	if (!rerun(exam, build, exam->launch))
		return false;
	exam->results.alike |= !exam->results.proven;
	counts->replays++;
	if (has_failed(&exam->results))
		note_failure(counts, &exam->results);
	return true;
}

static void add_failures(struct arithmetic *to, const struct arithmetic *from)
{
	to->failed_launches += from->failed_launches;
	to->failed_alike += from->failed_alike;
	LIST_EACH(const struct bin, bin, from->failed_by_sm)
		bins_add(&to->failed_by_sm, bin->index, bin->count);
}

/* Whether these failures and the present one follow one multiprocessor, of at most so many. */
static bool follows_one_of(const struct examination *exam, const struct arithmetic *others,
			   uint64_t most)
{
	struct arithmetic all;
	uint64_t sm = 0;

	add_failures(schema_init(&arithmetic_schema, &all), others);
	note_failure(&all, &exam->first);

	const bool follows = failure_pattern(&all, exam->session->record->device.multiprocessors,
					     &sm) == FAILURES_FOLLOW_ONE_SM &&
			     all.failed_by_sm.count <= most && !exam->first.alike &&
			     exam->first.sms[sm].wrong_threads > 0;

	schema_clear(&arithmetic_schema, &all);
	return follows;
}

static bool follows_sm(const struct examination *exam, const struct arithmetic *others)
{
	return follows_one_of(exam, others, MOST_FOLLOWED);
}

/* Most launches failed, and on most multiprocessors, as they do when the code is wrong. */
static bool is_widespread(const struct examination *exam, const struct arithmetic *counts)
{
	return counts->failed_launches >= FEWEST_FAILURES &&
	       2 * counts->failed_launches > counts->replays &&
	       (counts->failed_alike > 0 ||
		2 * counts->failed_by_sm.count > exam->session->record->device.multiprocessors);
}

/* A failure that has been seen gets a few launches even when the run is to end. */
static bool has_time(const struct examination *exam, uint64_t launches, double until)
{
	return launches < FEWEST_RERUNS ||
	       (launches < MOST_RERUNS && clock_now() < until && !exam->session->stop_asked);
}

static void rerun_build(struct examination *exam)
{
	struct program_build *build = &exam->session->generated->build;
	const double until = clock_now() + RERUN_SECONDS;

	while (has_time(exam, exam->reruns.replays, until) && !follows_sm(exam, &exam->reruns) &&
	       !is_widespread(exam, &exam->reruns) && count_rerun(exam, build, &exam->reruns))
		continue;
}

static uint64_t disagreements(const struct arithmetic *counts)
{
	return counts->failed_launches - counts->failed_alike;
}

/* A steady failure shows at once, and a rare one needs many launches. */
static void run_rebuild(struct examination *exam, struct program_build *rebuild)
{
	const struct arithmetic *counts = &exam->rebuilt;
	const uint64_t enough = !is_widespread(exam, &exam->reruns) ? MOST_RERUNS
				: disagreements(&exam->reruns) > 0  ? STEADY_RERUNS
								    : FEWEST_FAILURES;
	const double until = clock_now() + RERUN_SECONDS;

	while ((counts->replays < enough || disagreements(counts) > 0) &&
	       has_time(exam, counts->replays, until) && disagreements(counts) < FEWEST_FAILURES &&
	       count_rerun(exam, rebuild, &exam->rebuilt))
		continue;
}

static void try_other_level(struct examination *exam)
{
	struct session *session = exam->session;
	struct generated_state *state = session->generated;
	struct producer producer = {state->producers->series};
	struct product product;

	producer.series.seed = state->program.seed;
	producer.series.stride = 0;
	producer.series.level = job_other_jit_level(session->job);
	/* Without the grace, a miscompile at the end of a run would cast doubt on the card. */
	if (take_product(exam->pass, &producer, RERUN_SECONDS, &product) && product.cubin) {
		if (build_load(session, &state->rebuild, product.cubin) &&
		    !build_spills(session, &state->rebuild))
			run_rebuild(exam, &state->rebuild);
		build_unload(session, &state->rebuild);
		free(product.cubin);
	}
	producer_stop(&producer);
}

static enum discard_reason blame_card(struct examination *exam)
{
	struct generated_state *state = exam->session->generated;
	struct arithmetic *stats = exam->session->compute->stats;

	if (!state->stats->failed) {
		state->stats->failed = schema_new(&failed_program_schema);
		*state->stats->failed = (struct failed_program){
			state->program.seed,
			long_program_ptx(&state->program, state->producers->series.level)};
	}
	stats->replays += exam->reruns.replays;
	stats->failed_replays += exam->reruns.failed_launches;
	account_launch(exam->pass, &exam->launch, &exam->first, NULL);
	return DISCARD_NONE;
}

static enum discard_reason blame_card_with(struct examination *exam,
					   const struct arithmetic *others)
{
	add_failures(exam->session->compute->stats, others);
	return blame_card(exam);
}

static enum discard_reason blame_card_at_both_levels(struct examination *exam)
{
	struct arithmetic *stats = exam->session->compute->stats;

	stats->other_jit_level = job_other_jit_level(exam->session->job);
	stats->other_launches += exam->rebuilt.replays;
	stats->other_failed += exam->rebuilt.failed_launches;
	return blame_card_with(exam, &exam->reruns);
}

/*
 * The failure must come back after the other level has passed, or it may just have ended. It must
 * do so in a second copy of the code, or the first may have been damaged in the GPU's memory.
 */
static bool follows_build(struct examination *exam)
{
	struct generated_state *state = exam->session->generated;
	bool comes_back = false;

	if (!is_widespread(exam, &exam->reruns) || exam->rebuilt.replays < FEWEST_FAILURES ||
	    exam->rebuilt.failed_launches > 0 ||
	    !build_load(exam->session, &state->rebuild, state->build.module.ptx))
		return false;
	for (int i = 0;
	     i < STEADY_RERUNS && !comes_back && rerun(exam, &state->rebuild, exam->launch); i++)
		comes_back = has_failed(&exam->results);
	build_unload(exam->session, &state->rebuild);
	return comes_back;
}

/* A failure on more says nothing of any one multiprocessor, and would hide those that do. */
static bool is_on_few_sms(const struct launch_results *results)
{
	uint64_t count = 0;

	for (size_t sm = 0; sm < SM_SLOTS; sm++)
		count += results->sms[sm].wrong_threads > 0;
	return !results->alike && count <= MOST_FOLLOWED;
}

/* Rare errors that come back in no one program may still follow a multiprocessor through many. */
static enum discard_reason leave_unexplained(struct examination *exam)
{
	struct arithmetic *unexplained = &exam->session->generated->unexplained;

	if (!exam->first.proven) {
		pass_lose_proof(exam->pass,
				"the answers of a generated program did not arrive whole");
		return DISCARD_NONE;
	}
	if (!is_on_few_sms(&exam->first))
		return DISCARD_UNEXPLAINED;
	if (follows_one_of(exam, unexplained, SM_SLOTS)) {
		const enum discard_reason none = blame_card_with(exam, unexplained);

		schema_clear(&arithmetic_schema, unexplained);
		schema_init(&arithmetic_schema, unexplained);
		return none;
	}
	note_failure(unexplained, &exam->first);
	return DISCARD_UNEXPLAINED;
}

static enum discard_reason decide(struct examination *exam)
{
	if (follows_sm(exam, exam->session->compute->stats))
		return blame_card(exam);
	rerun_build(exam);
	if (follows_sm(exam, &exam->reruns))
		return blame_card_with(exam, &exam->reruns);
	if (exam->first.proven || is_widespread(exam, &exam->reruns))
		try_other_level(exam);
	if (exam->first.proven && disagreements(&exam->rebuilt) >= FEWEST_FAILURES)
		return blame_card_at_both_levels(exam);
	if (follows_build(exam))
		return DISCARD_MISCOMPILE;
	/* The experiments were not finished, and the error is the run's outcome. */
	if (exam->session->error.code != CODE_NONE)
		return DISCARD_NONE;
	if (exam->first.proven && is_widespread(exam, &exam->reruns) && exam->rebuilt.replays == 0)
		return DISCARD_NOT_REBUILT;
	/* No experiment tells such a miscompile from a fault that all multiprocessors have. */
	if (exam->first.proven && exam->reruns.failed_launches >= FEWEST_FAILURES &&
	    exam->reruns.failed_alike == exam->reruns.replays &&
	    exam->rebuilt.failed_alike == exam->rebuilt.replays)
		return DISCARD_WRONG_EVERYWHERE;
	return leave_unexplained(exam);
}

/* A long launch shows only who is outvoted. If its first iteration fails too, that says more. */
static void prefer_known_answer(struct examination *exam)
{
	struct compute_launch known = exam->launch;

	known.known = true;
	known.work.iterations = 1;
	if (!exam->launch.known && exam->first.proven &&
	    rerun(exam, &exam->session->generated->build, known) &&
	    exam->results.wrong_threads > 0) {
		exam->launch = known;
		exam->first = exam->results;
	}
}

enum discard_reason examine_failure(struct pass *pass, struct compute_launch failed,
				    const struct launch_results *results)
{
	struct examination exam = {pass, pass->session, failed, *results,
				   .random = scramble(failed.work.seed)};

	exam.first.alike |= !results->proven;
	schema_init(&arithmetic_schema, &exam.reruns);
	schema_init(&arithmetic_schema, &exam.rebuilt);
	prefer_known_answer(&exam);

	const enum discard_reason reason = decide(&exam);

	schema_clear(&arithmetic_schema, &exam.reruns);
	schema_clear(&arithmetic_schema, &exam.rebuilt);
	return reason;
}
