#include "glitch.h"

static void rewind_countdown(struct glitch *glitch)
{
	glitch->countdown = 1 + random_next(&glitch->random) % (2 * glitch->period - 1);
}

struct glitch glitch_create(const struct gpu_settings *gpu, enum fault_kind kind,
			    enum direction direction, uint64_t seed)
{
	struct glitch glitch = {.random = seed ^ junk((uint64_t)kind << 8 | direction)};

	for (size_t i = 0; i < gpu->fault_count; i++) {
		const struct fault *fault = &gpu->faults[i];

		if (fault->kind == kind &&
		    (fault->variant == BOTH_WAYS || fault->variant == direction)) {
			glitch.period = fault->n;
			glitch.bit = fault->bit;
			rewind_countdown(&glitch);
		}
	}
	return glitch;
}

uint64_t glitch_strike(struct glitch *glitch, uint32_t bytes)
{
	const uint64_t bit = glitch->bit == ANY_BIT ? random_next(&glitch->random) : glitch->bit;

	rewind_countdown(glitch);
	return UINT64_C(1) << bit % (UINT64_C(8) * bytes);
}
