/* The wrappers of the calls that load code, and of those that hand out its kernels. */
#include "capture/preload/hooks.h"

static bool is_watched(cuda_status status)
{
	return status == DRIVER_OK && connection_area();
}

cuda_status cuModuleLoad(cuda_module *module, const char *path)
{
	const cuda_status status = PASS_ON(cuModuleLoad, module, path);

	if (is_watched(status))
		handles_add_code(*module, false, code_from_file(path));
	return status;
}

static cuda_status note_module(cuda_status status, const cuda_module *module, const void *image)
{
	if (is_watched(status))
		handles_add_code(*module, false, code_from_memory(image, false));
	return status;
}

cuda_status cuModuleLoadData(cuda_module *module, const void *image)
{
	return note_module(PASS_ON(cuModuleLoadData, module, image), module, image);
}

cuda_status cuModuleLoadFatBinary(cuda_module *module, const void *image)
{
	return note_module(PASS_ON(cuModuleLoadFatBinary, module, image), module, image);
}

cuda_status cuModuleLoadDataEx(cuda_module *module, const void *image, unsigned int count,
			       unsigned int *options, void **values)
{
	const cuda_status status =
		PASS_ON(cuModuleLoadDataEx, module, image, count, options, values);

	if (is_watched(status)) {
		struct loaded_code code = code_from_memory(image, false);

		code_add_options(&code, count, options, values);
		handles_add_code(*module, false, code);
	}
	return status;
}

cuda_status cuLibraryLoadData(cuda_library *library, const void *image, unsigned int *jit_options,
			      void **jit_values, unsigned int jit_count, unsigned int *options,
			      void **values, unsigned int count)
{
	const cuda_status status = PASS_ON(cuLibraryLoadData, library, image, jit_options,
					   jit_values, jit_count, options, values, count);
	bool is_kept = false;

	if (!is_watched(status))
		return status;
	/* cuBLAS gives this option with no values at all. */
	for (unsigned int i = 0; options && i < count; i++)
		is_kept |= options[i] == LIBRARY_IMAGE_IS_KEPT && (!values || values[i]);

	struct loaded_code code = code_from_memory(image, is_kept);

	code_add_options(&code, jit_count, jit_options, jit_values);
	handles_add_code(*library, true, code);
	return status;
}

cuda_status cuLibraryLoadFromFile(cuda_library *library, const char *path,
				  unsigned int *jit_options, void **jit_values,
				  unsigned int jit_count, unsigned int *options, void **values,
				  unsigned int count)
{
	const cuda_status status = PASS_ON(cuLibraryLoadFromFile, library, path, jit_options,
					   jit_values, jit_count, options, values, count);

	if (is_watched(status)) {
		struct loaded_code code = code_from_file(path);

		code_add_options(&code, jit_count, jit_options, jit_values);
		handles_add_code(*library, true, code);
	}
	return status;
}

/* We forget it first, since another thread may be given the handle as soon as it is free. */
cuda_status cuModuleUnload(cuda_module module)
{
	handles_remove_code(module);
	return PASS_ON(cuModuleUnload, module);
}

cuda_status cuLibraryUnload(cuda_library library)
{
	handles_remove_code(library);
	return PASS_ON(cuLibraryUnload, library);
}

cuda_status cuModuleGetFunction(cuda_function *function, cuda_module module, const char *name)
{
	const cuda_status status = PASS_ON(cuModuleGetFunction, function, module, name);

	if (is_watched(status))
		handles_add_part(*function, module, name, false);
	return status;
}

cuda_status cuLibraryGetKernel(cuda_kernel *kernel, cuda_library library, const char *name)
{
	const cuda_status status = PASS_ON(cuLibraryGetKernel, kernel, library, name);

	if (is_watched(status))
		handles_add_part(*kernel, library, name, true);
	return status;
}

cuda_status cuLibraryGetModule(cuda_module *module, cuda_library library)
{
	const cuda_status status = PASS_ON(cuLibraryGetModule, module, library);

	if (is_watched(status))
		handles_add_part(*module, library, NULL, false);
	return status;
}

cuda_status cuKernelGetFunction(cuda_function *function, cuda_kernel kernel)
{
	const cuda_status status = PASS_ON(cuKernelGetFunction, function, kernel);

	if (is_watched(status)) {
		tables_lock();
		(void)handles_kernel(kernel);
		tables_unlock();
		handles_add_part(*function, kernel, NULL, false);
	}
	return status;
}
