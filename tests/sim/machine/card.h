/* The machine, its cards and their health. */
#ifndef SIM_CARD_H
#define SIM_CARD_H

#include "fault.h"

enum {
	MAX_GPUS = 16,
	MAX_FAULTS = 64,
	MAX_NVLINKS = 18,
	/* Module variables lie in this much memory past the end of `mem`. */
	RESERVED_BYTES = 1 << 20,
	L2_SET_BYTES = 512,
};

/* What all simulated cards have in common. */
enum {
	CORE_MHZ = 1000,
	TOP_LINK_GENERATION = 6,
	TOP_LINK_WIDTH = 16,
	THREADS_PER_BLOCK = 1024,
	THREADS_PER_SM = 2048,
	SHARED_PER_BLOCK = 8 << 10,
};

/* The bus of a card that has no profile. */
enum { PLAIN_BUS_BITS = 128, PLAIN_MEMORY_MHZ = 2000 };

enum remap { REMAP_NONE, REMAP_PENDING, REMAP_FAILED };
enum repair { REPAIR_NONE, REPAIR_CHANNEL, REPAIR_TPC };
/* How a card takes bad memory out of use. */
enum spares { SPARES_NONE, SPARES_ROWS, SPARES_PAGES, SPARES_BOTH };
enum peers { PEERS_UNSET, PEERS_NVLINK, PEERS_BRIDGE, PEERS_PCIE, PEERS_NONE };
enum nvlink_error { NVLINK_CRC, NVLINK_REPLAY, NVLINK_RECOVERY };
enum fabric {
	FABRIC_READY,
	FABRIC_DEGRADED,
	FABRIC_STARTING,
	FABRIC_FAILED,
	FABRIC_UNHEALTHY,
	FABRIC_NOT_STARTED,
	FABRIC_REROUTING,
	FABRIC_TIMEOUT,
	FABRIC_MISCONFIGURED,
	FABRIC_UNSUPPORTED
};
enum licence { LICENCE_HELD, LICENCE_NONE };
enum throttle {
	THROTTLE_NONE,
	THROTTLE_POWER,
	THROTTLE_THERMAL,
	THROTTLE_HARDWARE,
	THROTTLE_BRAKE
};

/* All integers are 64 bits wide, so that one table can describe them. Times are seconds. */
struct gpu_settings {
	uint64_t memory_bytes, held_bytes, max_alloc, l2_bytes, shared_bytes, scatter;
	uint64_t sms, major, minor, slices;
	uint64_t ecc, integrated, display, exclusive, lost, hidden, negative_time;
	uint64_t profile, bus_bits, top_memory_mhz;
	uint64_t memory_mhz, link_generation, link_width;
	uint64_t top_link_generation, top_link_width, shown_link_generation;
	uint64_t core_mhz, fp64_slowdown, default_power_limit_watts;
	uint64_t power_limit_watts, core_limit, memory_limit, spares;
	uint64_t peers, nvlinks, nvlinks_down, nvlinks_asleep, nvlink_mbps, nvlink_error, fabric;
	double nvlink_error_rate, nvlink_lost_after;
	uint64_t container, wsl, vgpu, numa_node, mps_clients;
	uint64_t unseen_bytes; /* held, but not so that CUDA knows it */
	uint64_t old_uncorrected, uncorrectable_rows, recovery, repair, unrepairable, worn_sram;
	uint64_t licence, bad_inforom, lists_pid_0, shown_used_bytes, refuses_peers, slow_nvlinks;
	uint64_t lost_status;
	double efficiency_percent, reserved_percent, cache_percent;
	double speed, noise_percent, sag_percent, sag_seconds;
	uint64_t jobs, corrected, uncorrected, remap, remapped, retired, retire_pending;
	uint64_t xid, throttle, celsius;
	double memory_offset_mhz, corrected_rate, replay_rate;
	double lost_after, job_after, uncorrected_after, xid_after;
	char name[128];
	char missing[1024];
	struct fault faults[MAX_FAULTS];
	size_t fault_count;
};

struct settings {
	uint64_t gpu_count, seed, host, init_error, nvml;
	char driver[32];
	char trace[4096];
	char times[4096];
	struct gpu_settings gpus[MAX_GPUS];
};

/* For a setting of which 0 is a value, such as numa_node. */
#define NOT_SET UINT64_MAX

/* What the page cache takes of the memory that would be free. */
uint64_t page_cache_bytes(const struct gpu_settings *gpu, uint64_t free_bytes);

#endif
