/* Chooses the suspects: the few wrong words that the experiments on DRAM cells test closely. */
#include <math.h>

#include "analysis/cause/traits.h"
#include "workload/diagnose/experiments.h"

static bool is_suspect(const struct diag_context *diag, uint64_t offset)
{
	for (uint64_t i = 0; i < diag->suspect_count; i++)
		if (diag->suspects[i].cell.offset / SECTOR_BYTES == offset / SECTOR_BYTES)
			return true;
	return false;
}

/* The word under investigation comes first, and then those that were wrong most often. */
static const struct place *next_suspect(const struct diag_context *diag)
{
	const struct place *best = NULL;

	for (const struct place *place = diag->seen.items;
	     place < diag->seen.items + diag->seen.count; place++) {
		if (place->offset >= diag->session->arena.bytes || is_suspect(diag, place->offset))
			continue;
		if (place->offset == diag->observed->fault.offset)
			return place;
		if (!best || place->times > best->times)
			best = place;
	}
	return best;
}

void choose_suspects(struct diag_context *diag)
{
	const struct place *place;

	while (diag->suspect_count < MOST_SUSPECTS && (place = next_suspect(diag))) {
		const uint64_t bit = (uint64_t)__builtin_ctzll(place->flips);

		diag->suspects[diag->suspect_count++] = (struct suspect_cell){
			{place->offset, are_few_bits(place->flips) ? bit : UNKNOWN,
			 .waited_seconds = NAN},
			place->expected >> bit & 1,
		};
	}
}

uint64_t events_of(const struct cell_trial *cell)
{
	return cell->wrong + cell->dropped_writes + cell->disturbed.wrong + cell->overwritten +
	       cell->waited.wrong;
}

static bool shows_cause(const struct investigation *observed, const struct cell_trial *cell)
{
	const struct investigation alone = {.cell = *cell, .evicted = observed->evicted};

	return shows_stored_bit(&alone) || shows_retention(&alone) || shows_write_path(&alone) ||
	       shows_address_line(&alone);
}

const struct cell_trial *select_suspect(struct diag_context *diag)
{
	struct cell_trial *best = &diag->observed->cell;

	for (uint64_t i = 0; i < diag->suspect_count; i++) {
		const struct cell_trial *cell = &diag->suspects[i].cell;

		if (i == 0 ||
		    (!shows_cause(diag->observed, best) &&
		     (shows_cause(diag->observed, cell) || events_of(cell) > events_of(best))))
			*best = *cell;
	}
	return best;
}

bool has_wrong_bit(const struct suspect_cell *suspect, uint64_t word, uint64_t written)
{
	return suspect->cell.bit != UNKNOWN && (word ^ written) >> suspect->cell.bit & 1 &&
	       are_few_bits(word ^ written);
}

bool is_wrong_in_cache(struct diag_context *diag, const struct suspect_cell *suspect,
		       uint64_t written)
{
	diag_write(diag, suspect->cell.offset, written);
	return has_wrong_bit(suspect, diag_read(diag, suspect->cell.offset), written);
}
