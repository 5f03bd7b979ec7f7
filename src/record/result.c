#include "record/result.h"

#include <string.h>

const char *const reach_names[] = {NULL, "dram", "l2", "shared", "link"};
static const char *const space_names[] = {"device", "shared"};

static const struct field spread_fields[] = {
	FIELD(spread, median, REAL),
	FIELD(spread, min, REAL),
	FIELD(spread, max, REAL),
};
SCHEMA(spread);

static const struct field result_fields[] = {
	FIELD(result, name, TEXT),
	FIELD(result, group, TEXT),
	FIELD(result, counted, TEXT),
	FIELD_NAMED(result, reach, reach_names),
	FIELD(result, working_set_bytes, READING),
	FIELD(result, bytes_moved, COUNT),
	FIELD(result, bytes_verified, COUNT),
	FIELD(result, bad_words, COUNT),
	FIELD(result, samples, COUNT),
	FIELD(result, seconds, REAL),
	FIELD_OF(result, gbps, OBJECT, spread_schema),
	FIELD_OF(result, latency_ns, OBJECT, spread_schema),
	FIELD(result, peak_gbps, REAL),
	FIELD(result, early_gbps, REAL),
	FIELD(result, late_gbps, REAL),
};
SCHEMA(result);

static const struct field fault_fields[] = {
	FIELD(fault, test, TEXT),
	FIELD(fault, pass, COUNT),
	FIELD_NAMED(fault, space, space_names),
	FIELD(fault, offset, HEX),
	FIELD(fault, expected, WORD),
	FIELD(fault, actual, WORD),
	FIELD(fault, sm, READING),
};
SCHEMA(fault);

static const struct field bin_fields[] = {
	FIELD(bin, index, COUNT),
	FIELD(bin, count, COUNT),
};
SCHEMA(bin);

static const struct field faults_fields[] = {
	FIELD(faults, bad_words, COUNT),
	FIELD_LIST(faults, first, fault_schema),
	FIELD_LIST(faults, by_bit, bin_schema),
	FIELD_LIST(faults, by_sm, bin_schema),
};
SCHEMA(faults);

const struct result *result_find(const result_list *results, const char *name)
{
	LIST_EACH(const struct result, result, *results)
		if (text_equal(result->name, name))
			return result;
	return NULL;
}

double result_share(const struct result *result)
{
	return 100 * result->gbps.median / result->peak_gbps;
}

void bins_add(bin_list *bins, uint64_t index, uint64_t count)
{
	uint64_t at = 0;

	if (count == 0)
		return;
	while (at < bins->count && bins->items[at].index < index)
		at++;
	if (at == bins->count || bins->items[at].index != index) {
		(void)LIST_ADD(*bins);
		memmove(&bins->items[at + 1], &bins->items[at],
			(bins->count - 1 - at) * sizeof(struct bin));
		bins->items[at] = (struct bin){.index = index};
	}
	bins->items[at].count += count;
}
