#include "workload/engine/result_table.h"

struct result *result_row(struct result_table *table, const char *name)
{
	LIST_EACH(struct result, row, *table->results)
		if (text_equal(row->name, name))
			return row;

	struct result *row = schema_init(&result_schema, LIST_ADD(*table->results));

	row->name = text_copy(name);
	row->seconds = 0;
	(void)LIST_ADD(table->samples);
	return row;
}

struct sampler *result_samples(struct result_table *table, const char *name)
{
	const struct result *row = result_row(table, name);

	return &table->samples.items[row - table->results->items];
}

void results_summarise(struct result_table *table)
{
	for (uint64_t i = 0; i < table->samples.count; i++) {
		const struct sampler *samples = &table->samples.items[i];
		struct result *row = &table->results->items[i];

		row->samples = samples->seen;
		result_set_spread(row, sampler_spread(samples));
		if (row->unit == UNIT_GBPS) {
			row->early_gbps = sampler_early(samples);
			row->late_gbps = sampler_late(samples);
		}
	}
}
