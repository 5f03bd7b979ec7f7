/* A kernel's attributes, and submitting a launch. */
#include <string.h>

#include "../machine/calls.h"
#include "jit.h"

enum { MAX_GRID_SIDE = 65535, MAX_BLOCK_DEPTH = 64, PORTABLE_CLUSTER = 8 };

cuda_status cuFuncGetAttribute(int *value, unsigned int attribute, cuda_function function)
{
	cuda_context context;
	const cuda_status status = enter_handle(__func__, &context, function, HANDLE_FUNCTION);

	if (status != DRIVER_OK)
		return status;
	const struct kernel *kernel = function->kernel;
	const uint64_t answers[][2] = {
		{FUNCTION_MAX_THREADS, kernel->max_threads},
		{FUNCTION_STATIC_SHARED, kernel->ptx->shared_bytes},
		{FUNCTION_LOCAL_BYTES, kernel->ptx->local_bytes},
		{FUNCTION_REGISTERS, reported_registers(kernel)},
		{FUNCTION_MAX_DYNAMIC_SHARED, function->max_dynamic_shared},
		{FUNCTION_CARVEOUT, (uint64_t)-1},
		{FUNCTION_CLUSTER_WIDTH, function->cluster[0]},
		{FUNCTION_CLUSTER_HEIGHT, function->cluster[1]},
		{FUNCTION_CLUSTER_DEPTH, function->cluster[2]},
		{FUNCTION_LARGE_CLUSTERS, function->has_large_clusters},
		{FUNCTION_CLUSTER_POLICY, 0},
	};
	return answer_attribute(answers, COUNT(answers), attribute, value);
}

cuda_status cuFuncSetAttribute(cuda_function function, unsigned int attribute, int value)
{
	cuda_context context;
	const cuda_status status = enter_handle(__func__, &context, function, HANDLE_FUNCTION);

	if (status != DRIVER_OK)
		return status;
	const bool has_clusters = context->gpu->major >= HOPPER_MAJOR;

	if (attribute == FUNCTION_MAX_DYNAMIC_SHARED && value >= 0 &&
	    function->kernel->ptx->shared_bytes + (uint64_t)value <= context->gpu->shared_bytes)
		function->max_dynamic_shared = (uint64_t)value;
	else if (attribute == FUNCTION_LARGE_CLUSTERS && has_clusters)
		function->has_large_clusters = value != 0;
	else if (attribute >= FUNCTION_CLUSTER_WIDTH && attribute <= FUNCTION_CLUSTER_DEPTH &&
		 has_clusters && value >= 0 && !function->kernel->ptx->required_cluster[0])
		function->cluster[attribute - FUNCTION_CLUSTER_WIDTH] = (uint32_t)value;
	else if (attribute != FUNCTION_CARVEOUT || value < -1 || value > 100)
		return misuse(DRIVER_INVALID_VALUE,
			      "the function cannot have that attribute value");
	return DRIVER_OK;
}

static cuda_status choose_cluster(struct launch *launch, const struct cuda_launch_config *config,
				  cuda_function function, const struct gpu_settings *gpu)
{
	const struct ptx_kernel *kernel = launch->kernel->ptx;
	const uint32_t *sides = function->cluster[0] ? function->cluster : NULL;
	double size = 1;

	for (unsigned int i = 0; i < config->attribute_count; i++) {
		const unsigned int *given = config->attributes[i].value.words;

		if (config->attributes[i].id != LAUNCH_CLUSTER)
			continue;
		if (sides && memcmp(sides, given, sizeof(launch->cluster)) != 0)
			return misuse(DRIVER_INVALID_CLUSTER,
				      "the kernel requires another cluster");
		sides = given;
	}
	if (!sides)
		return kernel->needs_cluster
			       ? misuse(DRIVER_INVALID_CLUSTER, "the kernel needs a cluster's size")
			       : DRIVER_OK;
	for (size_t axis = 0; axis < 3; axis++) {
		if (!sides[axis] || launch->grid[axis] % sides[axis])
			return misuse(DRIVER_INVALID_CLUSTER,
				      "the grid is no whole number of clusters");
		size *= launch->cluster[axis] = sides[axis];
	}
	if (size > 1 && gpu->major < HOPPER_MAJOR)
		return misuse(DRIVER_NOT_SUPPORTED, "clusters need compute capability 9.0");
	if (size > (function->has_large_clusters ? PTX_MAX_CLUSTER : PORTABLE_CLUSTER) ||
	    size > device_sms(gpu) || (kernel->max_cluster && size > (double)kernel->max_cluster))
		return misuse(DRIVER_INVALID_CLUSTER, "the cluster is too big");
	return DRIVER_OK;
}

static cuda_status check_shape(const struct launch *launch, cuda_function function)
{
	const uint32_t *grid = launch->grid, *block = launch->block;
	const uint64_t *required = launch->kernel->ptx->required_block;
	const double threads = (double)block[0] * block[1] * block[2];

	if (launch->blocks == 0 || grid[0] > INT32_MAX || GREATER(grid[1], grid[2]) > MAX_GRID_SIDE)
		return misuse(DRIVER_INVALID_VALUE, "the grid is empty or too big");
	if (threads < 1 || threads > (double)launch->kernel->max_threads ||
	    block[2] > MAX_BLOCK_DEPTH)
		return misuse(DRIVER_INVALID_VALUE, "the block is empty or too big");
	for (size_t axis = 0; axis < 3; axis++)
		if (required[axis] && required[axis] != block[axis])
			return misuse(DRIVER_INVALID_VALUE, "the block does not match .reqntid");
	if (launch->dynamic_shared_bytes > function->max_dynamic_shared)
		return misuse(DRIVER_INVALID_VALUE, "too much dynamic shared memory");
	return DRIVER_OK;
}

static uint8_t *pack_parameters(const struct kernel *kernel, void *const *arguments,
				void *const *extra)
{
	uint8_t *packed = allocate(kernel->ptx->parameter_bytes, 1);

	if (extra)
		return memcpy(packed, extra_parameters(kernel, extra),
			      kernel->ptx->parameter_bytes);
	for (uint32_t i = 0; i < kernel->ptx->parameters.count; i++)
		memcpy(packed + kernel->ptx->parameters.items[i].offset, arguments[i],
		       kernel->ptx->parameters.items[i].bytes);
	return packed;
}

static const struct fault *planned_fault(const struct gpu_settings *gpu, uint64_t launch)
{
	for (const struct fault *fault = gpu->faults; fault < gpu->faults + gpu->fault_count;
	     fault++)
		if (fault->kind >= FAULT_HANG && fault->kind <= FAULT_CUT && fault->n == launch)
			return fault;
	return NULL;
}

static cuda_status submit_launch(cuda_context context, cuda_stream stream, struct launch launch,
				 void *const *arguments, void *const *extra)
{
	const uint64_t number = ++driver.launches;
	const struct fault *fault = planned_fault(context->gpu, number);
	const enum fault_kind kind = fault ? fault->kind : NOT_A_FAULT;

	call_trace(&driver.settings, "launch ", launch.kernel->name);
	/* Only an error that kills the context comes later, from the GPU. */
	if (kind == FAULT_ERROR && !error_is_sticky((cuda_status)fault->driver.code))
		return (cuda_status)fault->driver.code;
	if (kind == FAULT_SKIP)
		launch.blocks = 0;
	if (kind == FAULT_CUT)
		launch.blocks -= (launch.blocks + 3) / 4;
	launch.sms = device_sms(context->gpu);
	launch.machine_seed = junk(driver.settings.seed);
	launch.seed = launch.machine_seed + number;
	launch.junk_seed = driver.settings.seed * number;
	launch.parameters = pack_parameters(launch.kernel, arguments, extra);
	const struct operation op = {
		.kind = OP_LAUNCH,
		.launch = launch,
		.launch_number = number,
		.fault = fault,
		.owned = launch.parameters,
	};
	return queue_submit(context, stream, &op);
}

cuda_status launch_configured(const char *name, const struct cuda_launch_config *config,
			      cuda_function function, void **arguments, void **extra)
{
	const unsigned int *grid = config->grid, *block = config->block;
	cuda_stream stream = config->stream;
	cuda_context context;
	cuda_status status = enter_stream(name, &context, &stream);

	if (status == DRIVER_OK && is_library_kernel(function))
		status = cuKernelGetFunction(&function, (cuda_kernel)function);
	if (status == DRIVER_OK)
		status = handle_check(context, function, HANDLE_FUNCTION);
	if (status != DRIVER_OK)
		return status;
	if (extra ? arguments || !extra_parameters(function->kernel, extra)
		  : !arguments && function->kernel->ptx->parameters.count)
		return misuse(DRIVER_INVALID_VALUE,
			      "a launch needs its arguments in kernelParams or in extra");
	struct launch launch = {
		.kernel = function->kernel,
		.grid = {grid[0], grid[1], grid[2]},
		.block = {block[0], block[1], block[2]},
		.dynamic_shared_bytes = config->shared_bytes,
		.variables = function->module->variables,
		.blocks = (uint64_t)grid[0] * grid[1] * grid[2],
		.tensor_maps.find = tensor_map_decode,
	};
	status = check_shape(&launch, function);
	if (status == DRIVER_OK)
		status = choose_cluster(&launch, config, function, context->gpu);
	return status || stream->in_graph
		       ? status
		       : submit_launch(context, stream, launch, arguments, extra);
}

cuda_status cuLaunchKernel(cuda_function function, unsigned int grid_x, unsigned int grid_y,
			   unsigned int grid_z, unsigned int block_x, unsigned int block_y,
			   unsigned int block_z, unsigned int shared_bytes, cuda_stream stream,
			   void **arguments, void **extra)
{
	const struct cuda_launch_config config = {
		{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, stream};

	return launch_configured(__func__, &config, function, arguments, extra);
}
