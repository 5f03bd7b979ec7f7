/* What a symptom calls for, where its code alone does not say. */
#include "analysis/health/counters.h"
#include "analysis/verdict.h"
#include "base/number.h"
#include "compare/summary.h"

/* A card is not returned for wrong data that the diagnosis has put down to something else. */
static enum action action_for_wrong_data(const struct symptom *symptom,
					 const struct gpu_record *gpu)
{
	const enum cause cause = diagnosed_cause(gpu);

	if (cause == CAUSE_HOST_LINK || cause == CAUSE_PEER_LINK)
		return ACTION_RESEAT;
	if (symptom->origin == ORIGIN_SOFTWARE)
		return ACTION_RECONFIGURE;
	if (symptom->origin == ORIGIN_UNKNOWN || cause == CAUSE_HOST_MEMORY)
		return ACTION_RETEST;
	return ACTION_RETURN;
}

static bool is_between_gpus(const struct gpu_record *gpu, enum code code)
{
	const struct note *note = notes_find(
		code_verdict(code) == VERDICT_WARN ? &gpu->warnings : &gpu->problems, code);

	return note && note->between_gpus;
}

static enum action action_for(const struct symptom *symptom, const struct gpu_record *gpu,
			      const struct counters *worst)
{
	const enum code code = symptom->code;

	if (code == CODE_WRONG_DATA)
		return action_for_wrong_data(symptom, gpu);
	if ((code == CODE_REMAP && is_beyond_repair(&gpu->health)) ||
	    (code == CODE_ECC && worst->sram_worn_out == ANSWER_YES))
		return ACTION_RETURN;
	/* In a run's own record, a missing GPU is one that fell off the bus. */
	if (code == CODE_MISSING || (code == CODE_GPU_FAULT && worst->recovery >= RECOVERY_DRAIN))
		return ACTION_RESET;
	if (!is_between_gpus(gpu, code) || code_verdict(code) == VERDICT_INCONCLUSIVE)
		return ACTION_NONE;
	return worst->fabric == FABRIC_MISCONFIGURED || worst->fabric == FABRIC_NOT_STARTED
		       ? ACTION_RECONFIGURE
		       : ACTION_RESEAT;
}

static bool is_state(enum code code, const struct counters *worst)
{
	switch (code) {
	case CODE_REMAP:
	case CODE_UNLICENSED:
	case CODE_LICENCE:
	case CODE_INFOROM:
	case CODE_POWER_LIMIT:
	case CODE_ECC_HISTORY:
		return true;
	case CODE_ECC:
		return or_zero(worst->ecc_uncorrected) > 0;
	case CODE_GPU_FAULT:
		return worst->recovery >= RECOVERY_DRAIN || worst->fabric > FABRIC_STARTING;
	default:
		return false;
	}
}

/* The memory clock does not reach the units of a multiprocessor. */
static bool is_overclock(const struct gpu_record *gpu)
{
	const bool is_of_multiprocessor = (gpu->arithmetic && gpu->arithmetic->wrong_words > 0) ||
					  (gpu->diagnosis && gpu->diagnosis->sm != UNKNOWN);

	return metric_table[CONDITION_MEMORY_OFFSET].read(gpu) > 0 && !is_of_multiprocessor;
}

void choose_remedy(struct symptom *symptom, const struct gpu_record *gpu)
{
	const struct counters worst = worst_counters(&gpu->health);

	symptom->action = action_for(symptom, gpu, &worst);
	symptom->is_state = is_state(symptom->code, &worst);
	if (symptom->code != CODE_WRONG_DATA)
		return;
	symptom->is_of_host = diagnosed_cause(gpu) == CAUSE_HOST_MEMORY;
	symptom->is_overclock = symptom->action == ACTION_RETURN && is_overclock(gpu);
}
