/* The full load: verified arithmetic and memory traffic at once, which draws the most power. */
#include "workload/compute/load.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "workload/engine/steps.h"

enum { REWRITES = 4 };

enum memory_action { FILLING, REWRITING, VERIFYING };

/* A step counts its own time as load, but not that of the arithmetic before or after it. */
static void count_load_since(struct pass *pass, double started)
{
	pass->session->record->load_seconds += clock_now() - started;
}

static bool start_arithmetic(struct load_test *load, double layers, struct compute_launch *launch)
{
	struct pass *pass = load->pass;
	struct compute_state *state = pass->session->compute;

	*launch = launch_of_layers(pass, load->calculation, layers);
	launch->beside = state->beside;
	return pass_is_live(pass) && calculation_start(pass->loader, &state->buffers, launch);
}

static void finish_arithmetic(struct pass *pass, const struct compute_launch *launch,
			      double uncounted_since)
{
	struct launch_results results;

	if (!calculation_finish(pass->loader, &pass->session->compute->buffers, launch, &results))
		return;
	count_load_since(pass, uncounted_since);
	if (results.proven)
		account_launch(pass, launch, &results, NULL);
	else
		pass_lose_proof(pass, "the answers of an arithmetic kernel did not arrive whole");
}

double load_calculate(struct load_test *load, double layers)
{
	const double started = clock_now();
	struct compute_launch launch;
	const bool has_run = start_arithmetic(load, layers, &launch) &&
			     gpu_spin(&load->pass->session->gpu, launch.beside);
	const double ended = clock_now();

	if (has_run)
		finish_arithmetic(load->pass, &launch, started);
	return ended;
}

/* The arithmetic starts first, while the multiprocessors are free, and lasts about as long. */
static void step_with_arithmetic(struct load_test *load, struct region *piece,
				 enum memory_action action)
{
	struct pass *pass = load->pass;
	const double share =
		load->seconds_per_byte * (double)piece->bytes / launch_seconds(pass->session);
	const double layers = calibration_of(pass->session->compute, load->calculation)->layers;
	const double seconds_before = pass->seconds;
	struct compute_launch launch;

	if (!start_arithmetic(load, share > 0 ? layers * fmin(share, 1) : layers, &launch))
		return;
	if (action == VERIFYING)
		pass_verify(pass, piece);
	else
		(action == FILLING ? pass_fill : pass_rewrite)(pass, piece,
							       pass_random_pattern(pass));
	load->seconds_per_byte = (pass->seconds - seconds_before) / (double)piece->bytes;
	finish_arithmetic(pass, &launch, clock_now());
}

static void sweep(struct load_test *load, enum memory_action action)
{
	LIST_EACH(struct region, piece, load->pieces)
		step_with_arithmetic(load, piece, action);
}

void load_open(struct load_test *load, struct pass *pass,
	       const struct calculation *(*choose)(struct pass *pass))
{
	const uint64_t bytes = pass->params.bytes;
	const uint64_t count = divide_up(bytes, pass->session->gpu.launch_bytes);
	const uint64_t piece = round_down(bytes / count, 4 * KIB);
	const double load_before = pass->session->record->load_seconds;
	const double started = clock_now();

	/* These rates are not the memory's own, and must stay out of its rows. */
	pass->count_as = pass->params.test->name;
	*load = (struct load_test){pass, choose(pass)};
	for (uint64_t i = 0; i < count; i++)
		*LIST_ADD(load->pieces) =
			pass_part(pass, i * piece, i + 1 < count ? piece : bytes - i * piece);
	/* All the time since the start is counted below, whatever the choice has counted of it. */
	pass->session->record->load_seconds = load_before;
	wait_for_clock(pass, load->calculation, started);
	count_load_since(pass, started);
	sweep(load, FILLING);
}

void load_rewrite_piece(struct load_test *load)
{
	step_with_arithmetic(load, &load->pieces.items[load->rewritten++ % load->pieces.count],
			     REWRITING);
}

void load_close(struct load_test *load)
{
	sweep(load, VERIFYING);
	free(load->pieces.items);
}

void full_load_run(struct pass *pass)
{
	struct load_test load;

	load_open(&load, pass, next_heating_kernel);
	for (int i = 0; i < REWRITES; i++)
		sweep(&load, REWRITING);
	load_close(&load);
}
