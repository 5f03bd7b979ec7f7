// Clusters, a cooperative grid and TMA. It needs compute capability 9.0.
#include <cooperative_groups.h>
#include <cudaTypedefs.h>
#include <cuda/barrier>

#include "common.cuh"

namespace groups = cooperative_groups;

constexpr int SIDE = 32, COUNT = SIDE * SIDE, BLOCKS = 4, THREADS = COUNT / BLOCKS;

// Each block takes the values of the other block of its cluster.
__device__ void swap_in_cluster(int *values)
{
	extern __shared__ int own[];
	groups::cluster_group cluster = groups::this_cluster();

	own[threadIdx.x] = values[thread_number()];
	cluster.sync();
	values[thread_number()] = cluster.map_shared_rank(own, cluster.block_rank() ^ 1)[threadIdx.x];
	cluster.sync();
}

__global__ void __cluster_dims__(2) swap_compiled(int *values)
{
	swap_in_cluster(values);
}

__global__ void swap_configured(int *values)
{
	swap_in_cluster(values);
}

__global__ void reverse(int *values)
{
	const int value = values[thread_number()];

	groups::this_grid().sync();
	values[COUNT - 1 - thread_number()] = value;
}

__global__ void load_tile(const __grid_constant__ CUtensorMap map, int *out)
{
	using Barrier = cuda::barrier<cuda::thread_scope_block>;
	alignas(128) __shared__ int tile[COUNT];
#pragma nv_diag_suppress static_var_with_dynamic_init
	__shared__ Barrier barrier;

	if (threadIdx.x == 0) {
		init(&barrier, 1);
		cuda::device::experimental::fence_proxy_async_shared_cta();
		cuda::device::experimental::cp_async_bulk_tensor_2d_global_to_shared(tile, &map, 0, 0, barrier);
		barrier.wait(cuda::device::barrier_arrive_tx(barrier, 1, sizeof(tile)));
	}
	__syncthreads();
	out[threadIdx.x] = tile[threadIdx.x];
}

static CUtensorMap map_of(int *values)
{
	const cuuint64_t sizes[] = {SIDE, SIDE}, strides[] = {SIDE * sizeof(int)};
	const cuuint32_t box[] = {SIDE, SIDE}, steps[] = {1, 1};
	PFN_cuTensorMapEncodeTiled_v12000 encode;
	CUtensorMap map;

	MUST(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", (void **)&encode, 12000, cudaEnableDefault));
	MUST(cudaError_t(encode(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, values, sizes, strides, box, steps,
				CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE,
				CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE)));
	return map;
}

int main()
{
	constexpr int LARGE_SHARED = 100 * 1024;
	int *values = upload(series(COUNT, 0, 1)), *out = upload(std::vector<int>(COUNT));
	cudaLaunchAttribute pairs = {cudaLaunchAttributeClusterDimension};
	const cudaLaunchConfig_t config = {BLOCKS, THREADS, LARGE_SHARED, nullptr, &pairs, 1};
	void *arguments[] = {&values};

	pairs.val.clusterDim = {2, 1, 1};
	swap_compiled<<<BLOCKS, THREADS, THREADS * sizeof(int)>>>(values);
	MUST(cudaFuncSetAttribute(swap_configured, cudaFuncAttributeMaxDynamicSharedMemorySize, LARGE_SHARED));
	MUST(cudaLaunchKernelEx(&config, swap_configured, values));
	MUST(cudaLaunchCooperativeKernel((void *)reverse, BLOCKS, THREADS, arguments));
	load_tile<<<1, COUNT>>>(map_of(values), out);
	return verdict("hopper", download(out, COUNT) == series(COUNT, COUNT - 1, -1));
}
