/* The text format: what was tested, how fast, what was wrong, and the verdict last. */
#include <inttypes.h>

#include "report/sections/list.h"
#include "report/terminal.h"
#include "report/writers.h"

static void put_title(struct page *page, const struct record *record)
{
	put(page, "gpumemstress %s %s", or_unknown(record->tool_version),
	    text_or(record->command, ""));
	if (record->level)
		put(page, " (%s)", record->level);
	if (record->gpus.count > 0)
		put(page, ", driver %s", or_unknown(record->driver.version));
	if (record->repeat)
		put(page, ", seed 0x%" PRIx64, record->seed);
	put(page, "\n");
}

/* Eight healthy GPUs should not push the one bad one off the screen. */
static bool is_brief(const struct record *record, const struct gpu_record *gpu)
{
	if (gpu->verdict == VERDICT_FAIL || gpu->repro || gpu->probes)
		return false;
	return record->doctor || (record->gpus.count > 1 && record->kind == KIND_TEST &&
				  (gpu->tests.count > 0 || gpu->results.count == 0));
}

static void put_figures(struct page *page, const struct gpu_record *gpu)
{
	const struct result *verify = result_with(&gpu->results, RESULT_HEADLINE);

	put(page, "       %s of %s, %s, %s, %s", size_label(gpu->memory.tested_bytes).text,
	    size_label(gpu->memory.total_bytes).text, time_label(gpu->load_seconds).text,
	    real_label(gpu->health.load.max_core_celsius, 0, " C").text,
	    real_label(gpu->health.load.memory_mhz, 0, " MHz").text);
	if (verify)
		put(page, ", verify %s (%s)",
		    real_label(result_gbps(verify).median, 0, " GB/s").text,
		    verify->reach == REACH_L2 ? "L2"
					      : real_label(result_share(verify), 0, "%").text);
	put(page, "\n");
}

static void put_brief(struct document *document, const struct gpu_record *gpu)
{
	struct page *page = document->page;

	document_flush(document);
	put(page, "GPU %s  ", count_label(gpu->index).text);
	put_toned(page, verdict_tone(gpu->verdict), verdict_label(gpu->verdict, gpu->code).text);
	put(page, "  %s  %s\n", or_unknown(gpu->name), or_unknown(gpu->pci));
	if (gpu->load_seconds > 0)
		put_figures(page, gpu);
	show_gpu_problems(document, gpu);
}

static bool have_same_skips(const struct gpu_record *a, const struct gpu_record *b)
{
	bool same = a->skipped.count == b->skipped.count;

	for (uint64_t i = 0; same && i < a->skipped.count; i++)
		same = text_equal(a->skipped.items[i].name, b->skipped.items[i].name) &&
		       text_equal(a->skipped.items[i].reason, b->skipped.items[i].reason);
	return same;
}

/* Cards of one model skip the same tests, which are then listed once. */
static void put_briefs(struct document *document, const struct record *record)
{
	const struct gpu_record *first = NULL;
	bool same = true;

	LIST_EACH(const struct gpu_record, gpu, record->gpus)
		if (is_brief(record, gpu))
			same &= have_same_skips(first = first ? first : gpu, gpu);
	show_gap(document);
	LIST_EACH(const struct gpu_record, gpu, record->gpus) {
		if (!is_brief(record, gpu))
			continue;
		put_brief(document, gpu);
		if (!same)
			show_skipped(document, gpu);
	}
	if (first && same) {
		show_gap(document);
		show_skipped(document, first);
	}
}

/* What is wrong comes last, and last of all the GPU that the verdict names. */
static void put_gpus(struct document *document, const struct record *record)
{
	const struct gpu_record *worst =
		record->verdict == VERDICT_FAIL ? gpu_of_verdict(record) : NULL;

	put_briefs(document, record);
	LIST_EACH(const struct gpu_record, gpu, record->gpus)
		if (!is_brief(record, gpu) && gpu->verdict != VERDICT_FAIL)
			show_gpu(document, gpu);
	show_run_figures(document);
	LIST_EACH(const struct gpu_record, gpu, record->gpus)
		if (gpu->verdict == VERDICT_FAIL && gpu != worst)
			show_gpu(document, gpu);
	if (worst && worst->verdict == VERDICT_FAIL)
		show_gpu(document, worst);
}

void write_terminal(struct page *page, const struct record *record)
{
	struct document document = {page, &terminal, record, .terse = true};

	if (!record_is_empty(record)) {
		put_title(page, record);
		show_tags(&document, record);
	}
	if (record->gpus.count > 0 && record->kind == KIND_DESCRIPTION) {
		show_heading(&document, 2, "Host %s", or_unknown(record->host.name));
		show_host(&document, record);
	}
	put_gpus(&document, record);
	show_run_outcome(&document);
	document_flush(&document);
}
