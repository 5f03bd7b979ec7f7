/* From PTX to a loaded module, by the driver's JIT or by a toolkit's ptxas. */
#ifndef WORKLOAD_REPLAY_COMPILE_H
#define WORKLOAD_REPLAY_COMPILE_H

#include "gpu/gpu.h"

struct compile_options {
	const char *ptxas; /* its path; NULL for the JIT */
	uint64_t level;
	bool for_own_target; /* replace .target by the device's architecture */
	bool wants_hash;     /* costs the JIT a second compilation */
};

struct compiled {
	char *image;	    /* PTX for the JIT, or a cubin */
	uint64_t jit_level; /* UNKNOWN for a cubin */
	cuda_module module; /* NULL while it is not loaded */
	text_list log;	    /* the compiler's, by line */
	char *hash;	    /* of the machine code, or NULL */
	bool crashed;	    /* ptxas crashed, which counts as a refusal */
};

/* False after a GPU error. Refused PTX is no error, and leaves the module NULL. */
bool code_compile(struct gpu *gpu, const char *ptx, struct compile_options options,
		  struct compiled *code);

/* Loads the module again, which resets its variables. */
bool code_reload(struct gpu *gpu, struct compiled *code);
void code_unload(struct gpu *gpu, struct compiled *code);
void code_free(struct gpu *gpu, struct compiled *code);

#endif
