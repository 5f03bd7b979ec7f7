#include "workload/replay/source.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"

static bool suits_gpu(const struct capture *capture, const struct gpu *gpu)
{
	const struct kernel_launch *first = capture->launches.items;

	LIST_EACH(const struct kernel_launch, launch, capture->launches)
		if (launch->gpu.architecture == gpu->architecture)
			return true;
	return !first ||
	       fail(gpu->error, CODE_BAD_FILE,
		    "the capture was made on another architecture, sm_%" PRIu64
		    " (%s), and this GPU is sm_%" PRIu64 "; capture the program again on this GPU",
		    first->gpu.architecture, text_or(first->gpu.name, "unknown"),
		    gpu->architecture);
}

bool replay_source_open(struct replay_source *source, struct gpu *gpu, const char *folder)
{
	*source = (struct replay_source){.gpu = gpu};
	if (!capture_open(folder, &source->capture, gpu->error) ||
	    !suits_gpu(&source->capture, gpu))
		return false;
	if (gpu->cuda->missing_for_replay)
		return fail(gpu->error, CODE_NO_DRIVER, "the driver lacks %s, which a replay needs",
			    gpu->cuda->missing_for_replay);
	return address_space_open(&source->space, gpu, &source->capture);
}

void replay_source_free(struct replay_source *source)
{
	if (!source->gpu)
		return;
	/* A failure stays in the GPU's error. */
	(void)host_buffer_destroy(source->gpu, &source->staging);
	capture_close(&source->capture);
	address_space_free(&source->space);
	free(source->modules.items);
	*source = (struct replay_source){0};
}

static cuda_status load(const struct gpu *gpu, const struct kernel_launch *launch,
			cuda_module *module)
{
	const launch_setting_list *options = &launch->jit_options;
	unsigned int *keys = allocate(options->count, sizeof(*keys));
	uintptr_t *values = allocate(options->count, sizeof(*values));
	unsigned int count = 0;

	/* Other options take pointers, which a capture must not be able to pass in. */
	LIST_EACH(const struct launch_setting, option, *options)
		if (option->id == JIT_MAX_REGISTERS || option->id == JIT_LEVEL ||
		    option->id == JIT_TARGET || option->id == JIT_DEBUG ||
		    option->id == JIT_CACHE_MODE) {
			keys[count] = (unsigned int)option->id;
			values[count++] = option->x;
		}

	const cuda_status status = gpu->cuda->module_load_with(module, launch->code.bytes, count,
							       keys, (void **)values);

	free(keys);
	free(values);
	return status;
}

struct program_module replay_source_module(struct replay_source *source,
					   const struct kernel_launch *launch)
{
	struct program_module loaded = {launch->stored_code.digest};

	LIST_EACH(const struct launch_setting, option, launch->jit_options)
		loaded.key = digest_after(loaded.key, option, sizeof(*option));
	LIST_EACH(const struct program_module, known, source->modules)
		if (digest_equal(known->key, loaded.key))
			return *known;
	loaded.status = load(source->gpu, launch, &loaded.module);
	if (loaded.status != DRIVER_OK)
		loaded.module = NULL;
	return *LIST_ADD(source->modules) = loaded;
}
