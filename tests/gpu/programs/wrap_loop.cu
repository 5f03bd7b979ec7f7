// Two loops wrap a value into 0 to 255, and it is stored as a pair of doubles in pinned memory.
#include "common.cuh"

constexpr int COUNT = 128;

__host__ __device__ int wrapped(int x)
{
	int v = 255 - 10 * x;

	while (v > 255)
		v -= 255;
	while (v < 0)
		v += 255;
	return v;
}

__global__ void wrap(double2 *pairs)
{
	pairs[threadIdx.x] = make_double2(wrapped(int(threadIdx.x) - COUNT / 2), 0);
}

int main()
{
	double2 *pairs;
	bool is_right = true;

	MUST(cudaMallocHost(&pairs, COUNT * sizeof(*pairs)));
	for (int round = 0; round < 5; round++) {
		for (int i = 0; i < COUNT; i++)
			pairs[i] = make_double2(-1, -1);
		wrap<<<1, COUNT>>>(pairs);
		MUST(cudaDeviceSynchronize());
		for (int i = 0; i < COUNT; i++)
			is_right &= pairs[i].x == wrapped(i - COUNT / 2) && pairs[i].y == 0;
	}
	return verdict("wrap_loop", is_right);
}
