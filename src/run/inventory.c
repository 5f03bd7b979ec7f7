/* Whether all GPUs are there: by CUDA, by NVML, and by what the user expects. */
#include <inttypes.h>

#include "analysis/verdict.h"
#include "run/children.h"
#include "run/selection.h"

static bool cuda_shows(const struct record *record, const char *card_uuid)
{
	LIST_EACH(const struct gpu_record, gpu, record->gpus)
		if (text_equal(gpu->device.card_uuid, card_uuid))
			return true;
	return false;
}

/* A card that NVML cannot open is lost, unless it is one that CUDA shows and NVML does not. */
static uint64_t count_lost(struct run_state *run)
{
	uint64_t silent = run->silent_cards;

	LIST_EACH(struct gpu_record, gpu, run->record->gpus) {
		if (silent == 0 || texts_contain(&run->card_uuids, gpu->device.card_uuid))
			continue;
		notes_add(&gpu->warnings, CODE_UNWATCHED,
			  "NVML counts the card but cannot open it, so nothing of its health was "
			  "read; try nvidia-smi");
		silent--;
	}
	return run->lost_cards + silent;
}

static void compare_with_nvml(struct run_state *run, bool cuda_answered, bool wants_all)
{
	struct record *record = run->record;
	const uint64_t lost = cuda_answered ? count_lost(run) : run->lost_cards;

	LIST_EACH(char *const, uuid, run->card_uuids)
		if (cuda_answered && !cuda_shows(record, *uuid))
			texts_add(&record->unseen_gpus, "%s", *uuid);
	if (lost > 0 && wants_all)
		notes_add(&record->problems, CODE_MISSING,
			  "the driver has lost %" PRIu64
			  " GPU%s; look for Xid 79 in the kernel log (dmesg)",
			  lost, plural(lost));
	else if (lost > 0)
		notes_add(&record->remarks, CODE_MISSING,
			  "the driver has lost %" PRIu64 " other GPU%s", lost, plural(lost));
	if (record->unseen_gpus.count > 0 && wants_all)
		notes_add(&record->warnings, CODE_UNSEEN, "NVML shows %s, but CUDA does not%s",
			  record->unseen_gpus.items[0],
			  record->unseen_gpus.count > 1 ? ", nor some others" : "");
}

static bool is_only_display(const struct record *record, const struct gpu_record *gpu)
{
	LIST_EACH(const struct gpu_record, other, record->gpus)
		if (other != gpu && other->device.watchdog)
			return false;
	return gpu->device.watchdog;
}

/* Within one model, ECC and the driver's reserve change the size by less than a quarter. */
static bool is_smaller_model(const struct gpu_record *gpu, const struct gpu_record *other)
{
	const uint64_t size = or_zero(other->memory.total_bytes);

	return !gpu->device.mig &&
	       gpu->memory.total_bytes < (text_equal(other->name, gpu->name) ? size / 4 * 3 : size);
}

static uint64_t count_larger_cards(const struct record *record, const struct gpu_record *gpu)
{
	uint64_t count = 0;

	LIST_EACH(const struct gpu_record, other, record->gpus)
		count += is_smaller_model(gpu, other);
	return count;
}

/* A display card is the only one that drives a display, or is smaller than all the others. */
static bool is_display_card(const struct record *record, const struct gpu_record *gpu)
{
	return is_only_display(record, gpu) ||
	       count_larger_cards(record, gpu) == record->gpus.count - 1;
}

/* A scheduler that does not count a card does not number it either. */
static void leave_out_display_card(struct record *record)
{
	struct gpu_record *spare = NULL;

	LIST_EACH(struct gpu_record, gpu, record->gpus)
		if (is_display_card(record, gpu) &&
		    (!spare || gpu->memory.total_bytes < spare->memory.total_bytes))
			spare = gpu;
	if (!spare)
		return;
	notes_add(&record->remarks, CODE_SKIPPED, "the display card at %s was left out",
		  text_or(spare->pci, "?"));
	schema_clear(&gpu_record_schema, spare);
	*spare = record->gpus.items[--record->gpus.count];
}

/* If a display card is counted, the count can be right although a GPU is gone. */
static void warn_of_spare_card(struct record *record)
{
	LIST_EACH(const struct gpu_record, gpu, record->gpus) {
		const bool is_smaller = count_larger_cards(record, gpu) > 0;

		if (record->gpus.count > 1 && (is_smaller || is_only_display(record, gpu)))
			notes_add(&record->warnings, CODE_OUTLIER,
				  "the %" PRIu64 " GPUs expected include the %s card at %s, which "
				  "may stand in for a missing one; if it belongs, list the GPUs in "
				  "CUDA_VISIBLE_DEVICES",
				  record->gpus.count, is_smaller ? "smaller" : "display",
				  text_or(gpu->pci, "?"));
	}
}

static void compare_with_expected(struct record *record, uint64_t expected, bool cuda_is_restricted)
{
	if (record->gpus.count == expected + 1)
		leave_out_display_card(record);
	if (record->gpus.count != expected)
		notes_add(&record->problems, CODE_MISSING,
			  "%" PRIu64 " GPU%s found, %" PRIu64 " expected", record->gpus.count,
			  plural(record->gpus.count), expected);
	else if (!cuda_is_restricted)
		warn_of_spare_card(record);
}

/* CUDA does not start on a failed fabric, so the fault is noted for the run and not for a GPU. */
static void look_for_failed_fabric(struct record *record)
{
	LIST_EACH(const struct nvlink_card, card, record->nvlink_cards)
		if (card->fabric > FABRIC_STARTING)
			judge_fabric(card->fabric, &record->problems);
}

void check_inventory(struct run_state *run, bool cuda_is_restricted)
{
	struct record *record = run->record;
	const bool cuda_answered =
		record->problems.count == 0 || notes_find(&record->problems, CODE_NO_GPU);
	const bool wants_all = !cuda_is_restricted && selects_all(&run->supervision->devices);

	if (!record->driver.kernel_module)
		record->driver.kernel_module = text_copy(run->nvml_version);
	if (!record->driver.version && record->driver.cuda)
		record->driver.version = text_copy(run->nvml_version);
	compare_with_nvml(run, cuda_answered, wants_all);
	if (cuda_answered && run->supervision->expected_gpus != UNKNOWN)
		compare_with_expected(record, run->supervision->expected_gpus, cuda_is_restricted);
	if (!cuda_answered && run->job->workload != WORKLOAD_NONE &&
	    notes_find(&record->problems, CODE_DRIVER_ERROR))
		look_for_failed_fabric(record);
	gpus_number(record);
	LIST_EACH(struct gpu_record, gpu, record->gpus)
		gpu->chosen = !wants_all;
}
