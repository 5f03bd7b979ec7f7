/* The target and version of PTX. The caller frees the texts that it gets. */
#ifndef KERNEL_PTX_TEXT_H
#define KERNEL_PTX_TEXT_H

#include "base/file.h"
#include "interpreter/token.h"

/* The token after the first `directive` at or after `from`. */
struct token ptx_after(const char *from, const char *directive);

/* Replaces the CRs and non-ASCII bytes that compilers refuse. Lines keep their numbers. */
void ptx_make_ascii(char *text);

/* Such as "sm_50". NULL if there is none. */
char *ptx_target(const char *ptx);

/* The number in the PTX's target, or 0. */
uint64_t ptx_architecture(const char *ptx);

/* Sets .target to the architecture, and raises .version if that needs it. */
char *ptx_retargeted(const char *ptx, unsigned int architecture, unsigned int cuda_version);

#endif
