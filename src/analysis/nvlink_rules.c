/* The health of a GPU's NVLinks. The limits are those of DCGM's health watch; see doc/links.md. */
#include <inttypes.h>
#include <math.h>

#include "analysis/counters.h"
#include "analysis/verdict.h"
#include "base/number.h"

#define CRC_ERRORS_PER_SECOND 100.0
#define SEE_LINKS "see nvidia-smi nvlink -s and -e"

static void judge_errors(const struct record *record, const struct health *health, note_list *notes)
{
	const struct counters *before = &health->before;
	const struct counters *after = &health->after;
	const uint64_t crc = counter_growth(before->nvlink_crc_errors, after->nvlink_crc_errors);
	const uint64_t replays = counter_growth(before->nvlink_replays, after->nvlink_replays);
	const uint64_t recoveries =
		counter_growth(before->nvlink_recoveries, after->nvlink_recoveries);
	const bool are_many = (double)crc >= CRC_ERRORS_PER_SECOND * fmax(record->seconds, 1);

	if (recoveries > 0)
		notes_add_of_link(notes, CODE_GPU_FAULT,
				  "an NVLink had to be recovered %" PRIu64
				  " time%s during the run; " SEE_LINKS,
				  recoveries, plural(recoveries));
	if (replays > 0)
		notes_add_of_link(notes, CODE_GPU_FAULT,
				  "its NVLinks had to resend %" PRIu64
				  " time%s during the run; " SEE_LINKS,
				  replays, plural(replays));
	if (crc > 0)
		notes_add_of_link(notes, are_many ? CODE_GPU_FAULT : CODE_LINK,
				  "its NVLinks had %" PRIu64
				  " CRC error%s during the run; " SEE_LINKS,
				  crc, plural(crc));
}

static void judge_fabric(const struct counters *worst, note_list *notes)
{
	static const struct note findings[] = {
		[FABRIC_STARTING] = {CODE_LINK, (char *)"is not ready"},
		[FABRIC_DEGRADED] = {CODE_LINK, (char *)"has less than its full bandwidth"},
		[FABRIC_UNHEALTHY] = {CODE_GPU_FAULT, (char *)"has an unhealthy route"},
		[FABRIC_FAILED] = {CODE_GPU_FAULT, (char *)"failed to take the GPU in"},
	};
	const struct note *finding = &findings[worst->fabric];

	if (finding->reason)
		notes_add_of_link(
			notes, finding->code,
			"the NVLink fabric %s; see nvidia-smi -q, and the fabric manager's log",
			finding->reason);
}

/*
 * A bridge leaves links unused, and a guest that is given one GPU of a board has all of them down.
 * Only a switch takes them all.
 */
static bool should_have_all_up(const struct record *record, const struct gpu_record *gpu)
{
	if (gpu->board.nvlinks.end == NVLINK_TO_SWITCH ||
	    (record->gpus.count > 1 && gpu->health.before.fabric != FABRIC_UNKNOWN))
		return true;
	LIST_EACH(const struct gpu_record, other, record->gpus)
		if (text_equal(other->name, gpu->name) &&
		    other->board.nvlinks.end == NVLINK_TO_SWITCH)
			return true;
	return false;
}

static bool twin_has_more_up(const struct record *record, const struct gpu_record *gpu, uint64_t up)
{
	LIST_EACH(const struct gpu_record, other, record->gpus)
		if (text_equal(other->name, gpu->name) &&
		    or_zero(other->health.before.nvlinks_up) > up)
			return true;
	return false;
}

static void judge_states(const struct record *record, struct gpu_record *gpu, note_list *notes)
{
	const uint64_t count = or_zero(gpu->board.nvlinks.count);
	const uint64_t at_first = gpu->health.before.nvlinks_up;
	const uint64_t up = worst_counters(&gpu->health).nvlinks_up;

	if (up < or_zero(at_first))
		notes_add_of_link(notes, CODE_GPU_FAULT,
				  "%" PRIu64 " of its %" PRIu64
				  " NVLinks went down during the run; " SEE_LINKS,
				  at_first - up, at_first);
	if (up >= count)
		return;
	if (should_have_all_up(record, gpu) || (up > 0 && twin_has_more_up(record, gpu, up)))
		notes_add_of_link(notes, CODE_LINK,
				  "only %" PRIu64 " of its %" PRIu64 " NVLinks are up; " SEE_LINKS,
				  up, count);
	else if (up > 0 || record->gpus.count > 1)
		notes_join(&gpu->remarks, CODE_LINK, "%" PRIu64 " of %" PRIu64 " NVLinks up", up,
			   count);
}

void judge_nvlinks(const struct record *record, struct gpu_record *gpu, note_list *notes)
{
	const struct counters worst = worst_counters(&gpu->health);

	/* NVML calls the links of a split card down. */
	if (gpu->device.mig)
		return;
	judge_errors(record, &gpu->health, notes);
	judge_states(record, gpu, notes);
	if (or_zero(worst.nvlinks_up) > 0)
		judge_fabric(&worst, notes);
}
