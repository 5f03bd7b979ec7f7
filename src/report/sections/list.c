#include "report/sections/list.h"

/* A page is read from the top and a terminal from the bottom, so each has its own order. */
enum part {
	PART_VERDICT,
	PART_ACTIONS,
	PART_NOTES,
	PART_CAUSE,
	PART_OPENING,
	PART_EVIDENCE,
	PART_FIGURES,
	PART_COUNT
};

static const enum part terminal_order[PART_COUNT] = {PART_ACTIONS, PART_OPENING,  PART_FIGURES,
						     PART_NOTES,   PART_EVIDENCE, PART_CAUSE,
						     PART_VERDICT};

static run_section show_subruns;

static const struct section {
	enum part part;
	run_section *of_run; /* one of these three */
	comparison_section *of_comparison;
	gpu_section *of_gpu;
} sections[] = {
	{PART_VERDICT, .of_run = show_other_problems},
	{PART_VERDICT, .of_run = show_run_verdict},
	{PART_VERDICT, .of_run = show_doctor},
	{PART_VERDICT, .of_run = show_next_run},
	{PART_ACTIONS, .of_comparison = show_clock_answer},
	{PART_ACTIONS, .of_comparison = show_actions},
	{PART_NOTES, .of_run = show_run_notes},
	{PART_OPENING, .of_run = show_start},
	{PART_OPENING, .of_comparison = show_sides},
	{PART_CAUSE, .of_comparison = show_findings},
	{PART_CAUSE, .of_comparison = show_fleet_findings},
	{PART_EVIDENCE, .of_run = show_subruns},
	{PART_FIGURES, .of_run = show_peer_links},
	{PART_FIGURES, .of_run = show_topology},
	{PART_FIGURES, .of_run = show_load_steps},
	{PART_FIGURES, .of_run = show_lone_driver},
	{PART_FIGURES, .of_comparison = show_pairs},
	{PART_FIGURES, .of_comparison = show_histories},
	{PART_FIGURES, .of_comparison = show_models},
	{PART_FIGURES, .of_comparison = show_clock_sweeps},
	{PART_FIGURES, .of_comparison = show_cards},

	{PART_VERDICT, .of_gpu = show_gpu_verdict},
	{PART_NOTES, .of_gpu = show_gpu_notes},
	{PART_OPENING, .of_gpu = show_coverage},
	{PART_OPENING, .of_gpu = show_arithmetic_coverage},
	{PART_OPENING, .of_gpu = show_generated},
	{PART_OPENING, .of_gpu = show_gpu_load_steps},
	{PART_OPENING, .of_gpu = show_skipped},
	{PART_CAUSE, .of_gpu = show_gpu_excerpts},
	{PART_CAUSE, .of_gpu = show_diagnosis},
	{PART_EVIDENCE, .of_gpu = show_probes},
	{PART_EVIDENCE, .of_gpu = show_replay_loop},
	{PART_EVIDENCE, .of_gpu = show_known_bugs},
	{PART_EVIDENCE, .of_gpu = show_fuzz},
	{PART_EVIDENCE, .of_gpu = show_repro},
	{PART_EVIDENCE, .of_gpu = show_wrong_words},
	{PART_FIGURES, .of_gpu = show_timeline},
	{PART_FIGURES, .of_gpu = show_results},
	{PART_FIGURES, .of_gpu = show_arithmetic},
	{PART_FIGURES, .of_gpu = show_card},
};

/* Shows the GPU's sections of this part, or the run's if `gpu` is NULL. */
static void show_part(struct document *document, enum part part, const struct gpu_record *gpu)
{
	const struct record *record = document->record;

	for (const struct section *at = sections; at < sections + ARRAY_LENGTH(sections); at++) {
		if (at->part != part)
			continue;
		if (gpu && at->of_gpu)
			at->of_gpu(document, gpu);
		else if (!gpu && at->of_run)
			at->of_run(document, record);
		else if (!gpu && at->of_comparison && record->comparison)
			at->of_comparison(document, record->comparison);
	}
}

/* Background is what a page shows last and a terminal first. */
static bool is_background(const struct document *document, enum part part)
{
	return part == PART_FIGURES ||
	       (document->terse && (part == PART_ACTIONS || part == PART_OPENING));
}

static void show_parts(struct document *document, const struct gpu_record *gpu, bool background)
{
	for (enum part i = 0; i < PART_COUNT; i++) {
		const enum part part = document->terse ? terminal_order[i] : i;

		if (is_background(document, part) == background)
			show_part(document, part, gpu);
	}
}

static void show_why(struct document *document, const struct gpu_record *gpu)
{
	show_part(document, document->terse ? PART_EVIDENCE : PART_CAUSE, gpu);
	show_part(document, document->terse ? PART_CAUSE : PART_EVIDENCE, gpu);
}

static void show_subruns(struct document *document, const struct record *record)
{
	if (record->doctor)
		show_doctor_evidence(document, record, show_why);
	else
		show_failed_subruns(document, record, show_why);
}

void show_run_outcome(struct document *document)
{
	show_parts(document, NULL, false);
}

void show_run_figures(struct document *document)
{
	show_parts(document, NULL, true);
}

void show_gpu(struct document *document, const struct gpu_record *gpu)
{
	const struct record *record = document->record;
	const bool is_one_of_many = record->gpus.count > 1;
	/* For a GPU that passed, the table of GPUs is enough. */
	const bool is_folded = is_one_of_many && gpu->verdict == VERDICT_PASS;
	const bool hides_figures =
		document->markup->fold && !is_folded &&
		(is_one_of_many || record->doctor || gpu->verdict == VERDICT_FAIL);

	show_fold(document, is_folded, 2, "GPU %s%s%s", count_label(gpu->index).text,
		  separator(document), or_unknown(gpu->name));
	show_parts(document, gpu, document->terse);
	if (hides_figures)
		show_fold(document, true, 3, "Figures, and the card's readings");
	show_parts(document, gpu, !document->terse);
	show_fold_end(document, is_folded || hides_figures);
}
