/* A plan's buffers on the GPU, each between guard bands, and runs of a module over them. */
#ifndef WORKLOAD_COMPILER_RIG_H
#define WORKLOAD_COMPILER_RIG_H

#include "gpu/gpu.h"
#include "workload/compiler/plan.h"

/* The three images each hold a guard band, the data, and another guard band. */
struct rig_buffer {
	const struct plan_buffer *planned;
	uint64_t image_bytes;
	char *fresh;
	char *wanted;
	char *seen;
	cuda_address address; /* of its allocation */
	struct host_buffer host;
};

struct rig {
	struct gpu *gpu;
	const struct plan *plan;
	LIST_OF(struct rig_buffer) buffers;
	uint64_t offset;    /* of each image within its allocation */
	uint64_t registers; /* the most that a kernel of the last run had */
	bool is_timed;
	double seconds; /* of the last launch then, or NAN */
};

/* Close it also after an error. Errors are the GPU's. */
bool rig_open(struct rig *rig, struct gpu *gpu, struct plan *plan);
void rig_close(struct rig *rig);

/* Gives every buffer another address; a second call undoes that. */
void rig_move(struct rig *rig);

/* Runs the whole plan once, from fresh buffers, and fetches what they then hold. */
bool rig_run(struct rig *rig, cuda_module module);

/* Fetches the buffers again, and tells whether they came as they did before. */
bool rig_read_again(struct rig *rig, bool *is_alike);

/* What the last run left in one of the plan's buffers. */
const void *rig_output(const struct rig *rig, const struct plan_buffer *buffer);

#endif
