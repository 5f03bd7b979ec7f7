/* Judges ECC, memory repairs and a vGPU's licence, which can be bad while all data is right. */
#include <inttypes.h>
#include <math.h>

#include "analysis/health/counters.h"
#include "analysis/health/heat.h"
#include "analysis/verdict.h"
#include "base/number.h"
#include "base/units.h"

/* A healthy card corrects a few errors a year, and a failing one thousands a second. */
#define STORM_PER_SECOND 100.0

/* NVIDIA's own diagnostics fail a card at these counts. */
enum { RETIRED_PAGE_LIMIT = 63, UNCORRECTABLE_ROW_LIMIT = 512 };

/* A vGPU that streams at this share of its card's peak is not being throttled. */
#define UNTHROTTLED_PERCENT 50.0

#define SEE_LICENCE "check nvidia-gridd, and the licence that nvidia-smi -q shows"

static void judge_ecc(const struct health *health, note_list *notes)
{
	const struct counters worst = worst_counters(health);
	const uint64_t uncorrected = or_zero(uncorrected_during(health));
	const uint64_t corrected = or_zero(corrected_during(health));
	const uint64_t since_load = or_zero(worst.ecc_uncorrected);
	const uint64_t lifetime = or_zero(worst.lifetime_ecc_uncorrected);
	const double rate = health->corrected_per_second;

	if (uncorrected > 0)
		notes_add(notes, CODE_ECC,
			  "ECC could not correct %" PRIu64 " error%s during the run", uncorrected,
			  plural(uncorrected));
	if (since_load > 0)
		notes_add(notes, CODE_ECC,
			  "%" PRIu64 " uncorrectable ECC error%s since the driver was loaded; "
			  "reset the GPU or reboot, and test again",
			  since_load, plural(since_load));
	if (worst.sram_worn_out == ANSWER_YES)
		notes_add(notes, CODE_ECC,
			  "the chip's SRAM has had more uncorrectable errors than NVIDIA allows; "
			  "replace the card");
	/* A rate is taken over a second at least, so that of a shorter run is only its count. */
	if (rate >= STORM_PER_SECOND && rate >= (double)corrected)
		notes_add(notes, CODE_ECC,
			  "ECC corrected %" PRIu64
			  " errors within a second, so the memory is failing",
			  corrected);
	else if (rate >= STORM_PER_SECOND)
		notes_add(notes, CODE_ECC,
			  "ECC corrected %" PRIu64
			  " errors, up to %.0f a second, so the memory is failing",
			  corrected, rate);
	else if (corrected > 0)
		notes_add(notes, CODE_ECC_CORRECTED,
			  "ECC corrected %" PRIu64 " error%s during the run", corrected,
			  plural(corrected));
	if (lifetime <= larger(since_load, uncorrected))
		return;
	/* Only a count of none since the driver was loaded shows that they are history. */
	if (worst.ecc_uncorrected == UNKNOWN)
		notes_add(notes, CODE_UNWATCHED,
			  "%" PRIu64 " uncorrectable ECC error%s in the card's life, and NVML does "
			  "not say how many are since the driver was loaded",
			  lifetime, plural(lifetime));
	notes_add(notes, CODE_ECC_HISTORY,
		  "%" PRIu64 " uncorrectable ECC error%s in the card's life, before this run",
		  lifetime, plural(lifetime));
}

static void judge_what_is_beyond_repair(const struct counters *worst, note_list *notes)
{
	if (worst->remap_failed == ANSWER_YES)
		notes_add(notes, CODE_REMAP,
			  "a bad row of memory could not be remapped; replace the card");
	if (worst->unrepairable == ANSWER_YES)
		notes_add(notes, CODE_REMAP,
			  "the driver has found memory that it cannot repair; replace the card");
	if (or_zero(worst->retired_pages) >= RETIRED_PAGE_LIMIT)
		notes_add(notes, CODE_REMAP,
			  "%" PRIu64 " pages of memory have been retired, which leaves no room for "
			  "more; replace the card",
			  worst->retired_pages);
	if (or_zero(worst->uncorrectable_rows) >= UNCORRECTABLE_ROW_LIMIT)
		notes_add(notes, CODE_REMAP,
			  "%" PRIu64
			  " rows have been remapped for uncorrectable errors; replace the card",
			  worst->uncorrectable_rows);
}

bool is_beyond_repair(const struct health *health)
{
	const struct counters worst = worst_counters(health);
	note_list notes = {0};

	judge_what_is_beyond_repair(&worst, &notes);

	const bool is_beyond = notes.count > 0;

	notes_free(&notes);
	return is_beyond;
}

static void judge_repairs(struct gpu_record *gpu, note_list *notes)
{
	const struct health *health = &gpu->health;
	const struct counters worst = worst_counters(health);
	const uint64_t fresh = counter_growth(health->before.remapped_rows, worst.remapped_rows) +
			       counter_growth(health->before.retired_pages, worst.retired_pages);
	const uint64_t rows = or_zero(worst.remapped_rows);
	const uint64_t repairs = rows > 0 ? rows : or_zero(worst.retired_pages);

	judge_what_is_beyond_repair(&worst, notes);
	if (worst.remap_pending == ANSWER_YES || worst.retirement_pending == ANSWER_YES || fresh)
		notes_add(notes, CODE_REMAP,
			  "bad memory is waiting to be taken out of use; reset the GPU or reboot");
	if (worst.repair_pending == ANSWER_YES)
		notes_add(notes, CODE_REMAP,
			  "a bad memory channel or multiprocessor is waiting to be replaced by a "
			  "spare; reset the GPU or reboot");
	if (repairs > 0 && !notes_find(notes, CODE_REMAP))
		notes_join(&gpu->remarks, CODE_REMAP, "%" PRIu64 " %s%s %s earlier", repairs,
			   rows > 0 ? "row" : "page", plural(repairs),
			   rows > 0 ? "remapped" : "retired");
}

static void judge_recovery(struct gpu_record *gpu, note_list *notes)
{
	static const char *const requests[] = {
		[RECOVERY_OTHER] = "for a recovery that this release does not know",
		[RECOVERY_DRAIN] = "that all traffic between GPUs be stopped",
		[RECOVERY_RESET] = "for a reset of the GPU",
		[RECOVERY_REBOOT] = "for a reboot",
	};
	const enum recovery recovery = worst_counters(&gpu->health).recovery;

	if (recovery == RECOVERY_IMEX)
		notes_join(&gpu->remarks, CODE_LINK,
			   "the driver asks for a recovery of the IMEX domain, which only jobs "
			   "across hosts use");
	/* Like an unknown Xid, an unknown request need not be about the card. */
	if (requests[recovery])
		notes_add(notes, recovery == RECOVERY_OTHER ? CODE_XID : CODE_GPU_FAULT,
			  "the driver asks %s; look for Xid lines in the kernel log (dmesg)",
			  requests[recovery]);
}

static bool ran_unthrottled(const struct gpu_record *gpu)
{
	LIST_EACH(const struct result, result, gpu->results)
		if (result->reach == REACH_DRAM && result_share(result) >= UNTHROTTLED_PERCENT)
			return true;
	return false;
}

/*
 * A vGPU runs at full speed for a while after its guest starts, to get its licence. NVML does not
 * say whether that time is over, so only a rate can tell.
 */
static void judge_licence(const struct gpu_record *gpu, note_list *notes)
{
	const struct health *health = &gpu->health;
	const enum answer licensed = health->after.licensed != ANSWER_UNKNOWN
					     ? health->after.licensed
					     : health->before.licensed;

	if (licensed != ANSWER_NO)
		return;
	if (ran_unthrottled(gpu))
		notes_add(notes, CODE_LICENCE,
			  "this virtual GPU has no licence, and the driver will soon throttle "
			  "it; " SEE_LICENCE);
	else
		notes_add(notes, CODE_UNLICENSED,
			  "this virtual GPU has no licence, without which the driver throttles "
			  "it; " SEE_LICENCE);
}

void judge_health(struct gpu_record *gpu, note_list *notes)
{
	judge_ecc(&gpu->health, notes);
	judge_repairs(gpu, notes);
	judge_recovery(gpu, notes);
	judge_licence(gpu, notes);
	if (gpu->board.inforom_damaged == ANSWER_YES)
		notes_add(notes, CODE_INFOROM,
			  "the InfoROM is damaged, so the card may forget its repairs and its "
			  "errors; ask the vendor to rewrite it");
	judge_heat(gpu, notes);
	if (gpu_was_shared(gpu))
		notes_add(notes, CODE_SHARED,
			  "another process used the GPU: its memory was not tested, and bandwidth "
			  "was shared");
}
