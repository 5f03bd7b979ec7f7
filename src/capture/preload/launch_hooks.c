/* The wrappers of the calls that launch a kernel. */
#include "capture/preload/hooks.h"

static cuda_status pass_on_plain(const struct launch_call *call)
{
	const struct cuda_launch_config *config = &call->config;

	return ((__typeof__(real.launch))call->target)(
		call->function, config->grid[0], config->grid[1], config->grid[2], config->block[0],
		config->block[1], config->block[2], config->shared_bytes, config->stream,
		call->arguments, call->extra);
}

static cuda_status pass_on_cooperative(const struct launch_call *call)
{
	const struct cuda_launch_config *config = &call->config;

	return ((__typeof__(real.launch_cooperative))call->target)(
		call->function, config->grid[0], config->grid[1], config->grid[2], config->block[0],
		config->block[1], config->block[2], config->shared_bytes, config->stream,
		call->arguments);
}

static cuda_status pass_on_configured(const struct launch_call *call)
{
	return ((__typeof__(real.launch_with))call->target)(call->given_config, call->function,
							    call->arguments, call->extra);
}

static cuda_status watch(enum hook_number hook, struct launch_call call)
{
	call.target = hook_target(hook);
	return call.target ? launch_watch(&call) : DRIVER_NOT_SUPPORTED;
}

#define SHAPE_PARAMETERS \
	cuda_function function, unsigned int grid_x, unsigned int grid_y, unsigned int grid_z, \
		unsigned int block_x, unsigned int block_y, unsigned int block_z, \
		unsigned int shared_bytes, cuda_stream stream, void **arguments
#define SHAPE_MEMBERS \
	.config = {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, stream}, \
	.function = function, .arguments = arguments

#define LAUNCH_WRAPPERS(twin, per_thread) \
	cuda_status cuLaunchKernel##twin(SHAPE_PARAMETERS, void **extra) \
	{ \
		return watch(HOOK_cuLaunchKernel##twin, \
			     (struct launch_call){SHAPE_MEMBERS, .extra = extra, \
						  .is_per_thread = (per_thread), \
						  .pass_on = pass_on_plain}); \
	} \
\
	cuda_status cuLaunchCooperativeKernel##twin(SHAPE_PARAMETERS) \
	{ \
		return watch(HOOK_cuLaunchCooperativeKernel##twin, \
			     (struct launch_call){SHAPE_MEMBERS, .is_cooperative = true, \
						  .is_per_thread = (per_thread), \
						  .pass_on = pass_on_cooperative}); \
	} \
\
	cuda_status cuLaunchKernelEx##twin(const struct cuda_launch_config *config, \
					   cuda_function function, void **arguments, void **extra) \
	{ \
		if (!config) \
			return PASS_ON(cuLaunchKernelEx##twin, config, function, arguments, \
				       extra); \
		return watch(HOOK_cuLaunchKernelEx##twin, \
			     (struct launch_call){.config = *config, \
						  .given_config = config, \
						  .function = function, \
						  .arguments = arguments, \
						  .extra = extra, \
						  .is_per_thread = (per_thread), \
						  .pass_on = pass_on_configured}); \
	}

LAUNCH_WRAPPERS(, false)
LAUNCH_WRAPPERS(_ptsz, true)
