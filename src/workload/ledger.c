#include "workload/ledger.h"

#include <stdlib.h>

#include "base/number.h"

struct result *ledger_row(struct ledger *ledger, const char *name)
{
	LIST_EACH(struct result, row, *ledger->results)
		if (text_equal(row->name, name))
			return row;

	struct result *row = schema_init(&result_schema, LIST_ADD(*ledger->results));

	row->name = text_copy(name);
	row->seconds = 0;
	(void)LIST_ADD(ledger->samples);
	return row;
}

struct samples *ledger_samples(struct ledger *ledger, const char *name)
{
	const struct result *row = ledger_row(ledger, name);

	return &ledger->samples.items[row - ledger->results->items];
}

void ledger_summarise(struct ledger *ledger)
{
	for (uint64_t i = 0; i < ledger->samples.count; i++) {
		const struct samples *samples = &ledger->samples.items[i];
		struct result *row = &ledger->results->items[i];

		row->samples = larger(samples->gbps.seen, samples->latency_ns.seen);
		row->gbps = sampler_spread(&samples->gbps);
		row->latency_ns = sampler_spread(&samples->latency_ns);
		row->early_gbps = sampler_early(&samples->gbps);
		row->late_gbps = sampler_late(&samples->gbps);
	}
}

void ledger_free(struct ledger *ledger)
{
	free(ledger->samples.items);
	*ledger = (struct ledger){0};
}
