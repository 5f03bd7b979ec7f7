#include "kernel/jit.h"

#include <string.h>

#include "base/alloc.h"
#include "base/number.h"

static void add_option(struct jit_options *options, unsigned int key, void *value)
{
	options->keys[options->count] = key;
	options->values[options->count++] = value;
}

/* The driver takes numbers in the place of pointers. */
static void add_number(struct jit_options *options, unsigned int key, uint64_t number)
{
	add_option(options, key, (void *)(uintptr_t)number); /* NOLINT(performance-no-int-to-ptr) */
}

void jit_options_init(struct jit_options *options, uint64_t level)
{
	*options = (struct jit_options){0};
	add_option(options, JIT_ERROR_LOG, options->errors);
	add_number(options, JIT_ERROR_LOG_SIZE, sizeof(options->errors) - 1);
	if (level != UNKNOWN)
		add_number(options, JIT_LEVEL, level);
}

bool jit_refused(cuda_status status)
{
	return status == DRIVER_INVALID_PTX || status == DRIVER_PTX_TOO_NEW ||
	       status == DRIVER_NO_BINARY || status == DRIVER_INVALID_IMAGE;
}

void log_add_lines(text_list *log, const char *text)
{
	for (text += strspn(text, "\r\n"); *text; text += strspn(text, "\r\n")) {
		const size_t length = strcspn(text, "\r\n");

		texts_add(log, "%.*s", (int)length, text);
		text += length;
	}
}

/* Some refusals, as of a symbol that is not defined, have no status of their own, but a log. */
static bool done_or_refused(struct gpu *gpu, cuda_status status, const char *call,
			    const struct jit_options *options)
{
	return jit_refused(status) || options->errors[0] ||
	       cuda_check(gpu->cuda, status, call, gpu->error);
}

bool jit_load(struct gpu *gpu, const char *image, uint64_t level, cuda_module *module,
	      text_list *log)
{
	struct jit_options options;

	jit_options_init(&options, level);
	add_option(&options, JIT_INFO_LOG, options.remarks);
	add_number(&options, JIT_INFO_LOG_SIZE, sizeof(options.remarks) - 1);
	add_number(&options, JIT_VERBOSE, 1);

	const cuda_status status = gpu->cuda->module_load_with(module, image, options.count,
							       options.keys, options.values);

	log_add_lines(log, options.errors);
	log_add_lines(log, options.remarks);
	if (status == DRIVER_OK)
		return true;
	*module = NULL;
	if (!options.errors[0])
		texts_add(log, "the driver cannot load this code (error %u)", status);
	return done_or_refused(gpu, status, cuda_symbols.module_load_with, &options);
}

bool jit_link(struct gpu *gpu, const char *ptx, uint64_t level, struct contents *cubin)
{
	const char *call = cuda_symbols.link_add;
	struct jit_options options;
	cuda_link link;
	void *image = NULL;
	size_t bytes = 0;

	*cubin = (struct contents){0};
	jit_options_init(&options, level);
	if (!GPU_CALL(gpu, link_create, options.count, options.keys, options.values, &link))
		return false;

	cuda_status status = gpu->cuda->link_add(link, LINK_INPUT_PTX, (char *)ptx, strlen(ptx) + 1,
						 "ptx", 0, NULL, NULL);

	if (status == DRIVER_OK) {
		call = cuda_symbols.link_complete;
		status = gpu->cuda->link_complete(link, &image, &bytes);
	}
	if (status == DRIVER_OK)
		*cubin = (struct contents){copy_of_bytes(image, bytes), bytes};

	const bool ok = done_or_refused(gpu, status, call, &options);

	return GPU_CALL(gpu, link_destroy, link) && ok;
}
