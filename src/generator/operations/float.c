/* Float instructions for random test programs. Each names its rounding, so that none is fused. */
#include <fenv.h>
#include <math.h>

#include "generator/operations/small_float.h"

#define SMALLEST_NORMAL_SINGLE 0x1p-126

static double flushed(const struct evaluation *in, enum scalar type, double x)
{
	const bool flush =
		in->extra & FLUSHES && type == TYPE_F32 && fabs(x) < SMALLEST_NORMAL_SINGLE;

	return flush ? copysign(0, x) : x;
}

static double source(const struct evaluation *in, uint64_t bits)
{
	const enum scalar type = in->other_type ? in->other_type : in->type;

	return flushed(in, type, real_from_bits(type, bits));
}

/*
 * The PTX ISA does not say whether a result is flushed before it is rounded up to the smallest
 * normal number, nor whether saturation keeps the sign of a zero.
 */
static uint64_t finish(struct evaluation *in, double x)
{
	if (in->extra & FLUSHES && fabs(x) == SMALLEST_NORMAL_SINGLE)
		return unspecified(in);
	x = flushed(in, in->type, x);
	if (in->extra & SATURATES) {
		if (x == 0 && signbit(x))
			return unspecified(in);
		x = x > 1 ? 1 : x > 0 ? x : 0;
	}
	return real_to_bits(in->type, x);
}

enum arithmetic { SUM, DIFFERENCE, PRODUCT, QUOTIENT, FUSED, ROOT, RECIPROCAL, ITSELF };

/* Except in an fma, a double has enough bits that rounding it again to a float is harmless. */
static double calculate(enum arithmetic what, enum scalar type, double a, double b, double c)
{
	switch (what) {
	case SUM:
		return a + b;
	case DIFFERENCE:
		return a - b;
	case PRODUCT:
		return a * b;
	case QUOTIENT:
		return a / b;
	case FUSED:
		return type == TYPE_F32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
	case ROOT:
		return sqrt(a);
	case RECIPROCAL:
		return 1 / a;
	default:
		return a;
	}
}

/* Only volatile keeps the C compiler from moving arithmetic past a change of rounding. */
static uint64_t rounded(struct evaluation *in, enum arithmetic what)
{
	static const int directions[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
	const volatile double a = source(in, in->a);
	const volatile double b = source(in, in->b);
	const volatile double c = source(in, in->c);

	if (in->mode != TO_NEAREST && fesetround(directions[in->mode]) != 0)
		return unspecified(in);

	const volatile uint64_t bits = real_to_bits(in->type, calculate(what, in->type, a, b, c));

	if (in->mode != TO_NEAREST && fesetround(FE_TONEAREST) != 0)
		return unspecified(in);
	return finish(in, real_from_bits(in->type, bits));
}

FORMULA(add, rounded(in, SUM))
FORMULA(subtract, rounded(in, DIFFERENCE))
FORMULA(multiply, rounded(in, PRODUCT))
FORMULA(divide, rounded(in, QUOTIENT))
FORMULA(fuse, rounded(in, FUSED))
FORMULA(root, rounded(in, ROOT))
FORMULA(reciprocal, rounded(in, RECIPROCAL))
FORMULA(convert, rounded(in, ITSELF))
FORMULA(copy, in->a)
FORMULA(negate, real_to_bits(in->type, -source(in, in->a)))
FORMULA(absolute, real_to_bits(in->type, fabs(source(in, in->a))))
FORMULA(copy_sign, real_to_bits(in->type, copysign(source(in, in->b), source(in, in->a))))

static uint64_t extreme(const struct evaluation *in, bool least)
{
	const double a = source(in, in->a);
	const double b = source(in, in->b);

	return real_to_bits(in->type, real_extreme(a, b, least));
}

static bool has_nan(const struct evaluation *in)
{
	return type_is_nan(in->type, in->a) || type_is_nan(in->type, in->b);
}

FORMULA(minimum, extreme(in, true))
FORMULA(maximum, extreme(in, false))
FORMULA(minimum_or_nan, has_nan(in) ? real_to_bits(in->type, NAN) : minimum(in))
FORMULA(maximum_or_nan, has_nan(in) ? real_to_bits(in->type, NAN) : maximum(in))

static double whole(const struct evaluation *in)
{
	return whole_number(source(in, in->a), in->mode);
}

FORMULA(round_to_whole, finish(in, whole(in)))

/* What becomes of a NaN has changed between editions of the PTX ISA. */
static uint64_t to_integer(struct evaluation *in)
{
	const double x = whole(in);

	if (isnan(x))
		return unspecified(in);
	if (x <= (double)(int64_t)type_lowest(in->type))
		return type_lowest(in->type);
	if (x >= (double)type_highest(in->type))
		return type_highest(in->type);
	return x < 0 ? (uint64_t)(int64_t)x : (uint64_t)x;
}

/* Rounded by hand: C compilers convert unsigned numbers in ways that assume the default mode. */
static uint64_t from_integer(struct evaluation *in)
{
	const bool negative = is_less(in->other_type, in->a, 0);
	const uint64_t magnitude = negative ? 0 - in->a : in->a;
	const unsigned int precision = scalar_types[in->type].fraction_bits + 1;
	int dropped = 0;

	while (magnitude >> dropped >> precision)
		dropped++;

	const uint64_t kept = magnitude >> dropped;
	const uint64_t rest = magnitude - (kept << dropped);
	const bool away = in->mode == TO_NEAREST ? 2 * rest + kept % 2 > UINT64_C(1) << dropped
						 : rest && in->mode == (negative ? DOWN : UP);
	const double x = ldexp((double)(kept + away), dropped) * (negative ? -1 : 1);

	return type_is_float(in->type) ? real_to_bits(in->type, x)
				       : small_float_result(in, x, in->mode, 0);
}

static const char *const keeping_nan[] = {"NaN", NULL};

enum { F32 = ONLY(F32), F64 = ONLY(F64), CONVERTS = FEATURE_CONVERSIONS };

/* Opcode, operands, function, types, weight, flags, features. operation.h explains the letters. */
/* clang-format off */
const struct operation float_operations[] = {
	{"mov.T", "TT", copy, FLOATS, 8},
	{"add.M.X.T", "TTT", add, F32, 24, .modes = roundings, finishes},
	{"add.M.T", "TTT", add, F64, 24, .modes = roundings},
	{"sub.M.X.T", "TTT", subtract, F32, 16, .modes = roundings, finishes},
	{"sub.M.T", "TTT", subtract, F64, 16, .modes = roundings},
	{"mul.M.X.T", "TTT", multiply, F32, 24, .modes = roundings, finishes},
	{"mul.M.T", "TTT", multiply, F64, 24, .modes = roundings},
	{"fma.M.X.T", "TTTT", fuse, F32, 20, .modes = roundings, finishes},
	{"fma.M.T", "TTTT", fuse, F64, 20, .modes = roundings},
	{"div.M.X.T", "TTT", divide, F32, 2, .modes = roundings, flushing},
	{"div.M.T", "TTT", divide, F64, 2, .modes = roundings},
	{"sqrt.M.X.T", "TT", root, F32, 1, .modes = roundings, flushing},
	{"sqrt.M.T", "TT", root, F64, 1, .modes = roundings},
	{"rcp.M.X.T", "TT", reciprocal, F32, 1, .modes = roundings, flushing},
	{"rcp.M.T", "TT", reciprocal, F64, 1, .modes = roundings},
	{"neg.X.T", "TT", negate, F32, 14, .extras = flushing},
	{"neg.T", "TT", negate, F64, 14},
	{"abs.X.T", "TT", absolute, F32, 10, .extras = flushing},
	{"abs.T", "TT", absolute, F64, 10},
	{"min.X.T", "TTT", minimum, F32, 8, .extras = flushing},
	{"min.T", "TTT", minimum, F64, 8},
	{"max.X.T", "TTT", maximum, F32, 8, .extras = flushing},
	{"max.T", "TTT", maximum, F64, 8},
	{"min.X.M.T", "TTT", minimum_or_nan, F32, 3, .modes = keeping_nan, flushing,
	 .set = SET_SM80},
	{"max.X.M.T", "TTT", maximum_or_nan, F32, 3, .modes = keeping_nan, flushing,
	 .set = SET_SM80},
	{"copysign.T", "TTT", copy_sign, FLOATS, 6, OP_BIT_CAST},

	{"cvt.M.T.U", "TU", from_integer, FLOATS, 16, 0, CONVERTS,
	 INTEGERS_8 | INTEGERS, roundings},
	{"cvt.M.X.T.U", "TU", to_integer, INTEGERS_8 | INTEGERS, 12, 0, CONVERTS, F32,
	 whole_roundings, flushing},
	{"cvt.M.T.U", "TU", to_integer, INTEGERS_8 | INTEGERS, 12, 0, CONVERTS, F64,
	 whole_roundings},
	{"cvt.M.T.U", "TU", from_integer, ONLY(F16), 12, 0, CONVERTS,
	 INTEGERS_8 | INTEGERS, roundings, .set = SET_SM53},
	{"cvt.M.T.U", "TU", to_integer, INTEGERS_8 | INTEGERS, 12, 0, CONVERTS, ONLY(F16),
	 whole_roundings, .set = SET_SM53},
	{"cvt.M.T.U", "TU", from_integer, ONLY(BF16), 12, 0, CONVERTS,
	 INTEGERS, roundings, .set = SET_SM90},
	{"cvt.M.T.U", "TU", to_integer, INTEGERS, 12, 0, CONVERTS, ONLY(BF16),
	 whole_roundings, .set = SET_SM90},
	{"cvt.M.X.T.T", "TT", round_to_whole, F32, 5, 0, CONVERTS, 0, whole_roundings, finishes},
	{"cvt.M.T.T", "TT", round_to_whole, F64, 5, 0, CONVERTS, 0, whole_roundings},
	{"cvt.X.T.T", "TT", convert, F32, 4, 0, CONVERTS, .extras = finishes},
	{"cvt.M.X.T.U", "TU", convert, F32, 12, 0, CONVERTS, F64, roundings, finishes},
	{"cvt.X.T.U", "TU", convert, F64, 12, 0, CONVERTS, F32, .extras = flushing},
	{"cast.T.U", "TU", copy, ONLY(B32), 6, OP_BIT_CAST, CONVERTS, F32, .ptx = "mov.T $0, $1"},
	{"cast.T.U", "TU", copy, ONLY(B64), 6, OP_BIT_CAST, CONVERTS, F64, .ptx = "mov.T $0, $1"},
	{"cast.T.U", "TU", copy, F32, 6, 0, CONVERTS, ONLY(B32), .ptx = "mov.U $0, $1"},
	{"cast.T.U", "TU", copy, F64, 6, 0, CONVERTS, ONLY(B64), .ptx = "mov.U $0, $1"},
	{0},
};
/* clang-format on */
