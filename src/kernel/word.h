/* Reads and writes of the memory under test that do not rely on the sink. */
#ifndef KERNEL_WORD_H
#define KERNEL_WORD_H

#include "kernel/sweep.h"

struct peeks {
	uint64_t majority;
	uint64_t sms; /* that answered; 0 if the answers were damaged on their way */
	uint64_t reads[SM_SLOTS];
	uint64_t wrong_reads[SM_SLOTS];
};

/* Every multiprocessor reads the word several times. */
bool word_peek(struct loader *loader, const struct arena *arena, uint64_t offset, uint64_t expected,
	       struct peeks *peeks);

enum { MOST_WORDS_READ = 256 };

/*
 * Reads `width` words from each offset by the copy engine. Each is the majority of several reads to
 * different places, which outvotes a link that is not too bad, and a bad cell of the host's.
 */
bool words_read(struct loader *loader, const struct arena *arena, const uint64_t *offsets,
		uint64_t count, uint64_t width, uint64_t *words);

/*
 * These two queue the driver's own fill. It runs no code of ours, and its data neither lies in the
 * host's RAM nor crosses the link as data.
 */
bool range_set(const struct arena *arena, uint64_t offset, uint64_t bytes, uint32_t value);
bool word_write(const struct arena *arena, uint64_t offset, uint64_t word);

static inline uint64_t word_of_halves(uint32_t half)
{
	return (uint64_t)half << 32 | half;
}

/* Reads a range, which pushes as much other data out of L2. */
bool range_touch(struct loader *loader, const struct arena *arena, uint64_t offset, uint64_t bytes);

#endif
