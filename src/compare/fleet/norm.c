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

/* The peers are found within a few. */
enum { MOST_ROUNDS = 16 };

/* By the lower median, so that of two cards the one that is overclocked is not the measure. */
static struct norm norm_among(const double *rising, uint64_t count, struct gap_limits tolerance)
{
	const uint64_t middle = (count - 1) / 2;
	double *distances = allocate(count, sizeof(*distances));

	for (uint64_t i = 0; i < count; i++)
		distances[i] = fabs(rising[i] - rising[middle]);
	sort_values(distances, count);

	const double reach = DEVIATIONS * DEVIATIONS_PER_MAD * distances[middle];

	free(distances);
	return (struct norm){rising[middle],
			     rising[middle] - fmin(fmax(reach, tolerance.least), tolerance.most)};
}

/*
 * The peers are at first the better half, and then all that are in line with them. In a sound fleet
 * that soon is every card. A gap stops it, so the cards beyond it never set the measure.
 */
static struct norm grow_peers(const double *rising, uint64_t count, struct gap_limits tolerance)
{
	uint64_t first = count / 2;
	struct norm norm;

	for (int round = 0; round < MOST_ROUNDS; round++) {
		const uint64_t before = first;

		norm = norm_among(rising + first, count - first, tolerance);
		for (first = 0; rising[first] < norm.limit;)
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
