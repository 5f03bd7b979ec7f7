/*
 * The approximate functions. Each result is cut, not rounded, and keeps few more bits than the
 * manual promises, so that nothing can come to rely on what a real card does not give.
 */
#include <float.h>

#include "interpreter/instructions/forms.h"
#include "interpreter/instructions/real.h"

enum { SINGLE = 23, HIGH_WORD = 20, TANH_BITS = 12, NEARLY_ALL = 50 };

static double cut(double value, uint64_t fraction_bits)
{
	union twice number = {value};

	if (!isnan(value))
		number.bits &= ~low_bits(52 - fraction_bits);
	return number.value;
}

/* For functions whose error is absolute, and so is large near their zeros. */
static double cut_below(double value, double unit)
{
	return trunc(value / unit) * unit;
}

static double logarithm_of(double a)
{
	return a > 0.5 && a < 2 ? cut_below(log2(a), 0x1p-23) : cut(log2(a), SINGLE);
}

/* It multiplies by the reciprocal, which is flushed to zero. */
static double quick_quotient(double a, double b)
{
	return fabs(b) > 0x1p126 ? a * copysign(0, b) : cut(a / b, SINGLE);
}

/* These take and give only the high word of a double. */
static uint64_t of_high_word(uint64_t bits, bool root)
{
	double value = (union twice){.bits = bits & ~low_bits(32)}.value;

	if (fabs(value) < DBL_MIN)
		value = copysign(0, value);
	value = 1 / (root ? sqrt(value) : value);
	if (isnan(value))
		return (uint64_t)INT32_MAX << 32;
	return (union twice){fabs(value) < DBL_MIN ? copysign(0, value) : cut(value, HIGH_WORD)}
		.bits;
}

/* clang-format off */
REALWISE(power, cut(exp2(a), SINGLE))
REALWISE(logarithm, logarithm_of(a))
REALWISE(sine, cut_below(sin(a), 0x1p-21))
REALWISE(cosine, cut_below(cos(a), 0x1p-21))
REALWISE(hyperbolic_tangent, fabs(a) < FLT_MIN ? a : cut(tanh(a), TANH_BITS))
REALWISE(short_tangent, tanh(a))
REALWISE(reciprocal, cut(1 / a, SINGLE))
REALWISE(root, cut(sqrt(a), SINGLE))
REALWISE(reciprocal_root, cut(1 / sqrt(a), in->type.id == F32 ? SINGLE : NEARLY_ALL))
REALWISE(divide, quick_quotient(a, b))
REALWISE(divide_fully, cut(a / b, SINGLE))
LANEWISE(gross_reciprocal, of_high_word(a, false))
LANEWISE(gross_reciprocal_root, of_high_word(a, true))

#define APPROXIMATE(name, operands, function) \
	{name, F32, operands, function, .needs = MOD(APPROX), .allows = MOD(FTZ)}

const struct ptx_form approximate_forms[] = {
	APPROXIMATE("ex2", "ds", power),
	APPROXIMATE("lg2", "ds", logarithm),
	APPROXIMATE("sin", "ds", sine),
	APPROXIMATE("cos", "ds", cosine),
	APPROXIMATE("rcp", "ds", reciprocal),
	APPROXIMATE("sqrt", "ds", root),
	APPROXIMATE("rsqrt", "ds", reciprocal_root),
	APPROXIMATE("div", "dss", divide),
	{"div", F32, "dss", divide_fully, .needs = MOD(FULL), .allows = MOD(FTZ)},
	{"tanh", F32, "ds", hyperbolic_tangent, .needs = MOD(APPROX), .since = {75, 70}},
	{"tanh", HALVES, "ds", short_tangent, .needs = MOD(APPROX), .since = {75, 70}},
	{"tanh", BFLOATS, "ds", short_tangent, .needs = MOD(APPROX), .since = {90, 78}},
	{"ex2", HALVES, "ds", power, .needs = MOD(APPROX), .since = {75, 70}},
	{"ex2", BFLOATS, "ds", power, .needs = MOD(APPROX) | MOD(FTZ), .since = {90, 78}},
	{"rsqrt", F64, "ds", reciprocal_root, .needs = MOD(APPROX)},
	{"rsqrt", F64, "ds", gross_reciprocal_root, .needs = MOD(APPROX) | MOD(FTZ)},
	{"rcp", F64, "ds", gross_reciprocal, .needs = MOD(APPROX) | MOD(FTZ)},
	{NULL},
};
/* clang-format on */
