/* The other calls that launch a kernel, and those that ask about one. */
#include <string.h>

#include "driver.h"

static cuda_status enter_function(const char *name, cuda_function function)
{
	cuda_context context = context_current();
	const cuda_status status = enter_newer(name);

	if (status != DRIVER_OK || !context || is_library_kernel(function))
		return status ? status : DRIVER_INVALID_HANDLE;
	return handle_check(context, function, HANDLE_FUNCTION);
}

cuda_status cuFuncGetName(const char **name, cuda_function function)
{
	const cuda_status status = enter_function(__func__, function);

	if (status == DRIVER_OK)
		*name = function->kernel->name;
	return status;
}

cuda_status cuFuncGetModule(cuda_module *module, cuda_function function)
{
	const cuda_status status = enter_function(__func__, function);

	if (status == DRIVER_OK)
		*module = function->module;
	return status;
}

/* As for sm_90, where ptxas aligns a parameter within a bank that has 0x210 other bytes first. */
static size_t parameter_offset(const struct kernel *kernel, size_t index)
{
	enum { START = 0x210 };
	uint64_t at = START;

	for (size_t i = 0; i < index; i++)
		at = round_up(at, kernel->ptx->parameters.items[i].alignment) +
		     kernel->ptx->parameters.items[i].bytes;
	return round_up(at, kernel->ptx->parameters.items[index].alignment) - START;
}

cuda_status cuFuncGetParamInfo(cuda_function function, size_t index, size_t *offset, size_t *bytes)
{
	const cuda_status status = enter_function(__func__, function);

	if (status != DRIVER_OK || index >= function->kernel->ptx->parameters.count)
		return status ? status : DRIVER_INVALID_VALUE;
	*offset = parameter_offset(function->kernel, index);
	*bytes = function->kernel->ptx->parameters.items[index].bytes;
	return DRIVER_OK;
}

const void *extra_parameters(const struct kernel *kernel, void *const *extra)
{
	const void *buffer = NULL;
	const size_t *size = NULL;

	for (; (uintptr_t)extra[0] != EXTRA_END; extra += 2) {
		if ((uintptr_t)extra[0] == EXTRA_BUFFER)
			buffer = extra[1];
		else
			size = extra[1];
	}
	return size && *size >= kernel->ptx->parameter_bytes ? buffer : NULL;
}

cuda_status cuLaunchKernelEx(const struct cuda_launch_config *config, cuda_function function,
			     void **arguments, void **extra)
{
	const cuda_status status = enter_newer(__func__);

	return status ? status
		      : launch_configured("cuLaunchKernel", config, function, arguments, extra);
}

/* Its blocks still run one after another, so they cannot wait for each other. */
cuda_status cuLaunchCooperativeKernel(cuda_function function, unsigned int grid_x,
				      unsigned int grid_y, unsigned int grid_z,
				      unsigned int block_x, unsigned int block_y,
				      unsigned int block_z, unsigned int shared_bytes,
				      cuda_stream stream, void **arguments)
{
	return cuLaunchKernel(function, grid_x, grid_y, grid_z, block_x, block_y, block_z,
			      shared_bytes, stream, arguments, NULL);
}

static cuda_stream per_thread(cuda_stream stream)
{
	return stream ? stream
		      : (cuda_stream)STREAM_PER_THREAD; /* NOLINT(performance-no-int-to-ptr) */
}

cuda_status cuLaunchKernel_ptsz(cuda_function function, unsigned int grid_x, unsigned int grid_y,
				unsigned int grid_z, unsigned int block_x, unsigned int block_y,
				unsigned int block_z, unsigned int shared_bytes, cuda_stream stream,
				void **arguments, void **extra)
{
	return cuLaunchKernel(function, grid_x, grid_y, grid_z, block_x, block_y, block_z,
			      shared_bytes, per_thread(stream), arguments, extra);
}

cuda_status cuStreamSynchronize_ptsz(cuda_stream stream)
{
	return cuStreamSynchronize(per_thread(stream));
}
