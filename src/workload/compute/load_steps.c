/*
 * Steps from idle to full load and back, on all GPUs at the same moment: a power supply feels their
 * sum. The workers meet once, and each then follows one schedule by the clock that all processes
 * share. So a worker that is late, or drops out, holds up no other.
 */
#include <math.h>

#include "base/clock.h"
#include "workload/compute/compute.h"
#include "workload/compute/load.h"
#include "workload/engine/steps.h"

/* Each period is repeated for this long, so that an oscillation of the supply can build up. */
#define SECONDS_EACH 0.25

/* Before each period there is time for a report to the parent, which would make a step late. */
#define GAP_SECONDS 0.02

/* A sleep may end late, so the last of a wait is spent reading the clock. */
#define SPIN_SECONDS 0.005

/* From this period on, rewriting a piece of the memory fits into a step. */
#define MEMORY_PERIOD 0.1

/* A step ends with a short launch, whose length can be predicted closely. */
#define LAST_LAUNCH_SECONDS 0.002
#define LONG_LAUNCH_SHARE 0.9

/* A shorter launch than this would be mostly overhead. */
#define SHORTEST_LAUNCH_SECONDS 0.0001

struct stepping {
	struct load_test load;
	double layers_per_second; /* of the last launch, by the host's clock */
	uint64_t schedule;
	double next_start; /* of a period, which is idle in its first half */
};

/* After a fault the schedule is lost, since the diagnosis takes seconds. */
static bool may_step(struct pass *pass, double until)
{
	return pass_is_live(pass) && !pass->saw_fault &&
	       !(pass->params.deadline > 0 && until > pass->params.deadline);
}

static void idle_until(struct pass *pass, double until)
{
	if (until - clock_now() > 2 * GAP_SECONDS)
		pass_idle(pass, until - clock_now() - GAP_SECONDS);
	if (!pass_is_live(pass))
		return;
	clock_sleep(until - clock_now() - SPIN_SECONDS);
	while (clock_now() < until)
		continue;
}

/* Always makes a launch, however late it is. Returns when the last one ended. */
static double calculate_until(struct stepping *stepping, double until)
{
	struct pass *pass = stepping->load.pass;
	double ended;

	do {
		const double started = clock_now();
		const double left = until - started;
		const double seconds =
			fmin(left > LAST_LAUNCH_SECONDS ? LONG_LAUNCH_SHARE * left : left,
			     launch_seconds(pass->session));
		const double layers = fmax(seconds * stepping->layers_per_second, 1);

		ended = load_calculate(&stepping->load, layers);
		if (seconds > 2 * SHORTEST_LAUNCH_SECONDS)
			stepping->layers_per_second = layers / (ended - started);
	} while (until - clock_now() > SHORTEST_LAUNCH_SECONDS && may_step(pass, until));
	return ended;
}

static void rewrite_until(struct load_test *load, double until)
{
	double seconds;

	do {
		const double started = clock_now();

		load_rewrite_piece(load);
		seconds = clock_now() - started;
	} while (until - clock_now() > 2 * seconds && may_step(load->pass, until));
}

/* Returns whether the load began and ended on time. */
static bool run_step(struct stepping *stepping, double period, double rise)
{
	const double fall = rise + period / 2 * size_share(stepping->load.pass->session);
	const double began = clock_now();

	if (period >= MEMORY_PERIOD)
		rewrite_until(&stepping->load, fall);

	const double ended = calculate_until(stepping, fall);

	return fmax(began - rise, fabs(ended - fall)) <= STEP_TOLERANCE_SECONDS;
}

static void count_step(const struct stepping *stepping, double period, bool on_time)
{
	const struct pass *pass = stepping->load.pass;
	load_steps_list *list = &pass->session->record->load_steps;
	struct load_steps *steps = load_steps_find(list, period);

	if (pass->is_experiment || pass->over)
		return;
	if (!steps) {
		steps = schema_init(&load_steps_schema, LIST_ADD(*list));
		steps->period_seconds = period;
	}
	steps->steps++;
	steps->steps_on_time += on_time;
	steps->schedule = stepping->schedule;
}

/* False if the steps are to end. */
static bool run_period(struct stepping *stepping, double period)
{
	struct pass *pass = stepping->load.pass;
	const uint64_t count = (uint64_t)ceil(SECONDS_EACH * size_share(pass->session) / period);

	stepping->next_start += GAP_SECONDS;
	for (uint64_t i = 0; i < count; i++) {
		const double rise = stepping->next_start + period / 2;

		stepping->next_start += period;
		if (!may_step(pass, stepping->next_start))
			return false;
		idle_until(pass, rise);
		count_step(stepping, period, run_step(stepping, period, rise));
	}
	session_report(pass->session);
	return true;
}

/* Returns when the schedule starts. An experiment is one GPU's own affair. */
static double meet_other_gpus(struct pass *pass)
{
	struct session *session = pass->session;
	const double until = fmin(clock_now() + session->job->stall_seconds,
				  pass->params.deadline > 0 ? pass->params.deadline : NAN);

	if (pass->is_experiment || !pass_is_live(pass) || !session_barrier(session, until))
		return clock_now();
	return session->released_at;
}

static void run_schedule(struct stepping *stepping)
{
	static const double periods[] = {0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1};
	struct session *session = stepping->load.pass->session;

	stepping->layers_per_second =
		calibration_of(session->compute, stepping->load.calculation)->layers /
		launch_seconds(session);
	stepping->next_start = meet_other_gpus(stepping->load.pass);
	stepping->schedule = (uint64_t)(stepping->next_start * 1e6);
	for (size_t i = 0; i < ARRAY_LENGTH(periods) && run_period(stepping, periods[i]); i++)
		continue;
}

void load_steps_run(struct pass *pass)
{
	struct stepping stepping = {0};

	/* Without the idle times, which a diagnosis may leave out, a steady load remains. */
	if (pass->skips_waits) {
		full_load_run(pass);
		return;
	}
	load_open(&stepping.load, pass, fastest_kernel);
	run_schedule(&stepping);
	load_close(&stepping.load);
}
