/* The verdicts of the run and of a GPU, with all else that went wrong, and what they covered. */
#include <stdlib.h>
#include <string.h>

#include "analysis/limits/limits.h"
#include "base/units.h"
#include "report/sections/sections.h"

/* Shows all notes but the one whose code the verdict has. */
static void show_notes(struct document *document, const char *name, const char *margin,
		       const note_list *notes, enum code printed)
{
	LIST_EACH(const struct note, note, *notes)
		if (note->code != printed || printed == CODE_NONE)
			show_fact(document, name, margin, "%s (%s)", or_unknown(note->reason),
				  or_unknown(code_names[note->code]));
}

/* The reason of a pass may already hold a remark, and skipped tests have their own section. */
static void show_remarks(struct document *document, const note_list *remarks, const char *reason)
{
	LIST_EACH(const struct note, remark, *remarks)
		if (remark->code != CODE_SKIPPED &&
		    !strstr(text_or(reason, ""), or_unknown(remark->reason)))
			show_fact(document, "Remark", "remark", "%s", or_unknown(remark->reason));
}

static void show_limits(struct document *document, const limit_list *limits)
{
	static const struct column columns[] = {{"limit", COLUMN_NAME, 24},
						{"measured", COLUMN_NUMBER, 12},
						{"outcome", COLUMN_NAME}};
	static const enum verdict verdicts[LIMIT_UNKNOWN + 1] = {[LIMIT_UNMEASURED] =
									 VERDICT_INCONCLUSIVE,
								 [LIMIT_MET] = VERDICT_PASS,
								 [LIMIT_BROKEN] = VERDICT_FAIL};
	struct table table = TABLE_OF(columns);

	LIST_EACH(const struct limit, limit, *limits) {
		table_add(&table, TONE_PLAIN, "%s\t%s", or_unknown(limit->text),
			  limit_measure_label(limit).text);
		table_add(&table, verdict_tone(verdicts[limit->outcome]), "%s",
			  limit_outcome_names[limit->outcome]);
	}
	if (limits->count > 0)
		show_gap(document);
	show_table(document, &table);
}

void show_run_notes(struct document *document, const struct record *record)
{
	show_gap(document);
	show_notes(document, "Also", "also", &record->problems, record->code);
	show_notes(document, "Warning", "warning", &record->warnings, record->code);
	show_remarks(document, &record->remarks, record->reason);
	LIST_EACH(char *const, uuid, record->unseen_gpus)
		show_fact(document, "Not tested", "not seen",
			  "%s is shown by NVML, but not by CUDA", *uuid);
}

void show_gpu_notes(struct document *document, const struct gpu_record *gpu)
{
	show_gap(document);
	show_notes(document, "Also", "also", &gpu->problems, gpu->code);
	show_notes(document, "Warning", "warning", &gpu->warnings, gpu->code);
	show_remarks(document, &gpu->remarks, gpu->reason);
	show_limits(document, &gpu->limits);
}

void show_gpu_problems(struct document *document, const struct gpu_record *gpu)
{
	show_notes(document, "Problem", "problem", &gpu->problems, CODE_NONE);
	show_notes(document, "Warning", "warning", &gpu->warnings, CODE_NONE);
	if (gpu->code != CODE_NONE)
		show_limits(document, &gpu->limits);
}

static void show_verdict(struct document *document, enum verdict verdict, enum code code,
			 const char *reason, bool of_gpu)
{
	/* `info` tests nothing, so its success must not look like a pass. */
	if (document->record->kind == KIND_DESCRIPTION && verdict == VERDICT_PASS) {
		if (!document->terse && !of_gpu)
			show_callout(document, (struct callout){TONE_MUTED, "NOT TESTED", reason});
		return;
	}

	text_list details = of_gpu ? (text_list){0} : summary_of(document->record);

	show_callout(document,
		     (struct callout){verdict_tone(verdict), verdict_label(verdict, code).text,
				      reason, .of_gpu = of_gpu, .details = details});
	texts_free(&details);
}

void show_tags(struct document *document, const struct record *record)
{
	if (record->simulated)
		show_callout(document,
			     (struct callout){TONE_MUTED, "SIMULATED",
					      "this run says nothing about any real GPU."});
	if (record->injected)
		show_callout(document, (struct callout){TONE_MUTED, "INJECTED",
							"this run made faults on purpose."});
}

void show_run_verdict(struct document *document, const struct record *record)
{
	if (record->doctor)
		return;
	show_verdict(document, record->verdict, record->code, record->reason, false);
	/* A terminal shows the tags under its title. */
	if (!document->terse)
		show_tags(document, record);
}

static bool have_same_problem(const struct gpu_record *a, const struct gpu_record *b)
{
	return a->code == b->code && !a->diagnosis == !b->diagnosis &&
	       (!a->diagnosis || a->diagnosis->cause == b->diagnosis->cause);
}

void show_shared_problem(struct document *document, const struct gpu_record *gpu, bool is_first)
{
	char *list = NULL;

	LIST_EACH(const struct gpu_record, other, document->record->gpus) {
		if (!have_same_problem(gpu, other))
			continue;
		if (other < gpu)
			return;
		append_gpu_index(&list, "", other->index);
	}
	show_fact(document, is_first ? "Found" : "Also", is_first ? "found" : "also",
		  "GPU %s: %s: %s", list, verdict_label(gpu->verdict, gpu->code).text,
		  gpu_problem(gpu));
	free(list);
}

/* The run's verdict names one problem, and the others have scrolled away by now. */
void show_other_problems(struct document *document, const struct record *record)
{
	const struct gpu_record *printed = gpu_of_verdict(record);

	if (!document->terse || record->gpus.count < 2 || record->doctor)
		return;
	LIST_EACH(const struct gpu_record, gpu, record->gpus)
		if (gpu->code != CODE_NONE && !(printed && have_same_problem(gpu, printed)))
			show_shared_problem(document, gpu, false);
}

void show_gpu_verdict(struct document *document, const struct gpu_record *gpu)
{
	const struct record *record = document->record;
	/* In a terminal this GPU is the last, and the run's verdict follows. */
	const bool is_shown_next = document->terse && gpu->verdict == VERDICT_FAIL &&
				   gpu == gpu_of_verdict(record) &&
				   strstr(or_unknown(record->reason), or_unknown(gpu->reason));

	if ((record->gpus.count > 1 && !is_shown_next) || gpu->code != record->code)
		show_verdict(document, gpu->verdict, gpu->code, gpu->reason, true);
}

void show_start(struct document *document, const struct record *record)
{
	/* Each side of a comparison has a driver of its own. */
	const char *driver = record->comparison ? NULL : record->driver.version;

	show_detail(document, "Started %s, took %s%s%s%s%s.", or_unknown(record->started),
		    time_label(record->seconds).text, record->level ? ", level " : "",
		    text_or(record->level, ""), driver ? ", driver " : "", text_or(driver, ""));
}

void show_skipped(struct document *document, const struct gpu_record *gpu)
{
	char *names = NULL;

	/* Neighbours with one reason share a line. */
	LIST_EACH(const struct skip, skip, gpu->skipped) {
		text_append_item(&names, ", ", "%s", or_unknown(skip->name));
		if (skip + 1 < gpu->skipped.items + gpu->skipped.count &&
		    text_equal(skip[1].reason, skip->reason))
			continue;

		const char *reason = or_unknown(skip->reason);
		const bool of_each =
			strcmp(names, or_unknown(skip->name)) != 0 && text_starts(reason, "it ");

		show_fact(document, "Skipped", "skipped", "%s: %s%s", names, of_each ? "each" : "",
			  of_each ? reason + strlen("it") : reason);
		text_set(&names, NULL);
	}
}
