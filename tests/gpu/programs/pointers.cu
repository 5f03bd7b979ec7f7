// The ways to reach memory: structs, tables of pointers, variables, pinned memory and a pool.
#include "common.cuh"

constexpr int COUNT = 4096, THREADS = 256, BLOCKS = COUNT / THREADS;

struct Sum {
	char sign;
	const int *a, *b;
	int *out;
};

__constant__ int factors[2];
__device__ int offsets[4] = {1, 2, 3, 4};
__device__ int *chosen_offset = &offsets[2];
__device__ int *destination;

__global__ void add_struct(Sum sum)
{
	const unsigned i = thread_number();

	sum.out[i] = sum.sign * (sum.a[i] + sum.b[i]);
}

__global__ void gather(int *out, const int *const *const *tables)
{
	out[thread_number()] = tables[0][thread_number() % 2][thread_number()];
}

__global__ void use_variables()
{
	destination[thread_number()] = destination[thread_number()] * factors[0] + factors[1] + *chosen_offset;
}

template <int FACTOR> __global__ void scale(int *out, const int *in)
{
	out[thread_number()] = FACTOR * in[thread_number()];
}

__global__ void announce(const int *values)
{
	printf("the last value is %d\n", values[COUNT - 1]);
}

int main()
{
	const int *a = upload(series(COUNT, 0, 1)), *b = upload(series(COUNT, 0, 2));
	const int host_factors[] = {2, 5};
	int *out = upload(std::vector<int>(COUNT)), *pinned, *pooled;
	std::vector<int> registered(COUNT);
	bool is_right = true;

	add_struct<<<BLOCKS, THREADS>>>({-1, a, b, out});
	is_right &= download(out, COUNT) == series(COUNT, 0, -3);

	MUST(cudaMallocAsync(&pooled, COUNT * sizeof(int), 0));
	scale<1><<<BLOCKS, THREADS>>>(pooled, a);

	const int *const *rows = upload(std::vector<const int *>{a, pooled});

	gather<<<BLOCKS, THREADS>>>(out, upload(std::vector<const int *const *>{rows}));
	MUST(cudaMemcpyToSymbol(factors, host_factors, sizeof(host_factors)));
	MUST(cudaMemcpyToSymbol(destination, &out, sizeof(out)));
	use_variables<<<BLOCKS, THREADS>>>();

	MUST(cudaMallocHost(&pinned, COUNT * sizeof(int)));
	MUST(cudaHostRegister(registered.data(), COUNT * sizeof(int), cudaHostRegisterMapped));
	scale<2><<<BLOCKS, THREADS>>>(pinned, out);
	MUST(cudaHostGetDevicePointer(&out, registered.data(), 0));
	scale<3><<<BLOCKS, THREADS>>>(out, pinned);
	announce<<<1, 1>>>(pinned);
	MUST(cudaDeviceSynchronize());
	return verdict("pointers", is_right && registered == series(COUNT, 48, 12));
}
