/* Which addresses are in use, and for what. */
#include "memory.h"

#include <stdlib.h>

enum { GRANULE = 256 };

/* Far above 4 GiB, and far from where Linux puts the host's own mappings. */
#define FIRST_ADDRESS (UINT64_C(1) << 41)
#define GAP (2 * MIB)

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
	return b ? common_divisor(b, a % b) : a;
}

/* Page p goes to (p x stride + shift) mod pages: a permutation that needs no table. */
static void scatter_pages(struct memory *memory, uint64_t seed)
{
	memory->pages = memory->gpu->memory_bytes / PAGE_BYTES;
	memory->page_shift = random_next(&seed) % memory->pages;
	memory->page_stride = random_next(&seed) % memory->pages;
	while (common_divisor(memory->page_stride, memory->pages) != 1)
		memory->page_stride++;
}

static uint64_t reserved_start(const struct gpu_settings *gpu)
{
	return round_up(gpu->memory_bytes, GRANULE);
}

uint64_t memory_total_bytes(const struct gpu_settings *gpu)
{
	return gpu->memory_bytes / GREATER(gpu->slices, 1) / GRANULE * GRANULE;
}

void memory_warm(struct memory *memory, double load_seconds)
{
	const struct gpu_settings *gpu = memory->hot;

	if (memory->gpu == gpu || load_seconds < memory->hot_after)
		return;
	memory->gpu = gpu;
	memory->read_path = glitch_create(gpu, FAULT_FLAKY_READ, BOTH_WAYS, memory->seed);
	memory->engine = glitch_create(gpu, FAULT_BAD_ENGINE, BOTH_WAYS, memory->seed);
	memory->upload = glitch_create(gpu, FAULT_BAD_LINK, TO_DEVICE, memory->seed);
	memory->download = glitch_create(gpu, FAULT_BAD_LINK, TO_HOST, memory->seed);
	cache_plant(&memory->cache, gpu, memory->seed);
}

bool memory_open(struct memory *memory, const struct gpu_settings *gpu, uint64_t seed)
{
	const uint64_t total = memory_total_bytes(gpu);

	*memory = (struct memory){
		.gpu = &memory->cold,
		.hot = gpu,
		.cold = *gpu,
		.seed = seed,
		.total_bytes = total,
		.usable_bytes = total - LESSER(total, round_up(gpu->held_bytes, GRANULE)),
		.next_address = FIRST_ADDRESS,
	};
	memory->cold.fault_count = 0;
	for (size_t i = 0; i < gpu->fault_count; i++)
		if (gpu->faults[i].kind == FAULT_HOT_AFTER)
			memory->hot_after = gpu->faults[i].memory.load_seconds;
	if (gpu->scatter)
		scatter_pages(memory, gpu->scatter);
	if (!cache_open(&memory->cache, gpu, reserved_start(gpu) + RESERVED_BYTES))
		return false;
	memory_warm(memory, 0);
	return true;
}

void memory_close(struct memory *memory)
{
	while (memory->regions)
		memory_release(memory, memory->regions);
	free(memory->reservations);
	free(memory->textures);
	cache_close(&memory->cache);
}

struct reservation *memory_reservation(const struct memory *memory, uint64_t address,
				       uint64_t bytes)
{
	for (size_t i = 0; i < memory->reservation_count; i++) {
		struct reservation *reserved = &memory->reservations[i];

		if (address - reserved->address < reserved->bytes ||
		    reserved->address - address < bytes)
			return reserved;
	}
	return NULL;
}

/* Addresses are never used twice, so that a use after free always faults. */
uint64_t memory_take_addresses(struct memory *memory, uint64_t bytes)
{
	for (const struct reservation *reserved;
	     (reserved = memory_reservation(memory, memory->next_address, bytes));)
		memory->next_address = round_up(reserved->address + reserved->bytes, GAP) + GAP;
	const uint64_t address = memory->next_address;
	memory->next_address += round_up(bytes, GAP) + GAP;
	return address;
}

static struct region *insert(struct region **link, enum region_kind kind, uint64_t address,
			     uint64_t bytes)
{
	struct region *region = allocate(1, sizeof(*region));

	*region = (struct region){.kind = kind, .address = address, .bytes = bytes, .next = *link};
	for (size_t i = 0; i < MAX_FAULTS; i++)
		region->spoiled[i] = junk(i);
	return *link = region;
}

struct region *memory_allocate(struct memory *memory, enum region_kind kind, uint64_t bytes)
{
	const bool reserved = kind == REGION_MODULE;
	uint64_t offset = reserved ? reserved_start(memory->gpu) : 0;
	const uint64_t end = reserved ? offset + RESERVED_BYTES : memory->usable_bytes;
	struct region **link = &memory->regions;

	/* The regions of a kind are listed by offset, so the first gap that fits is the lowest. */
	for (; *link; link = &(*link)->next) {
		if ((*link)->kind != kind)
			continue;
		if ((*link)->offset - offset >= bytes)
			break;
		offset = (*link)->offset + round_up((*link)->bytes, GRANULE);
	}
	if (end - offset < bytes)
		return NULL;
	struct region *region = insert(link, kind, memory_take_addresses(memory, bytes), bytes);
	region->owner = memory;
	region->offset = offset;
	if (!reserved)
		memory->allocated_bytes += round_up(bytes, GRANULE);
	return region;
}

struct region *memory_attach(struct memory *memory, enum region_kind kind, void *host,
			     uint64_t bytes)
{
	struct region *region = insert(&memory->regions, kind, (uintptr_t)host, bytes);

	region->host = host;
	return region;
}

void memory_release(struct memory *memory, struct region *region)
{
	struct region **link = &memory->regions;

	while (*link != region)
		link = &(*link)->next;
	*link = region->next;
	if (region->kind == REGION_DEVICE)
		memory->allocated_bytes -= round_up(region->bytes, GRANULE);
	if (region->kind == REGION_PINNED && !region->borrowed)
		free(region->host);
	free(region);
}

struct region *memory_find(const struct memory *memory, uint64_t address, uint64_t bytes)
{
	for (struct region *region = memory->regions; region; region = region->next)
		if (address - region->address < region->bytes || region->address - address < bytes)
			return region;
	return NULL;
}
