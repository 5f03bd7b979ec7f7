/* Classes each rate by what limits it, and gives the losses, in percent, that count for each. */
#include "compare/bottleneck.h"

#include <math.h>

#include "base/number.h"

/* Between the old runs and the new, a brief timing is allowed as much as the host's rates. */
#define AS_FOR_THE_HOST .serious = 40, .gross = 15, .drift = 10

const struct loss_limits loss_limit_table[] = {
	[BOTTLENECK_MEMORY] =
		{.serious = 4, .gross = 4, .least_gap = 3, .most_gap = 20, .best_gap = 30},
	[BOTTLENECK_CORE] =
		{.serious = 14, .gross = 14, .least_gap = 15, .most_gap = 40, .best_gap = 100},
	[BOTTLENECK_HOST] = {AS_FOR_THE_HOST, .least_gap = 35, .most_gap = 60, .slow_gap = 60,
			     .best_gap = 100},
	[BOTTLENECK_CACHE] = {AS_FOR_THE_HOST, .least_gap = 15, .most_gap = 40, .slow_gap = 30,
			      .best_gap = 100},
	[BOTTLENECK_NVLINK] = {AS_FOR_THE_HOST, .least_gap = 15, .most_gap = 40, .best_gap = 25},
	[BOTTLENECK_PCIE] = {AS_FOR_THE_HOST, .least_gap = 25, .most_gap = 60, .slow_gap = 60,
			     .best_gap = 100},
	[BOTTLENECK_INCIDENTAL] = {.serious = 50,
				   .gross = 50,
				   .drift = 10,
				   .least_gap = 45,
				   .most_gap = 70,
				   .slow_gap = 70,
				   .best_gap = 100},
};

static enum bottleneck bottleneck_of_host_rate(const struct record *run,
					       const struct result *result)
{
	if (result->flags & RESULT_BENCHMARK)
		return BOTTLENECK_HOST;
	return result->reach == REACH_PEER || result->flags & RESULT_IN_TURN || run->gpus.count == 1
		       ? BOTTLENECK_PCIE
		       : BOTTLENECK_INCIDENTAL;
}

enum bottleneck bottleneck_of(const struct record *run, const struct gpu_record *gpu,
			      const struct result *result)
{
	const bool is_benchmark = result->flags & RESULT_BENCHMARK;
	const bool covers_memory =
		gpu->memory.tested_bytes > 0 &&
		or_zero(result->working_set_bytes) > gpu->memory.tested_bytes / 2;

	if (result->reach == REACH_LINK || result->flags & RESULT_HOST_BOUND)
		return bottleneck_of_host_rate(run, result);
	if (result->reach == REACH_PEER && !is_benchmark)
		return BOTTLENECK_NVLINK;
	if (covers_memory && result->reach == REACH_DRAM && result->unit == UNIT_GBPS)
		return BOTTLENECK_MEMORY;
	/* A test runs each kind of arithmetic for tens of milliseconds. */
	return is_benchmark || covers_memory || result->unit == UNIT_TFLOPS ? BOTTLENECK_CORE
									    : BOTTLENECK_CACHE;
}

double score_of(enum unit unit, double value)
{
	return unit_table[unit].lower_is_better ? -log(value) : log(value);
}

double score_gap(double loss_percent)
{
	return loss_percent < 100 ? -log1p(-loss_percent / 100) : INFINITY;
}
