/*
 * The three ways to one of the driver's functions. A program that is linked to the driver gets our
 * wrapper from the loader. The CUDA runtime asks dlsym() for cuGetProcAddress, and that for the
 * rest.
 */
#include <dlfcn.h>
#include <string.h>

#include "capture/preload/hooks.h"

struct hook_row {
	const char *symbol, *name;
	int version;
	bool is_per_thread;
	any_function *wrapper;
};

#define HOOK_ROW(symbol, name, version, is_per_thread, role, place) \
	{#symbol, #name, version, is_per_thread, (any_function *)(symbol)},
static const struct hook_row hooks[HOOK_COUNT] = {TYPED_HOOKS(HOOK_ROW) WORK_HOOKS(HOOK_ROW)};

static void *_Atomic targets[HOOK_COUNT];

/* POSIX lets a function's address pass as an object's, and ISO C has no cast for it. */
union function_address {
	void *object;
	any_function *function;
};

static void *target_address(size_t hook)
{
	if (!targets[hook])
		targets[hook] = driver_symbol(hooks[hook].symbol);
	return targets[hook];
}

any_function *hook_target(enum hook_number hook)
{
	return (union function_address){target_address(hook)}.function;
}

static void *wrapper_address(size_t hook)
{
	return (union function_address){.function = hooks[hook].wrapper}.object;
}

/*
 * A later version of a name may take other arguments. So the function is ours to wrap only if the
 * driver gives the same one for the version and kind of stream that the wrapper was written for.
 */
static bool is_function_of(size_t hook, const void *function)
{
	const uint64_t flags =
		hooks[hook].is_per_thread ? LOOKUP_PER_THREAD_STREAM : LOOKUP_LEGACY_STREAM;
	void *known = NULL;

	return target_address(hook) &&
	       (function == target_address(hook) ||
		(REAL(look_up, hooks[hook].name, &known, hooks[hook].version, flags) == DRIVER_OK &&
		 function == known));
}

static cuda_status substitute(cuda_status status, const char *name, void **function)
{
	for (size_t hook = 0; status == DRIVER_OK && *function && hook < HOOK_COUNT; hook++) {
		if (strcmp(name, hooks[hook].name) == 0 && is_function_of(hook, *function)) {
			*function = wrapper_address(hook);
			break;
		}
	}
	return status;
}

cuda_status cuGetProcAddress(const char *name, void **function, int version, uint64_t flags)
{
	return substitute(PASS_ON(cuGetProcAddress, name, function, version, flags), name,
			  function);
}

cuda_status cuGetProcAddress_v2(const char *name, void **function, int version, uint64_t flags,
				unsigned int *result)
{
	return substitute(PASS_ON(cuGetProcAddress_v2, name, function, version, flags, result),
			  name, function);
}

__attribute__((noinline)) static size_t hook_named(const char *symbol)
{
	size_t hook = 0;

	while (hook < HOOK_COUNT && strcmp(symbol, hooks[hook].symbol) != 0)
		hook++;
	return hook;
}

/* The program's own search comes last, so that dlerror() tells of that one. */
__attribute__((noinline)) static void *find_hooked(void *library, size_t hook)
{
	const void *target = target_address(hook);
	void *found = libc_dlsym()(library, hooks[hook].symbol);

	if (found && found == target)
		return wrapper_address(hook);
	/* It may be asking whether the driver has this function. */
	return found == wrapper_address(hook) && !target ? NULL : found;
}

/*
 * glibc answers by who is asking, which it reads from the return address. So its dlsym() must be
 * reached by a jump, which the compiler makes of a last call at -O2. A sanitizer comes here before
 * it can serve any function of libc, hence the comparison by hand.
 */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
EXPORTED void *dlsym(void *restrict library, const char *restrict symbol)
{
	if (library != RTLD_NEXT && symbol[0] == 'c' && symbol[1] == 'u' && symbol[2] >= 'A' &&
	    symbol[2] <= 'Z') {
		const size_t hook = hook_named(symbol);

		if (hook < HOOK_COUNT)
			return find_hooked(library, hook);
	}
	return libc_dlsym()(library, symbol);
}
