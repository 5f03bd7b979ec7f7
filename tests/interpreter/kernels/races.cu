#include <cuda_pipeline_primitives.h>

#include "twins.cuh"

KERNEL(reverse)
{
	__shared__ int s[64];
	s[t] = in[i];
	if (!BUG)
		__syncthreads();
	out[i] = s[63 - t]; // reverse: race
}

KERNEL(warp_sum)
{
	__shared__ int s[64];
	s[t] = in[i];
	__syncthreads();
	for (int step = 32; step; step /= 2) {
		if (t < step)
			s[t] += s[t + step]; // warp_sum: race
		if (!BUG)
			__syncwarp();
	}
	if (t == 0)
		out[blockIdx.x] = s[0];
}

template <class Pointer> __device__ void fold(Pointer s, int t)
{
	for (int step = 32; step; step /= 2)
		s[t] += s[t + step]; // volatile_sum: race
}

KERNEL(volatile_sum)
{
	__shared__ int s[64];
	s[t] = in[i];
	__syncthreads();
	if (t < 32)
		BUG ? fold(s, t) : fold((volatile int *)s, t);
	if (t == 0)
		out[blockIdx.x] = s[0];
}

KERNEL(reused_tile)
{
	__shared__ int s[64];
	int sum = 0;
	for (int tile = 0; tile < 4; tile++) {
		s[t] = in[tile * 64 + t];
		__syncthreads();
		sum += s[(t + 32) % 64]; // reused_tile: race
		if (!BUG)
			__syncthreads();
	}
	out[i] = sum;
}

KERNEL(same_value)
{
	__shared__ int s;
	s = BUG ? in[i] : in[blockIdx.x]; // same_value: race
	__syncthreads();
	out[i] = s;
	*flags = 1;
}

KERNEL(histogram)
{
	__shared__ int bins[8];
	if (t < 8)
		bins[t] = 0;
	__syncthreads();
	atomicAdd(&bins[in[i] % 8], 1);
	if (!BUG)
		__syncthreads();
	if (t < 8)
		atomicAdd(&out[t], bins[t]); // histogram: race
}

KERNEL(total)
{
	if (t == 0 && BUG)
		*out += in[i] + 1; // total: race
	else if (t == 0)
		atomicAdd(out, in[i] + 1);
}

KERNEL(in_place)
{
	const int next = in[(i + 64) % 256]; // in_place: race
	(BUG ? in : out)[i] = next + 1000;
}

KERNEL(global_exchange)
{
	flags[i] = in[i] + 1;
	if (!BUG)
		__syncthreads();
	out[i] = flags[i ^ 32]; // global_exchange: race
}

KERNEL(last_block)
{
	__shared__ bool is_last;
	if (t == 0) {
		flags[1 + blockIdx.x] = in[i] + 1;
		__threadfence();
		is_last = BUG ? blockIdx.x == 3 : atomicAdd(flags, 1) == 3;
	}
	__syncthreads();
	if (is_last && t < 4)
		out[t] = flags[1 + t]; // last_block: race
}

KERNEL(lock)
{
	while (!BUG && atomicCAS(flags, 0, 1))
		;
	__threadfence();
	if (t < 2)
		*out += in[i] + 1; // lock: race
	__threadfence();
	atomicExch(flags, 0);
}

KERNEL(chained)
{
	volatile int *done = flags;
	if (t == 0 && blockIdx.x && !BUG)
		while (!done[blockIdx.x - 1])
			;
	__syncthreads();
	const int before = blockIdx.x ? out[i - 64] : 1; // chained: race
	out[i] = before + in[i];
	__threadfence();
	__syncthreads();
	if (t == 0)
		done[blockIdx.x] = 1;
}

KERNEL(copy_groups)
{
	__shared__ int s[2][64];
	for (int stage = 0; stage < 2; stage++) {
		__pipeline_memcpy_async(&s[stage][t], &in[stage * 64 + t], 4);
		__pipeline_commit();
	}
	__pipeline_wait_prior(1);
	__syncthreads();
	out[i] = s[BUG][63 - t]; // copy_groups: race
}

KERNEL(maximum)
{
	int old = *out, assumed;
	if (BUG)
		*out = max(old, in[i]); // maximum: race
	else
		do
			assumed = old;
		while ((old = atomicCAS(out, assumed, max(assumed, in[i]))) != assumed);
}

KERNEL(if_barrier)
{
	__shared__ int s[64];
	s[t] = 0;
	__syncthreads();
	if (in[t] < 40) {
		s[t] = in[i];
		if (BUG)
			__syncthreads(); // if_barrier: barrier
	}
	if (!BUG)
		__syncthreads();
	out[i] = s[t / 2];
}

KERNEL(two_barriers)
{
	if (in[BUG ? t : 0] < 16) {
		out[i] = 1;
		__syncthreads(); // two_barriers: barrier
		flags[i] = out[i ^ 1];
	} else {
		flags[i] = 2;
		asm volatile("barrier.sync.aligned 0;"); // two_barriers: barrier
		out[i] = 5;
	}
}

KERNEL(early_exit)
{
	__shared__ int s[64];
	if (t >= 40)
		return;
	s[t] = in[i];
	__syncthreads();
	out[i] = s[BUG ? t + 1 : 39 - t]; // early_exit: uninitialised
}
