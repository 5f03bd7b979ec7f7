/* The rates: against the peak, as tables, and over the size of the working set. */
#include <inttypes.h>

#include "report/document.h"
#include "report/wording.h"

static bool is_latency(const struct result *result)
{
	return !isnan(result->latency_ns.median);
}

static void show_shares(const struct document *document, const struct gpu_record *gpu)
{
	struct chart chart = {
		.title = "Bandwidth against the peak of the memory bus",
		.shape = SHAPE_BARS,
		.x = AXIS_FROM_ZERO("GB/s: the median, and from lowest to highest", SCALE_PLAIN),
		.x_rule =
			chart_rule(gpu->peak_gbps, "peak", measure_label(gpu->peak_gbps, " GB/s")),
	};

	LIST_EACH(const struct result, result, gpu->results) {
		const struct spread *gbps = &result->gbps;
		struct point point = {gbps->median, 0, gbps->min, gbps->max, result->name};

		text_fit(point.note.text, sizeof(point.note.text), "%s, %s",
			 measure_label(gbps->median, " GB/s").text,
			 real_label(result_share(result), 1, "%").text);
		if (result->reach == REACH_DRAM && !result_is_swept(result) && !is_latency(result))
			chart_point(&chart, point);
	}
	show_chart(document, &chart);
}

static void show_sweep(const struct document *document, const struct gpu_record *gpu)
{
	const uint64_t l2_bytes = gpu->device.l2_bytes;
	struct chart chart = {
		.title = "Bandwidth by the size of the working set",
		.shape = SHAPE_MARKED_LINES,
		.x = AXIS_FITTED("working set", SCALE_SIZES),
		.y = AXIS_FROM_ZERO("GB/s", SCALE_PLAIN),
		.x_rule = chart_rule(real_of(l2_bytes), "L2", size_label(l2_bytes)),
		.y_rule = chart_rule(gpu->peak_gbps, "DRAM peak",
				     measure_label(gpu->peak_gbps, " GB/s")),
	};

	LIST_EACH(const struct result, result, gpu->results)
		if (result_is_swept(result))
			chart_point(&chart, (struct point){real_of(result->working_set_bytes),
							   result->gbps.median, result->gbps.min,
							   result->gbps.max});
	show_chart(document, &chart);
}

/* A rate's share of its peak or, where it has none, what it measures. */
static const char *reach_label(enum reach reach)
{
	static const char *const labels[REACH_LINK + 1] = {
		[REACH_L2] = "in L2", [REACH_SHARED] = "on chip"};

	return labels[reach];
}

static void add_row(struct table *table, const struct result *result)
{
	const struct spread *spread = is_latency(result) ? &result->latency_ns : &result->gbps;
	const double share = result_share(result);

	table_text(table, result->name);
	table_text(table, size_label(result->bytes_verified).text);
	table_cell(table, result->bad_words > 0 ? TONE_BAD : TONE_PLAIN, "%" PRIu64,
		   result->bad_words);
	table_text(table, measure_label(spread->median, is_latency(result) ? " ns" : " GB/s").text);
	table_text(table, measure_label(spread->min, "").text);
	table_text(table, measure_label(spread->max, "").text);
	table_text(table,
		   isnan(share) ? reach_label(result->reach) : real_label(share, 1, "%").text);
	table_cell(table, TONE_MUTED, "%s", text_or(result->counted, ""));
}

static void show_rows(const struct document *document, const char *title,
		      const result_list *results, bool swept)
{
	static const char *const figures[] = {"Verified", "Wrong", "Median",
					      "Min",	  "Max",   "Of peak"};
	struct table table = {0};

	table_column(&table, COLUMN_NAME, title);
	for (size_t i = 0; i < ARRAY_LENGTH(figures); i++)
		table_column(&table, COLUMN_NUMBER, figures[i]);
	table_column(&table, COLUMN_NAME, "Bytes counted");
	LIST_EACH(const struct result, result, *results)
		if (result_is_swept(result) == swept)
			add_row(&table, result);
	show_table(document, &table);
}

void show_results(const struct document *document, const struct gpu_record *gpu)
{
	if (gpu->results.count > 0) {
		show_heading(document, 3, "Bandwidth");
		show_shares(document, gpu);
		show_rows(document, "Result", &gpu->results, false);
		show_sweep(document, gpu);
		show_rows(document, "Size sweep", &gpu->results, true);
	}
	if (gpu->tests.count > 0) {
		show_heading(document, 3, "Memory tests");
		show_rows(document, "Test", &gpu->tests, false);
	}
}
