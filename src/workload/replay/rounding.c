#include "workload/replay/rounding.h"

#include <math.h>
#include <string.h>

#include "base/number.h"

/* Rounding may move a result by this many steps of the largest value that differs. */
#define MOST_STEPS 4096.0
#define MOST_STEPS_OF_A_HALF 8.0

/* Small integers, taken for floats, are below this. */
#define SMALLEST_FLOAT 1e-30

uint64_t bits_from(const char *bytes, uint64_t size)
{
	uint64_t bits = 0;

	memcpy(&bits, bytes, size);
	return bits;
}

static bool is_rounding_of(enum element_type type, const char *kept, const char *seen,
			   uint64_t size)
{
	const uint64_t step = element_bytes(type);
	const uint64_t whole = round_down(size, step);
	double difference = 0;
	double scale = 0;

	for (uint64_t at = 0; at < whole; at += step) {
		if (memcmp(kept + at, seen + at, step) == 0)
			continue;

		const double wanted = element_value(type, bits_from(kept + at, step));
		const double found = element_value(type, bits_from(seen + at, step));

		if (!isfinite(wanted) || !isfinite(found))
			return false;
		difference = fmax(difference, fabs(found - wanted));
		scale = fmax(scale, fabs(wanted));
	}
	return memcmp(kept + whole, seen + whole, size - whole) == 0 && scale >= SMALLEST_FLOAT &&
	       difference <= scale * element_epsilon(type) *
				     (step > 2 ? MOST_STEPS : MOST_STEPS_OF_A_HALF);
}

bool differs_by_rounding(uint32_t types, const char *kept, const char *seen, uint64_t size)
{
	for (enum element_type type = ELEMENT_F16; type < ELEMENT_TYPE_COUNT; type++)
		if (types & 1U << type && is_rounding_of(type, kept, seen, size))
			return true;
	return false;
}

bool is_within_tolerance(enum element_type type, uint64_t wanted_bits, uint64_t seen_bits,
			 const struct float_tolerance *tolerance)
{
	if (wanted_bits == seen_bits || !tolerance || !element_is_float(type))
		return wanted_bits == seen_bits;

	const double wanted = element_value(type, wanted_bits);
	const double seen = element_value(type, seen_bits);

	if (!isfinite(wanted) || !isfinite(seen))
		return isnan(wanted) && isnan(seen);
	return fabs(seen - wanted) <= tolerance->absolute + tolerance->relative * fabs(wanted);
}
