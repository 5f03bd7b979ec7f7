/* The memory under test: one range of offsets, made of several allocations. */
#ifndef GPU_ARENA_H
#define GPU_ARENA_H

#include "gpu/gpu.h"

struct chunk {
	cuda_address address;
	uint64_t bytes;
};

struct arena {
	struct gpu *gpu;
	LIST_OF(struct chunk) chunks;
	uint64_t bytes;
};

/* Takes the wanted bytes, or as many as there are. Fewer than `least` is the error no-memory. */
bool arena_create(struct arena *arena, struct gpu *gpu, uint64_t wanted, uint64_t least);
/* Frees the arena and allocates this much afresh, or nearly. The contents are lost. */
bool arena_retake(struct arena *arena, uint64_t bytes);
bool arena_destroy(struct arena *arena);

/* Where an offset lies, and how many of the bytes from there on one launch can cover. */
struct chunk arena_piece(const struct arena *arena, uint64_t offset, uint64_t bytes);

/* These queue work for the copy engine. Host memory must stay until gpu_wait(). */
bool arena_upload(const struct arena *arena, uint64_t offset, const void *host, uint64_t bytes);
bool arena_download(const struct arena *arena, void *host, uint64_t offset, uint64_t bytes);
bool arena_copy(const struct arena *arena, uint64_t target, uint64_t source, uint64_t bytes);

#endif
