/* NVLinks, their fabric, and the ways between GPUs. */
#include "../machine/topology.h"
#include "monitor.h"

enum { FIRST_MAJOR_OF_NVLINK_4 = 9, FIRST_MAJOR_OF_NVLINK_5 = 10, NO_BUS = 0xff };

static bool is_up(nvml_device device, unsigned int link)
{
	const struct gpu_settings *gpu = device->gpu;
	const uint64_t lost = monitor_seconds() >= gpu->nvlink_lost_after;

	return link >= gpu->nvlinks - topology_links_up(device->settings, device->index) + lost;
}

static nvml_status enter_link(const char *function, nvml_device device, unsigned int link)
{
	const nvml_status status = enter_gpu(function, device);

	if (status != MONITOR_OK || link >= MAX_NVLINKS)
		return status ? status : MONITOR_INVALID_ARGUMENT;
	return link < device->gpu->nvlinks ? MONITOR_OK : MONITOR_NOT_SUPPORTED;
}

nvml_status nvmlDeviceGetNvLinkState(nvml_device device, unsigned int link, unsigned int *up)
{
	const nvml_status status = enter_link(__func__, device, link);

	if (status == MONITOR_OK)
		*up = is_up(device, link) && !device->gpu->nvlinks_asleep;
	return status;
}

nvml_status nvmlDeviceGetNvLinkRemoteDeviceType(nvml_device device, unsigned int link,
						unsigned int *kind)
{
	const nvml_status status = enter_link(__func__, device, link);

	if (status != MONITOR_OK || !is_up(device, link))
		return status ? status : MONITOR_NOT_SUPPORTED;
	*kind = device->gpu->peers == PEERS_BRIDGE ? MONITOR_END_GPU : MONITOR_END_SWITCH;
	return MONITOR_OK;
}

/* A switch need not be on the bus, and then has an address of all ones. */
nvml_status nvmlDeviceGetNvLinkRemotePciInfo_v2(nvml_device device, unsigned int link,
						struct nvml_pci *pci)
{
	const nvml_status status = enter_link(__func__, device, link);

	if (status != MONITOR_OK || !is_up(device, link))
		return status ? status : MONITOR_NOT_SUPPORTED;
	if (device->gpu->peers == PEERS_BRIDGE)
		*pci = (struct nvml_pci){.bus = identity_pci_bus(topology_mate(device->index))};
	else
		*pci = (struct nvml_pci){.domain = UINT32_MAX, .bus = NO_BUS, .device = NO_BUS};
	print_to(pci->bus_id, sizeof(pci->bus_id), "%08X:%02X:%02X.0", pci->domain, pci->bus,
		 pci->device);
	return MONITOR_OK;
}

/* Of each flag's two bits, 1 means true and 2 false. A wrong configuration counts from 2. */
static unsigned int fabric_health(uint64_t state)
{
	return (state == FABRIC_DEGRADED ? 1U : 2U) << MONITOR_FABRIC_DEGRADED_AT |
	       (state == FABRIC_REROUTING ? 1U : 2U) << MONITOR_FABRIC_REROUTING_AT |
	       (state == FABRIC_UNHEALTHY ? 1U : 2U) << MONITOR_FABRIC_UNHEALTHY_AT |
	       (state == FABRIC_TIMEOUT ? 1U : 2U) << MONITOR_FABRIC_TIMEOUT_AT |
	       (state == FABRIC_MISCONFIGURED ? 4U : 1U) << MONITOR_FABRIC_SETUP_AT;
}

nvml_status nvmlDeviceGetGpuFabricInfoV(nvml_device device, struct nvml_fabric *fabric)
{
	const nvml_status status = enter_newer(__func__, device);

	if (status != MONITOR_OK || fabric->version != MONITOR_VERSION(nvml_fabric, 2U))
		return status ? status : MONITOR_WRONG_VERSION;
	const uint64_t state = device->gpu->fabric;
	*fabric = (struct nvml_fabric){fabric->version};
	if (device->gpu->peers != PEERS_NVLINK)
		return MONITOR_OK;
	if (state == FABRIC_STARTING || state == FABRIC_NOT_STARTED) {
		fabric->state = state == FABRIC_STARTING ? MONITOR_FABRIC_STARTING
							 : MONITOR_FABRIC_NOT_STARTED;
		return MONITOR_OK;
	}
	fabric->state = MONITOR_FABRIC_COMPLETED;
	if (state == FABRIC_FAILED || state == FABRIC_UNSUPPORTED)
		fabric->status = state == FABRIC_FAILED ? MONITOR_UNKNOWN : MONITOR_NOT_SUPPORTED;
	else
		fabric->health = fabric_health(state);
	return MONITOR_OK;
}

static nvml_status enter_pair(const char *function, nvml_device device, nvml_device other)
{
	const nvml_status status = enter_gpu(function, device);

	return status == MONITOR_OK && (!other || other == device) ? MONITOR_INVALID_ARGUMENT
								   : status;
}

nvml_status nvmlDeviceGetTopologyCommonAncestor(nvml_device device, nvml_device other,
						unsigned int *level)
{
	static const unsigned int levels[] = {[SAME_SWITCH] = MONITOR_MEET_AT_SWITCH,
					      [SAME_SOCKET] = MONITOR_MEET_IN_NODE,
					      [OTHER_SOCKET] = MONITOR_MEET_IN_SYSTEM};
	const nvml_status status = enter_pair(__func__, device, other);

	if (status == MONITOR_OK)
		*level = levels[topology_distance(device->index, other->index)];
	return status;
}

nvml_status nvmlDeviceGetP2PStatus(nvml_device device, nvml_device other, unsigned int which,
				   unsigned int *status)
{
	const nvml_status entered = enter_pair(__func__, device, other);

	if (entered != MONITOR_OK || which != MONITOR_PEER_READS)
		return entered ? entered : MONITOR_INVALID_ARGUMENT;
	*status = topology_has_access(device->settings, device->index, other->index)
			  ? MONITOR_PEER_OK
			  : MONITOR_PEER_UNSUPPORTED;
	return MONITOR_OK;
}

/* The last link has all the errors, on top of a few from before the run. */
static uint64_t error_count(const struct gpu_settings *gpu, unsigned int link, uint64_t kind)
{
	const bool rises = kind == gpu->nvlink_error && link + 1 == gpu->nvlinks;

	return 3 + (rises ? (uint64_t)(gpu->nvlink_error_rate * monitor_seconds()) : 0);
}

/* Cards before Hopper have this call, and later ones the fields. */
nvml_status nvmlDeviceGetNvLinkErrorCounter(nvml_device device, unsigned int link,
					    unsigned int which, unsigned long long *count)
{
	static const enum nvlink_error kinds[] = {[MONITOR_COUNTER_REPLAYS] = NVLINK_REPLAY,
						  [MONITOR_COUNTER_RECOVERIES] = NVLINK_RECOVERY,
						  [MONITOR_COUNTER_FLIT_CRC] = NVLINK_CRC};
	const nvml_status status = enter_link(__func__, device, link);

	if (status != MONITOR_OK || device->gpu->major >= FIRST_MAJOR_OF_NVLINK_4)
		return status ? status : MONITOR_NOT_SUPPORTED;
	*count = which < COUNT(kinds) ? error_count(device->gpu, link, kinds[which]) : 0;
	return MONITOR_OK;
}

static nvml_status read_errors(nvml_device device, struct nvml_field *field)
{
	static const unsigned int ids[][2] = {
		[NVLINK_CRC] = {MONITOR_NVLINK_CRC_ERRORS, MONITOR_NVLINK5_BAD_SYMBOLS},
		[NVLINK_REPLAY] = {MONITOR_NVLINK_REPLAYS, MONITOR_NVLINK5_BAD_PACKETS},
		[NVLINK_RECOVERY] = {MONITOR_NVLINK_RECOVERIES, MONITOR_NVLINK5_RECOVERIES},
	};
	const struct gpu_settings *gpu = device->gpu;

	for (size_t kind = 0; kind < COUNT(ids) && gpu->major >= FIRST_MAJOR_OF_NVLINK_4; kind++) {
		if (field->id != ids[kind][gpu->major >= FIRST_MAJOR_OF_NVLINK_5])
			continue;
		field->type = MONITOR_VALUE_WIDE;
		field->value.wide = error_count(gpu, field->scope, kind);
		return MONITOR_OK;
	}
	return MONITOR_NOT_SUPPORTED;
}

nvml_status read_link_field(nvml_device device, struct nvml_field *field)
{
	const bool is_common = field->id == MONITOR_NVLINK_COMMON_SPEED;

	if (field->scope >= device->gpu->nvlinks || (!is_common && monitor_is_old()))
		return MONITOR_NOT_SUPPORTED;
	if (field->id == MONITOR_NVLINK_STATE) {
		field->value.narrow =
			is_up(device, field->scope) *
			(device->gpu->nvlinks_asleep ? (unsigned int)MONITOR_NVLINK_ASLEEP : 1U);
		return MONITOR_OK;
	}
	if (!is_common && field->id != MONITOR_NVLINK_SPEED)
		return read_errors(device, field);
	field->value.narrow = (unsigned int)device->gpu->nvlink_mbps;
	if (!is_common && field->scope + device->gpu->slow_nvlinks >= device->gpu->nvlinks)
		field->value.narrow /= 2;
	return is_common || is_up(device, field->scope) ? MONITOR_OK : MONITOR_NOT_SUPPORTED;
}
