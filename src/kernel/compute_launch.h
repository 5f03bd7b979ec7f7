/* One launch of an arithmetic kernel, in which every block does the same work. */
#ifndef KERNEL_COMPUTE_LAUNCH_H
#define KERNEL_COMPUTE_LAUNCH_H

#include "kernel/answers.h"
#include "kernel/calculations.h"

/* Host memory that the kernels write to. */
struct answer_buffers {
	struct host_buffer answers;
	struct host_buffer trace;
	uint64_t fewest_blocks; /* one for each multiprocessor, but two to compare */
	uint64_t most_blocks;
	struct path_memory paths; /* only once a datapath test has opened it */
};

struct compute_launch {
	const struct calculation *calculation;
	struct work work;
	bool known;	/* compare with the CPU too, not only with the other blocks */
	uint64_t plant; /* a random number, if an error is to be planted; or 0 */
	bool is_traced;
	uint32_t traced_sm;
	uint64_t blocks;    /* 0 for the fewest */
	cuda_stream beside; /* to run on this stream, untimed, beside other work; or NULL */
	const struct calculation *table_of; /* a path whose table to read, if not its own */
	struct expected_answers expected;   /* filled in when it starts */
};

bool answer_buffers_open(struct answer_buffers *buffers, struct gpu *gpu);
bool answer_buffers_close(struct answer_buffers *buffers, struct gpu *gpu);

const struct trace *calculation_trace(const struct answer_buffers *buffers);

/* Only one launch at a time may use the buffers. These return false only for a driver error. */
bool calculation_start(struct loader *loader, struct answer_buffers *buffers,
		       struct compute_launch *compute);
bool calculation_finish(struct loader *loader, const struct answer_buffers *buffers,
			const struct compute_launch *compute, struct launch_results *results);
bool calculation_run(struct loader *loader, struct answer_buffers *buffers,
		     struct compute_launch compute, struct launch_results *results);

#endif
