/* Contexts, and the objects that they own. */
#include <stdlib.h>
#include <unistd.h>

#include "driver.h"

enum { CONTEXT_FLAGS = 0xff, MAX_CONTEXTS = 2 * MAX_GPUS };

cuda_context context_current(void)
{
	cuda_context context = driver.contexts;

	while (context && !(context->on_stack && pthread_equal(context->thread, pthread_self())))
		context = context->next;
	return context;
}

/* Where the list points to it, or to nothing if it is not there. */
static cuda_context *link_to(cuda_context context)
{
	cuda_context *link = &driver.contexts;

	while (*link && *link != context)
		link = &(*link)->next;
	return link;
}

bool context_exists(cuda_context context)
{
	return *link_to(context) != NULL;
}

static void push(cuda_context context)
{
	context->next = driver.contexts;
	context->thread = pthread_self();
	context->on_stack = true;
	driver.contexts = context;
}

void *handle_create(cuda_context context, enum handle_kind kind, size_t size,
		    void (*clear)(void *object))
{
	struct handle *handle = allocate(1, size);

	*handle = (struct handle){kind, clear, context->handles};
	return context->handles = handle;
}

static bool owns(cuda_context context, const void *object, enum handle_kind kind)
{
	for (const struct handle *handle = context->handles; handle; handle = handle->next)
		if (handle == object && handle->kind == kind)
			return true;
	return false;
}

cuda_status handle_check(cuda_context context, const void *object, enum handle_kind kind)
{
	return owns(context, object, kind)
		       ? DRIVER_OK
		       : misuse(DRIVER_INVALID_HANDLE,
				"a handle that the current context does not own");
}

cuda_status handle_check_any(const void *object, enum handle_kind kind)
{
	for (cuda_context context = driver.contexts; context; context = context->next)
		if (owns(context, object, kind))
			return DRIVER_OK;
	return misuse(DRIVER_INVALID_HANDLE, "a handle that no context owns");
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

static uint64_t free_space(void)
{
	uint64_t taken = 0;

	for (cuda_context other = driver.contexts; other; other = other->next)
		taken |= UINT64_C(1) << other->space;
	return (uint64_t)__builtin_ctzll(~taken);
}

cuda_status cuCtxCreate_v2(cuda_context *context, unsigned int flags, cuda_device device)
{
	const cuda_status status = enter_device(__func__, device);

	if (status != DRIVER_OK || flags > CONTEXT_FLAGS)
		return status ? status : DRIVER_INVALID_VALUE;
	const size_t index = driver.devices[device].gpu;
	const struct gpu_settings *gpu = &driver.settings.gpus[index];
	const uint64_t seed = junk(driver.settings.seed) + index;
	uint64_t per_process = seed ^ junk((uint64_t)getpid());

	if (gpu->exclusive)
		return DRIVER_DEVICE_UNAVAILABLE;
	cuda_context made = allocate(1, sizeof(*made));
	made->space = free_space();
	if (made->space == MAX_CONTEXTS || !memory_open(&made->memory, gpu, seed)) {
		free(made);
		return DRIVER_OUT_OF_MEMORY;
	}
	made->memory.next_address *= made->space + 1;
	made->memory.peering = (struct peering){&driver.settings, index};
	made->gpu = gpu;
	made->thread_stream.blocking = true;
	made->created_seconds = wall_seconds();
	made->process_noise = random_fraction(&per_process);
	made->random = per_process;
	push(made);
	*context = made;
	return DRIVER_OK;
}

/* It takes the place of the top of the thread's stack. */
cuda_status cuCtxSetCurrent(cuda_context context)
{
	const cuda_status status = enter_initialised(__func__);
	cuda_context current = context_current();

	if (status != DRIVER_OK)
		return status;
	if (context && !context_exists(context))
		return misuse(DRIVER_INVALID_CONTEXT, "there is no such context");
	if (current)
		current->on_stack = false;
	if (context) {
		*link_to(context) = context->next;
		push(context);
	}
	return DRIVER_OK;
}

cuda_status cuCtxDestroy_v2(cuda_context context)
{
	const cuda_status status = enter_initialised(__func__);
	cuda_context *link = link_to(context);

	if (status != DRIVER_OK)
		return status;
	if (!*link)
		return misuse(DRIVER_INVALID_CONTEXT, "there is no such context");
	/* A context can be destroyed whatever has gone wrong in it. */
	if (queue_drain(context, NULL) != DRIVER_OK)
		queue_discard(context);
	while (context->handles)
		handle_destroy(context, context->handles);
	peer_forget(context);
	memory_close(&context->memory);
	*link = context->next;
	free(context);
	return DRIVER_OK;
}
