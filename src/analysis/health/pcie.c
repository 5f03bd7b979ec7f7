/* Judges the PCIe link: its generation and width under load, its replays, and its measured rate. */
#include "analysis/health/pcie.h"

#include <inttypes.h>
#include <math.h>

#include "analysis/health/counters.h"
#include "analysis/health/speed.h"
#include "base/number.h"

/* A stray replay is normal on a fast link. */
enum { MANY_REPLAYS = 100 };

/* Healthy links reach 75 to 90% of their peak, but as little as 16% from another socket. */
#define LOWEST_LINK_SHARE 0.15

/* A shorter transfer is bound by latency. A very small card has shorter ones in proportion. */
#define SMALLEST_TRANSFER MIB
enum { SMALLEST_TRANSFER_PART = 64 };

/* A GPU with another link to its CPU has a PCIe link of fewer lanes than this. */
enum { FEWEST_DATA_LANES = 4 };

double pcie_gbps(uint64_t generation, uint64_t width)
{
	static const double per_lane[] = {
		2.5 / 10,
		5.0 / 10,
		8.0 / 8 * 128 / 130,
		16.0 / 8 * 128 / 130,
		32.0 / 8 * 128 / 130,
		64.0 / 8 * 242 / 256,
	};

	if (generation - 1 >= ARRAY_LENGTH(per_lane) || or_zero(width) == 0)
		return NAN;
	return per_lane[generation - 1] * (double)width;
}

static double direction_count(const struct result *result)
{
	return result->flags & RESULT_BOTH_WAYS ? 2 : 1;
}

/* The one-way rate, or NAN if no transfer was timed. */
static double fastest_transfer(const struct gpu_record *gpu)
{
	double fastest = NAN;

	LIST_EACH(const struct result, result, gpu->results)
		if (result->reach == REACH_LINK)
			fastest = fmax(fastest, result->gbps.median / direction_count(result));
	return fastest;
}

/* Integrated GPUs and those that are NUMA nodes use PCIe only for set-up. */
static bool moves_data_by_pcie(const struct gpu_record *gpu)
{
	return !gpu->device.integrated && gpu->board.numa_node == UNKNOWN;
}

double pcie_ceiling(const struct gpu_record *gpu)
{
	const struct board *board = &gpu->board;

	if (!moves_data_by_pcie(gpu) || board->vgpu || board->nvlinks.end == NVLINK_TO_CPU ||
	    gpu->health.load.link.width < FEWEST_DATA_LANES)
		return NAN;
	return pcie_gbps(board->max_link.generation, board->max_link.width);
}

uint64_t pcie_generation(const struct gpu_record *gpu)
{
	const struct link *seen = &gpu->health.load.link;
	const uint64_t top = or_zero(gpu->board.max_link.generation);
	const double fastest = fastest_transfer(gpu);

	if (seen->generation >= top || !(fastest > pcie_gbps(seen->generation, seen->width)))
		return seen->generation;
	return fastest > pcie_gbps(top - 1, seen->width) ? top : UNKNOWN;
}

void pcie_set_peaks(const struct gpu_record *gpu, struct result *result)
{
	const struct link *seen = &gpu->health.load.link;
	const double ways = moves_data_by_pcie(gpu) ? direction_count(result) : NAN;
	const double peak = ways * pcie_gbps(seen->generation, seen->width);
	const double slot = ways * pcie_gbps(gpu->board.max_link.generation, seen->width);

	result->peak_gbps = result->gbps.median > peak ? NAN : peak;
	result->slot_gbps = slot > peak && slot >= result->gbps.median ? slot : NAN;
}

/* A link may rest at a lower generation until data moves, and many slots have half the lanes. */
static void judge_state(struct gpu_record *gpu, note_list *notes)
{
	const uint64_t width = gpu->health.load.link.width;
	const uint64_t top_width = or_zero(gpu->board.max_link.width);
	const uint64_t generation = pcie_generation(gpu);
	const uint64_t top_generation = or_zero(gpu->board.max_link.generation);
	const bool is_old = generation < top_generation;
	bool moved_data = false;

	LIST_EACH(const struct result, result, gpu->results)
		moved_data |= result->reach == REACH_LINK;
	if (is_old && moved_data)
		notes_add(notes, CODE_LINK,
			  "the PCIe link stayed at generation %" PRIu64 " of %" PRIu64
			  " while it moved data; check the slot, any riser, and the BIOS",
			  generation, top_generation);
	if (width < top_width / 2)
		notes_add(notes, CODE_LINK,
			  "the PCIe link ran at x%" PRIu64 " of x%" PRIu64
			  " under load; reseat the card, unless its slot is that narrow",
			  width, top_width);
	if (notes_find(notes, CODE_LINK))
		return;
	if (width < top_width)
		notes_join(&gpu->remarks, CODE_LINK, "PCIe at x%" PRIu64 " of x%" PRIu64, width,
			   top_width);
	else if (is_old)
		notes_join(&gpu->remarks, CODE_LINK,
			   "PCIe at generation %" PRIu64 " of %" PRIu64
			   ", which is normal while no data crosses it",
			   generation, top_generation);
}

/* Where the readings missed the link's state, the slot's best state is assumed. */
static double share_of_link(const struct gpu_record *gpu, const struct result *result)
{
	return result->gbps.max / (isnan(result->peak_gbps)
					   ? direction_count(result) * pcie_ceiling(gpu)
					   : result->peak_gbps);
}

/* The transfer nearest to its peak, among those long enough to judge; or NULL. */
static const struct result *best_transfer(const struct gpu_record *gpu)
{
	const uint64_t smallest =
		smaller(SMALLEST_TRANSFER, gpu->memory.total_bytes / SMALLEST_TRANSFER_PART);
	const struct result *best = NULL;

	LIST_EACH(const struct result, result, gpu->results)
		if (result->reach == REACH_LINK && result->working_set_bytes >= smallest &&
		    !(result->flags & RESULT_HOST_BOUND) &&
		    share_of_link(gpu, result) >= (best ? share_of_link(gpu, best) : 0))
			best = result;
	return best;
}

/* In a test all GPUs transfer at once, and they may share one link. */
static void judge_rate(const struct record *record, const struct gpu_record *gpu, note_list *notes)
{
	const struct result *best = best_transfer(gpu);

	if (!best)
		return;

	const double sharers = best->flags & RESULT_BENCHMARK ? 1 : (double)record->gpus.count;
	const double share = share_of_link(gpu, best);

	if (share < LOWEST_LINK_SHARE * assured_share(gpu) / sharers)
		notes_add(
			notes, CODE_LINK,
			"%s ran at %.2g GB/s, %.0f%% of the PCIe link's peak; look for a narrower "
			"link between the card and the CPU (lspci -tv), and check the host's RAM",
			best->name, best->gbps.median, 100 * share);
}

void judge_pcie(const struct record *record, struct gpu_record *gpu, note_list *notes)
{
	const uint64_t replays =
		counter_growth(gpu->health.before.link_replays, gpu->health.after.link_replays);

	/* A guest is shown a link that its hypervisor made up. */
	if (moves_data_by_pcie(gpu) && !gpu->board.vgpu)
		judge_state(gpu, notes);
	judge_rate(record, gpu, notes);
	if (replays >= MANY_REPLAYS)
		notes_add(notes, CODE_LINK,
			  "the PCIe link had to resend %" PRIu64 " times; reseat the card",
			  replays);
}
