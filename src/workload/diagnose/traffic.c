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

struct drive {
	struct diag_context *diag;
	uint64_t low; /* the window has two halves */
	uint64_t half;
	struct pattern pattern;
	uint32_t value;
	uint64_t sweeps;
	bool overflowed; /* the window has been made smaller, and all begins again */
	struct wrong_word words[MOST_WORDS];
	uint64_t count;
	uint64_t earlier; /* the first so many are from earlier inquiries */
};

static void add_word(struct drive *drive, struct wrong_word word)
{
	for (struct wrong_word *other = drive->words; other < drive->words + drive->count; other++)
		if (other->sample.offset == word.sample.offset &&
		    other->sample.flips == word.sample.flips)
			other->is_repeated = word.is_repeated = true;
	if (drive->count < MOST_WORDS)
		drive->words[drive->count++] = word;
}

static bool is_misplaced(const struct drive *drive, const struct bad_word *found)
{
	const uint64_t words = drive->diag->session->arena.bytes / WORD_BYTES;
	uint64_t index;

	return is_garbled(found->expected ^ found->actual) &&
	       ((pattern_locate(&drive->pattern, found->actual, &index) && index < words) ||
		(pattern_locate(&drive->pattern, ~found->actual, &index) && index < words));
}

/* What the copy engine reads of a sweep's wrong words, each time from DRAM. */
struct autopsy {
	uint64_t first[RECORD_SLOTS];
	uint64_t second[RECORD_SLOTS];
	uint64_t source[RECORD_SLOTS];
};

static void read_again(const struct drive *drive, const struct outcome *outcome, uint64_t back,
		       uint64_t *words)
{
	uint64_t offsets[RECORD_SLOTS];

	for (uint64_t i = 0; i < outcome->found_count; i++)
		offsets[i] = outcome->found[i].offset - back;
	diag_evict(drive->diag);
	diag_read_many(drive->diag, offsets, outcome->found_count, 1, words);
}

static void examine(struct drive *drive, const struct scan_result *scan, enum kind if_stored)
{
	const struct outcome *outcome = &scan->outcome;
	struct autopsy autopsy;

	read_again(drive, outcome, 0, autopsy.first);
	read_again(drive, outcome, 0, autopsy.second);
	if (if_stored == COPIED)
		read_again(drive, outcome, drive->half, autopsy.source);
	for (uint64_t i = 0; i < outcome->found_count; i++) {
		const struct bad_word *found = &outcome->found[i];
		const uint64_t flips = found->expected ^ found->actual;
		const uint64_t first = (autopsy.first[i] ^ found->expected) & flips;
		const uint64_t second = (autopsy.second[i] ^ found->expected) & flips;
		struct wrong_word word = {{found->offset, flips, found->sm, drive->sweeps,
					   is_misplaced(drive, found)},
					  UNCLEAR};

		if (first == flips && second == flips)
			word.kind = if_stored;
		else if (first == 0 || second == 0 || word.sample.is_misplaced)
			word.kind = scan->by_cpu ? MISDOWNLOADED : MISREAD;
		/* The copy was faithful, and its source has been counted. */
		if (word.kind != COPIED || !((autopsy.source[i] ^ found->expected) & flips))
			add_word(drive, word);
	}
}

static void shrink(struct drive *drive, const struct scan_result *scan)
{
	const uint64_t all_bytes = drive->diag->session->arena.bytes;
	const uint64_t fitting = scan->bytes / scan->outcome.bad_words * WORDS_AIMED_AT;

	drive->half =
		round_down(larger(smaller(fitting, drive->half / 2), SMALLEST_HALF), SMALLEST_HALF);
	drive->low = round_down(smaller(scan->outcome.found[0].offset, all_bytes - 2 * drive->half),
				SECTOR_BYTES);
	drive->overflowed = true;
}

static void check_with(struct drive *drive, const struct sweep *sweep, enum kind if_stored)
{
	struct diag_context *diag = drive->diag;
	struct scan_result scan;

	if (drive->overflowed)
		return;
	if (drive->half < L2_MULTIPLE * diag->session->record->device.l2_bytes)
		diag_evict(diag);
	diag_find_with(diag, sweep, &scan);
	drive->sweeps++;
	diag->observed->traffic.cpu_words += scan.by_cpu ? scan.bytes / WORD_BYTES : 0;
	if (scan.outcome.bad_words > scan.outcome.found_count && drive->half > SMALLEST_HALF)
		shrink(drive, &scan);
	else if (scan.outcome.found_count > 0)
		examine(drive, &scan, if_stored);
}

static void check(struct drive *drive, uint64_t offset, struct pattern holds, enum kind if_stored)
{
	check_with(drive,
		   &(struct sweep){&kernel_verify, offset, offset, drive->half, .want = holds},
		   if_stored);
}

static void run_round(struct drive *drive)
{
	struct diag_context *diag = drive->diag;
	const uint64_t low = drive->low;
	const uint64_t half = drive->half;
	const uint64_t high = low + half;
	const struct pattern constant = pattern_constant(word_of_halves(drive->value));
	const struct pattern moved =
		pattern_moved(drive->pattern, low / WORD_BYTES, high / WORD_BYTES);

	diag_set(diag, low, 2 * half, drive->value);
	check(drive, low, constant, STORED_BY_DRIVER);
	check(drive, high, constant, STORED_BY_DRIVER);

	diag_fill(diag, low, half, drive->pattern);
	check_with(
		drive,
		&(struct sweep){&kernel_copy, low, high, half, drive->pattern, .flip = UINT64_MAX},
		STORED_BY_KERNEL);
	check(drive, high, pattern_inverse(moved), STORED_BY_KERNEL);

	if (diag_continues(diag))
		(void)arena_copy(&diag->session->arena, high, low, half);
	check(drive, high, moved, COPIED);
}

/* A copy engine that spoils most words spoils the same ones again, and no kernel is to blame. */
static bool only_copies_fail(const struct drive *drive, uint64_t rounds)
{
	for (uint64_t i = 0; i < drive->count; i++)
		if (drive->words[i].kind != COPIED)
			return false;
	return drive->count >= SECTOR_WORDS * rounds;
}

/* Gives the number of strays. */
static uint64_t sort_words(const struct drive *drive, struct traffic *traffic)
{
	struct error_samples kinds[KINDS] = {0};
	const bool counts_all = only_copies_fail(drive, traffic->rounds);
	uint64_t strays = 0;

	traffic->repeats = 0;
	for (const struct wrong_word *word = drive->words; word < drive->words + drive->count;
	     word++)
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
static void recall_investigations(struct drive *drive)
{
	LIST_EACH(const struct investigation, observed, drive->diag->session->record->inquiries) {
		const struct fault *fault = &observed->fault;

		if (observed->after_eviction.engine_wrong == ANSWER_NO && fault->sm != UNKNOWN &&
		    observed->replays.rounds > 0 && observed->replays.failed == 0)
			add_word(drive, (struct wrong_word){{fault->offset,
							     fault->expected ^ fault->actual,
							     fault->sm, drive->sweeps++},
							    MISREAD});
	}
	drive->earlier = drive->count;
}

static void drive_window(struct drive *drive, struct round_budget budget)
{
	struct traffic *traffic = &drive->diag->observed->traffic;
	uint64_t strays = 0;

	drive->overflowed = false;
	drive->count = drive->earlier;
	traffic->rounds = traffic->cpu_words = 0;
	traffic->on_every_sm = drive->half / TILE_BYTES >= drive->diag->observed->multiprocessors;
	while (drive->count < MOST_WORDS &&
	       (strays < ENOUGH_STRAYS || traffic->rounds < FEWEST_ROUNDS) &&
	       budget_allows(drive->diag, &budget,
			     strays > drive->earlier ? strays - drive->earlier : 0)) {
		run_round(drive);
		if (drive->overflowed)
			return;
		/* Until the data has come round again, nothing is known to be a stray. */
		if (++traffic->rounds > 1)
			strays = sort_words(drive, traffic);
	}
}

/* More for a fault that is known to come back, and less for one that keeps to its cell. */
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
	struct drive *drive = allocate(1, sizeof(*drive));

	drive->diag = diag;
	drive->half = round_down(all_bytes / 2, SMALLEST_HALF);
	drive->pattern = pattern_random(diag_random(diag));
	drive->value = (uint32_t)diag_random(diag);
	recall_investigations(drive);
	drive_window(drive, budget);
	while (drive->overflowed) {
		/* So that a word from outside the window also says where it is from. */
		diag_fill(diag, 0, all_bytes, drive->pattern);
		drive_window(drive, budget);
	}
	free(drive);
	return true;
}
