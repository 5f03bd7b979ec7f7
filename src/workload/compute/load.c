/* The load tests: verified arithmetic and memory traffic at once, which draws the most power. */
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "workload/compute/state.h"
#include "workload/engine/steps.h"

enum { REWRITES = 4 };

/* The memory, in pieces that each take one launch. */
struct load_test {
	struct pass *pass;
	const struct calculation *calculation;
	LIST_OF(struct region) pieces;
	double seconds_per_byte; /* of the last step */
};

enum load_step { FILLING, REWRITING, VERIFYING };

/* Each round takes the next kind of arithmetic that this GPU has. */
static const struct calculation *choose_calculation(const struct pass *pass)
{
	const struct arithmetic_kind *const *kinds = pass->params.test->kinds;
	const struct calculation *chosen = NULL;
	uint64_t next = pass->params.round;
	size_t count = 1;

	while (kinds[count])
		count++;
	while (!chosen)
		chosen = kernel_of_kind(pass->session, kinds[next++ % count], 0);
	return chosen;
}

/* A step counts its own time as load, but not that of the arithmetic before or after it. */
static void count_load_since(struct pass *pass, double started)
{
	pass->session->record->load_seconds += clock_now() - started;
}

static void load_open(struct load_test *load, struct pass *pass)
{
	const uint64_t bytes = pass->params.bytes;
	const uint64_t count = divide_up(bytes, pass->session->gpu.launch_bytes);
	const uint64_t piece = round_down(bytes / count, 4 * KIB);
	const double started = clock_now();

	*load = (struct load_test){pass, choose_calculation(pass)};
	for (uint64_t i = 0; i < count; i++)
		*LIST_ADD(load->pieces) =
			pass_part(pass, i * piece, i + 1 < count ? piece : bytes - i * piece);
	/* These rates are not the memory's own, and must stay out of its rows. */
	pass->count_as = pass->params.test->name;
	test_calculation(pass, load->calculation, NULL, launch_seconds(pass->session) / 2);
	wait_for_clock(pass, load->calculation, started);
	count_load_since(pass, started);
}

/* The arithmetic starts first, while the multiprocessors are free, and lasts about as long. */
static void step_with_arithmetic(struct load_test *load, struct region *piece,
				 enum load_step action)
{
	struct pass *pass = load->pass;
	struct compute_state *state = pass->session->compute;
	const double share =
		load->seconds_per_byte * (double)piece->bytes / launch_seconds(pass->session);
	const double layers = calibration_of(state, load->calculation)->layers;
	const double seconds_before = pass->seconds;
	struct compute_launch launch = launch_of_layers(
		pass, load->calculation, share > 0 ? layers * fmin(share, 1) : layers);
	struct launch_results results;

	launch.beside = state->beside;
	if (!pass_is_live(pass) || !calculation_start(pass->loader, &state->buffers, &launch))
		return;
	if (action == VERIFYING)
		pass_verify(pass, piece);
	else
		(action == FILLING ? pass_fill : pass_rewrite)(pass, piece,
							       pass_random_pattern(pass));
	load->seconds_per_byte = (pass->seconds - seconds_before) / (double)piece->bytes;

	const double step_ended = clock_now();

	if (!calculation_finish(pass->loader, &state->buffers, &launch, &results))
		return;
	count_load_since(pass, step_ended);
	if (results.proven)
		account_launch(pass, &launch, &results, NULL);
	else
		pass_lose_proof(pass, "the answers of an arithmetic kernel did not arrive whole");
}

static void sweep(struct load_test *load, enum load_step action)
{
	LIST_EACH(struct region, piece, load->pieces)
		step_with_arithmetic(load, piece, action);
}

/* Rewrites the memory `count` times, each time after a pause if `pauses` is not NULL. */
static void run_load(struct pass *pass, const double *pauses, size_t count)
{
	struct load_test load;

	load_open(&load, pass);
	sweep(&load, FILLING);
	for (size_t i = 0; i < count; i++) {
		if (pauses)
			pass_idle(pass, pauses[i]);
		sweep(&load, REWRITING);
	}
	sweep(&load, VERIFYING);
	free(load.pieces.items);
}

void full_load_run(struct pass *pass)
{
	run_load(pass, NULL, REWRITES);
}

/* From idle to full load and back, which makes voltages and clocks swing. */
void load_steps_run(struct pass *pass)
{
	/* The longest is enough for the card to start lowering its clocks. */
	static const double pauses[] = {0.002, 0.01, 0.05, 0.2, 1};

	run_load(pass, pauses, ARRAY_LENGTH(pauses));
}
