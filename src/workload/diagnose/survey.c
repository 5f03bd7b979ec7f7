/* An experiment that scans all memory to list thousands of bad words; a test lists only 64. */
#include <stdlib.h>

#include "base/alloc.h"
#include "workload/diagnose/experiments.h"

enum { SURVEY_ROUNDS = 4, PARTS = 16, WORDS_AIMED_AT = 32, MOST_SCANS = 256 };
#define SMALLEST_SCAN (RECORD_SLOTS * (uint64_t)WORD_BYTES)

struct listing {
	struct diag_context *diag;
	struct pattern pattern;
	struct places places;
	uint64_t listed_until; /* later rounds list what the first could */
	uint64_t scans_left;
	uint32_t parts_hit;
};

static void list_words(struct listing *list, const struct outcome *outcome)
{
	EACH_BAD_WORD(found, *outcome)
		places_add(&list->places, found->offset, found->expected, found->actual);
}

/* Scans in pieces that are small enough for all their bad words to be listed. */
static void list_range(struct listing *list, uint64_t start, uint64_t end, struct scan_result *scan)
{
	while (start < smaller(end, list->listed_until) && diag_continues(list->diag)) {
		const uint64_t fitting = scan->bytes /
					 larger(scan->outcome.bad_words, WORDS_AIMED_AT / 2) *
					 WORDS_AIMED_AT;
		const uint64_t bytes = larger(round_down(fitting, SMALLEST_SCAN), SMALLEST_SCAN);

		/* Half of the list is kept for places that only later rounds show. */
		if (list->scans_left == 0 ||
		    (list->listed_until == UNKNOWN && list->places.count > MOST_PLACES / 2)) {
			list->listed_until = start;
			return;
		}
		list->scans_left--;
		diag_find(list->diag, start, smaller(bytes, end - start), list->pattern, scan);
		if (scan->outcome.bad_words == scan->outcome.found_count ||
		    bytes == SMALLEST_SCAN) {
			list_words(list, &scan->outcome);
			start += scan->bytes;
		}
	}
}

static void survey_part(struct listing *list, uint64_t part, struct survey *survey)
{
	const uint64_t all_bytes = list->diag->session->arena.bytes;
	const uint64_t size = round_down(all_bytes / PARTS, SECTOR_BYTES);
	const uint64_t start = part * size;
	struct scan_result scan;

	diag_find(list->diag, start, part == PARTS - 1 ? all_bytes - start : size, list->pattern,
		  &scan);
	error_count_add(&survey->words, scan.bytes / WORD_BYTES, scan.outcome.bad_words);
	if (scan.outcome.bad_words == 0)
		return;
	list->parts_hit |= SET_OF(part);
	survey->extent.is_exact &= scan.bytes >= size;
	if (scan.outcome.bad_words > scan.outcome.found_count)
		list_range(list, start, start + scan.bytes, &scan);
	else if (start < list->listed_until)
		list_words(list, &scan.outcome);
}

bool try_survey(struct diag_context *diag)
{
	struct survey *survey = &diag->observed->survey;
	const struct pattern pattern = pattern_random(diag_random(diag));
	uint64_t most_in_a_round = 0;

	if (diag->session->record->extent.is_exact || diag->observed->fault.space != SPACE_DEVICE)
		return true;

	struct listing *list = allocate(1, sizeof(*list));

	list->diag = diag;
	list->listed_until = UNKNOWN;
	survey->extent.is_exact = true;
	for (; survey->rounds < SURVEY_ROUNDS; survey->rounds++) {
		const uint64_t wrong_before = survey->words.wrong;

		list->pattern = survey->rounds % 2 ? pattern_inverse(pattern) : pattern;
		list->scans_left = MOST_SCANS;
		diag_fill(diag, 0, diag->session->arena.bytes, list->pattern);
		diag_evict(diag);
		for (uint64_t part = 0; part < PARTS; part++)
			survey_part(list, part, survey);
		survey->extent.sweeps += survey->words.wrong > wrong_before;
		most_in_a_round = larger(most_in_a_round, survey->words.wrong - wrong_before);
	}
	survey->parts = (struct error_count){PARTS, count_bits(list->parts_hit)};
	survey->extent.places = larger(list->places.count, most_in_a_round);
	survey->extent.is_exact &= list->listed_until == UNKNOWN && !list->places.overflowed;
	places_describe(&list->places, &survey->extent);
	free(list);
	return true;
}
