/* A bad cell of L2 spoils whichever word it holds, and one of DRAM has one address. */
#include "workload/diagnose/experiments.h"
#include "workload/engine/steps.h"

enum { ENOUGH_OFFSETS = 4, MOST_WINDOWS = 256, FEW_WORDS = 8, REWRITES = 3, MOVES = 4 };

/* A window fills this share of L2. */
#define WINDOW_SHARE 0.25

struct hunt {
	uint64_t offsets[ENOUGH_OFFSETS];
	struct round_counts *trial;
};

static uint64_t rewritten(struct diag_context *diag, const struct bad_word *found)
{
	diag_write(diag, found->offset, found->expected);
	return diag_read(diag, found->offset);
}

/* No write puts the word right while it stays where it is. */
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

static bool is_new(const struct hunt *hunt, uint64_t offset)
{
	for (uint64_t i = 0; i < hunt->trial->failed; i++)
		if (hunt->offsets[i] == offset)
			return false;
	return true;
}

static bool window_fails(struct diag_context *diag, struct hunt *hunt, uint64_t offset,
			 uint64_t bytes, uint32_t value)
{
	struct scan_result scan;
	const struct outcome *outcome = &scan.outcome;

	diag_set(diag, offset, bytes, value);
	diag_find(diag, offset, bytes, pattern_constant(word_of_halves(value)), &scan);
	for (uint64_t i = 0; i < outcome->found_count && outcome->bad_words <= FEW_WORDS; i++) {
		const struct bad_word *found = &outcome->found[i];

		if (is_new(hunt, found->offset) && stays_wrong(diag, found)) {
			hunt->offsets[hunt->trial->failed] = found->offset;
			return is_right_elsewhere(diag, found);
		}
	}
	return false;
}

bool try_cache(struct diag_context *diag)
{
	struct hunt hunt = {.trial = &diag->observed->cache_only};
	const uint64_t all_bytes = diag->session->arena.bytes;
	const uint64_t bytes = l2_window_bytes(diag->session, all_bytes);
	struct round_budget budget = budget_of(rounds_to_detect(WINDOW_SHARE), MOST_WINDOWS);

	while (hunt.trial->failed < ENOUGH_OFFSETS &&
	       budget_allows(diag, &budget, hunt.trial->failed)) {
		const uint64_t offset = diag_random(diag) % (all_bytes / bytes) * bytes;
		const uint32_t value = (uint32_t)diag_random(diag);

		diag_evict(diag);
		hunt.trial->rounds++;
		hunt.trial->failed += window_fails(diag, &hunt, offset, bytes, value) ||
				      window_fails(diag, &hunt, offset, bytes, ~value);
	}
	return true;
}
