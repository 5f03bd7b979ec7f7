/* What NVML says of a card. Any of it may be unknown. */
#ifndef RECORD_HEALTH_H
#define RECORD_HEALTH_H

#include "schema/schema.h"

struct link {
	uint64_t generation;
	uint64_t width;
};

enum nvlink_end { NVLINK_TO_UNKNOWN, NVLINK_TO_SWITCH, NVLINK_TO_GPU, NVLINK_TO_CPU };

struct nvlinks {
	uint64_t count; /* up or down */
	double gbps;	/* of one, one way */
	enum nvlink_end end;
};

/* The state of the switches between GPUs, from best to worst. Most machines have none. */
enum fabric {
	FABRIC_UNKNOWN,
	FABRIC_READY,
	FABRIC_STARTING,
	FABRIC_DEGRADED,
	FABRIC_RECOVERING,
	FABRIC_UNHEALTHY,
	FABRIC_MISCONFIGURED,
	FABRIC_NOT_STARTED,
	FABRIC_FAILED
};

/* A card of the machine before the run, tested or not: it shows what links its model should have.
 */
struct nvlink_card {
	char *uuid;
	char *name; /* NVML's, which may differ from CUDA's */
	struct nvlinks nvlinks;
	uint64_t up;
	enum fabric fabric;
};

struct board {
	char *part_number;
	char *vbios;
	char *device_id;    /* vendor:device, as lspci -n shows them */
	char *subsystem_id; /* the same for the board's maker and model */
	enum answer display;
	double power_limit_watts;
	double default_power_limit_watts;
	double max_core_mhz;
	double max_memory_mhz;
	double core_offset_mhz; /* against stock */
	double memory_offset_mhz;
	struct link max_link;	   /* of the card and its slot together */
	double core_limit_celsius; /* where the card starts to slow itself */
	double memory_limit_celsius;
	bool vgpu;	    /* a guest's share of a card, in time */
	bool paged;	    /* Windows manages its memory, and may move it to the host's RAM */
	uint64_t numa_node; /* where Linux manages its memory, as on Grace */
	struct nvlinks nvlinks;
	enum answer inforom_damaged;
};

/* What the driver wants done before the GPU is used again. */
enum recovery {
	RECOVERY_UNKNOWN,
	RECOVERY_NONE,
	RECOVERY_IMEX,	/* of the service that shares memory between hosts, and not of the card */
	RECOVERY_OTHER, /* an action that is newer than this release */
	RECOVERY_DRAIN,
	RECOVERY_RESET,
	RECOVERY_REBOOT
};

struct counters {
	uint64_t ecc_corrected; /* since the driver was loaded */
	uint64_t ecc_uncorrected;
	uint64_t lifetime_ecc_corrected;
	uint64_t lifetime_ecc_uncorrected;
	uint64_t remapped_rows;
	uint64_t uncorrectable_rows; /* of those, the ones remapped for such an error */
	enum answer remap_pending;
	enum answer remap_failed;
	uint64_t retired_pages;
	enum answer retirement_pending;
	enum answer repair_pending; /* a spare channel or TPC is to take over */
	enum answer unrepairable;
	enum answer sram_worn_out; /* it has had the errors for which NVIDIA replaces a card */
	enum recovery recovery;
	uint64_t link_replays;
	uint64_t nvlinks_up;
	uint64_t nvlink_crc_errors; /* these three over all links */
	uint64_t nvlink_replays;    /* on Blackwell, packets and symbols beyond correction */
	uint64_t nvlink_recoveries;
	enum fabric fabric;
	enum answer licensed; /* known only of a vGPU */
};

/* One reading of all the sensors. */
struct reading {
	double core_celsius;
	double memory_celsius;
	double watts;
	double core_mhz;
	double memory_mhz;
	struct link link;
	enum answer power_capped;
	enum answer too_hot;
	enum answer hardware_slowdown;
	uint64_t jobs; /* compute processes, with ours, without a desktop or an MPS server */
};

struct band {
	double min;
	double mean;
	double max;
};

/* A period of the run. As the run grows, neighbouring samples merge and keep their extremes. */
struct sample {
	double seconds; /* when it starts, from the start of the run */
	uint64_t readings;
	struct band gbps;
	struct band core_celsius;
	struct band memory_celsius;
	struct band watts;
	struct band core_mhz;
	struct band memory_mhz;
	bool power_capped;
	bool too_hot;
	bool hardware_slowdown;
};

/* The readings taken while the GPU was at work. */
struct load {
	double max_core_celsius;
	double max_memory_celsius;
	double max_watts;
	double min_core_mhz;
	double core_mhz; /* the highest */
	double min_memory_mhz;
	double memory_mhz; /* the highest, since the first reading may still be an idle one */
	struct link link;
	double power_capped_seconds;
	double too_hot_seconds;
	double hardware_slowdown_seconds;
	uint64_t other_jobs;
};

struct xid {
	uint64_t code;
	uint64_t count;
};

struct health {
	struct reading idle; /* before the run */
	struct load load;
	struct counters before;
	struct counters after;
	double corrected_per_second; /* the highest rate of ECC corrections between two readings */
	enum answer xids_watched;
	LIST_OF(struct xid) xids;
	LIST_OF(struct sample) samples;
};

extern const char *const recovery_names[RECOVERY_REBOOT + 1];
extern const char *const fabric_names[FABRIC_FAILED + 1];
extern const struct schema board_schema, counters_schema, reading_schema, sample_schema,
	health_schema, nvlink_card_schema;

#endif
