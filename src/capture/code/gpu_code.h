/* The code that one kind of GPU gets from an image, which is PTX, a cubin or a fat binary. */
#ifndef CAPTURE_CODE_GPU_CODE_H
#define CAPTURE_CODE_GPU_CODE_H

#include "capture/code/elf.h"
#include "capture/code/kernel_facts.h"

/* It has a cubin, PTX or both, and does not point into the image. */
struct gpu_code {
	struct contents cubin; /* what the driver would run. Without one, it compiles the PTX. */
	struct elf_file sections;
	char *ptx;
	bool ptx_is_for_other_target; /* than the cubin, so they may come from other source code */
	char *toolkit;		      /* the version of the compiler that made the cubin, or NULL */
};

/* Fails if the image is damaged, or has nothing for that architecture. Close it even then. */
bool gpu_code_open(struct byte_view image, uint64_t architecture, struct gpu_code *code,
		   struct error *error);
void gpu_code_close(struct gpu_code *code);

/* False, with empty facts, if it has no such kernel. */
bool gpu_code_kernel(const struct gpu_code *code, const char *name, struct kernel_facts *facts);

#endif
