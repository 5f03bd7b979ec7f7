/* The check command. It runs a list of tests; one run through the whole list is a "pass". */
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "workload/engine/runner.h"
#include "workload/memtest/memtest.h"
#include "workload/workloads.h"

/* Work in sweeps, and waiting in seconds, from which the time left is guessed. */
struct test_cost {
	double sweeps;
	double waiting;
};

struct check_state {
	test_list tests;
	uint64_t passes;
	double started;
	double deadline; /* or NAN */
	struct test_cost done;
	struct test_cost total;

	/* The pass under way, and what it runs next. */
	uint64_t number;
	uint64_t next_test;
	uint64_t next_round;
	bool all_tests_finished;
};

static void add_cost(struct test_cost *cost, const struct job *job, const struct test *test,
		     double times)
{
	cost->sweeps += test->sweeps * times;
	cost->waiting += test->waits * retention_seconds(job) * times;
}

static void estimate_end(struct session *session, const struct check_state *check)
{
	const double now = clock_now();
	const double per_sweep =
		fmax(now - check->started - check->done.waiting, 0) / check->done.sweeps;
	const double end = now + (check->total.sweeps - check->done.sweeps) * per_sweep +
			   check->total.waiting - check->done.waiting;

	session->ends_at = check->passes == UNKNOWN ? check->deadline : fmin(end, check->deadline);
}

/* The first pass ignores the deadline, since the verdict needs every test that was asked for. */
static bool has_next(const struct session *session, const struct check_state *check)
{
	return check->next_test < check->tests.count && session_continues(session) &&
	       !(check->number > 0 && clock_now() > check->deadline);
}

static void run_next(struct session *session, struct check_state *check)
{
	const struct test *test = check->tests.items[check->next_test];
	struct pass_params params = default_params(session, test, check->number);

	params.deadline = check->number == 0 || isnan(check->deadline) ? 0 : check->deadline;
	params.round = check->next_round++;
	if (check->next_round == memtest_rounds(test, session->job->test_level)) {
		check->next_round = 0;
		check->next_test++;
	}
	if (!runner_run(session, &params))
		check->all_tests_finished = false;
	add_cost(&check->done, session->job, test, 1);
	estimate_end(session, check);
}

static bool leaves_memory_alone(const struct test *test)
{
	return test->needs_no_memory && !test->overwrites_memory;
}

static void run_while_waiting(struct session *session, double until)
{
	struct check_state *check = session->check;

	while (has_next(session, check) && clock_now() < until &&
	       leaves_memory_alone(check->tests.items[check->next_test]))
		run_next(session, check);
}

static void run_passes(struct session *session, struct check_state *check)
{
	bool in_time = true;

	check->started = clock_now();
	session->ends_at = check->deadline = check->started + session->job->duration;
	for (; check->number < check->passes && in_time && session_continues(session);
	     check->number++) {
		check->next_test = check->next_round = 0;
		check->all_tests_finished = true;
		while (has_next(session, check))
			run_next(session, check);
		session->record->passes +=
			check->all_tests_finished && check->next_test == check->tests.count;
		in_time = !(clock_now() > check->deadline);
	}
	session_conclude(session);
}

void check_run(struct session *session)
{
	const struct job *job = session->job;
	struct check_state check = {.passes = job_passes(job, 1)};

	memtests_of_job(&check.tests, job);
	if (runner_prepare(session, &check.tests, 0)) {
		LIST_EACH(const struct test *const, test, check.tests)
			add_cost(&check.total, job, *test,
				 (double)memtest_rounds(*test, job->test_level) *
					 (double)check.passes);
		session->check = &check;
		session->while_waiting = run_while_waiting;
		run_passes(session, &check);
		session->while_waiting = NULL;
		session->check = NULL;
	}
	free(check.tests.items);
}
