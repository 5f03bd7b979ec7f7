#include "workload/engine/host_data.h"

#ifdef __x86_64__
#include <emmintrin.h>

/* Past the CPU's caches, out of which a GPU gets its data up to a tenth slower than from DRAM. */
#define STORE_FOR_GPU(place, word) _mm_stream_si64((long long *)(place), (long long)(word))
#define FINISH_STORES() _mm_sfence()
#else
#define STORE_FOR_GPU(place, word) (*(place) = (word))
#define FINISH_STORES() ((void)0)
#endif

void host_fill(const struct host_buffer *host, const struct region *region,
	       const struct pattern *pattern)
{
	for (uint64_t i = 0; i < region->bytes / WORD_BYTES; i++)
		STORE_FOR_GPU(&host->words[i],
			      pattern_word(pattern, region->offset / WORD_BYTES + i));
	FINISH_STORES();
}

void host_check(const struct host_buffer *host, const struct region *region,
		struct outcome *outcome)
{
	for (uint64_t i = 0; i < region->bytes / WORD_BYTES; i++) {
		const uint64_t expected =
			pattern_word(&region->holds, region->offset / WORD_BYTES + i);
		const uint64_t actual = host->words[i];

		if (actual != expected)
			outcome_add(outcome, (struct bad_word){region->offset + i * WORD_BYTES,
							       expected, actual, UNKNOWN});
	}
}
