/* Whether floats that differ are near enough. */
#ifndef WORKLOAD_REPLAY_ROUNDING_H
#define WORKLOAD_REPLAY_ROUNDING_H

#include "workload/replay/request.h"

/* Up to eight bytes, as a little-endian number. */
uint64_t bits_from(const char *bytes, uint64_t size);

/* `types` has a bit for each enum element_type that the bytes may hold. Any one of them will do. */
bool differs_by_rounding(uint32_t types, const char *kept, const char *seen, uint64_t size);

/* Without a tolerance, or for integers, the bits must be the same. */
bool is_within_tolerance(enum element_type type, uint64_t wanted_bits, uint64_t seen_bits,
			 const struct float_tolerance *tolerance);

#endif
