/* Starting the driver, and the checks with which every call begins. */
#include "driver.h"

#include <unistd.h>

#include "../machine/calls.h"

/* The API has no argument that could carry it. */
struct driver driver;

cuda_status misuse(cuda_status status, const char *what)
{
	complain("%s", what);
	return status;
}

bool error_is_sticky(cuda_status status)
{
	return status == DRIVER_ECC_UNCORRECTABLE || status == DRIVER_NVLINK_UNCORRECTABLE ||
	       status == DRIVER_ILLEGAL_ADDRESS || status == DRIVER_LAUNCH_TIMEOUT ||
	       (status >= DRIVER_STACK_ERROR && status <= DRIVER_LAUNCH_FAILED);
}

cuda_status enter(const char *function)
{
	if (!driver.loaded) {
		driver.loaded = true;
		driver.settings_good = settings_load(&driver.settings);
		devices_enumerate();
	}
	if (!driver.settings_good)
		return DRIVER_OK;
	struct gpu_settings *only =
		driver.device_count == 1 ? &driver.settings.gpus[driver.devices[0].gpu] : NULL;
	const cuda_status status = call_intercept(&driver.settings, only, function, ++driver.calls);
	cuda_context context = context_current();

	if (context && error_is_sticky(status))
		context->sticky = status;
	return status;
}

cuda_status enter_initialised(const char *function)
{
	const cuda_status status = enter(function);

	if (status == DRIVER_OK && driver.initialised_in != getpid())
		return misuse(DRIVER_NOT_INITIALIZED, "cuInit has not succeeded in this process");
	return status;
}

cuda_status enter_context(const char *function, cuda_context *context)
{
	const cuda_status status = enter_initialised(function);

	*context = context_current();
	if (status != DRIVER_OK)
		return status;
	if (*context)
		return (*context)->sticky;
	complain("%s needs a current context", function);
	return DRIVER_INVALID_CONTEXT;
}

cuda_status enter_handle(const char *function, cuda_context *context, const void *object,
			 enum handle_kind kind)
{
	const cuda_status status = enter_context(function, context);

	return status ? status : handle_check(*context, object, kind);
}

cuda_status enter_stream(const char *function, cuda_context *context, cuda_stream *stream)
{
	const uintptr_t given = (uintptr_t)*stream;

	if (given > STREAM_PER_THREAD)
		return enter_handle(function, context, *stream, HANDLE_STREAM);
	const cuda_status status = enter_context(function, context);
	if (status == DRIVER_OK)
		*stream = given == STREAM_PER_THREAD ? &(*context)->thread_stream
						     : &(*context)->default_stream;
	return status;
}

cuda_status cuInit(unsigned int flags)
{
	const cuda_status status = enter(__func__);

	if (status != DRIVER_OK)
		return status;
	if (!driver.settings_good || flags)
		return DRIVER_INVALID_VALUE;
	if (driver.settings.init_error)
		return (cuda_status)driver.settings.init_error;
	if (driver.initialised_in)
		return driver.initialised_in == getpid() ? DRIVER_OK : DRIVER_NOT_INITIALIZED;
	devices_enumerate();
	if (driver.device_count == 0)
		return DRIVER_NO_DEVICE;
	driver.initialised_in = getpid();
	return DRIVER_OK;
}

cuda_status cuDriverGetVersion(int *version)
{
	const cuda_status status = enter(__func__);

	if (status == DRIVER_OK)
		*version = (int)identity_driver(&driver.settings).cuda;
	return status;
}

cuda_status cuGetErrorName(cuda_status status, const char **name)
{
#define NAME(ours, theirs, value) {(value), #theirs},
	static const struct {
		cuda_status status;
		const char *name;
	} names[] = {CUDA_CONSTANTS(NAME)};
#undef NAME
	const cuda_status entered = enter(__func__);

	*name = NULL;
	if (entered != DRIVER_OK)
		return entered;
	/* Of these constants only the errors begin with CUDA_; the rest begin with CU_. */
	for (size_t i = 0; i < COUNT(names); i++)
		if (names[i].status == status && names[i].name[2] == 'D')
			*name = names[i].name;
	return *name ? DRIVER_OK : DRIVER_INVALID_VALUE;
}
