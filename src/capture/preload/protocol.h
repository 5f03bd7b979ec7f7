/*
 * How the preloaded library and the recorder work together. The library offers a launch, and then
 * answers the recorder's requests until that ends the exchange. A socket carries the short
 * messages; all else lies in memory that the two share. Both come from one build.
 */
#ifndef CAPTURE_PRELOAD_PROTOCOL_H
#define CAPTURE_PRELOAD_PROTOCOL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "capture/omission.h"
#include "interpreter/tensor_map.h"

/* It names the recorder's socket, in the abstract namespace. */
#define RECORDER_VARIABLE "GPUMEMSTRESS_RECORDER"

enum {
	STAGING_BYTES = 32 << 20,
	MOST_ITEMS = 8192, /* of one request */
	MOST_SITES = 1 << 20,
	MOST_SETTINGS = 8,
	MOST_TENSOR_MAPS = 64, /* of one launch */
	NAME_BYTES = 64 << 10,
	PARAMETER_BYTES = 32 << 10,
	ZONE_SHIFT = 25,
	ZONE_COUNT = 1 << 23,
};

enum message_kind {
	/* From the library. An answer's value is an enum unsaved_reason. */
	MESSAGE_OFFER,
	MESSAGE_ANSWER,
	MESSAGE_HELLO, /* begins a connection, and asks for the shared area */
	MESSAGE_LOST,  /* alone on a new connection: the process goes on without its first one */

	/* From the recorder. The value counts the items. */
	REQUEST_DESCRIBE,   /* fill in the description, and the layout if the driver tells it */
	REQUEST_PARAMETERS, /* pack them into the staging area, by the layout in the places */
	REQUEST_SETTLE,	    /* wait until the launch's stream is idle, and briefly for the others */
	REQUEST_VARIABLES,  /* the staging area has their names; fill in the allocations */
	REQUEST_FIND,	    /* each allocation has an address inside it; fill in the rest */
	REQUEST_READ,	    /* copy the places into the staging area, one after another */
	REQUEST_RUN,	    /* make the launch, and wait for it */
	REQUEST_END,	    /* the value is the next repetition to offer, or 0 for none */
};

struct protocol_message {
	uint32_t kind, value;
};

struct shared_setting {
	uint32_t id, x, y, z;
};

struct shared_settings {
	uint32_t count;
	struct shared_setting items[MOST_SETTINGS];
};

/* A site is one handle of a kernel in one context. */
struct launch_offer {
	uint32_t site;
	uint32_t repetition;
	uint32_t obstacle; /* an enum unsaved_reason; with one, the offer only names the kernel */
	uint64_t order;
	uint64_t code_number; /* the same for as long as the code is; 0 if that is not known */
	uint64_t code_address, code_size;
	char name[NAME_BYTES];
};

struct launch_description {
	uint32_t grid[3], block[3], shared_bytes;
	struct shared_settings attributes, function_attributes, jit_options;
	uint32_t architecture, multiprocessors, cuda_version;
	unsigned char uuid[16];
	char gpu_name[256];
	char driver_file[256];
	uint32_t parameter_count; /* 0 if the driver does not say */
	uint32_t parameter_bytes; /* after REQUEST_PARAMETERS */
	uint32_t is_concurrent;	  /* after REQUEST_RUN, and again after each REQUEST_READ */
};

struct shared_tensor_map {
	uint8_t bytes[TENSOR_MAP_BYTES];
	struct ptx_tensor_map meaning;
};

enum allocation_kind { FOUND_NOTHING, FOUND_DEVICE, FOUND_PINNED, FOUND_MANAGED, FOUND_PEER };

struct shared_allocation {
	uint64_t kind;
	uint64_t address, size;
	uint64_t host_address; /* of pinned memory */
};

struct shared_place {
	uint64_t address, size;
	uint64_t is_on_host;
};

/* Pages that nobody touches cost nothing. */
struct shared_area {
	char staging[STAGING_BYTES]; /* first, so that it has whole pages, which can be pinned */

	uint64_t start_ns; /* of CLOCK_MONOTONIC; launches before it are not saved */

	/* The recorder reads these when the process has gone, however it went. */
	uint64_t launches[MOST_SITES];
	_Atomic uint64_t graph_launches;
	_Atomic uint32_t fault;
	uint32_t fault_site; /* MOST_SITES if there was no launch */
	uint32_t fault_is_certain;

	/* A bit for each stretch of addresses that has held an allocation. */
	_Atomic uint64_t zones[ZONE_COUNT / 64];

	struct launch_offer offer;
	struct launch_description description;
	uint32_t tensor_map_count; /* after REQUEST_PARAMETERS */
	struct shared_tensor_map tensor_maps[MOST_TENSOR_MAPS];
	struct shared_allocation allocations[MOST_ITEMS];
	struct shared_place places[MOST_ITEMS];
};

static inline void zones_mark(struct shared_area *area, uint64_t address, uint64_t size)
{
	for (uint64_t zone = address >> ZONE_SHIFT;
	     zone <= (address + size) >> ZONE_SHIFT && zone < ZONE_COUNT; zone++)
		atomic_fetch_or(&area->zones[zone / 64], UINT64_C(1) << zone % 64);
}

static inline bool zones_hold(struct shared_area *area, uint64_t address)
{
	const uint64_t zone = address >> ZONE_SHIFT;

	return zone < ZONE_COUNT &&
	       atomic_load_explicit(&area->zones[zone / 64], memory_order_relaxed) >> zone % 64 & 1;
}

#endif
