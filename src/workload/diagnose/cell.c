/*
 * An experiment for bad DRAM cells. It rewrites and rereads the suspects, a few words that were
 * wrong, and compares each with its neighbours: the other three words of its 32-byte sector.
 */
#include "analysis/cause/traits.h"
#include "workload/diagnose/experiments.h"

enum {
	/* Against none in three neighbours, 8 errors are significant; 12 allow for a few there. */
	ENOUGH_EVENTS = 12,
	/* A memory cell that fails once in 20 reads is missed with probability CHANCE at most. */
	CELL_MIN_ROUNDS = 192,
	SHORT_MIN_ROUNDS = 16,
	MOST_CELL_ROUNDS = 2048,
	MANY_PLACES = 16,
};

struct sectors {
	uint64_t offsets[MOST_SUSPECTS];
	uint64_t before[MOST_SUSPECTS][SECTOR_WORDS];
	uint64_t cached[MOST_SUSPECTS][SECTOR_WORDS];
	uint64_t stored[MOST_SUSPECTS][SECTOR_WORDS];
	uint64_t ever_one[MOST_SUSPECTS];
	uint64_t ever_zero[MOST_SUSPECTS];
};

static bool was_dropped(uint64_t before, uint64_t written, uint64_t after)
{
	return are_few_bits(after ^ before) && is_garbled(after ^ written);
}

static void judge_sector(struct diag_context *diag, struct sectors *sectors, uint64_t which,
			 uint64_t written)
{
	struct suspect_cell *suspect = &diag->suspects[which];
	struct cell_trial *cell = &suspect->cell;
	const uint64_t own = (cell->offset - sectors->offsets[which]) / WORD_BYTES;
	const uint64_t *stored = sectors->stored[which];
	const bool wrong = has_wrong_bit(suspect, stored[own], written);

	cell->writes++;
	for (uint64_t i = 0; i < SECTOR_WORDS; i++) {
		const bool dropped = was_dropped(sectors->before[which][i], written, stored[i]);

		*(i == own ? &cell->dropped_writes : &cell->neighbours_dropped) += dropped;
		/* A garbled neighbour may have that bit right by chance, so it counts too. */
		if (i != own &&
		    (is_garbled(stored[i] ^ written) || has_wrong_bit(suspect, stored[i], written)))
			cell->neighbours_wrong++;
		sectors->before[which][i] = stored[i];
	}
	cell->wrong += wrong;
	if (cell->bit != UNKNOWN && (written >> cell->bit & 1) == suspect->lost_value)
		error_count_add(&cell->at_once, 1, wrong);
	cell->wrong_in_cache += has_wrong_bit(suspect, sectors->cached[which][own], written) ||
				(wrong && is_wrong_in_cache(diag, suspect, written));
	sectors->ever_one[which] |= stored[own];
	sectors->ever_zero[which] |= ~stored[own];
	cell->stuck_bits = ~(sectors->ever_one[which] & sectors->ever_zero[which]);
	cell->stuck_values = ~sectors->ever_zero[which];
}

static void write_and_read_back(struct diag_context *diag, struct sectors *sectors, uint32_t value)
{
	const uint64_t count = diag->suspect_count;

	for (uint64_t i = 0; i < count; i++)
		diag_set(diag, sectors->offsets[i], SECTOR_BYTES, value);
	diag_read_many(diag, sectors->offsets, count, SECTOR_WORDS, sectors->cached[0]);
	diag_evict(diag);
	diag_read_many(diag, sectors->offsets, count, SECTOR_WORDS, sectors->stored[0]);
	for (uint64_t i = 0; i < count; i++)
		judge_sector(diag, sectors, i, word_of_halves(value));
}

/* Among many places that were each wrong once, or garbled, no single cell is worth waiting for. */
static uint64_t cell_min_rounds(const struct diag_context *diag)
{
	if (diag->seen.count < MANY_PLACES)
		return CELL_MIN_ROUNDS;
	for (uint64_t i = 0; i < diag->seen.count; i++)
		if (diag->seen.items[i].times > 1 && are_few_bits(diag->seen.items[i].flips))
			return CELL_MIN_ROUNDS;
	return SHORT_MIN_ROUNDS;
}

bool try_cell(struct diag_context *diag)
{
	struct round_budget budget = budget_of(cell_min_rounds(diag), MOST_CELL_ROUNDS);
	struct sectors sectors = {0};
	uint64_t events = 0;
	uint32_t value = 0;

	choose_suspects(diag);
	for (uint64_t i = 0; i < diag->suspect_count; i++)
		sectors.offsets[i] =
			smaller(round_down(diag->suspects[i].cell.offset, SECTOR_BYTES),
				diag->session->arena.bytes - SECTOR_BYTES);
	while (diag->suspect_count > 0 &&
	       (events < ENOUGH_EVENTS || budget.rounds < SHORT_MIN_ROUNDS) &&
	       budget_allows(diag, &budget, events + diag->observed->replays.same_cell)) {
		value = budget.rounds % 2 ? (uint32_t)diag_random(diag) : ~value;
		write_and_read_back(diag, &sectors, value);
		for (uint64_t i = 0; i < diag->suspect_count; i++)
			events = larger(events, events_of(&diag->suspects[i].cell));
	}
	(void)select_suspect(diag);
	return true;
}
