/* The results: a table for each group and unit, and the rates against the peak and by size. */
#include <inttypes.h>

#include "report/sections/sections.h"

static void show_shares(struct document *document, const struct gpu_record *gpu)
{
	struct chart chart = {
		.title = "Bandwidth against the peak of the memory bus",
		.type = CHART_BARS,
		.x = AXIS_FROM_ZERO("GB/s: the median, and from lowest to highest", SCALE_PLAIN),
		.x_guide =
			chart_guide(gpu->peak_gbps, "peak", measure_label(gpu->peak_gbps, " GB/s")),
	};

	LIST_EACH(const struct result, result, gpu->results) {
		const struct spread gbps = result_gbps(result);
		struct point point = {
			.x = gbps.median, .low = gbps.min, .high = gbps.max, .name = result->name};

		text_fit(point.note.text, sizeof(point.note.text), "%s, %s",
			 measure_label(gbps.median, " GB/s").text,
			 real_label(result_share(result), 1, "%").text);
		if (result->reach == REACH_DRAM && !(result->flags & RESULT_SWEPT))
			chart_point(&chart, point);
	}
	show_chart(document, &chart);
}

static void show_sweep(struct document *document, const struct gpu_record *gpu)
{
	const uint64_t l2_bytes = gpu->device.l2_bytes;
	struct chart chart = {
		.title = "Bandwidth by the size of the working set",
		.type = CHART_MARKED_LINES,
		.x = AXIS_FITTED("working set", SCALE_SIZES),
		.y = AXIS_FROM_ZERO("GB/s", SCALE_PLAIN),
		.x_guide = chart_guide(real_of(l2_bytes), "L2", size_label(l2_bytes)),
		.y_guide = chart_guide(gpu->peak_gbps, "DRAM peak",
				       measure_label(gpu->peak_gbps, " GB/s")),
	};

	LIST_EACH(const struct result, result, gpu->results)
		if (result->flags & RESULT_SWEPT)
			chart_point(&chart, (struct point){real_of(result->working_set_bytes),
							   result_gbps(result).median,
							   result_gbps(result).min,
							   result_gbps(result).max});
	show_chart(document, &chart);
}

/* The share of the peak or, for a result without a peak, where its data was. */
static struct label peak_label(const struct result *result)
{
	const double share = result_share(result);

	if (isnan(share) && result->reach == REACH_L2)
		return (struct label){"in L2"};
	if (isnan(share) && result->reach == REACH_SHARED)
		return (struct label){"on chip"};
	if (result->reach == REACH_DRAM && result->unit != UNIT_GBPS)
		return (struct label){"in DRAM"};
	return real_label(share, 1, "%");
}

/* Small rates, such as a simulated GPU's, need a decimal to differ at all. */
static struct label figure_label(const struct document *document, double value)
{
	return document->terse ? real_label(value, value < 100, "") : measure_label(value, "");
}

static void add_row(const struct document *document, struct table *table,
		    const struct result *result)
{
	const struct spread spread = result_spread(result);

	table_add(table, TONE_PLAIN, "%s\t%s", or_unknown(result->name),
		  size_label(result->bytes_verified).text);
	if (result->bad_words > 0) {
		table_add(table, TONE_BAD, "  %" PRIu64 " WRONG WORD%s\t\t\t\t", result->bad_words,
			  result->bad_words == 1 ? "" : "S");
		return;
	}
	table_add(table, TONE_PLAIN, "%s\t%s\t%s\t%s", figure_label(document, spread.median).text,
		  figure_label(document, spread.min).text, figure_label(document, spread.max).text,
		  peak_label(result).text);
	table_add(table, TONE_MUTED, "%s", text_or(result->counted, ""));
}

/*
 * Memory rates are listed both by operation and by test, and a terminal has room for one list: by
 * operation for up to two tests, and by test for more.
 */
static bool is_detail(const struct gpu_record *gpu, const result_list *list,
		      const struct result *result)
{
	uint64_t memory_tests = 0;

	LIST_EACH(const struct result, test, gpu->tests)
		memory_tests += result_is_of_memory(test);
	/* The links have a section of their own. */
	if (result->reach == REACH_PEER)
		return true;
	return result_is_of_memory(result) &&
	       (list != (memory_tests > 2 ? &gpu->tests : &gpu->results) || gpu->repro ||
		gpu->probes);
}

static const char *title_of(const struct gpu_record *gpu, const result_list *list,
			    const struct result *result)
{
	return list == &gpu->tests ? "Test" : text_or(result->group, "");
}

/* Shows the table of a result's group and unit, if `first` is its first row. */
static void show_table_from(struct document *document, const struct gpu_record *gpu,
			    const result_list *list, const struct result *first)
{
	const struct unit_info *unit = &unit_table[first->unit];
	const bool is_not_memory = !result_is_of_memory(first);
	const struct column columns[] = {
		{title_of(gpu, list, first), COLUMN_NAME, 17},
		{"Verified", COLUMN_NUMBER, 10, .hidden = is_not_memory},
		{unit->label, COLUMN_NUMBER, 7},
		{"Min", COLUMN_NUMBER, 7},
		{"Max", COLUMN_NUMBER, 7},
		{first->unit == UNIT_GBPS ? "Of peak" : "", COLUMN_NUMBER, 8,
		 .hidden = is_not_memory},
		{unit->counts},
	};
	struct table table = TABLE_OF(columns);

	LIST_EACH(const struct result, result, *list) {
		if (result->unit != first->unit ||
		    (document->terse && is_detail(gpu, list, result)) ||
		    !text_equal(title_of(gpu, list, result), columns[0].title))
			continue;
		if (table.added == 0 && result != first)
			return;
		add_row(document, &table, result);
	}
	if (table.added > 0)
		show_gap(document);
	show_table(document, &table);
}

void show_results(struct document *document, const struct gpu_record *gpu)
{
	if (gpu->results.count > 0)
		show_heading(document, 3, "Results");
	show_shares(document, gpu);
	show_sweep(document, gpu);
	LIST_EACH(const struct result, result, gpu->results)
		show_table_from(document, gpu, &gpu->results, result);
	if (gpu->tests.count > 0 && gpu->memory.tested_bytes > 0)
		show_heading(document, 3, "Memory tests");
	LIST_EACH(const struct result, test, gpu->tests)
		if (result_is_of_memory(test))
			show_table_from(document, gpu, &gpu->tests, test);
}
