/* Tail probabilities that tell whether an experiment failed more often than luck would explain. */
#include "analysis/statistics/significance.h"

#include <math.h>

#include "base/number.h"

static double log_choose(uint64_t all, uint64_t some)
{
	return lgamma((double)all + 1) - lgamma((double)some + 1) -
	       lgamma((double)(all - some) + 1);
}

/* Above the mean each term of a tail is a smaller share of the last, so a series bounds them. */
static bool tail_is_small(double log_first, double ratio, uint64_t looks)
{
	return ratio < 1 && exp(log_first) / (1 - ratio) * (double)looks <= CHANCE;
}

bool is_significant(struct error_count seen, struct error_count control, uint64_t looks)
{
	if (seen.wrong > seen.tried || control.wrong > control.tried)
		return false;

	const double log_first = log_choose(seen.tried, seen.wrong) +
				 log_choose(control.tried, control.wrong) -
				 log_choose(seen.tried + control.tried, seen.wrong + control.wrong);
	const double ratio =
		(double)(seen.tried - seen.wrong) * (double)control.wrong /
		((double)(seen.wrong + 1) * (double)(control.tried - control.wrong + 1));

	return tail_is_small(log_first, ratio, looks);
}

bool exceeds_share(struct error_count seen, double share, uint64_t looks)
{
	if (seen.wrong > seen.tried || share >= 1)
		return false;

	const double right = (double)(seen.tried - seen.wrong);
	const double log_first = log_choose(seen.tried, seen.wrong) +
				 (double)seen.wrong * log(share) + right * log1p(-share);

	return tail_is_small(log_first, right / (double)(seen.wrong + 1) * share / (1 - share),
			     looks);
}

double chance_of_cluster(uint64_t cluster, uint64_t errors, uint64_t sms)
{
	const double each = 1 / (double)sms;
	double chance = 0;

	for (uint64_t k = cluster; k <= smaller(errors, cluster + 1000); k++)
		chance += exp(log_choose(errors, k) + (double)k * log(each) +
			      (double)(errors - k) * log1p(-each));
	return (double)sms * chance;
}

uint64_t rounds_to_detect(double share)
{
	return (uint64_t)ceil(log(CHANCE) / log1p(-share));
}
