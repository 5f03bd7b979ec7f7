/* An open GPU: its context, one stream, and timing by events. */
#ifndef GPU_GPU_H
#define GPU_GPU_H

#include "driver/cuda.h"
#include "record/record.h"

enum { GPU_QUEUE_DEPTH = 4 };

struct gpu {
	const struct cuda *cuda;
	const struct gpu_record *facts;
	struct error *error; /* the first failure of any call on this GPU */
	cuda_device device;
	cuda_context context;
	cuda_stream stream;
	cuda_event started;
	cuda_event stopped;
	cuda_event queue_events[GPU_QUEUE_DEPTH];
	uint64_t events_queued;
	uint64_t architecture; /* such as 90 */
	uint64_t launch_bytes; /* the most that one launch should cover */

	/* Called whenever submitted work is seen to have finished. May be NULL. */
	void (*on_progress)(void *listener);
	void *listener;
};

#define GPU_CALL(gpu, function, ...) CUDA_CALL((gpu)->cuda, (gpu)->error, function, __VA_ARGS__)

/* The caller has set cuda, facts, error and device. A display keeps launches short. */
bool gpu_open(struct gpu *gpu, bool drives_display);

/* Destroys the context and with it all memory, modules and events. */
bool gpu_close(struct gpu *gpu);

/* The most shared memory that one block can have. */
bool gpu_shared_bytes(struct gpu *gpu, uint64_t *bytes);

/* Call this after each piece of a long job. It bounds the queue, and reports progress. */
bool gpu_limit_queue(struct gpu *gpu);

bool gpu_wait(struct gpu *gpu);

/* Waits for a stream without sleeping, and so without the delay of waking up. */
bool gpu_spin(struct gpu *gpu, cuda_stream stream);

/* These time work on the stream. Read after gpu_wait(); the time is NAN if the GPU hides it. */
bool gpu_start_timer(struct gpu *gpu);
bool gpu_stop_timer(struct gpu *gpu);
bool gpu_read_timer(struct gpu *gpu, double *seconds);

/* Pinned host memory, which kernels can reach at `address`. */
struct host_buffer {
	uint64_t *words;
	cuda_address address;
	uint64_t bytes;
};

bool host_buffer_create(struct gpu *gpu, struct host_buffer *buffer, uint64_t bytes);
bool host_buffer_destroy(struct gpu *gpu, struct host_buffer *buffer);

#endif
