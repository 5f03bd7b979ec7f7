/* The driver's functions that the library stands in for. */
#ifndef CAPTURE_PRELOAD_HOOKS_H
#define CAPTURE_PRELOAD_HOOKS_H

#include "capture/preload/preload.h"

/*
 * A row has the symbol; the name and CUDA version by which cuGetProcAddress gives that very
 * function; whether NULL means the per-thread stream; a role; and the place of one argument.
 */
/* clang-format off */
#define PLAIN(X, name, suffix, version, role, place) X(name##suffix, name, version, false, role, place)
#define WITH(X, twin, name, suffix, version, role, place) \
	PLAIN(X, name, suffix, version, role, place) \
	X(name##suffix##twin, name, version, true, role, place)

/* The version of driver 470, and an argument that the function does not have. */
enum { OLDEST = 11030, ABSENT = 6 };

/* Each has a wrapper with its own types, in launch_hooks.c, code_hooks.c or tensor_maps.c. */
#define TYPED_HOOKS(X) \
	PLAIN(X, cuGetProcAddress, , OLDEST, TYPED, ABSENT) \
	PLAIN(X, cuGetProcAddress, _v2, 12000, TYPED, ABSENT) \
	WITH(X, _ptsz, cuLaunchKernel, , OLDEST, TYPED, ABSENT) \
	WITH(X, _ptsz, cuLaunchCooperativeKernel, , OLDEST, TYPED, ABSENT) \
	WITH(X, _ptsz, cuLaunchKernelEx, , 11060, TYPED, ABSENT) \
	PLAIN(X, cuTensorMapEncodeTiled, , 12000, TYPED, ABSENT) \
	PLAIN(X, cuModuleLoad, , OLDEST, TYPED, ABSENT) \
	PLAIN(X, cuModuleLoadData, , OLDEST, TYPED, ABSENT) \
	PLAIN(X, cuModuleLoadDataEx, , OLDEST, TYPED, ABSENT) \
	PLAIN(X, cuModuleLoadFatBinary, , OLDEST, TYPED, ABSENT) \
	PLAIN(X, cuModuleUnload, , OLDEST, TYPED, ABSENT) \
	PLAIN(X, cuModuleGetFunction, , OLDEST, TYPED, ABSENT) \
	PLAIN(X, cuLibraryLoadData, , 12000, TYPED, ABSENT) \
	PLAIN(X, cuLibraryLoadFromFile, , 12000, TYPED, ABSENT) \
	PLAIN(X, cuLibraryUnload, , 12000, TYPED, ABSENT) \
	PLAIN(X, cuLibraryGetKernel, , 12000, TYPED, ABSENT) \
	PLAIN(X, cuLibraryGetModule, , 12000, TYPED, ABSENT) \
	PLAIN(X, cuKernelGetFunction, , 12000, TYPED, ABSENT)

#define WRITER(X, name, suffix, stream_place) \
	WITH(X, _ptds, name, suffix, OLDEST, WRITES, ABSENT) \
	WITH(X, _ptsz, name##Async, , OLDEST, WRITES, stream_place)
#define WRITER_V2(X, name, stream_place) \
	WITH(X, _ptds, name, _v2, OLDEST, WRITES, ABSENT) \
	WITH(X, _ptsz, name##Async, _v2, OLDEST, WRITES, stream_place)

/* These have at most six arguments, all integers or pointers, and share the wrapper of work_hooks.c. */
#define WORK_HOOKS(X) \
	WRITER(X, cuMemcpy, , 3) \
	WRITER(X, cuMemcpyPeer, , 5) \
	WRITER(X, cuMemcpy3DPeer, , 1) \
	WRITER_V2(X, cuMemcpyHtoD, 3) \
	WRITER_V2(X, cuMemcpyDtoH, 3) \
	WRITER_V2(X, cuMemcpyDtoD, 3) \
	WRITER_V2(X, cuMemcpy2D, 1) \
	WRITER_V2(X, cuMemcpy3D, 1) \
	WITH(X, _ptds, cuMemcpy2DUnaligned, _v2, OLDEST, WRITES, ABSENT) \
	WRITER(X, cuMemsetD8, _v2, 3) \
	WRITER(X, cuMemsetD16, _v2, 3) \
	WRITER(X, cuMemsetD32, _v2, 3) \
	WRITER(X, cuMemsetD2D8, _v2, 5) \
	WRITER(X, cuMemsetD2D16, _v2, 5) \
	WRITER(X, cuMemsetD2D32, _v2, 5) \
	WITH(X, _ptsz, cuMemFreeAsync, , OLDEST, WRITES, 1) \
	WITH(X, _ptsz, cuGraphLaunch, , OLDEST, RUNS_GRAPH, 1) \
	PLAIN(X, cuGraphAddKernelNode, , OLDEST, ADDS_FUNCTION, 4) \
	PLAIN(X, cuGraphAddKernelNode, _v2, 12000, ADDS_KERNEL, 4) \
	PLAIN(X, cuGraphAddNode, , 12020, ADDS_NODE, 4) \
	PLAIN(X, cuGraphAddNode, _v2, 12030, ADDS_NODE, 5) \
	WITH(X, _ptsz, cuStreamBeginCapture, _v2, OLDEST, EXCLUDED, ABSENT) \
	WITH(X, _ptsz, cuStreamBeginCaptureToGraph, , 12030, EXCLUDED, ABSENT) \
	PLAIN(X, cuMemFree, _v2, OLDEST, EXCLUDED, ABSENT) \
	PLAIN(X, cuMemFreeHost, , OLDEST, EXCLUDED, ABSENT) \
	PLAIN(X, cuMemHostUnregister, , OLDEST, EXCLUDED, ABSENT) \
	PLAIN(X, cuMemUnmap, , OLDEST, EXCLUDED, ABSENT) \
	PLAIN(X, cuMemPoolTrimTo, , OLDEST, EXCLUDED, ABSENT) \
	PLAIN(X, cuIpcCloseMemHandle, , OLDEST, EXCLUDED, ABSENT) \
	PLAIN(X, cuStreamDestroy, _v2, OLDEST, ENDS_STREAMS, 0) \
	PLAIN(X, cuCtxDestroy, _v2, OLDEST, ENDS_STREAMS, ABSENT) \
	PLAIN(X, cuDevicePrimaryCtxRelease, _v2, OLDEST, ENDS_STREAMS, ABSENT) \
	PLAIN(X, cuDevicePrimaryCtxReset, _v2, OLDEST, ENDS_STREAMS, ABSENT) \
	PLAIN(X, cuMemAlloc, _v2, OLDEST, ALLOCATES, ABSENT) \
	PLAIN(X, cuMemAllocPitch, _v2, OLDEST, ALLOCATES_ROWS, ABSENT) \
	PLAIN(X, cuMemAllocManaged, , OLDEST, ALLOCATES, ABSENT) \
	PLAIN(X, cuMemAllocHost, _v2, OLDEST, ALLOCATES, ABSENT) \
	PLAIN(X, cuMemHostAlloc, , OLDEST, ALLOCATES, ABSENT) \
	WITH(X, _ptsz, cuMemAllocAsync, , OLDEST, ALLOCATES, ABSENT) \
	WITH(X, _ptsz, cuMemAllocFromPoolAsync, , OLDEST, ALLOCATES, ABSENT) \
	PLAIN(X, cuMemMap, , OLDEST, MAPS, ABSENT) \
	PLAIN(X, cuMemHostRegister, _v2, OLDEST, MAPS, ABSENT) \
	WITH(X, _ptsz, cuStreamSynchronize, , OLDEST, WAITS, 0) \
	PLAIN(X, cuCtxSynchronize, , OLDEST, WAITS, ABSENT) \
	PLAIN(X, cuCtxSynchronize, _v2, 13000, WAITS, ABSENT) \
	WITH(X, _ptsz, cuStreamQuery, , OLDEST, ASKS, ABSENT) \
	PLAIN(X, cuEventQuery, , OLDEST, ASKS, ABSENT) \
	PLAIN(X, cuEventSynchronize, , OLDEST, ASKS, ABSENT)
/* clang-format on */

#define HOOK_ENUMERATOR(symbol, name, version, is_per_thread, role, place) HOOK_##symbol,
enum hook_number { TYPED_HOOKS(HOOK_ENUMERATOR) WORK_HOOKS(HOOK_ENUMERATOR) HOOK_COUNT };
#undef HOOK_ENUMERATOR

typedef void any_function(void);

#define DECLARE_WORK(symbol, name, version, is_per_thread, role, place) \
	EXPORTED cuda_status symbol(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, \
				    uintptr_t e, uintptr_t f);

/* The types of the typed hooks are those of the lists that tests hold to cuda.h. */
#define DECLARE_LIKE(symbol, member) EXPORTED __typeof__(*real.member) symbol
DECLARE_LIKE(cuGetProcAddress, look_up);
DECLARE_LIKE(cuGetProcAddress_v2, look_up_v2);
DECLARE_LIKE(cuLaunchKernel, launch);
DECLARE_LIKE(cuLaunchKernel_ptsz, launch);
DECLARE_LIKE(cuLaunchCooperativeKernel, launch_cooperative);
DECLARE_LIKE(cuLaunchCooperativeKernel_ptsz, launch_cooperative);
DECLARE_LIKE(cuLaunchKernelEx, launch_with);
DECLARE_LIKE(cuLaunchKernelEx_ptsz, launch_with);
DECLARE_LIKE(cuTensorMapEncodeTiled, tensor_map_encode);
DECLARE_LIKE(cuModuleLoad, module_load_file);
DECLARE_LIKE(cuModuleLoadData, module_load);
DECLARE_LIKE(cuModuleLoadDataEx, module_load_with);
DECLARE_LIKE(cuModuleLoadFatBinary, module_load_fatbin);
DECLARE_LIKE(cuModuleUnload, module_unload);
DECLARE_LIKE(cuModuleGetFunction, module_function);
DECLARE_LIKE(cuLibraryLoadData, library_load);
DECLARE_LIKE(cuLibraryLoadFromFile, library_load_file);
DECLARE_LIKE(cuLibraryUnload, library_unload);
DECLARE_LIKE(cuLibraryGetKernel, library_kernel);
DECLARE_LIKE(cuLibraryGetModule, library_module);
DECLARE_LIKE(cuKernelGetFunction, kernel_function);
WORK_HOOKS(DECLARE_WORK)

/* The driver's own function, or NULL if it has none or is not loaded. */
any_function *hook_target(enum hook_number hook);

/* Calls it with the types of its wrapper. */
#define PASS_ON(symbol, ...) \
	(hook_target(HOOK_##symbol) \
		 ? ((__typeof__(symbol) *)hook_target(HOOK_##symbol))(__VA_ARGS__) \
		 : DRIVER_NOT_SUPPORTED)

#endif
