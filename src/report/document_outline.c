/* The order of the report: the verdict, the GPUs from worst to best, the machine. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "report/document.h"
#include "report/wording.h"

char *document_title(const struct record *record)
{
	/* A comparison of saved runs is not about the machine that made it. */
	const char *host = text_equal(record->command, "compare") ? NULL : record->host.name;

	return text_format("gpumemstress %s%s%s", text_or(record->command, "run"),
			   host ? " on " : "", text_or(host, ""));
}

/* "FAIL (wrong-data)". */
static struct label verdict_label(enum verdict verdict, enum code code)
{
	struct label label;

	if (code == CODE_NONE)
		text_fit(label.text, sizeof(label.text), "%s", verdict_word(verdict));
	else
		text_fit(label.text, sizeof(label.text), "%s (%s)", verdict_word(verdict),
			 code_names[code]);
	for (char *letter = label.text; isalpha((unsigned char)*letter); letter++)
		*letter = (char)toupper((unsigned char)*letter);
	return label;
}

static void show_verdict(const struct document *document, enum verdict verdict, enum code code,
			 const char *reason)
{
	document->markup->callout(document->page, verdict_tone(verdict),
				  verdict_label(verdict, code).text, or_unknown(reason));
}

static void add_notes(text_list *items, const char *label, const note_list *notes, enum code told)
{
	LIST_EACH(const struct note, note, *notes)
		if (note->code != told || note->code == CODE_NONE)
			texts_add(items, "%s (%s): %s", label, or_unknown(code_names[note->code]),
				  or_unknown(note->reason));
}

/* All but the one that the verdict has told. */
static void show_notes(const struct document *document, const note_list *problems,
		       const note_list *warnings, enum code told)
{
	text_list items = {0};

	add_notes(&items, "Also", problems, told);
	add_notes(&items, "Warning", warnings, told);
	show_list(document, &items);
	texts_free(&items);
}

static void show_opening(const struct document *document, const struct record *record)
{
	char *title = document_title(record);

	show_heading(document, 1, "%s", title);
	free(title);
	show_verdict(document, record->verdict, record->code, record->reason);
	if (run_is_simulated(record))
		document->markup->callout(document->page, TONE_MUTED, "SIMULATED",
					  "this run says nothing about any real GPU");
	if (record->injected)
		document->markup->callout(document->page, TONE_MUTED, "INJECTED",
					  "this run made faults on purpose");
	show_notes(document, &record->problems, &record->warnings, record->code);
	LIST_EACH(char *const, uuid, record->unseen_gpus)
		show_paragraph(document, "Not tested: %s is shown by NVML, but not by CUDA.",
			       *uuid);
	show_paragraph(document, "Started %s, took %s%s%s%s%s.", or_unknown(record->started),
		       time_label(record->seconds).text, record->level ? ", level " : "",
		       text_or(record->level, ""), record->driver.version ? ", driver " : "",
		       text_or(record->driver.version, ""));
}

static void show_overview(const struct document *document, const struct record *record)
{
	struct table table = {0};

	table_column(&table, COLUMN_NAME, "GPU");
	table_column(&table, COLUMN_NAME, "Verdict");
	table_column(&table, COLUMN_NAME, "Model");
	table_column(&table, COLUMN_CODE, "PCI");
	table_column(&table, COLUMN_NUMBER, "Tested");
	table_column(&table, COLUMN_NUMBER, "Wrong words");
	table_column(&table, COLUMN_NUMBER, "Verify GB/s");
	LIST_EACH(const struct gpu_record, gpu, record->gpus) {
		table_text(&table, count_label(gpu->index).text);
		table_cell(&table, verdict_tone(gpu->verdict), "%s",
			   verdict_label(gpu->verdict, gpu->code).text);
		table_text(&table, gpu->name);
		table_text(&table, gpu->pci);
		table_text(&table, size_label(gpu->memory.tested_bytes).text);
		table_text(&table, count_label(gpu->faults.bad_words).text);
		table_text(&table, measure_label(verify_rate(gpu), "").text);
	}
	show_table(document, &table);
}

static void show_coverage(const struct document *document, const struct gpu_record *gpu)
{
	const struct memory *memory = &gpu->memory;
	const double share = 100 * real_of(memory->tested_bytes) / real_of(memory->total_bytes);
	const bool in_cache = real_of(memory->tested_bytes) < 4 * real_of(gpu->device.l2_bytes);
	const struct load *load = &gpu->health.load;
	struct table facts = {0};

	/* Rounded down: 100% must mean all of it. */
	if (memory->tested_bytes > 0)
		table_fact(
			&facts, "Tested", "%s of %s (%s)%s%s",
			size_label(memory->tested_bytes).text, size_label(memory->total_bytes).text,
			real_label(floor(share * 10) / 10, 1, "%").text,
			gpu->device.mig ? "; one MIG slice, not the whole card" : "",
			in_cache ? "; so little may have stayed in L2, and not reached DRAM" : "");
	if (gpu->load_seconds > 0) {
		table_fact(&facts, "Load", "%s, %" PRIu64 " pass%s%s",
			   time_label(gpu->load_seconds).text, gpu->passes,
			   gpu->passes == 1 ? "" : "es", gpu->complete ? "" : "; not finished");
		table_fact(&facts, "Highest", "core %s, memory %s, %s",
			   real_label(load->max_core_celsius, 0, " °C").text,
			   real_label(load->max_memory_celsius, 0, " °C").text,
			   real_label(load->max_watts, 0, " W").text);
	}
	show_facts(document, &facts);
}

static void show_gpu(const struct document *document, const struct record *record,
		     const struct gpu_record *gpu)
{
	show_heading(document, 2, "GPU %s: %s", count_label(gpu->index).text,
		     or_unknown(gpu->name));
	if (record->gpus.count > 1 || gpu->code != record->code)
		show_verdict(document, gpu->verdict, gpu->code, gpu->reason);
	show_notes(document, &gpu->problems, &gpu->warnings, gpu->code);
	show_coverage(document, gpu);
	show_faults(document, gpu);
	if (gpu->probes)
		show_probes(document, gpu->probes);
	show_results(document, gpu);
	if (gpu->load_seconds > 0)
		show_timeline(document, gpu);
	show_card(document, gpu);
}

void document_write(const struct document *document, const struct record *record)
{
	show_opening(document, record);
	if (record->comparison)
		show_comparison(document, record->comparison);
	if (record->gpus.count > 1)
		show_overview(document, record);
	for (int verdict = VERDICT_FAIL; verdict >= VERDICT_NONE; verdict--)
		LIST_EACH(const struct gpu_record, gpu, record->gpus)
			if (gpu->verdict == (enum verdict)verdict)
				show_gpu(document, record, gpu);
	show_machine(document, record);
}
