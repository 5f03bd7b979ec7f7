/* Conversions between all the types. */
#include "interpreter/instructions/forms.h"
#include "interpreter/instructions/real.h"

static inline uint64_t source_integer(uint64_t value, const struct ptx_instruction *in)
{
	return ptx_extend(value & low_bits(in->source_type.bits), in->source_type);
}

static inline uint64_t most_of(struct ptx_type type)
{
	return low_bits(type.bits - (type.kind == KIND_SIGNED));
}

static uint64_t clamped(uint64_t value, const struct ptx_instruction *in)
{
	const uint64_t most = most_of(in->type);

	if (in->source_type.kind == KIND_SIGNED && (int64_t)value < 0)
		return in->type.kind == KIND_SIGNED ? GREATER(value, ~most) : 0;
	return LESSER(value, most);
}

/* clang-format off */
LANEWISE(resize, ptx_extend(source_integer(a, in) & low_bits(type.bits), type))
LANEWISE(clamp, clamped(source_integer(a, in), in))
/* clang-format on */

/* In a conversion, .ftz touches only the side that is a single. On the way to f16, cards ignore it.
 */
static modifier_set modifiers_for(const struct ptx_instruction *in, struct ptx_type side)
{
	return side.id == F32 && in->type.id != F16 ? in->modifiers : in->modifiers & ~MOD(FTZ);
}

static double integer_value(uint64_t value, const struct ptx_instruction *in)
{
	const bool negative = in->source_type.kind == KIND_SIGNED && (int64_t)value < 0;
	const uint64_t magnitude = negative ? -value : value, excess = low_bits(11);
	uint64_t kept = magnitude;

	if (magnitude >> 53 == 0)
		return (double)(int64_t)value;
	/* On the way to a narrower type, one bit stands for all that a double cannot hold. */
	if (in->type.id != F64 && magnitude & excess)
		kept = (magnitude & ~excess) | (excess + 1);
	const uint64_t bits = real_round(negative, kept, 0, (struct real_format){11, 52},
					 rounding_of(in->modifiers));
	return (union twice){.bits = (uint64_t)negative << 63 | bits}.value;
}

static void from_integer(uint64_t *restrict result, const uint64_t *const sources[],
			 const struct ptx_instruction *in)
{
	double values[LANES];

	for (size_t lane = 0; lane < LANES; lane++)
		values[lane] = integer_value(source_integer(sources[0][lane], in), in);
	reals_write(result, values, in->type, 0, modifiers_for(in, in->type));
}

static double made_whole(double value, modifier_set modifiers)
{
	if (modifiers & MOD(RNI))
		return nearbyint(value);
	if (modifiers & MOD(RZI))
		return trunc(value);
	return modifiers & MOD(RMI) ? floor(value) : ceil(value);
}

static void read_source(double values[LANES], const uint64_t *row, const struct ptx_instruction *in,
			uint32_t half)
{
	reals_read(values, row, in->source_type, half, modifiers_for(in, in->source_type));
	for (size_t lane = 0; in->modifiers & TO_INTEGER && lane < LANES; lane++)
		values[lane] = made_whole(values[lane], in->modifiers);
}

static uint64_t saturated(double value, const struct ptx_instruction *in)
{
	const struct ptx_type type = in->type;
	const double limit = power_of_two((int)type.bits - (type.kind == KIND_SIGNED));

	if (isnan(value))
		return type.bits == 64 || in->source_type.id == F64
			       ? ptx_extend(UINT64_C(1) << (type.bits - 1), type)
			       : 0;
	if (value >= limit)
		return most_of(type);
	if (type.kind == KIND_SIGNED)
		return value < -limit ? ~most_of(type) : (uint64_t)(int64_t)value;
	return value < 0 ? 0 : (uint64_t)value;
}

static void to_integer(uint64_t *restrict result, const uint64_t *const sources[],
		       const struct ptx_instruction *in)
{
	double values[LANES];

	read_source(values, sources[0], in, 0);
	for (size_t lane = 0; lane < LANES; lane++)
		result[lane] = saturated(values[lane], in);
}

/* A pair comes from a pair, or from two sources of which the first makes the high half. */
static void reformat(uint64_t *restrict result, const uint64_t *const sources[],
		     const struct ptx_instruction *in)
{
	double values[LANES];

	for (uint32_t half = 0; half < halves_of(in->type); half++) {
		if (in->input_count == 2)
			read_source(values, sources[1 - half], in, 0);
		else
			read_source(values, sources[0], in, half);
		reals_write(result, values, in->type, half, modifiers_for(in, in->type));
	}
}

/* clang-format off */
#define WHOLE (U8 | S8 | ANY_INTEGER)
#define IEEE (F16 | ANY_FLOAT)
#define RN_RZ (MOD(RN) | MOD(RZ))
#define CVT(to, from, function, ...) {"cvt", to, "Dc", function, .source_types = (from), __VA_ARGS__}
#define PACK(to, ...) {"cvt", to, "Dcc", reformat, .source_types = F32, __VA_ARGS__}
#define QUARTERS(...) \
	PACK(QUARTER_PAIRS, .needs = MOD(RN) | MOD(SATFINITE), .allows = MOD(RELU), \
	     .since = {__VA_ARGS__}), \
	CVT(QUARTER_PAIRS, F16X2, reformat, .needs = MOD(RN) | MOD(SATFINITE), .allows = MOD(RELU), \
	    .since = {__VA_ARGS__}), \
	CVT(F16X2, QUARTER_PAIRS, reformat, .needs = MOD(RN), .allows = MOD(RELU), \
	    .since = {__VA_ARGS__})

const struct ptx_form convert_forms[] = {
	CVT(WHOLE, WHOLE, resize, .needs = 0),
	CVT(WHOLE, WHOLE, clamp, .needs = MOD(SAT)),
	CVT(IEEE, WHOLE, from_integer, .one_of = ROUNDED, .allows = TRIMMED),
	CVT(WHOLE, IEEE, to_integer, .one_of = TO_INTEGER, .allows = TRIMMED),
	CVT(F16, F16, reformat, .allows = TO_INTEGER | TRIMMED),
	CVT(F32, F32, reformat, .allows = TO_INTEGER | TRIMMED),
	CVT(F64, F64, reformat, .allows = TO_INTEGER | TRIMMED),
	CVT(ANY_FLOAT, F16, reformat, .allows = TRIMMED),
	CVT(F64, F32, reformat, .allows = TRIMMED),
	CVT(F16, ANY_FLOAT, reformat, .one_of = ROUNDED, .allows = TRIMMED),
	CVT(F32, F64, reformat, .one_of = ROUNDED, .allows = TRIMMED),

	CVT(F16 | BF16, F32, reformat, .one_of = RN_RZ, .allows = MOD(RELU), .since = {80, 70}),
	CVT(F16 | BF16, F32, reformat, .one_of = RN_RZ, .allows = MOD(RELU) | MOD(SATFINITE),
	    .since = {80, 81}),
	PACK(F16X2 | BF16X2, .one_of = RN_RZ, .allows = MOD(RELU), .since = {80, 70}),
	PACK(F16X2 | BF16X2, .one_of = RN_RZ, .allows = MOD(RELU) | MOD(SATFINITE), .since = {80, 81}),

	CVT(F32, BF16, reformat, .since = {80, 71}),
	CVT(ANY_FLOAT, BF16, reformat, .allows = MOD(FTZ), .since = {90, 78}),
	CVT(BF16, IEEE, reformat, .one_of = ROUNDED, .allows = MOD(FTZ), .since = {90, 78}),
	CVT(F16, BF16, reformat, .allows = ROUNDED, .since = {90, 78}),
	CVT(BF16, F16, reformat, .since = {90, 78}),
	CVT(BF16, BF16, reformat, .allows = TO_INTEGER, .since = {90, 78}),
	CVT(BF16, ANY_INTEGER, from_integer, .one_of = ROUNDED, .since = {90, 78}),
	CVT(ANY_INTEGER, BF16, to_integer, .one_of = TO_INTEGER, .since = {90, 78}),

	CVT(TF32, F32, reformat, .needs = MOD(RNA), .since = {80, 70}),
	CVT(TF32, F32, reformat, .needs = MOD(RNA) | MOD(SATFINITE), .since = {80, 81}),
	CVT(TF32, F32, reformat, .one_of = RN_RZ, .allows = MOD(RELU), .since = {90, 78}),
	QUARTERS(90, 78),
	QUARTERS(89, 81),
	{NULL},
};
/* clang-format on */
