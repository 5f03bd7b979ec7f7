/* A kernel's facts, from the outline of its PTX. */
#ifndef CAPTURE_CODE_PTX_OUTLINE_H
#define CAPTURE_CODE_PTX_OUTLINE_H

#include "capture/code/kernel_facts.h"

/* False if the module does not define that kernel. The facts must be freed even then. */
bool ptx_outline_kernel(const char *ptx, const char *name, struct kernel_facts *facts);

#endif
