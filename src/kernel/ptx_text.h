/* As much of reading and rewriting PTX as we need. The caller frees the texts that it gets. */
#ifndef KERNEL_PTX_TEXT_H
#define KERNEL_PTX_TEXT_H

#include "base/file.h"

/* A name, a number, an opcode with its suffixes, a directive, a string or one other character. */
struct ptx_token {
	const char *start;
	size_t length; /* 0 at the end of the text */
};

/* Both skip spaces and comments. */
struct ptx_token ptx_first(const char *text);
struct ptx_token ptx_next(struct ptx_token token);
bool ptx_token_is(struct ptx_token token, const char *word);
bool ptx_tokens_equal(struct ptx_token a, struct ptx_token b);

/* The token after the first `directive` at or after `from`. */
struct ptx_token ptx_after(const char *from, const char *directive);

/* Removes the CRs and non-ASCII bytes that compilers refuse. Lines keep their numbers. */
void ptx_make_ascii(char *text);

/* Such as "sm_50". NULL if there is none. */
char *ptx_target(const char *ptx);

/* The number in the PTX's target, or 0. */
uint64_t ptx_architecture(const char *ptx);

/* Sets .target to the architecture, and raises .version if that needs it. */
char *ptx_retargeted(const char *ptx, unsigned int architecture, unsigned int cuda_version);

/* With .rn on each float add, sub and mul that a compiler may fuse. NULL if there is none. */
char *ptx_unfused(const char *ptx);

#endif
