/* The doctor's checklist. Only a sub-run that finished can clear an item. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/cause/blame.h"
#include "analysis/cause/cause.h"
#include "analysis/cause/explain.h"
#include "analysis/compiler/replay_words.h"
#include "analysis/compiler/user_kernel.h"
#include "analysis/doctor/doctor.h"
#include "analysis/health/peer_rates.h"
#include "analysis/health/series.h"
#include "analysis/health/speed.h"
#include "base/number.h"
#include "base/units.h"

struct status {
	enum item_state state;
	char *detail; /* NULL if it is cleared */
};

enum stage stage_of_item(enum item_kind name)
{
	static const enum stage stages[ITEM_COUNT] = {
		STAGE_CHECK, STAGE_CHECK,  STAGE_CHECK,	 STAGE_CHECK,
		STAGE_LOAD,  STAGE_PROBES, STAGE_KERNEL,
	};

	return stages[name];
}

static const struct gpu_record *gpu_for_item(const struct record *record, enum item_kind name,
					     const struct gpu_record *gpu)
{
	const enum stage stage = stage_of_item(name);

	return stage == STAGE_CHECK ? checked_gpu(record, gpu) : gpu_in_stage(record, stage, gpu);
}

static void worsen(struct status *status, enum item_state state, const char *detail)
{
	if (state <= status->state)
		return;
	status->state = state;
	text_set(&status->detail, detail);
}

/* A wrong product says nothing against the memory, unless the experiments find a cause there. */
static bool memory_was_wrong(const struct gpu_record *gpu)
{
	if (only_products_failed(&gpu->inquiries))
		return cause_is_firm(cause_of(&gpu->inquiries, false));
	return gpu->faults.bad_words > 0 && (gpu->inquiries.count > 0 || !has_wrong_answers(gpu));
}

static enum item_kind item_of_wrong_data(const struct subrun_note *entry, enum culprit culprit)
{
	const struct gpu_record *gpu = entry->gpu;
	const enum stage stage = entry->run->stage;

	if (stage == STAGE_KERNEL)
		return gpu->faults.bad_words > 0 ? ITEM_LOAD : ITEM_KERNEL;
	if (stage == STAGE_PROBES || culprit == CULPRIT_DRIVER)
		return ITEM_COMPILER;
	if (culprit == CULPRIT_LINK || culprit == CULPRIT_HOST || gpu->faults.bad_words == 0)
		return ITEM_LINKS;
	if (stage == STAGE_LOAD)
		return ITEM_LOAD;
	return blame_of(gpu, entry->run->injected).is_by_memory_tests && memory_was_wrong(gpu)
		       ? ITEM_MEMORY
		       : ITEM_ARITHMETIC;
}

/* ITEM_COUNT for a note that only ended a sub-run early, or is reported elsewhere. */
static enum item_kind item_of(const struct subrun_note *entry, enum culprit culprit)
{
	const enum code code = entry->note->code;

	if (code == CODE_WRONG_DATA || code == CODE_MISCOMPILE)
		return item_of_wrong_data(entry, culprit);
	if (culprit == CULPRIT_DRIVER || code == CODE_BAD_KERNEL || code == CODE_UNDEFINED ||
	    (culprit && code == CODE_UNCLEAR))
		return entry->run->stage == STAGE_KERNEL ? ITEM_KERNEL : ITEM_COMPILER;
	if (code_verdict(code) == VERDICT_INCONCLUSIVE || code == CODE_KNOWN_MISCOMPILE)
		return ITEM_COUNT;
	if (code == CODE_SLOW && core_is_too_slow(entry->run, entry->gpu))
		return ITEM_ARITHMETIC;
	if (code == CODE_PARTIAL || code == CODE_SLOW)
		return ITEM_MEMORY;
	if (code == CODE_SLOW_SM)
		return ITEM_ARITHMETIC;
	return code == CODE_LINK || entry->note->between_gpus ? ITEM_LINKS : ITEM_HEALTH;
}

/* Each sub-run has figures of its own, and the checklist must quote those of the answer. */
static const char *warning_of(const struct record *record, const struct subrun_note *entry)
{
	LIST_EACH(const struct gpu_record, gpu, record->gpus)
		if (text_equal(gpu->uuid, entry->gpu->uuid) &&
		    notes_find(&gpu->warnings, entry->note->code))
			return notes_find(&gpu->warnings, entry->note->code)->reason;
	return entry->note->reason;
}

static void add_subrun_notes(struct status *status, const struct record *record,
			     enum item_kind name, const struct gpu_record *gpu)
{
	const subrun_note_list entries = subrun_notes_of(record, gpu);

	LIST_EACH(const struct subrun_note, entry, entries) {
		const enum culprit culprit = attribution_of(entry).culprit;
		const bool warns = code_verdict(entry->note->code) == VERDICT_WARN;

		if (item_of(entry, culprit) != name)
			continue;
		if (culprit)
			worsen(status, ITEM_FAILED, entry->note->reason);
		else if (warns)
			worsen(status, ITEM_WARNING, warning_of(record, entry));
	}
	free(entries.items);
}

/* A diagnosis names one cause, but other tests that failed must not show as cleared. */
static void add_other_failures(struct status *status, enum item_kind name,
			       const struct gpu_record *gpu)
{
	const bool in_memory = memory_was_wrong(gpu);
	const struct blame blame = blame_of(gpu, false);

	if (name == ITEM_MEMORY && in_memory && memory_fault_is_apart(&blame))
		worsen(status, ITEM_FAILED, cause_meaning(cause_of(&gpu->inquiries, false)));
	else if ((name == ITEM_MEMORY && in_memory) ||
		 (name == ITEM_ARITHMETIC && has_wrong_answers(gpu)))
		worsen(status, ITEM_PARTIAL, "wrong too, but the other fault may be the cause");
	else if (name == ITEM_LINKS && in_memory)
		worsen(status, ITEM_PARTIAL, "not judged, since the memory returns wrong data");
}

static void add_limitations(struct status *status, enum item_kind name,
			    const struct gpu_record *gpu)
{
	const struct note *unwatched = notes_find(&gpu->remarks, CODE_UNWATCHED);
	const struct note *no_proof = notes_find(&gpu->remarks, CODE_NO_PROOF);

	if (name == ITEM_HEALTH && unwatched)
		worsen(status, ITEM_PARTIAL, unwatched->reason);
	if (name == ITEM_MEMORY && tested_only_cache(gpu))
		worsen(status, ITEM_PARTIAL,
		       "so little was tested that it may have stayed in the L2 cache");
	if (name == ITEM_KERNEL && no_proof)
		worsen(status, ITEM_PARTIAL, no_proof->reason);
	LIST_EACH(const struct skip, skip, gpu->skipped)
		if (name == ITEM_LINKS && text_equal(skip->name, PEER_ROW))
			worsen(status, ITEM_PARTIAL, "not tested with the other GPUs");
}

static const char *why_unfinished(const struct gpu_record *gpu)
{
	LIST_EACH(const struct note, problem, gpu->problems)
		if (code_verdict(problem->code) == VERDICT_INCONCLUSIVE)
			return problem->reason;
	return gpu->complete ? NULL : "a fault cut the run short";
}

static const char *why_not_run(const struct record *record, enum item_kind name,
			       const struct gpu_record *gpu)
{
	if (name == ITEM_KERNEL && !record->doctor->kernel)
		return "to check your own code, add -- PROGRAM or --ptx FILE";
	return stage_is_due(record, stage_of_item(name), gpu) ? "the run ended first"
							      : "skipped after an earlier problem";
}

static bool has_used_host_link(const struct gpu_record *gpu)
{
	LIST_EACH(const struct result, test, gpu->tests)
		if (test->reach == REACH_LINK)
			return true;
	return false;
}

static bool was_begun(enum item_kind name, const struct gpu_record *gpu)
{
	if (name == ITEM_COMPILER || name == ITEM_KERNEL)
		return gpu->probes != NULL;
	if (name == ITEM_ARITHMETIC)
		return gpu_ran_arithmetic(gpu);
	if (name == ITEM_LINKS)
		return has_used_host_link(gpu);
	return gpu->tests.count > 0;
}

static struct status status_of(const struct record *record, enum item_kind name,
			       const struct gpu_record *gpu)
{
	const struct gpu_record *seen = gpu_for_item(record, name, gpu);
	struct status status = {ITEM_NOT_RUN};

	if (!seen) {
		status.detail = text_copy(why_not_run(record, name, gpu));
	} else if (!was_begun(name, seen)) {
		status.detail = text_copy(text_or(why_unfinished(seen), "none of its tests ran"));
	} else {
		status.state = ITEM_CLEARED;
		if (why_unfinished(seen))
			worsen(&status, ITEM_PARTIAL, why_unfinished(seen));
		/* Right probes do not explain why those programs went wrong. */
		if (name == ITEM_COMPILER && lacks_only_programs(checked_gpu(record, gpu)))
			worsen(&status, ITEM_PARTIAL, "most generated programs were discarded");
	}
	add_subrun_notes(&status, record, name, gpu);
	if (seen && status.state != ITEM_NOT_RUN) {
		if (stage_of_item(name) == STAGE_CHECK)
			add_other_failures(&status, name, seen);
		add_limitations(&status, name, seen);
	}
	return status;
}

/* The figures that a cleared item quotes, over all GPUs. */
struct totals {
	uint64_t tested;
	uint64_t memory;
	uint64_t sms;
	double celsius;
	double watts;
	const struct gpu_record *first;
};

static struct totals totals_of(const struct record *record, enum item_kind name)
{
	struct totals totals = {.celsius = NAN, .watts = NAN};

	LIST_EACH(const struct gpu_record, each, record->rounds.items[0].gpus) {
		const struct gpu_record *gpu = gpu_for_item(record, name, each);

		totals.first = totals.first ? totals.first : gpu;
		totals.tested += gpu->memory.tested_bytes;
		totals.memory += or_zero(gpu->memory.total_bytes);
		totals.sms += or_zero(gpu->device.multiprocessors);
		totals.celsius = fmax(totals.celsius, hottest_core(&gpu->health));
		totals.watts = fmax(totals.watts, gpu->health.load.max_watts);
	}
	return totals;
}

static char *load_summary(const struct record *load, const struct totals *totals)
{
	char *text = text_format("right for %s", time_label(shortest_load(load)).text);

	if (!isnan(totals->celsius))
		text_append(&text, ", at up to %.0f C", totals->celsius);
	if (!isnan(totals->watts))
		text_append(&text, ", drawing up to %.0f W", totals->watts);
	return text;
}

static char *what_cleared(const struct record *record, enum item_kind name)
{
	const struct totals totals = totals_of(record, name);
	const struct probe *own = user_kernel_of(totals.first);

	switch (name) {
	case ITEM_HEALTH:
		return text_copy("nothing wrong in the counters, sensors or Xid events");
	case ITEM_MEMORY:
		return text_format("every word right in %s of %s", size_label(totals.tested).text,
				   size_label(totals.memory).text);
	case ITEM_ARITHMETIC:
		return text_format("right on %" PRIu64 " multiprocessor%s%s", totals.sms,
				   plural(totals.sms),
				   totals.first->datapath ? ", and so are the data paths" : "");
	case ITEM_LINKS:
		return text_format("every word right to and from the host%s",
				   record->rounds.items[0].gpus.count > 1 ? " and each other" : "");
	case ITEM_LOAD:
		return load_summary(subrun_of(record, STAGE_LOAD), &totals);
	case ITEM_COMPILER:
		return text_format("our test kernels were compiled correctly%s",
				   record->doctor->known_miscompiles ? ", apart from the known bugs"
								     : "");
	default:
		if (program_of_gpu(totals.first))
			return captured_pass_reason(totals.first->probes);
		return own ? user_kernel_pass_reason(own) : NULL;
	}
}

/* What was not run on one GPU matters more than that another was cleared. */
static int rank_of(enum item_state state)
{
	return state == ITEM_CLEARED ? -1 : (int)state;
}

static struct item item_over_gpus(const struct record *record, enum item_kind name)
{
	const uint64_t count = record->rounds.items[0].gpus.count;
	struct status worst = {ITEM_CLEARED};
	uint64_t alike = 0;
	uint64_t cleared = 0;
	char *text = NULL;

	LIST_EACH(const struct gpu_record, gpu, record->rounds.items[0].gpus) {
		const struct status status = status_of(record, name, gpu);

		if (rank_of(status.state) > rank_of(worst.state)) {
			worst.state = status.state;
			text_set(&worst.detail, status.detail);
			text_set(&text, NULL);
			alike = 0;
		}
		if (status.state == worst.state)
			append_gpu_index(&text, "GPU ", gpu->index);
		alike += status.state == worst.state;
		cleared += status.state == ITEM_CLEARED;
		free(status.detail);
	}
	if (alike == count)
		text_set(&text, NULL);
	if (cleared == count)
		text = what_cleared(record, name);
	else
		text_append_item(&text, ": ", "%s", text_or(worst.detail, ""));
	free(worst.detail);
	return (struct item){
		name, worst.state == ITEM_NOT_RUN && cleared > 0 ? ITEM_PARTIAL : worst.state,
		text};
}

item_list checklist_of(const struct record *record)
{
	const bool has_gpus = record->rounds.count > 0 && record->rounds.items[0].gpus.count > 0;
	item_list items = {0};

	for (enum item_kind name = 0; name < ITEM_COUNT; name++)
		*LIST_ADD(items) = has_gpus ? item_over_gpus(record, name) : (struct item){name};
	return items;
}
