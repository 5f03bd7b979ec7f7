// A stencil through a tile with halo rows in shared memory, and its twin in global memory.
#include "common.cuh"

constexpr int WIDTH = 100, HEIGHT = 75, TILE = 16, HALO = 3;

__global__ void through_shared(float *out, const float *in, const float *w)
{
	__shared__ float tile[HALO + TILE][TILE];
	const int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
	const bool is_inside = x < WIDTH && y < HEIGHT;

	tile[HALO + threadIdx.y][threadIdx.x] = is_inside ? in[y * WIDTH + x] : 0;
	if (threadIdx.y < HALO)
		tile[threadIdx.y][threadIdx.x] = x < WIDTH && y >= HALO && y - HALO < HEIGHT ? in[(y - HALO) * WIDTH + x] : 0;
	__syncthreads();
	if (is_inside)
		out[y * WIDTH + x] = tile[HALO + threadIdx.y - 2][threadIdx.x] * w[0];
}

__global__ void through_global(float *out, const float *in, const float *w)
{
	const int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;

	if (x < WIDTH && y < HEIGHT)
		out[y * WIDTH + x] = (y >= 2 ? in[(y - 2) * WIDTH + x] : 0) * w[0];
}

int main()
{
	constexpr int COUNT = WIDTH * HEIGHT;
	const dim3 grid((WIDTH + TILE - 1) / TILE, (HEIGHT + TILE - 1) / TILE), block(TILE, TILE);
	const float *in = upload(series(COUNT, 1.0f, 0.5f)), *w = upload(series(1, 0.25f, 0.0f));
	float *a = upload(std::vector<float>(COUNT)), *b = upload(std::vector<float>(COUNT));

	through_shared<<<grid, block>>>(a, in, w);
	through_global<<<grid, block>>>(b, in, w);
	return verdict("shared_halo", download(a, COUNT) == download(b, COUNT));
}
