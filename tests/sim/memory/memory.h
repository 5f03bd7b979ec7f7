/* All that a GPU can address: its own memory behind the L2, and host memory across the link. */
#ifndef SIM_MEMORY_H
#define SIM_MEMORY_H

#include "cache.h"

enum region_kind { REGION_DEVICE, REGION_MODULE, REGION_PINNED, REGION_PAGEABLE };

struct region {
	enum region_kind kind;
	struct memory *owner;
	uint64_t address, bytes;
	uint64_t offset; /* in the simulated memory, before any scattering */
	uint8_t *host;	 /* NULL for device memory */
	bool mapped, managed;
	bool borrowed;		      /* `host` is the caller's to free */
	uint64_t spoiled[MAX_FAULTS]; /* what each bad-host fault last left in its word */
	struct region *next;
};

/* Addresses that no allocation gets. */
struct reservation {
	uint64_t address, bytes;
};

/* What one operation moved, for the cost model. */
struct traffic {
	uint64_t l2_bytes, shared_bytes, upload_bytes, download_bytes;
	double send_ns, receive_ns; /* to and from peers */
};

/* The direct way from one GPU's memory to another's. */
struct wire {
	bool planted;
	struct glitch glitch;
	const struct fault *drop;
	bool hangs, crashes, has_atomics;
	double ns_per_byte;
};

/* A memory's place among the others of its process. Both arrays go by GPU. */
struct peering {
	const struct settings *settings;
	size_t gpu;
	struct memory *mapped[MAX_GPUS]; /* those to which it has enabled access */
	struct wire wires[MAX_GPUS];	 /* outwards */
};

struct memory {
	const struct gpu_settings *gpu; /* `cold` until its faults begin, and then `hot` */
	const struct gpu_settings *hot;
	struct gpu_settings cold;
	double hot_after;
	uint64_t seed;
	struct cache cache;
	struct region *regions;
	struct reservation *reservations;
	size_t reservation_count;
	struct ptx_texture *textures;
	size_t texture_count;
	uint64_t total_bytes, usable_bytes, allocated_bytes, next_address;
	uint64_t pages, page_stride, page_shift;
	struct glitch read_path, engine, upload, download;
	struct traffic traffic;
	struct peering peering;
};

/* space.c */
uint64_t memory_total_bytes(const struct gpu_settings *gpu);
bool memory_open(struct memory *memory, const struct gpu_settings *gpu, uint64_t seed);
/* Lets the faults begin, if the GPU has now worked for long enough. */
void memory_warm(struct memory *memory, double load_seconds);
void memory_close(struct memory *memory);
/* Returns NULL if there is no room for this much of REGION_DEVICE or REGION_MODULE. */
struct region *memory_allocate(struct memory *memory, enum region_kind kind, uint64_t bytes);
/* Takes ownership of `host` if it is REGION_PINNED. */
struct region *memory_attach(struct memory *memory, enum region_kind kind, void *host,
			     uint64_t bytes);
void memory_release(struct memory *memory, struct region *region);
/* Returns a region that has any of these bytes, or NULL. */
struct region *memory_find(const struct memory *memory, uint64_t address, uint64_t bytes);
/* The same among the reservations. */
struct reservation *memory_reservation(const struct memory *memory, uint64_t address,
				       uint64_t bytes);
/* Returns the first of so many addresses that have never been used. */
uint64_t memory_take_addresses(struct memory *memory, uint64_t bytes);

/* access.c: these take 1, 2, 4 or 8 aligned bytes that lie in the region. */
uint64_t memory_load(struct memory *memory, struct region *region, uint64_t address,
		     uint32_t bytes);
void memory_store(struct memory *memory, struct region *region, uint64_t address, uint32_t bytes,
		  uint64_t value);
/* A load as the L2's own atomic unit makes it, which a flaky read path does not touch. */
uint64_t memory_peek(struct memory *memory, struct region *region, uint64_t address,
		     uint32_t bytes);

/* peer.c: the same three for a region that another memory owns. */
uint64_t peer_load(struct memory *memory, struct region *region, uint64_t address, uint32_t bytes);
void peer_store(struct memory *memory, struct region *region, uint64_t address, uint32_t bytes,
		uint64_t value);
uint64_t peer_peek(struct memory *memory, struct region *region, uint64_t address, uint32_t bytes);
/* As memory_find(), but also among the allocations of the peers that are mapped. */
struct region *memory_reach(const struct memory *memory, uint64_t address);
struct wire *wire_between(struct memory *from, const struct memory *to);

struct place {
	struct region *region;
	uint64_t address;
};

/* The copy engine. */
void memory_copy(struct memory *memory, struct place to, struct place from, uint64_t bytes);
void memory_set(struct memory *memory, struct place to, uint32_t value, uint64_t bytes);

static inline bool region_is_peers(const struct memory *memory, const struct region *region)
{
	return region->kind == REGION_DEVICE && region->owner != memory;
}

static inline bool region_holds(const struct region *region, uint64_t address, uint64_t bytes)
{
	return region && bytes <= region->bytes &&
	       address - region->address <= region->bytes - bytes;
}

enum { PAGE_BYTES = 4096 };

#endif
