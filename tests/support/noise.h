/* Seeded noise for made-up runs. */
#ifndef TESTS_UNIT_NOISE_H
#define TESTS_UNIT_NOISE_H

#include <stdint.h>

enum noise_kind { NOISE_NORMAL, NOISE_HEAVY, NOISE_OUTLIERS, NOISE_KINDS };

extern const char *const noise_names[NOISE_KINDS];

double draw_uniform(uint64_t *state);
double draw_normal(uint64_t *state);
uint64_t draw_below(uint64_t *state, uint64_t count);

/* A factor around 1. Heavy tails are Student's, of 3 degrees, and so 1.7 times as wide. */
double draw_noise(uint64_t *state, enum noise_kind kind, double percent);

/* 1, but with outliers one run in twenty is 5 to 40% slower. */
double draw_failure(uint64_t *state, enum noise_kind kind);

#endif
