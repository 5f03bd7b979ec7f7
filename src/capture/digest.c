#include "capture/digest.h"

/* So the program needs xxHash only to be built. */
#define XXH_INLINE_ALL
#include <xxhash.h>

struct digest digest_after(struct digest earlier, const void *bytes, uint64_t size)
{
	const XXH128_hash_t hash = XXH3_128bits_withSeed(bytes, size, earlier.low);

	return (struct digest){hash.low64, hash.high64};
}

struct digest digest_of(const void *bytes, uint64_t size)
{
	return digest_after((struct digest){0}, bytes, size);
}
