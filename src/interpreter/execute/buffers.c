/* Global memory as plain buffers on the host. */

#include "interpreter/execute/access.h"

const struct ptx_buffer *ptx_buffer_at(const struct ptx_buffers *buffers, uint64_t address)
{
	for (uint64_t low = 0, high = buffers->count; low < high;) {
		const uint64_t middle = (low + high) / 2;
		const struct ptx_buffer *buffer = &buffers->items[middle];

		if (address < buffer->address)
			high = middle;
		else if (address - buffer->address >= buffer->bytes)
			low = middle + 1;
		else
			return buffer;
	}
	return NULL;
}

void ptx_buffer_need(const struct ptx_buffers *buffers, const struct ptx_buffer *buffer,
		     uint64_t offset, uint64_t bytes)
{
	for (uint64_t piece = offset / PTX_PIECE_BYTES;
	     buffer->has_piece && piece * PTX_PIECE_BYTES < offset + bytes; piece++) {
		if (!buffer->has_piece[piece])
			buffers->fetch(buffers->context, buffer, piece);
		buffer->has_piece[piece] = true;
	}
}

/* Returns NULL unless one buffer holds all that the lane touches. `last` is tried first. */
static uint8_t *host_bytes(const struct ptx_buffers *buffers, const struct ptx_buffer **last,
			   const struct ptx_access *access, uint32_t lane)
{
	const uint64_t address = access->addresses[lane];

	if (!*last || address - (*last)->address >= (*last)->bytes)
		*last = ptx_buffer_at(buffers, address);
	if (!*last || (*last)->bytes - (address - (*last)->address) < access_bytes(access))
		return NULL;
	return (*last)->data + (address - (*last)->address);
}

static uint32_t check(void *context, const struct ptx_access *access)
{
	const struct ptx_buffer *last = NULL;

	EACH_LANE(lane, access->lanes)
	{
		if (!host_bytes(context, &last, access, lane))
			return UINT32_C(1) << lane;
		ptx_buffer_need(context, last, access->addresses[lane] - last->address,
				access_bytes(access));
	}
	return 0;
}

static void load(void *context, const struct ptx_access *access, struct ptx_row values[])
{
	const struct ptx_buffer *last = NULL;

	EACH_LANE(lane, access->lanes)
	{
		const uint8_t *from = host_bytes(context, &last, access, lane);

		for (size_t i = 0; from && i < access->count; i++)
			values[i].lane[lane] = element_read(from + i * access->element_bytes,
							    access->element_bytes);
	}
}

static void store(void *context, const struct ptx_access *access)
{
	const struct ptx_buffer *last = NULL;

	EACH_LANE(lane, access->lanes)
	{
		uint8_t *to = host_bytes(context, &last, access, lane);

		for (size_t i = 0; to && i < access->count; i++)
			element_write(to + i * access->element_bytes, access->element_bytes,
				      access->values[i][lane]);
	}
}

struct ptx_memory ptx_memory_of(struct ptx_buffers *buffers)
{
	return (struct ptx_memory){buffers, check, load, store};
}
