/* Reads single figures, such as temperature, from a GPU's record for --require and compare. */
#include "analysis/limits/metrics.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/health/counters.h"
#include "analysis/health/pcie.h"
#include "analysis/health/series.h"
#include "analysis/statistics/samples.h"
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
READER(lifetime_corrected, real_of(worst_counters(&gpu->health).lifetime_ecc_corrected))
READER(uncorrected, real_of(worst_counters(&gpu->health).lifetime_ecc_uncorrected))
READER(remapped_rows, real_of(worst_counters(&gpu->health).remapped_rows))
READER(retired_pages, real_of(worst_counters(&gpu->health).retired_pages))
READER(nvlinks, real_of(worst_counters(&gpu->health).nvlinks_up))
READER(link_replays, real_of(worst_counters(&gpu->health).link_replays))
READER(nvlink_crc_errors, real_of(worst_counters(&gpu->health).nvlink_crc_errors))
READER(load_seconds, gpu->load_seconds)
READER(loaded_core_celsius, gpu->health.load.max_core_celsius)
READER(loaded_memory_celsius, gpu->health.load.max_memory_celsius)
READER(memory_offset, gpu->board.memory_offset_mhz)
READER(core_offset, gpu->board.core_offset_mhz)
READER(has_ecc, gpu->device.ecc == ANSWER_UNKNOWN ? NAN : (double)(gpu->device.ecc == ANSWER_YES))
READER(tested_if_any, gpu->memory.tested_bytes > 0 ? (double)gpu->memory.tested_bytes : NAN)
READER(l2_bytes, real_of(gpu->device.l2_bytes))
READER(bus_bits, real_of(gpu->device.bus_bits))

static double nvlink_retries(const struct gpu_record *gpu)
{
	const struct counters counters = worst_counters(&gpu->health);

	return real_of(counters.nvlink_replays) + (double)or_zero(counters.nvlink_recoveries);
}

/* The first samples are of the idle moments before the work. */
static double settled_core_mhz(const struct gpu_record *gpu)
{
	const struct health *health = &gpu->health;
	LIST_OF(double) later = {0};

	for (uint64_t i = health->samples.count / 2; i < health->samples.count; i++)
		if (!isnan(health->samples.items[i].core_mhz.max))
			*LIST_ADD(later) = health->samples.items[i].core_mhz.max;
	sort_values(later.items, later.count);

	const double mhz = later.items ? later.items[later.count / 2] : NAN;

	free(later.items);
	return mhz;
}

static double top_core_mhz(const struct gpu_record *gpu)
{
	double mhz = NAN;

	LIST_EACH(const struct sample, sample, gpu->health.samples)
		mhz = fmax(mhz, sample->core_mhz.max);
	return mhz;
}

/* A row has the name for --require, the unit, how it changes during a run, and its reader. */
const struct metric metric_table[CONDITION_COUNT] = {
	[CONDITION_TEMPERATURE] = {"temperature", "C", METRIC_HARMFUL, core_celsius},
	[CONDITION_MEMORY_TEMPERATURE] = {"memory-temperature", "C", METRIC_HARMFUL,
					  memory_celsius},
	[CONDITION_CORE_CELSIUS] = {.read = loaded_core_celsius},
	[CONDITION_MEMORY_CELSIUS] = {.read = loaded_memory_celsius},
	[CONDITION_POWER] = {"power", "W", METRIC_RISING, watts},
	[CONDITION_MEMORY_CLOCK] = {"memory-clock", "MHz", METRIC_RISING, memory_mhz},
	[CONDITION_MEMORY_OFFSET] = {.read = memory_offset},
	[CONDITION_LOADED_CORE_CLOCK] = {"core-clock", "MHz", METRIC_RISING, core_mhz},
	[CONDITION_CORE_CLOCK] = {.read = settled_core_mhz},
	[CONDITION_TOP_CORE_CLOCK] = {.read = top_core_mhz},
	[CONDITION_CORE_OFFSET] = {.read = core_offset},
	[CONDITION_POWER_LIMIT] = {"power-limit", "W", METRIC_FIXED, power_limit},
	[CONDITION_ECC] = {.read = has_ecc},
	[CONDITION_MEMORY_BYTES] = {"memory", UNIT_BYTES, METRIC_FIXED, total_bytes},
	[CONDITION_TESTED] = {"tested", UNIT_BYTES, METRIC_RISING, tested_bytes},
	[CONDITION_TESTED_BYTES] = {.read = tested_if_any},
	[CONDITION_LINK_GENERATION] = {"link-generation", NULL, METRIC_AT_END, generation},
	[CONDITION_LINK_WIDTH] = {"link-width", NULL, METRIC_AT_END, width},
	[CONDITION_MULTIPROCESSORS] = {"multiprocessors", NULL, METRIC_FIXED, multiprocessors},
	[CONDITION_L2_BYTES] = {.read = l2_bytes},
	[CONDITION_BUS_BITS] = {.read = bus_bits},
	[CONDITION_ECC_CORRECTED] = {"ecc-corrected", NULL, METRIC_RISING, corrected},
	[CONDITION_LIFETIME_ECC_CORRECTED] = {"lifetime-ecc-corrected", NULL, METRIC_RISING,
					      lifetime_corrected},
	[CONDITION_ECC_UNCORRECTED] = {"ecc-uncorrected", NULL, METRIC_RISING, uncorrected},
	[CONDITION_REMAPPED_ROWS] = {"remapped-rows", NULL, METRIC_RISING, remapped_rows},
	[CONDITION_RETIRED_PAGES] = {"retired-pages", NULL, METRIC_RISING, retired_pages},
	[CONDITION_NVLINKS_UP] = {"nvlinks", NULL, METRIC_FIXED, nvlinks},
	[CONDITION_LINK_REPLAYS] = {.read = link_replays},
	[CONDITION_NVLINK_CRC_ERRORS] = {.read = nvlink_crc_errors},
	[CONDITION_NVLINK_RETRIES] = {.read = nvlink_retries},
	[CONDITION_LOAD_SECONDS] = {.read = load_seconds},
};

const struct metric *metric_named(const char *name)
{
	for (const struct metric *metric = metric_table; metric < metric_table + CONDITION_COUNT;
	     metric++)
		if (text_equal(metric->name, name))
			return metric;
	return NULL;
}
