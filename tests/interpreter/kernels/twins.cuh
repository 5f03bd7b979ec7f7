// Each kernel is built twice: with its bug, as NAME_bug, and without it. A comment of the form
// "NAME: KIND" marks the line at fault. All run as 4 blocks of 64 threads. `out` is zeroed, `in`
// follows it directly and counts from 0, and `flags` is zeroed; each has 256 words.
#define KERNEL(name) \
	template <bool BUG> __device__ __forceinline__ void name##_body(int *, int *, int *, int, int); \
	extern "C" __global__ void name(int *out, int *in, int *flags) \
	{ \
		name##_body<false>(out, in, flags, threadIdx.x, blockIdx.x * 64 + threadIdx.x); \
	} \
	extern "C" __global__ void name##_bug(int *out, int *in, int *flags) \
	{ \
		name##_body<true>(out, in, flags, threadIdx.x, blockIdx.x * 64 + threadIdx.x); \
	} \
	template <bool BUG> \
	__device__ __forceinline__ void name##_body(int *out, int *in, int *flags, int t, int i)
