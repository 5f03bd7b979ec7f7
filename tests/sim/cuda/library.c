/* Libraries, which belong to no context and are loaded into each at its first use of them. */
#include <stdlib.h>
#include <string.h>

#include "jit.h"

struct instance {
	cuda_context context;
	double created_seconds; /* tells it from an earlier context at the same address */
	cuda_module module;
};

struct CUkern_st {
	cuda_library library;
	char *name;
	cuda_kernel next;
};

struct CUlib_st {
	char *image;
	uint32_t level;
	struct instance *instances;
	size_t instance_count;
	cuda_kernel kernels;
	cuda_library next;
};

static cuda_library *link_to(cuda_library library)
{
	cuda_library *link = &driver.libraries;

	while (*link && *link != library)
		link = &(*link)->next;
	return link;
}

bool is_library_kernel(const void *handle)
{
	for (cuda_library library = driver.libraries; library; library = library->next)
		for (cuda_kernel kernel = library->kernels; kernel; kernel = kernel->next)
			if (kernel == handle)
				return true;
	return false;
}

static cuda_status enter_library(const char *function, cuda_library library)
{
	const cuda_status status = enter_newer(function);

	return status || *link_to(library)
		       ? status
		       : misuse(DRIVER_INVALID_HANDLE, "there is no such library");
}

static cuda_status enter_kernel(const char *function, cuda_kernel kernel)
{
	const cuda_status status = enter_newer(function);

	return status || is_library_kernel(kernel) ? status : DRIVER_INVALID_HANDLE;
}

/* Takes the image. */
static cuda_status create(const char *function, cuda_library *library, char *image,
			  unsigned int count, const unsigned int *options, void **values)
{
	struct jit jit;
	cuda_status status = enter_newer(function);

	if (status == DRIVER_OK)
		status = image ? jit_open(&jit, count, options, values) : DRIVER_FILE_NOT_FOUND;
	if (status != DRIVER_OK) {
		free(image);
		return status;
	}
	*library = allocate(1, sizeof(**library));
	**library = (struct CUlib_st){image, jit.level, .next = driver.libraries};
	driver.libraries = *library;
	return DRIVER_OK;
}

/* NOLINTBEGIN(readability-non-const-parameter, misc-unused-parameters): the API's types */
#define LIBRARY_OPTIONS \
	unsigned int *options __attribute__((unused)), void **values __attribute__((unused)), \
		unsigned int count __attribute__((unused))

cuda_status cuLibraryLoadData(cuda_library *library, const void *image, unsigned int *jit_options,
			      void **jit_values, unsigned int jit_count, LIBRARY_OPTIONS)
{
	return create(__func__, library, image_copy(image), jit_count, jit_options, jit_values);
}

cuda_status cuLibraryLoadFromFile(cuda_library *library, const char *path,
				  unsigned int *jit_options, void **jit_values,
				  unsigned int jit_count, LIBRARY_OPTIONS)
{
	return create(__func__, library, image_read(path), jit_count, jit_options, jit_values);
}
/* NOLINTEND(readability-non-const-parameter, misc-unused-parameters) */

static const struct instance *instance_here(cuda_library library)
{
	cuda_context context = context_current();

	for (size_t i = 0; context && i < library->instance_count; i++)
		if (library->instances[i].context == context &&
		    library->instances[i].created_seconds == context->created_seconds)
			return &library->instances[i];
	return NULL;
}

static cuda_status module_here(cuda_module *module, cuda_library library)
{
	const struct instance *instance = instance_here(library);
	void *level;

	if (instance) {
		*module = instance->module;
		return DRIVER_OK;
	}
	memcpy(&level, &(uintptr_t){library->level}, sizeof(level));
	const cuda_status status =
		cuModuleLoadDataEx(module, library->image, 1, &(unsigned int){JIT_LEVEL}, &level);
	if (status == DRIVER_OK)
		*APPEND(library->instances, library->instance_count) = (struct instance){
			context_current(), context_current()->created_seconds, *module};
	return status;
}

/* Its modules in other contexts last as long as those. */
cuda_status cuLibraryUnload(cuda_library library)
{
	cuda_status status = enter_library(__func__, library);

	if (status != DRIVER_OK)
		return status;
	if (instance_here(library))
		status = cuModuleUnload(instance_here(library)->module);
	for (cuda_kernel kernel = library->kernels, next; kernel; kernel = next) {
		next = kernel->next;
		free(kernel->name);
		free(kernel);
	}
	*link_to(library) = library->next;
	free(library->instances);
	free(library->image);
	free(library);
	return status;
}

cuda_status cuLibraryGetModule(cuda_module *module, cuda_library library)
{
	const cuda_status status = enter_library(__func__, library);

	return status ? status : module_here(module, library);
}

static cuda_status function_here(cuda_function *function, cuda_library library, const char *name)
{
	cuda_module module;
	const cuda_status status = module_here(&module, library);

	return status ? status : cuModuleGetFunction(function, module, name);
}

/* Without a context, a wrong name shows only at the launch. */
cuda_status cuLibraryGetKernel(cuda_kernel *kernel, cuda_library library, const char *name)
{
	cuda_status status = enter_library(__func__, library);

	if (status == DRIVER_OK && context_current())
		status = function_here(&(cuda_function){0}, library, name);
	if (status != DRIVER_OK)
		return status;
	for (*kernel = library->kernels; *kernel; *kernel = (*kernel)->next)
		if (strcmp((*kernel)->name, name) == 0)
			return DRIVER_OK;
	*kernel = allocate(1, sizeof(**kernel));
	**kernel = (struct CUkern_st){library, allocated(strdup(name)), library->kernels};
	library->kernels = *kernel;
	return DRIVER_OK;
}

cuda_status cuLibraryGetGlobal(cuda_address *address, size_t *bytes, cuda_library library,
			       const char *name)
{
	cuda_module module;
	cuda_status status = enter_library(__func__, library);

	if (status == DRIVER_OK)
		status = module_here(&module, library);
	return status ? status : cuModuleGetGlobal_v2(address, bytes, module, name);
}

cuda_status cuKernelGetFunction(cuda_function *function, cuda_kernel kernel)
{
	const cuda_status status = enter_kernel(__func__, kernel);

	return status ? status : function_here(function, kernel->library, kernel->name);
}

cuda_status cuKernelGetLibrary(cuda_library *library, cuda_kernel kernel)
{
	const cuda_status status = enter_kernel(__func__, kernel);

	if (status == DRIVER_OK)
		*library = kernel->library;
	return status;
}

cuda_status cuKernelGetName(const char **name, cuda_kernel kernel)
{
	const cuda_status status = enter_kernel(__func__, kernel);

	if (status == DRIVER_OK)
		*name = kernel->name;
	return status;
}
