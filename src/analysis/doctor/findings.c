/* Merges the attributed problems into findings, each with its next step, most urgent first. */
#include <stdlib.h>

#include "analysis/doctor/doctor.h"
#include "analysis/health/heat.h"

/* If any sub-run found any card too hot, no advice may add to that. */
const char *doctor_advice(const struct record *record, const char *general)
{
	const struct gpu_record *chosen = record->gpus.items;

	LIST_EACH(const struct record, run, record->rounds)
		LIST_EACH(const struct gpu_record, gpu, run->gpus)
			if (gpu_ran_too_hot(gpu))
				chosen = gpu;
	return chosen ? fitted_advice(record, chosen, general) : general;
}

/* All advice for a card is one step. For other culprits, the first sentence is the step. */
static char *next_step(const struct record *record, const struct subrun_note *entry,
		       struct attribution attribution)
{
	const struct diagnosis *diagnosis = entry->gpu->diagnosis;
	char *next = NULL;

	if (attribution.next || !diagnosis)
		return text_copy(doctor_advice(record, text_or(attribution.next, CARD_OR_DRIVER)));
	for (uint64_t i = 0; i + (diagnosis->repeat != NULL) < diagnosis->advice.count; i++)
		if (i == 0 || attribution.culprit == CULPRIT_CARD)
			text_append_item(&next, " ", "%s", diagnosis->advice.items[i]);
	return next;
}

/* Similar problems are one finding, however many GPUs and sub-runs had them. */
static struct doctor_finding *finding_like(struct doctor *doctor, const struct doctor_finding *like)
{
	LIST_EACH(struct doctor_finding, finding, doctor->findings)
		if (finding->culprit == like->culprit && finding->code == like->code &&
		    (finding->stage == STAGE_KERNEL) == (like->stage == STAGE_KERNEL) &&
		    (like->culprit == CULPRIT_DRIVER || text_equal(finding->next, like->next)))
			return finding;
	return NULL;
}

static void add_finding(const struct record *record, const struct subrun_note *entry)
{
	struct doctor *doctor = record->doctor;
	const struct attribution attribution = attribution_of(entry);
	struct doctor_finding met = {.culprit = attribution.culprit,
				     .certain = attribution.certain,
				     .stage = entry->run->stage,
				     .code = entry->note->code};

	if (attribution.culprit == CULPRIT_NONE)
		return;
	met.next = next_step(record, entry, attribution);

	struct doctor_finding *finding = finding_like(doctor, &met);

	if (finding) {
		free(met.next);
	} else {
		met.reason = text_copy(entry->note->reason);
		*(finding = LIST_ADD(doctor->findings)) = met;
	}
	if (finding->gpus.count == 0 ||
	    finding->gpus.items[finding->gpus.count - 1] != entry->gpu->index)
		*LIST_ADD(finding->gpus) = entry->gpu->index;
}

/* Among software faults, the user's kernel comes first, unless a compiler may have misled it. */
static int rank_of(const struct doctor_finding *finding)
{
	return finding->code == CODE_UNDEFINED && !finding->certain ? CULPRIT_COUNT
								    : (int)finding->culprit;
}

static int by_urgency(const void *left, const void *right)
{
	const struct doctor_finding *a = left;
	const struct doctor_finding *b = right;

	if (rank_of(a) != rank_of(b))
		return rank_of(a) - rank_of(b);
	if (a->culprit == CULPRIT_DRIVER && a->stage != b->stage)
		return (int)b->stage - (int)a->stage;
	if (a->certain != b->certain)
		return b->certain - a->certain;
	if (a->code != b->code || a->gpus.count == 0 || b->gpus.count == 0)
		return (int)a->code - (int)b->code;
	return ORDER_OF(a->gpus.items[0], b->gpus.items[0]);
}

static void add_machine_finding(struct doctor *doctor, const struct note *problem)
{
	const struct attribution attribution = attribution_of_machine(problem);

	*LIST_ADD(doctor->findings) = (struct doctor_finding){.culprit = attribution.culprit,
							      .certain = attribution.certain,
							      .stage = STAGE_CHECK,
							      .code = problem->code,
							      .reason = text_copy(problem->reason),
							      .next = text_copy(attribution.next)};
}

void list_findings(struct record *record)
{
	struct doctor *doctor = record->doctor;

	LIST_EACH(const struct note, problem, record->problems)
		if (code_verdict(problem->code) == VERDICT_FAIL)
			add_machine_finding(doctor, problem);
	if (record->rounds.count > 0)
		LIST_EACH(const struct gpu_record, gpu, record->rounds.items[0].gpus) {
			const subrun_note_list entries = subrun_notes_of(record, gpu);

			LIST_EACH(const struct subrun_note, entry, entries)
				add_finding(record, entry);
			free(entries.items);
		}
	LIST_SORT(doctor->findings, by_urgency);
}
