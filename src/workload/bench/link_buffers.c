#include "workload/bench/link_buffers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "telemetry/numa.h"
#include "workload/bench/measure.h"

/* A longer transfer is no faster, and the CPU takes ten times as long to check it. */
#define TRANSFER_SECONDS 0.005
#define LARGEST_TRANSFER (128 * MIB)
#define SIZING_TRANSFER (4 * MIB)
enum { SIZING_ROUNDS = 3 };

static uint64_t buffer_bytes(const struct session *session)
{
	const uint64_t asked = session->job->memory.bytes;
	const uint64_t share = larger(session->record->memory.total_bytes / 8, 64 * KIB);

	return window_size(smaller(smaller(LARGEST_TRANSFER, share), asked > 0 ? asked : UNKNOWN));
}

bool link_buffers_open(struct session *session)
{
	struct link_buffers *buffers = session->link = allocate(1, sizeof(*buffers));
	struct gpu *gpu = &session->gpu;
	const uint64_t bytes = buffer_bytes(session);

	/* If the GPU's NUMA node is unknown, any place will do for the buffers. */
	(void)numa_move_near(PCI_DEVICES, session->record->pci);
	*buffers = (struct link_buffers){
		.pageable = {.words = allocate(bytes, 1), .bytes = bytes},
	};
	if (!session_pin(session, &buffers->outgoing, bytes) ||
	    !session_pin(session, &buffers->incoming, bytes))
		return false;
	memset(buffers->outgoing.words, 0, bytes);
	return GPU_CALL(gpu, stream_create, &buffers->second_stream, STREAM_NON_BLOCKING) &&
	       GPU_CALL(gpu, event_create, &buffers->second_done, EVENT_NO_TIMING);
}

/* Links differ three hundredfold, from a riser's one old lane up, so the size is measured. */
bool link_buffers_choose_size(struct link_buffers *buffers, struct session *session)
{
	const uint64_t most = smaller(buffers->outgoing.bytes, session->arena.bytes);
	const uint64_t bytes = smaller(SIZING_TRANSFER, most);
	double seconds = NAN;

	if (buffers->bytes > 0)
		return true;
	for (int round = 0; round < SIZING_ROUNDS; round++) {
		struct outcome outcome;
		struct batch batch;

		if (!batch_begin(&batch, &session->loader, NULL) ||
		    !arena_upload(&session->arena, 0, buffers->outgoing.words, bytes) ||
		    !batch_end(&batch, &outcome))
			return false;
		seconds = fmin(seconds, outcome.seconds);
	}

	const double fitting = (double)bytes * (isnan(seconds) ? 1 : TRANSFER_SECONDS / seconds);

	buffers->bytes = window_size((uint64_t)fmin(fitting, (double)most));
	return true;
}

void link_buffers_close(struct session *session)
{
	struct link_buffers *buffers = session->link;

	/* The context frees the stream and the event. */
	session_unpin(session, &buffers->outgoing);
	session_unpin(session, &buffers->incoming);
	free(buffers->pageable.words);
	free(buffers);
	session->link = NULL;
}
