/* Cycles of a list of memory tests. */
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

struct cycles {
	test_list tests;
	uint64_t passes;
	double started;
	double deadline; /* or NAN */
	struct test_cost done;
	struct test_cost total;

	/* The cycle under way, and its next turn. */
	uint64_t number;
	uint64_t next_test;
	uint64_t next_round;
	bool is_whole;
};

static void add_cost(struct test_cost *cost, const struct job *job, const struct test *test,
		     double times)
{
	cost->sweeps += test->sweeps * times;
	cost->waiting += test->waits * retention_seconds(job) * times;
}

static void estimate_end(struct session *session, const struct cycles *cycles)
{
	const double now = clock_now();
	const double per_sweep =
		fmax(now - cycles->started - cycles->done.waiting, 0) / cycles->done.sweeps;
	const double end = now + (cycles->total.sweeps - cycles->done.sweeps) * per_sweep +
			   cycles->total.waiting - cycles->done.waiting;

	session->ends_at =
		cycles->passes == UNKNOWN ? cycles->deadline : fmin(end, cycles->deadline);
}

/* The first cycle ignores the deadline: a pass must stand on every test that was asked for. */
static bool has_next_turn(const struct session *session, const struct cycles *cycles)
{
	return cycles->next_test < cycles->tests.count && session_continues(session) &&
	       !(cycles->number > 0 && clock_now() > cycles->deadline);
}

static void take_next_turn(struct session *session, struct cycles *cycles)
{
	const struct test *test = cycles->tests.items[cycles->next_test];
	struct pass_params params = default_params(session, test, cycles->number);

	params.deadline = cycles->number == 0 || isnan(cycles->deadline) ? 0 : cycles->deadline;
	params.round = cycles->next_round++;
	if (cycles->next_round == memtest_rounds(test, session->job->test_level)) {
		cycles->next_round = 0;
		cycles->next_test++;
	}
	if (!runner_run(session, &params))
		cycles->is_whole = false;
	add_cost(&cycles->done, session->job, test, 1);
	estimate_end(session, cycles);
}

static void use_the_wait(struct session *session, double until)
{
	struct cycles *cycles = session->cycles;

	while (has_next_turn(session, cycles) && clock_now() < until &&
	       cycles->tests.items[cycles->next_test]->needs_no_memory)
		take_next_turn(session, cycles);
}

static bool run_cycle(struct session *session, struct cycles *cycles, uint64_t number)
{
	cycles->number = number;
	cycles->next_test = cycles->next_round = 0;
	cycles->is_whole = true;
	while (has_next_turn(session, cycles))
		take_next_turn(session, cycles);
	return cycles->is_whole && cycles->next_test == cycles->tests.count;
}

static void run_cycles(struct session *session, struct cycles *cycles)
{
	struct gpu_record *record = session->record;
	bool in_time = true;

	cycles->started = clock_now();
	session->ends_at = cycles->deadline = cycles->started + session->job->duration;
	for (uint64_t number = 0; number < cycles->passes && in_time && session_continues(session);
	     number++) {
		record->passes += run_cycle(session, cycles, number);
		in_time = !(clock_now() > cycles->deadline);
	}
	session_conclude(session);
}

void check_run(struct session *session)
{
	const struct job *job = session->job;
	struct cycles cycles = {.passes = job_passes(job, 1)};

	memtests_of_job(&cycles.tests, job);
	if (runner_prepare(session, &cycles.tests, 0)) {
		LIST_EACH(const struct test *const, test, cycles.tests)
			add_cost(&cycles.total, job, *test,
				 (double)memtest_rounds(*test, job->test_level) *
					 (double)cycles.passes);
		session->cycles = &cycles;
		session->while_waiting = use_the_wait;
		run_cycles(session, &cycles);
		session->while_waiting = NULL;
		session->cycles = NULL;
	}
	free(cycles.tests.items);
}
