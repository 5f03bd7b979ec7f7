/* The stress command: full load for a long time, with the other tests in between. */
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "workload/compute/compute.h"
#include "workload/engine/runner.h"
#include "workload/memtest/memtest.h"
#include "workload/workloads.h"

/* Some tests are slow by nature. Heating this many times as long keeps the card hot. */
#define HEAT_SHARE 4.0
/* The other tests run in batches, so that between them the card stays at its limit. */
#define BATCH_SECONDS 3.0
/* A run of a set length has at least about this many batches. */
#define FEWEST_BATCHES 4.0

struct stress {
	test_list others;
	double batch_seconds;
	uint64_t batches;
	uint64_t others_run;
	double heat_seconds;
	double other_seconds;
};

static void list_tests(test_list *tests)
{
	/* These first, so that even a short run has load steps, transfers and copies. */
	const struct test *const first[] = {&compute_full_load, &memtest_burn, &memtest_copy,
					    &memtest_host_transfer, &compute_load_steps};

	for (size_t i = 0; i < ARRAY_LENGTH(first); i++)
		*LIST_ADD(*tests) = first[i];
	/* Arithmetic next, since it takes least time. */
	(void)memtests_select(tests, compute_int.group);
	for (const struct memtest_row *row = memtest_table; row->test; row++)
		(void)memtests_select(tests, row->test->name);
}

static bool run_timed(struct session *session, const struct pass_params *params, double *seconds)
{
	const double started = clock_now();
	const bool whole = runner_run(session, params);

	*seconds += clock_now() - started;
	return whole;
}

static bool has_time(const struct session *session)
{
	return !(clock_now() > session->ends_at) && session_continues(session);
}

/* Each batch starts with a test of memory alone, whose rate shows whether the card slows down. */
static void run_batch(struct session *session, struct stress *stress, uint64_t number)
{
	struct pass_params params = default_params(session, &memtest_burn, number);
	const double until = stress->other_seconds + stress->batch_seconds;

	stress->batches++;
	(void)run_timed(session, &params, &stress->other_seconds);
	params.deadline = isnan(session->ends_at) ? 0 : session->ends_at;
	for (bool first = true; has_time(session) && (first || stress->other_seconds < until);
	     first = false) {
		params.test = stress->others.items[stress->others_run % stress->others.count];
		params.round = stress->others_run++ / stress->others.count;
		/* Only the deadline cuts it short without leaving a note in the record. */
		(void)run_timed(session, &params, &stress->other_seconds);
	}
}

static void run_pass(struct session *session, struct stress *stress, uint64_t number)
{
	struct pass_params params = default_params(session, &compute_full_load, number);

	params.round = stress->batches;
	session->record->passes += run_timed(session, &params, &stress->heat_seconds);
	if (stress->heat_seconds >= HEAT_SHARE * (stress->other_seconds + stress->batch_seconds) &&
	    session_continues(session))
		run_batch(session, stress, number);
}

void stress_run(struct session *session)
{
	const struct job *job = session->job;
	test_list tests = {0};
	uint64_t number = 0;

	if (job->tests.count > 0) {
		check_run(session);
		return;
	}
	list_tests(&tests);
	if (runner_prepare(session, &tests, 0)) {
		/* full-load and burn run on every GPU, and are scheduled separately. */
		struct stress stress = {{tests.items + 2, tests.count - 2},
					fmin(BATCH_SECONDS * size_share(session),
					     job->duration / FEWEST_BATCHES / (HEAT_SHARE + 1))};

		session->ends_at = clock_now() + job->duration;
		do
			run_pass(session, &stress, number++);
		while (number < job->passes && has_time(session));
	}
	session_conclude(session);
	free(tests.items);
}
