#include "workload/replay/replay.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "workload/replay/launch.h"

/* Each buffer has room to move so far. It stays aligned as an allocation is. */
enum { MOVE_BYTES = 9 * 256 };

/* An output starts as the inverse of what is due, so that no bit is right by being left alone. */
static void make_images(struct replay_buffer *buffer, struct plan *plan)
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

static bool place(struct gpu *gpu, struct replay_buffer *buffer)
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

bool replay_open(struct replay *replay, struct gpu *gpu, struct plan *plan)
{
	*replay = (struct replay){gpu, plan};
	LIST_EACH(struct plan_buffer *const, planned, plan->buffers) {
		struct replay_buffer *buffer = LIST_ADD(replay->buffers);

		buffer->planned = *planned;
		make_images(buffer, plan);
		if (!place(gpu, buffer))
			return false;
	}
	return true;
}

void replay_close(struct replay *replay)
{
	LIST_EACH(struct replay_buffer, buffer, replay->buffers) {
		/* A failure stays in the GPU's error, which ends the job. */
		if (buffer->planned->in_host_memory)
			(void)host_buffer_destroy(replay->gpu, &buffer->host);
		else if (buffer->address)
			(void)GPU_CALL(replay->gpu, memory_free, buffer->address);
		free(buffer->fresh);
		free(buffer->wanted);
		free(buffer->seen);
	}
	free(replay->buffers.items);
	*replay = (struct replay){0};
}

void replay_move(struct replay *replay)
{
	replay->offset = MOVE_BYTES - replay->offset;
}

static bool refresh(const struct replay *replay)
{
	struct gpu *gpu = replay->gpu;

	LIST_EACH(const struct replay_buffer, buffer, replay->buffers) {
		if (buffer->host.words)
			memcpy((char *)buffer->host.words + replay->offset, buffer->fresh,
			       buffer->image_bytes);
		else if (!GPU_CALL(gpu, upload, buffer->address + replay->offset, buffer->fresh,
				   buffer->image_bytes, gpu->stream))
			return false;
	}
	return gpu_wait(gpu);
}

static bool fetch(const struct replay *replay)
{
	struct gpu *gpu = replay->gpu;

	LIST_EACH(const struct replay_buffer, buffer, replay->buffers) {
		if (buffer->host.words)
			memcpy(buffer->seen, (char *)buffer->host.words + replay->offset,
			       buffer->image_bytes);
		else if (!GPU_CALL(gpu, download, buffer->seen, buffer->address + replay->offset,
				   buffer->image_bytes, gpu->stream))
			return false;
	}
	return gpu_wait(gpu);
}

bool replay_run(struct replay *replay, cuda_module module)
{
	replay->registers = 0;
	return refresh(replay) && launch_plan(replay, module) && fetch(replay);
}

bool replay_read_again(struct replay *replay, bool *is_alike)
{
	struct gpu *gpu = replay->gpu;
	bool ok = true;

	*is_alike = true;
	LIST_EACH(const struct replay_buffer, buffer, replay->buffers) {
		char *again = allocate(buffer->image_bytes, 1);

		ok = ok &&
		     GPU_CALL(gpu, download, again, buffer->address + replay->offset,
			      buffer->image_bytes, gpu->stream) &&
		     gpu_wait(gpu);
		*is_alike &= !ok || memcmp(again, buffer->seen, buffer->image_bytes) == 0;
		free(again);
	}
	return ok;
}

const void *replay_output(const struct replay *replay, const struct plan_buffer *buffer)
{
	return replay->buffers.items[buffer->index].seen + replay->plan->guard_bytes;
}
