/*
 * Exactly rounded floating-point arithmetic, which is never fused unasked. It is done in doubles,
 * in the instruction's own direction of rounding. They are wide enough that a narrower sum,
 * product, quotient or root rounds the same by way of one.
 */
#include <float.h>

#include "interpreter/instructions/forms.h"
#include "interpreter/instructions/real.h"

/* A fused sum can need any number of bits. An odd last bit stands for those that were lost. */
static inline double sum_rounded_to_odd(double a, double b)
{
	union twice sum = {a + b};
	const double from_b = sum.value - a, lost = (a - (sum.value - from_b)) + (b - from_b);

	if (lost != 0 && isfinite(sum.value))
		sum.bits = (sum.bits - ((lost < 0) != (sum.value < 0))) | 1;
	return sum.value;
}

/* Whether the least normal number is flushed depends on bits that fmaf() has rounded away. */
static inline double fused_single(double a, double b, double c, modifier_set modifiers)
{
	const float sum = fmaf((float)a, (float)b, (float)c);

	if (!(modifiers & MOD(FTZ)) || fabsf(sum) != FLT_MIN)
		return sum;
	return modifiers & DIRECTED ? fma(a, b, c) : sum_rounded_to_odd(a * b, c);
}

static double extreme(double a, double b, bool greater, modifier_set modifiers)
{
	const double sign = !signbit(a) == !signbit(b) ? 1 : -1;

	if (modifiers & MOD(NAN) && isunordered(a, b))
		return NAN;
	if (modifiers & MOD(XORSIGN))
		return copysign(extreme(fabs(a), fabs(b), greater, 0), sign);
	if (isunordered(a, b))
		return isnan(a) ? b : a;
	return (a == b ? !signbit(a) : a > b) == greater ? a : b;
}

static inline uint64_t sign_bits(struct ptx_type type)
{
	return type.id & PAIRS ? 0x80008000 : UINT64_C(1) << (type.bits - 1);
}

/* clang-format off */
REALWISE(add, a + b)
REALWISE(subtract, a - b)
REALWISE(multiply, a * b)
REALWISE(divide, a / b)
REALWISE(reciprocal, 1 / a)
REALWISE(root, a < 0 ? -NAN : sqrt(a))
REALWISE(fuse_doubles, fma(a, b, c))
REALWISE(fuse_singles, fused_single(a, b, c, in->modifiers))
REALWISE(fuse_halves, sum_rounded_to_odd(a * b, c))
REALWISE(minimum, extreme(a, b, false, in->modifiers))
REALWISE(maximum, extreme(a, b, true, in->modifiers))
REALWISE(negate_flushed, -a)
REALWISE(absolute_flushed, fabs(a))
LANEWISE(negate, a ^ sign_bits(type))
LANEWISE(absolute, a & ~sign_bits(type))
LANEWISE(with_sign, (a & sign_bits(type)) | (b & ~sign_bits(type)))

void real_combine(uint64_t *restrict result, const uint64_t *const sources[],
		  const struct ptx_instruction *in, modifier_set operation)
{
	(operation & MOD(ADD) ? add : operation & MOD(MIN) ? minimum : maximum)(result, sources, in);
}

#define BASIC(name, function) \
	{name, F32, "dss", function, .allows = ROUNDED | TRIMMED}, \
	{name, F64, "dss", function, .allows = ROUNDED}, \
	{name, HALVES, "dss", function, .allows = MOD(RN) | TRIMMED, .since = {53, 42}}, \
	{name, BFLOATS, "dss", function, .allows = MOD(RN), .since = {90, 78}}
#define EXACT(name, operands, function) \
	{name, F32, operands, function, .one_of = ROUNDED, .allows = MOD(FTZ)}, \
	{name, F64, operands, function, .one_of = ROUNDED}
#define FUSED(name) \
	{name, F32, "dsss", fuse_singles, .one_of = ROUNDED, .allows = TRIMMED}, \
	{name, F64, "dsss", fuse_doubles, .one_of = ROUNDED}
#define BY_SIZE (MOD(NAN) | MOD(XORSIGN) | MOD(ABS))
#define EXTREME(name, function) \
	{name, F32, "dss", function, .allows = MOD(FTZ) | BY_SIZE}, \
	{name, F64, "dss", function}, \
	{name, HALVES, "dss", function, .allows = MOD(FTZ) | BY_SIZE, .since = {80, 70}}, \
	{name, BFLOATS, "dss", function, .allows = BY_SIZE, .since = {80, 70}}
#define SIGN(name, function, halves_version) \
	{name, ANY_FLOAT, "ds", function}, \
	{name, F32, "ds", function##_flushed, .needs = MOD(FTZ)}, \
	{name, HALVES, "ds", function, .since = {53, halves_version}}, \
	{name, HALVES, "ds", function##_flushed, .needs = MOD(FTZ), .since = {53, halves_version}}, \
	{name, BFLOATS, "ds", function, .since = {80, 70}}

const struct ptx_form float_forms[] = {
	BASIC("add", add),
	BASIC("sub", subtract),
	BASIC("mul", multiply),
	FUSED("fma"),
	FUSED("mad"),
	{"fma", HALVES, "dsss", fuse_halves, .needs = MOD(RN), .allows = TRIMMED | MOD(RELU),
	 .since = {53, 42}},
	{"fma", BFLOATS, "dsss", fuse_halves, .needs = MOD(RN), .allows = MOD(RELU),
	 .since = {80, 70}},
	EXACT("div", "dss", divide),
	EXACT("rcp", "ds", reciprocal),
	EXACT("sqrt", "ds", root),
	EXTREME("min", minimum),
	EXTREME("max", maximum),
	SIGN("neg", negate, 60),
	SIGN("abs", absolute, 65),
	{"copysign", ANY_FLOAT, "dss", with_sign},
	{NULL},
};
/* clang-format on */
