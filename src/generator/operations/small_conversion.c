/*
 * Conversions between FP16, BF16, TF32, FP8 and the other floats. None has .ftz: the PTX ISA says
 * that it flushes an FP32 source, and an H100 keeps it.
 */
#include "generator/operations/small_float.h"

static const char *const two_roundings[] = {"rn", "rz", NULL};

/* As extras, these stand for no finish and for RECTIFIES. */
static const char *const rectifying[] = {"", "relu", NULL};

static unsigned int finish_of(const struct evaluation *in)
{
	return in->extra ? RECTIFIES : 0;
}

/* Where two sources make a pair, the first goes into the upper lane. */
static uint64_t converted(struct evaluation *in, enum float_rounding rounding, unsigned int finish)
{
	const bool has_two_sources = type_lanes(in->type) > type_lanes(in->other_type);
	uint64_t result = 0;

	for (unsigned int lane = 0; lane < type_lanes(in->type); lane++) {
		const double x = has_two_sources
					 ? float_lane(in->other_type, lane ? in->a : in->b, 0, 0)
					 : float_lane(in->other_type, in->a, lane, 0);

		result |= type_in_lane(in->type, small_float_result(in, x, rounding, finish), lane);
	}
	return result;
}

FORMULA(narrow, converted(in, in->mode, finish_of(in)))
FORMULA(narrow_rectified, converted(in, in->mode, RECTIFIES))
FORMULA(narrow_saturated, converted(in, in->mode, SATURATES))
FORMULA(narrow_finite, converted(in, in->mode, finish_of(in) | STAYS_FINITE))
FORMULA(narrow_away, converted(in, TIES_AWAY, 0))
FORMULA(narrow_away_finite, converted(in, TIES_AWAY, STAYS_FINITE))
FORMULA(widen, real_to_bits(in->type, real_from_bits(in->other_type, in->a)))
FORMULA(round_to_whole,
	small_float_result(in, whole_number(real_from_bits(in->type, in->a), in->mode), TO_NEAREST,
			   0))

enum {
	F16 = ONLY(F16),
	BF16 = ONLY(BF16),
	TF32 = ONLY(TF32),
	F32 = ONLY(F32),
	F64 = ONLY(F64),
	PAIRS = ONLY(F16X2) | ONLY(BF16X2),
	FP8 = ONLY(E4M3X2) | ONLY(E5M2X2),
	CONVERTS = FEATURE_CONVERSIONS,
};

/* The PTX ISA leaves the layout of TF32 open. Cards keep it in the upper 19 bits of an FP32. */
#define THEN_MASKED " $0, $1\nand.b32 $0, $0, 0xffffe000"

/* Opcode, operands, function, types, weight, flags, features. operation.h explains the letters. */
/* clang-format off */
const struct operation small_conversion_operations[] = {
	{"cvt.M.T.U", "TU", narrow, F16, 24, 0, CONVERTS, FLOATS, roundings, .set = SET_SM53},
	{"cvt.M.sat.T.U", "TU", narrow_saturated, F16, 6, 0, CONVERTS, FLOATS, roundings,
	 .set = SET_SM53},
	{"cvt.T.U", "TU", widen, FLOATS, 24, 0, CONVERTS, F16, .set = SET_SM53},
	{"cvt.M.T.T", "TT", round_to_whole, F16, 5, 0, CONVERTS, 0, whole_roundings,
	 .set = SET_SM53},

	{"cvt.M.T.U", "TU", narrow, BF16, 20, 0, CONVERTS, F32, two_roundings, .set = SET_SM80},
	{"cvt.T.U", "TU", widen, F32, 24, 0, CONVERTS, BF16, .set = SET_SM80},
	{"cvt.M.T.U", "TU", narrow, BF16, 8, 0, CONVERTS, F16 | F64, roundings, .set = SET_SM90},
	{"cvt.M.T.U", "TU", narrow, F16, 8, 0, CONVERTS, BF16, roundings, .set = SET_SM90},
	{"cvt.T.U", "TU", widen, F64, 6, 0, CONVERTS, BF16, .set = SET_SM90},
	{"cvt.M.T.T", "TT", round_to_whole, BF16, 5, 0, CONVERTS, 0, whole_roundings,
	 .set = SET_SM90},

	{"cvt.M.relu.T.U", "TU", narrow_rectified, F16 | BF16, 8, 0, CONVERTS, F32, two_roundings,
	 .set = SET_SM80},
	{"cvt.M.X.satfinite.T.U", "TU", narrow_finite, F16 | BF16, 8, 0, CONVERTS, F32,
	 two_roundings, rectifying, .set = SET_SM89},
	{"cvt.M.X.T.U", "TUU", narrow, PAIRS, 24, 0, CONVERTS, F32, two_roundings, rectifying,
	 .set = SET_SM80},
	{"cvt.M.X.satfinite.T.U", "TUU", narrow_finite, PAIRS, 8, 0, CONVERTS, F32, two_roundings,
	 rectifying, .set = SET_SM89},

	{"cvt.rna.T.U", "TU", narrow_away, TF32, 8, 0, CONVERTS, F32,
	 .ptx = "cvt.rna.T.U" THEN_MASKED, .set = SET_SM80},
	{"cvt.rna.satfinite.T.U", "TU", narrow_away_finite, TF32, 4, 0, CONVERTS, F32,
	 .ptx = "cvt.rna.satfinite.T.U" THEN_MASKED, .set = SET_SM89},
	{"cvt.M.X.T.U", "TU", narrow, TF32, 8, 0, CONVERTS, F32, two_roundings, rectifying,
	 "cvt.M.X.T.U" THEN_MASKED, .set = SET_SM90},

	{"cvt.rn.satfinite.X.T.U", "TUU", narrow_finite, FP8, 16, 0, CONVERTS, F32,
	 .extras = rectifying, .set = SET_SM89},
	{"cvt.rn.satfinite.X.T.U", "TU", narrow_finite, FP8, 12, 0, CONVERTS, ONLY(F16X2),
	 .extras = rectifying, .set = SET_SM89},
	{"cvt.rn.X.T.U", "TU", narrow, ONLY(F16X2), 16, 0, CONVERTS, FP8,
	 .extras = rectifying, .set = SET_SM89},
	{0},
};
/* clang-format on */
