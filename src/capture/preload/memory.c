/* Finding and reading the program's memory. Nothing here writes to it. */
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "capture/preload/preload.h"

#define COPY_NS UINT64_C(5000000000)

struct pointer_facts {
	unsigned int type;
	unsigned int is_managed;
	cuda_device device;
	void *on_host;
	cuda_address start;
	size_t size;
};

/* The type is 0 for an address that the driver does not know. */
static struct pointer_facts facts_of(uint64_t address)
{
	struct pointer_facts facts = {0};
	unsigned int attributes[] = {POINTER_MEMORY_TYPE, POINTER_IS_MANAGED,  POINTER_DEVICE,
				     POINTER_ON_HOST,	  POINTER_RANGE_START, POINTER_RANGE_SIZE};
	void *values[] = {&facts.type,	  &facts.is_managed, &facts.device,
			  &facts.on_host, &facts.start,	     &facts.size};

	if (REAL(pointer_attributes, LENGTH_OF(attributes), attributes, values, address) !=
	    DRIVER_OK)
		facts.type = 0;
	return facts;
}

/* The piece that cuMemMap put there, if this GPU may read it. */
static bool mapping_at(uint64_t address, cuda_device device, cuda_address *start, size_t *size)
{
	unsigned long long access = 0;

	return REAL(address_range, start, size, address) == DRIVER_OK && *size > 0 &&
	       (REAL(access_get, &access, &(struct cuda_location){LOCATION_DEVICE, device},
		     *start) != DRIVER_OK ||
		access != 0);
}

/* A reserved range may have gaps, and one buffer may span many of its pieces. */
static struct shared_allocation mapped_part(uint64_t address, const struct pointer_facts *range)
{
	cuda_address start = 0, next = 0;
	size_t size = 0;

	if (REAL(address_range, &start, &size, address) == DRIVER_OK && start == range->start &&
	    size == range->size)
		return (struct shared_allocation){FOUND_DEVICE, start, size};
	if (!mapping_at(address, range->device, &start, &size))
		return (struct shared_allocation){FOUND_NOTHING};

	uint64_t end = start + size;

	while (end < range->start + range->size && mapping_at(end, range->device, &next, &size) &&
	       next == end)
		end += size;
	while (start > range->start && mapping_at(start - 1, range->device, &next, &size) &&
	       next + size == start)
		start = next;
	return (struct shared_allocation){FOUND_DEVICE, start, end - start};
}

static struct shared_allocation find(const struct shared_area *area, uint64_t address,
				     cuda_device device)
{
	/* The padding of a parameter may hold a stale pointer to our own buffer. */
	if (address - (uintptr_t)area < sizeof(*area))
		return (struct shared_allocation){FOUND_NOTHING};

	const struct pointer_facts facts = facts_of(address);
	const uint64_t offset = address - facts.start;

	if (facts.type == 0 || offset >= facts.size)
		return (struct shared_allocation){FOUND_NOTHING};
	if (facts.is_managed)
		return (struct shared_allocation){FOUND_MANAGED, facts.start, facts.size};
	if (facts.type == MEMORY_TYPE_HOST && facts.on_host)
		return (struct shared_allocation){FOUND_PINNED, facts.start, facts.size,
						  (uintptr_t)facts.on_host - offset};
	if (facts.device != device)
		return (struct shared_allocation){FOUND_PEER, facts.start, facts.size};
	return mapped_part(address, &facts);
}

void memory_find_all(struct shared_area *area, uint32_t count)
{
	struct shared_allocation last = {FOUND_NOTHING};
	cuda_device device = 0;

	(void)REAL(context_device, &device);
	for (struct shared_allocation *item = area->allocations; item < area->allocations + count;
	     item++) {
		const uint64_t address = item->address;

		if (address - last.address >= last.size)
			last = find(area, address, device);
		/* A reverse iterator holds only the address that follows its buffer. */
		if (last.kind == FOUND_NOTHING)
			last = find(area, address - 1, device);
		*item = last;
	}
}

void memory_find_variables(struct shared_area *area, const struct known_handle *kernel,
			   uint32_t count)
{
	const char *name = area->staging;

	for (uint32_t i = 0; i < count; i++, name += strlen(name) + 1) {
		cuda_address address = 0;
		size_t size = 0;
		const cuda_status status =
			kernel->is_in_library
				? REAL(library_global, &address, &size, kernel->owner, name)
				: REAL(module_global, &address, &size, kernel->owner, name);

		area->allocations[i] = (struct shared_allocation){
			status == DRIVER_OK ? FOUND_DEVICE : FOUND_NOTHING, address, size};
	}
}

/* Unlike memcpy(), this cannot crash on memory that has gone. */
static bool read_host(void *to, const struct shared_place *place)
{
	void *from = (void *)(uintptr_t)place->address; /* NOLINT(performance-no-int-to-ptr) */

	return process_vm_readv(getpid(), &(struct iovec){to, place->size}, 1,
				&(struct iovec){from, place->size}, 1, 0) == (ssize_t)place->size;
}

/*
 * A stream of our own waits for nothing of the program's, and with pinned memory a copy does not
 * block. The memory is never unpinned, since that would wait for the whole context.
 */
static bool prepare_copies(struct shared_area *area, cuda_stream *stream)
{
	if (*stream)
		return true;
	if (facts_of((uintptr_t)area->staging).type == 0)
		(void)REAL(host_register, area->staging, STAGING_BYTES, HOST_REGISTER_PORTABLE);
	return REAL(stream_create, stream, STREAM_NON_BLOCKING) == DRIVER_OK;
}

enum unsaved_reason memory_read(struct shared_area *area, uint32_t count, cuda_stream *stream)
{
	/* A copy that was given up may yet land on what a later launch puts there. */
	static bool is_spoiled;
	char *to = area->staging;
	bool ok = !is_spoiled;

	for (const struct shared_place *place = area->places; ok && place < area->places + count;
	     place++) {
		ok = place->is_on_host ? read_host(to, place)
				       : prepare_copies(area, stream) &&
						 REAL(download, to, place->address, place->size,
						      *stream) == DRIVER_OK;
		to += place->size;
	}

	const cuda_status status = *stream ? stream_await(*stream, COPY_NS) : DRIVER_OK;

	is_spoiled |= status == DRIVER_NOT_READY;
	if (cuda_status_is_fault(status))
		return OMITTED_BY_FAULT;
	return ok && status == DRIVER_OK ? NOT_OMITTED : OMITTED_AS_UNREADABLE;
}
