/* The driver's compiler: its options and logs, and the machine code that it makes. */
#ifndef KERNEL_JIT_H
#define KERNEL_JIT_H

#include "base/file.h"
#include "gpu/gpu.h"

enum { JIT_LOG_BYTES = 4096, JIT_MOST_OPTIONS = 6 };

/* Do not copy this struct: it holds pointers into itself, which the driver writes through. */
struct jit_options {
	unsigned int count;
	unsigned int keys[JIT_MOST_OPTIONS];
	void *values[JIT_MOST_OPTIONS];
	char errors[JIT_LOG_BYTES];
	char remarks[JIT_LOG_BYTES];
};

/* Asks for the error log, and for the optimisation level unless it is UNKNOWN. */
void jit_options_init(struct jit_options *options, uint64_t level);

/* Whether the status blames the PTX or cubin that was given, and not the driver or the GPU. */
bool jit_refused(cuda_status status);

/* Skips empty lines. */
void log_add_lines(text_list *log, const char *text);

/*
 * Loads PTX, or a cubin with the level UNKNOWN. An image that the driver refuses is no error, and
 * leaves the module NULL.
 */
bool jit_load(struct gpu *gpu, const char *image, uint64_t level, cuda_module *module,
	      text_list *log);

/*
 * The only machine code that the driver hands out is its linker's. That is relocatable, and so not
 * quite what jit_load() runs. The bytes stay NULL if the PTX is refused.
 */
bool jit_link(struct gpu *gpu, const char *ptx, uint64_t level, struct contents *cubin);

#endif
