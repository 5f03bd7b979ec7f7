// This program is illegal: its queue lies in local memory, where atomics are not allowed.
// Its PTX is for the simulator. Nothing may run it on a real GPU.
#include "common.cuh"

struct Queue {
	unsigned tail, count;
	int slots[2];
};

__device__ __noinline__ void push(Queue *queue, int value)
{
	queue->slots[atomicInc(&queue->tail, 1)] = value;
	atomicInc(&queue->count, 2);
}

// The choice keeps the compiler from seeing which memory the queue lies in.
extern "C" __global__ void enqueue(int *out, Queue *instead)
{
	Queue own = {};

	*out = 111;
	push(instead ? instead : &own, 7);
}

int main()
{
	int *out = upload(std::vector<int>(1));

	enqueue<<<1, 1>>>(out, nullptr);
	return verdict("local_atomic", download(out, 1)[0] == 111);
}
