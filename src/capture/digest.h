/* The hash that names and checks a capture's data: XXH3 with 128 bits. */
#ifndef CAPTURE_DIGEST_H
#define CAPTURE_DIGEST_H

#include <stdbool.h>
#include <stdint.h>

struct digest {
	uint64_t low, high;
};

struct digest digest_of(const void *bytes, uint64_t size);

/* One hash for a series of pieces. The first follows a zeroed digest. */
struct digest digest_after(struct digest earlier, const void *bytes, uint64_t size);

static inline bool digest_equal(struct digest a, struct digest b)
{
	return a.low == b.low && a.high == b.high;
}

#endif
