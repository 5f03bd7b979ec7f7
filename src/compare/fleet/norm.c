/* Finds the usual score (higher is better) of a model's cards, and the limit for an outlier. */
#include "compare/fleet/norm.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/statistics/samples.h"
#include "base/alloc.h"
#include "record/comparison.h"

/* So many standard deviations are rare even among thousands. */
#define DEVIATIONS 5

/* For a normal distribution, and its median absolute deviation. */
#define DEVIATIONS_PER_MAD 1.4826

enum { MOST_STEPS = 16 };

/* The lower median is used, so that of two cards an overclocked one is not the norm. */
static struct norm norm_among(const double *sorted, uint64_t count, struct gap_limits tolerance)
{
	const uint64_t middle = (count - 1) / 2;
	double *distances = allocate(count, sizeof(*distances));

	for (uint64_t i = 0; i < count; i++)
		distances[i] = fabs(sorted[i] - sorted[middle]);
	sort_values(distances, count);

	const double margin = DEVIATIONS * DEVIATIONS_PER_MAD * distances[middle];

	free(distances);
	return (struct norm){sorted[middle],
			     sorted[middle] - fmin(fmax(margin, tolerance.least), tolerance.most)};
}

/*
 * The peers start as the better half, and grow by all cards in line with them. In a healthy fleet
 * that is every card. Cards beyond a gap never affect the norm.
 */
static struct norm grow_peers(const double *sorted, uint64_t count, struct gap_limits tolerance)
{
	uint64_t first = count / 2;
	struct norm norm;

	for (int step = 0; step < MOST_STEPS; step++) {
		const uint64_t before = first;

		norm = norm_among(sorted + first, count - first, tolerance);
		for (first = 0; sorted[first] < norm.limit;)
			first++;
		if (first == before)
			break;
	}
	return norm;
}

struct norm norm_of(double *scores, uint64_t count, struct gap_limits tolerance)
{
	sort_values(scores, count);

	const double best = scores[count - 1];
	struct norm norm = {best, NAN};

	if (count >= FEWEST_SAMPLES)
		norm = grow_peers(scores, count, tolerance);
	if (count > 1 && isfinite(tolerance.from_best))
		norm.limit = fmax(norm.limit, best - tolerance.from_best);
	if (norm.usual < norm.limit)
		norm.usual = best;
	return norm;
}
