/*
 * The calls that capturing and replaying a launch need beyond those of cuda_api.h, declared in the
 * same way. Driver 470 lacks those of the second list.
 */
#ifndef DRIVER_CUDA_REPLAY_API_H
#define DRIVER_CUDA_REPLAY_API_H

#include <stdint.h>

#include "driver/cuda_api.h"

typedef struct CUlib_st *cuda_library;
typedef struct CUkern_st *cuda_kernel;
typedef struct CUgraph_st *cuda_graph;
typedef unsigned long long cuda_backing; /* memory that has no address until it is mapped */

struct cuda_launch_attribute {
	unsigned int id;
	union {
		unsigned int words[16];
		void *pointer;
	} value;
};

struct cuda_launch_config {
	unsigned int grid[3], block[3];
	unsigned int shared_bytes;
	cuda_stream stream;
	struct cuda_launch_attribute *attributes;
	unsigned int attribute_count;
};

struct cuda_location {
	unsigned int type;
	cuda_device device;
};

struct cuda_backing_properties {
	unsigned int type, handle_types;
	struct cuda_location location;
	void *windows_only;
	unsigned char flags[8];
};

struct cuda_access {
	struct cuda_location location;
	unsigned int flags;
};

/* The driver wants 64 bytes of alignment, and cuda.h has had 128 since CUDA 13. */
struct cuda_tensor_map {
	_Alignas(128) uint64_t opaque[16];
};

/* The API passes these as pointers: keys of a launch's `extra`, and the default streams. */
enum { EXTRA_END, EXTRA_BUFFER, EXTRA_BUFFER_SIZE };
enum { STREAM_LEGACY = 1, STREAM_PER_THREAD = 2 };

/* clang-format off */
#define CUDA_REPLAY_CONSTANTS(X) \
	X(DRIVER_FILE_NOT_FOUND, CUDA_ERROR_FILE_NOT_FOUND, 301) \
	X(DRIVER_ASSERT, CUDA_ERROR_ASSERT, 710) \
	X(DRIVER_ALREADY_REGISTERED, CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED, 712) \
	X(DRIVER_CAPTURE_UNSUPPORTED, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, 900) \
	X(DRIVER_INVALID_CLUSTER, CUDA_ERROR_INVALID_CLUSTER_SIZE, 912) \
	X(DEVICE_REACHES_HOST, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, 88) \
	X(FUNCTION_CARVEOUT, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, 9) \
	X(FUNCTION_CLUSTER_WIDTH, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH, 11) \
	X(FUNCTION_CLUSTER_HEIGHT, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT, 12) \
	X(FUNCTION_CLUSTER_DEPTH, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH, 13) \
	X(FUNCTION_LARGE_CLUSTERS, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 14) \
	X(FUNCTION_CLUSTER_POLICY, CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE, 15) \
	X(LAUNCH_COOPERATIVE, CU_LAUNCH_ATTRIBUTE_COOPERATIVE, 2) \
	X(LAUNCH_CLUSTER, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, 4) \
	X(LAUNCH_CLUSTER_POLICY, CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE, 5) \
	X(LAUNCH_PREFERRED_CLUSTER, CU_LAUNCH_ATTRIBUTE_PREFERRED_CLUSTER_DIMENSION, 11) \
	X(LAUNCH_CARVEOUT, CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, 14) \
	X(TENSOR_U8, CU_TENSOR_MAP_DATA_TYPE_UINT8, 0) \
	X(TENSOR_U16, CU_TENSOR_MAP_DATA_TYPE_UINT16, 1) \
	X(TENSOR_U32, CU_TENSOR_MAP_DATA_TYPE_UINT32, 2) \
	X(TENSOR_S32, CU_TENSOR_MAP_DATA_TYPE_INT32, 3) \
	X(TENSOR_U64, CU_TENSOR_MAP_DATA_TYPE_UINT64, 4) \
	X(TENSOR_S64, CU_TENSOR_MAP_DATA_TYPE_INT64, 5) \
	X(TENSOR_F16, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 6) \
	X(TENSOR_F32, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 7) \
	X(TENSOR_F64, CU_TENSOR_MAP_DATA_TYPE_FLOAT64, 8) \
	X(TENSOR_BF16, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, 9) \
	X(TENSOR_INTERLEAVE_NONE, CU_TENSOR_MAP_INTERLEAVE_NONE, 0) \
	X(TENSOR_INTERLEAVE_32, CU_TENSOR_MAP_INTERLEAVE_32B, 2) \
	X(TENSOR_SWIZZLE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE, 0) \
	X(TENSOR_SWIZZLE_32, CU_TENSOR_MAP_SWIZZLE_32B, 1) \
	X(TENSOR_SWIZZLE_64, CU_TENSOR_MAP_SWIZZLE_64B, 2) \
	X(TENSOR_SWIZZLE_128, CU_TENSOR_MAP_SWIZZLE_128B, 3) \
	X(TENSOR_PROMOTE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE, 0) \
	X(TENSOR_PROMOTE_128, CU_TENSOR_MAP_L2_PROMOTION_L2_128B, 2) \
	X(TENSOR_PROMOTE_256, CU_TENSOR_MAP_L2_PROMOTION_L2_256B, 3) \
	X(TENSOR_FILL_ZERO, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE, 0) \
	X(TENSOR_FILL_NAN, CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA, 1) \
	X(JIT_MAX_REGISTERS, CU_JIT_MAX_REGISTERS, 0) \
	X(JIT_TARGET, CU_JIT_TARGET, 9) \
	X(JIT_DEBUG, CU_JIT_GENERATE_DEBUG_INFO, 11) \
	X(JIT_CACHE_MODE, CU_JIT_CACHE_MODE, 14) \
	X(LIBRARY_IMAGE_IS_KEPT, CU_LIBRARY_BINARY_IS_PRESERVED, 1) \
	X(POINTER_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 2) \
	X(POINTER_ON_DEVICE, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, 3) \
	X(POINTER_ON_HOST, CU_POINTER_ATTRIBUTE_HOST_POINTER, 4) \
	X(POINTER_IS_MANAGED, CU_POINTER_ATTRIBUTE_IS_MANAGED, 8) \
	X(POINTER_DEVICE, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, 9) \
	X(POINTER_RANGE_START, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, 11) \
	X(POINTER_RANGE_SIZE, CU_POINTER_ATTRIBUTE_RANGE_SIZE, 12) \
	X(MEMORY_TYPE_HOST, CU_MEMORYTYPE_HOST, 1) \
	X(MEMORY_TYPE_DEVICE, CU_MEMORYTYPE_DEVICE, 2) \
	X(HOST_REGISTER_PORTABLE, CU_MEMHOSTREGISTER_PORTABLE, 1) \
	X(BACKING_PINNED, CU_MEM_ALLOCATION_TYPE_PINNED, 1) \
	X(LOCATION_DEVICE, CU_MEM_LOCATION_TYPE_DEVICE, 1) \
	X(ACCESS_READ_WRITE, CU_MEM_ACCESS_FLAGS_PROT_READWRITE, 3) \
	X(GRAPH_CAPTURE_RELAXED, CU_STREAM_CAPTURE_MODE_RELAXED, 2) \
	X(GRAPH_NODE_KERNEL, CU_GRAPH_NODE_TYPE_KERNEL, 0) \
	X(LOOKUP_LEGACY_STREAM, CU_GET_PROC_ADDRESS_LEGACY_STREAM, 1) \
	X(LOOKUP_PER_THREAD_STREAM, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, 2)

#define CUDA_REPLAY_FUNCTIONS(X) \
	X(look_up, cuGetProcAddress, (const char *name, void **function, int version, uint64_t flags)) \
	X(context_current, cuCtxGetCurrent, (cuda_context *context)) \
	X(context_device, cuCtxGetDevice, (cuda_device *device)) \
	X(context_wait, cuCtxSynchronize, (void)) \
	X(stream_query, cuStreamQuery, (cuda_stream stream)) \
	X(stream_destroy, cuStreamDestroy_v2, (cuda_stream stream)) \
	X(graph_begin, cuStreamBeginCapture_v2, (cuda_stream stream, unsigned int mode)) \
	X(graph_end, cuStreamEndCapture, (cuda_stream stream, cuda_graph *graph)) \
	X(graph_status, cuStreamIsCapturing, (cuda_stream stream, unsigned int *status)) \
	X(graph_mode, cuThreadExchangeStreamCaptureMode, (unsigned int *mode)) \
	X(host_register, cuMemHostRegister_v2, (void *host, size_t bytes, unsigned int flags)) \
	X(host_unregister, cuMemHostUnregister, (void *host)) \
	X(pointer_attributes, cuPointerGetAttributes, \
	  (unsigned int count, unsigned int *attributes, void **values, cuda_address address)) \
	X(address_range, cuMemGetAddressRange_v2, \
	  (cuda_address *start, size_t *bytes, cuda_address address)) \
	X(address_reserve, cuMemAddressReserve, (cuda_address *address, size_t bytes, \
	  size_t alignment, cuda_address wanted, unsigned long long flags)) \
	X(address_free, cuMemAddressFree, (cuda_address address, size_t bytes)) \
	X(backing_unit, cuMemGetAllocationGranularity, \
	  (size_t *bytes, const struct cuda_backing_properties *properties, unsigned int option)) \
	X(backing_create, cuMemCreate, (cuda_backing *backing, size_t bytes, \
	  const struct cuda_backing_properties *properties, unsigned long long flags)) \
	X(backing_release, cuMemRelease, (cuda_backing backing)) \
	X(map, cuMemMap, (cuda_address address, size_t bytes, size_t offset, cuda_backing backing, \
	  unsigned long long flags)) \
	X(unmap, cuMemUnmap, (cuda_address address, size_t bytes)) \
	X(access_set, cuMemSetAccess, \
	  (cuda_address address, size_t bytes, const struct cuda_access *access, size_t count)) \
	X(access_get, cuMemGetAccess, \
	  (unsigned long long *flags, const struct cuda_location *location, cuda_address address)) \
	X(module_load_file, cuModuleLoad, (cuda_module *module, const char *path)) \
	X(module_load_fatbin, cuModuleLoadFatBinary, (cuda_module *module, const void *image)) \
	X(function_module, cuFuncGetModule, (cuda_module *module, cuda_function function)) \
	X(launch_cooperative, cuLaunchCooperativeKernel, (cuda_function function, \
	  unsigned int grid_x, unsigned int grid_y, unsigned int grid_z, \
	  unsigned int block_x, unsigned int block_y, unsigned int block_z, \
	  unsigned int shared_bytes, cuda_stream stream, void **arguments))

#define CUDA_NEWER_FUNCTIONS(X) \
	X(look_up_v2, cuGetProcAddress_v2, \
	  (const char *name, void **function, int version, uint64_t flags, unsigned int *result)) \
	X(launch_with, cuLaunchKernelEx, (const struct cuda_launch_config *config, \
	  cuda_function function, void **arguments, void **extra)) \
	X(tensor_map_encode, cuTensorMapEncodeTiled, (struct cuda_tensor_map *map, \
	  unsigned int type, uint32_t rank, void *address, const uint64_t *sizes, \
	  const uint64_t *strides, const uint32_t *box, const uint32_t *steps, \
	  unsigned int interleave, unsigned int swizzle, unsigned int promotion, unsigned int fill)) \
	X(function_name, cuFuncGetName, (const char **name, cuda_function function)) \
	X(function_parameter, cuFuncGetParamInfo, \
	  (cuda_function function, size_t index, size_t *offset, size_t *bytes)) \
	X(library_load, cuLibraryLoadData, (cuda_library *library, const void *image, \
	  unsigned int *jit_options, void **jit_values, unsigned int jit_count, \
	  unsigned int *options, void **values, unsigned int count)) \
	X(library_load_file, cuLibraryLoadFromFile, (cuda_library *library, const char *path, \
	  unsigned int *jit_options, void **jit_values, unsigned int jit_count, \
	  unsigned int *options, void **values, unsigned int count)) \
	X(library_unload, cuLibraryUnload, (cuda_library library)) \
	X(library_kernel, cuLibraryGetKernel, \
	  (cuda_kernel *kernel, cuda_library library, const char *name)) \
	X(library_module, cuLibraryGetModule, (cuda_module *module, cuda_library library)) \
	X(library_global, cuLibraryGetGlobal, \
	  (cuda_address *address, size_t *bytes, cuda_library library, const char *name)) \
	X(kernel_function, cuKernelGetFunction, (cuda_function *function, cuda_kernel kernel)) \
	X(kernel_library, cuKernelGetLibrary, (cuda_library *library, cuda_kernel kernel)) \
	X(kernel_name, cuKernelGetName, (const char **name, cuda_kernel kernel))
/* clang-format on */

#define CUDA_CONSTANT(ours, theirs, value) ours = (value),
enum cuda_replay_constant { CUDA_REPLAY_CONSTANTS(CUDA_CONSTANT) };
#undef CUDA_CONSTANT

/* After one of these, a context is dead. */
static inline int cuda_status_is_fault(cuda_status status)
{
	return status == DRIVER_ECC_UNCORRECTABLE || status == DRIVER_NVLINK_UNCORRECTABLE ||
	       status == DRIVER_ILLEGAL_ADDRESS || status == DRIVER_LAUNCH_TIMEOUT ||
	       status == DRIVER_ASSERT ||
	       (status >= DRIVER_STACK_ERROR && status <= DRIVER_LAUNCH_FAILED);
}

#endif
