/*
 * Decides whether a result got slower from the old runs to the new, by prediction limits on scores
 * (logarithms of speed). The old runs alone give the noise, and the new take part only by their
 * ranks: using their spread would let one slower run widen the interval and hide a loss.
 */
#include "compare/interval.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/statistics/samples.h"
#include "base/number.h"
#include "compare/bottleneck.h"
#include "compare/prediction.h"

/* Samples may agree exactly, because a timer is coarse; that does not make them exact. */
#define LEAST_NOISE 1e-4

/* The chance that one end of a single row's interval is wrong. */
#define ROW_CHANCE 0.025

/* A larger side is thinned to so many quantiles. */
enum { MOST_SAMPLES = 32 };

struct known_factor {
	uint64_t earlier;
	uint64_t later;
	uint64_t excused;
	double chance;
	double factor;
};

/* The scores are in ascending order. */
struct scores {
	uint64_t count;
	double items[MOST_SAMPLES];
};

struct bounds {
	double low;
	double high;
};

struct estimate estimate_of(const value_list *values)
{
	struct estimate estimate = {.samples = values->count,
				    .value = median_of(values->items, values->count),
				    .min = NAN,
				    .max = NAN};

	LIST_EACH(const double, value, *values) {
		estimate.min = fmin(estimate.min, *value);
		estimate.max = fmax(estimate.max, *value);
	}
	return estimate;
}

void interval_cache_free(struct interval_cache *cache)
{
	free(cache->factors.items);
}

static double factor_for(struct interval_cache *cache, struct known_factor wanted)
{
	LIST_EACH(const struct known_factor, known, cache->factors)
		if (known->earlier == wanted.earlier && known->later == wanted.later &&
		    known->excused == wanted.excused && known->chance == wanted.chance)
			return known->factor;
	wanted.factor =
		prediction_factor(wanted.earlier, wanted.later, wanted.excused, wanted.chance);
	*LIST_ADD(cache->factors) = wanted;
	return wanted.factor;
}

/* Each gap counts as the slowest run that there could be. */
static struct scores scores_of(enum unit unit, const value_list *values, uint64_t gaps)
{
	const uint64_t count = values->count + gaps;
	struct scores scores = {smaller(count, MOST_SAMPLES)};
	value_list all = {0};

	LIST_EACH(const double, value, *values)
		*LIST_ADD(all) = score_of(unit, *value);
	sort_values(all.items, all.count);
	for (uint64_t i = 0; i < scores.count; i++) {
		const uint64_t rank = (2 * i + 1) * count / (2 * scores.count);

		scores.items[i] = rank >= gaps && all.items ? all.items[rank - gaps] : -INFINITY;
	}
	free(all.items);
	return scores;
}

/* One of four to eight, two of nine to thirteen, and so on. */
static uint64_t most_outliers(const struct scores *scores)
{
	return (scores->count + 1) / 5;
}

struct noise {
	double mean;
	double deviation;
};

/* The noise of the `kept` neighbouring scores that agree best. */
static struct noise noise_of(const struct scores *scores, uint64_t kept)
{
	struct noise best = {NAN, INFINITY};

	for (const double *first = scores->items; first + kept <= scores->items + scores->count;
	     first++) {
		double mean = 0;
		double squares = 0;

		for (uint64_t i = 0; i < kept; i++)
			mean += first[i] / (double)kept;
		for (uint64_t i = 0; i < kept; i++)
			squares += (first[i] - mean) * (first[i] - mean);

		const double deviation = sqrt(squares / (double)(kept - 1));

		if (deviation < best.deviation)
			best = (struct noise){mean, deviation};
	}
	best.deviation = fmax(best.deviation, LEAST_NOISE);
	return best;
}

/*
 * The tightest of the bounds with no run set aside, one on each side, and so on. These share the
 * chance that an end is wrong, as do all the ways to choose the old runs that are kept.
 */
static struct bounds bounds_of(struct interval_cache *cache, const struct scores *old,
			       const struct scores *new, double chance)
{
	const uint64_t tries = larger(most_outliers(old), most_outliers(new)) + 1;
	struct bounds bounds = {-INFINITY, INFINITY};

	for (uint64_t outliers = 0; outliers < tries; outliers++) {
		const uint64_t dropped = smaller(outliers, most_outliers(old));
		const uint64_t excused = smaller(outliers, most_outliers(new));
		const struct known_factor wanted = {.earlier = old->count - dropped,
						    .later = new->count,
						    .excused = excused,
						    .chance = chance / (double)tries /
							      binomial(old->count, dropped)};
		const struct noise noise = noise_of(old, wanted.earlier);
		const double margin = factor_for(cache, wanted) * noise.deviation;

		bounds.low = fmax(bounds.low, new->items[excused] - noise.mean - margin);
		bounds.high = fmin(bounds.high,
				   new->items[new->count - 1 - excused] - noise.mean + margin);
	}
	return bounds;
}

/*
 * Every row may raise a false alarm, so an end excludes zero only if it does so at the chance that
 * all rows share. A loss hides in its own row alone, so the far end needs no such correction.
 */
static void find_interval(struct interval_cache *cache, const struct scores *old,
			  const struct scores *new, struct change *change)
{
	const double shared_chance =
		(1 - CONFIDENCE_PERCENT / 100) / 2 / (double)larger(cache->rows, 1);
	const struct bounds strict = bounds_of(cache, old, new, shared_chance);
	const struct bounds own = bounds_of(cache, old, new, ROW_CHANCE);
	const double low = strict.low > 0 ? own.low : fmin(own.low, 0);
	const double high = strict.high < 0 ? own.high : fmax(own.high, 0);

	change->low_percent = fmin(100 * expm1(low), change->percent);
	change->high_percent = fmax(100 * expm1(high), change->percent);
}

static void weigh_scores(struct interval_cache *cache, const struct scores *old,
			 const struct scores *new, struct change *change)
{
	change->percent =
		100 * expm1(median_of(new->items, new->count) - median_of(old->items, old->count));
	change->low_percent = change->high_percent = NAN;
	if (smaller(old->count, new->count) >= FEWEST_SAMPLES)
		find_interval(cache, old, new, change);
	change->regression =
		change->high_percent < 0 && -change->percent >= change->threshold_percent;
	if (isnan(change->low_percent))
		change->outcome = -change->percent >= change->serious_percent ? OUTCOME_UNCLEAR
									      : OUTCOME_TOO_FEW;
	else if (!change->regression && -change->low_percent >= change->serious_percent)
		change->outcome = OUTCOME_UNCLEAR;
	else if (change->high_percent < 0)
		change->outcome = OUTCOME_SLOWER;
	else
		change->outcome = change->low_percent > 0 ? OUTCOME_FASTER : OUTCOME_NO_DIFFERENCE;
}

/* Whether the missing values could, at worst, make the row a regression or unclear. */
static bool gaps_matter(struct interval_cache *cache, const struct scores *old,
			const struct row_samples *samples, const struct change *change)
{
	const struct scores at_worst = scores_of(change->unit, &samples->new, samples->gaps);
	struct change feared = *change;

	weigh_scores(cache, old, &at_worst, &feared);
	return feared.regression || feared.outcome == OUTCOME_UNCLEAR;
}

void judge_change(struct interval_cache *cache, const struct row_samples *samples,
		  struct change *change)
{
	const struct scores old = scores_of(change->unit, &samples->old, 0);
	const struct scores new = scores_of(change->unit, &samples->new, 0);

	change->old = estimate_of(&samples->old);
	change->new = estimate_of(&samples->new);
	weigh_scores(cache, &old, &new, change);
	if (new.count == 0 ||
	    (samples->gaps > 0 && !change->regression && gaps_matter(cache, &old, samples, change)))
		change->outcome = OUTCOME_MISSING;
}
