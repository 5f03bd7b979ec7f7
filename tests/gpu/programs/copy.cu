// A copy and a comparison on the GPU, 500 times over data that was uploaded from pinned memory.
#include "common.cuh"

constexpr unsigned WORDS = 500000, THREADS = 256, BLOCKS = (WORDS + THREADS - 1) / THREADS;

struct Mismatch {
	unsigned found, index;
	uint64_t in, out;
};

__global__ void copy(uint64_t *out, const uint64_t *in)
{
	if (thread_number() < WORDS)
		out[thread_number()] = in[thread_number()];
}

__global__ void compare(const uint64_t *in, const uint64_t *out, Mismatch *first)
{
	const unsigned i = thread_number();

	if (i < WORDS && in[i] != out[i] && atomicExch(&first->found, 1) == 0)
		*first = {1, i, in[i], out[i]};
}

int main()
{
	uint64_t *host, *in = upload(std::vector<uint64_t>(WORDS)), *out = upload(std::vector<uint64_t>(WORDS));
	Mismatch *first = upload(std::vector<Mismatch>(1));
	bool is_right = true;

	MUST(cudaMallocHost(&host, WORDS * sizeof(*host)));
	for (uint64_t i = 0; i < WORDS; i++)
		host[i] = i * 0x9e3779b97f4a7c15 + 0x123456789;
	MUST(cudaMemcpy(in, host, WORDS * sizeof(*host), cudaMemcpyHostToDevice));
	for (int round = 0; is_right && round < 500; round++) {
		copy<<<BLOCKS, THREADS>>>(out, in);
		compare<<<BLOCKS, THREADS>>>(in, out, first);
		is_right = !download(first, 1)[0].found;
	}
	return verdict("copy", is_right);
}
