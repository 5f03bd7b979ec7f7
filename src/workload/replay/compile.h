/* From PTX to a loaded module, by the driver's JIT or by a toolkit's ptxas. */
#ifndef WORKLOAD_REPLAY_COMPILE_H
#define WORKLOAD_REPLAY_COMPILE_H

#include "gpu/gpu.h"

struct compile_options {
	const char *ptxas; /* its path; NULL for the JIT */
	uint64_t level;
	bool for_own_target; /* the text is first given the device's architecture as its target */
	bool wants_hash;     /* for which the JIT compiles a second time */
};

/* Zeroed, it is nothing. */
struct compiled {
	char *image;	    /* PTX for the JIT, or a cubin */
	uint64_t jit_level; /* UNKNOWN for a cubin */
	cuda_module module; /* NULL while it is not loaded */
	text_list log;	    /* the compiler's, by line */
	char *hash;	    /* of the machine code, if it was wanted and could be had */
	bool crashed;	    /* ptxas did, and so it counts as refused */
};

/* False for an error of the GPU's. PTX that is refused is none, and leaves the module NULL. */
bool code_compile(struct gpu *gpu, const char *ptx, struct compile_options how,
		  struct compiled *code);

/* Loads it anew, with its variables as they start. */
bool code_reload(struct gpu *gpu, struct compiled *code);
void code_unload(struct gpu *gpu, struct compiled *code);
void code_free(struct gpu *gpu, struct compiled *code);

#endif
