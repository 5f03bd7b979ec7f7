/* The figures under a page's verdict, which answer how hot and how fast. */
#include <stdlib.h>

#include "report/sections/sections.h"

enum { MOST_REGRESSIONS = 5 };

/* The fastest result of each stands for it. */
enum subject { OF_MEMORY, OF_HOST_LINK, OF_ARITHMETIC, SUBJECT_COUNT };

static enum subject subject_of(const struct result *result)
{
	if (result->unit == UNIT_TFLOPS)
		return OF_ARITHMETIC;
	if (result->unit != UNIT_GBPS || result->flags & (RESULT_SWEPT | RESULT_BOTH_WAYS))
		return SUBJECT_COUNT;
	if (result->reach == REACH_DRAM)
		return OF_MEMORY;
	return result->reach == REACH_LINK ? OF_HOST_LINK : SUBJECT_COUNT;
}

/* Reading stands for the memory even where writing is faster. */
static const struct result *best_result(const struct gpu_record *gpu, enum subject subject)
{
	const struct result *best = NULL;

	LIST_EACH(const struct result, result, gpu->results) {
		if (subject_of(result) != subject || !(result_spread(result).median > 0))
			continue;
		if (result->flags & RESULT_HEADLINE)
			return result;
		if (!best || result_spread(result).median > result_spread(best).median)
			best = result;
	}
	return best;
}

static void append_speed(char **text, const struct record *record, const struct result *result,
			 const char *subject)
{
	LIST_EACH(const struct gpu_record, gpu, record->gpus) {
		const struct result *other = result_find(&gpu->results, result->name);

		if (other && other->unit == result->unit &&
		    result_spread(other).median < result_spread(result).median)
			result = other;
	}
	text_append_item(text, "; ", "%s %s %s (%s", subject,
			 measure_label(result_spread(result).median, "").text,
			 unit_table[result->unit].label, or_unknown(result->name));
	if (!isnan(result_share(result)))
		text_append(text, ", %.0f%% of peak", result_share(result));
	text_append(text, ")");
}

static void add_speeds(text_list *lines, const struct record *record)
{
	static const char *const names[SUBJECT_COUNT] = {"memory", "host link", "arithmetic"};
	const struct gpu_record *first = record->gpus.items;
	const struct result *benchmark = result_with(&first->results, RESULT_BENCHMARK);
	char *text = NULL;

	for (enum subject subject = 0; subject < SUBJECT_COUNT; subject++)
		if (best_result(first, subject))
			append_speed(&text, record, best_result(first, subject), names[subject]);
	if (!text && benchmark && result_spread(benchmark).median > 0)
		append_speed(&text, record, benchmark, or_unknown(benchmark->group));
	if (text)
		texts_add(lines, "Speed%s: %s.",
			  record->gpus.count > 1 ? ", the lowest of any GPU" : "", text);
	free(text);
}

static void add_load(text_list *lines, const struct record *record)
{
	double seconds = 0, core = NAN, memory = NAN, watts = NAN, slowed = NAN;

	LIST_EACH(const struct gpu_record, gpu, record->gpus) {
		const struct load *load = &gpu->health.load;

		seconds = fmax(seconds, gpu->load_seconds);
		core = fmax(core, load->max_core_celsius);
		memory = fmax(memory, load->max_memory_celsius);
		watts = fmax(watts, load->max_watts);
		slowed = fmax(slowed, load->too_hot_seconds);
	}
	if (!(seconds > 0) || (isnan(core) && isnan(watts)))
		return;

	char *text = text_format("Under load for %s", time_label(seconds).text);

	if (!isnan(core))
		text_append(&text, "; up to %.0f °C", core);
	if (!isnan(memory))
		text_append(&text, "; memory up to %.0f °C", memory);
	if (!isnan(watts))
		text_append(&text, "; up to %.0f W", watts);
	if (!isnan(slowed))
		text_append(&text, "; %s by heat", slowed > 0 ? "throttled" : "never throttled");
	texts_add(lines, "%s.", text);
	free(text);
}

static int by_loss(const void *left, const void *right)
{
	const struct change *a = left;
	const struct change *b = right;

	return ORDER_OF(a->percent, b->percent);
}

/* The verdict names only the worst. A result that several GPUs lost is named once. */
static void add_regressions(text_list *lines, const struct comparison *comparison)
{
	change_list all = {0};
	text_list named = {0};
	char *text = NULL;

	LIST_EACH(const struct pair, pair, comparison->pairs)
		LIST_EACH(const struct change, change, pair->changes)
			if (change->regression && change->name)
				*LIST_ADD(all) = *change;
	LIST_SORT(all, by_loss);
	LIST_EACH(const struct change, change, all) {
		if (named.count == MOST_REGRESSIONS || texts_contain(&named, change->name))
			continue;
		texts_add(&named, "%s", change->name);
		text_append_item(&text, ", ", "%.60s %s", change->name,
				 change_label(change->percent).text);
	}
	if (named.count > 1)
		texts_add(lines, "The largest regressions: %s.", text);
	free(text);
	texts_free(&named);
	free(all.items);
}

text_list summary_of(const struct record *record)
{
	text_list lines = {0};
	bool has_wrong_data = false;

	if (record->comparison)
		add_regressions(&lines, record->comparison);
	if (record->gpus.count == 0 || record->gpus.items->probes || record->gpus.items->fuzz)
		return lines;
	LIST_EACH(const struct gpu_record, gpu, record->gpus)
		has_wrong_data |= gpu_has_wrong_data(gpu);
	/* The speed of wrong results is of no use, and stress does not measure speed alone. */
	if (!has_wrong_data && !record_is_stress(record))
		add_speeds(&lines, record);
	add_load(&lines, record);
	return lines;
}
