/* Tests ranges that fit in L2 ("windows") for a bad L2 cell, which spoils any word it holds. */
#include "workload/diagnose/experiments.h"
#include "workload/engine/steps.h"

enum { ENOUGH_OFFSETS = 4, MOST_WINDOWS = 256, FEW_WORDS = 8, REWRITES = 3, MOVES = 4 };

/* A window fills this share of L2. */
#define WINDOW_SHARE 0.25

struct search {
	uint64_t offsets[ENOUGH_OFFSETS];
	struct round_counts *trial;
};

static uint64_t rewritten(struct diag_context *diag, const struct bad_word *found)
{
	diag_write(diag, found->offset, found->expected);
	return diag_read(diag, found->offset);
}

/* Whether the word stays wrong after writes, for as long as it stays in the same place in L2. */
static bool stays_wrong(struct diag_context *diag, const struct bad_word *found)
{
	for (int i = 0; i < REWRITES; i++)
		if (rewritten(diag, found) != found->actual)
			return false;
	return true;
}

static bool is_right_elsewhere(struct diag_context *diag, const struct bad_word *found)
{
	for (int i = 0; i < MOVES; i++) {
		diag_evict(diag);
		if (rewritten(diag, found) == found->expected)
			return true;
	}
	return false;
}

static bool is_new(const struct search *search, uint64_t offset)
{
	for (uint64_t i = 0; i < search->trial->failed; i++)
		if (search->offsets[i] == offset)
			return false;
	return true;
}

static bool window_fails(struct diag_context *diag, struct search *search, uint64_t offset,
			 uint64_t bytes, uint32_t value)
{
	struct scan_result scan;

	diag_set(diag, offset, bytes, value);
	diag_find(diag, offset, bytes, pattern_constant(word_of_halves(value)), &scan);
	if (scan.outcome.bad_words > FEW_WORDS)
		return false;
	EACH_BAD_WORD(found, scan.outcome) {
		if (is_new(search, found->offset) && stays_wrong(diag, found)) {
			search->offsets[search->trial->failed] = found->offset;
			return is_right_elsewhere(diag, found);
		}
	}
	return false;
}

bool try_cache(struct diag_context *diag)
{
	struct search search = {.trial = &diag->observed->cache_only};
	const uint64_t all_bytes = diag->session->arena.bytes;
	const uint64_t bytes = l2_window_bytes(diag->session, all_bytes);
	struct round_budget budget = budget_of(rounds_to_detect(WINDOW_SHARE), MOST_WINDOWS);

	while (search.trial->failed < ENOUGH_OFFSETS &&
	       budget_allows(diag, &budget, search.trial->failed)) {
		const uint64_t offset = diag_random(diag) % (all_bytes / bytes) * bytes;
		const uint32_t value = (uint32_t)diag_random(diag);

		diag_evict(diag);
		search.trial->rounds++;
		search.trial->failed += window_fails(diag, &search, offset, bytes, value) ||
					window_fails(diag, &search, offset, bytes, ~value);
	}
	return true;
}
