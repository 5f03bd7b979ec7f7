#include "kernel/word.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/catalog.h"

enum { PEEKS_PER_SM = 8, ENGINE_READS = 5 };

enum { PEEK_WORD, PEEK_SM, PEEK_SIZE };

bool word_peek(struct loader *loader, const struct arena *arena, uint64_t offset, uint64_t expected,
	       struct peeks *peeks)
{
	const uint64_t sms = smaller(loader->gpu->facts->device.multiprocessors, SM_SLOTS);
	const struct grid grid = {.blocks = sms * PEEKS_PER_SM};
	const struct kernel_arguments arguments = {
		.source = arena_piece(arena, offset, WORD_BYTES).address,
		.target = loader->readback.address,
	};
	uint64_t *answers = loader->readback.words;
	struct outcome outcome;
	struct batch batch;

	memset(answers, 0xff, grid.blocks * PEEK_SIZE * WORD_BYTES);
	if (!batch_begin(&batch, loader, NULL) ||
	    !batch_launch(&batch, &kernel_peek, &grid, arguments) || !batch_end(&batch, &outcome))
		return false;
	*peeks = (struct peeks){.majority =
					majority_of(answers + PEEK_WORD, grid.blocks, PEEK_SIZE)};
	for (uint64_t block = 0; block < grid.blocks; block++) {
		const uint64_t *answer = answers + block * PEEK_SIZE;

		if (answer[PEEK_SM] >= SM_SLOTS)
			continue;
		peeks->sms += peeks->reads[answer[PEEK_SM]]++ == 0;
		peeks->wrong_reads[answer[PEEK_SM]] += answer[PEEK_WORD] != expected;
	}
	if (peeks->sms > sms)
		*peeks = (struct peeks){0};
	return true;
}

bool words_read(struct loader *loader, const struct arena *arena, const uint64_t *offsets,
		uint64_t count, uint64_t width, uint64_t *words)
{
	const uint64_t all = count * width;
	uint64_t *reads = loader->readback.words;

	if (all > MOST_WORDS_READ)
		abort();
	for (uint64_t i = 0; i < ENGINE_READS * count; i++)
		if (!arena_download(arena, reads + i * width, offsets[i % count],
				    width * WORD_BYTES))
			return false;
	if (!gpu_wait(loader->gpu))
		return false;
	for (uint64_t i = 0; i < all; i++)
		words[i] = majority_of(reads + i, ENGINE_READS, all);
	return true;
}

bool range_set(const struct arena *arena, uint64_t offset, uint64_t bytes, uint32_t value)
{
	struct gpu *gpu = arena->gpu;
	struct chunk piece;

	for (uint64_t done = 0; done < bytes; done += piece.bytes) {
		piece = arena_piece(arena, offset + done, bytes - done);
		if ((done > 0 && !gpu_limit_queue(gpu)) ||
		    !GPU_CALL(gpu, device_set, piece.address, value, piece.bytes / sizeof(value),
			      gpu->stream))
			return false;
	}
	return true;
}

bool word_write(const struct arena *arena, uint64_t offset, uint64_t word)
{
	const uint64_t half = sizeof(uint32_t);

	return range_set(arena, offset, half, (uint32_t)word) &&
	       range_set(arena, offset + half, half, (uint32_t)(word >> 32));
}

bool range_touch(struct loader *loader, const struct arena *arena, uint64_t offset, uint64_t bytes)
{
	const struct sweep sweep = {&kernel_touch, offset, offset, bytes};
	struct outcome outcome;
	struct batch batch;

	return batch_begin(&batch, loader, NULL) && sweep_queue(&batch, arena, &sweep) &&
	       batch_end(&batch, &outcome);
}
