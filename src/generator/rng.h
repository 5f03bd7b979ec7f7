/*
 * The generator's choices of operations and immediates. No expression may pick twice unless C fixes
 * the order, or compilers would make different programs of one seed.
 */
#ifndef GENERATOR_RNG_H
#define GENERATOR_RNG_H

#include "generator/operation.h"

enum { MOST_ROWS = 256, MOST_FAVOURITES = 8 };

/*
 * A compiler errs where a few operations meet, so each program has only some of the features, and
 * keeps coming back to a few operations and immediates.
 */
struct rng {
	uint64_t state;
	unsigned int features;
	enum instruction_set set;
	unsigned int row_count;
	unsigned int total_weight;
	const struct operation *rows[MOST_ROWS];
	unsigned int favourite_count;
	struct opcode favourites[MOST_FAVOURITES];
	uint64_t last_immediate;
	enum scalar last_type; /* of the latest result */
};

void rng_init(struct rng *rng, uint64_t seed, unsigned int features, enum instruction_set set);

unsigned int pick(struct rng *rng, unsigned int count);
bool chance(struct rng *rng, unsigned int percent);

/* These lean towards an opcode that can read from the bank. */
struct opcode pick_opcode(struct rng *rng, enum bank bank);

/* One that has all the wanted flags and none of the unwanted, whatever the features. */
struct opcode pick_flagged(struct rng *rng, unsigned int wanted, unsigned int unwanted,
			   enum bank bank);

/* A plain comparison, whatever the features. */
struct opcode pick_comparison(struct rng *rng, enum bank bank);

uint64_t pick_immediate(struct rng *rng, const struct opcode *code, unsigned int source);

#endif
