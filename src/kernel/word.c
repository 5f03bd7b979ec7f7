#include "kernel/word.h"

#include <string.h>

#include "kernel/catalog.h"

enum { PEEKS_PER_SM = 8, ENGINE_READS = 5 };

/* What one block of the peek kernel writes. */
enum { PEEK_WORD, PEEK_SM, PEEK_SIZE };

bool word_peek(struct loader *loader, const struct arena *arena, uint64_t offset, uint64_t expected,
	       struct peeks *peeks)
{
	const uint64_t sms = smaller(loader->gpu->facts->device.multiprocessors, SM_SLOTS);
	const struct grid grid = {.blocks = sms * PEEKS_PER_SM};
	const struct kernel_arguments arguments = {
		.source = arena_piece(arena, offset, WORD_BYTES).address,
		.target = loader->mailbox.address,
	};
	uint64_t *answers = loader->mailbox.words;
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
		peeks->reads[answer[PEEK_SM]]++;
		peeks->wrong_reads[answer[PEEK_SM]] += answer[PEEK_WORD] != expected;
	}
	return true;
}

bool word_read(struct loader *loader, const struct arena *arena, uint64_t offset, uint64_t *word)
{
	for (size_t i = 0; i < ENGINE_READS; i++)
		if (!arena_download(arena, loader->mailbox.words + i, offset, WORD_BYTES))
			return false;
	if (!gpu_wait(loader->gpu))
		return false;
	*word = majority_of(loader->mailbox.words, ENGINE_READS, 1);
	return true;
}

bool word_write(struct loader *loader, const struct arena *arena, uint64_t offset, uint64_t word)
{
	loader->mailbox.words[0] = word;
	return arena_upload(arena, offset, loader->mailbox.words, WORD_BYTES) &&
	       gpu_wait(loader->gpu);
}

bool range_touch(struct loader *loader, const struct arena *arena, uint64_t offset, uint64_t bytes)
{
	const struct sweep sweep = {&kernel_touch, offset, offset, bytes};
	struct outcome outcome;
	struct batch batch;

	return batch_begin(&batch, loader, NULL) && sweep_queue(&batch, arena, &sweep) &&
	       batch_end(&batch, &outcome);
}
