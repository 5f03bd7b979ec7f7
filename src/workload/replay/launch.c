#include "workload/replay/launch.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"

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

/* For a user's kernel, a launch that is turned down is no failure of the driver's. */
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

	/* The driver reads a narrow value from the start of a word: CUDA hosts are little-endian.
	 */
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

bool launch_plan(struct replay *replay, cuda_module module)
{
	bool ok = true;

	LIST_EACH(const struct plan_constant, constant, replay->plan->constants)
		ok = ok && set_constant(replay, constant, module);
	LIST_EACH(const struct plan_launch, launch, replay->plan->launches)
		ok = ok && launch_one(replay, launch, module);
	return gpu_wait(replay->gpu) && ok &&
	       (!replay->is_timed || gpu_read_timer(replay->gpu, &replay->seconds));
}
