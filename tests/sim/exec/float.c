/*
 * Floating-point instructions and conversions, all rounded to nearest and never fused. A double
 * is wide enough that a single's sum, product or quotient rounds the same by way of it.
 */
#include <math.h>

#include "warp.h"

union single {
	float value;
	uint32_t bits;
};

union twice {
	double value;
	uint64_t bits;
};

static inline double real(uint64_t bits, struct type type)
{
	return type.bits == 32 ? (union single){.bits = (uint32_t)bits}.value
			       : (union twice){.bits = bits}.value;
}

static inline uint64_t encoded(double value, struct type type)
{
	if (type.bits == 64)
		return (union twice){.value = value}.bits;
	return isnan(value) ? INT32_MAX : (union single){.value = (float)value}.bits;
}

static inline uint64_t sign_bit(struct type type)
{
	return UINT64_C(1) << (type.bits - 1);
}

static uint64_t fused(double a, double b, double c, struct type type)
{
	return encoded(type.bits == 32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c), type);
}

static uint32_t outcome(double a, double b)
{
	if (isunordered(a, b))
		return UNORDERED;
	return a < b ? LESS : a > b ? MORE : EQUAL;
}

static double rounded(double value, uint64_t modifiers)
{
	if (modifiers & MOD(RNI))
		return nearbyint(value);
	if (modifiers & MOD(RZI))
		return trunc(value);
	if (modifiers & MOD(RMI))
		return floor(value);
	return modifiers & MOD(RPI) ? ceil(value) : value;
}

static uint64_t saturated(double value, struct type type)
{
	const bool is_signed = type.kind == KIND_SIGNED;
	const uint64_t most = low_bits(type.bits - is_signed);
	const double limit = ldexp(1, (int)type.bits - is_signed);

	if (isnan(value))
		return type.bits == 64 ? sign_bit(type) : 0;
	if (value >= limit)
		return most;
	if (is_signed)
		return value < -limit ? ~most : (uint64_t)(int64_t)value;
	return value < 0 ? 0 : (uint64_t)value;
}

static uint64_t from_integer(uint64_t value, bool is_signed, struct type to)
{
	/* Straight to a single: by way of a double, a 64-bit integer would be rounded twice. */
	if (to.bits == 32)
		return encoded(is_signed ? (float)(int64_t)value : (float)value, to);
	return encoded(is_signed ? (double)(int64_t)value : (double)value, to);
}

static inline uint64_t converted(uint64_t value, const struct instruction *in)
{
	const struct type to = in->type, from = in->source_type;

	if (from.kind == KIND_FLOAT) {
		const double number = rounded(real(value, from), in->modifiers);

		return to.kind == KIND_FLOAT ? encoded(number, to) : saturated(number, to);
	}
	value = extend(value & low_bits(from.bits), from);
	if (to.kind == KIND_FLOAT)
		return from_integer(value, from.kind == KIND_SIGNED, to);
	return extend(value & low_bits(to.bits), to);
}

/* clang-format off */
LANEWISE(add, encoded(real(a, type) + real(b, type), type))
LANEWISE(subtract, encoded(real(a, type) - real(b, type), type))
LANEWISE(multiply, encoded(real(a, type) * real(b, type), type))
LANEWISE(divide, encoded(real(a, type) / real(b, type), type))
LANEWISE(multiply_add, fused(real(a, type), real(b, type), real(c, type), type))
LANEWISE(minimum, encoded(fmin(real(a, type), real(b, type)), type))
LANEWISE(maximum, encoded(fmax(real(a, type), real(b, type)), type))
LANEWISE(negate, a ^ sign_bit(type))
LANEWISE(absolute, a & ~sign_bit(type))
LANEWISE(compare, comparison(in, outcome(real(a, type), real(b, type)), c))
LANEWISE(convert, converted(a, in))

const struct form float_forms[] = {
	{"add", FLOATS, "dss", add, .allows = MOD(RN)},
	{"sub", FLOATS, "dss", subtract, .allows = MOD(RN)},
	{"mul", FLOATS, "dss", multiply, .allows = MOD(RN)},
	{"div", FLOATS, "dss", divide, .needs = MOD(RN)},
	{"fma", FLOATS, "dsss", multiply_add, .needs = MOD(RN)},
	{"mad", FLOATS, "dsss", multiply_add, .needs = MOD(RN)},
	{"min", FLOATS, "dss", minimum},
	{"max", FLOATS, "dss", maximum},
	{"neg", FLOATS, "ds", negate},
	{"abs", FLOATS, "ds", absolute},
	{"setp", FLOATS, "Pss", compare, .needs = MOD(COMPARE)},
	{"setp", FLOATS, "Pssp", compare, .needs = MOD(COMPARE), .one_of = LOGIC},
	{"cvt", BYTES | INTEGERS | FLOATS, "Dc", convert, .allows = MOD(RN) | TO_INTEGER},
	{NULL},
};
/* clang-format on */
