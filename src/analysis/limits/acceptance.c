/* Applies the limits of --require to a record that has its verdict, which can only get worse. */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/limits/limits.h"

/* Points to the verdict of either a GPU or a run. */
struct verdict_ref {
	enum verdict *verdict;
	enum code *code;
	char **reason;
};
#define REF(owner) ((struct verdict_ref){&(owner)->verdict, &(owner)->code, &(owner)->reason})

/* Under --strict a warning's code has the verdict of a failure. */
static bool worsen(struct verdict_ref ref, enum code code, const char *place, const char *reason)
{
	if (code_verdict(code) < *ref.verdict || !code_outranks(code, *ref.code))
		return false;
	*ref.verdict = code_verdict(code);
	*ref.code = code;
	free(*ref.reason);
	*ref.reason = text_format("%s%s", place, reason);
	return true;
}

static void say_if_all_met(struct verdict_ref ref, const limit_list *limits)
{
	if (verdict_exit_status(*ref.verdict) != EXIT_PASS)
		return;
	if (limits->count == 1)
		text_append(ref.reason, "; met %s", limits->items[0].text);
	else
		text_append(ref.reason, "; met all %" PRIu64 " limits", limits->count);
}

/* Returns whether any limit was new to the GPU. */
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
		(void)worsen(REF(gpu), note->code, "", note->reason);
	}
	notes_free(&notes);
	if (gpu->limits.count > earlier)
		say_if_all_met(REF(gpu), limits);
	return gpu->limits.count > earlier;
}

static bool require_of_run(struct record *record, const limit_list *limits)
{
	bool any_new = false;

	LIST_EACH(struct gpu_record, gpu, record->gpus) {
		if (!require_of_gpu(gpu, limits))
			continue;
		any_new = true;

		char *place = text_format("GPU %" PRIu64 ": ", gpu->index);

		if (code_verdict(gpu->code) > VERDICT_WARN)
			(void)worsen(REF(record), gpu->code, place, text_or(gpu->reason, ""));
		free(place);
	}
	if (any_new)
		say_if_all_met(REF(record), limits);
	return any_new;
}

static bool has_benchmarks(const struct record *run)
{
	LIST_EACH(const struct gpu_record, gpu, run->gpus)
		if (result_with(&gpu->results, RESULT_BENCHMARK) && !user_kernel_of(gpu))
			return true;
	return false;
}

static void require_of_subruns(struct record *record, const limit_list *limits)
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
			(void)worsen(REF(record), run->code, place, run->reason);
		free(place);
	}
	if (!any_held && verdict_exit_status(record->verdict) == EXIT_PASS)
		(void)worsen(REF(record), CODE_NO_PROOF, "",
			     "the record has no figures of single GPUs, so the limits cannot be "
			     "checked");
	if (any_new)
		say_if_all_met(REF(record), limits);
}

void require_limits(struct record *record, const limit_list *limits)
{
	if (limits->count > 0 && record->gpus.count > 0)
		(void)require_of_run(record, limits);
	else if (limits->count > 0)
		require_of_subruns(record, limits);
}
