/* Asking whether work is done, and capturing a stream into a graph, which here runs nothing. */
#include "driver.h"

enum { CAPTURE_INVALIDATED = 901, CAPTURE_IMPLICIT = 906 };

cuda_status cuCtxGetCurrent(cuda_context *context)
{
	*context = context_current();
	return enter_initialised(__func__);
}

cuda_status cuCtxGetDevice(cuda_device *device)
{
	cuda_context context = context_current();
	const cuda_status status = enter_initialised(__func__);

	if (status != DRIVER_OK || !context)
		return status ? status : DRIVER_INVALID_CONTEXT;
	*device = device_of(context);
	return DRIVER_OK;
}

cuda_status cuCtxSynchronize(void)
{
	cuda_context context;
	const cuda_status status = enter_context(__func__, &context);

	return status ? status : queue_drain(context, NULL);
}

cuda_status cuStreamQuery(cuda_stream stream)
{
	cuda_context context;
	const cuda_status status = enter_stream(__func__, &context, &stream);
	uint64_t last = 0;

	if (status != DRIVER_OK)
		return status;
	if (stream->in_graph) {
		stream->graph_spoiled = true;
		return misuse(DRIVER_CAPTURE_UNSUPPORTED,
			      "a query of a stream that is being captured");
	}
	for (const struct operation *op = driver.queue; op; op = op->next) {
		if (op->stream != stream)
			continue;
		if (op->fault && op->fault->kind == FAULT_WAITS)
			return DRIVER_NOT_READY;
		last = op->number;
	}
	return queue_run(context, last);
}

/* Work that is still queued keeps the stream, until the context goes. */
cuda_status cuStreamDestroy_v2(cuda_stream stream)
{
	cuda_context context;
	const cuda_status status = enter_handle(__func__, &context, stream, HANDLE_STREAM);
	const struct operation *op = driver.queue;

	while (op && op->stream != stream)
		op = op->next;
	if (status == DRIVER_OK && op)
		stream->handle.kind = HANDLE_DESTROYED;
	else if (status == DRIVER_OK)
		handle_destroy(context, stream);
	return status;
}

cuda_status cuStreamBeginCapture_v2(cuda_stream stream, unsigned int mode)
{
	cuda_context context;
	const cuda_status status = enter_handle(__func__, &context, stream, HANDLE_STREAM);

	(void)mode;
	if (status == DRIVER_OK)
		stream->in_graph = true;
	return status;
}

cuda_status cuStreamEndCapture(cuda_stream stream, cuda_graph *graph)
{
	cuda_context context;
	const cuda_status status = enter_handle(__func__, &context, stream, HANDLE_STREAM);

	if (status != DRIVER_OK)
		return status;
	const bool spoiled = stream->graph_spoiled;
	stream->in_graph = stream->graph_spoiled = false;
	*graph = NULL;
	return spoiled ? CAPTURE_INVALIDATED : DRIVER_OK;
}

cuda_status cuStreamIsCapturing(cuda_stream stream, unsigned int *capturing)
{
	cuda_context context;
	const cuda_status status = enter_stream(__func__, &context, &stream);

	if (status != DRIVER_OK)
		return status;
	*capturing = stream->in_graph;
	for (const struct handle *handle = context->handles;
	     handle && stream == &context->default_stream; handle = handle->next) {
		const struct CUstream_st *other = (const struct CUstream_st *)handle;

		if (handle->kind == HANDLE_STREAM && other->in_graph && other->blocking)
			return CAPTURE_IMPLICIT;
	}
	return DRIVER_OK;
}

cuda_status cuThreadExchangeStreamCaptureMode(unsigned int *mode)
{
	const unsigned int before = driver.graph_mode;

	driver.graph_mode = *mode;
	*mode = before;
	return enter_initialised(__func__);
}
