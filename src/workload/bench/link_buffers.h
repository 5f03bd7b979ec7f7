/* What the link benchmarks keep from pass to pass, since pinning memory is slow. */
#ifndef WORKLOAD_BENCH_LINK_BUFFERS_H
#define WORKLOAD_BENCH_LINK_BUFFERS_H

#include "workload/engine/session.h"

struct link_buffers {
	uint64_t bytes; /* of one transfer, once that is chosen */
	struct host_buffer outgoing;
	struct host_buffer incoming;
	struct host_buffer pageable; /* which kernels cannot reach */
	cuda_stream second_stream;
	cuda_event second_done;
};

/* Streams and mappings take device memory, so this comes before the rest is taken. */
bool link_buffers_open(struct session *session);
void link_buffers_close(struct session *session);

/* Only the first call measures. It overwrites the start of the memory under test. */
bool link_buffers_choose_size(struct link_buffers *buffers, struct session *session);

#endif
