#include "record/upgrade.h"

#include <stdlib.h>
#include <string.h>

static uint32_t flags_by_name(const char *name)
{
	if (text_equal(name, "verify"))
		return RESULT_HEADLINE | RESULT_STEADY;
	if (text_equal(name, "burn") || text_equal(name, "copy") || text_equal(name, "random"))
		return RESULT_STEADY;
	if (text_starts(name, "size-"))
		return RESULT_SWEPT;
	return text_starts(name, "duplex") ? RESULT_BOTH_WAYS : 0;
}

static void upgrade_gpu(struct gpu_record *gpu, bool is_benchmark)
{
	static const char lead[] = "To repeat this run: ";
	struct diagnosis *diagnosis = gpu->diagnosis;

	LIST_EACH(struct result, result, gpu->results) {
		result->flags = flags_by_name(result->name);
		result->flags = is_benchmark ? result->flags | RESULT_BENCHMARK
					     : result->flags & RESULT_HEADLINE;
		if (text_equal(result->group, "latency"))
			result->unit = UNIT_NANOSECONDS;
	}
	LIST_EACH(struct result, test, gpu->tests)
		test->flags = flags_by_name(test->name);
	if (diagnosis && diagnosis->advice.count > 0) {
		const char *last = diagnosis->advice.items[diagnosis->advice.count - 1];

		if (text_starts(last, lead))
			text_set(&diagnosis->repeat, last + strlen(lead));
	}
}

/* If the option was given several times, the last one counted. */
static void find_jit_level(struct record *record)
{
	static const char option[] = " --jit-opt ";

	for (const char *at = text_or(record->repeat, ""); (at = strstr(at, option));) {
		at += strlen(option);
		record->jit_level = strtoul(at, NULL, 0);
	}
}

void record_upgrade(struct record *record)
{
	const char *command = record->command;

	if (text_equal(command, "info"))
		record->kind = KIND_DESCRIPTION;
	else if (text_equal(command, "compare"))
		record->kind = KIND_COMPARISON;
	else if (text_equal(command, "repro") || text_equal(record->level, "quick"))
		record->untried = UNTRIED_TESTS_AND_HEAT;
	else if (text_equal(command, "check") || text_equal(command, "stress"))
		record->untried = UNTRIED_HEAT;
	find_jit_level(record);
	LIST_EACH(struct gpu_record, gpu, record->gpus)
		upgrade_gpu(gpu, text_equal(command, "bench"));
	LIST_EACH(struct record, subrun, record->rounds)
		record_upgrade(subrun);
}
