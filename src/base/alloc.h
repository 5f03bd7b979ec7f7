/* Host allocation that does not return on failure: the process ends as inconclusive. */
#ifndef BASE_ALLOC_H
#define BASE_ALLOC_H

#include <stddef.h>

/* Zeroed memory for count items. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull, malloc));
void *reallocate(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));

/* A copy of the bytes, with a NUL after them. */
void *copy_of_bytes(const void *bytes, size_t size) __attribute__((returns_nonnull, malloc));

/* Returns what a library has just allocated, or ends the process if that is NULL. */
void *allocated(void *memory) __attribute__((returns_nonnull));

#endif
