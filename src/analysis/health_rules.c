/* Trouble that right data hides. doc/stress.md gives these rules in words. */
#include <inttypes.h>

#include "analysis/series.h"
#include "analysis/verdict.h"
#include "base/number.h"
#include "base/units.h"

/* A healthy card corrects a few errors a year, and a failing one thousands a second. */
#define STORM_PER_SECOND 100.0

/* A stray replay is normal on a fast link. */
enum { MANY_REPLAYS = 100 };

static void judge_ecc(const struct health *health, note_list *notes)
{
	const struct counters *before = &health->before;
	const uint64_t uncorrected =
		counter_growth(before->ecc_uncorrected, health->after.ecc_uncorrected);
	const uint64_t corrected =
		counter_growth(before->ecc_corrected, health->after.ecc_corrected);
	const double rate = health->corrected_per_second;

	if (uncorrected > 0)
		notes_add(notes, CODE_ECC,
			  "ECC could not correct %" PRIu64 " error%s during the run", uncorrected,
			  plural(uncorrected));
	if (rate >= STORM_PER_SECOND)
		notes_add(notes, CODE_ECC,
			  "ECC corrected a storm of %" PRIu64 " errors, up to %.0f a second",
			  corrected, rate);
	else if (corrected > 0)
		notes_add(notes, CODE_ECC_CORRECTED,
			  "ECC corrected %" PRIu64 " error%s during the run", corrected,
			  plural(corrected));
	if (or_zero(before->ecc_uncorrected) > 0)
		notes_add(notes, CODE_ECC_HISTORY,
			  "%" PRIu64
			  " uncorrectable ECC error%s since the driver was loaded, before this run",
			  before->ecc_uncorrected, plural(before->ecc_uncorrected));
	if (or_zero(before->lifetime_ecc_uncorrected) > 0)
		notes_add(
			notes, CODE_ECC_HISTORY,
			"%" PRIu64 " uncorrectable ECC error%s in the card's life, before this run",
			before->lifetime_ecc_uncorrected, plural(before->lifetime_ecc_uncorrected));
}

static void judge_repairs(const struct counters *counters, note_list *notes)
{
	if (counters->remap_failed == ANSWER_YES)
		notes_add(notes, CODE_REMAP,
			  "a bad row of memory could not be remapped; replace the card");
	if (counters->remap_pending == ANSWER_YES || counters->retirement_pending == ANSWER_YES)
		notes_add(notes, CODE_REMAP,
			  "bad memory is waiting to be taken out of use; reset the GPU or reboot");
}

/* Other Xids, such as 13, 31 and 43, are a program's own doing, and are only recorded. */
static void judge_xids(const struct health *health, note_list *notes)
{
	static const struct {
		uint64_t xid;
		enum code code;
		const char *meaning;
	} serious[] = {
		{48, CODE_ECC, "a double-bit ECC error"},
		{62, CODE_GPU_FAULT, "a halt of the GPU's microcontroller"},
		{64, CODE_REMAP, "a failure to take bad memory out of use"},
		{74, CODE_GPU_FAULT, "an NVLink error"},
		{79, CODE_MISSING, "that the GPU fell off the bus"},
		{92, CODE_ECC, "a high rate of single-bit ECC errors"},
		{94, CODE_ECC, "a contained memory error"},
		{95, CODE_ECC, "an uncontained memory error"},
		{119, CODE_GPU_FAULT, "that the GPU's firmware did not answer"},
		{120, CODE_GPU_FAULT, "an error in the GPU's firmware"},
		{140, CODE_ECC, "an unrecovered ECC error"},
	};

	LIST_EACH(const struct xid, xid, health->xids)
		for (size_t i = 0; i < ARRAY_LENGTH(serious); i++)
			if (serious[i].xid == xid->code)
				notes_add(notes, serious[i].code,
					  "the driver reported %s (Xid %" PRIu64 ")",
					  serious[i].meaning, xid->code);
}

static void judge_link(const struct gpu_record *gpu, note_list *notes)
{
	const uint64_t width = gpu->health.load.link.width;
	const uint64_t replays =
		counter_growth(gpu->health.before.link_replays, gpu->health.after.link_replays);

	if (width < or_zero(gpu->board.max_link.width))
		notes_add(notes, CODE_LINK,
			  "the PCIe link ran at x%" PRIu64 " of x%" PRIu64
			  " under load; reseat the card, unless its slot is that narrow",
			  width, gpu->board.max_link.width);
	if (replays >= MANY_REPLAYS)
		notes_add(notes, CODE_LINK,
			  "the PCIe link had to resend %" PRIu64 " times; reseat the card",
			  replays);
}

/* On a split card, NVML counts the jobs of every slice. */
bool gpu_had_job(const struct gpu_record *gpu)
{
	return !gpu->device.mig && or_zero(gpu->health.idle.jobs) > 0;
}

bool gpu_was_shared(const struct gpu_record *gpu)
{
	const struct memory *memory = &gpu->memory;
	const bool mostly_taken = !gpu->device.integrated && memory->total_bytes != UNKNOWN &&
				  memory->free_bytes < memory->total_bytes / 2;

	return memory->tested_bytes > 0 &&
	       (gpu_had_job(gpu) || mostly_taken ||
		(!gpu->device.mig && or_zero(gpu->health.load.other_jobs) > 0));
}

void judge_health(const struct gpu_record *gpu, note_list *notes)
{
	const struct load *load = &gpu->health.load;

	judge_ecc(&gpu->health, notes);
	judge_repairs(&gpu->health.after, notes);
	judge_repairs(&gpu->health.before, notes);
	judge_xids(&gpu->health, notes);
	judge_link(gpu, notes);
	if (load->too_hot_seconds > 0)
		notes_add(notes, CODE_THERMAL, "heat slowed the card for %s, at up to %s",
			  time_label(load->too_hot_seconds).text,
			  real_label(load->max_core_celsius, 0, " C").text);
	if (load->hardware_slowdown_seconds > 0)
		notes_add(notes, CODE_THERMAL,
			  "the hardware slowed the card for %s; check its cooling and its power "
			  "supply",
			  time_label(load->hardware_slowdown_seconds).text);
	if (gpu_was_shared(gpu))
		notes_add(notes, CODE_SHARED,
			  "another process used the GPU: its memory was not tested, and bandwidth "
			  "was shared");
}
