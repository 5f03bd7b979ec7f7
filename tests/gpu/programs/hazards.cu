// What a capture must leave alone: threads, a graph, a texture, the device's heap, a waiting kernel.
#include <thread>

#include "common.cuh"

constexpr int COUNT = 1 << 16, THREADS = 256, BLOCKS = COUNT / THREADS, WORKERS = 4, ROUNDS = 200;

template <int STEP> __global__ void add(int *values)
{
	values[thread_number()] += STEP;
}

__global__ void from_texture(int *out, cudaTextureObject_t texture)
{
	out[thread_number()] = tex1Dfetch<int>(texture, thread_number());
}

__global__ void use_heap(int *out)
{
	volatile int *own = static_cast<int *>(malloc(sizeof(int)));

	*own = 1;
	*out = *own;
	free(const_cast<int *>(own));
}

// It gives up after some twenty seconds, so that it can never hang the GPU.
__global__ void await_host(volatile int *flag)
{
	for (const long long start = clock64(); !flag[0] && clock64() - start < 40000000000;)
		;
	flag[1] = flag[0];
}

// Each thread works on its own part of one allocation, in a stream of its own.
static bool with_threads()
{
	int *values = upload(std::vector<int>(WORKERS * COUNT));
	std::vector<std::thread> workers;

	for (int i = 0; i < WORKERS; i++)
		workers.emplace_back([=] {
			cudaStream_t stream;

			MUST(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
			for (int round = 0; round < ROUNDS; round++)
				add<1><<<BLOCKS, THREADS, 0, i == 0 ? cudaStreamPerThread : stream>>>(values + i * COUNT);
			MUST(cudaDeviceSynchronize());
		});
	for (std::thread &worker : workers)
		worker.join();
	return download(values, WORKERS * COUNT) == series(WORKERS * COUNT, ROUNDS, 0);
}

static bool with_graph()
{
	int *values = upload(std::vector<int>(COUNT)), *others = upload(std::vector<int>(COUNT));
	cudaStream_t stream, other;
	cudaGraph_t graph;
	cudaGraphExec_t runnable;

	MUST(cudaStreamCreate(&stream));
	MUST(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
	add<3><<<BLOCKS, THREADS, 0, other>>>(others);
	MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
	add<2><<<BLOCKS, THREADS, 0, stream>>>(values);
	for (int round = 0; round < 4; round++)
		add<3><<<BLOCKS, THREADS, 0, other>>>(others);
	MUST(cudaStreamEndCapture(stream, &graph));
	MUST(cudaGraphInstantiateWithFlags(&runnable, graph, 0));
	MUST(cudaGraphLaunch(runnable, stream));
	MUST(cudaDeviceSynchronize());
	return download(values, COUNT) == series(COUNT, 2, 0) && download(others, COUNT) == series(COUNT, 15, 0);
}

static bool with_texture_and_heap()
{
	int *out = upload(std::vector<int>(COUNT));
	cudaResourceDesc resource = {cudaResourceTypeLinear};
	const cudaTextureDesc reading = {};
	cudaTextureObject_t texture;

	resource.res.linear = {upload(series(COUNT, 1, 1)), cudaCreateChannelDesc<int>(), COUNT * sizeof(int)};
	MUST(cudaCreateTextureObject(&texture, &resource, &reading, nullptr));
	from_texture<<<BLOCKS, THREADS>>>(out, texture);
	use_heap<<<1, 1>>>(out);
	return download(out, COUNT) == series(COUNT, 1, 1);
}

static bool with_waiting()
{
	int *values = upload(std::vector<int>(COUNT));
	cudaStream_t stream, other;
	cudaFuncAttributes loaded;
	volatile int *flag;

	MUST(cudaMallocHost((void **)&flag, 2 * sizeof(int)));
	MUST(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
	MUST(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
	// Loading a kernel lazily could wait for the one that is running.
	MUST(cudaFuncGetAttributes(&loaded, add<4>));
	flag[0] = flag[1] = 0;
	await_host<<<1, 1, 0, stream>>>(flag);
	add<4><<<BLOCKS, THREADS, 0, other>>>(values);
	flag[0] = 1;
	MUST(cudaDeviceSynchronize());
	return flag[1] == 1;
}

int main()
{
	return verdict("waiting", with_waiting()) | verdict("threads", with_threads()) |
	       verdict("graph", with_graph()) | verdict("texture and heap", with_texture_and_heap());
}
