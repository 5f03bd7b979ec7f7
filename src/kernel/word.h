/* Close looks at single words of the memory under test. None of them relies on the sink. */
#ifndef KERNEL_WORD_H
#define KERNEL_WORD_H

#include "kernel/sweep.h"

struct peeks {
	uint64_t majority;
	uint64_t reads[SM_SLOTS];
	uint64_t wrong_reads[SM_SLOTS];
};

/* Every multiprocessor reads the word several times. */
bool word_peek(struct loader *loader, const struct arena *arena, uint64_t offset, uint64_t expected,
	       struct peeks *peeks);

/* By the copy engine; the read is the majority of several. */
bool word_read(struct loader *loader, const struct arena *arena, uint64_t offset, uint64_t *word);
bool word_write(struct loader *loader, const struct arena *arena, uint64_t offset, uint64_t word);

/* Reads a range, which pushes as much other data out of L2. */
bool range_touch(struct loader *loader, const struct arena *arena, uint64_t offset, uint64_t bytes);

#endif
