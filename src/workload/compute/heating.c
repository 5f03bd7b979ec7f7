/* Which kind of arithmetic makes the load. Its rate decides, since models differ too much to list.
 */
#include <stdlib.h>

#include "workload/compute/load.h"

/*
 * Operations of one multiprocessor in a cycle. A unit of full width has 128 or more. FP64 on a
 * GeForce or an L40S has 4, and leaves the chip nearly idle.
 */
#define HEATING_RATE 32.0

/* With fewer layers, the time goes to making operands and hashing sums. */
#define MEASURING_LAYERS 16.0

static double rate_of(const struct pass *pass, const struct calculation *calculation)
{
	return calibration_of(pass->session->compute, calculation)->operations_per_cycle;
}

static void test_kernel(struct pass *pass, const struct calculation *calculation)
{
	test_calculation(pass, calculation, NULL, launch_seconds(pass->session) / 2);
}

/* Counts round the kinds that this GPU has, and that have not been found too slow. */
static const struct calculation *nth_candidate(const struct pass *pass, uint64_t nth)
{
	LIST_OF(const struct calculation *) candidates = {0};

	for (const struct arithmetic_kind *const *kind = pass->params.test->kinds; *kind; kind++) {
		const struct calculation *calculation = kernel_of_kind(pass->session, *kind, 0);

		if (calculation &&
		    !calibration_of(pass->session->compute, calculation)->is_too_slow)
			*LIST_ADD(candidates) = calculation;
	}

	const struct calculation *chosen =
		candidates.count > 0 ? candidates.items[nth % candidates.count] : &fp32_fma;

	free(candidates.items);
	return chosen;
}

static bool can_heat(struct pass *pass, const struct calculation *calculation)
{
	const double layers = calibration_of(pass->session->compute, calculation)->layers;

	if (rate_of(pass, calculation) < HEATING_RATE)
		(void)load_calculate(&(struct load_test){pass, calculation},
				     fmax(layers, MEASURING_LAYERS));
	return rate_of(pass, calculation) >= HEATING_RATE;
}

const struct calculation *next_heating_kernel(struct pass *pass)
{
	const struct pass_params *params = &pass->params;
	/* The round of a whole stress moves on by itself. A test that was named has passes too. */
	const uint64_t turn =
		params->round + (pass->session->job->tests.count > 0 ? params->number : 0);

	for (;;) {
		const struct calculation *chosen = nth_candidate(pass, turn);

		test_kernel(pass, chosen);
		/* Every GPU has FP32 at full width, so a candidate always remains. */
		if (chosen == &fp32_fma || can_heat(pass, chosen) || !pass_is_live(pass))
			return chosen;
		calibration_of(pass->session->compute, chosen)->is_too_slow = true;
	}
}

const struct calculation *fastest_kernel(struct pass *pass)
{
	const struct calculation *fastest = NULL;

	for (const struct arithmetic_kind *const *kind = pass->params.test->kinds; *kind; kind++) {
		const struct calculation *calculation = kernel_of_kind(pass->session, *kind, 0);

		if (!calculation)
			continue;
		test_kernel(pass, calculation);
		if (!fastest || rate_of(pass, calculation) > rate_of(pass, fastest))
			fastest = calculation;
	}
	return fastest;
}
