/*
 * Finds slow links between GPUs, against their peak and against their "equals": links with the same
 * transfer method, route and models. A staged copy goes through the host's RAM.
 */
#include "analysis/health/peer_rates.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/cause/peer.h"
#include "analysis/health/ceilings.h"
#include "analysis/health/pcie.h"
#include "analysis/health/sharing.h"
#include "base/number.h"
#include "base/units.h"

/* Half the lanes, or a generation less, halves a rate. */
#define EQUALS_RATIO (2.0 / 3)

/* Published copies by engine reach 78% of their NVLinks' peak or more. */
#define LOWEST_NVLINK_SHARE 0.5

/* In a transfer that takes this long at the peak, the start-up cost is negligible. */
#define LONG_NANOSECONDS 1e5

/* A pause of the host's can spoil a sample or two. */
enum { FEWEST_SLOW_SAMPLES = 3 };

static double pcie_peak(const struct gpu_record *gpu)
{
	return pcie_gbps(gpu->board.max_link.generation, gpu->health.load.link.width);
}

static double narrower(double one, double other)
{
	return isnan(one) || isnan(other) ? NAN : fmin(one, other);
}

static void set_peak(const struct record *record, struct peer_link *link)
{
	const struct peer_path path = path_between(&record->topology, link->from, link->to);
	const struct gpu_record *from = gpu_with_index(record, link->from);
	const struct gpu_record *to = gpu_with_index(record, link->to);

	if (!link->direct || !from || !to || path.route == ROUTE_UNKNOWN)
		return;
	link->route = path.route;
	link->peak_gbps = path.route == ROUTE_NVLINK
				  ? (double)path.nvlinks * narrower(from->board.nvlinks.gbps,
								    to->board.nvlinks.gbps)
				  : narrower(pcie_peak(from), pcie_peak(to));
	/* The data went another way than NVML says. */
	if (link->gbps.median > link->peak_gbps)
		link->route = ROUTE_UNKNOWN;
	if (link->route == ROUTE_UNKNOWN || link->name == METHOD_LATENCY)
		link->peak_gbps = NAN;
}

static bool runs_alone(const struct gpu_record *gpu)
{
	return gpu && !gpu->board.vgpu && !gpu_was_shared(gpu);
}

/* Staged copies are not judged, since the host's RAM and sockets set their rate. */
static bool can_be_judged(const struct record *record, const struct peer_link *link)
{
	return method_is_one_way(link->name) && link->route != ROUTE_UNKNOWN &&
	       !isnan(link->gbps.max) && runs_alone(gpu_with_index(record, link->from)) &&
	       runs_alone(gpu_with_index(record, link->to));
}

static bool is_same_model(const struct record *record, uint64_t one, uint64_t other)
{
	return text_equal(gpu_with_index(record, one)->name, gpu_with_index(record, other)->name);
}

static bool is_comparable(const struct record *record, const struct peer_link *link,
			  const struct peer_link *other)
{
	return other->name == link->name && other->route == link->route &&
	       other->transfer_bytes == link->transfer_bytes &&
	       (other->peak_gbps == link->peak_gbps ||
		(isnan(other->peak_gbps) && isnan(link->peak_gbps))) &&
	       can_be_judged(record, other) && is_same_model(record, link->from, other->from) &&
	       is_same_model(record, link->to, other->to);
}

/* Taking the fastest finds the slow links however many they are. */
static double rate_of_equals(const struct record *record, const struct peer_link *link)
{
	double fastest = 0;

	LIST_EACH(const struct peer_link, other, record->links)
		if (other->gbps.median > fastest && is_comparable(record, link, other))
			fastest = other->gbps.median;
	return fastest;
}

static bool lags_its_peak(const struct peer_link *link)
{
	return link->route == ROUTE_NVLINK &&
	       (link->name == METHOD_WRITE_ENGINE || link->name == METHOD_READ_ENGINE) &&
	       (double)link->transfer_bytes / link->peak_gbps >= LONG_NANOSECONDS &&
	       link->gbps.max < LOWEST_NVLINK_SHARE * link->peak_gbps;
}

static bool is_slow(const struct peer_link *link)
{
	return link->slow;
}

static uint64_t slow_samples(const link_list *links, const struct peer_link *like)
{
	uint64_t samples = 0;

	LIST_EACH(const struct peer_link, link, *links)
		if (link->slow && link->from == like->from && link->to == like->to)
			samples += link->samples;
	return samples;
}

static void withhold(struct peer_link *link)
{
	link->gbps = link->latency_ns = (struct spread){NAN, NAN, NAN};
}

/* A GPU that timed one link wrongly is not trusted with the others. */
static void withhold_impossible_rates(link_list *links, struct gpu_record *gpu)
{
	bool any_impossible = false;

	LIST_EACH(const struct peer_link, link, *links) {
		const double ways = method_is_one_way(link->name) ? 1 : 2;

		any_impossible |=
			link->from == gpu->index && link->gbps.median > ways * peer_ceiling(gpu);
	}
	if (!any_impossible)
		return;
	notes_add_of_link(&gpu->warnings, CODE_IMPLAUSIBLE_RATE,
			  "data went to other GPUs faster than the hardware allows, so those "
			  "figures are withheld");
	LIST_EACH(struct peer_link, link, *links)
		if (link->from == gpu->index)
			withhold(link);
}

void screen_links(struct record *record)
{
	LIST_EACH(struct gpu_record, gpu, record->gpus)
		withhold_impossible_rates(&record->links, gpu);
	LIST_EACH(struct peer_link, link, record->links) {
		if (link->bad_words > 0)
			withhold(link);
		set_peak(record, link);
	}
	LIST_EACH(struct peer_link, link, record->links)
		link->slow = can_be_judged(record, link) &&
			     (lags_its_peak(link) ||
			      link->gbps.max < EQUALS_RATIO * rate_of_equals(record, link));
	LIST_EACH(struct peer_link, link, record->links)
		link->slow =
			link->slow && slow_samples(&record->links, link) >= FEWEST_SLOW_SAMPLES;
}

static void note_slow_link(const struct record *record, const struct peer_link *link,
			   note_list *notes)
{
	const uint64_t common = gpu_in_all_pairs(&record->links, is_slow);
	const double equals = rate_of_equals(record, link);
	const bool lags_equals = link->gbps.max < EQUALS_RATIO * equals;
	char *reason = text_format(
		"%s from GPU %" PRIu64 " to GPU %" PRIu64 " ran at %.1f GB/s, where %s %.1f",
		method_names[link->name], link->from, link->to, link->gbps.median,
		lags_equals ? "similar links reach" : "its NVLinks' peak is",
		lags_equals ? equals : link->peak_gbps);

	if (common != UNKNOWN)
		text_append(&reason, "; all the slow pairs share GPU %" PRIu64, common);
	notes_add_of_link(notes, CODE_LOW_RATE, "%s; check %s", reason,
			  link->route == ROUTE_NVLINK
				  ? "nvidia-smi nvlink -s and -e"
				  : "both slots, and whether ACS or the IOMMU is on");
	free(reason);
}

static void remark_on_staging(const struct record *record, struct gpu_record *gpu)
{
	char *names = NULL;
	bool any_direct = false;

	LIST_EACH(const struct peer_link, link, record->links) {
		if (link->from != gpu->index || link->name != METHOD_WRITE_ENGINE)
			continue;
		any_direct |= link->direct;
		if (!link->direct)
			append_gpu_index(&names, " to GPU ", link->to);
	}
	if (names)
		notes_join(&gpu->remarks, CODE_PARTIAL,
			   "no peer access%s, so copies were staged through the host",
			   any_direct ? names : "");
	free(names);
}

void judge_peer_rates(const struct record *record, struct gpu_record *gpu, note_list *notes)
{
	bool lacks_route = false;

	LIST_EACH(const struct peer_link, link, record->links) {
		if (!link_touches(link, gpu->index))
			continue;
		if (link->slow && !notes_find(notes, CODE_LOW_RATE))
			note_slow_link(record, link, notes);
		lacks_route |= link->direct && link->route == ROUTE_UNKNOWN;
	}
	if (lacks_route)
		notes_join(&gpu->remarks, CODE_LOW_RATE,
			   "speed between GPUs not judged: their topology is not known");
	remark_on_staging(record, gpu);
}
