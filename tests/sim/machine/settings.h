/* The machine that GPUSIM describes. doc/simulator.md explains every setting. */
#ifndef SIM_SETTINGS_H
#define SIM_SETTINGS_H

#include "support.h"

enum {
	MAX_GPUS = 16,
	MAX_FAULTS = 64,
	ANY_BIT = 64,
	/* Module variables lie in this much memory past the end of `mem`. */
	RESERVED_BYTES = 1 << 20,
	L2_SET_BYTES = 512,
};

/* What all simulated cards have in common. */
enum {
	CORE_MHZ = 1000,
	TOP_MEMORY_MHZ = 2000,
	BUS_BITS = 128,
	TOP_LINK_GENERATION = 4,
	TOP_LINK_WIDTH = 16,
	THREADS_PER_BLOCK = 1024,
	THREADS_PER_SM = 2048,
	SHARED_PER_BLOCK = 8 << 10,
	SHARED_PER_SM = 16 << 10,
};

enum fault_kind {
	NOT_A_FAULT,
	/* In DRAM, at an address. */
	FAULT_STUCK,
	FAULT_TRANSITION,
	FAULT_COUPLING,
	FAULT_RETENTION,
	FAULT_LOST_WRITE,
	FAULT_UPSET,
	/* Elsewhere on the way of the data. */
	FAULT_ALIAS,
	FAULT_FLAKY_READ,
	FAULT_FLAKY_WRITE,
	FAULT_FLAKY_FILL,
	FAULT_CACHE_BIT,
	FAULT_BAD_SM,
	FAULT_BAD_SHARED,
	FAULT_BAD_ENGINE,
	FAULT_BAD_LINK,
	FAULT_BAD_HOST,
	/* In the driver. */
	FAULT_MISCOMPILE,
	FAULT_HANG,
	FAULT_CRASH,
	FAULT_ERROR,
	FAULT_SKIP,
	FAULT_CUT,
	FAULT_CALL_HANG,
	FAULT_CALL_CRASH,
	FAULT_CALL_ERROR,
};

enum coupling { COUPLING_INVERT, COUPLING_SET, COUPLING_CLEAR };
enum direction { BOTH_WAYS, TO_DEVICE, TO_HOST };
enum remap { REMAP_NONE, REMAP_PENDING, REMAP_FAILED };
enum throttle {
	THROTTLE_NONE,
	THROTTLE_POWER,
	THROTTLE_THERMAL,
	THROTTLE_HARDWARE,
	THROTTLE_BRAKE
};

/* Each kind uses the members that its row in settings.c names. */
struct fault {
	enum fault_kind kind;
	bool on_every_gpu;
	uint64_t address, bit, value;
	uint64_t victim, victim_bit;
	uint64_t sm;
	uint64_t n;	  /* a period, or the number of a launch, call or instruction */
	uint64_t variant; /* enum coupling or enum direction */
	uint64_t code;
	uint64_t levels; /* one bit per JIT level */
	double milliseconds;
	char name[64], entry[64];
	uint64_t calls_seen;
};

/* All integers are 64 bits wide, so that one table can describe them. Times are seconds. */
struct gpu_settings {
	uint64_t memory_bytes, held_bytes, max_alloc, l2_bytes, scatter;
	uint64_t sms, major, minor, slices;
	uint64_t ecc, integrated, display, exclusive, lost, hidden, negative_time;
	uint64_t memory_mhz, link_generation, link_width;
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
	struct gpu_settings gpus[MAX_GPUS];
};

/* Reads GPUSIM, then gpusim.conf beside the library. Complains and fails on a bad setting. */
bool settings_load(struct settings *settings);

#endif
