/* Judges a GPU's NVLinks: errors, links that are down, speed. The limits are those of DCGM. */
#include <inttypes.h>
#include <math.h>

#include "analysis/health/counters.h"
#include "analysis/verdict.h"
#include "base/number.h"

#define CRC_ERRORS_PER_SECOND 100.0

/* NVML gives a link's nominal speed, which all healthy cards of a model share. */
#define SPEED_RATIO 0.99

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

void judge_fabric(enum fabric fabric, note_list *notes)
{
	static const char *const states[] = {
		[FABRIC_STARTING] = "is not ready",
		[FABRIC_DEGRADED] = "has less than its full bandwidth",
		[FABRIC_RECOVERING] = "is recovering from a lost route or a timeout",
		[FABRIC_UNHEALTHY] = "has an unhealthy route",
		[FABRIC_MISCONFIGURED] = "is configured wrongly",
		[FABRIC_NOT_STARTED] = "has not been started",
		[FABRIC_FAILED] = "failed to register the GPU",
	};

	if (states[fabric])
		notes_add_of_link(
			notes, fabric == FABRIC_STARTING ? CODE_LINK : CODE_GPU_FAULT,
			"the NVLink fabric %s; see nvidia-smi -q, and the fabric manager's log",
			states[fabric]);
}

/* The best links that other cards of the model had before the run. */
struct model_links {
	uint64_t most_up;
	uint64_t most_to_switch;
	double fastest_gbps;
};

static const char *model_of(const struct record *record, const struct gpu_record *gpu)
{
	LIST_EACH(const struct nvlink_card, card, record->nvlink_cards)
		if (text_equal(card->uuid, gpu->device.card_uuid) && card->name)
			return card->name;
	return gpu->name;
}

static struct model_links links_of_model(const struct record *record, const struct gpu_record *gpu)
{
	const char *model = model_of(record, gpu);
	struct model_links best = {0};

	LIST_EACH(const struct nvlink_card, card, record->nvlink_cards) {
		if (!text_equal(card->name, model) || text_equal(card->uuid, gpu->device.card_uuid))
			continue;
		keep_highest(&best.most_up, card->up);
		if (card->nvlinks.end == NVLINK_TO_SWITCH)
			keep_highest(&best.most_to_switch, card->up);
		best.fastest_gbps = fmax(best.fastest_gbps, card->nvlinks.gbps);
	}
	return best;
}

/*
 * A bridge leaves links unused, and a guest that is given one GPU of a board has all of them down.
 * Only a switch takes them all.
 */
static bool should_have_all_up(const struct record *record, const struct gpu_record *gpu)
{
	return gpu->board.nvlinks.end == NVLINK_TO_SWITCH ||
	       (record->nvlink_cards.count > 1 && gpu->health.before.fabric != FABRIC_UNKNOWN);
}

static void judge_states(const struct record *record, struct gpu_record *gpu,
			 const struct model_links *others, note_list *notes)
{
	const uint64_t count = or_zero(gpu->board.nvlinks.count);
	const uint64_t at_first = gpu->health.before.nvlinks_up;
	const uint64_t up = worst_counters(&gpu->health).nvlinks_up;

	if (up < or_zero(at_first))
		notes_add_of_link(notes, CODE_GPU_FAULT,
				  "%" PRIu64 " of its %" PRIu64
				  " NVLinks went down during the run; " SEE_LINKS,
				  at_first - up, at_first);
	else if (up < others->most_to_switch)
		notes_add_of_link(
			notes, CODE_GPU_FAULT,
			"only %" PRIu64 " of its %" PRIu64 " NVLinks are up, where another "
			"card of its model has %" PRIu64 "; " SEE_LINKS,
			up, larger(count, others->most_to_switch), others->most_to_switch);
	else if (up == UNKNOWN && others->most_to_switch > 0)
		notes_add_of_link(
			notes, CODE_LINK,
			"NVML shows no NVLinks, where another card of its model has %" PRIu64
			"; " SEE_LINKS,
			others->most_to_switch);
	else if (up < count &&
		 (should_have_all_up(record, gpu) || (up > 0 && up < others->most_up)))
		notes_add_of_link(notes, CODE_LINK,
				  "only %" PRIu64 " of its %" PRIu64 " NVLinks are up; " SEE_LINKS,
				  up, count);
	else if (up < count && (up > 0 || record->gpus.count > 1))
		notes_join(&gpu->remarks, CODE_LINK, "%" PRIu64 " of %" PRIu64 " NVLinks up", up,
			   count);
}

/* NVML reports a refusal before the run, and CUDA when the links are tested. */
static bool access_is_refused(const struct record *record, const struct peer_path *path)
{
	const struct peer_link *link =
		link_find(&record->links, path->from, path->to, METHOD_WRITE_ENGINE);

	return path->peer_access == ANSWER_NO || (link && !link->direct);
}

static void judge_access(const struct record *record, const struct gpu_record *gpu,
			 note_list *notes)
{
	LIST_EACH(const struct gpu_record, other, record->gpus) {
		const struct peer_path path =
			path_between(&record->topology, gpu->index, other->index);

		if (path.route == ROUTE_NVLINK && !other->device.mig &&
		    access_is_refused(record, &path))
			notes_add_of_link(
				notes, CODE_LINK,
				"its NVLinks to GPU %" PRIu64
				" are up, but the driver refuses peer "
				"access, so they carry nothing; see nvidia-smi topo -p2p r",
				other->index);
	}
}

void judge_nvlinks(const struct record *record, struct gpu_record *gpu, note_list *notes)
{
	const struct model_links others = links_of_model(record, gpu);

	/* NVML calls the links of a split card down. */
	if (gpu->device.mig)
		return;
	judge_errors(record, &gpu->health, notes);
	judge_fabric(worst_counters(&gpu->health).fabric, notes);
	judge_states(record, gpu, &others, notes);
	if (gpu->board.nvlinks.gbps < SPEED_RATIO * others.fastest_gbps)
		notes_add_of_link(notes, CODE_LINK,
				  "its NVLinks run at %.1f GB/s each, and those of another card of "
				  "its model at %.1f; " SEE_LINKS,
				  gpu->board.nvlinks.gbps, others.fastest_gbps);
	judge_access(record, gpu, notes);
}
