/* Contexts, and the objects that they own. */
#include <stdlib.h>
#include <unistd.h>

#include "driver.h"

enum { CONTEXT_FLAGS = 0xff };

cuda_context context_current(void)
{
	cuda_context context = driver.contexts;

	while (context && !pthread_equal(context->thread, pthread_self()))
		context = context->next;
	return context;
}

void *handle_create(cuda_context context, enum handle_kind kind, size_t size,
		    void (*clear)(void *object))
{
	struct handle *handle = allocate(1, size);

	*handle = (struct handle){kind, clear, context->handles};
	return context->handles = handle;
}

cuda_status handle_check(cuda_context context, const void *object, enum handle_kind kind)
{
	for (const struct handle *handle = context->handles; handle; handle = handle->next)
		if (handle == object && handle->kind == kind)
			return DRIVER_OK;
	return misuse(DRIVER_INVALID_HANDLE, "a handle that the current context does not own");
}

void handle_destroy(cuda_context context, void *object)
{
	struct handle *handle = object, **link = &context->handles;

	while (*link != handle)
		link = &(*link)->next;
	*link = handle->next;
	if (handle->clear)
		handle->clear(object);
	free(object);
}

static cuda_status check_available(const struct gpu_settings *gpu)
{
	for (cuda_context other = driver.contexts; other; other = other->next)
		if (other->gpu == gpu)
			return misuse(DRIVER_NOT_SUPPORTED, "a second context on one GPU");
	return gpu->exclusive ? DRIVER_DEVICE_UNAVAILABLE : DRIVER_OK;
}

cuda_status cuCtxCreate_v2(cuda_context *context, unsigned int flags, cuda_device device)
{
	cuda_status status = enter_device(__func__, device);

	if (status != DRIVER_OK || flags > CONTEXT_FLAGS)
		return status ? status : DRIVER_INVALID_VALUE;
	const size_t index = driver.devices[device].gpu;
	const struct gpu_settings *gpu = &driver.settings.gpus[index];
	const uint64_t seed = junk(driver.settings.seed) + index;
	uint64_t per_process = seed ^ junk((uint64_t)getpid());

	status = check_available(gpu);
	if (status != DRIVER_OK)
		return status;
	cuda_context made = allocate(1, sizeof(*made));
	if (!memory_open(&made->memory, gpu, seed)) {
		free(made);
		return DRIVER_OUT_OF_MEMORY;
	}
	made->next = driver.contexts;
	made->thread = pthread_self();
	made->gpu = gpu;
	made->queue_end = &made->queue;
	made->created_seconds = wall_seconds();
	made->process_noise = random_fraction(&per_process);
	made->random = per_process;
	*context = driver.contexts = made;
	return DRIVER_OK;
}

cuda_status cuCtxDestroy_v2(cuda_context context)
{
	const cuda_status status = enter_initialised(__func__);
	cuda_context *link = &driver.contexts;

	if (status != DRIVER_OK)
		return status;
	while (*link && *link != context)
		link = &(*link)->next;
	if (!*link)
		return misuse(DRIVER_INVALID_CONTEXT, "there is no such context");
	/* A context can be destroyed whatever has gone wrong in it. */
	if (queue_drain(context, NULL) != DRIVER_OK)
		queue_discard(context);
	while (context->handles)
		handle_destroy(context, context->handles);
	memory_close(&context->memory);
	*link = context->next;
	free(context);
	return DRIVER_OK;
}
