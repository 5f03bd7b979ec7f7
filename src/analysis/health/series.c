/* Keeps sensor readings for charts, merging neighbours when full. A band is min, mean and max. */
#include "analysis/health/series.h"

#include <math.h>

#include "analysis/health/counters.h"
#include "base/number.h"

static struct band band_of(double value)
{
	return (struct band){value, value, value};
}

/* `share` is the weight of `from`. fmin() and fmax() ignore a NAN. */
static void merge_band(struct band *into, struct band from, double share)
{
	into->min = fmin(into->min, from.min);
	into->max = fmax(into->max, from.max);
	if (isnan(into->mean))
		into->mean = from.mean;
	else if (!isnan(from.mean))
		into->mean += (from.mean - into->mean) * share;
}

static void merge_sample(struct sample *into, const struct sample *from)
{
	into->readings += from->readings;

	const double share = (double)from->readings / (double)into->readings;

	merge_band(&into->gbps, from->gbps, share);
	merge_band(&into->core_celsius, from->core_celsius, share);
	merge_band(&into->memory_celsius, from->memory_celsius, share);
	merge_band(&into->watts, from->watts, share);
	merge_band(&into->core_mhz, from->core_mhz, share);
	merge_band(&into->memory_mhz, from->memory_mhz, share);
	into->power_capped |= from->power_capped;
	into->too_hot |= from->too_hot;
	into->hardware_slowdown |= from->hardware_slowdown;
}

static void add_sample(struct health *health, const struct sample *sample)
{
	struct sample *samples = health->samples.items;
	const uint64_t count = health->samples.count;

	/* The last sample fills up until it is as wide as the others. */
	if (count > 1 && samples[count - 1].readings < samples[0].readings) {
		merge_sample(&samples[count - 1], sample);
		return;
	}
	if (count == MOST_SAMPLES) {
		health->samples.count /= 2;
		for (uint64_t i = 0; i < count / 2; i++) {
			merge_sample(&samples[2 * i], &samples[2 * i + 1]);
			samples[i] = samples[2 * i];
		}
	}
	*LIST_ADD(health->samples) = *sample;
}

static void add_time(double *total, enum answer applies, double seconds)
{
	if (applies != ANSWER_UNKNOWN)
		*total = fmax(*total, 0) + (applies == ANSWER_YES ? seconds : 0);
}

static void add_to_load(struct load *load, const struct timed_reading *timed)
{
	const struct reading *reading = &timed->reading;

	load->max_core_celsius = fmax(load->max_core_celsius, reading->core_celsius);
	load->max_memory_celsius = fmax(load->max_memory_celsius, reading->memory_celsius);
	load->max_watts = fmax(load->max_watts, reading->watts);
	load->min_core_mhz = fmin(load->min_core_mhz, reading->core_mhz);
	load->core_mhz = fmax(load->core_mhz, reading->core_mhz);
	load->min_memory_mhz = fmin(load->min_memory_mhz, reading->memory_mhz);
	load->memory_mhz = fmax(load->memory_mhz, reading->memory_mhz);
	keep_highest(&load->link.generation, reading->link.generation);
	keep_highest(&load->link.width, reading->link.width);
	add_time(&load->power_capped_seconds, reading->power_capped, timed->interval);
	add_time(&load->too_hot_seconds, reading->too_hot, timed->interval);
	/* NVML also gives this reason for a moment when the card changes its performance state. */
	add_time(&load->hardware_slowdown_seconds, reading->hardware_slowdown,
		 timed->was_slowed ? timed->interval : 0);
	/* One of the jobs is ours. Process ids cannot say which, since a container has its own. */
	if (reading->jobs != UNKNOWN)
		keep_highest(&load->other_jobs, reading->jobs - smaller(reading->jobs, 1));
}

void series_add(struct health *health, const struct timed_reading *timed)
{
	const struct reading *reading = &timed->reading;

	add_sample(health, &(struct sample){
				   .seconds = timed->seconds,
				   .readings = 1,
				   .gbps = band_of(timed->gbps),
				   .core_celsius = band_of(reading->core_celsius),
				   .memory_celsius = band_of(reading->memory_celsius),
				   .watts = band_of(reading->watts),
				   .core_mhz = band_of(reading->core_mhz),
				   .memory_mhz = band_of(reading->memory_mhz),
				   .power_capped = reading->power_capped == ANSWER_YES,
				   .too_hot = reading->too_hot == ANSWER_YES,
				   .hardware_slowdown = reading->hardware_slowdown == ANSWER_YES,
			   });
	if (timed->under_load)
		add_to_load(&health->load, timed);
}

double hottest_core(const struct health *health)
{
	return fmax(health->load.max_core_celsius, health->idle.core_celsius);
}

double hottest_memory(const struct health *health)
{
	return fmax(health->load.max_memory_celsius, health->idle.memory_celsius);
}
