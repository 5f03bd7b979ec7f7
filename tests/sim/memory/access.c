/* Loads, stores and copies, with the faults of the paths that they take. */
#include "memory.h"

#include <string.h>

static inline uint64_t physical_word(const struct memory *memory, const struct region *region,
				     uint64_t address)
{
	const uint64_t offset = (address - region->address + region->offset) & ~UINT64_C(7);
	const uint64_t page = offset / PAGE_BYTES;

	if (page >= memory->pages)
		return offset;
	return (page * memory->page_stride + memory->page_shift) % memory->pages * PAGE_BYTES +
	       offset % PAGE_BYTES;
}

/* Flips the bad bits of host RAM among these bytes, but never back again. */
static void spoil_host(const struct memory *memory, struct region *region, uint64_t offset,
		       uint32_t bytes, bool just_written)
{
	for (size_t i = 0; region->kind != REGION_PAGEABLE && i < memory->gpu->fault_count; i++) {
		const struct fault *fault = &memory->gpu->faults[i];
		uint64_t word;

		if (fault->kind != FAULT_BAD_HOST ||
		    fault->address + fault->bit / 8 - offset >= bytes ||
		    fault->address + sizeof(word) > region->bytes)
			continue;
		memcpy(&word, region->host + fault->address, sizeof(word));
		if (just_written || word != region->spoiled[i]) {
			region->spoiled[i] = word ^ UINT64_C(1) << fault->bit;
			memcpy(region->host + fault->address, &region->spoiled[i], sizeof(word));
		}
	}
}

static uint64_t host_load(struct memory *memory, struct region *region, uint64_t address,
			  uint32_t bytes)
{
	const uint64_t offset = address - region->address;
	uint64_t value = 0;

	spoil_host(memory, region, offset, bytes, false);
	memcpy(&value, region->host + offset, bytes);
	memory->traffic.upload_bytes += bytes;
	return value ^ glitch_next(&memory->upload, bytes);
}

static void host_store(struct memory *memory, struct region *region, uint64_t address,
		       uint32_t bytes, uint64_t value)
{
	const uint64_t offset = address - region->address;

	value ^= glitch_next(&memory->download, bytes);
	memcpy(region->host + offset, &value, bytes);
	memory->traffic.download_bytes += bytes;
	spoil_host(memory, region, offset, bytes, true);
}

uint64_t memory_peek(struct memory *memory, struct region *region, uint64_t address, uint32_t bytes)
{
	if (region->host)
		return host_load(memory, region, address, bytes);
	if (region_is_peers(memory, region))
		return peer_peek(memory, region, address, bytes);
	const uint64_t word = cache_read(&memory->cache, physical_word(memory, region, address));
	memory->traffic.l2_bytes += bytes;
	return word >> address % 8 * 8 & low_bits(UINT64_C(8) * bytes);
}

uint64_t memory_load(struct memory *memory, struct region *region, uint64_t address, uint32_t bytes)
{
	if (region_is_peers(memory, region))
		return peer_load(memory, region, address, bytes);
	const uint64_t value = memory_peek(memory, region, address, bytes);

	return region->host ? value : value ^ glitch_next(&memory->read_path, bytes);
}

void memory_store(struct memory *memory, struct region *region, uint64_t address, uint32_t bytes,
		  uint64_t value)
{
	const uint64_t shift = address % 8 * 8;

	if (region->host) {
		host_store(memory, region, address, bytes, value);
		return;
	}
	if (region_is_peers(memory, region)) {
		peer_store(memory, region, address, bytes, value);
		return;
	}
	cache_write(&memory->cache, physical_word(memory, region, address), value << shift,
		    low_bits(UINT64_C(8) * bytes) << shift);
	memory->traffic.l2_bytes += bytes;
}

/* Only the device's side of a transfer has to be aligned. */
static bool starts_word(struct place place, uint64_t offset)
{
	return place.region->host || (place.address + offset) % 8 == 0;
}

void memory_copy(struct memory *memory, struct place to, struct place from, uint64_t bytes)
{
	const bool on_device = !to.region->host && !from.region->host;

	for (uint64_t done = 0; done < bytes;) {
		const uint32_t step =
			bytes - done >= 8 && starts_word(to, done) && starts_word(from, done) ? 8
											      : 1;
		uint64_t value = memory_load(memory, from.region, from.address + done, step);

		if (on_device)
			value ^= glitch_next(&memory->engine, step);
		memory_store(memory, to.region, to.address + done, step, value);
		done += step;
	}
}

void memory_set(struct memory *memory, struct place to, uint32_t value, uint64_t bytes)
{
	for (uint64_t done = 0; done < bytes; done += sizeof(value))
		memory_store(memory, to.region, to.address + done, sizeof(value), value);
}
