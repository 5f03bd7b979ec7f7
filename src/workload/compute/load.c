/* Arithmetic and memory at once, both verified, which draws the most power. */
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "workload/compute/state.h"
#include "workload/engine/steps.h"

enum { REWRITES = 4 };

/* The memory, in pieces that each take one launch. */
struct furnace {
	struct pass *pass;
	const struct calculation *calculation;
	LIST_OF(struct region) pieces;
	double seconds_a_byte; /* of the last step */
};

enum stroke { FILLING, REWRITING, VERIFYING };

/* Each turn takes the next kind of arithmetic that this GPU has. */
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

static void furnace_open(struct furnace *furnace, struct pass *pass)
{
	const uint64_t bytes = pass->params.bytes;
	const uint64_t count = divide_up(bytes, pass->session->gpu.launch_bytes);
	const uint64_t piece = round_down(bytes / count, 4 * KIB);
	const double started = clock_now();

	*furnace = (struct furnace){pass, choose_calculation(pass)};
	for (uint64_t i = 0; i < count; i++)
		*LIST_ADD(furnace->pieces) =
			pass_part(pass, i * piece, i + 1 < count ? piece : bytes - i * piece);
	/* These rates are not the memory's own, and must stay out of its rows. */
	pass->count_as = pass->params.test->name;
	test_calculation(pass, furnace->calculation, NULL, launch_seconds(pass->session) / 2);
	wait_for_clock(pass, furnace->calculation, started);
	count_load_since(pass, started);
}

static void step(struct pass *pass, struct region *piece, enum stroke stroke)
{
	if (stroke == FILLING)
		pass_fill(pass, piece, pass_random_pattern(pass));
	else if (stroke == REWRITING)
		pass_rewrite(pass, piece, pass_random_pattern(pass));
	else
		pass_verify(pass, piece);
}

/* The arithmetic starts first, while every multiprocessor has room, and lasts about as long. */
static void step_with_arithmetic(struct furnace *furnace, struct region *piece, enum stroke stroke)
{
	struct pass *pass = furnace->pass;
	struct compute_state *state = pass->session->compute;
	const double share =
		furnace->seconds_a_byte * (double)piece->bytes / launch_seconds(pass->session);
	const double layers = calibration_of(state, furnace->calculation)->layers;
	const double seconds_before = pass->seconds;
	struct compute_launch launch = launch_of_layers(
		pass, furnace->calculation, share > 0 ? layers * fmin(share, 1) : layers);
	struct launch_results results;

	launch.beside = state->beside;
	if (!pass_is_live(pass) || !calculation_start(pass->loader, &state->buffers, &launch))
		return;
	step(pass, piece, stroke);
	furnace->seconds_a_byte = (pass->seconds - seconds_before) / (double)piece->bytes;

	const double step_ended = clock_now();

	if (!calculation_finish(pass->loader, &state->buffers, &launch, &results))
		return;
	count_load_since(pass, step_ended);
	if (results.proven)
		account_launch(pass, &launch, &results, NULL);
	else
		pass_lose_proof(pass, "the answers of an arithmetic kernel did not arrive whole");
}

static void sweep(struct furnace *furnace, enum stroke stroke)
{
	LIST_EACH(struct region, piece, furnace->pieces)
		step_with_arithmetic(furnace, piece, stroke);
}

void full_load_run(struct pass *pass)
{
	struct furnace furnace;

	furnace_open(&furnace, pass);
	sweep(&furnace, FILLING);
	for (int i = 0; i < REWRITES; i++)
		sweep(&furnace, REWRITING);
	sweep(&furnace, VERIFYING);
	free(furnace.pieces.items);
}

/* From idle to full load and back, which makes voltages and clocks swing. */
void load_steps_run(struct pass *pass)
{
	/* The longest is enough for the card to start lowering its clocks. */
	static const double pauses[] = {0.002, 0.01, 0.05, 0.2, 1};
	struct furnace furnace;

	furnace_open(&furnace, pass);
	sweep(&furnace, FILLING);
	for (size_t i = 0; i < ARRAY_LENGTH(pauses); i++) {
		pass_idle(pass, pauses[i]);
		sweep(&furnace, REWRITING);
	}
	sweep(&furnace, VERIFYING);
	free(furnace.pieces.items);
}
