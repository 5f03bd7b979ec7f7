/* What the wrong bits of words have in common. */
#ifndef ANALYSIS_CAUSE_TRAITS_H
#define ANALYSIS_CAUSE_TRAITS_H

#include "base/number.h"
#include "record/investigation.h"

/*
 * A channel is 16, 32 or 64 bits wide, so the bits on one wire lie a multiple of 16 apart. Each
 * byte also has an inversion wire; those two are numbered after the data pins.
 */
enum { PINS = 16, WIRES = PINS + 2, SECTOR_WORDS = SECTOR_BYTES / WORD_BYTES };

/* Twice the largest tile. Sweeps that differ by a multiple of this have the same tail. */
#define TILES_BYTES (64 * KIB)

/* The one wire that would explain all these wrong bits, or UNKNOWN. */
uint64_t wire_of(uint64_t flips);

/* Whether bad cells could explain the flips. */
bool are_few_bits(uint64_t flips);

/* Whether the flips are neither few nor on one wire. */
bool is_garbled(uint64_t flips);

struct error_sample {
	uint64_t offset;
	uint64_t flips;
	uint64_t sm; /* UNKNOWN where the host found it */
	uint64_t sweep;
	bool is_misplaced;
};

struct error_samples {
	struct error_traits traits;
	struct error_sample last;
	uint32_t wires;
	uint64_t on_wire[WIRES];
	uint64_t positions[WIRES][SECTOR_WORDS];
	uint64_t sms[4];
};

/* Add samples in order of sweep, then of offset. */
void error_samples_add(struct error_samples *samples, const struct error_sample *sample);
struct error_traits error_traits_of(const struct error_samples *samples);

#endif
