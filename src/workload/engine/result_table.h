/* A list of results being gathered: their totals, and the samples behind their medians. */
#ifndef WORKLOAD_ENGINE_RESULT_TABLE_H
#define WORKLOAD_ENGINE_RESULT_TABLE_H

#include "analysis/statistics/samples.h"

struct result_table {
	result_list *results;
	LIST_OF(struct sampler) samples; /* one for each result */
};

/* Adds the row if it is new. Both addresses hold until the next row is added. */
struct result *result_row(struct result_table *table, const char *name);
struct sampler *result_samples(struct result_table *table, const char *name);

void results_summarise(struct result_table *table);

#endif
