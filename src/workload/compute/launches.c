/*
 * Runs an arithmetic kernel on every multiprocessor: first against the CPU's answer, with a planted
 * error that it must catch, and then for longer against each other. Layers are the repeats of its
 * arithmetic, and set a launch's length. A pass that "loses its proof" is inconclusive.
 */
#include <math.h>

#include "base/clock.h"
#include "workload/compute/compute.h"
#include "workload/compute/state.h"

/* A launch is long enough to hide its overhead, but with a display short enough not to stutter. */
#define LAUNCH_SECONDS 0.02
#define DISPLAY_LAUNCH_SECONDS 0.008
#define BRIEF_LAUNCH_SECONDS 0.001

/* Cards smaller than this get less time, as they do in the memory tests. */
#define FULL_SIZE_BYTES (4 * GIB)

enum { MOST_GROWTH = 16, MOST_LAYERS = 1 << 24, SHALLOW_SHARE = 8, MOST_TRIES = 8 };
enum { MOST_WARMING_LAUNCHES = 16 };

double size_share(const struct session *session)
{
	return fmin((double)session->record->memory.total_bytes / (double)FULL_SIZE_BYTES, 1);
}

double launch_seconds(const struct session *session)
{
	const double full = session->job->drives_display ? DISPLAY_LAUNCH_SECONDS : LAUNCH_SECONDS;

	return (job_is_brief(session->job) ? BRIEF_LAUNCH_SECONDS : full) * size_share(session);
}

static struct compute_launch launch_of(struct pass *pass, const struct calculation *calculation,
				       double layers, uint32_t most_depth, bool known)
{
	const double depth = floor(fmax(fmin(layers, most_depth), 1));
	const double iterations = fmax(round(layers / depth), 1);

	return (struct compute_launch){.calculation = calculation,
				       .work = reference_work(calculation->ref, &pass->random_state,
							      (uint32_t)iterations, (uint32_t)depth,
							      known),
				       .known = known || calculation->path};
}

struct compute_launch launch_of_layers(struct pass *pass, const struct calculation *calculation,
				       double layers)
{
	return launch_of(pass, calculation, layers, calculation->ref->most_depth, false);
}

struct coverage {
	bool reached[SM_SLOTS];
	uint64_t count;
	uint64_t tries;
};

static bool is_partial(const struct pass *pass, const struct coverage *coverage)
{
	return coverage->count < smaller(pass->session->record->device.multiprocessors, SM_SLOTS);
}

static bool run_launch(struct pass *pass, struct compute_launch *launch, struct coverage *coverage,
		       struct launch_results *results)
{
	struct answer_buffers *buffers = &pass->session->compute->buffers;

	/* Blocks cannot be placed, but more of them are likelier to reach every multiprocessor. */
	if (coverage->tries > 0 && is_partial(pass, coverage))
		launch->blocks = buffers->most_blocks;
	if (coverage->tries++ >= MOST_TRIES && is_partial(pass, coverage))
		pass_lose_proof(pass, "not every multiprocessor was reached");
	if (!pass_is_live(pass) || !calculation_run(pass->loader, buffers, *launch, results))
		return false;
	if (!results->proven)
		pass_lose_proof(pass, "the answers of an arithmetic kernel did not arrive whole");
	else if (launch->plant && !results->caught)
		pass_lose_proof(pass, "an arithmetic kernel did not show a planted error");
	for (size_t sm = 0; sm < SM_SLOTS; sm++) {
		coverage->count += results->sms[sm].blocks > 0 && !coverage->reached[sm];
		coverage->reached[sm] |= results->sms[sm].blocks > 0;
	}
	return !pass->over;
}

static void test_known_answer(struct pass *pass, const struct calculation *calculation,
			      const char *row, struct compute_launch launch)
{
	struct coverage coverage = {0};
	struct launch_results results;

	while (is_partial(pass, &coverage)) {
		launch.plant = pass_random(pass) | 1;
		if (!run_launch(pass, &launch, &coverage, &results))
			return;
		calibration_of(pass->session->compute, calculation)->operations =
			results.operations;
		results.seconds = NAN;
		account_launch(pass, &launch, &results, row);
	}
}

/* Uses wall time, which a driver cannot get wrong. True if the launch was about long enough. */
static bool adjust(struct calibration *calibration, double wanted_seconds, double seconds)
{
	const double growth = fmin(wanted_seconds / seconds, MOST_GROWTH);

	calibration->layers = fmin(fmax(calibration->layers * growth, 1), MOST_LAYERS);
	return growth < 2;
}

/*
 * Many layers keep a functional unit busiest, but round a product's last bits away in a large sum.
 * So a test alternates them with launches of one layer, in which every result is hashed.
 */
static void test_agreement(struct pass *pass, const struct calculation *calculation,
			   const char *row, double seconds)
{
	const bool may_be_shallow = calculation->ref->sum && !pass->params.is_benchmark;
	const double until = clock_now() + seconds;
	struct coverage coverage = {0};
	struct launch_results results;
	bool needs_rate = row != NULL;

	while (is_partial(pass, &coverage) ||
	       ((clock_now() < until || needs_rate) && !pass->saw_fault)) {
		struct calibration *calibration =
			calibration_of(pass->session->compute, calculation);
		const bool shallow = may_be_shallow && calibration->launches++ % 2 == 1;
		struct compute_launch launch =
			shallow ? launch_of(pass, calculation, calibration->layers / SHALLOW_SHARE,
					    1, false)
				: launch_of_layers(pass, calculation, calibration->layers);
		const double started = clock_now();

		if (!run_launch(pass, &launch, &coverage, &results))
			return;
		if (shallow || launch.blocks > 0 ||
		    !adjust(calibration, launch_seconds(pass->session), clock_now() - started))
			results.seconds = NAN;
		needs_rate &= isnan(results.seconds) && coverage.tries < MOST_WARMING_LAUNCHES;
		account_launch(pass, &launch, &results, row);
	}
}

void test_calculation(struct pass *pass, const struct calculation *calculation, const char *row,
		      double seconds)
{
	/* Two layers show that the loop over layers works, and give each register both values. */
	const uint32_t depth = calculation->ref->most_depth ? 2 : 1;
	struct compute_launch known = launch_of(pass, calculation, depth, depth, true);

	test_known_answer(pass, calculation, row, known);
	/* This inverts every word that a path moves. */
	known.work.seed ^= 1;
	if (calculation->path)
		test_known_answer(pass, calculation, row, known);
	test_agreement(pass, calculation, row, seconds);
}

void wait_for_clock(struct pass *pass, const struct calculation *calculation, double started)
{
	const struct gpu_record *gpu = pass->session->record;

	while (gpu->arithmetic->core_mhz < LOW_CLOCK_SHARE * gpu->device.core_mhz &&
	       gpu->load_seconds + clock_now() - started < WAKING_SECONDS && pass_is_live(pass) &&
	       !pass->saw_fault)
		test_agreement(pass, calculation, NULL, 0);
}

void compute_run(struct pass *pass)
{
	struct session *session = pass->session;
	const double seconds = (pass->params.is_benchmark ? 2.5 : 1.5) * launch_seconds(session);
	const double started = clock_now();
	const struct calculation *calculation;

	/* A brief test ends before the clocks have settled, and gives no rate. */
	for (const struct arithmetic_kind *const *each = pass->params.test->kinds; *each; each++)
		for (size_t nth = 0; (calculation = kernel_of_kind(session, *each, nth)); nth++) {
			test_calculation(pass, calculation,
					 nth > 0 || job_is_brief(session->job) ? NULL
									       : (*each)->row,
					 seconds);
			wait_for_clock(pass, calculation, started);
		}
	session->record->load_seconds += clock_now() - started;
}
