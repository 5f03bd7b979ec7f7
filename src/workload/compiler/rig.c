#include "workload/compiler/rig.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "workload/compiler/launch.h"

/* Each buffer has room to move so far. It stays aligned as an allocation is. */
enum { MOVE_BYTES = 9 * 256 };

/* An output starts as the inverse of what is due, so that no bit is right by being left alone. */
static void make_images(struct rig_buffer *buffer, struct plan *plan)
{
	const struct plan_buffer *planned = buffer->planned;
	const unsigned char *expected = planned->expected;

	buffer->image_bytes = planned->bytes + 2 * plan->guard_bytes;
	buffer->fresh = allocate(buffer->image_bytes, 1);
	buffer->wanted = allocate(buffer->image_bytes, 1);
	buffer->seen = allocate(buffer->image_bytes, 1);

	unsigned char *data = (unsigned char *)buffer->fresh + plan->guard_bytes;

	plan_fill_random(plan, buffer->fresh, plan->guard_bytes);
	plan_fill_random(plan, data + planned->bytes, plan->guard_bytes);
	if (planned->initial)
		memcpy(data, planned->initial, planned->bytes);
	for (uint64_t i = 0; !planned->initial && i < planned->bytes; i++)
		data[i] = (unsigned char)~expected[i];
	memcpy(buffer->wanted, buffer->fresh, buffer->image_bytes);
	if (expected)
		memcpy(buffer->wanted + plan->guard_bytes, expected, planned->bytes);
}

static bool place(struct gpu *gpu, struct rig_buffer *buffer)
{
	const uint64_t bytes = buffer->image_bytes + MOVE_BYTES;
	cuda_address address;

	if (buffer->planned->in_host_memory) {
		const bool ok = host_buffer_create(gpu, &buffer->host, bytes);

		buffer->address = buffer->host.address;
		return ok;
	}
	if (!GPU_CALL(gpu, memory_alloc, &address, bytes))
		return false;
	buffer->address = address;
	return true;
}

bool rig_open(struct rig *rig, struct gpu *gpu, struct plan *plan)
{
	*rig = (struct rig){gpu, plan};
	LIST_EACH(struct plan_buffer *const, planned, plan->buffers) {
		struct rig_buffer *buffer = LIST_ADD(rig->buffers);

		buffer->planned = *planned;
		make_images(buffer, plan);
		if (!place(gpu, buffer))
			return false;
	}
	return true;
}

void rig_close(struct rig *rig)
{
	LIST_EACH(struct rig_buffer, buffer, rig->buffers) {
		/* A failure stays in the GPU's error, which ends the job. */
		if (buffer->planned->in_host_memory)
			(void)host_buffer_destroy(rig->gpu, &buffer->host);
		else if (buffer->address)
			(void)GPU_CALL(rig->gpu, memory_free, buffer->address);
		free(buffer->fresh);
		free(buffer->wanted);
		free(buffer->seen);
	}
	free(rig->buffers.items);
	*rig = (struct rig){0};
}

void rig_move(struct rig *rig)
{
	rig->offset = MOVE_BYTES - rig->offset;
}

static bool refresh(const struct rig *rig)
{
	struct gpu *gpu = rig->gpu;

	LIST_EACH(const struct rig_buffer, buffer, rig->buffers) {
		if (buffer->host.words)
			memcpy((char *)buffer->host.words + rig->offset, buffer->fresh,
			       buffer->image_bytes);
		else if (!GPU_CALL(gpu, upload, buffer->address + rig->offset, buffer->fresh,
				   buffer->image_bytes, gpu->stream))
			return false;
	}
	return gpu_wait(gpu);
}

static bool fetch(const struct rig *rig)
{
	struct gpu *gpu = rig->gpu;

	LIST_EACH(const struct rig_buffer, buffer, rig->buffers) {
		if (buffer->host.words)
			memcpy(buffer->seen, (char *)buffer->host.words + rig->offset,
			       buffer->image_bytes);
		else if (!GPU_CALL(gpu, download, buffer->seen, buffer->address + rig->offset,
				   buffer->image_bytes, gpu->stream))
			return false;
	}
	return gpu_wait(gpu);
}

bool rig_run(struct rig *rig, cuda_module module)
{
	rig->registers = 0;
	return refresh(rig) && launch_plan(rig, module) && fetch(rig);
}

bool rig_read_again(struct rig *rig, bool *is_alike)
{
	struct gpu *gpu = rig->gpu;
	bool ok = true;

	*is_alike = true;
	LIST_EACH(const struct rig_buffer, buffer, rig->buffers) {
		char *again = allocate(buffer->image_bytes, 1);

		ok = ok &&
		     GPU_CALL(gpu, download, again, buffer->address + rig->offset,
			      buffer->image_bytes, gpu->stream) &&
		     gpu_wait(gpu);
		*is_alike &= !ok || memcmp(again, buffer->seen, buffer->image_bytes) == 0;
		free(again);
	}
	return ok;
}

const void *rig_output(const struct rig *rig, const struct plan_buffer *buffer)
{
	return rig->buffers.items[buffer->index].seen + rig->plan->guard_bytes;
}
