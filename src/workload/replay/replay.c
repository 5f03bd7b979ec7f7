#include "workload/replay/replay.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

/* replay_move() shifts each buffer by this much, which keeps an allocation's alignment. */
enum { MOVE_BYTES = 9 * 256 };

/* An output starts as the inverse of its expected value, so no unwritten bit can look right. */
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

static bool allocate_buffer(struct gpu *gpu, struct replay_buffer *buffer)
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
	*replay = (struct replay){.gpu = gpu, .plan = plan};
	LIST_EACH(struct plan_buffer *const, planned, plan->buffers) {
		struct replay_buffer *buffer = LIST_ADD(replay->buffers);

		buffer->planned = *planned;
		make_images(buffer, plan);
		if (!allocate_buffer(gpu, buffer))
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

static bool upload_images(const struct replay *replay)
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

static bool download_images(const struct replay *replay)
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

static bool set_constant(const struct replay *replay, const struct plan_constant *constant,
			 cuda_module module)
{
	struct gpu *gpu = replay->gpu;
	cuda_address address;
	size_t bytes;

	if (!GPU_CALL(gpu, module_global, &address, &bytes, module, constant->symbol))
		return false;
	if (bytes < constant->bytes)
		return fail(gpu->error, CODE_NO_PROOF, "the kernels do not belong to this program");
	return GPU_CALL(gpu, upload, address, constant->data, constant->bytes, gpu->stream);
}

/* A rejected launch of a user's kernel is the user's error, not the driver's. */
static bool check_launch(const struct replay *replay, cuda_function function, cuda_status status,
			 const char *call)
{
	struct gpu *gpu = replay->gpu;
	uint64_t shared_bytes = 0;
	int threads = 0;

	if (replay->plan->has_reference ||
	    (status != DRIVER_INVALID_VALUE && status != DRIVER_OUT_OF_RESOURCES))
		return cuda_check(gpu->cuda, status, call, gpu->error);
	return GPU_CALL(gpu, function_get, &threads, FUNCTION_MAX_THREADS, function) &&
	       gpu_shared_bytes(gpu, &shared_bytes) &&
	       fail(gpu->error, CODE_BAD_KERNEL,
		    "the driver turned down the launch; check --block and --shared: a block can "
		    "have %d threads, and %" PRIu64 " bytes of shared memory in all",
		    threads, shared_bytes);
}

static cuda_status submit(const struct replay *replay, const struct plan_launch *launch,
			  cuda_function function)
{
	const struct dim3 *grid = &launch->grid;
	const struct dim3 *block = &launch->block;
	uint64_t *values = allocate(launch->arguments.count, sizeof(*values));
	void **pointers = allocate(launch->arguments.count, sizeof(*pointers));

	/* CUDA hosts are little-endian, so a narrow value is at the start of its word. */
	for (uint64_t i = 0; i < launch->arguments.count; i++) {
		const struct plan_argument *argument = &launch->arguments.items[i];

		values[i] = argument->bits;
		if (argument->buffer)
			values[i] += replay->buffers.items[argument->buffer->index].address +
				     replay->offset + replay->plan->guard_bytes;
		pointers[i] = argument->bytes ? argument->bytes : &values[i];
	}

	const cuda_status status = replay->gpu->cuda->launch(
		function, (unsigned int)grid->x, (unsigned int)grid->y, (unsigned int)grid->z,
		(unsigned int)block->x, (unsigned int)block->y, (unsigned int)block->z,
		(unsigned int)launch->shared_bytes, replay->gpu->stream, pointers, NULL);

	free((void *)pointers);
	free(values);
	return status;
}

static bool launch_one(struct replay *replay, const struct plan_launch *launch, cuda_module module)
{
	struct gpu *gpu = replay->gpu;
	cuda_function function;
	int registers;

	if (!GPU_CALL(gpu, module_function, &function, module, launch->entry) ||
	    !GPU_CALL(gpu, function_get, &registers, FUNCTION_REGISTERS, function))
		return false;
	replay->registers = larger(replay->registers, (uint64_t)registers);
	if (launch->shared_bytes > 0 &&
	    !check_launch(replay, function,
			  gpu->cuda->function_set(function, FUNCTION_MAX_DYNAMIC_SHARED,
						  (int)launch->shared_bytes),
			  cuda_symbols.function_set))
		return false;
	return (!replay->is_timed || gpu_start_timer(gpu)) &&
	       check_launch(replay, function, submit(replay, launch, function),
			    cuda_symbols.launch) &&
	       (!replay->is_timed || gpu_stop_timer(gpu));
}

static bool launch_all(struct replay *replay, cuda_module module)
{
	bool ok = true;

	LIST_EACH(const struct plan_constant, constant, replay->plan->constants)
		ok = ok && set_constant(replay, constant, module);
	LIST_EACH(const struct plan_launch, launch, replay->plan->launches)
		ok = ok && launch_one(replay, launch, module);
	return gpu_wait(replay->gpu) && ok &&
	       (!replay->is_timed || gpu_read_timer(replay->gpu, &replay->seconds));
}

bool replay_run(struct replay *replay, cuda_module module)
{
	replay->registers = 0;
	return upload_images(replay) && launch_all(replay, module) && download_images(replay);
}

bool replay_read_again(struct replay *replay, bool *is_same)
{
	struct gpu *gpu = replay->gpu;
	bool ok = true;

	*is_same = true;
	LIST_EACH(const struct replay_buffer, buffer, replay->buffers) {
		char *again = allocate(buffer->image_bytes, 1);

		ok = ok &&
		     GPU_CALL(gpu, download, again, buffer->address + replay->offset,
			      buffer->image_bytes, gpu->stream) &&
		     gpu_wait(gpu);
		*is_same &= !ok || memcmp(again, buffer->seen, buffer->image_bytes) == 0;
		free(again);
	}
	return ok;
}

const void *replay_output(const struct replay *replay, const struct plan_buffer *buffer)
{
	return replay->buffers.items[buffer->index].seen + replay->plan->guard_bytes;
}
