/* What lies at an address, and memory that is the caller's own. */
#include <stdlib.h>
#include <string.h>

#include "driver.h"

static struct region *region_anywhere(uint64_t address, cuda_context *owner)
{
	for (*owner = driver.contexts; *owner; *owner = (*owner)->next) {
		struct region *region = memory_find(&(*owner)->memory, address, 1);

		if (region)
			return region;
	}
	return NULL;
}

cuda_device device_of(cuda_context context)
{
	cuda_device device = 0;

	while (driver.devices[device].gpu != context->memory.peering.gpu)
		device++;
	return device;
}

/* An address that is not known is no error, and gives zeros. */
static cuda_status answer_pointer(unsigned int attribute, void *value, uint64_t address)
{
	cuda_context owner;
	const struct region *region = region_anywhere(address, &owner);
	const struct reservation *reserved =
		region ? memory_reservation(&owner->memory, address, 1) : NULL;
	const struct region *known = region ? region : &(struct region){0};
	const bool on_host = known->host && !known->managed;
	const struct {
		unsigned int attribute;
		size_t bytes;
		uint64_t value;
	} answers[] = {
		{POINTER_MEMORY_TYPE, 4,
		 !region   ? 0
		 : on_host ? MEMORY_TYPE_HOST
			   : MEMORY_TYPE_DEVICE},
		{POINTER_ON_DEVICE, 8, region ? address : 0},
		{POINTER_ON_HOST, 8, known->host ? address : 0},
		{POINTER_IS_MANAGED, 4, known->managed},
		{POINTER_DEVICE, 4, region ? (uint64_t)device_of(owner) : 0},
		{POINTER_RANGE_START, 8, reserved ? reserved->address : known->address},
		{POINTER_RANGE_SIZE, 8, reserved ? reserved->bytes : known->bytes},
	};

	for (size_t i = 0; i < COUNT(answers); i++) {
		if (answers[i].attribute == attribute) {
			memcpy(value, &answers[i].value, answers[i].bytes);
			return DRIVER_OK;
		}
	}
	return misuse(DRIVER_INVALID_VALUE, "that attribute is not simulated");
}

cuda_status cuPointerGetAttributes(unsigned int count, unsigned int *attributes, void **values,
				   cuda_address address)
{
	cuda_status status = enter_initialised(__func__);

	for (unsigned int i = 0; status == DRIVER_OK && i < count; i++)
		status = answer_pointer(attributes[i], values[i], address);
	return status;
}

cuda_status cuMemGetAddressRange_v2(cuda_address *start, size_t *bytes, cuda_address address)
{
	cuda_context context;
	const cuda_status status = enter_context(__func__, &context);
	const struct region *region = status ? NULL : memory_find(&context->memory, address, 1);

	if (!region)
		return status ? status : DRIVER_NOT_FOUND;
	*start = region->address;
	*bytes = region->bytes;
	return DRIVER_OK;
}

cuda_status cuMemHostRegister_v2(void *host, size_t bytes, unsigned int flags)
{
	cuda_context context;
	const cuda_status status = enter_context(__func__, &context);

	(void)flags;
	if (status != DRIVER_OK || !host || !bytes)
		return status ? status : misuse(DRIVER_INVALID_VALUE, "there is nothing to pin");
	if (memory_find(&context->memory, (uintptr_t)host, bytes))
		return DRIVER_ALREADY_REGISTERED;
	struct region *region = memory_attach(&context->memory, REGION_PINNED, host, bytes);
	region->mapped = region->borrowed = true;
	return DRIVER_OK;
}

cuda_status cuMemHostUnregister(void *host)
{
	cuda_context context;
	cuda_status status = enter_context(__func__, &context);
	struct region *region = status ? NULL : memory_find(&context->memory, (uintptr_t)host, 1);

	if (!region || !region->borrowed || region->host != host)
		return status ? status
			      : misuse(DRIVER_INVALID_VALUE, "that memory was not registered");
	status = queue_drain(context, NULL);
	if (status == DRIVER_OK)
		memory_release(&context->memory, region);
	return status;
}

/* It is pinned memory under another name, and lasts as long as the context. */
cuda_status cuMemAllocManaged(cuda_address *address, size_t bytes, unsigned int flags)
{
	cuda_context context;
	const cuda_status status = enter_context(__func__, &context);

	(void)flags;
	if (status != DRIVER_OK)
		return status;
	struct region *region =
		memory_attach(&context->memory, REGION_PINNED, allocate(bytes, 1), bytes);
	region->mapped = region->managed = true;
	*address = region->address;
	return DRIVER_OK;
}
