/* As much of reading and rewriting PTX as probe needs. The caller frees the texts that it gets. */
#ifndef WORKLOAD_PROBE_PTX_TEXT_H
#define WORKLOAD_PROBE_PTX_TEXT_H

#include "base/file.h"

/* A name, a number, an opcode with its suffixes, a directive, a string or one other character. */
struct ptx_token {
	const char *start;
	size_t length; /* 0 at the end of the text */
};

/* Skips spaces and comments. The first follows a token of length 0 at the start of the text. */
struct ptx_token ptx_next(struct ptx_token token);
bool ptx_token_is(struct ptx_token token, const char *word);

/* The token after the first `directive` at or after `from`. */
struct ptx_token ptx_after(const char *from, const char *directive);

/*
 * A file as editors and shells save it (a byte order mark, UTF-16, CRLF, accents in comments), as
 * the ASCII that compilers want. Lines keep their numbers. NULL if it is not text.
 */
char *ptx_from_file(const struct contents *file);

/* Such as "sm_50". NULL if there is none. */
char *ptx_target(const char *ptx);

/* For the architecture of that number, with a .version that knows it. */
char *ptx_retargeted(const char *ptx, unsigned int architecture, unsigned int cuda_version);

/* With .rn on each float add, sub and mul that a compiler may fuse. NULL if there is none. */
char *ptx_unfused(const char *ptx);

#endif
