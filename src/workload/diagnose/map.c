/* An experiment that maps bad words near a wrong one. The driver writes, and the CPU checks. */
#include <stdlib.h>

#include "analysis/cause/traits.h"
#include "base/alloc.h"
#include "workload/diagnose/experiments.h"

/* Enough to hold many stripes of any channel, however they are hashed. */
#define MAP_BYTES MIB
enum { MAP_ROUNDS = 4 };

struct word_state {
	uint64_t flips;
	uint64_t times_garbled;
};

static void summarise(const struct word_state *words, uint64_t count, uint64_t start,
		      struct memory_map *map)
{
	struct error_samples samples = {0};
	uint64_t dead_run = 0;

	for (uint64_t i = 0; i < count; i++) {
		const uint64_t offset = start + i * WORD_BYTES;

		if (words[i].flips)
			error_samples_add(&samples,
					  &(struct error_sample){offset, words[i].flips, UNKNOWN});
		dead_run = words[i].times_garbled == MAP_ROUNDS ? dead_run + 1 : 0;
		if ((offset + WORD_BYTES) % SECTOR_BYTES == 0)
			error_count_add(&map->sectors, 1, dead_run >= SECTOR_WORDS);
	}
	map->wrong = error_traits_of(&samples);
}

/* One value everywhere hides bad addresses, which would otherwise look like garbled data. */
bool try_map(struct diag_context *diag)
{
	struct memory_map *map = &diag->observed->map;
	const uint64_t bytes = smaller(diag->session->arena.bytes, MAP_BYTES);
	const uint64_t start = diag_window(diag, bytes);
	struct word_state *words = allocate(bytes / WORD_BYTES, sizeof(*words));
	uint32_t value = 0;

	for (int round = 0; round < MAP_ROUNDS; round++) {
		value = round % 2 ? ~value : (uint32_t)diag_random(diag);
		diag_set(diag, 0, diag->session->arena.bytes, value);
		diag_evict(diag);
		if (!diag_download(diag, start, bytes))
			break;
		for (uint64_t i = 0; i < bytes / WORD_BYTES; i++) {
			const uint64_t flips = diag->host.words[i] ^ word_of_halves(value);

			error_count_add(&map->words, 1, flips != 0);
			words[i].flips |= flips;
			words[i].times_garbled += flips && is_garbled(flips);
		}
	}
	summarise(words, bytes / WORD_BYTES, start, map);
	free(words);
	return true;
}
