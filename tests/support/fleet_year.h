/* A seeded year of a fleet's weekly records, with all that happens to healthy cards, and wear. */
#ifndef TESTS_SUPPORT_FLEET_YEAR_H
#define TESTS_SUPPORT_FLEET_YEAR_H

#include <stdbool.h>
#include <stdint.h>

enum year_noise { YEAR_MEASURED, YEAR_HEAVY, YEAR_LASTING, YEAR_WIDE, YEAR_DISTURBED, YEAR_NOISES };
enum { WEAR_KINDS = 9 };

extern const char *const year_noise_names[YEAR_NOISES];
const char *wear_name(int kind);

struct year_counts {
	uint64_t healthy;
	uint64_t flagged;  /* of those, by any rule */
	uint64_t trending; /* by a trend */
	uint64_t worn[WEAR_KINDS];
	uint64_t found[WEAR_KINDS]; /* by a trend */
};

/* Adds what the rules make of one fleet. About one card in eleven is worn. */
void count_year(uint64_t hosts, uint64_t gpus, enum year_noise noise, uint64_t *state,
		struct year_counts *counts);

#endif
