/* Submitting work to the copy engine. */
#include <string.h>

#include "driver.h"

/* Leaves the region NULL for pageable host memory. */
static cuda_status find_place(cuda_context context, uint64_t address, uint64_t bytes, bool on_host,
			      struct place *place)
{
	*place = (struct place){memory_find(&context->memory, address, bytes), address};
	if (on_host && address && !place->region)
		return DRIVER_OK;
	if (region_holds(place->region, address, bytes) && (place->region->host || !on_host))
		return DRIVER_OK;
	return misuse(DRIVER_INVALID_VALUE, "a copy or fill does not lie within one allocation");
}

static cuda_status plan_copy(cuda_context context, uint64_t to, uint64_t from,
			     enum direction direction, struct operation *op)
{
	const cuda_status status =
		find_place(context, to, op->bytes, direction == TO_HOST, &op->to);

	if (to - from < op->bytes || from - to < op->bytes)
		return misuse(DRIVER_INVALID_VALUE, "the two sides of a copy overlap");
	return status ? status
		      : find_place(context, from, op->bytes, direction == TO_DEVICE, &op->from);
}

cuda_status cuMemcpyHtoDAsync_v2(cuda_address to, const void *from, size_t bytes,
				 cuda_stream stream)
{
	cuda_context context;
	cuda_stream given = stream;
	struct operation op = {.kind = OP_COPY, .bytes = bytes};
	cuda_status status = enter_stream(__func__, &context, &stream);

	if (status == DRIVER_OK && (op.bytes = mapping_part(context, to, bytes)) < bytes)
		status = cuMemcpyHtoDAsync_v2(to + op.bytes, (const char *)from + op.bytes,
					      bytes - op.bytes, given);
	if (status == DRIVER_OK && bytes)
		status = plan_copy(context, to, (uintptr_t)from, TO_DEVICE, &op);
	if (status != DRIVER_OK || !bytes)
		return status;
	/* Pageable memory is staged before the call returns. */
	if (!op.from.region)
		op.owned = op.pageable = memcpy(allocate(op.bytes, 1), from, op.bytes);
	return queue_submit(context, stream, &op);
}

cuda_status cuMemcpyDtoHAsync_v2(void *to, cuda_address from, size_t bytes, cuda_stream stream)
{
	cuda_context context;
	cuda_stream given = stream;
	struct operation op = {.kind = OP_COPY, .bytes = bytes};
	cuda_status status = enter_stream(__func__, &context, &stream);

	if (status == DRIVER_OK && (op.bytes = mapping_part(context, from, bytes)) < bytes)
		status = cuMemcpyDtoHAsync_v2((char *)to + op.bytes, from + op.bytes,
					      bytes - op.bytes, given);
	if (status == DRIVER_OK && bytes)
		status = plan_copy(context, (uintptr_t)to, from, TO_HOST, &op);
	if (status != DRIVER_OK || !bytes)
		return status;
	op.pageable = op.to.region ? NULL : to;
	status = queue_submit(context, stream, &op);
	/* A copy to pageable memory is over when the call returns. */
	return status || op.to.region ? status : queue_wait(context, driver.submitted);
}

cuda_status cuMemcpyDtoDAsync_v2(cuda_address to, cuda_address from, size_t bytes,
				 cuda_stream stream)
{
	cuda_context context;
	cuda_stream given = stream;
	struct operation op = {.kind = OP_COPY, .bytes = bytes};
	cuda_status status = enter_stream(__func__, &context, &stream);

	if (status == DRIVER_OK &&
	    (op.bytes = mapping_part(context, from, mapping_part(context, to, bytes))) < bytes)
		status = cuMemcpyDtoDAsync_v2(to + op.bytes, from + op.bytes, bytes - op.bytes,
					      given);
	if (status == DRIVER_OK && bytes)
		status = plan_copy(context, to, from, BOTH_WAYS, &op);
	return status || !bytes ? status : queue_submit(context, stream, &op);
}

cuda_status cuMemsetD32Async(cuda_address to, unsigned int value, size_t count, cuda_stream stream)
{
	cuda_context context;
	struct operation op = {.kind = OP_SET, .value = value};
	cuda_status status = enter_stream(__func__, &context, &stream);

	if (status != DRIVER_OK || !count)
		return status;
	if (to % sizeof(op.value) || __builtin_mul_overflow(count, sizeof(op.value), &op.bytes))
		return misuse(DRIVER_INVALID_VALUE, "a fill is misaligned or too long");
	status = find_place(context, to, op.bytes, false, &op.to);
	return status ? status : queue_submit(context, stream, &op);
}
