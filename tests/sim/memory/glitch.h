/* A data path that flips one bit in about one of every so many values that it carries. */
#ifndef SIM_GLITCH_H
#define SIM_GLITCH_H

#include "../machine/settings.h"

struct glitch {
	uint64_t countdown; /* 0 on a healthy path */
	uint64_t period, bit, random;
};

/* The path as the last fault of that kind and direction sets it up. */
struct glitch glitch_create(const struct gpu_settings *gpu, enum fault_kind kind,
			    enum direction direction, uint64_t seed);
uint64_t glitch_strike(struct glitch *glitch, uint32_t bytes);

/* Returns the bits to flip in the next value. */
static inline uint64_t glitch_next(struct glitch *glitch, uint32_t bytes)
{
	return glitch->countdown && --glitch->countdown == 0 ? glitch_strike(glitch, bytes) : 0;
}

#endif
