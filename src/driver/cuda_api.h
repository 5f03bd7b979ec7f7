/*
 * Our own declarations of the CUDA driver API, so that nothing from NVIDIA is needed to build.
 *
 * Each list gives our name and NVIDIA's; tests/source/cuda_header.h holds them to cuda.h. Symbols
 * are pinned to the versions that driver 470 has: the plain names take 32-bit sizes, and newer
 * headers map to versions that older drivers lack.
 */
#ifndef DRIVER_CUDA_API_H
#define DRIVER_CUDA_API_H

#include <stddef.h>

#include "driver/cuda_texture.h"

typedef unsigned int cuda_status;
typedef int cuda_device;
typedef unsigned long long cuda_address;
typedef struct CUctx_st *cuda_context;
typedef struct CUmod_st *cuda_module;
typedef struct CUfunc_st *cuda_function;
typedef struct CUstream_st *cuda_stream;
typedef struct CUevent_st *cuda_event;
typedef struct CUlinkState_st *cuda_link;

struct cuda_uuid {
	unsigned char bytes[16];
};

/* clang-format off */
#define CUDA_CONSTANTS(X) \
	X(DRIVER_OK, CUDA_SUCCESS, 0) \
	X(DRIVER_INVALID_VALUE, CUDA_ERROR_INVALID_VALUE, 1) \
	X(DRIVER_OUT_OF_MEMORY, CUDA_ERROR_OUT_OF_MEMORY, 2) \
	X(DRIVER_NOT_INITIALIZED, CUDA_ERROR_NOT_INITIALIZED, 3) \
	X(DRIVER_STUB_LIBRARY, CUDA_ERROR_STUB_LIBRARY, 34) \
	X(DRIVER_DEVICE_UNAVAILABLE, CUDA_ERROR_DEVICE_UNAVAILABLE, 46) \
	X(DRIVER_NO_DEVICE, CUDA_ERROR_NO_DEVICE, 100) \
	X(DRIVER_INVALID_DEVICE, CUDA_ERROR_INVALID_DEVICE, 101) \
	X(DRIVER_NOT_LICENSED, CUDA_ERROR_DEVICE_NOT_LICENSED, 102) \
	X(DRIVER_INVALID_IMAGE, CUDA_ERROR_INVALID_IMAGE, 200) \
	X(DRIVER_INVALID_CONTEXT, CUDA_ERROR_INVALID_CONTEXT, 201) \
	X(DRIVER_NO_BINARY, CUDA_ERROR_NO_BINARY_FOR_GPU, 209) \
	X(DRIVER_ECC_UNCORRECTABLE, CUDA_ERROR_ECC_UNCORRECTABLE, 214) \
	X(DRIVER_PEER_UNSUPPORTED, CUDA_ERROR_PEER_ACCESS_UNSUPPORTED, 217) \
	X(DRIVER_INVALID_PTX, CUDA_ERROR_INVALID_PTX, 218) \
	X(DRIVER_NVLINK_UNCORRECTABLE, CUDA_ERROR_NVLINK_UNCORRECTABLE, 220) \
	X(DRIVER_JIT_NOT_FOUND, CUDA_ERROR_JIT_COMPILER_NOT_FOUND, 221) \
	X(DRIVER_PTX_TOO_NEW, CUDA_ERROR_UNSUPPORTED_PTX_VERSION, 222) \
	X(DRIVER_JIT_DISABLED, CUDA_ERROR_JIT_COMPILATION_DISABLED, 223) \
	X(DRIVER_OPERATING_SYSTEM, CUDA_ERROR_OPERATING_SYSTEM, 304) \
	X(DRIVER_INVALID_HANDLE, CUDA_ERROR_INVALID_HANDLE, 400) \
	X(DRIVER_NOT_FOUND, CUDA_ERROR_NOT_FOUND, 500) \
	X(DRIVER_NOT_READY, CUDA_ERROR_NOT_READY, 600) \
	X(DRIVER_ILLEGAL_ADDRESS, CUDA_ERROR_ILLEGAL_ADDRESS, 700) \
	X(DRIVER_OUT_OF_RESOURCES, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, 701) \
	X(DRIVER_LAUNCH_TIMEOUT, CUDA_ERROR_LAUNCH_TIMEOUT, 702) \
	X(DRIVER_PEER_ALREADY_ON, CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED, 704) \
	X(DRIVER_PEER_NOT_ON, CUDA_ERROR_PEER_ACCESS_NOT_ENABLED, 705) \
	X(DRIVER_TOO_MANY_PEERS, CUDA_ERROR_TOO_MANY_PEERS, 711) \
	X(DRIVER_STACK_ERROR, CUDA_ERROR_HARDWARE_STACK_ERROR, 714) \
	X(DRIVER_ILLEGAL_INSTRUCTION, CUDA_ERROR_ILLEGAL_INSTRUCTION, 715) \
	X(DRIVER_MISALIGNED_ADDRESS, CUDA_ERROR_MISALIGNED_ADDRESS, 716) \
	X(DRIVER_INVALID_ADDRESS_SPACE, CUDA_ERROR_INVALID_ADDRESS_SPACE, 717) \
	X(DRIVER_INVALID_PC, CUDA_ERROR_INVALID_PC, 718) \
	X(DRIVER_LAUNCH_FAILED, CUDA_ERROR_LAUNCH_FAILED, 719) \
	X(DRIVER_NOT_SUPPORTED, CUDA_ERROR_NOT_SUPPORTED, 801) \
	X(DRIVER_SYSTEM_NOT_READY, CUDA_ERROR_SYSTEM_NOT_READY, 802) \
	X(DRIVER_MODULE_MISMATCH, CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, 803) \
	X(DRIVER_COMPAT_UNSUPPORTED, CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE, 804) \
	X(DRIVER_UNKNOWN, CUDA_ERROR_UNKNOWN, 999) \
	X(DEVICE_SHARED_PER_BLOCK, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, 8) \
	X(DEVICE_CLOCK_KHZ, CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 13) \
	X(DEVICE_MULTIPROCESSORS, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16) \
	X(DEVICE_HAS_WATCHDOG, CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT, 17) \
	X(DEVICE_INTEGRATED, CU_DEVICE_ATTRIBUTE_INTEGRATED, 18) \
	X(DEVICE_ECC_ENABLED, CU_DEVICE_ATTRIBUTE_ECC_ENABLED, 32) \
	X(DEVICE_MEMORY_CLOCK_KHZ, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 36) \
	X(DEVICE_BUS_BITS, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 37) \
	X(DEVICE_L2_BYTES, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 38) \
	X(DEVICE_THREADS_PER_SM, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 39) \
	X(DEVICE_COPY_ENGINES, CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT, 40) \
	X(DEVICE_CAPABILITY_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75) \
	X(DEVICE_CAPABILITY_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76) \
	X(DEVICE_SHARED_PER_SM, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 81) \
	X(DEVICE_SHARED_OPT_IN, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97) \
	X(PEER_HAS_ATOMICS, CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED, 3) \
	X(FUNCTION_MAX_THREADS, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0) \
	X(FUNCTION_STATIC_SHARED, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1) \
	X(FUNCTION_LOCAL_BYTES, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 3) \
	X(FUNCTION_REGISTERS, CU_FUNC_ATTRIBUTE_NUM_REGS, 4) \
	X(FUNCTION_MAX_DYNAMIC_SHARED, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8) \
	X(JIT_INFO_LOG, CU_JIT_INFO_LOG_BUFFER, 3) \
	X(JIT_INFO_LOG_SIZE, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, 4) \
	X(JIT_ERROR_LOG, CU_JIT_ERROR_LOG_BUFFER, 5) \
	X(JIT_ERROR_LOG_SIZE, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6) \
	X(JIT_LEVEL, CU_JIT_OPTIMIZATION_LEVEL, 7) \
	X(JIT_VERBOSE, CU_JIT_LOG_VERBOSE, 12) \
	X(LINK_INPUT_PTX, CU_JIT_INPUT_PTX, 1) \
	X(RESOURCE_LINEAR, CU_RESOURCE_TYPE_LINEAR, 2) \
	X(RESOURCE_PITCHED, CU_RESOURCE_TYPE_PITCH2D, 3) \
	X(TEXEL_U32, CU_AD_FORMAT_UNSIGNED_INT32, 3) \
	X(TEXTURE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP, 1) \
	X(TEXTURE_POINT, CU_TR_FILTER_MODE_POINT, 0) \
	X(TEXTURE_AS_INTEGER, CU_TRSF_READ_AS_INTEGER, 1) \
	X(CONTEXT_BLOCKING_SYNC, CU_CTX_SCHED_BLOCKING_SYNC, 4) \
	X(STREAM_NON_BLOCKING, CU_STREAM_NON_BLOCKING, 1) \
	X(EVENT_BLOCKING_SYNC, CU_EVENT_BLOCKING_SYNC, 1) \
	X(EVENT_NO_TIMING, CU_EVENT_DISABLE_TIMING, 2) \
	X(HOST_ALLOC_MAPPED, CU_MEMHOSTALLOC_DEVICEMAP, 2)

#define CUDA_FUNCTIONS(X) \
	X(init, cuInit, (unsigned int flags)) \
	X(version, cuDriverGetVersion, (int *version)) \
	X(error_name, cuGetErrorName, (cuda_status status, const char **name)) \
	X(device_count, cuDeviceGetCount, (int *count)) \
	X(device_get, cuDeviceGet, (cuda_device *device, int ordinal)) \
	X(device_name, cuDeviceGetName, (char *name, int size, cuda_device device)) \
	X(device_uuid, cuDeviceGetUuid_v2, (struct cuda_uuid *uuid, cuda_device device)) \
	X(card_uuid, cuDeviceGetUuid, (struct cuda_uuid *uuid, cuda_device device)) \
	X(device_pci, cuDeviceGetPCIBusId, (char *bus_id, int size, cuda_device device)) \
	X(device_bytes, cuDeviceTotalMem_v2, (size_t *bytes, cuda_device device)) \
	X(device_attribute, cuDeviceGetAttribute, \
	  (int *value, unsigned int attribute, cuda_device device)) \
	X(context_create, cuCtxCreate_v2, \
	  (cuda_context *context, unsigned int flags, cuda_device device)) \
	X(context_destroy, cuCtxDestroy_v2, (cuda_context context)) \
	X(context_use, cuCtxSetCurrent, (cuda_context context)) \
	X(peer_possible, cuDeviceCanAccessPeer, (int *can, cuda_device device, cuda_device peer)) \
	X(peer_attribute, cuDeviceGetP2PAttribute, \
	  (int *value, unsigned int attribute, cuda_device device, cuda_device peer)) \
	X(peer_enable, cuCtxEnablePeerAccess, (cuda_context peer, unsigned int flags)) \
	X(peer_disable, cuCtxDisablePeerAccess, (cuda_context peer)) \
	X(peer_copy, cuMemcpyPeerAsync, (cuda_address to, cuda_context to_context, \
	  cuda_address from, cuda_context from_context, size_t bytes, cuda_stream stream)) \
	X(memory_info, cuMemGetInfo_v2, (size_t *free_bytes, size_t *total_bytes)) \
	X(memory_alloc, cuMemAlloc_v2, (cuda_address *address, size_t bytes)) \
	X(memory_free, cuMemFree_v2, (cuda_address address)) \
	X(host_alloc, cuMemHostAlloc, (void **host, size_t bytes, unsigned int flags)) \
	X(host_free, cuMemFreeHost, (void *host)) \
	X(host_address, cuMemHostGetDevicePointer_v2, \
	  (cuda_address *address, void *host, unsigned int flags)) \
	X(upload, cuMemcpyHtoDAsync_v2, \
	  (cuda_address to, const void *from, size_t bytes, cuda_stream stream)) \
	X(download, cuMemcpyDtoHAsync_v2, \
	  (void *to, cuda_address from, size_t bytes, cuda_stream stream)) \
	X(device_copy, cuMemcpyDtoDAsync_v2, \
	  (cuda_address to, cuda_address from, size_t bytes, cuda_stream stream)) \
	X(device_set, cuMemsetD32Async, \
	  (cuda_address to, unsigned int value, size_t count, cuda_stream stream)) \
	X(module_load, cuModuleLoadData, (cuda_module *module, const void *image)) \
	X(module_load_with, cuModuleLoadDataEx, (cuda_module *module, const void *image, \
	  unsigned int count, unsigned int *options, void **values)) \
	X(module_unload, cuModuleUnload, (cuda_module module)) \
	X(module_function, cuModuleGetFunction, \
	  (cuda_function *function, cuda_module module, const char *name)) \
	X(module_global, cuModuleGetGlobal_v2, \
	  (cuda_address *address, size_t *bytes, cuda_module module, const char *name)) \
	X(link_create, cuLinkCreate_v2, \
	  (unsigned int count, unsigned int *options, void **values, cuda_link *link)) \
	X(link_add, cuLinkAddData_v2, (cuda_link link, unsigned int type, void *data, size_t bytes, \
	  const char *name, unsigned int count, unsigned int *options, void **values)) \
	X(link_complete, cuLinkComplete, (cuda_link link, void **cubin, size_t *bytes)) \
	X(link_destroy, cuLinkDestroy, (cuda_link link)) \
	X(function_get, cuFuncGetAttribute, \
	  (int *value, unsigned int attribute, cuda_function function)) \
	X(function_set, cuFuncSetAttribute, \
	  (cuda_function function, unsigned int attribute, int value)) \
	X(launch, cuLaunchKernel, (cuda_function function, \
	  unsigned int grid_x, unsigned int grid_y, unsigned int grid_z, \
	  unsigned int block_x, unsigned int block_y, unsigned int block_z, \
	  unsigned int shared_bytes, cuda_stream stream, void **arguments, void **extra)) \
	X(texture_create, cuTexObjectCreate, (cuda_texture *texture, \
	  const struct cuda_resource *resource, const struct cuda_sampling *sampling, \
	  const struct cuda_view *view)) \
	X(texture_destroy, cuTexObjectDestroy, (cuda_texture texture)) \
	X(stream_create, cuStreamCreate, (cuda_stream *stream, unsigned int flags)) \
	X(stream_wait, cuStreamSynchronize, (cuda_stream stream)) \
	X(stream_follow, cuStreamWaitEvent, \
	  (cuda_stream stream, cuda_event event, unsigned int flags)) \
	X(event_create, cuEventCreate, (cuda_event *event, unsigned int flags)) \
	X(event_record, cuEventRecord, (cuda_event event, cuda_stream stream)) \
	X(event_query, cuEventQuery, (cuda_event event)) \
	X(event_wait, cuEventSynchronize, (cuda_event event)) \
	X(event_elapsed, cuEventElapsedTime, (float *milliseconds, cuda_event from, cuda_event to))
/* clang-format on */

#define CUDA_CONSTANT(ours, theirs, value) ours = (value),
enum cuda_constant { CUDA_CONSTANTS(CUDA_CONSTANT) };
#undef CUDA_CONSTANT

#endif
