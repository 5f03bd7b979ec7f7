/*
 * What memory should hold, computed from a word's index and never stored. This is the reference
 * for ptx/pattern.m4, and the struct is passed to kernels as it is.
 */
#ifndef REFERENCE_PATTERN_H
#define REFERENCE_PATTERN_H

#include <stdbool.h>
#include <stdint.h>

/* With count = index * step + key, a word is the value below, exclusive-or mask. */
enum pattern_kind {
	PATTERN_RANDOM = 0,   /* count, mixed by two products and three folds */
	PATTERN_LINEAR = 1,   /* count */
	PATTERN_ROTATING = 2, /* bits, rotated left by count */
};

struct pattern {
	uint64_t step;
	uint64_t key;
	uint64_t bits;
	uint64_t mask;
	enum pattern_kind kind;
};

/* No two words of a random pattern are equal. */
struct pattern pattern_random(uint64_t key);
struct pattern pattern_linear(uint64_t first, uint64_t step);
struct pattern pattern_constant(uint64_t word);

/* Word n holds bits rotated left by n + shift. */
struct pattern pattern_rotating(uint64_t bits, uint64_t shift);

struct pattern pattern_flipped(struct pattern pattern, uint64_t flip);
struct pattern pattern_inverse(struct pattern pattern);

/* The pattern whose word `to` is this one's word `from`, and so on from there. */
struct pattern pattern_moved(struct pattern pattern, uint64_t from, uint64_t to);

uint64_t pattern_word(const struct pattern *pattern, uint64_t index);

/* Finds the index at which the pattern has this word. False if its words repeat. */
bool pattern_locate(const struct pattern *pattern, uint64_t word, uint64_t *index);

/* The finaliser of splitmix64, a bijection in which every bit depends on every other. */
uint64_t scramble(uint64_t word);

/* The next number of a random sequence. Any state will do. */
uint64_t random_next(uint64_t *state);

#endif
