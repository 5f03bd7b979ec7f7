/* cuGetProcAddress, and which functions each driver has. */
#include <string.h>

#include "driver.h"

/* In the order of cuGetProcAddress's results. */
enum { SYMBOL_FOUND, SYMBOL_NOT_FOUND };

/* The version of CUDA that brought it. */
static uint32_t since(const char *function)
{
	static const struct {
		const char *start;
		uint32_t version;
	} newer[] = {
		{"cuLaunchKernelEx", 11060},   {"cuFuncGetName", 12030},
		{"cuKernelGetName", 12030},    {"cuFuncGetParamInfo", 12040},
		{"cuKernelGetLibrary", 12050}, {"cuKernel", 12000},
		{"cuLibrary", 12000},	       {"cuGetProcAddress_v2", 12000},
		{"cuTensorMap", 12000},
	};

	for (size_t i = 0; i < COUNT(newer); i++)
		if (strncmp(function, newer[i].start, strlen(newer[i].start)) == 0)
			return newer[i].version;
	return 0;
}

cuda_status enter_newer(const char *function)
{
	const cuda_status status = enter_initialised(function);

	return status || since(function) <= identity_driver(&driver.settings).cuda
		       ? status
		       : DRIVER_NOT_SUPPORTED;
}

static void *find(const char *name, const char *suffix, int version)
{
#define ROW(ours, theirs, parameters) {#theirs, (void (*)(void))(theirs)},
	static const struct {
		const char *symbol;
		void (*function)(void);
	} rows[] = {CUDA_FUNCTIONS(ROW) CUDA_REPLAY_FUNCTIONS(ROW) CUDA_NEWER_FUNCTIONS(ROW)
			    ROW(, cuLaunchKernel_ptsz, ) ROW(, cuStreamSynchronize_ptsz, )
				    ROW(, cuMemAllocManaged, )};
#undef ROW
	const uint32_t newest = LESSER((uint32_t)version, identity_driver(&driver.settings).cuda);
	void *found = NULL;

	for (size_t i = 0; i < COUNT(rows); i++)
		if (strncmp(rows[i].symbol, name, strlen(name)) == 0 &&
		    strcmp(rows[i].symbol + strlen(name), suffix) == 0 &&
		    since(rows[i].symbol) <= newest)
			memcpy(&found, &rows[i].function, sizeof(found));
	return found;
}

cuda_status cuGetProcAddress(const char *name, void **function, int version, uint64_t flags)
{
	const cuda_status status = enter(__func__);

	*function = flags == LOOKUP_PER_THREAD_STREAM ? find(name, "_ptsz", version) : NULL;
	*function = *function ? *function : find(name, "_v2", version);
	*function = *function ? *function : find(name, "", version);
	return status || *function ? status : DRIVER_NOT_FOUND;
}

/* This version calls it a success if there is no such function. */
cuda_status cuGetProcAddress_v2(const char *name, void **function, int version, uint64_t flags,
				unsigned int *result)
{
	const cuda_status status = cuGetProcAddress(name, function, version, flags);

	if (result)
		*result = *function ? SYMBOL_FOUND : SYMBOL_NOT_FOUND;
	return status == DRIVER_NOT_FOUND ? DRIVER_OK : status;
}
