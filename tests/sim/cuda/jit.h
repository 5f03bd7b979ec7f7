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

/* module.c */
cuda_status enter_and_load(const char *function, cuda_module *module, const void *image,
			   unsigned int count, const unsigned int *options, void **values);

/* fatbin.c: the caller frees what these give. */
bool fatbin_is_one(const void *image);
/* The entry to load, or NULL if none can run. */
char *fatbin_take(const void *image, uint64_t architecture);
char *image_copy(const void *image);
/* NULL if the file cannot be read. */
char *image_read(const char *path);

/* cubin.c */
/* The caller frees the image. */
void *cubin_build(const struct program *program, uint32_t level, size_t *bytes);
bool cubin_is_elf(const void *image);
/* Returns the PTX in an image of ours, or NULL for any other ELF image. */
const char *cubin_source(const void *image, uint32_t *level);

#endif
