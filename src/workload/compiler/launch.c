#include "workload/compiler/launch.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"

static bool set_constant(const struct rig *rig, const struct plan_constant *constant,
			 cuda_module module)
{
	struct gpu *gpu = rig->gpu;
	cuda_address address;
	size_t bytes;

	if (!GPU_CALL(gpu, module_global, &address, &bytes, module, constant->symbol))
		return false;
	if (bytes < constant->bytes)
		return fail(gpu->error, CODE_NO_PROOF, "the kernels do not belong to this program");
	return GPU_CALL(gpu, upload, address, constant->data, constant->bytes, gpu->stream);
}

/* For a user's kernel, a launch that is turned down is no failure of the driver's. */
static bool check_launch(const struct rig *rig, cuda_function function, cuda_status status,
			 const char *call)
{
	struct gpu *gpu = rig->gpu;
	uint64_t shared_bytes = 0;
	int threads = 0;

	if (rig->plan->has_reference ||
	    (status != DRIVER_INVALID_VALUE && status != DRIVER_OUT_OF_RESOURCES))
		return cuda_check(gpu->cuda, status, call, gpu->error);
	return GPU_CALL(gpu, function_get, &threads, FUNCTION_MAX_THREADS, function) &&
	       gpu_shared_bytes(gpu, &shared_bytes) &&
	       fail(gpu->error, CODE_BAD_KERNEL,
		    "the driver turned down the launch; check --block and --shared: a block can "
		    "have %d threads, and %" PRIu64 " bytes of shared memory in all",
		    threads, shared_bytes);
}

static cuda_status submit(const struct rig *rig, const struct plan_launch *launch,
			  cuda_function function)
{
	const struct extent *grid = &launch->grid;
	const struct extent *block = &launch->block;
	uint64_t *values = allocate(launch->arguments.count, sizeof(*values));
	void **pointers = allocate(launch->arguments.count, sizeof(*pointers));

	/* The driver reads a narrow value from the start of a word: CUDA hosts are little-endian.
	 */
	for (uint64_t i = 0; i < launch->arguments.count; i++) {
		const struct plan_argument *argument = &launch->arguments.items[i];

		values[i] = argument->bits;
		if (argument->buffer)
			values[i] += rig->buffers.items[argument->buffer->index].address +
				     rig->offset + rig->plan->guard_bytes;
		pointers[i] = argument->bytes ? argument->bytes : &values[i];
	}

	const cuda_status status = rig->gpu->cuda->launch(
		function, (unsigned int)grid->x, (unsigned int)grid->y, (unsigned int)grid->z,
		(unsigned int)block->x, (unsigned int)block->y, (unsigned int)block->z,
		(unsigned int)launch->shared_bytes, rig->gpu->stream, pointers, NULL);

	free((void *)pointers);
	free(values);
	return status;
}

static bool launch_one(struct rig *rig, const struct plan_launch *launch, cuda_module module)
{
	struct gpu *gpu = rig->gpu;
	cuda_function function;
	int registers;

	if (!GPU_CALL(gpu, module_function, &function, module, launch->entry) ||
	    !GPU_CALL(gpu, function_get, &registers, FUNCTION_REGISTERS, function))
		return false;
	rig->registers = larger(rig->registers, (uint64_t)registers);
	if (launch->shared_bytes > 0 &&
	    !check_launch(rig, function,
			  gpu->cuda->function_set(function, FUNCTION_MAX_DYNAMIC_SHARED,
						  (int)launch->shared_bytes),
			  cuda_symbols.function_set))
		return false;
	return (!rig->is_timed || gpu_start_timer(gpu)) &&
	       check_launch(rig, function, submit(rig, launch, function), cuda_symbols.launch) &&
	       (!rig->is_timed || gpu_stop_timer(gpu));
}

bool launch_plan(struct rig *rig, cuda_module module)
{
	bool ok = true;

	LIST_EACH(const struct plan_constant, constant, rig->plan->constants)
		ok = ok && set_constant(rig, constant, module);
	LIST_EACH(const struct plan_launch, launch, rig->plan->launches)
		ok = ok && launch_one(rig, launch, module);
	return gpu_wait(rig->gpu) && ok &&
	       (!rig->is_timed || gpu_read_timer(rig->gpu, &rig->seconds));
}
