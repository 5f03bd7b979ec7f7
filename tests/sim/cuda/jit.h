/* The JIT compiler as its caller sees it: options, logs and cubins. */
#ifndef SIM_JIT_H
#define SIM_JIT_H

#include "driver.h"

struct log {
	char *text;
	size_t size, length;
	void **size_option; /* where the caller learns the length */
};

struct jit {
	uint32_t level;
	bool verbose;
	struct log info, errors;
};

/* jit.c */
cuda_status jit_open(struct jit *jit, unsigned int count, const unsigned int *options,
		     void **values);
cuda_status jit_compile(struct jit *jit, cuda_context context, const char *text,
			struct program *program);
uint32_t reported_registers(const struct kernel *kernel);

/* cubin.c */
/* The caller frees the image. */
void *cubin_build(const struct program *program, uint32_t level, size_t *bytes);
bool cubin_is_elf(const void *image);
/* Returns the PTX in an image of ours, or NULL for any other ELF image. */
const char *cubin_source(const void *image, uint32_t *level);

#endif
