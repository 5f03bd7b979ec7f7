// A double from constant memory is negated on its way through shared memory, and through registers.
#include <cmath>

#include "common.cuh"

__constant__ double c[3];

__global__ void weigh(double *out, int m)
{
	__shared__ double t[3], weights[3];

	if (threadIdx.x == 0) {
		t[0] = c[m + 1];
		t[2] = -c[m + 2];
		t[1] = 1 - t[2];
	}
	if (threadIdx.x < 3)
		weights[threadIdx.x] = 3 - int(threadIdx.x);
	__syncthreads();

	const double t3 = -c[m + 2];

	out[2 * threadIdx.x] = t[0] * weights[0] + t[1] * weights[1] + t[2] * weights[2];
	out[2 * threadIdx.x + 1] = c[m + 1] * 3 + (1 - t3) * 2 + t3;
}

int main()
{
	const double values[] = {0.17, 0.10, 1.1};
	double *out = upload(std::vector<double>(64));
	bool is_right = true;

	MUST(cudaMemcpyToSymbol(c, values, sizeof(values)));
	weigh<<<1, 32>>>(out, 0);
	for (double sum : download(out, 64))
		is_right &= std::fabs(sum - 3.4) < 1e-12;
	return verdict("const_negate", is_right);
}
