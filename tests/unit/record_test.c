/* The record: its round trip through JSON, and its size after a long run. */
#include <math.h>
#include <stdlib.h>

#include "analysis/health/counters.h"
#include "analysis/health/series.h"
#include "analysis/statistics/samples.h"
#include "base/number.h"
#include "reference/pattern.h"
#include "report/format.h"
#include "support/program.h"

static json_t *random_object(const struct schema *schema, uint64_t *state, int depth);

/* Any value that the field can have, spelt as the program spells it. */
static json_t *random_item(const struct field *field, uint64_t *state, int depth)
{
	const uint64_t random = random_next(state);
	const bool unknown = random % 5 == 0;
	const char *name = field->names ? field->names[random % field->name_count] : NULL;

	switch (field->type) {
	case FIELD_TEXT:
		return unknown && !field->is_list
			       ? json_null()
			       : json_sprintf("\"<\\\n\033\xc3\xa9%d", (int)(random % 1000));
	case FIELD_COUNT:
	case FIELD_READING:
		return unknown && field->type == FIELD_READING
			       ? json_null()
			       : json_integer((json_int_t)(random >> 1));
	case FIELD_HEX:
	case FIELD_OFFSET:
		return unknown && field->type == FIELD_OFFSET
			       ? json_null()
			       : json_sprintf("0x%llx", (unsigned long long)random >> random % 64);
	case FIELD_WORD:
		return json_sprintf("0x%016llx", (unsigned long long)random >> random % 64);
	case FIELD_REAL:
		return unknown ? json_null() : json_real((double)(random % 100000) - 500.125);
	case FIELD_BOOL:
	case FIELD_ANSWER:
		return unknown && field->type == FIELD_ANSWER ? json_null()
							      : json_boolean(random & 8);
	case FIELD_ENUM:
		return name && name != unknown_name ? json_string(name) : json_null();
	case FIELD_FLAGS:
		return unknown ? json_array() : json_pack("[s]", name);
	case FIELD_OBJECT:
	case FIELD_POINTER:
		break;
	}
	return unknown && field->type == FIELD_POINTER
		       ? json_null()
		       : random_object(field->schema, state, depth + 1);
}

static json_t *random_object(const struct schema *schema, uint64_t *state, int depth)
{
	json_t *object = json_object();

	for (const struct field *field = schema->fields; field < schema->fields + schema->count;
	     field++) {
		json_t *value = field->is_list ? json_array() : random_item(field, state, depth);

		for (uint64_t left = field->is_list && depth < 4 ? random_next(state) % 3 : 0;
		     left > 0; left--)
			ck_assert_int_eq(
				json_array_append_new(value, random_item(field, state, depth)), 0);
		if (json_object_set_new(object, field->name, value) != 0)
			ck_abort_msg("cannot set %s", field->name);
	}
	return object;
}

START_TEST(any_record_survives_being_read_and_written)
{
	for (uint64_t seed = 0; seed < 30; seed++) {
		uint64_t state = seed;
		json_t *original = random_object(&record_schema, &state, 0);
		struct error error = {0};
		struct record record;

		ck_assert_msg(schema_read(&record_schema, schema_init(&record_schema, &record),
					  original, &error),
			      "%s", error.reason);

		json_t *saved = json_loads(keep(format_render(&format_json, &record, false).bytes),
					   0, NULL);

		ck_assert_msg(json_equal(original, saved), "seed %d", (int)seed);
		json_decref(saved);
		json_decref(original);
		schema_clear(&record_schema, &record);
	}
}
END_TEST

START_TEST(a_week_of_samples_stays_small_and_keeps_its_extremes)
{
	enum { READINGS = 7 * 24 * 3600 * 2 };
	struct record record;
	struct timed_reading timed = {.interval = 0.5, .under_load = true};
	uint64_t readings = 0;
	double hottest = 0;
	double slowest = INFINITY;

	schema_init(&record_schema, &record);
	struct gpu_record *gpu = schema_init(&gpu_record_schema, LIST_ADD(record.gpus));

	schema_init(&reading_schema, &timed.reading);
	for (int i = 0; i < READINGS; i++) {
		const double wobble = (double)(i % 97) / 97;

		timed.seconds = i * 0.5;
		timed.gbps = i == 777777 ? 12 : 3000 + wobble;
		timed.reading.core_celsius = i == 123457 ? 104 : 60 + wobble;
		timed.reading.memory_celsius = timed.reading.watts = timed.reading.core_mhz =
			timed.reading.memory_mhz = 100 + wobble;
		timed.reading.too_hot = i == 123457 ? ANSWER_YES : ANSWER_NO;
		series_add(&gpu->health, &timed);
	}
	LIST_EACH(const struct sample, sample, gpu->health.samples) {
		readings += sample->readings;
		hottest = sample->too_hot ? sample->core_celsius.max : hottest;
		slowest = fmin(slowest, sample->gbps.min);
	}

	const struct contents json = format_render(&format_json, &record, false);

	ck_assert_uint_lt(json.size, 2000000);
	ck_assert_uint_ge(gpu->health.samples.count, MOST_SAMPLES / 2);
	ck_assert_uint_eq(readings, READINGS);
	ck_assert_double_eq(hottest, 104);
	ck_assert_double_eq(slowest, 12);
	ck_assert_double_eq(gpu->health.load.too_hot_seconds, 0.5);
	free(json.bytes);
	schema_clear(&record_schema, &record);
}
END_TEST

START_TEST(a_sampler_keeps_the_median_and_the_ends_of_a_long_run)
{
	struct sampler sampler = {0};

	sampler_add(&sampler, NAN);
	ck_assert(isnan(sampler_spread(&sampler).median));
	for (int i = 1; i <= 100000; i++)
		sampler_add(&sampler, i);
	ck_assert_double_eq_tol(sampler_spread(&sampler).median, 50000, 300);
	ck_assert_double_eq(sampler_spread(&sampler).max, 100000);
	ck_assert_double_eq(sampler_early(&sampler), 8.5);
	ck_assert_double_eq(sampler_late(&sampler), 99992.5);
}
END_TEST

START_TEST(a_short_storm_counts_and_a_moment_of_slowdown_does_not)
{
	struct timed_reading timed = {.interval = 0.5, .under_load = true};
	struct counters counters;
	struct health health;

	schema_init(&health_schema, &health);
	schema_init(&counters_schema, &counters);
	health.before.ecc_corrected = counters.ecc_corrected = 5;
	for (int reading = 0; reading < 360; reading++) {
		counters.ecc_corrected += reading == 100 ? 177000 : 0;
		ck_assert(counters_update(&health, &counters, 10));
	}
	ck_assert_double_eq(health.corrected_per_second, 17700);

	schema_init(&reading_schema, &timed.reading);
	timed.reading.hardware_slowdown = ANSWER_YES;
	series_add(&health, &timed);
	ck_assert_double_eq(health.load.hardware_slowdown_seconds, 0);
	schema_clear(&health_schema, &health);
}
END_TEST

TEST_MAIN(ONCE(a_short_storm_counts_and_a_moment_of_slowdown_does_not),
	  ONCE(any_record_survives_being_read_and_written),
	  ONCE(a_week_of_samples_stays_small_and_keeps_its_extremes),
	  ONCE(a_sampler_keeps_the_median_and_the_ends_of_a_long_run))
