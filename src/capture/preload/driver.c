/* Finding the functions of the driver that the program itself has loaded. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "capture/preload/preload.h"

/* The first version of glibc for each processor, under which every later one has dlsym(). */
#ifdef __x86_64__
#define FIRST_GLIBC "GLIBC_2.2.5"
#else
#define FIRST_GLIBC "GLIBC_2.17"
#endif

struct real_driver real;

static void *_Atomic library;

symbol_finder *libc_dlsym(void)
{
	static symbol_finder *_Atomic found;

	if (!found) {
		const union {
			void *address;
			symbol_finder *function;
		} symbol = {dlvsym(RTLD_NEXT, "dlsym", FIRST_GLIBC)};

		found = symbol.function;
	}
	return found;
}

/* A failure of ours must not be what the program's next dlerror() tells. */
static void *quietly(void *result)
{
	if (!result)
		(void)dlerror();
	return result;
}

/* It takes no lock, which could deadlock with the loader's. Threads that race store the same. */
static void bind_functions(void *loaded)
{
#define BINDING(ours, theirs, parameters) {#theirs, &real.ours},
	static const struct {
		const char *symbol;
		void *slot;
	} bindings[] = {CUDA_FUNCTIONS(BINDING) CUDA_REPLAY_FUNCTIONS(BINDING)
				CUDA_NEWER_FUNCTIONS(BINDING)};

	for (size_t i = 0; i < LENGTH_OF(bindings); i++) {
		void *function = quietly(libc_dlsym()(loaded, bindings[i].symbol));

		memcpy(bindings[i].slot, &function, sizeof(function));
	}
}

void *driver_symbol(const char *name)
{
	if (!library) {
		void *loaded = quietly(dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD));

		if (!loaded)
			return NULL;
		bind_functions(loaded);
		library = loaded;
	}
	return quietly(libc_dlsym()(library, name));
}

void driver_file_name(char *name, size_t size)
{
	Dl_info info;
	void *function;

	memcpy(&function, &real.init, sizeof(function));

	char *path = dladdr(function, &info) ? realpath(info.dli_fname, NULL) : NULL;

	(void)snprintf(name, size, "%s", path ? strrchr(path, '/') + 1 : "");
	free(path);
}
