#include "reference/pattern.h"

#define GOLDEN_STEP UINT64_C(0x9e3779b97f4a7c15)
#define FIRST_FACTOR UINT64_C(0x85ebca6b)
#define SECOND_FACTOR UINT64_C(0xc2b2ae35)

uint64_t scramble(uint64_t word)
{
	word = (word ^ word >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
	word = (word ^ word >> 27) * UINT64_C(0x94d049bb133111eb);
	return word ^ word >> 31;
}

/* Modulo 2^64, by Newton's method: three bits are right at first, and each step doubles that. */
static uint64_t reciprocal(uint64_t odd)
{
	uint64_t guess = odd;

	for (int step = 0; step < 5; step++)
		guess *= 2 - odd * guess;
	return guess;
}

/* This function is its own inverse. */
static uint64_t fold_halves(uint64_t word)
{
	return word ^ word >> 32;
}

/* Half of scramble()'s work on a GPU. After a product with GOLDEN_STEP it makes as good data. */
static uint64_t mix(uint64_t word)
{
	return fold_halves(fold_halves(fold_halves(word) * FIRST_FACTOR) * SECOND_FACTOR);
}

static uint64_t unmix(uint64_t word)
{
	word = fold_halves(word) * reciprocal(SECOND_FACTOR);
	return fold_halves(fold_halves(word) * reciprocal(FIRST_FACTOR));
}

uint64_t random_next(uint64_t *state)
{
	*state += GOLDEN_STEP;
	return scramble(*state);
}

struct pattern pattern_random(uint64_t key)
{
	return (struct pattern){.kind = PATTERN_RANDOM, .step = GOLDEN_STEP, .key = key};
}

struct pattern pattern_linear(uint64_t first, uint64_t step)
{
	return (struct pattern){.kind = PATTERN_LINEAR, .step = step, .key = first};
}

struct pattern pattern_constant(uint64_t word)
{
	return pattern_linear(word, 0);
}

struct pattern pattern_rotating(uint64_t bits, uint64_t shift)
{
	return (struct pattern){.kind = PATTERN_ROTATING, .step = 1, .key = shift, .bits = bits};
}

struct pattern pattern_flipped(struct pattern pattern, uint64_t flip)
{
	pattern.mask ^= flip;
	return pattern;
}

struct pattern pattern_inverse(struct pattern pattern)
{
	return pattern_flipped(pattern, UINT64_MAX);
}

struct pattern pattern_moved(struct pattern pattern, uint64_t from, uint64_t to)
{
	pattern.key += (from - to) * pattern.step;
	return pattern;
}

uint64_t pattern_word(const struct pattern *pattern, uint64_t index)
{
	const uint64_t count = index * pattern->step + pattern->key;

	switch (pattern->kind) {
	case PATTERN_RANDOM:
		return mix(count) ^ pattern->mask;
	case PATTERN_ROTATING:
		return (pattern->bits << (count & 63) | pattern->bits >> (-count & 63)) ^
		       pattern->mask;
	case PATTERN_LINEAR:
		break;
	}
	return count ^ pattern->mask;
}

bool pattern_locate(const struct pattern *pattern, uint64_t word, uint64_t *index)
{
	if (pattern->kind == PATTERN_ROTATING || pattern->step == 0)
		return false;

	const uint64_t plain = word ^ pattern->mask;
	const uint64_t count = pattern->kind == PATTERN_RANDOM ? unmix(plain) : plain;
	const int twos = __builtin_ctzll(pattern->step);

	*index = ((count - pattern->key) >> twos) * reciprocal(pattern->step >> twos);
	return pattern_word(pattern, *index) == word;
}
