/* Follows one GPU through the doctor's sub-runs, and decides which are due. */
#include <math.h>
#include <stdlib.h>

#include "analysis/doctor/doctor.h"

const struct record *subrun_of(const struct record *record, enum stage stage)
{
	LIST_EACH(const struct record, run, record->rounds)
		if (run->stage == stage)
			return run;
	return NULL;
}

const struct gpu_record *gpu_in_stage(const struct record *record, enum stage stage,
				      const struct gpu_record *gpu)
{
	const struct record *run = subrun_of(record, stage);

	if (stage == STAGE_CHECK)
		return gpu;
	return run ? gpu_with_uuid(run, gpu->uuid) : NULL;
}

const struct gpu_record *checked_gpu(const struct record *record, const struct gpu_record *gpu)
{
	const struct gpu_record *again = gpu_in_stage(record, STAGE_UNOPTIMISED, gpu);

	return again ? again : gpu;
}

subrun_note_list subrun_notes_of(const struct record *record, const struct gpu_record *gpu)
{
	subrun_note_list all = {0};

	LIST_EACH(const struct record, run, record->rounds) {
		const struct gpu_record *seen = gpu_in_stage(record, run->stage, gpu);

		if (!seen)
			continue;

		const struct gpu_record *again = gpu_in_stage(record, STAGE_UNOPTIMISED, seen);
		const enum card_status card = run->stage == STAGE_CHECK && again
						      ? card_status_after_check(again)
						      : card_status_of(seen);

		LIST_EACH(const struct note, note, seen->problems)
			*LIST_ADD(all) = (struct subrun_note){run, seen, note, card};
		LIST_EACH(const struct note, note, seen->warnings)
			*LIST_ADD(all) = (struct subrun_note){run, seen, note, card};
	}
	return all;
}

/* A bad compiler, or a bad link to another GPU, leaves the card itself to be trusted. */
static bool is_in_doubt(const struct subrun_note *entry)
{
	const enum culprit culprit = attribution_of(entry).culprit;

	if (culprit == CULPRIT_LINK)
		return diagnosed_cause(entry->gpu) != CAUSE_PEER_LINK;
	return culprit != CULPRIT_NONE && culprit <= CULPRIT_UNKNOWN;
}

bool lacks_only_programs(const struct gpu_record *gpu)
{
	return gpu->generated && gpu->generated->discarded > gpu->generated->run &&
	       gpu->problems.count == 1 && gpu->problems.items[0].code == CODE_NO_PROOF;
}

/* Load could harm a card that has failed, and its results prove nothing about software. */
bool stage_is_due(const struct record *record, enum stage stage, const struct gpu_record *gpu)
{
	const struct gpu_record *checked = checked_gpu(record, gpu);
	const subrun_note_list entries = subrun_notes_of(record, gpu);
	bool is_due = gpu->uuid != NULL;

	LIST_EACH(const struct subrun_note, entry, entries)
		is_due &= entry->run->stage >= stage || !is_in_doubt(entry);
	free(entries.items);
	if (stage == STAGE_UNOPTIMISED)
		return is_due && diagnosed_cause(gpu) == CAUSE_COMPILER;
	if (stage == STAGE_KERNEL && !record->doctor->kernel)
		return false;
	return is_due && (checked->complete || lacks_only_programs(checked)) &&
	       checked->faults.bad_words == 0;
}

double shortest_load(const struct record *load)
{
	double seconds = NAN;

	LIST_EACH(const struct gpu_record, gpu, load->gpus)
		seconds = fmin(seconds, gpu->load_seconds);
	return seconds;
}
