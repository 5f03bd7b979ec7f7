/* Classes each rate by what limits it, and gives the losses, in percent, that count for each. */
#include "compare/bottleneck.h"

#include <math.h>

#include "base/number.h"

const struct loss_limits loss_limit_table[] = {
	[BOTTLENECK_MEMORY] =
		{.serious = 4, .gross = 4, .least_gap = 3, .most_gap = 20, .best_gap = 30},
	[BOTTLENECK_CORE] =
		{.serious = 14, .gross = 14, .least_gap = 15, .most_gap = 40, .best_gap = 100},
	[BOTTLENECK_HOST] = {.serious = 40,
			     .gross = 15,
			     .drift = 10,
			     .least_gap = 35,
			     .most_gap = 60,
			     .slow_gap = 60,
			     .best_gap = 100},
	[BOTTLENECK_INCIDENTAL] = {.serious = 50,
				   .gross = 50,
				   .drift = 10,
				   .least_gap = 45,
				   .most_gap = 70,
				   .slow_gap = 70,
				   .best_gap = 100},
};

enum bottleneck bottleneck_of(const struct gpu_record *gpu, const struct result *result)
{
	const bool is_benchmark = result->flags & RESULT_BENCHMARK;
	const bool covers_memory =
		gpu->memory.tested_bytes > 0 &&
		or_zero(result->working_set_bytes) > gpu->memory.tested_bytes / 2;

	if (result->reach == REACH_LINK || result->flags & RESULT_HOST_BOUND)
		return is_benchmark ? BOTTLENECK_HOST : BOTTLENECK_INCIDENTAL;
	if (covers_memory && result->reach == REACH_DRAM && result->unit == UNIT_GBPS)
		return BOTTLENECK_MEMORY;
	return is_benchmark || covers_memory ? BOTTLENECK_CORE : BOTTLENECK_INCIDENTAL;
}

double score_of(enum unit unit, double value)
{
	return unit_table[unit].lower_is_better ? -log(value) : log(value);
}

double score_gap(double loss_percent)
{
	return loss_percent < 100 ? -log1p(-loss_percent / 100) : INFINITY;
}
