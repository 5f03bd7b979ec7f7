#include "driver/cuda.h"

#include <dlfcn.h>
#include <string.h>

#define CUDA_SYMBOL(ours, theirs, parameters) .ours = #theirs,
const struct cuda_symbols cuda_symbols = {CUDA_FUNCTIONS(CUDA_SYMBOL)};

/* Gives the name of the first function that the library lacks, or NULL. */
static const char *bind_functions(struct cuda *cuda, void *library)
{
#define CUDA_BINDING(ours, theirs, parameters) {#theirs, &cuda->ours},
	const struct {
		const char *symbol;
		void *slot;
	} bindings[] = {CUDA_FUNCTIONS(CUDA_BINDING)};
	const char *missing = NULL;

	for (size_t i = 0; i < ARRAY_LENGTH(bindings); i++) {
		void *function = dlsym(library, bindings[i].symbol);

		memcpy(bindings[i].slot, &function, sizeof(function));
		if (!function && !missing)
			missing = bindings[i].symbol;
	}
	return missing;
}

bool cuda_load(struct cuda *cuda, struct error *error)
{
	void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);

	if (!library)
		return fail(error, CODE_NO_DRIVER,
			    "the NVIDIA driver was not found (%s). Install it; in a container, "
			    "pass the GPU in, for example with --gpus all",
			    dlerror());

	const char *missing = bind_functions(cuda, library);

	/* A stub or a mismatch is the better explanation, so ask for one first. */
	if (cuda->init && !CUDA_CALL(cuda, error, init, 0))
		return false;
	return !missing ||
	       fail(error, CODE_NO_DRIVER,
		    "the NVIDIA driver is too old: it lacks %s. Install 470 or later", missing);
}
