/*
 * The gap between the earlier mean and the later value in question is independent of the earlier
 * deviation. So the chance is one integral, over the gap, of the chi-squared distribution.
 */
#include "compare/prediction.h"

#include <math.h>

/* In true standard deviations. The steps reach out to 8, where nothing is left to add. */
#define STEP 0.04
enum { STEPS = 200 };

double binomial(uint64_t count, uint64_t chosen)
{
	double ways = 1;

	for (uint64_t i = 0; i < chosen; i++)
		ways *= (double)(count - i) / (double)(i + 1);
	return ways;
}

static double normal_density(double x)
{
	return exp(-x * x / 2) / sqrt(2 * M_PI);
}

static double normal_below(double x)
{
	return erfc(-x * M_SQRT1_2) / 2;
}

/* The density of the value that has `above` of the others above it. */
static double rank_density(uint64_t count, uint64_t above, double x)
{
	return (double)count * binomial(count - 1, above) * normal_density(x) *
	       pow(normal_below(-x), (double)above) *
	       pow(normal_below(x), (double)(count - 1 - above));
}

/* The series of the incomplete gamma function, which keeps its precision for tiny chances. */
static double chi_squared_below(uint64_t degrees, double x)
{
	const double shape = (double)degrees / 2;
	double term = 1;
	double sum = 1;

	if (x > 10 * shape + 80)
		return 1;
	for (int i = 1; term > 1e-12 * sum; i++)
		sum += term *= x / 2 / (shape + i);
	return sum * exp(shape * log(x / 2) - x / 2) / tgamma(shape + 1);
}

static double gap_at(int step)
{
	return (step + 0.5) * STEP;
}

/* The chance of each step of a gap above zero. */
static void weigh_gaps(uint64_t earlier, uint64_t later, uint64_t excused, double *weights)
{
	const double sharpness = sqrt((double)earlier);
	double of_mean[3 * STEPS];

	for (int place = -STEPS; place < 2 * STEPS; place++)
		of_mean[STEPS + place] =
			sharpness * STEP * normal_density((place + 1) * STEP * sharpness);
	for (int place = -STEPS; place < STEPS; place++) {
		const double of_value = STEP * rank_density(later, excused, gap_at(place));

		for (int step = 0; step < STEPS; step++)
			weights[step] += of_value * of_mean[STEPS + place + step];
	}
}

static double chance_beyond(const double *weights, uint64_t degrees, double factor)
{
	double chance = 0;

	for (int step = 0; step < STEPS; step++) {
		const double deviation = gap_at(step) / factor;

		chance += weights[step] *
			  chi_squared_below(degrees, (double)degrees * deviation * deviation);
	}
	return chance;
}

double prediction_factor(uint64_t earlier, uint64_t later, uint64_t excused, double chance)
{
	double weights[STEPS] = {0};
	double low = 1e-6;
	double high = 1e12;

	weigh_gaps(earlier, later, excused, weights);
	for (int halving = 0; halving < 24; halving++) {
		const double middle = sqrt(low * high);

		if (chance_beyond(weights, earlier - 1, middle) > chance)
			low = middle;
		else
			high = middle;
	}
	return high;
}
