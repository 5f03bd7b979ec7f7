#include "gpu/arena.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/units.h"

#define LARGEST_CHUNK (16 * GIB)

/* The driver hands out pages of 2 MiB, so finer steps only help with small requests. */
static uint64_t granule_for(uint64_t wanted)
{
	return wanted >= 256 * MIB ? 2 * MIB : 4 * KIB;
}

bool arena_create(struct arena *arena, struct gpu *gpu, uint64_t wanted, uint64_t least)
{
	uint64_t chunk_bytes = LARGEST_CHUNK;

	*arena = (struct arena){.gpu = gpu};
	while (arena->bytes < wanted && chunk_bytes > 0) {
		struct chunk chunk = {.bytes = smaller(chunk_bytes, wanted - arena->bytes)};
		const cuda_status status = gpu->cuda->memory_alloc(&chunk.address, chunk.bytes);

		if (status == DRIVER_OUT_OF_MEMORY) {
			chunk_bytes = round_down(chunk.bytes / 2, granule_for(wanted));
			continue;
		}
		if (!cuda_check(gpu->cuda, status, cuda_symbols.memory_alloc, gpu->error))
			return false;
		/* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses the reset above */
		*LIST_ADD(arena->chunks) = chunk;
		arena->bytes += chunk.bytes;
	}
	return arena->bytes >= least ||
	       fail(gpu->error, CODE_NO_MEMORY,
		    "only %s of the %s to test could be allocated; end other programs that use the "
		    "GPU, or lower --memory",
		    size_label(arena->bytes).text, size_label(wanted).text);
}

bool arena_destroy(struct arena *arena)
{
	bool ok = true;

	LIST_EACH(const struct chunk, chunk, arena->chunks)
		ok = ok && GPU_CALL(arena->gpu, memory_free, chunk->address);
	free(arena->chunks.items);
	*arena = (struct arena){0};
	return ok;
}

bool arena_retake(struct arena *arena, uint64_t bytes)
{
	struct gpu *gpu = arena->gpu;

	return arena_destroy(arena) && arena_create(arena, gpu, bytes, bytes - bytes / 64);
}

struct chunk arena_piece(const struct arena *arena, uint64_t offset, uint64_t bytes)
{
	LIST_EACH(const struct chunk, chunk, arena->chunks) {
		if (offset < chunk->bytes)
			return (struct chunk){chunk->address + offset,
					      smaller(smaller(bytes, chunk->bytes - offset),
						      arena->gpu->launch_bytes)};
		offset -= chunk->bytes;
	}
	/* Only a bug leads here. Continuing would fault the GPU, and get it blamed. */
	abort();
}

bool arena_upload(const struct arena *arena, uint64_t offset, const void *host, uint64_t bytes)
{
	struct chunk piece;

	for (uint64_t done = 0; done < bytes; done += piece.bytes) {
		piece = arena_piece(arena, offset + done, bytes - done);
		if (!GPU_CALL(arena->gpu, upload, piece.address, (const char *)host + done,
			      piece.bytes, arena->gpu->stream))
			return false;
	}
	return true;
}

bool arena_download(const struct arena *arena, void *host, uint64_t offset, uint64_t bytes)
{
	struct chunk piece;

	for (uint64_t done = 0; done < bytes; done += piece.bytes) {
		piece = arena_piece(arena, offset + done, bytes - done);
		if (!GPU_CALL(arena->gpu, download, (char *)host + done, piece.address, piece.bytes,
			      arena->gpu->stream))
			return false;
	}
	return true;
}

bool arena_copy(const struct arena *arena, uint64_t target, uint64_t source, uint64_t bytes)
{
	struct chunk to;

	for (uint64_t done = 0; done < bytes; done += to.bytes) {
		const struct chunk from = arena_piece(arena, source + done, bytes - done);

		to = arena_piece(arena, target + done, from.bytes);
		if (!GPU_CALL(arena->gpu, device_copy, to.address, from.address, to.bytes,
			      arena->gpu->stream) ||
		    !gpu_limit_queue(arena->gpu))
			return false;
	}
	return true;
}
