/*
 * The baseline for bench's host link: a bare loop of asynchronous copies of one pinned buffer,
 * with nothing between them and nothing checked. Prints GB/s each way, for the first GPU.
 */
#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "driver/cuda.h"

#define LARGEST_BUFFER (128 * MIB)
enum { COPIES = 32 };

struct loop {
	struct cuda cuda;
	struct error error;
	cuda_context context;
	cuda_stream stream;
	cuda_event started;
	cuda_event stopped;
	cuda_address device;
	void *host;
	size_t bytes;
};

#define CALL(loop, function, ...) CUDA_CALL(&(loop)->cuda, &(loop)->error, function, __VA_ARGS__)

static bool open_loop(struct loop *loop)
{
	cuda_device device;
	size_t total_bytes;

	if (!cuda_load(&loop->cuda, &loop->error) || !CALL(loop, device_get, &device, 0) ||
	    !CALL(loop, context_create, &loop->context, 0, device) ||
	    !CALL(loop, memory_info, &loop->bytes, &total_bytes))
		return false;
	loop->bytes = smaller(loop->bytes / 2, LARGEST_BUFFER);
	if (!CALL(loop, host_alloc, &loop->host, loop->bytes, 0))
		return false;
	memset(loop->host, 0x5a, loop->bytes);
	return CALL(loop, memory_alloc, &loop->device, loop->bytes) &&
	       CALL(loop, stream_create, &loop->stream, STREAM_NON_BLOCKING) &&
	       CALL(loop, event_create, &loop->started, 0) &&
	       CALL(loop, event_create, &loop->stopped, 0);
}

static bool copy(struct loop *loop, bool to_device)
{
	if (to_device)
		return CALL(loop, upload, loop->device, loop->host, loop->bytes, loop->stream);
	return CALL(loop, download, loop->host, loop->device, loop->bytes, loop->stream);
}

static bool time_copies(struct loop *loop, const char *name, bool to_device)
{
	float milliseconds = 0;
	bool ok = copy(loop, to_device) && CALL(loop, event_record, loop->started, loop->stream);

	for (int i = 0; ok && i < COPIES; i++)
		ok = copy(loop, to_device);
	return ok && CALL(loop, event_record, loop->stopped, loop->stream) &&
	       CALL(loop, event_wait, loop->stopped) &&
	       CALL(loop, event_elapsed, &milliseconds, loop->started, loop->stopped) &&
	       printf("%s %.3f\n", name,
		      COPIES * (double)loop->bytes / (double)milliseconds / 1e6) > 0;
}

int main(void)
{
	struct loop loop = {0};

	if (open_loop(&loop) && time_copies(&loop, "bare-h2d", true) &&
	    time_copies(&loop, "bare-d2h", false) && CALL(&loop, context_destroy, loop.context))
		return EXIT_PASS;
	(void)fprintf(stderr, "bare_link: %s\n", loop.error.reason);
	return EXIT_INCONCLUSIVE;
}
