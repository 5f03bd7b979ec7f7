/*
 * Global memory that lets a load run over the end of a buffer, as far as no card can fault on it.
 * Whether that is a mistake depends on what becomes of the value.
 */
#include "interpreter/checks/checker.h"

/* Every allocation on a card is aligned to this, and is padded to a multiple of it. */
enum { ALLOCATION_UNIT = 256 };

static const struct ptx_buffer *overrun_buffer(const struct checker *checker, uint64_t address)
{
	const struct ptx_buffers *buffers = &checker->outputs->buffers;
	const struct ptx_buffer *buffer = ptx_buffer_at(buffers, address);

	return buffer ? buffer : ptx_buffer_at(buffers, round_down(address, ALLOCATION_UNIT));
}

static uint32_t check(void *context, const struct ptx_access *access)
{
	struct checker *checker = context;
	struct ptx_access rest = *access;
	uint32_t outside;

	checker->stray.lanes = 0;
	while ((outside = checker->memory.check(checker->memory.context, &rest)) &&
	       may_stray(access)) {
		const uint32_t lane = first_lane(outside);
		const uint64_t address = access->addresses[lane];
		const struct ptx_buffer *buffer = overrun_buffer(checker, address);

		if (!buffer)
			break;
		const uint64_t offset = smaller(address - buffer->address, buffer->bytes);

		ptx_buffer_need(&checker->outputs->buffers, buffer, offset, buffer->bytes - offset);
		checker->stray.inside[lane] = (uint8_t)(buffer->bytes - offset);
		checker->stray.lanes |= UINT32_C(1) << lane;
		rest.lanes &= ~(UINT32_C(1) << lane);
	}
	return outside;
}

static void load(void *context, const struct ptx_access *access, struct ptx_row values[])
{
	const struct checker *checker = context;

	checker->memory.load(checker->memory.context, access, values);
	EACH_LANE(lane, checker->stray.lanes)
	{
		const uint64_t address = access->addresses[lane];
		uint8_t bytes[MAX_OUTPUTS * sizeof(uint64_t)] = {0};

		if (checker->stray.inside[lane]) {
			const struct ptx_buffer *buffer = overrun_buffer(checker, address);

			memcpy(bytes, buffer->data + (address - buffer->address),
			       checker->stray.inside[lane]);
		}
		for (size_t i = 0; i < access->count; i++)
			values[i].lane[lane] = element_read(bytes + i * access->element_bytes,
							    access->element_bytes);
	}
}

static void store(void *context, const struct ptx_access *access)
{
	const struct checker *checker = context;

	checker->memory.store(checker->memory.context, access);
}

struct ptx_memory overrun_memory(struct checker *checker)
{
	checker->memory = ptx_memory_of(&checker->outputs->buffers);
	return (struct ptx_memory){checker, check, load, store};
}
