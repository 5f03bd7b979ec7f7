/* The doctor's verdict and its answer. */
#include "analysis/doctor/doctor.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/health/heat.h"

/* Every driver has known miscompiles, so they are only mentioned. */
static void add_notes(note_list *notes, const note_list *more)
{
	LIST_EACH(const struct note, note, *more)
		if (note->code != CODE_KNOWN_MISCOMPILE)
			notes_add_copy(notes, note);
}

/* The GPU's entry in the sub-run with its worst problem, or else in the load sub-run. */
static const struct gpu_record *clearest_entry(const struct record *record,
					       const struct gpu_record *gpu)
{
	const struct gpu_record *loaded = gpu_in_stage(record, STAGE_LOAD, gpu);
	const subrun_note_list entries = subrun_notes_of(record, gpu);
	const struct subrun_note *worst = NULL;

	LIST_EACH(const struct subrun_note, entry, entries) {
		const enum culprit culprit = attribution_of(entry).culprit;

		if (culprit && (!worst || code_outranks(entry->note->code, worst->note->code) ||
				(entry->note->code == worst->note->code &&
				 culprit < attribution_of(worst).culprit)))
			worst = entry;
	}
	gpu = worst ? worst->gpu : loaded && loaded->complete ? loaded : gpu;
	free(entries.items);
	return gpu;
}

static char *reason_for_pass(const struct record *record, const struct gpu_record *checked,
			     uint64_t count)
{
	char *reason = what_was_tested(checked, count);

	text_append(&reason, ", also under load, and right code for the probes%s%s",
		    record->doctor->kernel ? "; nothing was found in your kernel" : "",
		    record->doctor->replays ? "s" : "");
	return reason;
}

static void add_gpu(struct record *record, const struct gpu_record *first,
		    const struct policy *policy)
{
	struct gpu_record *gpu = schema_init(&gpu_record_schema, LIST_ADD(record->gpus));

	schema_copy(&gpu_record_schema, gpu, clearest_entry(record, first));
	gpu->chosen = first->chosen;
	for (enum stage stage = STAGE_CHECK; stage < STAGE_COUNT; stage++) {
		const struct gpu_record *seen = gpu_in_stage(record, stage, first);

		if (seen) {
			add_notes(&gpu->problems, &seen->problems);
			add_notes(&gpu->warnings, &seen->warnings);
			add_notes(&gpu->remarks, &seen->remarks);
		}
		gpu->complete &= seen ? seen->complete : !stage_is_due(record, stage, first);
	}
	/* A GPU that passed what it was given has not passed what it missed. */
	if (!gpu->complete && gpu->problems.count == 0)
		notes_add(&gpu->problems,
			  notes_find(&record->problems, CODE_DEADLINE) ? CODE_DEADLINE
								       : CODE_INTERRUPTED,
			  "the run ended before all of its checks were done");
	free(gpu->reason);
	gpu->reason = reason_for_pass(record, first, 1);
	conclude_gpu(gpu, policy);
}

/* Copies the sub-runs' results to the top level, where any other record has them. */
static void merge_subruns(struct record *record, const struct policy *policy)
{
	static const char *const machine[] = {RUN_KEY(driver), RUN_KEY(unseen_gpus),
					      RUN_KEY(topology), NULL};
	static const char *const links[] = {RUN_KEY(links), NULL};
	const struct record *linked = record->rounds.items;

	record->seconds = 0;
	LIST_EACH(struct record, run, record->rounds) {
		if (run->verdict == VERDICT_NONE)
			judge_record(run, &(struct policy){.min_gbps = NAN, .min_percent = NAN});
		add_notes(&record->problems, &run->problems);
		add_notes(&record->warnings, &run->warnings);
		add_notes(&record->remarks, &run->remarks);
		record->seconds += run->seconds;
		if (!any_link_has_bad_words(&linked->links) && run->links.count > 0 &&
		    (any_link_has_bad_words(&run->links) || linked->links.count == 0))
			linked = run;
	}
	schema_copy_some(&record_schema, record, record->rounds.items, machine);
	schema_copy_some(&record_schema, record, linked, links);
	LIST_EACH(const struct gpu_record, gpu, record->rounds.items[0].gpus)
		add_gpu(record, gpu, policy);
	if (record->gpus.count > 0)
		record->reason = reason_for_pass(record, record->rounds.items[0].gpus.items,
						 record->gpus.count);
}

static char *blame(const struct doctor_finding *finding)
{
	static const char *const subjects[CULPRIT_COUNT] = {
		[CULPRIT_HOST] = "The host's RAM",
		[CULPRIT_CARD] = "The card",
		[CULPRIT_LINK] = "A link",
		[CULPRIT_SETUP] = "The machine's set-up",
		[CULPRIT_KERNEL] = "Your kernel",
		[CULPRIT_DRIVER] = "The driver's compiler",
		[CULPRIT_TOOLKIT] = "The toolkit's compiler, ptxas,",
	};

	if (finding->culprit == CULPRIT_UNKNOWN)
		return text_copy(
			"Something is wrong, but the evidence does not say whose fault it is");
	return text_format("%s is %sat fault", subjects[finding->culprit],
			   finding->certain ? "" : "probably ");
}

static char *answer_text(const struct record *record)
{
	const struct doctor *doctor = record->doctor;

	if (doctor->findings.items)
		return blame(doctor->findings.items);
	if (record->verdict == VERDICT_INCONCLUSIVE)
		return text_copy("There is no answer, since not all checks could finish");
	if (record->verdict != VERDICT_PASS)
		return text_copy("Nothing gave a wrong result, but there is a warning");
	if (doctor->known_miscompiles)
		return text_format("No fault was found in the card%s%s%s. The driver has known "
				   "compiler bugs%s",
				   plural(record->gpus.count),
				   doctor->kernel ? " or your kernel" : "",
				   doctor->replays ? "s" : "",
				   doctor->kernel ? ", but none showed in your code"
						  : ", and your code was not checked for them");
	return text_format("No fault was found in the card%s%s the driver%s%s",
			   plural(record->gpus.count), doctor->kernel ? "," : " or",
			   doctor->kernel ? " or your kernel" : "", doctor->replays ? "s" : "");
}

static const char *step_without_findings(const struct record *record)
{
	static const char *const steps[CODE_COUNT] = {
		[CODE_BUSY] = "Stop the other job and run doctor again, or give --memory to test "
			      "beside it.",
		[CODE_DEADLINE] = "Run doctor with a longer --timeout, or a shorter --duration.",
		[CODE_INTERRUPTED] = "Run doctor again, and let it finish.",
		[CODE_NO_MEMORY] = "Close other programs, or ask for less memory.",
		[CODE_DRIVER_ERROR] =
			/* NOLINTNEXTLINE(bugprone-suspicious-missing-comma): it is one sentence. */
		"Look for Xid lines in the kernel log (dmesg), reboot, and run "
		"doctor again; then try another driver.",
		[CODE_THERMAL] = "Check the card's cooling and power supply, and run doctor again.",
		[CODE_LINK] = "Reseat the card and any bridge, remove any riser, and run doctor "
			      "again.",
		[CODE_POWER_LIMIT] =
			"Raise the limit with nvidia-smi -pl, unless it was lowered on purpose.",
		[CODE_INFOROM] = "Have the card's vendor rewrite its InfoROM.",
		[CODE_LICENCE] = RENEW_LICENCE,
		[CODE_ECC_CORRECTED] = WATCH_ECC,
	};

	if (steps[record->code])
		return doctor_advice(record, steps[record->code]);
	if (record->verdict != VERDICT_PASS)
		return "Deal with what was found, and run doctor again.";
	LIST_EACH(const struct gpu_record, gpu, record->gpus)
		if (gpu_is_overclocked(gpu) == ANSWER_YES)
			return "If a program of yours goes wrong, first try it at stock clocks: an "
			       "overclock that passes here can still fail in other work.";
	if (!record->doctor->kernel)
		return "If a program of yours still goes wrong, run gpumemstress doctor -- "
		       "PROGRAM, or give one kernel with --ptx.";
	if (record->doctor->load_seconds < LONG_LOAD_SECONDS)
		return "If your program still goes wrong, give doctor the inputs on which it does, "
		       "and --duration 1h.";
	return "If your program still goes wrong, run all of it under compute-sanitizer.";
}

static void give_answer(struct record *record)
{
	struct doctor *doctor = record->doctor;
	const struct doctor_finding *first = doctor->findings.items;
	char *answer = answer_text(record);

	doctor->culprit = first ? first->culprit : CULPRIT_NONE;
	doctor->certain = first && first->certain;
	doctor->answer = text_format("%s.", answer);
	doctor->next = text_copy(first ? first->next : step_without_findings(record));
	/* One-line formats show only the reason, so it names the culprit too. */
	if (first) {
		char *place = doctor_finding_place(first);

		free(record->reason);
		record->reason = text_format("%c%s: %s%s%s", tolower((unsigned char)answer[0]),
					     answer + 1, text_or(place, ""), place ? ": " : "",
					     text_or(first->reason, ""));
		free(place);
	}
	free(answer);
}

static void mention_known_miscompiles(struct record *record)
{
	const struct record *run = subrun_of(record, STAGE_PROBES);

	for (uint64_t i = 0; run && i < run->gpus.count && !record->doctor->known_miscompiles;
	     i++) {
		const struct note *note =
			notes_find(&run->gpus.items[i].warnings, CODE_KNOWN_MISCOMPILE);

		if (note && note->reason && note->reason[0])
			record->doctor->known_miscompiles = text_format(
				"%c%s. Each affects only kernels with a particular sequence of "
				"instructions; gpumemstress probe lists them.",
				toupper((unsigned char)note->reason[0]), note->reason + 1);
	}
}

void judge_doctor(struct record *record, const struct policy *policy)
{
	if (record->rounds.count > 0)
		merge_subruns(record, policy);
	conclude_run(record, policy);
	mention_known_miscompiles(record);
	record->doctor->checklist = checklist_of(record);
	list_findings(record);
	if (record->gpus.count > 0)
		list_gaps(record);
	give_answer(record);
}
