// Common algorithms, each with a mistake that programmers often make in it. They were written
// without knowledge of how the checks work. "removed by nvcc" marks a bug that is not in the PTX:
// nvcc 13.0 gives the variable a value, or makes the whole kernel a trap. "known miss" marks one
// that is in the PTX, and that the checks do not report.
#include <climits>

#include "twins.cuh"

// Scatters the counting input over 0 to 255.
__device__ __forceinline__ int scrambled(int value)
{
	return (value * 167 + 13) & 255;
}

// The bins in shared memory are not cleared.
KERNEL(histogram_bins)
{
	__shared__ int bins[32];

	if (!BUG && t < 32)
		bins[t] = 0;
	__syncthreads();
	atomicAdd(&bins[scrambled(in[i]) / 8], 1); // histogram_bins: uninitialised
	__syncthreads();
	if (t < 32)
		atomicAdd(&out[t], bins[t]);
}

// The blocks add their bins to the result without atomics.
KERNEL(histogram_merge)
{
	__shared__ int bins[16];

	if (t < 16)
		bins[t] = 0;
	__syncthreads();
	atomicAdd(&bins[scrambled(in[i]) / 16], 1);
	__syncthreads();
	if (t < 16 && BUG)
		out[t] += bins[t]; // histogram_merge: race
	else if (t < 16)
		atomicAdd(&out[t], bins[t]);
}

__device__ __forceinline__ void count_digit(int *counts, int digit)
{
	atomicAdd(&counts[digit], 1); // digit_counts: local-atomic, removed by nvcc
}

// A helper that was written for shared counters is given a thread's own.
KERNEL(digit_counts)
{
	int counts[8] = {};

	for (int k = 0; k < 4; k++) {
		const int digit = scrambled(in[(i + 64 * k) & 255]) >> k & 7;

		if (BUG)
			count_digit(counts, digit);
		else
			counts[digit]++;
	}
	out[i] = counts[t & 7];
}

// Hillis and Steele's scan in place: a thread may read a sum of this step, and not of the last.
KERNEL(scan_in_place)
{
	__shared__ int sums[64];

	sums[t] = in[i];
	__syncthreads();
	for (int step = 1; step < 64; step *= 2) {
		if (BUG) {
			if (t >= step)
				sums[t] += sums[t - step]; // scan_in_place: race
		} else {
			const int before = t >= step ? sums[t - step] : 0;

			__syncthreads();
			sums[t] += before;
		}
		__syncthreads();
	}
	out[i] = sums[t];
}

// A scan by shuffles. Nobody sets the first warp's offset.
KERNEL(scan_of_warps)
{
	__shared__ int offsets[3];
	const int lane = t % 32, warp = t / 32;
	int sum = in[i];

	for (int step = 1; step < 32; step *= 2) {
		const int before = __shfl_up_sync(~0u, sum, step);

		if (lane >= step)
			sum += before;
	}
	if (lane == 31)
		offsets[warp + 1] = sum;
	if (!BUG && t == 0)
		offsets[0] = 0;
	__syncthreads();
	out[i] = sum + offsets[warp]; // scan_of_warps: uninitialised
}

// The indices are padded against bank conflicts, but the array is not.
KERNEL(transpose_padded)
{
	__shared__ int tile[BUG ? 8 * 8 : 8 * 9];
	const int x = t % 8, y = t / 8, left = blockIdx.x % 2 * 8, top = blockIdx.x / 2 * 8;

	tile[y * 9 + x] = in[(top + y) * 16 + left + x]; // transpose_padded: out-of-bounds
	__syncthreads();
	out[(left + y) * 16 + top + x] = tile[x * 9 + y];
}

// A square matrix is transposed in place by all threads, and not by those above the diagonal.
KERNEL(transpose_in_place)
{
	int *matrix = in + blockIdx.x * 64;
	const int x = t % 8, y = t / 8;

	if (BUG || x > y) {
		const int upper = matrix[y * 8 + x], lower = matrix[x * 8 + y];

		matrix[y * 8 + x] = lower, matrix[x * 8 + y] = upper; // transpose_in_place: race
	}
	__syncthreads();
	out[i] = matrix[t];
}

// A five-point filter whose halo is loaded for a three-point one.
KERNEL(stencil_radius)
{
	__shared__ float row[64 + 4];
	const float weights[5] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};
	float sum = 0;

	row[t + 2] = in[i];
	if (t < (BUG ? 1 : 2)) {
		row[1 - t] = in[max(i - 2 * t - 1, 0)];
		row[66 + t] = in[min(i + 64, 255)];
	}
	__syncthreads();
	for (int k = 0; k < 5; k++)
		sum += weights[k] * row[t + k]; // stencil_radius: uninitialised
	out[i] = __float_as_int(sum);
}

// The test for the last row of a 16 by 16 image is off by one.
KERNEL(gradient_rows)
{
	const int x = i % 16, y = i / 16;
	const bool has_next = BUG ? y < 16 : y < 15;
	const int below = has_next ? in[(y + 1) * 16 + x] : 0; // gradient_rows: out-of-bounds

	out[i] = below - in[y * 16 + x];
}

// A step of Jacobi's method, whose __syncthreads() is expected to hold the whole grid.
KERNEL(jacobi_step)
{
	const int mean = (in[max(i - 1, 0)] + in[min(i + 1, 255)] + 2 * scrambled(i)) / 4;

	__syncthreads();
	(BUG ? in : out)[i] = mean; // jacobi_step: race
}

// A product of 16 by 16 matrices, which loads the next tiles while the last are still in use.
KERNEL(tiled_product)
{
	__shared__ float a[8][8], b[8][8];
	const int x = t % 8, y = t / 8, column = blockIdx.x % 2 * 8 + x, row = blockIdx.x / 2 * 8 + y;
	float sum = 0;

	for (int from = 0; from < 16; from += 8) {
		a[y][x] = in[row * 16 + from + x], b[y][x] = in[(from + y) * 16 + column]; // tiled_product: race
		__syncthreads();
		for (int k = 0; k < 8; k++)
			sum += a[y][k] * b[k][x];
		if (!BUG)
			__syncthreads();
	}
	out[row * 16 + column] = __float_as_int(sum);
}

// The sum of a matrix's row times a vector does not start at 0.
KERNEL(matrix_vector)
{
	const int columns = 8 + in[4];
	float sum;

	if (!BUG)
		sum = 0;
	for (int k = 0; k < columns; k++)
		sum += in[i % 16 * 16 + k] * 0.5f * in[k]; // matrix_vector: uninitialised, removed by nvcc
	out[i] = __float_as_int(sum);
}

// The scratch array is used again for the sum before every thread has read the maximum.
KERNEL(softmax_row)
{
	__shared__ float scratch[64];
	const float score = scrambled(in[i]) / 64.0f;

	scratch[t] = score;
	__syncthreads();
	for (int half = 32; half > 0; half /= 2) {
		if (t < half)
			scratch[t] = fmaxf(scratch[t], scratch[t + half]);
		__syncthreads();
	}
	const float weight = expf(score - scratch[0]);

	if (!BUG)
		__syncthreads();
	scratch[t] = weight; // softmax_row: race
	__syncthreads();
	for (int half = 32; half > 0; half /= 2) {
		if (t < half)
			scratch[t] += scratch[t + half];
		__syncthreads();
	}
	out[i] = __float_as_int(weight / scratch[0]);
}

// In a bitonic sort, only the lower thread of each pair comes to the barrier.
KERNEL(bitonic_sort)
{
	__shared__ int keys[64];

	keys[t] = scrambled(in[i]);
	__syncthreads();
	for (int size = 2; size <= 64; size *= 2) {
		for (int stride = size / 2; stride > 0; stride /= 2) {
			const int partner = t ^ stride;

			if (partner > t) {
				const int low = keys[t], high = keys[partner];

				if ((low > high) == ((t & size) == 0))
					keys[t] = high, keys[partner] = low;
				if (BUG)
					__syncthreads(); // bitonic_sort: barrier
			}
			if (!BUG)
				__syncthreads();
		}
	}
	out[i] = keys[t];
}

// A loop over 200 items has a barrier in it, and some threads make one trip more than others. The
// checks take the others to have exited early, which is allowed.
KERNEL(strided_differences)
{
	__shared__ int items[64];
	const int count = in[200];
	int sum = 0;

	for (int k = t; (BUG ? k : k - t) < count; k += 64) {
		items[t] = k < count ? scrambled(in[k]) : 0;
		__syncthreads(); // strided_differences: barrier, known miss
		sum += abs(items[t] - items[t ^ 1]);
		__syncthreads();
	}
	out[i] = sum;
}

// A compaction in which the counter is read before all threads have counted.
KERNEL(compact_block)
{
	__shared__ int kept;
	const int value = scrambled(in[i]);

	if (t == 0)
		kept = 0;
	__syncthreads();
	if (value % 3 == 0)
		out[blockIdx.x * 64 + atomicAdd(&kept, 1)] = value;
	if (!BUG)
		__syncthreads();
	if (t == 0)
		flags[blockIdx.x] = kept; // compact_block: race
}

// A thread's list of its three greatest values is shifted from one place too far.
KERNEL(top_three)
{
	int best[3] = {-1, -1, -1};

	for (int k = 0; k < 8 + in[0]; k++) {
		const int value = scrambled(in[(i + 31 * k) & 255]);
		int place = BUG ? 3 : 2;

		if (value <= best[2])
			continue;
		for (; place > 0 && best[place - 1] < value; place--)
			best[place] = best[place - 1]; // top_three: out-of-bounds
		best[place] = value;
	}
	out[i] = best[t % 3];
}

// A median filter gathers fewer values at the edges, but always takes the middle of five.
KERNEL(median_window)
{
	int window[5], count = 0;

	for (int k = max(i - 2, 0); k <= min(i + 2, 255); k += 1 + t % 2 * 2) {
		const int value = scrambled(in[k]);
		int place = count++;

		for (; place > 0 && window[place - 1] > value; place--)
			window[place] = window[place - 1];
		window[place] = value;
	}
	out[i] = window[BUG ? 2 : count / 2]; // median_window: uninitialised
}

// The nearest centre is not set if none is within the radius.
KERNEL(nearest_centre)
{
	const int point = scrambled(in[i]), centres = in[4];
	int nearest, least = 20;

	if (!BUG)
		nearest = -1;
	for (int k = 0; k < centres; k++) {
		const int distance = abs(point - in[32 + 64 * k]);

		if (distance < least)
			least = distance, nearest = k;
	}
	out[i] = nearest; // nearest_centre: uninitialised, removed by nvcc
}

// The block that ends last adds up the partial sums, but each takes its ticket before it stores.
KERNEL(last_block_sum)
{
	__shared__ int sum;
	int ticket;

	if (t == 0)
		sum = 0;
	__syncthreads();
	atomicAdd(&sum, in[i]);
	__syncthreads();
	if (t != 0)
		return;
	if (BUG)
		ticket = atomicAdd(&flags[0], 1);
	out[1 + blockIdx.x] = sum; // last_block_sum: race
	__threadfence();
	if (!BUG)
		ticket = atomicAdd(&flags[0], 1);
	if (ticket == gridDim.x - 1) {
		const volatile int *partial = out + 1;

		__threadfence();
		out[0] = partial[0] + partial[1] + partial[2] + partial[3];
	}
}

// Four values are stored at once, and the count of such groups is tested with <=.
KERNEL(scale_by_fours)
{
	const int groups = in[64];

	if (BUG ? i <= groups : i < groups) {
		const int4 v = make_int4(3 * in[i], 5 * in[i], 7 * in[i], 9 * in[i]);

		reinterpret_cast<int4 *>(flags)[i] = v; // scale_by_fours: out-of-bounds
	}
}

// The last steps of a reduction rely on the threads of a warp running in step.
KERNEL(dot_product)
{
	__shared__ int products[64];

	products[t] = in[i] * scrambled(in[i]);
	__syncthreads();
	for (int half = 32; half > 0 && t < 32; half /= 2) {
		if (t < half)
			products[t] += products[t + half]; // dot_product: race
		if (!BUG)
			__syncwarp();
	}
	if (t == 0)
		out[blockIdx.x] = products[0];
}

// The rest were added later, as forms of the mistakes above that nvcc does not remove.

// Keys are counted in a thread's own bins if there are few, and otherwise in global memory.
KERNEL(private_bins)
{
	const int bin_count = in[8];
	int own[8] = {};
	int *bins = BUG && bin_count <= 8 ? own : flags;

	for (int k = 0; k < 4; k++)
		atomicAdd(&bins[scrambled(in[(i + k) & 255]) % bin_count], 1); // private_bins: local-atomic
	out[i] = own[t % 8];
}

// The search for a row's maximum does not set where it starts. These two are written out, since
// nvcc gives the variable a value in an inlined function.
extern "C" __global__ void row_maximum(int *out, int *in)
{
	int greatest = INT_MIN;

	for (int k = 0; k < in[16]; k++)
		greatest = max(greatest, scrambled(in[threadIdx.x % 16 * 16 + k]));
	out[blockIdx.x * 64 + threadIdx.x] = greatest;
}

extern "C" __global__ void row_maximum_bug(int *out, int *in)
{
	int greatest;

	for (int k = 0; k < in[16]; k++)
		greatest = max(greatest, scrambled(in[threadIdx.x % 16 * 16 + k])); // row_maximum: uninitialised
	out[blockIdx.x * 64 + threadIdx.x] = greatest;
}
