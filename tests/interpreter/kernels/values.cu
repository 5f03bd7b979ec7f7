#include "twins.cuh"

// These two are written out, since nvcc gives the variable a value in an inlined function.
extern "C" __global__ void lookup(int *out, int *in)
{
	int found = 0;
	if (in[threadIdx.x] < 5)
		found = in[threadIdx.x + 9];
	out[blockIdx.x * 64 + threadIdx.x] = found;
}

extern "C" __global__ void lookup_bug(int *out, int *in)
{
	int found;
	for (int k = 0; k < in[3]; k++)
		if (in[k] == threadIdx.x)
			found = in[k + 9];
	out[blockIdx.x * 64 + threadIdx.x] = 3 * found; // lookup: uninitialised
}

KERNEL(local_table)
{
	int table[16];
	for (int k = 0; k < in[BUG ? 12 : 16]; k++)
		table[k] = in[k + t];
	out[i] = 3 * table[in[t] % 16]; // local_table: uninitialised
}

KERNEL(unset_bins)
{
	__shared__ int bins[8];
	if (t < 8 && !BUG)
		bins[t] = 0;
	__syncthreads();
	atomicAdd(&bins[t % 8], in[i]); // unset_bins: uninitialised
	__syncthreads();
	out[i] = bins[t % 8];
}

KERNEL(unset_index)
{
	__shared__ unsigned where[64];
	if (t < 60 || !BUG)
		where[t] = t;
	__syncthreads();
	out[i] = in[where[63 - t] % 64]; // unset_index: uninitialised
}

KERNEL(unset_branch)
{
	__shared__ int wanted[64];
	if (t % 2 || !BUG)
		wanted[t] = in[t];
	__syncthreads();
	if (wanted[t ^ 1] == 7) // unset_branch: uninitialised
		atomicAdd(out, 1);
}

KERNEL(masked)
{
	__shared__ int s[64];
	if (t < 32)
		s[t] = in[i];
	__syncthreads();
	const int value = ((volatile int *)s)[t]; // masked: uninitialised
	out[i] = value & -in[t < (BUG ? 33 : 32)];
}

struct padded {
	char tag;
	double value;
};

KERNEL(padding)
{
	__shared__ padded s[8];
	if (t < 8) {
		s[t].tag = t;
		if (!BUG)
			s[t].value = in[t];
	}
	__syncthreads();
	if (t < 8)
		((padded *)out)[blockIdx.x * 8 + t] = s[7 - t]; // padding: uninitialised
}

KERNEL(absent_lane)
{
	if (t >= 20)
		return;
	const int next = __shfl_down_sync(0xfffff, in[i], 1); // absent_lane: shuffle
	if (BUG || t < 19)
		out[i] = next;
}

KERNEL(past_the_end)
{
	flags[i] = out[i + BUG]; // past_the_end: out-of-bounds
}

KERNEL(before_the_start)
{
	if (BUG || i)
		flags[i] = out[i - 1]; // before_the_start: out-of-bounds
}

KERNEL(halo)
{
	__shared__ int a[64], b[64];
	a[t] = in[i];
	b[t] = in[t];
	__syncthreads();
	out[i] = a[BUG ? t + 1 : (t + 1) % 64] + b[t ^ 1]; // halo: out-of-bounds
}

KERNEL(local_overrun)
{
	int table[8] = {};
	table[in[t] % (BUG ? 9 : 8)] = t; // local_overrun: out-of-bounds
	out[i] = table[in[i] % 8];
}

__constant__ int weights[4] = {1, 2, 3, 4}, offsets[4] = {5, 6, 7, 8};

KERNEL(constant_overrun)
{
	out[i] = weights[t % (BUG ? 5 : 4)] + offsets[t % 4]; // constant_overrun: out-of-bounds
}

KERNEL(local_atomic)
{
	int own[2] = {};
	atomicAdd(in[BUG] ? own : flags, 1); // local_atomic: local-atomic
	out[i] = own[t % 2];
}

KERNEL(odd_vector)
{
	const int2 pair = *(int2 *)(in + t * 2 + BUG); // odd_vector: misaligned
	out[i] = pair.x + pair.y;
}
