/* The steps between idle and full load: their periods, and on how many GPUs they ran at once. */
#include <inttypes.h>
#include <math.h>

#include "base/number.h"
#include "report/sections/sections.h"

static struct label period_label(double seconds)
{
	return seconds < 1 ? real_label(1000 * seconds, 0, " ms") : real_label(seconds, 0, " s");
}

static void add_steps(struct load_steps *sum, const struct record *record, double period_seconds)
{
	LIST_EACH(const struct gpu_record, gpu, record->gpus) {
		const struct load_steps *own = load_steps_find(&gpu->load_steps, period_seconds);

		sum->steps += own ? own->steps : 0;
		sum->steps_on_time += own ? own->steps_on_time : 0;
	}
}

static void show_summary(struct document *document, const struct record *record)
{
	struct load_steps sum = {0};
	double shortest = NAN;
	double longest = NAN;
	uint64_t gpus = UINT64_MAX;

	LIST_EACH(const struct load_period, period, record->load_periods) {
		add_steps(&sum, record, period->period_seconds);
		shortest = fmin(shortest, period->period_seconds);
		longest = fmax(longest, period->period_seconds);
		gpus = smaller(gpus, period->gpus_at_once);
	}
	show_fact(document, "Load steps", "steps",
		  "periods of %s to %s, on %" PRIu64 " GPU%s; %" PRIu64 " of %" PRIu64
		  " load steps were on time",
		  period_label(shortest).text, period_label(longest).text, gpus,
		  gpus == 1 ? "" : "s at once", sum.steps_on_time, sum.steps);
}

/* A terminal has no heading for the steps, so those of a lone GPU stand under that GPU's. */
static bool stand_under_gpu(const struct document *document)
{
	return document->terse && document->record->gpus.count == 1;
}

void show_gpu_load_steps(struct document *document, const struct gpu_record *gpu)
{
	(void)gpu;
	if (document->record->load_periods.count > 0 && stand_under_gpu(document))
		show_summary(document, document->record);
}

void show_load_steps(struct document *document, const struct record *record)
{
	const struct column columns[] = {{"Period", COLUMN_NUMBER},
					 {"GPUs at once", COLUMN_NUMBER},
					 {"Steps of all GPUs", COLUMN_NUMBER},
					 {"On time", COLUMN_NUMBER}};
	struct table table = TABLE_OF(columns);

	if (record->load_periods.count == 0 || stand_under_gpu(document))
		return;
	if (!document->terse)
		show_heading(document, 2, "Load steps");
	show_summary(document, record);
	if (document->terse)
		return;
	LIST_EACH(const struct load_period, period, record->load_periods) {
		struct load_steps sum = {0};

		add_steps(&sum, record, period->period_seconds);
		table_add(&table, TONE_PLAIN, "%s\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64,
			  period_label(period->period_seconds).text, period->gpus_at_once,
			  sum.steps, sum.steps_on_time);
	}
	show_table(document, &table);
}
