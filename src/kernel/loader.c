#include "kernel/loader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "kernel/jit.h"
#include "kernel/ptx_text.h"
#include "kernel/sink.h"

/* Every GPU and driver that we support takes a module for this. */
#define OLDEST_TARGET "sm_50"

bool loader_open(struct loader *loader, struct gpu *gpu, uint64_t jit_level)
{
	/* Tokens differ from run to run even with one seed, so that no old proof can pass. */
	*loader = (struct loader){
		.gpu = gpu, .jit_level = jit_level, .token_state = (uint64_t)(clock_now() * 1e9)};
	return host_buffer_create(gpu, &loader->readback, 64 * KIB);
}

bool loader_close(struct loader *loader)
{
	cuda_module previous = NULL;
	bool ok = true;

	LIST_EACH(const struct loaded_kernel, loaded, loader->loaded) {
		if (loaded->handle != previous)
			ok = ok && GPU_CALL(loader->gpu, module_unload, loaded->handle);
		previous = loaded->handle;
	}
	free(loader->loaded.items);
	ok = host_buffer_destroy(loader->gpu, &loader->readback) && ok;
	*loader = (struct loader){0};
	return ok;
}

static cuda_status compile_with(struct loader *loader, const char *ptx, cuda_module *handle,
				struct jit_options *options)
{
	return loader->gpu->cuda->module_load_with(handle, ptx, options->count, options->keys,
						   options->values);
}

static bool compile(struct loader *loader, const char *ptx, cuda_module *handle)
{
	const struct cuda *cuda = loader->gpu->cuda;
	const bool is_default = loader->jit_level == UNKNOWN;
	struct error error = {0};
	struct jit_options options;
	char *log = options.errors;

	jit_options_init(&options, loader->jit_level);

	const cuda_status status = is_default ? cuda->module_load(handle, ptx)
					      : compile_with(loader, ptx, handle, &options);

	loader->was_refused = jit_refused(status);
	if (cuda_check(cuda, status,
		       is_default ? cuda_symbols.module_load : cuda_symbols.module_load_with,
		       &error))
		return true;
	/* Only the call with options gives a log, so compile again to get one. */
	if (is_default && loader->was_refused)
		(void)compile_with(loader, ptx, handle, &options);
	for (char *line_end = strchr(log, '\n'); line_end; line_end = strchr(line_end, '\n'))
		*line_end = ' ';
	return fail(loader->gpu->error, error.code, "%s%s%.500s", error.reason,
		    log[0] ? "; JIT log: " : "", log);
}

static const struct loaded_kernel *look_up(const struct loader *loader, const struct kernel *kernel)
{
	LIST_EACH(const struct loaded_kernel, loaded, loader->loaded)
		if (loaded->kernel == kernel)
			return loaded;
	return NULL;
}

bool loader_load(struct loader *loader, const struct module *module)
{
	struct gpu *gpu = loader->gpu;
	struct loaded_kernel loaded = {0};
	size_t sink_bytes = sizeof(struct sink);

	if (look_up(loader, module->kernels[0]))
		return true;
	if (!compile(loader, module->ptx, &loaded.handle) ||
	    !(module->has_no_sink ||
	      GPU_CALL(gpu, module_global, &loaded.sink, &sink_bytes, loaded.handle, "sink")))
		return false;
	if (sink_bytes != sizeof(struct sink))
		return fail(gpu->error, CODE_NO_PROOF, "the kernels do not belong to this program");
	for (const struct kernel *const *kernel = module->kernels; *kernel; kernel++) {
		loaded.kernel = *kernel;
		if (!GPU_CALL(gpu, module_function, &loaded.function, loaded.handle,
			      (*kernel)->entry))
			return false;
		*LIST_ADD(loader->loaded) = loaded;
	}
	return true;
}

bool loader_unload(struct loader *loader, const struct module *module)
{
	cuda_module handle = NULL;
	uint64_t kept = 0;

	LIST_EACH(const struct loaded_kernel, loaded, loader->loaded) {
		if (loaded->kernel->module == module)
			handle = loaded->handle;
		else
			loader->loaded.items[kept++] = *loaded;
	}
	loader->loaded.count = kept;
	return !handle || GPU_CALL(loader->gpu, module_unload, handle);
}

/* A target such as sm_90a is for that one architecture, and any other also for all later ones. */
static char *why_unfit(const struct loader *loader, const char *target)
{
	char *suffix;
	const unsigned long needed = strtoul(target + strlen("sm_"), &suffix, 10);
	const uint64_t own = loader->gpu->architecture;

	if (*suffix ? own == needed : own >= needed)
		return NULL;
	return text_format(
		"it needs compute capability %lu.%lu%s, and this GPU has %" PRIu64 ".%" PRIu64,
		needed / 10, needed % 10, *suffix ? "" : " or later", own / 10, own % 10);
}

bool loader_offer(struct loader *loader, const struct module *module, char **reason)
{
	struct error *error = loader->gpu->error;
	char *target = ptx_target(module->ptx);
	const bool is_addition = !text_equal(target, OLDEST_TARGET);

	*reason = is_addition ? why_unfit(loader, target) : NULL;
	free(target);
	loader->was_refused = false;
	if (!*reason && loader_load(loader, module))
		return true;
	if (is_addition && loader->was_refused) {
		const struct token version = ptx_after(module->ptx, ".version");

		*reason = text_format("the driver refused its PTX %.*s: %.200s",
				      TOKEN_TEXT(version), error->reason);
		*error = (struct error){0};
	}
	return false;
}

bool loader_has(const struct loader *loader, const struct kernel *kernel)
{
	return look_up(loader, kernel) != NULL;
}

bool loader_find(struct loader *loader, const struct kernel *kernel, struct loaded_kernel *found)
{
	const struct loaded_kernel *loaded =
		loader_load(loader, kernel->module) ? look_up(loader, kernel) : NULL;

	if (!loaded)
		return fail(loader->gpu->error, CODE_NO_PROOF, "the kernel %s is not loaded",
			    kernel->entry);
	*found = *loaded;
	return true;
}
