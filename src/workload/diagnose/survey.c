/* A sweep lists only 64 wrong words. This lists thousands, and counts all the rest, part by part.
 */
#include <stdlib.h>

#include "base/alloc.h"
#include "workload/diagnose/experiments.h"

enum { SURVEY_ROUNDS = 4, PARTS = 16, WORDS_AIMED_AT = 32, MOST_LOOKS = 256 };
#define SMALLEST_LOOK (RECORD_SLOTS * (uint64_t)WORD_BYTES)

struct census {
	struct diag_context *diag;
	struct pattern pattern;
	struct places places;
	uint64_t listed_until; /* later rounds list what the first could */
	uint64_t looks_left;
	uint32_t parts_hit;
};

static void list_words(struct census *census, const struct outcome *outcome)
{
	for (const struct bad_word *found = outcome->found;
	     found < outcome->found + outcome->found_count; found++)
		places_add(&census->places, found->offset, found->expected, found->actual);
}

/* In pieces that are small enough for all their wrong words to be listed. */
static void list_range(struct census *census, uint64_t start, uint64_t end,
		       struct scan_result *scan)
{
	while (start < smaller(end, census->listed_until) && diag_continues(census->diag)) {
		const uint64_t fitting = scan->bytes /
					 larger(scan->outcome.bad_words, WORDS_AIMED_AT / 2) *
					 WORDS_AIMED_AT;
		const uint64_t bytes = larger(round_down(fitting, SMALLEST_LOOK), SMALLEST_LOOK);

		/* Half of the list is kept for places that only later rounds show. */
		if (census->looks_left == 0 ||
		    (census->listed_until == UNKNOWN && census->places.count > MOST_PLACES / 2)) {
			census->listed_until = start;
			return;
		}
		census->looks_left--;
		diag_find(census->diag, start, smaller(bytes, end - start), census->pattern, scan);
		if (scan->outcome.bad_words == scan->outcome.found_count ||
		    bytes == SMALLEST_LOOK) {
			list_words(census, &scan->outcome);
			start += scan->bytes;
		}
	}
}

static void survey_part(struct census *census, uint64_t part, struct survey *survey)
{
	const uint64_t all_bytes = census->diag->session->arena.bytes;
	const uint64_t size = round_down(all_bytes / PARTS, SECTOR_BYTES);
	const uint64_t start = part * size;
	struct scan_result scan;

	diag_find(census->diag, start, part == PARTS - 1 ? all_bytes - start : size,
		  census->pattern, &scan);
	error_count_add(&survey->words, scan.bytes / WORD_BYTES, scan.outcome.bad_words);
	if (scan.outcome.bad_words == 0)
		return;
	census->parts_hit |= SET_OF(part);
	survey->extent.is_exact &= scan.bytes >= size;
	if (scan.outcome.bad_words > scan.outcome.found_count)
		list_range(census, start, start + scan.bytes, &scan);
	else if (start < census->listed_until)
		list_words(census, &scan.outcome);
}

bool try_survey(struct diag_context *diag)
{
	struct survey *survey = &diag->observed->survey;
	const struct pattern pattern = pattern_random(diag_random(diag));
	uint64_t most_in_a_round = 0;

	if (diag->session->record->extent.is_exact || diag->observed->fault.space != SPACE_DEVICE)
		return true;

	struct census *census = allocate(1, sizeof(*census));

	census->diag = diag;
	census->listed_until = UNKNOWN;
	survey->extent.is_exact = true;
	for (; survey->rounds < SURVEY_ROUNDS; survey->rounds++) {
		const uint64_t wrong_before = survey->words.wrong;

		census->pattern = survey->rounds % 2 ? pattern_inverse(pattern) : pattern;
		census->looks_left = MOST_LOOKS;
		diag_fill(diag, 0, diag->session->arena.bytes, census->pattern);
		diag_evict(diag);
		for (uint64_t part = 0; part < PARTS; part++)
			survey_part(census, part, survey);
		survey->extent.sweeps += survey->words.wrong > wrong_before;
		most_in_a_round = larger(most_in_a_round, survey->words.wrong - wrong_before);
	}
	survey->parts = (struct error_count){PARTS, count_bits(census->parts_hit)};
	survey->extent.places = larger(census->places.count, most_in_a_round);
	survey->extent.is_exact &= census->listed_until == UNKNOWN && !census->places.overflowed;
	places_describe(&census->places, &survey->extent);
	free(census);
	return true;
}
