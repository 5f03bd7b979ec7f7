/* The arithmetic tests: how much was checked, and how the multiprocessors compare in speed. */
#include <inttypes.h>
#include <stdlib.h>

#include "report/sections/sections.h"

static void show_tests(struct document *document, const struct gpu_record *gpu)
{
	const struct column columns[] = {{"Test", COLUMN_NAME},
					 {"Operations verified", COLUMN_NUMBER},
					 {"Wrong", COLUMN_NUMBER}};
	struct table table = TABLE_OF(columns);

	LIST_EACH(const struct result, test, gpu->tests)
		if (!result_is_of_memory(test) && !result_is_of_path(test)) {
			table_add(&table, TONE_PLAIN, "%s\t%s", or_unknown(test->name),
				  large_count_label(test->operations).text);
			table_add(&table, test->bad_words > 0 ? TONE_BAD : TONE_PLAIN, "%" PRIu64,
				  test->bad_words);
		}
	show_table(document, &table);
}

static void show_speeds(struct document *document, const struct arithmetic *arithmetic)
{
	const uint64_t count = arithmetic->relative_times.count;
	struct chart chart = {
		.title = "Speed of each multiprocessor on the same work",
		.type = CHART_COLUMNS,
		.x = {"multiprocessor (SM)", SCALE_INDEXES, -0.5, real_of(count) - 0.5},
		.y = AXIS_FROM_ZERO("% of the median", SCALE_PLAIN),
	};

	for (uint64_t sm = 0; sm < count; sm++) {
		const double time = arithmetic->relative_times.items[sm];

		chart_point(&chart,
			    (struct point){(double)sm, 100 / time, NAN, NAN,
					   .tone = time > SLOW_SM_RATIO ? TONE_BAD : TONE_PLAIN});
	}
	show_chart(document, &chart);
}

void show_arithmetic(struct document *document, const struct gpu_record *gpu)
{
	if (!gpu_ran_arithmetic(gpu) || document->terse)
		return;
	show_heading(document, 3, "Arithmetic");
	show_tests(document, gpu);
	show_speeds(document, gpu->arithmetic);
}

static void show_work(struct document *document, const struct gpu_record *gpu, bool of_paths)
{
	const struct arithmetic *stats = of_paths ? gpu->datapath : gpu->arithmetic;
	char *names = NULL;

	if (!stats || stats->launches == 0)
		return;
	LIST_EACH(const struct result, test, gpu->tests)
		if (!result_is_of_memory(test) && !result_is_of_product(test) &&
		    result_is_of_path(test) == of_paths)
			text_append(&names, "%s%s%s", names ? ", " : ": ", or_unknown(test->name),
				    test->bad_words > 0 ? " (WRONG)" : "");
	show_fact(document, of_paths ? "Data paths" : "Arithmetic",
		  of_paths ? "datapath" : "compute", "%s %s on %s multiprocessors%s",
		  large_count_label(stats->operations).text,
		  of_paths ? "words moved" : "operations",
		  count_label(gpu->device.multiprocessors).text, text_or(names, ""));
	free(names);
}

void show_arithmetic_coverage(struct document *document, const struct gpu_record *gpu)
{
	show_work(document, gpu, false);
	show_work(document, gpu, true);
}

void show_generated(struct document *document, const struct gpu_record *gpu)
{
	const struct generated *generated = gpu->generated;

	if (!generated)
		return;

	char *reasons = discards_text(generated);

	show_fact(document, "Generated programs", "programs",
		  "%s run, %s checked by the CPU, %s discarded%s%s",
		  count_label(generated->run).text, count_label(generated->checked_by_cpu).text,
		  count_label(generated->discarded).text, reasons ? ": " : "",
		  text_or(reasons, ""));
	free(reasons);
}
