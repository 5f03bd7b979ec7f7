/* What only the sub-runs of `drivers` hold: why a run failed, and a lone driver's results. */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/health/sharing.h"
#include "base/name_index.h"
#include "base/number.h"
#include "compare/interval.h"
#include "report/sections/sections.h"

enum { MOST_KERNELS = 10 };

static bool has_own_section(const struct gpu_record *gpu)
{
	return gpu->code == CODE_WRONG_DATA || gpu->code == CODE_MISCOMPILE;
}

/* For each driver and GPU, only the first failure of memory, probes and fuzz is shown. */
static bool is_first_failure(text_list *printed, const struct gpu_record *gpu)
{
	const struct label key = real_label(real_of(gpu->index), 0,
					    gpu->probes ? " probes"
					    : gpu->fuzz ? " fuzz"
							: "");

	if (!has_own_section(gpu) || texts_contain(printed, key.text))
		return false;
	texts_add(printed, "%s", key.text);
	return true;
}

void show_failed_subruns(struct document *document, const struct record *record,
			 gpu_section *show_why)
{
	uint64_t next = 0;

	if (!record->comparison)
		return;
	LIST_EACH(const struct side, side, record->comparison->sides) {
		const uint64_t end = smaller(next + side->runs, record->rounds.count);
		text_list printed = {0};

		for (; next < end; next++)
			LIST_EACH(const struct gpu_record, gpu, record->rounds.items[next].gpus) {
				if (!is_first_failure(&printed, gpu))
					continue;
				show_heading(document, 2, "GPU %s, %s with driver %s",
					     count_label(gpu->index).text,
					     or_unknown(record->rounds.items[next].command),
					     or_unknown(side->label));
				show_why(document, gpu);
			}
		texts_free(&printed);
	}
}

/* A sample is one run's median, as in a comparison. */
static void add_measured(struct table *table, const struct record *record,
			 const struct gpu_record *gpu, const struct result *wanted)
{
	value_list values = {0};

	LIST_EACH(const struct record, run, record->rounds) {
		const struct gpu_record *own = gpu_with_uuid(run, gpu->uuid);
		const struct result *result = own ? result_find(&own->results, wanted->name) : NULL;

		if (result && result->flags & RESULT_BENCHMARK && result_spread(result).median > 0)
			*LIST_ADD(values) = result_spread(result).median;
	}

	const struct estimate estimate = estimate_of(&values);

	table_add(table, TONE_PLAIN, "%s\t%s\t%s\t%s\t%s\t%" PRIu64, wanted->name,
		  estimate_label(estimate.value).text, estimate_label(estimate.min).text,
		  estimate_label(estimate.max).text, unit_table[wanted->unit].label,
		  estimate.samples);
	free(values.items);
}

struct kernel_time {
	const struct probe *kernel;
	value_list microseconds;
	struct estimate estimate;
};

typedef LIST_OF(struct kernel_time) kernel_times;

static struct kernel_time *time_of(kernel_times *times, const struct probe *kernel)
{
	LIST_EACH(struct kernel_time, time, *times)
		if (time->kernel->number == kernel->number)
			return time;

	struct kernel_time *time = LIST_ADD(*times);

	time->kernel = kernel;
	return time;
}

static int slowest_first(const void *left, const void *right)
{
	return ORDER_OF(((const struct kernel_time *)right)->estimate.value,
			((const struct kernel_time *)left)->estimate.value);
}

/* From the runs that a comparison would use. The caller frees the items. */
static kernel_times kernel_times_of(const struct record *record, const struct gpu_record *gpu)
{
	kernel_times times = {0};

	LIST_EACH(const struct record, run, record->rounds) {
		const struct gpu_record *own = gpu_with_uuid(run, gpu->uuid);

		if (!own || !program_of_gpu(own) || !own->complete || gpu_was_shared(own))
			continue;
		LIST_EACH(const struct probe, kernel, own->probes->kernels) {
			const double seconds = captured_seconds(kernel);
			value_list *values =
				seconds > 0 ? &time_of(&times, kernel)->microseconds : NULL;

			if (values)
				*LIST_ADD(*values) = seconds * 1e6;
		}
	}
	LIST_EACH(struct kernel_time, time, times) {
		time->estimate = estimate_of(&time->microseconds);
		free(time->microseconds.items);
	}
	LIST_SORT(times, slowest_first);
	return times;
}

static void show_kernel_times(struct document *document, const struct record *record,
			      const struct gpu_record *gpu)
{
	static const struct column columns[] = {{"Median, us", COLUMN_NUMBER, 12},
						{"Min", COLUMN_NUMBER, 9},
						{"Max", COLUMN_NUMBER, 9},
						{"Runs", COLUMN_NUMBER, 4},
						{"Kernel", COLUMN_PROSE}};
	struct table table = TABLE_OF(columns);
	const kernel_times times = kernel_times_of(record, gpu);
	const uint64_t shown = document->terse ? smaller(times.count, MOST_KERNELS) : times.count;

	if (!times.items)
		return;
	for (const struct kernel_time *time = times.items; time < times.items + shown; time++)
		table_add(&table, TONE_PLAIN, "%s\t%s\t%s\t%" PRIu64 "\t%s",
			  estimate_label(time->estimate.value).text,
			  estimate_label(time->estimate.min).text,
			  estimate_label(time->estimate.max).text, time->estimate.samples,
			  probe_title(time->kernel).text);
	show_gap(document);
	show_heading(document, 3, "Times of the program's kernels");
	show_table(document, &table);
	show_left_out(document, times.count, shown, "kernels");
	free(times.items);
}

static void show_measured_gpu(struct document *document, const struct record *record,
			      const struct gpu_record *gpu)
{
	static const struct column columns[] = {
		{"Result", .width = 17},   {"Median", COLUMN_NUMBER, 9},
		{"Min", COLUMN_NUMBER, 9}, {"Max", COLUMN_NUMBER, 9},
		{"Unit", .width = 7},	   {"Runs", COLUMN_NUMBER, 4}};
	struct table table = TABLE_OF(columns);
	struct name_index shown = {0};
	struct name_index probed = {0};
	const bool folds = record->rounds.items[0].gpus.count > 1;

	show_fold(document, folds, 2, "GPU %s%s%s", count_label(gpu->index).text,
		  separator(document), or_unknown(gpu->name));
	LIST_EACH(const struct record, run, record->rounds) {
		const struct gpu_record *own = gpu_with_uuid(run, gpu->uuid);

		if (!own)
			continue;
		if (own->probes &&
		    name_index_is_first(&probed, ran_user_code(own) ? "own" : "built-in") &&
		    !has_own_section(own)) {
			show_probes(document, own);
			show_known_bugs(document, own);
		}
		if (!has_own_section(own))
			show_fuzz(document, own);
		LIST_EACH(const struct result, result, own->results)
			if (result->name && result->flags & RESULT_BENCHMARK &&
			    name_index_is_first(&shown, result->name))
				add_measured(&table, record, gpu, result);
	}
	if (table.added > 0)
		show_heading(document, 3, "Results");
	show_table(document, &table);
	show_kernel_times(document, record, gpu);
	show_fold_end(document, folds);
	name_index_free(&probed);
	name_index_free(&shown);
}

void show_lone_driver(struct document *document, const struct record *record)
{
	if (record->comparison && record->comparison->sides.count == 1 && record->rounds.count > 0)
		LIST_EACH(const struct gpu_record, gpu, record->rounds.items[0].gpus)
			show_measured_gpu(document, record, gpu);
}
