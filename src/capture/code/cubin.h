/* What a cubin holds besides its machine code. NVIDIA documents none of these tables. */
#ifndef CAPTURE_CODE_CUBIN_H
#define CAPTURE_CODE_CUBIN_H

#include "capture/code/elf.h"
#include "capture/code/kernel_facts.h"

/* The PTX that it was made from, if it was built with line information; else NULL. */
char *cubin_ptx(const struct elf_file *cubin);

/* The version of the compiler that made it, such as 13.0.88 or 12.4, or NULL. */
char *cubin_toolkit(const struct elf_file *cubin);

/* False, with nothing added, if it has no table for that kernel. */
bool cubin_kernel(const struct elf_file *cubin, const char *name, struct kernel_facts *facts);

#endif
