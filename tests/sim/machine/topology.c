#include "topology.h"

#define LINK_EFFICIENCY 0.8

enum distance topology_distance(size_t a, size_t b)
{
	if (a / 2 == b / 2)
		return SAME_SWITCH;
	return a / 4 == b / 4 ? SAME_SOCKET : OTHER_SOCKET;
}

static uint64_t sound_links(const struct gpu_settings *gpu)
{
	return gpu->slices ? 0 : gpu->nvlinks - gpu->nvlinks_down;
}

uint64_t topology_links_up(const struct settings *settings, size_t gpu)
{
	const struct gpu_settings *own = &settings->gpus[gpu];
	const struct gpu_settings *mate = &settings->gpus[topology_mate(gpu)];

	if (own->peers == PEERS_NVLINK)
		return sound_links(own);
	if (own->peers != PEERS_BRIDGE || mate->peers != PEERS_BRIDGE ||
	    topology_mate(gpu) >= settings->gpu_count)
		return 0;
	return LESSER(sound_links(own), sound_links(mate));
}

uint64_t topology_nvlinks(const struct settings *settings, size_t a, size_t b)
{
	const uint64_t peers = settings->gpus[a].peers;

	if (peers != settings->gpus[b].peers || (peers == PEERS_BRIDGE && b != topology_mate(a)))
		return 0;
	return LESSER(topology_links_up(settings, a), topology_links_up(settings, b));
}

bool topology_has_access(const struct settings *settings, size_t a, size_t b)
{
	const struct gpu_settings *one = &settings->gpus[a], *other = &settings->gpus[b];

	return a != b && one->peers != PEERS_NONE && other->peers != PEERS_NONE && !one->slices &&
	       !other->slices && !one->refuses_peers && !other->refuses_peers &&
	       one->major == other->major;
}

double topology_host_rate(const struct gpu_settings *gpu)
{
	static const double per_lane[TOP_LINK_GENERATION] = {0.25, 0.5, 0.985, 1.969, 3.938, 7.563};

	return per_lane[gpu->link_generation - 1] * (double)gpu->link_width * LINK_EFFICIENCY;
}

double topology_peer_rate(const struct settings *settings, size_t from, size_t to)
{
	static const double shares[] = {
		[SAME_SWITCH] = 1, [SAME_SOCKET] = 0.9, [OTHER_SOCKET] = 0.5};
	const struct gpu_settings *one = &settings->gpus[from], *other = &settings->gpus[to];
	const uint64_t mbps =
		topology_nvlinks(settings, from, to) * LESSER(one->nvlink_mbps, other->nvlink_mbps);

	if (mbps)
		return (double)mbps / 1000 * LINK_EFFICIENCY;
	return LESSER(topology_host_rate(one), topology_host_rate(other)) *
	       shares[topology_distance(from, to)];
}

const struct fault *topology_fault(const struct gpu_settings *gpu, enum fault_kind kind,
				   size_t from, size_t to)
{
	const struct fault *found = NULL;

	for (const struct fault *fault = gpu->faults; fault < gpu->faults + gpu->fault_count;
	     fault++)
		if (fault->kind == kind && fault->peer.from == from && fault->peer.to == to)
			found = fault;
	return found;
}
