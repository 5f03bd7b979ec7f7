// What the CUDA programs share. Each prints its result, and exits with 1 if that is wrong.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define MUST(call) must(call, #call)

inline void must(cudaError_t status, const char *call)
{
	if (status == cudaSuccess)
		return;
	std::fprintf(stderr, "%s: %s\n", call, cudaGetErrorString(status));
	std::exit(2);
}

template <typename T> T *upload(const std::vector<T> &values)
{
	T *buffer;

	MUST(cudaMalloc(&buffer, values.size() * sizeof(T)));
	MUST(cudaMemcpy(buffer, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
	return buffer;
}

template <typename T> std::vector<T> download(const T *buffer, size_t count)
{
	std::vector<T> values(count);

	MUST(cudaGetLastError());
	MUST(cudaMemcpy(values.data(), buffer, count * sizeof(T), cudaMemcpyDeviceToHost));
	return values;
}

// first, first + step, first + 2 * step, ...
template <typename T> std::vector<T> series(size_t count, T first, T step)
{
	std::vector<T> values(count);

	for (size_t i = 0; i < count; i++)
		values[i] = first + T(i) * step;
	return values;
}

__device__ inline unsigned thread_number()
{
	return blockIdx.x * blockDim.x + threadIdx.x;
}

inline int verdict(const char *what, bool is_right)
{
	std::printf("%s: %s\n", what, is_right ? "right" : "WRONG");
	return !is_right;
}
