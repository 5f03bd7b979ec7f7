/* Reserving addresses, and mapping memory there. */
#include <stdlib.h>

#include "driver.h"

/* A real driver takes a wanted address only in such steps, and maps in steps of 2 MiB. */
#define RESERVATION_UNIT (32 * MIB)
enum { MAPPING_UNIT = PAGE_BYTES };

/* Until it is mapped and made accessible, its region lies at an address that nobody is told. */
struct backing {
	struct handle handle;
	struct region *region;
	uint64_t hidden_address, mapped_address;
	bool released;
};

cuda_status cuMemAddressReserve(cuda_address *address, size_t bytes, size_t alignment,
				cuda_address wanted, unsigned long long flags)
{
	cuda_context context;
	const cuda_status status = enter_context(__func__, &context);

	if (status != DRIVER_OK || !bytes || (bytes | wanted) % MAPPING_UNIT || flags ||
	    alignment > RESERVATION_UNIT)
		return status ? status
			      : misuse(DRIVER_INVALID_VALUE,
				       "a bad size, address or flags to reserve");
	struct memory *memory = &context->memory;
	if (!wanted || (wanted | bytes) % RESERVATION_UNIT || memory_find(memory, wanted, bytes) ||
	    memory_reservation(memory, wanted, bytes))
		wanted = round_up(memory_take_addresses(memory, bytes + RESERVATION_UNIT),
				  RESERVATION_UNIT);
	*APPEND(memory->reservations, memory->reservation_count) =
		(struct reservation){wanted, bytes};
	*address = wanted;
	return DRIVER_OK;
}

/* Any whose mapping has some of these bytes. */
static struct backing *mapped_in(cuda_context context, uint64_t address, uint64_t bytes)
{
	for (struct handle *handle = context->handles; handle; handle = handle->next) {
		struct backing *backing = (struct backing *)handle;

		if (handle->kind == HANDLE_BACKING && backing->mapped_address &&
		    (address - backing->mapped_address < backing->region->bytes ||
		     backing->mapped_address - address < bytes))
			return backing;
	}
	return NULL;
}

cuda_status cuMemAddressFree(cuda_address address, size_t bytes)
{
	cuda_context context;
	const cuda_status status = enter_context(__func__, &context);

	if (status != DRIVER_OK)
		return status;
	struct memory *memory = &context->memory;
	struct reservation *reserved = memory_reservation(memory, address, 1);
	if (!reserved || reserved->address != address || reserved->bytes != bytes ||
	    mapped_in(context, address, bytes))
		return misuse(DRIVER_INVALID_VALUE,
			      "freeing what is not one whole, unmapped reservation");
	*reserved = memory->reservations[--memory->reservation_count];
	return DRIVER_OK;
}

cuda_status cuMemGetAllocationGranularity(size_t *bytes,
					  const struct cuda_backing_properties *properties,
					  unsigned int option)
{
	(void)properties;
	(void)option;
	*bytes = MAPPING_UNIT;
	return enter_initialised(__func__);
}

static bool is_own_gpu(cuda_context context, struct cuda_location location)
{
	return location.type == LOCATION_DEVICE && location.device == device_of(context);
}

cuda_status cuMemCreate(cuda_backing *made, size_t bytes,
			const struct cuda_backing_properties *properties, unsigned long long flags)
{
	cuda_context context;
	const cuda_status status = enter_context(__func__, &context);

	if (status != DRIVER_OK || !bytes || bytes % MAPPING_UNIT || flags ||
	    properties->type != BACKING_PINNED || !is_own_gpu(context, properties->location))
		return status ? status
			      : misuse(DRIVER_INVALID_VALUE,
				       "a bad size or kind of memory to create");
	struct region *region = bytes > context->gpu->max_alloc
					? NULL
					: memory_allocate(&context->memory, REGION_DEVICE, bytes);
	if (!region)
		return DRIVER_OUT_OF_MEMORY;
	struct backing *backing = handle_create(context, HANDLE_BACKING, sizeof(*backing), NULL);
	backing->region = region;
	backing->hidden_address = region->address;
	*made = (uintptr_t)backing;
	return DRIVER_OK;
}

static cuda_status enter_backing(const char *function, cuda_context *context, cuda_backing given,
				 struct backing **backing)
{
	*backing = (struct backing *)(uintptr_t)given; /* NOLINT(performance-no-int-to-ptr) */
	const cuda_status status = enter_handle(function, context, *backing, HANDLE_BACKING);

	return status || !(*backing)->released
		       ? status
		       : misuse(DRIVER_INVALID_VALUE, "that memory was released");
}

/* The memory goes once it is both released and unmapped. */
static void free_if_unused(cuda_context context, struct backing *backing)
{
	if (!backing->released || backing->mapped_address)
		return;
	memory_release(&context->memory, backing->region);
	handle_destroy(context, backing);
}

cuda_status cuMemRelease(cuda_backing given)
{
	cuda_context context;
	struct backing *backing;
	const cuda_status status = enter_backing(__func__, &context, given, &backing);

	if (status != DRIVER_OK)
		return status;
	backing->released = true;
	free_if_unused(context, backing);
	return DRIVER_OK;
}

cuda_status cuMemMap(cuda_address address, size_t bytes, size_t offset, cuda_backing given,
		     unsigned long long flags)
{
	cuda_context context;
	struct backing *backing;
	const cuda_status status = enter_backing(__func__, &context, given, &backing);

	if (status != DRIVER_OK)
		return status;
	const struct reservation *reserved = memory_reservation(&context->memory, address, 1);
	if (offset || flags || bytes != backing->region->bytes || backing->mapped_address)
		return misuse(DRIVER_NOT_SUPPORTED,
			      "memory can be mapped only whole, and at one address");
	if (!reserved || address % MAPPING_UNIT ||
	    address + bytes > reserved->address + reserved->bytes ||
	    mapped_in(context, address, bytes))
		return misuse(DRIVER_INVALID_VALUE,
			      "a mapping must lie in a free part of one reservation");
	backing->mapped_address = address;
	return DRIVER_OK;
}

static bool are_whole_mappings(cuda_context context, uint64_t address, uint64_t bytes)
{
	const uint64_t end = address + bytes;
	const struct backing *backing;

	while (address < end && (backing = mapped_in(context, address, 1)) &&
	       backing->mapped_address == address)
		address += backing->region->bytes;
	return bytes > 0 && address == end;
}

cuda_status cuMemSetAccess(cuda_address address, size_t bytes, const struct cuda_access *access,
			   size_t count)
{
	cuda_context context;
	const cuda_status status = enter_context(__func__, &context);

	if (status != DRIVER_OK || count != 1 || !is_own_gpu(context, access->location) ||
	    access->flags != ACCESS_READ_WRITE || !are_whole_mappings(context, address, bytes))
		return status ? status
			      : misuse(DRIVER_INVALID_VALUE,
				       "access is for whole mappings, to read and write");
	for (uint64_t at = address; at < address + bytes;) {
		struct region *region = mapped_in(context, at, 1)->region;

		region->address = at;
		at += region->bytes;
	}
	return DRIVER_OK;
}

cuda_status cuMemGetAccess(unsigned long long *flags, const struct cuda_location *location,
			   cuda_address address)
{
	cuda_context context;
	const cuda_status status = enter_context(__func__, &context);

	if (status != DRIVER_OK || !mapped_in(context, address, 1))
		return status ? status : DRIVER_INVALID_VALUE;
	*flags = is_own_gpu(context, *location) && memory_find(&context->memory, address, 1)
			 ? ACCESS_READ_WRITE
			 : 0;
	return DRIVER_OK;
}

cuda_status cuMemUnmap(cuda_address address, size_t bytes)
{
	cuda_context context;
	cuda_status status = enter_context(__func__, &context);

	if (status == DRIVER_OK && !are_whole_mappings(context, address, bytes))
		return misuse(DRIVER_INVALID_VALUE, "only whole mappings can be unmapped");
	if (status == DRIVER_OK)
		status = queue_drain(context, NULL);
	for (struct backing *backing;
	     status == DRIVER_OK && (backing = mapped_in(context, address, bytes));) {
		backing->mapped_address = 0;
		backing->region->address = backing->hidden_address;
		free_if_unused(context, backing);
	}
	return status;
}

uint64_t mapping_part(cuda_context context, uint64_t address, uint64_t bytes)
{
	const struct backing *backing = mapped_in(context, address, 1);

	return backing ? LESSER(bytes, backing->mapped_address + backing->region->bytes - address)
		       : bytes;
}
