/* Hashes that tell whether two outputs, or two pieces of machine code, are the same. */
#ifndef WORKLOAD_REPLAY_HASH_H
#define WORKLOAD_REPLAY_HASH_H

#include "base/file.h"

/* Returns the hash with these bytes added. It is not cryptographic. */
uint64_t hash_add(uint64_t hash, const void *bytes, uint64_t size);

/* The caller frees it. */
char *hash_text(uint64_t hash);

bool is_cubin(const struct contents *file);

/*
 * Hashes only the code sections, since the rest names the compiler's version and options. The
 * caller frees the text, which is NULL if the cubin has no code.
 */
char *hash_of_code(const struct contents *cubin);

#endif
