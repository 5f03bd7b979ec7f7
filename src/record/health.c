#include "record/health.h"

const char *const recovery_names[] = {NULL, "none", "imex", "other", "drain", "reset", "reboot"};
const char *const fabric_names[] = {NULL,	  "ready",     "starting",	"degraded",
				    "recovering", "unhealthy", "misconfigured", "not-started",
				    "failed"};
static const char *const nvlink_end_names[] = {NULL, "switch", "gpu", "cpu"};

SCHEMA(link,
	FIELD(link, generation, READING),
	FIELD(link, width, READING));

SCHEMA(nvlinks,
	FIELD(nvlinks, count, READING),
	FIELD(nvlinks, gbps, REAL),
	FIELD_NAMED(nvlinks, end, nvlink_end));

SCHEMA(nvlink_card,
	FIELD(nvlink_card, uuid, TEXT),
	FIELD(nvlink_card, name, TEXT),
	FIELD_OF(nvlink_card, nvlinks, OBJECT, nvlinks),
	FIELD(nvlink_card, up, READING),
	FIELD_NAMED(nvlink_card, fabric, fabric));

SCHEMA(board,
	FIELD(board, part_number, TEXT),
	FIELD(board, vbios, TEXT),
	FIELD(board, device_id, TEXT),
	FIELD(board, subsystem_id, TEXT),
	FIELD(board, display, ANSWER),
	FIELD(board, power_limit_watts, REAL),
	FIELD(board, default_power_limit_watts, REAL),
	FIELD(board, max_core_mhz, REAL),
	FIELD(board, max_memory_mhz, REAL),
	FIELD(board, core_offset_mhz, REAL),
	FIELD(board, memory_offset_mhz, REAL),
	FIELD_OF(board, max_link, OBJECT, link),
	FIELD(board, core_limit_celsius, REAL),
	FIELD(board, memory_limit_celsius, REAL),
	FIELD(board, vgpu, BOOL),
	FIELD(board, paged, BOOL),
	FIELD(board, inforom_damaged, ANSWER),
	FIELD(board, numa_node, READING),
	FIELD_OF(board, nvlinks, OBJECT, nvlinks));

SCHEMA(counters,
	FIELD(counters, ecc_corrected, READING),
	FIELD(counters, ecc_uncorrected, READING),
	FIELD(counters, lifetime_ecc_corrected, READING),
	FIELD(counters, lifetime_ecc_uncorrected, READING),
	FIELD(counters, remapped_rows, READING),
	FIELD(counters, uncorrectable_rows, READING),
	FIELD(counters, remap_pending, ANSWER),
	FIELD(counters, remap_failed, ANSWER),
	FIELD(counters, retired_pages, READING),
	FIELD(counters, retirement_pending, ANSWER),
	FIELD(counters, repair_pending, ANSWER),
	FIELD(counters, unrepairable, ANSWER),
	FIELD(counters, sram_worn_out, ANSWER),
	FIELD_NAMED(counters, recovery, recovery),
	FIELD(counters, link_replays, READING),
	FIELD(counters, nvlinks_up, READING),
	FIELD(counters, nvlink_crc_errors, READING),
	FIELD(counters, nvlink_replays, READING),
	FIELD(counters, nvlink_recoveries, READING),
	FIELD_NAMED(counters, fabric, fabric),
	FIELD(counters, licensed, ANSWER));

SCHEMA(reading,
	FIELD(reading, core_celsius, REAL),
	FIELD(reading, memory_celsius, REAL),
	FIELD(reading, watts, REAL),
	FIELD(reading, core_mhz, REAL),
	FIELD(reading, memory_mhz, REAL),
	FIELD_OF(reading, link, OBJECT, link),
	FIELD(reading, power_capped, ANSWER),
	FIELD(reading, too_hot, ANSWER),
	FIELD(reading, hardware_slowdown, ANSWER),
	FIELD(reading, jobs, READING));

SCHEMA(band,
	FIELD(band, min, REAL),
	FIELD(band, mean, REAL),
	FIELD(band, max, REAL));

SCHEMA(sample,
	FIELD(sample, seconds, REAL),
	FIELD(sample, readings, COUNT),
	FIELD_OF(sample, gbps, OBJECT, band),
	FIELD_OF(sample, core_celsius, OBJECT, band),
	FIELD_OF(sample, memory_celsius, OBJECT, band),
	FIELD_OF(sample, watts, OBJECT, band),
	FIELD_OF(sample, core_mhz, OBJECT, band),
	FIELD_OF(sample, memory_mhz, OBJECT, band),
	FIELD(sample, power_capped, BOOL),
	FIELD(sample, too_hot, BOOL),
	FIELD(sample, hardware_slowdown, BOOL));

SCHEMA(load,
	FIELD(load, max_core_celsius, REAL),
	FIELD(load, max_memory_celsius, REAL),
	FIELD(load, max_watts, REAL),
	FIELD(load, min_core_mhz, REAL),
	FIELD(load, core_mhz, REAL),
	FIELD(load, min_memory_mhz, REAL),
	FIELD(load, memory_mhz, REAL),
	FIELD_OF(load, link, OBJECT, link),
	FIELD(load, power_capped_seconds, REAL),
	FIELD(load, too_hot_seconds, REAL),
	FIELD(load, hardware_slowdown_seconds, REAL),
	FIELD(load, other_jobs, READING));

SCHEMA(xid,
	FIELD(xid, code, COUNT),
	FIELD(xid, count, COUNT));

SCHEMA(health,
	FIELD_OF(health, idle, OBJECT, reading),
	FIELD_OF(health, load, OBJECT, load),
	FIELD_OF(health, before, OBJECT, counters),
	FIELD_OF(health, after, OBJECT, counters),
	FIELD(health, corrected_per_second, REAL),
	FIELD(health, xids_watched, ANSWER),
	FIELD_LIST(health, xids, xid),
	FIELD_LIST(health, samples, sample));
