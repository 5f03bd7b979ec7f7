/* What a run left untested or unwatched. */
#include <math.h>
#include <stdlib.h>

#include "analysis/health/counters.h"
#include "analysis/verdict.h"
#include "base/number.h"
#include "base/units.h"

/* A desktop and its headroom leave a small card a third of its memory to test. */
enum { SMALLEST_PART = 4 };

/* From this generation on, cards remap rows where they retired pages. */
enum { FIRST_MAJOR_WITH_ROWS = 8 };

static void list_if(char **list, bool belongs, const char *item)
{
	if (belongs)
		text_append_item(list, ", ", "%s", item);
}

static bool remaps_rows(const struct gpu_record *gpu)
{
	return device_capability(&gpu->device) / 10 >= FIRST_MAJOR_WITH_ROWS;
}

static bool repairs_were_read(const struct gpu_record *gpu)
{
	const struct counters *after = &gpu->health.after;

	if (remaps_rows(gpu))
		return after->remap_pending != ANSWER_UNKNOWN &&
		       after->remap_failed != ANSWER_UNKNOWN;
	return after->retirement_pending != ANSWER_UNKNOWN && after->retired_pages != UNKNOWN;
}

/* ECC hides bad memory from the tests, so its counters must be readable. */
static void judge_ecc_watch(const struct gpu_record *gpu, char **unwatched, note_list *notes)
{
	const bool hides_repairs = gpu->device.mig || gpu->board.vgpu || gpu->board.paged;

	if (corrected_during(&gpu->health) == UNKNOWN ||
	    uncorrected_during(&gpu->health) == UNKNOWN)
		notes_add(notes, CODE_UNWATCHED,
			  "ECC is on, but its counters could not be read, so it may have hidden "
			  "errors; try nvidia-smi -q -d ECC");
	else if (!repairs_were_read(gpu) && !hides_repairs)
		notes_add(notes, CODE_UNWATCHED,
			  "ECC is on, but NVML did not say whether bad memory awaits repair; try "
			  "nvidia-smi -q");
	else
		list_if(unwatched, !repairs_were_read(gpu), "row remapping");
}

static bool flags_were_read(const struct gpu_record *gpu)
{
	const struct counters *after = &gpu->health.after;

	return after->recovery != RECOVERY_UNKNOWN &&
	       (!remaps_rows(gpu) || (after->repair_pending != ANSWER_UNKNOWN &&
				      after->sram_worn_out != ANSWER_UNKNOWN));
}

static bool link_was_read(const struct gpu_record *gpu)
{
	const struct health *health = &gpu->health;

	return health->load.link.generation != UNKNOWN && health->load.link.width != UNKNOWN &&
	       gpu->board.max_link.generation != UNKNOWN && gpu->board.max_link.width != UNKNOWN &&
	       health->before.link_replays != UNKNOWN && health->after.link_replays != UNKNOWN;
}

static void list_unread_sensors(const struct gpu_record *gpu, char **unwatched)
{
	const struct load *load = &gpu->health.load;

	list_if(unwatched, isnan(load->max_core_celsius), "temperature");
	/* Many cards have no such sensor, and then no limit for it. */
	list_if(unwatched,
		!isnan(load->max_core_celsius) && isnan(load->max_memory_celsius) &&
			!isnan(gpu->board.memory_limit_celsius),
		"memory temperature");
	list_if(unwatched, isnan(load->too_hot_seconds), "throttling");
	list_if(unwatched, !gpu->device.integrated && !link_was_read(gpu), "PCIe");
	list_if(unwatched, load->other_jobs == UNKNOWN, "other jobs");
}

static void judge_watch(struct gpu_record *gpu, note_list *notes)
{
	char *unwatched = NULL;

	list_if(&unwatched, gpu->health.xids_watched != ANSWER_YES, "Xids");
	list_if(&unwatched,
		or_zero(gpu->health.before.nvlinks_up) > 0 &&
			(gpu->health.before.nvlink_replays == UNKNOWN ||
			 gpu->health.after.nvlink_replays == UNKNOWN),
		"NVLink errors");
	list_if(&unwatched, gpu->board.vgpu && gpu->health.after.licensed == ANSWER_UNKNOWN,
		"licence");
	if (gpu->load_seconds > 0)
		list_unread_sensors(gpu, &unwatched);
	if (gpu->device.ecc == ANSWER_YES) {
		judge_ecc_watch(gpu, &unwatched, notes);
		list_if(&unwatched, !flags_were_read(gpu), "repair flags");
	}
	if (unwatched)
		notes_join(&gpu->remarks, CODE_UNWATCHED, "not watched: %s", unwatched);
	free(unwatched);
}

/* A test that uses little memory, such as a cache test, was chosen by name and is excused. */
static void judge_extent(struct gpu_record *gpu, note_list *notes)
{
	const struct memory *memory = &gpu->memory;
	const uint64_t taken = or_zero(memory->taken_bytes);

	if (memory->tested_bytes == 0)
		return;
	if (memory->taken_by_default && memory->tested_bytes >= taken / 2 &&
	    taken < or_zero(memory->total_bytes) / SMALLEST_PART)
		notes_add(notes, CODE_PARTIAL,
			  "only %s of %s could be allocated for the test; %s, or choose a size "
			  "with --memory",
			  size_label(taken).text, size_label(memory->total_bytes).text,
			  or_zero(memory->cache_bytes) > taken ? "drop the page cache"
							       : "close other programs");
	if (!gpu->device.mig)
		return;
	if (!gpu->chosen && memory->total_bytes < or_zero(memory->card_bytes) / SMALLEST_PART)
		notes_add(notes, CODE_PARTIAL,
			  "only one MIG slice was tested, with %s of the card's %s; name each "
			  "slice with --device",
			  size_label(memory->total_bytes).text,
			  size_label(memory->card_bytes).text);
	else
		notes_join(&gpu->remarks, CODE_PARTIAL, "one MIG slice of the card");
}

static void judge_skips(struct gpu_record *gpu, note_list *notes)
{
	char *names = NULL;

	LIST_EACH(const struct skip, skip, gpu->skipped) {
		const char *name = text_or(skip->name, "a test");

		list_if(&names, !skip->asked_for, name);
		if (skip->asked_for)
			notes_add(notes, CODE_SKIPPED, "%s was asked for, but %s", name,
				  text_or(skip->reason, "did not run"));
	}
	if (names)
		notes_join(&gpu->remarks, CODE_SKIPPED, "skipped: %s", names);
	free(names);
}

/* From Hopper on, an NVSwitch can copy one store to many GPUs and add up what they send. */
static bool has_multicast(const struct gpu_record *gpu)
{
	return gpu->board.nvlinks.end == NVLINK_TO_SWITCH && device_capability(&gpu->device) >= 90;
}

/* Where a part of the GPU was tested, a pass names what of that part no test reaches. */
static void name_untested_features(const struct record *record, struct gpu_record *gpu)
{
	const bool has_calculated = gpu_ran_arithmetic(gpu) || result_find(&gpu->results, GEMM_ROW);

	if (has_calculated && device_has_tcgen05(&gpu->device))
		notes_join(&gpu->remarks, CODE_SKIPPED,
			   "the tensor cores' tcgen05 instructions were not tested");
	if (any_link_touches(&record->links, gpu->index) && has_multicast(gpu))
		notes_join(&gpu->remarks, CODE_SKIPPED, "NVSwitch multicast was not tested");
}

void judge_coverage(const struct record *record, struct gpu_record *gpu, note_list *notes)
{
	/* The last readings come only at the end. */
	if (gpu->complete) {
		judge_watch(gpu, notes);
		judge_extent(gpu, notes);
	}
	judge_skips(gpu, notes);
	name_untested_features(record, gpu);
}
