#include "analysis/limits/metrics.h"

#include <math.h>

#include "analysis/health/counters.h"
#include "analysis/health/pcie.h"
#include "analysis/health/series.h"
#include "base/number.h"

#define READER(name, value) \
	static double name(const struct gpu_record *gpu) \
	{ \
		return (value); \
	}

/* An idle card's temperature says nothing of a run whose sensors then went unread. */
#define UNDER_LOAD(reading, value) \
	(isnan(gpu->health.load.reading) && gpu->passes > 0 ? NAN : (value))

READER(core_celsius, UNDER_LOAD(max_core_celsius, hottest_core(&gpu->health)))
READER(memory_celsius, UNDER_LOAD(max_memory_celsius, hottest_memory(&gpu->health)))
READER(watts, gpu->health.load.max_watts)
READER(power_limit, gpu->board.power_limit_watts)
READER(core_mhz, gpu->health.load.core_mhz)
READER(memory_mhz, gpu->health.load.memory_mhz)
READER(generation, real_of(pcie_generation(gpu)))
READER(width, real_of(gpu->health.load.link.width))
READER(total_bytes, real_of(gpu->memory.total_bytes))
READER(tested_bytes, real_of(gpu->memory.tested_bytes))
READER(multiprocessors, real_of(gpu->device.multiprocessors))
READER(corrected, real_of(corrected_during(&gpu->health)))
READER(uncorrected, real_of(worst_counters(&gpu->health).lifetime_ecc_uncorrected))
READER(remapped_rows, real_of(worst_counters(&gpu->health).remapped_rows))
READER(retired_pages, real_of(worst_counters(&gpu->health).retired_pages))
READER(nvlinks, real_of(worst_counters(&gpu->health).nvlinks_up))

const struct metric metric_table[] = {
	{"temperature", "C", METRIC_HARMFUL, core_celsius},
	{"memory-temperature", "C", METRIC_HARMFUL, memory_celsius},
	{"power", "W", METRIC_RISING, watts},
	{"power-limit", "W", METRIC_FIXED, power_limit},
	{"core-clock", "MHz", METRIC_RISING, core_mhz},
	{"memory-clock", "MHz", METRIC_RISING, memory_mhz},
	{"link-generation", NULL, METRIC_AT_END, generation},
	{"link-width", NULL, METRIC_AT_END, width},
	{"memory", UNIT_BYTES, METRIC_FIXED, total_bytes},
	{"tested", UNIT_BYTES, METRIC_RISING, tested_bytes},
	{"multiprocessors", NULL, METRIC_FIXED, multiprocessors},
	{"ecc-corrected", NULL, METRIC_RISING, corrected},
	{"ecc-uncorrected", NULL, METRIC_RISING, uncorrected},
	{"remapped-rows", NULL, METRIC_RISING, remapped_rows},
	{"retired-pages", NULL, METRIC_RISING, retired_pages},
	{"nvlinks", NULL, METRIC_FIXED, nvlinks},
	{NULL},
};

const struct metric *metric_named(const char *name)
{
	for (const struct metric *metric = metric_table; metric->name; metric++)
		if (text_equal(metric->name, name))
			return metric;
	return NULL;
}
