#include "analysis/verdict.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/advice.h"
#include "analysis/cause/explain.h"
#include "analysis/cause/looped.h"
#include "analysis/cause/peer.h"
#include "analysis/compiler/controls.h"
#include "analysis/compiler/discards.h"
#include "analysis/health/heat.h"
#include "analysis/health/pcie.h"
#include "analysis/health/peer_rates.h"
#include "analysis/health/speed.h"
#include "analysis/limits/limits.h"
#include "base/units.h"

/* The warnings stay warnings under --strict; the other notes are all listed as problems. */
static void file_notes(const note_list *notes, note_list *problems, note_list *warnings)
{
	LIST_EACH(const struct note, note, *notes)
		notes_add_copy(code_verdict(note->code) == VERDICT_WARN ? warnings : problems,
			       note);
}

static enum verdict verdict_under(const struct policy *policy, enum code code)
{
	return policy->strict && code_verdict(code) == VERDICT_WARN ? VERDICT_FAIL
								    : code_verdict(code);
}

/* NULL for a pass. */
static const struct note *deciding_note(const note_list *problems, const note_list *warnings,
					const struct policy *policy)
{
	const struct note *problem = notes_worst(problems);
	const struct note *warning = notes_worst(warnings);

	if (problem && warning &&
	    verdict_under(policy, warning->code) > code_verdict(problem->code))
		return warning;
	return problem ? problem : warning;
}

static void judge_data(const struct record *record, struct gpu_record *gpu, note_list *notes)
{
	if (gpu->faults.bad_words == 0)
		return;

	gpu->diagnosis = diagnosis_of(record, gpu);

	char *count = count_of_faults(gpu);
	char *summary = diagnosis_summary(gpu->diagnosis);

	notes_add(notes, CODE_WRONG_DATA, "%s: %s", count, summary);
	free(summary);
	free(count);
}

/* The advice for wrong words in memory names an overclock itself. */
static void remark_on_overclock(struct gpu_record *gpu)
{
	char *words = overclock_words(gpu);

	if (words && gpu->faults.bad_words == 0)
		notes_join(&gpu->remarks, CODE_DRIFT, "overclocked: %s", words);
	free(words);
}

/* The reason of a pass includes all its remarks. */
static void add_remarks(char **reason, enum verdict verdict, const note_list *remarks)
{
	if (verdict_exit_status(verdict) == EXIT_PASS)
		LIST_EACH(const struct note, remark, *remarks)
			text_append(reason, "; %s", remark->reason);
}

void conclude_gpu(struct gpu_record *gpu, const struct policy *policy)
{
	const struct note *decisive = deciding_note(&gpu->problems, &gpu->warnings, policy);

	gpu->code = decisive ? decisive->code : CODE_NONE;
	gpu->verdict = verdict_under(policy, gpu->code);
	if (decisive)
		text_set(&gpu->reason, decisive->reason);
	else if (!gpu->reason)
		gpu->reason = what_was_tested(gpu, 1);
}

static void judge_gpu(const struct record *record, struct gpu_record *gpu,
		      const struct policy *policy)
{
	note_list notes = {0};

	judge_data(record, gpu, &notes);
	if (gpu->replay_loop)
		judge_replay_loop(record, gpu, &notes);
	if (!gpu->diagnosis)
		judge_peer_data(record, gpu, &notes);
	judge_card_check(gpu, &notes);
	if (gpu->generated)
		judge_discards(record, gpu, &notes);
	if (gpu->probes)
		judge_probes(record, gpu, &notes);
	if (gpu->known_bugs.count > 0)
		judge_known_bugs(record, gpu, &notes);
	if (gpu->fuzz)
		judge_fuzz(record, gpu, &notes);
	/* Describing a card is no test of it. */
	if (record->kind != KIND_DESCRIPTION) {
		remark_on_overclock(gpu);
		judge_coverage(record, gpu, &notes);
		judge_scope(record, gpu);
		judge_health(gpu, &notes);
		judge_xids(gpu, &notes);
		judge_pcie(record, gpu, &notes);
		judge_nvlinks(record, gpu, &notes);
		judge_speed(record, gpu, &notes);
		judge_peer_rates(record, gpu, &notes);
		require_bandwidth(gpu, policy->min_gbps, policy->min_percent, &notes);
	}
	if (!gpu->complete && gpu->problems.count == 0 && !gpu_has_wrong_data(gpu) &&
	    !notes_find(&notes, CODE_SKIPPED))
		notes_add(&notes, CODE_INTERRUPTED,
			  "the run had not finished when this report was saved");
	file_notes(&notes, &gpu->problems, &gpu->warnings);
	notes_free(&notes);
	fit_diagnosis(record, gpu);
	conclude_gpu(gpu, policy);
}

/* "GPU 1: why", or "GPU 1 (and 3, 4): why" where others have the same code. */
static void add_gpu_note(const struct record *record, const struct gpu_record *gpu,
			 note_list *notes)
{
	char *others = NULL;

	LIST_EACH(const struct gpu_record, other, record->gpus)
		if (other != gpu && other->code == gpu->code)
			append_gpu_index(&others, " (and ", other->index);
	notes_add(notes, gpu->code, "GPU %" PRIu64 "%s%s: %s", gpu->index, text_or(others, ""),
		  others ? ")" : "", gpu->reason);
	free(others);
}

static char *what_all_passed(const struct record *record)
{
	const struct gpu_record *first = record->gpus.items;
	const uint64_t count = record->gpus.count;

	if (count == 1)
		return text_copy(first->reason);
	/* A user's kernel, and a command without tests or benchmarks, have their own words. */
	if (ran_user_code(first) || (first->tests.count == 0 && first->results.count == 0))
		return text_format("%" PRIu64 " GPUs: %s", count, first->reason);
	return what_was_tested(first, count);
}

static bool has_remark(const struct gpu_record *gpu, const struct note *remark)
{
	const struct note *own = notes_find(&gpu->remarks, remark->code);

	return own && text_equal(own->reason, remark->reason);
}

char *shared_remark(const struct record *record, const struct note *remark)
{
	char *text = NULL;
	uint64_t count = 0;

	LIST_EACH(const struct gpu_record, gpu, record->gpus)
		if (has_remark(gpu, remark)) {
			append_gpu_index(&text, "GPU ", gpu->index);
			count++;
		}
	if (count == record->gpus.count)
		text_set(&text, NULL);
	text_append_item(&text, ": ", "%s", remark->reason);
	return text;
}

/* Only the first GPU that has a remark adds it. */
static void add_gpu_remark(struct record *record, const struct gpu_record *gpu,
			   const struct note *remark)
{
	for (const struct gpu_record *other = record->gpus.items; other < gpu; other++)
		if (has_remark(other, remark))
			return;

	char *text = shared_remark(record, remark);

	text_append(&record->reason, "; %s", text);
	free(text);
}

static void add_all_remarks(struct record *record)
{
	LIST_EACH(struct gpu_record, gpu, record->gpus) {
		add_remarks(&gpu->reason, gpu->verdict, &gpu->remarks);
		if (verdict_exit_status(record->verdict) == EXIT_PASS)
			LIST_EACH(const struct note, remark, gpu->remarks)
				add_gpu_remark(record, gpu, remark);
	}
	add_remarks(&record->reason, record->verdict, &record->remarks);
}

void conclude_run(struct record *record, const struct policy *policy)
{
	const bool came_to_its_end = record->complete;
	note_list notes = {0};
	note_list problems = {0};
	note_list warnings = {0};

	LIST_EACH(const struct note, note, record->problems)
		notes_add_copy(&notes, note);
	LIST_EACH(const struct note, note, record->warnings)
		notes_add_copy(&notes, note);
	record->complete &= !record_is_empty(record);
	if (record->comparison)
		judge_comparison(record, &notes);
	record->simulated = record_is_simulated(record);
	LIST_EACH(const struct gpu_record, gpu, record->gpus) {
		record->complete &= gpu->complete;
		if (gpu->code != CODE_NONE)
			add_gpu_note(record, gpu, &notes);
	}
	if (!came_to_its_end && record->problems.count == 0)
		notes_add(&notes, CODE_INTERRUPTED,
			  "the run had not finished when this report was saved");
	if (record_is_empty(record) && record->problems.count == 0 && came_to_its_end)
		notes_add(&notes, CODE_NO_GPU, "no GPU was tested");
	file_notes(&notes, &problems, &warnings);

	const struct note *decisive = deciding_note(&problems, &warnings, policy);

	record->code = decisive ? decisive->code : CODE_NONE;
	record->verdict = verdict_under(policy, record->code);
	if (decisive)
		text_set(&record->reason, decisive->reason);
	else if (!record->reason && record->gpus.count > 0)
		record->reason = what_all_passed(record);
	add_all_remarks(record);
	notes_free(&notes);
	notes_free(&problems);
	notes_free(&warnings);
}

void judge_record(struct record *record, const struct policy *policy)
{
	LIST_EACH(struct gpu_record, gpu, record->gpus)
		screen_rates(gpu);
	screen_links(record);
	LIST_EACH(struct gpu_record, gpu, record->gpus)
		add_peer_results(record, gpu);
	LIST_EACH(struct gpu_record, gpu, record->gpus)
		judge_gpu(record, gpu, policy);
	conclude_run(record, policy);
}
