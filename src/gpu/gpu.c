#include "gpu/gpu.h"

#include <math.h>

#include "base/number.h"

/*
 * A launch that reads and writes these bytes takes about 10 ms with a display, so that the desktop
 * stays smooth, and stays far below any watchdog without one. Past 16 GiB nothing is gained.
 */
static uint64_t choose_launch_bytes(double peak_gbps, bool drives_display)
{
	const double modest_gbps = 50;
	const double seconds = drives_display ? 0.01 : 0.025;
	const double bytes = (isnan(peak_gbps) ? modest_gbps : peak_gbps) * 1e9 * seconds / 2;

	return smaller(larger(round_down((uint64_t)bytes, 2 * MIB), 2 * MIB), 16 * GIB);
}

static bool gpu_attribute(struct gpu *gpu, unsigned int which, uint64_t *value)
{
	int narrow = 0;
	const bool ok = GPU_CALL(gpu, device_attribute, &narrow, which, gpu->device);

	*value = (uint64_t)narrow;
	return ok;
}

bool gpu_open(struct gpu *gpu, bool drives_display)
{
	uint64_t major;
	uint64_t minor;

	if (!gpu_attribute(gpu, DEVICE_CAPABILITY_MAJOR, &major) ||
	    !gpu_attribute(gpu, DEVICE_CAPABILITY_MINOR, &minor))
		return false;
	gpu->architecture = 10 * major + minor;
	gpu->launch_bytes = choose_launch_bytes(gpu->facts->peak_gbps, drives_display);
	/* Blocking waits leave the CPU idle while the GPU works. */
	if (!GPU_CALL(gpu, context_create, &gpu->context, CONTEXT_BLOCKING_SYNC, gpu->device)) {
		gpu->context = NULL;
		return false;
	}
	for (size_t i = 0; i < GPU_QUEUE_DEPTH; i++)
		if (!GPU_CALL(gpu, event_create, &gpu->queue_events[i],
			      EVENT_BLOCKING_SYNC | EVENT_NO_TIMING))
			return false;
	return GPU_CALL(gpu, stream_create, &gpu->stream, STREAM_NON_BLOCKING) &&
	       GPU_CALL(gpu, event_create, &gpu->started, EVENT_BLOCKING_SYNC) &&
	       GPU_CALL(gpu, event_create, &gpu->stopped, EVENT_BLOCKING_SYNC);
}

bool gpu_close(struct gpu *gpu)
{
	cuda_context context = gpu->context;

	gpu->context = NULL;
	return !context || GPU_CALL(gpu, context_destroy, context);
}

bool gpu_shared_bytes(struct gpu *gpu, uint64_t *bytes)
{
	uint64_t on_request = 0;
	const bool ok = gpu_attribute(gpu, DEVICE_SHARED_PER_BLOCK, bytes) &&
			gpu_attribute(gpu, DEVICE_SHARED_OPT_IN, &on_request);

	*bytes = larger(*bytes, on_request);
	return ok;
}

static bool made_progress(struct gpu *gpu)
{
	if (gpu->on_progress)
		gpu->on_progress(gpu->listener);
	return true;
}

bool gpu_limit_queue(struct gpu *gpu)
{
	cuda_event event = gpu->queue_events[gpu->events_queued % GPU_QUEUE_DEPTH];

	if (gpu->events_queued++ >= GPU_QUEUE_DEPTH &&
	    !(GPU_CALL(gpu, event_wait, event) && made_progress(gpu)))
		return false;
	return GPU_CALL(gpu, event_record, event, gpu->stream);
}

bool gpu_wait(struct gpu *gpu)
{
	gpu->events_queued = 0;
	return GPU_CALL(gpu, stream_wait, gpu->stream) && made_progress(gpu);
}

bool gpu_spin(struct gpu *gpu, cuda_stream stream)
{
	cuda_status status = DRIVER_NOT_READY;

	if (!GPU_CALL(gpu, event_record, gpu->queue_events[0], stream))
		return false;
	while (status == DRIVER_NOT_READY)
		status = gpu->cuda->event_query(gpu->queue_events[0]);
	return cuda_check(gpu->cuda, status, cuda_symbols.event_query, gpu->error);
}

bool gpu_start_timer(struct gpu *gpu)
{
	return GPU_CALL(gpu, event_record, gpu->started, gpu->stream);
}

bool gpu_stop_timer(struct gpu *gpu)
{
	return GPU_CALL(gpu, event_record, gpu->stopped, gpu->stream);
}

bool gpu_read_timer(struct gpu *gpu, double *seconds)
{
	float milliseconds = 0;
	const bool ok = GPU_CALL(gpu, event_elapsed, &milliseconds, gpu->started, gpu->stopped);

	/* Confidential computing scrambles event times, which can make them negative. */
	*seconds = milliseconds > 0 ? (double)milliseconds / 1000 : NAN;
	return ok;
}

bool host_buffer_create(struct gpu *gpu, struct host_buffer *buffer, uint64_t bytes)
{
	void *host = NULL;

	*buffer = (struct host_buffer){0};
	if (!GPU_CALL(gpu, host_alloc, &host, bytes, HOST_ALLOC_MAPPED))
		return false;
	*buffer = (struct host_buffer){.words = host, .bytes = bytes};
	return GPU_CALL(gpu, host_address, &buffer->address, host, 0);
}

bool host_buffer_destroy(struct gpu *gpu, struct host_buffer *buffer)
{
	void *host = buffer->words;

	*buffer = (struct host_buffer){0};
	return !host || GPU_CALL(gpu, host_free, host);
}
