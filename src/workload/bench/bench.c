/* Runs the benchmarks in turn, so that heat and clocks treat them all alike. */
#include "workload/bench/bench.h"

#include <stdlib.h>

#include "base/clock.h"
#include "workload/workloads.h"

enum { DEFAULT_PASSES = 9 };

const struct test *const bench_table[] = {
	&bench_fill, &bench_verify, &bench_copy, &bench_rewrite, &bench_memcpy, NULL,
};

static bool run_each(struct session *session, const test_list *tests, uint64_t number, bool warm_up)
{
	bool whole = true;

	LIST_EACH(const struct test *const, test, *tests) {
		struct turn turn = whole_turn(session, *test, number);

		turn.is_benchmark = true;
		turn.is_silent = warm_up;
		turn.round = warm_up;
		whole &= runner_run(session, &turn);
	}
	return whole;
}

void bench_run(struct session *session)
{
	const struct job *job = session->job;
	const uint64_t passes = job->passes == UNKNOWN ? DEFAULT_PASSES : job->passes;
	test_list tests = {0};

	LIST_EACH(char *const, name, job->tests)
		(void)tests_select(&tests, bench_table, *name);
	for (size_t i = 0; bench_table[i] && job->tests.count == 0; i++)
		*LIST_ADD(tests) = bench_table[i];
	if (runner_prepare(session, &tests, 0)) {
		const double started = clock_now();

		(void)run_each(session, &tests, 0, true);
		session->ends_at = clock_now() + (clock_now() - started) * (double)passes;
		for (uint64_t number = 0; number < passes && session_goes_on(session); number++)
			session->record->passes += run_each(session, &tests, number, false);
	}
	session->record->complete = session->record->passes == passes;
	free(tests.items);
}
