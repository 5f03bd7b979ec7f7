/*
 * Faults that have no place of their own. Each round moves the same data in the same three ways, at
 * full speed: the driver fills, a kernel fills and copies, the driver copies. The copy engine then
 * looks at every wrong word, to see whether it is wrong in memory.
 */
#include <stdlib.h>

#include "analysis/cause/traits.h"
#include "base/alloc.h"
#include "kernel/catalog.h"
#include "workload/diagnose/experiments.h"

enum { FEWEST_ROUNDS = 8, MOST_ROUNDS = 96, ENOUGH_STRAYS = 48, MOST_WORDS = 4096 };

/* A window shrinks until a sweep has about so many wrong words, since it can list only 64. */
enum { WORDS_AIMED_AT = 16 };
#define SMALLEST_HALF (RECORD_SLOTS * (uint64_t)WORD_BYTES)

/* The checking kernel gives each block this much. */
#define TILE_BYTES (16 * KIB)

enum kind { MISREAD, MISDOWNLOADED, STORED_BY_DRIVER, STORED_BY_KERNEL, COPIED, UNCLEAR, KINDS };

struct wrong_word {
	struct error_sample sample;
	enum kind kind;
	bool is_repeated;
};

struct traffic_test {
	struct diag_context *diag;
	uint64_t low; /* the window has two halves */
	uint64_t half;
	struct pattern pattern;
	uint32_t value;
	uint64_t sweeps;
	bool overflowed; /* the window has been made smaller, and all begins again */
	struct wrong_word words[MOST_WORDS];
	uint64_t count;
	uint64_t earlier; /* how many of the words are from earlier investigations */
};

static void add_word(struct traffic_test *test, struct wrong_word word)
{
	for (struct wrong_word *other = test->words; other < test->words + test->count; other++)
		if (other->sample.offset == word.sample.offset &&
		    other->sample.flips == word.sample.flips)
			other->is_repeated = word.is_repeated = true;
	if (test->count < MOST_WORDS)
		test->words[test->count++] = word;
}

static bool is_misplaced(const struct traffic_test *test, const struct bad_word *found)
{
	const uint64_t words = test->diag->session->arena.bytes / WORD_BYTES;
	uint64_t index;

	return is_garbled(found->expected ^ found->actual) &&
	       ((pattern_locate(&test->pattern, found->actual, &index) && index < words) ||
		(pattern_locate(&test->pattern, ~found->actual, &index) && index < words));
}

/* What the copy engine reads of a sweep's wrong words, each time from DRAM. */
struct engine_reads {
	uint64_t first[RECORD_SLOTS];
	uint64_t second[RECORD_SLOTS];
	uint64_t source[RECORD_SLOTS];
};

static void read_again(const struct traffic_test *test, const struct outcome *outcome,
		       uint64_t back, uint64_t *words)
{
	uint64_t offsets[RECORD_SLOTS];

	for (uint64_t i = 0; i < outcome->found_count; i++)
		offsets[i] = outcome->found[i].offset - back;
	diag_evict(test->diag);
	diag_read_many(test->diag, offsets, outcome->found_count, 1, words);
}

static void classify(struct traffic_test *test, const struct scan_result *scan, enum kind if_stored)
{
	const struct outcome *outcome = &scan->outcome;
	struct engine_reads reads;

	read_again(test, outcome, 0, reads.first);
	read_again(test, outcome, 0, reads.second);
	if (if_stored == COPIED)
		read_again(test, outcome, test->half, reads.source);
	for (uint64_t i = 0; i < outcome->found_count; i++) {
		const struct bad_word *found = &outcome->found[i];
		const uint64_t flips = found->expected ^ found->actual;
		const uint64_t first = (reads.first[i] ^ found->expected) & flips;
		const uint64_t second = (reads.second[i] ^ found->expected) & flips;
		struct wrong_word word = {
			{found->offset, flips, found->sm, test->sweeps, is_misplaced(test, found)},
			UNCLEAR};

		if (first == flips && second == flips)
			word.kind = if_stored;
		else if (first == 0 || second == 0 || word.sample.is_misplaced)
			word.kind = scan->by_cpu ? MISDOWNLOADED : MISREAD;
		/* The copy was faithful, and its source has been counted. */
		if (word.kind != COPIED || !((reads.source[i] ^ found->expected) & flips))
			add_word(test, word);
	}
}

static void shrink(struct traffic_test *test, const struct scan_result *scan)
{
	const uint64_t all_bytes = test->diag->session->arena.bytes;
	const uint64_t fitting = scan->bytes / scan->outcome.bad_words * WORDS_AIMED_AT;

	test->half =
		round_down(larger(smaller(fitting, test->half / 2), SMALLEST_HALF), SMALLEST_HALF);
	test->low = round_down(smaller(scan->outcome.found[0].offset, all_bytes - 2 * test->half),
			       SECTOR_BYTES);
	test->overflowed = true;
}

static void check(struct traffic_test *test, struct sweep sweep, enum kind if_stored)
{
	struct diag_context *diag = test->diag;
	struct scan_result scan;

	if (test->overflowed)
		return;
	if (test->half < eviction_size(diag->session))
		diag_evict(diag);
	diag_find_with(diag, &sweep, &scan);
	test->sweeps++;
	diag->observed->traffic.cpu_words += scan.by_cpu ? scan.bytes / WORD_BYTES : 0;
	if (scan.outcome.bad_words > scan.outcome.found_count && test->half > SMALLEST_HALF)
		shrink(test, &scan);
	else if (scan.outcome.found_count > 0)
		classify(test, &scan, if_stored);
}

static void run_round(struct traffic_test *test)
{
	struct diag_context *diag = test->diag;
	const uint64_t low = test->low;
	const uint64_t half = test->half;
	const uint64_t high = low + half;
	const struct pattern constant = pattern_constant(word_of_halves(test->value));
	const struct pattern moved =
		pattern_moved(test->pattern, low / WORD_BYTES, high / WORD_BYTES);
	const struct sweep copy = {&kernel_copy, low,		high,
				   half,	 test->pattern, .flip = UINT64_MAX};

	diag_set(diag, low, 2 * half, test->value);
	check(test, sweep_over(&kernel_verify, low, half, constant), STORED_BY_DRIVER);
	check(test, sweep_over(&kernel_verify, high, half, constant), STORED_BY_DRIVER);

	diag_fill(diag, low, half, test->pattern);
	check(test, copy, STORED_BY_KERNEL);
	check(test, sweep_over(&kernel_verify, high, half, pattern_inverse(moved)),
	      STORED_BY_KERNEL);

	if (diag_continues(diag))
		(void)arena_copy(&diag->session->arena, high, low, half);
	check(test, sweep_over(&kernel_verify, high, half, moved), COPIED);
}

/* A copy engine that spoils most words spoils the same ones again, and no kernel is to blame. */
static bool only_copies_fail(const struct traffic_test *test, uint64_t rounds)
{
	for (uint64_t i = 0; i < test->count; i++)
		if (test->words[i].kind != COPIED)
			return false;
	return test->count >= SECTOR_WORDS * rounds;
}

/* Returns the number of strays: bad words that did not come back at the same place. */
static uint64_t sort_words(const struct traffic_test *test, struct traffic *traffic)
{
	struct error_samples kinds[KINDS] = {0};
	const bool counts_all = only_copies_fail(test, traffic->rounds);
	uint64_t strays = 0;

	traffic->repeats = 0;
	for (const struct wrong_word *word = test->words; word < test->words + test->count; word++)
		if (word->is_repeated && !counts_all)
			traffic->repeats++;
		else
			error_samples_add(&kinds[word->kind], &word->sample);
	traffic->misread = error_traits_of(&kinds[MISREAD]);
	traffic->misdownloaded = error_traits_of(&kinds[MISDOWNLOADED]);
	traffic->stored_by_driver = error_traits_of(&kinds[STORED_BY_DRIVER]);
	traffic->stored_by_kernel = error_traits_of(&kinds[STORED_BY_KERNEL]);
	traffic->copied = error_traits_of(&kinds[COPIED]);
	traffic->unclear = kinds[UNCLEAR].traits.count;
	for (size_t kind = 0; kind < KINDS; kind++)
		strays += kinds[kind].traits.count;
	return strays;
}

/* Misreads that are too rare to be made to happen add up over a long run. */
static void recall_investigations(struct traffic_test *test)
{
	LIST_EACH(const struct investigation, observed, test->diag->session->record->inquiries) {
		const struct fault *fault = &observed->fault;

		if (observed->after_eviction.engine_wrong == ANSWER_NO && fault->sm != UNKNOWN &&
		    observed->replays.rounds > 0 && observed->replays.failed == 0)
			add_word(test, (struct wrong_word){{fault->offset,
							    fault->expected ^ fault->actual,
							    fault->sm, test->sweeps++},
							   MISREAD});
	}
	test->earlier = test->count;
}

static void test_window(struct traffic_test *test, struct round_budget budget)
{
	struct traffic *traffic = &test->diag->observed->traffic;
	uint64_t strays = 0;

	test->overflowed = false;
	test->count = test->earlier;
	traffic->rounds = traffic->cpu_words = 0;
	traffic->on_every_sm = test->half / TILE_BYTES >= test->diag->observed->multiprocessors;
	while (test->count < MOST_WORDS &&
	       (strays < ENOUGH_STRAYS || traffic->rounds < FEWEST_ROUNDS) &&
	       budget_allows(test->diag, &budget,
			     strays > test->earlier ? strays - test->earlier : 0)) {
		run_round(test);
		if (test->overflowed)
			return;
		/* Strays can be told from repeats only after a second round. */
		if (++traffic->rounds > 1)
			strays = sort_words(test, traffic);
	}
}

/* A fault that recurs gets more rounds, and one that keeps to its memory cell gets fewer. */
static uint64_t min_rounds_of(const struct investigation *observed, uint64_t bytes)
{
	if (observed->replays.same_cell > 0)
		return min_rounds_for(4 * bytes);
	return min_rounds_for(bytes) * (has_recurred(observed) ? 2 : 1);
}

bool try_traffic(struct diag_context *diag)
{
	const uint64_t all_bytes = diag->session->arena.bytes;
	const struct round_budget budget =
		budget_of(min_rounds_of(diag->observed, all_bytes), MOST_ROUNDS);
	struct traffic_test *test = allocate(1, sizeof(*test));

	test->diag = diag;
	test->half = round_down(all_bytes / 2, SMALLEST_HALF);
	test->pattern = pattern_random(diag_random(diag));
	test->value = (uint32_t)diag_random(diag);
	recall_investigations(test);
	test_window(test, budget);
	while (test->overflowed) {
		/* Fill all memory, so that a word from outside the window names its source. */
		diag_fill(diag, 0, all_bytes, test->pattern);
		test_window(test, budget);
	}
	free(test);
	return true;
}
