/* FP16 and BF16 arithmetic, on one value or a pair. Each names its rounding, so none is fused. */
#include <math.h>

#include "generator/operations/small_float.h"

enum extreme_mode { KEEPS_NAN = 1, XORS_SIGNS = 2 };
static const char *const nan_modes[] = {"", "NaN", NULL};
static const char *const sign_modes[] = {"xorsign.abs", "NaN.xorsign.abs", NULL};

/*
 * A sum may need more bits than a double has. If the last bit is set whenever any were lost, a
 * second rounding to far fewer bits gives what a single one would.
 */
static double sum_rounded_to_odd(double a, double b)
{
	const double sum = a + b;
	const double from_b = sum - a;
	const double lost = (a - (sum - from_b)) + (b - from_b);

	if (!isfinite(sum) || lost == 0 || real_to_bits(TYPE_F64, sum) % 2)
		return sum;
	return nextafter(sum, copysign(INFINITY, lost));
}

static double extreme(double a, double b, bool least, unsigned int mode)
{
	/* With .xorsign, the PTX ISA's text and its code disagree about a NaN beside a number. */
	if (mode && (isnan(a) || isnan(b)))
		return NAN;
	if (mode & XORS_SIGNS)
		return copysign(extreme(fabs(a), fabs(b), least, 0),
				!signbit(a) == !signbit(b) ? 1 : -1);
	return real_extreme(a, b, least);
}

enum arithmetic { SUM, DIFFERENCE, PRODUCT, FUSED, NEGATION, ABSOLUTE, LEAST, GREATEST };

/* A double holds any product of two of these exactly. */
static double calculate(enum arithmetic what, unsigned int mode, double a, double b, double c)
{
	switch (what) {
	case SUM:
		return sum_rounded_to_odd(a, b);
	case DIFFERENCE:
		return sum_rounded_to_odd(a, -b);
	case PRODUCT:
		return a * b;
	case FUSED:
		return sum_rounded_to_odd(a * b, c);
	case NEGATION:
		return -a;
	case ABSOLUTE:
		return fabs(a);
	default:
		return extreme(a, b, what == LEAST, mode);
	}
}

static uint64_t in_each_lane(struct evaluation *in, enum arithmetic what, unsigned int mode,
			     unsigned int finish)
{
	uint64_t result = 0;

	finish |= in->extra;
	for (unsigned int lane = 0; lane < type_lanes(in->type); lane++) {
		const double exact =
			calculate(what, mode | in->mode, float_lane(in->type, in->a, lane, finish),
				  float_lane(in->type, in->b, lane, finish),
				  float_lane(in->type, in->c, lane, finish));

		result |= type_in_lane(in->type, small_float_result(in, exact, TO_NEAREST, finish),
				       lane);
	}
	return result;
}

FORMULA(add, in_each_lane(in, SUM, 0, 0))
FORMULA(subtract, in_each_lane(in, DIFFERENCE, 0, 0))
FORMULA(multiply, in_each_lane(in, PRODUCT, 0, 0))
FORMULA(fuse, in_each_lane(in, FUSED, 0, 0))
FORMULA(fuse_rectified, in_each_lane(in, FUSED, 0, RECTIFIES))
FORMULA(negate, in_each_lane(in, NEGATION, 0, 0))
FORMULA(absolute, in_each_lane(in, ABSOLUTE, 0, 0))
FORMULA(minimum, in_each_lane(in, LEAST, 0, 0))
FORMULA(maximum, in_each_lane(in, GREATEST, 0, 0))
FORMULA(minimum_signed, in_each_lane(in, LEAST, XORS_SIGNS, 0))
FORMULA(maximum_signed, in_each_lane(in, GREATEST, XORS_SIGNS, 0))

enum { FP16 = ONLY(F16) | ONLY(F16X2), BF16 = ONLY(BF16) | ONLY(BF16X2) };

/* Opcode, operands, function, types, weight. operation.h explains the letters. */
/* clang-format off */
const struct operation half_operations[] = {
	{"add.rn.X.T", "TTT", add, FP16, 40, .extras = finishes, .set = SET_SM53},
	{"sub.rn.X.T", "TTT", subtract, FP16, 24, .extras = finishes, .set = SET_SM53},
	{"mul.rn.X.T", "TTT", multiply, FP16, 36, .extras = finishes, .set = SET_SM53},
	{"fma.rn.X.T", "TTTT", fuse, FP16, 32, .extras = finishes, .set = SET_SM53},
	{"fma.rn.X.relu.T", "TTTT", fuse_rectified, FP16, 10, .extras = flushing, .set = SET_SM80},
	{"neg.X.T", "TT", negate, FP16, 22, .extras = flushing, .set = SET_SM53},
	{"abs.X.T", "TT", absolute, FP16, 16, .extras = flushing, .set = SET_SM75},
	{"min.X.M.T", "TTT", minimum, FP16, 14, .modes = nan_modes, flushing, .set = SET_SM80},
	{"max.X.M.T", "TTT", maximum, FP16, 14, .modes = nan_modes, flushing, .set = SET_SM80},
	{"min.X.M.T", "TTT", minimum_signed, FP16, 4, .modes = sign_modes, flushing,
	 .set = SET_SM86},
	{"max.X.M.T", "TTT", maximum_signed, FP16, 4, .modes = sign_modes, flushing,
	 .set = SET_SM86},

	{"add.rn.T", "TTT", add, BF16, 36, .set = SET_SM90},
	{"sub.rn.T", "TTT", subtract, BF16, 22, .set = SET_SM90},
	{"mul.rn.T", "TTT", multiply, BF16, 32, .set = SET_SM90},
	{"fma.rn.T", "TTTT", fuse, BF16, 32, .set = SET_SM80},
	{"fma.rn.relu.T", "TTTT", fuse_rectified, BF16, 10, .set = SET_SM80},
	{"neg.T", "TT", negate, BF16, 22, .set = SET_SM80},
	{"abs.T", "TT", absolute, BF16, 16, .set = SET_SM80},
	{"min.M.T", "TTT", minimum, BF16, 14, .modes = nan_modes, .set = SET_SM80},
	{"max.M.T", "TTT", maximum, BF16, 14, .modes = nan_modes, .set = SET_SM80},
	{"min.M.T", "TTT", minimum_signed, BF16, 4, .modes = sign_modes, .set = SET_SM86},
	{"max.M.T", "TTT", maximum_signed, BF16, 4, .modes = sign_modes, .set = SET_SM86},
	{0},
};
/* clang-format on */
