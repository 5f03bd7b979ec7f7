/* Floating-point numbers of every format. A double holds any of them exactly. */
#ifndef INTERPRETER_INSTRUCTIONS_REAL_H
#define INTERPRETER_INSTRUCTIONS_REAL_H

#include <math.h>

#include "interpreter/execute/warp.h"

enum rounding { TO_NEAREST, TO_ZERO, DOWNWARD, UPWARD, TO_NEAREST_AWAY };

struct real_format {
	int exponent_bits, fraction_bits;
	int padding;	  /* unused bits below the fraction */
	bool no_infinity; /* the top exponent holds numbers too, and one NaN */
};

union single {
	float value;
	uint32_t bits;
};

union twice {
	double value;
	uint64_t bits;
};

/*
 * These read and write a row of the type; a row of pairs by half 0, then half 1. They heed
 * .ftz, .sat, .satfinite, .relu and the rounding among the modifiers.
 */
void reals_read(double *restrict values, const uint64_t *restrict row, struct ptx_type type,
		uint32_t half, modifier_set modifiers);
void reals_write(uint64_t *restrict row, const double *restrict values, struct ptx_type type,
		 uint32_t half, modifier_set modifiers);

/* For code that is many times quicker when its format is a constant. */
#define SPECIALISED static inline __attribute__((always_inline))

/* `id` names one type. Of a pair, this is the format of each half. */
SPECIALISED struct real_format format_of(uint32_t id)
{
	if (id & HALVES)
		return (struct real_format){5, 10};
	if (id & BFLOATS)
		return (struct real_format){8, 7};
	if (id & (E4M3 | E4M3X2))
		return (struct real_format){4, 3, .no_infinity = true};
	if (id & (E5M2 | E5M2X2))
		return (struct real_format){5, 2};
	if (id == TF32)
		return (struct real_format){8, 10, .padding = 13};
	return id == F32 ? (struct real_format){8, 23} : (struct real_format){11, 52};
}

static inline uint32_t halves_of(struct ptx_type type)
{
	return type.id & PAIRS ? 2 : 1;
}

static inline enum rounding rounding_of(modifier_set modifiers)
{
	if (modifiers & DIRECTED)
		return modifiers & MOD(RZ) ? TO_ZERO : modifiers & MOD(RM) ? DOWNWARD : UPWARD;
	return modifiers & MOD(RNA) ? TO_NEAREST_AWAY : TO_NEAREST;
}

static inline int least_exponent(struct real_format format)
{
	return 2 - (1 << (format.exponent_bits - 1));
}

/* For exponents that a normal double can have. */
static inline double power_of_two(int exponent)
{
	return (union twice){.bits = (uint64_t)(exponent + 1023) << 52}.value;
}

/* The encoding of the largest finite number, without padding. */
static inline uint64_t largest_finite(struct real_format format)
{
	const uint64_t all = (UINT64_C(1) << (format.exponent_bits + format.fraction_bits)) - 1;

	return all - (format.no_infinity ? 1 : UINT64_C(1) << format.fraction_bits);
}

/* What to add to a normal number's encoding, for it to have the exponent field of a double. */
static inline uint64_t rebias(struct real_format format)
{
	return (uint64_t)(1022 + least_exponent(format)) << format.fraction_bits;
}

/* For formats narrower than a double. Bits above the format's own are ignored. */
SPECIALISED double real_decode(uint64_t bits, struct real_format format)
{
	const int width = format.exponent_bits + format.fraction_bits;
	const uint64_t magnitude = bits >> format.padding & ((UINT64_C(1) << width) - 1);
	const uint64_t sign = bits >> (format.padding + width) << 63;
	union twice number = {.bits = (magnitude + rebias(format)) << (52 - format.fraction_bits)};

	if (!(magnitude >> format.fraction_bits))
		number.value = (int32_t)magnitude *
			       power_of_two(least_exponent(format) - format.fraction_bits);
	if (magnitude > largest_finite(format))
		number.value = format.no_infinity || magnitude > largest_finite(format) + 1
				       ? NAN
				       : INFINITY;
	number.bits |= sign;
	return number.value;
}

/* Whether to round the magnitude up. `rest` is what was cut off, as a fraction of 2^64. */
static inline bool rounds_up(enum rounding rounding, bool negative, uint64_t kept, uint64_t rest)
{
	const uint64_t half = UINT64_C(1) << 63;

	if (rounding == TO_NEAREST)
		return rest > half - (kept & 1);
	if (rounding == TO_NEAREST_AWAY)
		return rest >= half;
	return rest && rounding == (negative ? DOWNWARD : UPWARD);
}

/*
 * Rounds significand * 2^exponent, and encodes it without sign or padding. The result is more than
 * largest_finite() after an overflow.
 */
SPECIALISED uint64_t real_round(bool negative, uint64_t significand, int exponent,
				struct real_format format, enum rounding rounding)
{
	if (!significand)
		return 0;
	const int zeros = __builtin_clzll(significand), top = exponent + 63 - zeros;
	const int above = top - least_exponent(format);
	const int cut = 63 - format.fraction_bits - LESSER(above, 0);
	const uint64_t all = significand << zeros;
	const uint64_t kept = cut < 64 ? all >> cut : 0, rest = cut <= 64 ? all << (64 - cut) : 1;

	/* The leading one, and any carry out of the rounding, add to the exponent. */
	return ((uint64_t)GREATER(above, 0) << format.fraction_bits) + kept +
	       rounds_up(rounding, negative, kept, rest);
}

typedef void real_function(double *restrict result, const double *a, const double *b,
			   const double *c, const struct ptx_instruction *in);

void reals_compute(uint64_t *restrict result, const uint64_t *const sources[],
		   const struct ptx_instruction *in, real_function *function);

/* The `compute` of the add, min or max that `operation` names, for atomics. */
void real_combine(uint64_t *restrict result, const uint64_t *const sources[],
		  const struct ptx_instruction *in, modifier_set operation);

/* Like LANEWISE, but a, b, c and the expression are numbers, for each half of a pair in turn. */
#define REALWISE(name, expression) \
	static void name##_reals(double *restrict result, const double *as, const double *bs, \
				 const double *cs, const struct ptx_instruction *in) \
	{ \
		for (size_t lane = 0; lane < LANES; lane++) { \
			const double a = as[lane], b = bs[lane], c = cs[lane]; \
			(void)a, (void)b, (void)c, (void)in; \
			result[lane] = (expression); \
		} \
	} \
	static void name(uint64_t *restrict result, const uint64_t *const sources[], \
			 const struct ptx_instruction *in) \
	{ \
		reals_compute(result, sources, in, name##_reals); \
	}

#endif
