/* Answering the recorder's requests about one launch. */
#include "capture/preload/preload.h"

#define LONGEST_WAIT_NS UINT64_C(2000000000)
#define SHORTEST_WAIT_NS UINT64_C(20000000)

/* Each wait in vain halves the next, so that all that is queued behind a waiting kernel costs
 * little. */
static enum unsaved_reason await_stream(cuda_stream stream, enum unsaved_reason if_busy)
{
	static uint64_t limit_ns = LONGEST_WAIT_NS;
	const cuda_status status = stream_await(stream, limit_ns);

	if (status == DRIVER_NOT_READY) {
		limit_ns = limit_ns / 2 > SHORTEST_WAIT_NS ? limit_ns / 2 : SHORTEST_WAIT_NS;
		return if_busy;
	}
	limit_ns = LONGEST_WAIT_NS;
	if (status == DRIVER_OK)
		return NOT_OMITTED;
	return cuda_status_is_fault(status) ? OMITTED_BY_FAULT : OMITTED_AS_REFUSED;
}

static enum unsaved_reason settle(struct shared_area *area, const struct offered_launch *launch)
{
	enum unsaved_reason omission = await_stream(launch->stream, OMITTED_AS_QUEUED);

	if (omission)
		return omission;
	area->description.is_concurrent = !streams_await_others(launch->context, launch->stream);
	/* A fault of another stream's must show now, and not pass for this launch's. */
	omission = await_stream(launch->stream, OMITTED_AS_QUEUED);
	if (!omission)
		streams_note_idle(launch->stream);
	return omission;
}

static enum unsaved_reason run(struct offered_launch *launch)
{
	tables_lock();
	streams_note_use(launch->context, launch->stream);
	streams_note_launch(launch->site);
	tables_unlock();
	launch->was_made = true;
	launch->status = note_status(launch->call->pass_on(launch->call));
	if (launch->status != DRIVER_OK)
		return cuda_status_is_fault(launch->status) ? OMITTED_BY_FAULT : OMITTED_AS_REFUSED;

	const enum unsaved_reason omission = await_stream(launch->stream, OMITTED_AS_WAITING);

	if (!omission)
		streams_note_idle(launch->stream);
	return omission;
}

static enum unsaved_reason answer(struct shared_area *area, struct offered_launch *launch,
				  struct protocol_message request)
{
	if (request.kind == REQUEST_READ)
		return memory_read(area, request.value, &launch->copy_stream);
	if (!launch->call || launch->was_made)
		return OMITTED_AS_REFUSED;
	switch (request.kind) {
	case REQUEST_DESCRIBE:
		describe_launch(area, launch);
		return NOT_OMITTED;
	case REQUEST_PARAMETERS: {
		const enum unsaved_reason omission =
			pack_parameters(area, launch->call, request.value);

		describe_tensor_maps(area);
		return omission;
	}
	case REQUEST_SETTLE:
		return settle(area, launch);
	case REQUEST_VARIABLES:
		memory_find_variables(area, &launch->kernel, request.value);
		return NOT_OMITTED;
	case REQUEST_FIND:
		memory_find_all(area, request.value);
		return NOT_OMITTED;
	case REQUEST_RUN:
		return run(launch);
	default:
		return OMITTED_AS_REFUSED;
	}
}

uint32_t exchange_serve(struct shared_area *area, struct offered_launch *launch)
{
	/* Otherwise our calls would spoil a graph that another stream is being captured into. */
	unsigned int graph_mode = GRAPH_CAPTURE_RELAXED;
	const bool is_relaxed = REAL(graph_mode, &graph_mode) == DRIVER_OK;
	struct protocol_message request = {0};
	int cancelling;

	(void)pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelling);

	bool ok = connection_send(MESSAGE_OFFER, 0);

	while (ok && (ok = connection_receive(&request)) && request.kind != REQUEST_END) {
		const enum unsaved_reason omission = answer(area, launch, request);

		area->description.is_concurrent |= gate_was_passed();
		ok = connection_send(MESSAGE_ANSWER, omission);
	}
	if (launch->copy_stream)
		(void)REAL(stream_destroy, launch->copy_stream);
	if (is_relaxed)
		(void)REAL(graph_mode, &graph_mode);
	(void)pthread_setcancelstate(cancelling, &cancelling);
	return ok ? request.value : 0;
}
