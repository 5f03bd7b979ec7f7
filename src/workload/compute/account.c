/* Records the rate, timing and wrong answers of an arithmetic launch, and investigates those. */
#include <math.h>

#include "workload/compute/investigate.h"
#include "workload/compute/state.h"
#include "workload/engine/account.h"

static void add_to_row(struct pass *pass, struct result_table *table, const char *name,
		       uint64_t operations, const struct launch_results *results)
{
	account_operations(pass, table, name, (double)operations, results->seconds)->bad_words +=
		results->wrong_threads;
}

static void compare_times(struct compute_state *state, const struct launch_results *results,
			  uint64_t fp32_operations)
{
	double times[SM_SLOTS];
	double cycles[SM_SLOTS];
	uint64_t count = 0;

	for (size_t sm = 0; sm < SM_SLOTS; sm++) {
		if (results->sms[sm].blocks > 1)
			return;
		if (results->sms[sm].blocks == 0)
			continue;
		cycles[count] = (double)results->sms[sm].cycles;
		times[count++] = (double)results->sms[sm].nanoseconds;
	}

	const double median = median_of(times, count);

	if (!(median > 0))
		return;

	const double median_cycles = median_of(cycles, count);

	state->stats->core_mhz = fmax(state->stats->core_mhz, round(1000 * median_cycles / median));
	if (fp32_operations > 0)
		state->stats->fp32_per_cycle =
			fmax(state->stats->fp32_per_cycle,
			     (double)fp32_operations / 2 / (double)count / median_cycles);
	state->stats->timed_launches++;
	state->median_nanoseconds += median;
	for (size_t sm = 0; sm < SM_SLOTS; sm++) {
		const double time = (double)results->sms[sm].nanoseconds;

		state->nanoseconds[sm] += time;
		state->slow_launches[sm] += time > SLOW_SM_RATIO * median;
	}
}

/* Cycles, and not seconds, since the clock may still be rising. The fastest block counts. */
static void note_rate(struct calibration *calibration, const struct work *work,
		      const struct launch_results *results)
{
	const double operations =
		(double)(calibration->operations * work->iterations * work->depth);

	for (size_t sm = 0; sm < SM_SLOTS; sm++)
		if (results->sms[sm].cycles > 0)
			calibration->operations_per_cycle =
				fmax(calibration->operations_per_cycle,
				     operations / (double)results->sms[sm].cycles);
}

void note_failure(struct arithmetic *stats, const struct launch_results *results)
{
	stats->failed_launches++;
	stats->failed_alike += results->alike;
	for (size_t sm = 0; sm < SM_SLOTS && !results->alike; sm++) {
		const bool failed = results->sms[sm].wrong_threads > 0;

		bins_add(&stats->failed_by_sm, sm, failed);
		bins_add(&stats->confirmed_by_sm, sm, failed && results->by_cpu);
	}
}

static void follow_up(struct pass *pass, const struct compute_launch *launch,
		      const struct launch_results *results)
{
	struct session *session = pass->session;
	struct faults *faults = &session->record->faults;
	struct arithmetic *stats = stats_of(session, launch->calculation);

	pass->saw_fault = true;
	faults->bad_words += results->wrong_threads;
	stats->wrong_words += results->wrong_threads;
	for (size_t sm = 0; sm < SM_SLOTS; sm++)
		bins_add(&faults->by_sm, sm, results->sms[sm].wrong_threads);
	note_failure(stats, results);
	/* Report now, in case the GPU does not survive the investigation. */
	session_report(session);
	investigate(session, launch, results, pass_random(pass));
	session->stop_for_fault = session->job->stop_on_error;
}

void account_launch(struct pass *pass, const struct compute_launch *launch,
		    const struct launch_results *results, const char *row)
{
	struct session *session = pass->session;
	struct compute_state *state = session->compute;
	struct arithmetic *stats = stats_of(session, launch->calculation);
	const struct test *test = pass->params.test;
	const bool is_shown = !pass->params.is_silent || results->wrong_threads > 0;
	const uint64_t operations = calibration_of(state, launch->calculation)->operations *
				    launch->work.iterations * launch->work.depth *
				    larger(launch->blocks, state->buffers.fewest_blocks);

	note_rate(calibration_of(state, launch->calculation), &launch->work, results);
	stats->launches++;
	stats->operations = fmax(stats->operations, 0) + (double)operations;
	/* Multiprocessors lie at different distances from the memory that a path reads. */
	if (results->seconds > 0 && !launch->calculation->path)
		compare_times(state, results, launch->calculation == &fp32_fma ? operations : 0);
	if ((test->needs_no_memory || launch->calculation->ref->generated) &&
	    !pass->params.is_benchmark && is_shown)
		add_to_row(pass, &session->tests, test->name, operations, results);
	if (row && is_shown) {
		add_to_row(pass, &session->results, row, operations, results);
		if (results->wrong_threads == 0)
			sampler_add(result_samples(&session->results, row),
				    (double)operations / results->seconds / 1e12);
	}
	if (results->wrong_threads > 0)
		follow_up(pass, launch, results);
}
