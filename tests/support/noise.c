#include "support/noise.h"

#include <math.h>

#include "reference/pattern.h"

const char *const noise_names[] = {"normal", "heavy-tailed", "with outliers"};

double draw_uniform(uint64_t *state)
{
	return ((double)(random_next(state) >> 11) + 0.5) / 0x1p53;
}

double draw_normal(uint64_t *state)
{
	const double radius = sqrt(-2 * log(draw_uniform(state)));

	return radius * cos(2 * M_PI * draw_uniform(state));
}

uint64_t draw_below(uint64_t *state, uint64_t count)
{
	return (uint64_t)(draw_uniform(state) * (double)count);
}

double draw_noise(uint64_t *state, enum noise_kind kind, double percent)
{
	double squares = 0;

	for (int i = 0; i < 3; i++)
		squares += kind == NOISE_HEAVY ? pow(draw_normal(state), 2) : 1;
	return exp(percent / 100 * draw_normal(state) / sqrt(squares / 3));
}

double draw_failure(uint64_t *state, enum noise_kind kind)
{
	return kind == NOISE_OUTLIERS && draw_below(state, 20) == 0
		       ? 0.6 + 0.35 * draw_uniform(state)
		       : 1;
}
