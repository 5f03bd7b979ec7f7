/* Counts what wrong words share: a DRAM pin ("wire"), a multiprocessor. `flips` are wrong bits. */
#include "analysis/cause/traits.h"

enum { FEW_BITS = 4, MOST_OF_A_BYTE = 6 };

static uint32_t pins_of(uint64_t flips)
{
	return (uint32_t)((flips | flips >> 16 | flips >> 32 | flips >> 48) & 0xffff);
}

uint64_t wire_of(uint64_t flips)
{
	const uint32_t pins = pins_of(flips);

	if (count_bits(pins) == 1)
		return (uint64_t)__builtin_ctz(pins);
	for (uint64_t byte = 0; byte < WIRES - PINS; byte++)
		if ((pins & ~(0xffU << 8 * byte)) == 0 && count_bits(pins) >= MOST_OF_A_BYTE)
			return PINS + byte;
	return UNKNOWN;
}

bool are_few_bits(uint64_t flips)
{
	return count_bits(flips) <= FEW_BITS;
}

bool is_garbled(uint64_t flips)
{
	return !are_few_bits(flips) && wire_of(flips) == UNKNOWN;
}

void error_samples_add(struct error_samples *samples, const struct error_sample *sample)
{
	struct error_traits *traits = &samples->traits;
	const struct error_sample *last = &samples->last;
	const uint64_t wire = wire_of(sample->flips);
	const bool is_slight = !is_garbled(sample->flips);
	const bool is_new_sweep = traits->count == 0 || sample->sweep != last->sweep;

	if (is_slight)
		samples->wires |= wire == UNKNOWN ? pins_of(sample->flips) : SET_OF(wire);
	if (wire != UNKNOWN)
		samples->positions[wire][sample->offset % SECTOR_BYTES / WORD_BYTES] |=
			sample->flips;
	if (sample->sm != UNKNOWN) {
		samples->sms[sample->sm / WORD_BITS % ARRAY_LENGTH(samples->sms)] |=
			UINT64_C(1) << sample->sm % WORD_BITS;
		traits->sm = sample->sm;
	}
	/* The words of one burst fail together, and are one piece of evidence. */
	if (is_new_sweep || sample->offset / SECTOR_BYTES != last->offset / SECTOR_BYTES) {
		traits->count++;
		traits->sweeps += is_new_sweep;
		traits->misplaced += sample->is_misplaced;
		traits->slight += is_slight;
		if (wire != UNKNOWN)
			samples->on_wire[wire]++;
	}
	samples->last = *sample;
}

struct error_traits error_traits_of(const struct error_samples *samples)
{
	struct error_traits traits = samples->traits;

	traits.wires = count_bits(samples->wires);
	traits.wire = UNKNOWN;
	for (uint64_t wire = 0; wire < WIRES; wire++) {
		if (samples->on_wire[wire] > traits.on_wire) {
			traits.wire = wire;
			traits.on_wire = samples->on_wire[wire];
		}
	}
	for (size_t i = 0; i < SECTOR_WORDS && traits.wire != UNKNOWN; i++)
		traits.wire_positions += count_bits(samples->positions[traits.wire][i]);
	for (size_t i = 0; i < ARRAY_LENGTH(samples->sms); i++)
		traits.sms += count_bits(samples->sms[i]);
	traits.sm = traits.sms == 1 ? traits.sm : UNKNOWN;
	return traits;
}
