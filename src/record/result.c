#include "record/result.h"

#include <string.h>

const char *const reach_names[] = {NULL, "dram", "l2", "shared", "link", "peer"};
const char *const unit_names[] = {"gbps", "ns", "tflops", "per-second", unknown_name};
static const char *const result_flag_names[] = {"benchmark", "headline",   "steady",	"swept",
						"both-ways", "host-bound", "streaming", "in-turn"};
static const char *const space_names[] = {"device", "shared", "product", unknown_name};

const struct unit_info unit_table[] = {
	[UNIT_GBPS] = {.label = "GB/s",
		       .quantity = "bandwidth",
		       .counts = "bytes counted",
		       .base_unit = "bytes_per_second",
		       .in_base_units = 1e9,
		       .spread = offsetof(struct result, gbps)},
	[UNIT_NANOSECONDS] = {.label = "ns",
			      .quantity = "latency",
			      .counts = "timed",
			      .lower_is_better = true,
			      .base_unit = "seconds",
			      .in_base_units = 1e-9,
			      .spread = offsetof(struct result, latency_ns)},
	[UNIT_TFLOPS] = {.label = "TFLOP/s",
			 .quantity = "arithmetic",
			 .counts = "counted",
			 .base_unit = "operations_per_second",
			 .in_base_units = 1e12,
			 .spread = offsetof(struct result, tflops)},
	[UNIT_PER_SECOND] = {.label = "per s",
			     .quantity = "calls",
			     .counts = "counted",
			     .base_unit = "per_second",
			     .in_base_units = 1,
			     .spread = offsetof(struct result, per_second)},
	[UNIT_UNKNOWN] = {.label = "unknown unit",
			  .quantity = "",
			  .counts = "counted",
			  .base_unit = ""},
};

SCHEMA(spread,
	FIELD(spread, median, REAL),
	FIELD(spread, min, REAL),
	FIELD(spread, max, REAL));

SCHEMA(result,
	FIELD(result, name, TEXT),
	FIELD(result, group, TEXT),
	FIELD(result, counted, TEXT),
	FIELD_NAMED(result, unit, unit),
	FIELD_BITS(result, flags, result_flag),
	FIELD_NAMED(result, reach, reach),
	FIELD(result, working_set_bytes, READING),
	FIELD(result, bytes_moved, COUNT),
	FIELD(result, bytes_verified, COUNT),
	FIELD(result, operations, REAL),
	FIELD(result, bad_words, COUNT),
	FIELD(result, samples, COUNT),
	FIELD(result, seconds, REAL),
	FIELD_OF(result, gbps, OBJECT, spread),
	FIELD_OF(result, latency_ns, OBJECT, spread),
	FIELD_OF(result, tflops, OBJECT, spread),
	FIELD_OF(result, per_second, OBJECT, spread),
	FIELD(result, peak_gbps, REAL),
	FIELD(result, slot_gbps, REAL),
	FIELD(result, early_gbps, REAL),
	FIELD(result, late_gbps, REAL));

SCHEMA(skip,
	FIELD(skip, name, TEXT),
	FIELD(skip, reason, TEXT),
	FIELD(skip, asked_for, BOOL));

SCHEMA(fault,
	FIELD(fault, test, TEXT),
	FIELD(fault, pass, COUNT),
	FIELD_NAMED(fault, space, space),
	FIELD(fault, offset, HEX),
	FIELD(fault, expected, WORD),
	FIELD(fault, actual, WORD),
	FIELD(fault, sm, READING));

SCHEMA(bin,
	FIELD(bin, index, COUNT),
	FIELD(bin, count, COUNT));

SCHEMA(faults,
	FIELD(faults, bad_words, COUNT),
	FIELD_LIST(faults, first, fault),
	FIELD_LIST(faults, by_bit, bin),
	FIELD_LIST(faults, by_sm, bin));

const struct result *result_find(const result_list *results, const char *name)
{
	LIST_EACH(const struct result, result, *results)
		if (text_equal(result->name, name))
			return result;
	return NULL;
}

const struct result *result_with(const result_list *results, enum result_flag flag)
{
	LIST_EACH(const struct result, result, *results)
		if (result->flags & flag)
			return result;
	return NULL;
}

struct spread result_spread(const struct result *result)
{
	if (result->unit == UNIT_UNKNOWN)
		return (struct spread){NAN, NAN, NAN};
	return *(const struct spread *)((const char *)result + unit_table[result->unit].spread);
}

void result_set_spread(struct result *result, struct spread spread)
{
	*(struct spread *)((char *)result + unit_table[result->unit].spread) = spread;
}

struct spread result_gbps(const struct result *result)
{
	return result && result->unit == UNIT_GBPS ? result->gbps : (struct spread){NAN, NAN, NAN};
}

double result_share(const struct result *result)
{
	return 100 * result_gbps(result).median / fmax(result->peak_gbps, result->slot_gbps);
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

uint64_t bins_count(const bin_list *bins, uint64_t index)
{
	LIST_EACH(const struct bin, bin, *bins)
		if (bin->index == index)
			return bin->count;
	return 0;
}
