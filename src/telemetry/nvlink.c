/*
 * Reads through NVML the state, speed and errors of a card's NVLinks, and its route to other cards.
 * MONITOR_ constants are NVML's, and CARD_ASK is true if the NVML call succeeded. A set of links is
 * a bit mask. The fabric is the network of NVSwitches.
 */
#include "telemetry/nvlink.h"

#include <math.h>

#include "base/number.h"

enum { MOST_NVLINKS = WORD_BITS };

struct link_states {
	bool are_known;
	uint64_t present;
	uint64_t up;
};

/* Sums an NVML field over the links, or gives UNKNOWN. A value is 32 (narrow) or 64 bits (wide). */
static uint64_t sum_field(struct card *card, unsigned int id, uint64_t links)
{
	struct nvml_field fields[MOST_NVLINKS];
	uint64_t sum = 0;
	int count = 0;

	for (unsigned int link = 0; link < MOST_NVLINKS; link++)
		if (links >> link & 1)
			fields[count++] = (struct nvml_field){.id = id, .scope = link};
	if (count == 0 || !CARD_ASK(card, fields, count, fields))
		return UNKNOWN;
	for (const struct nvml_field *field = fields; field < fields + count; field++) {
		if (field->status != MONITOR_OK || field->type == MONITOR_VALUE_REAL)
			return UNKNOWN;
		sum += field->type == MONITOR_VALUE_NARROW ? field->value.narrow
							   : field->value.wide;
	}
	return sum;
}

/* An idle link may sleep, and NVML does not say whether that counts as up. */
static bool is_asleep(struct card *card, unsigned int link)
{
	return sum_field(card, MONITOR_NVLINK_STATE, UINT64_C(1) << link) == MONITOR_NVLINK_ASLEEP;
}

/* NVML may answer "not supported" for an unwired link, so the scan goes on to the later links. */
static struct link_states read_states(struct card *card)
{
	struct link_states states = {0};
	unsigned int up = 0;

	for (unsigned int link = 0; link < MOST_NVLINKS; link++) {
		if (CARD_ASK(card, nvlink_state, link, &up)) {
			states.are_known = true;
			states.present |= UINT64_C(1) << link;
			states.up |= (uint64_t)(up != 0 || is_asleep(card, link)) << link;
		} else if (card->status != MONITOR_NOT_SUPPORTED) {
			return card->status == MONITOR_INVALID_ARGUMENT ? states
									: (struct link_states){0};
		}
	}
	return states;
}

static enum nvlink_end remote_device_type(struct card *card, unsigned int link)
{
	unsigned int kind = 0;

	if (!CARD_ASK(card, nvlink_end, link, &kind))
		return NVLINK_TO_UNKNOWN;
	if (kind == MONITOR_END_SWITCH)
		return NVLINK_TO_SWITCH;
	if (kind == MONITOR_END_CPU)
		return NVLINK_TO_CPU;
	return kind == MONITOR_END_GPU ? NVLINK_TO_GPU : NVLINK_TO_UNKNOWN;
}

static uint64_t address_of(const struct nvml_pci *pci)
{
	return (uint64_t)pci->domain << 16 | pci->bus << 8 | pci->device;
}

/* A card has a switch at the end of all its links, or of none. */
static enum nvlink_end find_remote_devices(struct card *card, uint64_t up)
{
	const enum nvlink_end first = remote_device_type(card, (unsigned int)__builtin_ctzll(up));
	struct nvml_pci pci = {0};

	if (first == NVLINK_TO_SWITCH) {
		card->links_to_switch = count_bits(up);
		return first;
	}
	for (unsigned int link = 0; link < MOST_NVLINKS; link++)
		if (up >> link & 1 && CARD_ASK(card, nvlink_end_pci, link, &pci))
			*LIST_ADD(card->link_ends) = address_of(&pci);
	return first;
}

/* The mean, so that one slow link shows. A link that sleeps may give no speed. */
static double link_gbps(struct card *card, uint64_t up)
{
	uint64_t sum = 0;
	uint64_t count = 0;

	for (; up; up &= up - 1) {
		const uint64_t mbps = or_zero(sum_field(card, MONITOR_NVLINK_SPEED, up & -up));

		sum += mbps;
		count += mbps > 0;
	}
	/* Older drivers know only one speed for all links. */
	if (count == 0)
		sum = or_zero(sum_field(card, MONITOR_NVLINK_COMMON_SPEED, 1));
	return sum > 0 ? (double)sum / (double)larger(count, 1) / 1000 : NAN;
}

static void describe_links(struct card *card, struct link_states states, struct nvlinks *nvlinks)
{
	if (states.are_known)
		nvlinks->count = count_bits(states.present);
	if (!states.up)
		return;
	nvlinks->gbps = link_gbps(card, states.up);
	/* The MIG slices of one card share its struct card. */
	card->link_ends.count = 0;
	nvlinks->end = find_remote_devices(card, states.up);
}

void card_describe_nvlinks(struct card *card, struct nvlinks *nvlinks)
{
	describe_links(card, read_states(card), nvlinks);
}

static uint64_t count_up(struct link_states states)
{
	return states.are_known ? count_bits(states.up) : UNKNOWN;
}

static bool has_flag(unsigned int health, unsigned int position)
{
	return (health >> position & MONITOR_FABRIC_FLAG_MASK) == MONITOR_FABRIC_FLAG_SET;
}

/* Each _AT is a field's bit position in NVML's health mask. SETUP is the configuration's state. */
static enum fabric fabric_of_health(unsigned int health)
{
	if ((health >> MONITOR_FABRIC_SETUP_AT & MONITOR_FABRIC_SETUP_MASK) >
	    MONITOR_FABRIC_SETUP_RIGHT)
		return FABRIC_MISCONFIGURED;
	if (has_flag(health, MONITOR_FABRIC_UNHEALTHY_AT))
		return FABRIC_UNHEALTHY;
	if (has_flag(health, MONITOR_FABRIC_REROUTING_AT) ||
	    has_flag(health, MONITOR_FABRIC_TIMEOUT_AT))
		return FABRIC_RECOVERING;
	return has_flag(health, MONITOR_FABRIC_DEGRADED_AT) ? FABRIC_DEGRADED : FABRIC_READY;
}

static enum fabric read_fabric_state(struct card *card)
{
	struct nvml_fabric fabric = {MONITOR_VERSION(nvml_fabric, 2U)};

	if (!CARD_ASK(card, fabric, &fabric) || fabric.state == MONITOR_FABRIC_NONE)
		return FABRIC_UNKNOWN;
	if (fabric.state == MONITOR_FABRIC_NOT_STARTED)
		return FABRIC_NOT_STARTED;
	if (fabric.state != MONITOR_FABRIC_COMPLETED)
		return FABRIC_STARTING;
	/* This status means that there is no fabric to join, and not that joining one failed. */
	if (fabric.status == MONITOR_NOT_SUPPORTED)
		return FABRIC_UNKNOWN;
	return fabric.status == MONITOR_OK ? fabric_of_health(fabric.health) : FABRIC_FAILED;
}

/* Fills in the card's entry in the list of all cards' links, against which each GPU is judged. */
void card_survey_nvlinks(struct card *card, struct nvlink_card *entry)
{
	const struct link_states states = read_states(card);

	entry->uuid = text_copy(card->uuid);
	entry->name = card_ask_text(card, card->nvml->name);
	describe_links(card, states, &entry->nvlinks);
	entry->up = count_up(states);
	entry->fabric = read_fabric_state(card);
}

/* The sum over these links; UNKNOWN unless each of them has answered. */
static uint64_t sum_counter(struct card *card, unsigned int which, uint64_t links)
{
	uint64_t sum = links ? 0 : UNKNOWN;

	for (; links; links &= links - 1) {
		unsigned long long count = 0;

		if (!CARD_ASK(card, nvlink_errors, (unsigned int)__builtin_ctzll(links), which,
			      &count))
			return UNKNOWN;
		sum += count;
	}
	return sum;
}

/* Cards before Hopper have a call of their own, and two kinds of CRC error. */
static void count_older_errors(struct card *card, uint64_t up, struct counters *counters)
{
	const uint64_t flits = sum_counter(card, MONITOR_COUNTER_FLIT_CRC, up);
	const uint64_t data = sum_counter(card, MONITOR_COUNTER_DATA_CRC, up);

	counters->nvlink_crc_errors = flits == UNKNOWN ? data : flits + or_zero(data);
	counters->nvlink_replays = sum_counter(card, MONITOR_COUNTER_REPLAYS, up);
	counters->nvlink_recoveries = sum_counter(card, MONITOR_COUNTER_RECOVERIES, up);
}

/* Blackwell's links correct errors, and count those that were beyond correction. */
static void count_newer_errors(struct card *card, uint64_t up, struct counters *counters)
{
	const uint64_t packets = sum_field(card, MONITOR_NVLINK5_BAD_PACKETS, up);
	const uint64_t symbols = sum_field(card, MONITOR_NVLINK5_BAD_SYMBOLS, up);

	counters->nvlink_replays =
		packets == UNKNOWN || symbols == UNKNOWN ? UNKNOWN : packets + symbols;
	counters->nvlink_recoveries = sum_field(card, MONITOR_NVLINK5_RECOVERIES, up);
}

void card_count_nvlink_errors(struct card *card, struct counters *counters)
{
	const struct link_states states = read_states(card);

	/* A link that comes up later must not add its old errors to the run's. */
	if (!card->links_counted)
		card->links_counted = states.up;

	const uint64_t links = card->links_counted & states.up;

	counters->nvlinks_up = count_up(states);
	counters->fabric = read_fabric_state(card);
	counters->nvlink_crc_errors = sum_field(card, MONITOR_NVLINK_CRC_ERRORS, links);
	counters->nvlink_replays = sum_field(card, MONITOR_NVLINK_REPLAYS, links);
	counters->nvlink_recoveries = sum_field(card, MONITOR_NVLINK_RECOVERIES, links);
	if (counters->nvlink_replays == UNKNOWN)
		count_newer_errors(card, links, counters);
	if (counters->nvlink_replays == UNKNOWN)
		count_older_errors(card, links, counters);
}

static uint64_t nvlinks_between(const struct card *card, struct card *other)
{
	uint64_t count = smaller(card->links_to_switch, other->links_to_switch);
	struct nvml_pci pci = {0};

	if (card->link_ends.count > 0 && CARD_ASK(other, pci, &pci))
		LIST_EACH(const uint64_t, end, card->link_ends)
			count += *end == address_of(&pci);
	return count;
}

/* meeting_point is nvmlDeviceGetTopologyCommonAncestor: where two cards' PCIe paths join. */
static enum route read_pcie_route(struct card *card, const struct card *other)
{
	unsigned int ancestor = 0;

	if (!CARD_ASK(card, meeting_point, other->device, &ancestor))
		return ROUTE_UNKNOWN;
	switch (ancestor) {
	case MONITOR_MEET_ON_BOARD:
	case MONITOR_MEET_AT_SWITCH:
		return ROUTE_SWITCH;
	case MONITOR_MEET_BY_SWITCHES:
		return ROUTE_SWITCHES;
	case MONITOR_MEET_AT_BRIDGE:
		return ROUTE_HOST_BRIDGE;
	case MONITOR_MEET_IN_NODE:
		return ROUTE_NODE;
	case MONITOR_MEET_IN_SYSTEM:
		return ROUTE_SYSTEM;
	default:
		return ROUTE_UNKNOWN;
	}
}

void card_path(struct card *card, struct card *other, struct peer_path *path)
{
	unsigned int status = 0;

	if (card == other || !card->uuid || !other->uuid)
		return;
	path->nvlinks = nvlinks_between(card, other);
	path->route = path->nvlinks > 0 ? ROUTE_NVLINK : read_pcie_route(card, other);
	if (CARD_ASK(card, peer_status, other->device, MONITOR_PEER_READS, &status) &&
	    status != MONITOR_PEER_UNKNOWN)
		path->peer_access = answer_of(status == MONITOR_PEER_OK);
}
