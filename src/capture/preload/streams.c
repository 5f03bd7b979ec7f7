/* The streams that the program has given work, and the launches since the GPU was last idle. */
#include "capture/preload/preload.h"

#define OTHERS_NS UINT64_C(50000000)
enum { MOST_STREAMS = 512, NO_SITE = MOST_SITES };

struct used_stream {
	cuda_context context;
	cuda_stream stream;
	pthread_t thread; /* tells apart the per-thread default streams, which share a handle */
};

static struct used_stream used[MOST_STREAMS];
static size_t used_count;
static bool lost_count;

static uint32_t last_site = NO_SITE;
static enum { RAN_NOTHING, RAN_ONE_KERNEL, RAN_SEVERAL } since_idle;

cuda_stream stream_named(cuda_stream stream, bool is_per_thread)
{
	const uintptr_t standard = is_per_thread ? STREAM_PER_THREAD : STREAM_LEGACY;

	return stream ? stream : (cuda_stream)standard; /* NOLINT(performance-no-int-to-ptr) */
}

static bool is_another_threads(const struct used_stream *entry)
{
	return (uintptr_t)entry->stream == STREAM_PER_THREAD &&
	       !pthread_equal(entry->thread, pthread_self());
}

void streams_note_use(cuda_context context, cuda_stream stream)
{
	for (const struct used_stream *entry = used; entry < used + used_count; entry++)
		if (entry->stream == stream && entry->context == context &&
		    !is_another_threads(entry))
			return;
	if (used_count < MOST_STREAMS)
		used[used_count++] = (struct used_stream){context, stream, pthread_self()};
	else
		lost_count = true;
}

void streams_note_launch(uint32_t site)
{
	const bool is_alone =
		since_idle == RAN_NOTHING || (since_idle == RAN_ONE_KERNEL && site == last_site);

	since_idle = is_alone && site != NO_SITE ? RAN_ONE_KERNEL : RAN_SEVERAL;
	last_site = site;
}

void streams_forget(cuda_stream stream)
{
	tables_lock();
	for (size_t i = used_count; i-- > 0;)
		if (!stream || used[i].stream == stream)
			used[i] = used[--used_count];
	tables_unlock();
}

void streams_note_idle(cuda_stream stream)
{
	cuda_context context = NULL;
	bool all_are_idle = !lost_count;

	(void)REAL(context_current, &context);
	tables_lock();
	for (size_t i = used_count; i-- > 0;) {
		const bool is_idle =
			used[i].context == context &&
			(!stream || (used[i].stream == stream && !is_another_threads(&used[i])));

		all_are_idle &= is_idle;
		/* Another thread may already have given any other stream more to do. */
		if (is_idle && (uintptr_t)used[i].stream == STREAM_PER_THREAD)
			used[i] = used[--used_count];
	}
	if (all_are_idle)
		since_idle = RAN_NOTHING;
	tables_unlock();
}

/* While any blocking stream is being captured, the legacy stream gives an error here. */
bool stream_is_in_graph(cuda_stream stream)
{
	unsigned int capturing = 0;
	const cuda_status status = REAL(graph_status, stream, &capturing);

	return capturing || (status >= DRIVER_CAPTURE_UNSUPPORTED && status < DRIVER_UNKNOWN);
}

cuda_status stream_await(cuda_stream stream, uint64_t limit_ns)
{
	enum { QUICK_POLLS = 200 };
	cuda_status status;
	uint64_t slept = 0;

	for (int polls = 0; (status = REAL(stream_query, stream)) == DRIVER_NOT_READY; polls++)
		if (polls >= QUICK_POLLS && !pause_within(&slept, limit_ns))
			break;
	return note_status(status);
}

/* The lock is held for each query, so that the stream cannot be destroyed meanwhile. */
static bool drop_idle_streams(cuda_context context, cuda_stream own)
{
	bool are_idle = !lost_count;

	tables_lock();
	for (size_t i = used_count; i-- > 0;) {
		const struct used_stream *entry = &used[i];

		if (entry->context != context ||
		    (entry->stream == own && !is_another_threads(entry)))
			continue;
		if (is_another_threads(entry) || stream_is_in_graph(entry->stream) ||
		    REAL(stream_query, entry->stream) == DRIVER_NOT_READY)
			are_idle = false;
		else
			used[i] = used[--used_count];
	}
	tables_unlock();
	return are_idle;
}

bool streams_await_others(cuda_context context, cuda_stream own)
{
	uint64_t slept = 0;

	while (!drop_idle_streams(context, own))
		if (!pause_within(&slept, OTHERS_NS))
			return false;
	return true;
}

cuda_status note_status(cuda_status status)
{
	struct shared_area *area = cuda_status_is_fault(status) ? connection_area() : NULL;

	if (!area)
		return status;
	tables_lock();
	if (!area->fault) {
		area->fault_site = last_site;
		area->fault_is_certain = since_idle == RAN_ONE_KERNEL;
		area->fault = status;
	}
	tables_unlock();
	return status;
}
