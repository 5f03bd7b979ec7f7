/* Words the evidence for wrong arithmetic: which multiprocessors, units and operation failed. */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/cause/arithmetic.h"
#include "base/number.h"

enum { MOST_OPERANDS_SHOWN = 9 };

void explain_who_failed(const struct arithmetic *arithmetic, uint64_t sms, uint64_t sm,
			text_list *evidence)
{
	const uint64_t failing = arithmetic->failed_by_sm.count;
	const uint64_t launches = arithmetic->failed_launches - arithmetic->failed_alike;

	if (sm != UNKNOWN)
		texts_add(evidence,
			  "Multiprocessor %" PRIu64 " gave a wrong answer in %" PRIu64
			  " launches, and %" PRIu64 " of the other %" PRIu64
			  " never did, on the same work.",
			  sm, bins_count(&arithmetic->failed_by_sm, sm), sms - failing, sms - 1);
	else if (failing > 0 && arithmetic->confirmed_by_sm.count == 0)
		texts_add(evidence,
			  "The multiprocessors gave different answers to the same work in %" PRIu64
			  " launch%s, and the CPU could not tell which of them were wrong.",
			  launches, plural_es(launches));
	else if (failing > 0)
		texts_add(evidence,
			  "%" PRIu64 " of %" PRIu64
			  " multiprocessors gave a wrong answer, in %" PRIu64 " launch%s.",
			  failing, sms, launches, plural_es(launches));
	if (arithmetic->failed_alike > 0)
		texts_add(evidence,
			  "In %" PRIu64
			  " launch%s every multiprocessor gave the same wrong answer.",
			  arithmetic->failed_alike, plural_es(arithmetic->failed_alike));
	if (arithmetic->replays > 0)
		texts_add(evidence,
			  "With the same operands again, it failed %" PRIu64 " of %" PRIu64
			  " times.",
			  arithmetic->failed_replays, arithmetic->replays);
}

static void explain_operation(const struct wrong_operation *operation, text_list *evidence)
{
	const text_list *all = &operation->operands;
	char *operands = NULL;

	for (uint64_t i = 0; i < all->count && i < MOST_OPERANDS_SHOWN; i++)
		text_append(&operands, "%s%s", i == 0 ? " of " : ", ", all->items[i]);
	if (all->count > MOST_OPERANDS_SHOWN)
		text_append(&operands, " and %" PRIu64 " more", all->count - MOST_OPERANDS_SHOWN);
	if (operation->repeats > 1)
		text_append(&operands, ", summed %" PRIu64 " times,", operation->repeats);
	texts_add(evidence,
		  "The first wrong operation: in thread %" PRIu64 ", %s%s gave 0x%" PRIx64
		  ", not 0x%" PRIx64 ".",
		  operation->thread, text_or(operation->instruction, "?"), text_or(operands, ""),
		  operation->actual, operation->expected);
	free(operands);
}

static void explain_units(const struct arithmetic *arithmetic, text_list *evidence)
{
	bool failed[SM_UNIT_COUNT] = {0};
	bool tried[SM_UNIT_COUNT] = {0};
	char *lists[2] = {NULL, NULL};

	LIST_EACH(const struct sm_unit_trial, trial, arithmetic->trials) {
		tried[trial->unit] |= trial->launches > 0;
		failed[trial->unit] |= trial->failed > 0;
	}
	for (enum sm_unit unit = SM_UNIT_INT; unit < SM_UNIT_COUNT; unit++)
		if (tried[unit])
			text_append_item(&lists[failed[unit]], ", ", "%s", sm_unit_names[unit]);
	if (lists[false] || lists[true])
		texts_add(evidence,
			  "Of the kinds of arithmetic, tried there one by one, these failed: %s; "
			  "these passed: %s.",
			  text_or(lists[true], "none"), text_or(lists[false], "none"));
	free(lists[false]);
	free(lists[true]);
}

void explain_miscalculation(const struct gpu_record *gpu, const struct blame *blame,
			    text_list *evidence)
{
	const struct arithmetic *arithmetic = gpu->arithmetic;

	explain_who_failed(arithmetic, gpu->device.multiprocessors, blame->sm, evidence);
	if (blame->cause == CAUSE_REGISTER_FILE)
		texts_add(evidence,
			  "Only thread %" PRIu64 " lost values in its registers, in %" PRIu64
			  " of %" PRIu64 " launches.",
			  blame->trial->only_thread, blame->trial->failed, blame->trial->launches);
	else if (blame->sm != UNKNOWN && blame->sm == arithmetic->examined_sm)
		explain_units(arithmetic, evidence);
	if (blame->trial && blame->trial->operation)
		explain_operation(blame->trial->operation, evidence);
	explain_other_level(arithmetic, evidence);
}

void explain_other_level(const struct arithmetic *arithmetic, text_list *evidence)
{
	if (arithmetic->other_launches > 0)
		texts_add(evidence,
			  "Compiled at JIT level %" PRIu64 ", it failed %" PRIu64 " of %" PRIu64
			  " times.",
			  arithmetic->other_jit_level, arithmetic->other_failed,
			  arithmetic->other_launches);
	if (arithmetic->failed_again == ANSWER_NO)
		texts_add(evidence,
			  "It was also right when loaded again at the first level, so the "
			  "memory that held its code may be bad.");
}
