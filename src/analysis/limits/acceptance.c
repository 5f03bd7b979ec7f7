/* What limits make of a verdict that has been given. */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/limits/limits.h"

/* The verdict of a GPU or of a run, which have the same members. */
struct standing {
	enum verdict *verdict;
	enum code *code;
	char **reason;
};
#define STANDING(owner) ((struct standing){&(owner)->verdict, &(owner)->code, &(owner)->reason})

/* Under --strict a warning's code has the verdict of a failure. */
static bool worsen(struct standing standing, enum code code, const char *place, const char *reason)
{
	if (code_verdict(code) < *standing.verdict || !code_outranks(code, *standing.code))
		return false;
	*standing.verdict = code_verdict(code);
	*standing.code = code;
	free(*standing.reason);
	*standing.reason = text_format("%s%s", place, reason);
	return true;
}

static void say_if_all_met(struct standing standing, const limit_list *limits)
{
	if (verdict_exit_status(*standing.verdict) != EXIT_PASS)
		return;
	if (limits->count == 1)
		text_append(standing.reason, "; met %s", limits->items[0].text);
	else
		text_append(standing.reason, "; met all %" PRIu64 " limits", limits->count);
}

/* False if it had been held to them all before. */
static bool require_of_gpu(struct gpu_record *gpu, const limit_list *limits)
{
	const uint64_t earlier = gpu->limits.count;
	note_list notes = {0};
	uint64_t broken = 0;

	LIST_EACH(const struct limit, limit, *limits) {
		if (limit_find(&gpu->limits, limit->text))
			continue;
		limit_apply(gpu, limit, CODE_LIMIT, &notes);
		broken += gpu->limits.items[gpu->limits.count - 1].outcome == LIMIT_BROKEN;
	}
	LIST_EACH(struct note, note, notes) {
		if (note->code == CODE_LIMIT && broken > 1)
			text_append(&note->reason, ", and %" PRIu64 " more limit%s broken",
				    broken - 1, broken > 2 ? "s were" : " was");
		notes_add_copy(&gpu->problems, note);
		(void)worsen(STANDING(gpu), note->code, "", note->reason);
	}
	notes_free(&notes);
	if (gpu->limits.count > earlier)
		say_if_all_met(STANDING(gpu), limits);
	return gpu->limits.count > earlier;
}

/* Gives whether any limit was new to the record. */
static bool require_of_run(struct record *record, const limit_list *limits)
{
	bool any_new = false;

	LIST_EACH(struct gpu_record, gpu, record->gpus) {
		if (!require_of_gpu(gpu, limits))
			continue;
		any_new = true;

		char *place = text_format("GPU %" PRIu64 ": ", gpu->index);

		if (code_verdict(gpu->code) > VERDICT_WARN)
			(void)worsen(STANDING(record), gpu->code, place, text_or(gpu->reason, ""));
		free(place);
	}
	if (any_new)
		say_if_all_met(STANDING(record), limits);
	return any_new;
}

static bool has_benchmarks(const struct record *run)
{
	LIST_EACH(const struct gpu_record, gpu, run->gpus)
		if (result_with(&gpu->results, RESULT_BENCHMARK) && !user_kernel_of(gpu))
			return true;
	return false;
}

static void require_of_rounds(struct record *record, const limit_list *limits)
{
	bool any_held = false;
	bool any_new = false;

	LIST_EACH(struct record, run, record->rounds) {
		if (!has_benchmarks(run))
			continue;

		char *place = text_format("driver %s, ", text_or(run->driver.version, "?"));
		const enum code before = run->code;

		any_held = true;
		any_new |= require_of_run(run, limits);
		if (run->code != before)
			(void)worsen(STANDING(record), run->code, place, run->reason);
		free(place);
	}
	if (!any_held && verdict_exit_status(record->verdict) == EXIT_PASS)
		(void)worsen(STANDING(record), CODE_NO_PROOF, "",
			     "the record has no GPU's own figures to hold to the limits");
	if (any_new)
		say_if_all_met(STANDING(record), limits);
}

void require_limits(struct record *record, const limit_list *limits)
{
	if (limits->count > 0 && record->gpus.count > 0)
		(void)require_of_run(record, limits);
	else if (limits->count > 0)
		require_of_rounds(record, limits);
}
