/* The text format: what was tested, how fast, what was wrong, and the verdict last. */
#include "report/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/units.h"

void text_verdict(struct page *page, enum verdict verdict, enum code code)
{
	static const char *const colours[] = {[VERDICT_NONE] = "1",
					      [VERDICT_PASS] = "1;32",
					      [VERDICT_WARN] = "1;33",
					      [VERDICT_INCONCLUSIVE] = "1;35",
					      [VERDICT_FAIL] = "1;31"};

	if (page->colour)
		put(page, "\033[%sm", colours[verdict]);
	for (const char *letter = text_or(verdict_names[verdict], "unknown"); *letter; letter++)
		put(page, "%c", toupper((unsigned char)*letter));
	if (page->colour)
		put(page, "\033[0m");
	if (code != CODE_NONE)
		put(page, " (%s)", code_names[code]);
}

void text_item(struct page *page, const char *label, const char *format, ...)
{
	char *lead = text_format("  %-10s", label);
	va_list arguments;

	va_start(arguments, format);
	char *text = text_format_list(format, arguments);
	va_end(arguments);
	put_folded(page, lead, text);
	free(text);
	free(lead);
}

static void put_title(struct page *page, const struct record *record)
{
	put(page, "gpumemstress %s %s", text_or(record->tool_version, "n/a"),
	    text_or(record->command, ""));
	if (record->level)
		put(page, " (%s)", record->level);
	if (record->gpus.count > 0)
		put(page, ", driver %s", text_or(record->driver.version, "n/a"));
	if (record->repeat)
		put(page, ", seed 0x%" PRIx64, record->seed);
	put(page, "\n");
	if (record->simulated)
		put(page, "SIMULATED: this run says nothing about any real GPU.\n");
	if (record->injected)
		put(page, "INJECTED: this run made faults on purpose.\n");
}

static void put_memory(struct page *page, const struct gpu_record *gpu)
{
	const struct memory *memory = &gpu->memory;
	const double share = 100 * (double)memory->tested_bytes / (double)memory->total_bytes;

	/* Rounded down: 100% must mean all of it. */
	text_item(page, "memory", "%s tested of %s (%s)%s%s%s",
		  size_label(memory->tested_bytes).text, size_label(memory->total_bytes).text,
		  real_label(floor(share * 10) / 10, 1, "%").text,
		  gpu->device.ecc == ANSWER_YES ? ", ECC on" : "",
		  gpu->device.mig ? "; one MIG slice, not the whole card" : "",
		  tested_only_cache(gpu) ? "; so little may have stayed in L2, and not reached DRAM"
					 : "");
}

static void put_load(struct page *page, const struct gpu_record *gpu)
{
	const struct load *load = &gpu->health.load;

	text_item(page, "load", "%s; up to %s, memory %s; memory clock %s of %s",
		  time_label(gpu->load_seconds).text,
		  real_label(load->max_core_celsius, 0, " C").text,
		  real_label(load->max_memory_celsius, 0, " C").text,
		  real_label(load->memory_mhz, 0, "").text,
		  real_label(gpu->board.max_memory_mhz, 0, " MHz").text);
}

static void put_notes(struct page *page, const char *label, const note_list *notes, enum code told)
{
	LIST_EACH(const struct note, note, *notes)
		if (note->code != told)
			text_item(page, label, "%s (%s)", text_or(note->reason, ""),
				  text_or(code_names[note->code], "unknown"));
}

static void put_work(struct page *page, const struct gpu_record *gpu)
{
	/* A few tests are told by their operations; many need a row each. */
	const bool by_test = gpu->tests.count > 2;

	if (gpu->memory.tested_bytes > 0)
		put_memory(page, gpu);
	if (gpu->load_seconds > 0)
		put_load(page, gpu);
	if (gpu->probes)
		text_probes(page, gpu->probes);
	else if (gpu->repro)
		text_repro(page, gpu->repro);
	else
		text_results(page, by_test ? "test" : "", by_test ? &gpu->tests : &gpu->results);
	text_faults(page, gpu);
}

static void put_gpu(struct page *page, const struct record *record, const struct gpu_record *gpu)
{
	const bool stands_alone = record->gpus.count == 1 && gpu->code == record->code;

	put(page, "\nGPU %s  %s\n", count_label(gpu->index).text, text_or(gpu->name, "n/a"));
	text_item(page, "id", "%s, PCI %s", text_or(gpu->uuid, "n/a"), text_or(gpu->pci, "n/a"));
	if (text_equal(record->command, "info"))
		text_card(page, gpu);
	else
		put_work(page, gpu);
	if (gpu->warnings.count > 0 || gpu->problems.count > 1 || !stands_alone)
		put(page, "\n");
	put_notes(page, "also", &gpu->problems, gpu->code);
	put_notes(page, "warning", &gpu->warnings, gpu->code);
	if (!stands_alone && !(text_equal(record->command, "info") && gpu->code == CODE_NONE)) {
		put(page, "  ");
		text_verdict(page, gpu->verdict, gpu->code);
		put(page, ": %s\n", text_or(gpu->reason, ""));
	}
}

/* Eight healthy GPUs should not push the one bad one off the screen. */
static bool is_told_in_brief(const struct record *record, const struct gpu_record *gpu)
{
	return record->gpus.count > 1 && gpu->verdict == VERDICT_PASS && gpu->tests.count > 0 &&
	       !gpu->repro;
}

static void put_in_brief(struct page *page, const struct gpu_record *gpu)
{
	const struct result *verify = result_find(&gpu->results, "verify");

	put(page, "GPU %s  ", count_label(gpu->index).text);
	text_verdict(page, gpu->verdict, gpu->code);
	put(page, "  %s  %s  %s\n", text_or(gpu->name, "n/a"), text_or(gpu->pci, "n/a"),
	    text_or(gpu->uuid, "n/a"));
	put(page, "       %s of %s, %s, %s, %s", size_label(gpu->memory.tested_bytes).text,
	    size_label(gpu->memory.total_bytes).text, time_label(gpu->load_seconds).text,
	    real_label(gpu->health.load.max_core_celsius, 0, " C").text,
	    real_label(gpu->health.load.memory_mhz, 0, " MHz").text);
	if (verify)
		put(page, ", verify %s (%s)", real_label(verify->gbps.median, 0, " GB/s").text,
		    verify->reach == REACH_L2 ? "L2"
					      : real_label(result_share(verify), 0, "%").text);
	put(page, "\n");
}

static const char *longer_run(const struct record *record)
{
	if (text_equal(record->level, "quick") || text_equal(record->command, "repro"))
		return "gpumemstress check --level standard, then stress --duration 1h";
	if (text_equal(record->command, "check") ||
	    (text_equal(record->command, "stress") && record->seconds < 3000))
		return "gpumemstress stress --duration 1h";
	return NULL;
}

static void put_ending(struct page *page, const struct record *record)
{
	const bool passed = verdict_exit_status(record->verdict) == EXIT_PASS;

	if (!record_is_empty(record)) {
		put(page, "\n");
		put_notes(page, "also", &record->problems, record->code);
		put_notes(page, "warning", &record->warnings, record->code);
		LIST_EACH(char *const, uuid, record->unseen_gpus)
			text_item(page, "not seen", "%s is shown by NVML, but not by CUDA", *uuid);
	}
	if (passed && text_equal(record->command, "info"))
		return;
	text_verdict(page, record->verdict, record->code);
	put(page, ": %s\n", text_or(record->reason, ""));
	if (passed && longer_run(record))
		put(page, "Some faults need time and heat. If in doubt, go on with:\n  %s\n",
		    longer_run(record));
}

static void write_text(struct page *page, const struct record *record)
{
	bool follows_brief = false;

	if (!record_is_empty(record))
		put_title(page, record);
	if (record->gpus.count > 0 && text_equal(record->command, "info"))
		text_host(page, record);
	LIST_EACH(const struct gpu_record, gpu, record->gpus) {
		if (!is_told_in_brief(record, gpu))
			continue;
		put(page, "%s", follows_brief ? "" : "\n");
		put_in_brief(page, gpu);
		follows_brief = true;
	}
	LIST_EACH(const struct gpu_record, gpu, record->gpus)
		if (!is_told_in_brief(record, gpu))
			put_gpu(page, record, gpu);
	if (record->comparison)
		text_comparison(page, record);
	put_ending(page, record);
}

const struct format format_text = {"text", ".txt", write_text};
