#include "report/outline.h"

#include <stdlib.h>

#include "report/sections/list.h"

char *outline_title(const struct record *record)
{
	/* A comparison of saved runs is not about the machine that made it. */
	const char *host = record->kind == KIND_COMPARISON ? NULL : record->host.name;

	return text_format("gpumemstress %s%s%s", text_or(record->command, "run"),
			   host ? " on " : "", text_or(host, ""));
}

static bool tested_memory(const struct record *record)
{
	LIST_EACH(const struct gpu_record, gpu, record->gpus)
		if (gpu->memory.tested_bytes > 0 || wrong_words(gpu) > 0)
			return true;
	return false;
}

static void show_gpu_table(struct document *document, const struct record *record)
{
	const bool lacks_memory = !tested_memory(record);
	const struct column columns[] = {{"GPU"},
					 {"Verdict", .hidden = record->kind == KIND_DESCRIPTION &&
							       record->verdict == VERDICT_PASS},
					 {"Model"},
					 {"PCI", COLUMN_CODE},
					 {"Tested", COLUMN_NUMBER, .hidden = lacks_memory},
					 {"Wrong words", COLUMN_NUMBER, .hidden = lacks_memory},
					 {"Verify GB/s", COLUMN_NUMBER, .hidden = lacks_memory},
					 {"Max °C", COLUMN_NUMBER, .hidden = lacks_memory},
					 {"Max W", COLUMN_NUMBER, .hidden = lacks_memory}};
	struct table table = TABLE_OF(columns);

	LIST_EACH(const struct gpu_record, gpu, record->gpus) {
		table_add(&table, TONE_PLAIN, "%s", count_label(gpu->index).text);
		table_add(&table, verdict_tone(gpu->verdict), "%s",
			  verdict_label(gpu->verdict, gpu->code).text);
		table_add(&table, TONE_PLAIN, "%s\t%s\t%s\t%s\t%s", or_unknown(gpu->name),
			  or_unknown(gpu->pci), size_label(gpu->memory.tested_bytes).text,
			  count_label(wrong_words(gpu)).text,
			  measure_label(verify_rate(gpu), "").text);
		table_add(&table, TONE_PLAIN, "%s\t%s",
			  real_label(gpu->health.load.max_core_celsius, 0, "").text,
			  real_label(gpu->health.load.max_watts, 0, "").text);
	}
	show_table(document, &table);
}

static void show_command(struct document *document, const struct record *record)
{
	char *repeat = record->repeat;
	char *arguments = NULL;

	LIST_EACH(char *const, word, record->argv)
		text_append_item(&arguments, " ", "%s", *word);
	show_fact(document, "Program", NULL, "gpumemstress %s", or_unknown(record->tool_version));
	show_fact(document, "Started as", NULL, "%s", or_unknown(arguments));
	free(arguments);
	if (repeat) {
		show_paragraph(document, "To repeat this run, with the same data:");
		show_code(document, NULL, &(text_list){&repeat, 1});
	}
}

static void show_gpus(struct document *document, enum verdict verdict)
{
	LIST_EACH(const struct gpu_record, gpu, document->record->gpus)
		if (gpu->verdict == verdict)
			show_gpu(document, gpu);
}

void outline_write(struct page *page, const struct markup *markup, const struct record *record)
{
	struct document document = {page, markup, record};
	char *title = outline_title(record);
	/* A bug report or a claim needs it, and so does a description. */
	const bool folds_machine =
		record->verdict == VERDICT_PASS && record->kind != KIND_DESCRIPTION;

	show_heading(&document, 1, "%s", title);
	free(title);
	show_run_outcome(&document);
	if (record->gpus.count > 1)
		show_gpu_table(&document, record);
	for (int verdict = VERDICT_FAIL; verdict > VERDICT_PASS; verdict--)
		show_gpus(&document, (enum verdict)verdict);
	show_run_figures(&document);
	show_gpus(&document, VERDICT_PASS);
	show_gpus(&document, VERDICT_NONE);
	show_fold(&document, folds_machine, 2, "Machine and run");
	if (record->kind != KIND_COMPARISON)
		show_host(&document, record);
	show_command(&document, record);
	show_doctor_subruns(&document, record);
	show_fold_end(&document, folds_machine);
	document_flush(&document);
}
