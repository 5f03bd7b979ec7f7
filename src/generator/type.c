/* Tables of PTX's types and registers. */
#include "generator/type.h"

#include <math.h>

#include "generator/features.h"

/* Name, bits, signed, bank, the type twice as wide, features, bits of exponent and fraction. */
/* clang-format off */
const struct scalar_type scalar_types[TYPE_COUNT] = {
	[TYPE_NONE] = {"", 0, false, BANK_32},
	[TYPE_PRED] = {"pred", 1, false, BANK_PREDICATE, TYPE_NONE, FEATURE_PREDICATES},
	[TYPE_B16] = {"b16", 16, false, BANK_16, TYPE_B32, FEATURE_16_BIT},
	[TYPE_B32] = {"b32", 32, false, BANK_32, TYPE_B64},
	[TYPE_B64] = {"b64", 64, false, BANK_64, TYPE_NONE, FEATURE_64_BIT},
	[TYPE_U8] = {"u8", 8, false, BANK_32},
	[TYPE_U16] = {"u16", 16, false, BANK_16, TYPE_U32, FEATURE_16_BIT},
	[TYPE_U32] = {"u32", 32, false, BANK_32, TYPE_U64},
	[TYPE_U64] = {"u64", 64, false, BANK_64, TYPE_NONE, FEATURE_64_BIT},
	[TYPE_S8] = {"s8", 8, true, BANK_32},
	[TYPE_S16] = {"s16", 16, true, BANK_16, TYPE_S32, FEATURE_16_BIT},
	[TYPE_S32] = {"s32", 32, true, BANK_32, TYPE_S64},
	[TYPE_S64] = {"s64", 64, true, BANK_64, TYPE_NONE, FEATURE_64_BIT},
	[TYPE_F32] = {"f32", 32, false, BANK_F32, TYPE_NONE, FEATURE_FP32, 8, 23},
	[TYPE_F64] = {"f64", 64, false, BANK_F64, TYPE_NONE, FEATURE_FP64, 11, 52},
	[TYPE_E4M3] = {"e4m3", 8, false, BANK_32, TYPE_NONE, FEATURE_FP16, 4, 3},
	[TYPE_E5M2] = {"e5m2", 8, false, BANK_32, TYPE_NONE, FEATURE_FP16, 5, 2},
	[TYPE_F16] = {"f16", 16, false, BANK_16, TYPE_NONE, FEATURE_FP16, 5, 10},
	[TYPE_BF16] = {"bf16", 16, false, BANK_16, TYPE_NONE, FEATURE_BF16, 8, 7},
	[TYPE_TF32] = {"tf32", 32, false, BANK_32, TYPE_NONE, FEATURE_BF16, 8, 10},
	[TYPE_E4M3X2] = {"e4m3x2", 16, false, BANK_16, 0, FEATURE_FP16, .element = TYPE_E4M3},
	[TYPE_E5M2X2] = {"e5m2x2", 16, false, BANK_16, 0, FEATURE_FP16, .element = TYPE_E5M2},
	[TYPE_F16X2] = {"f16x2", 32, false, BANK_32, 0, FEATURE_FP16, .element = TYPE_F16},
	[TYPE_BF16X2] = {"bf16x2", 32, false, BANK_32, 0, FEATURE_BF16, .element = TYPE_BF16},
	[TYPE_U16X2] = {"u16x2", 32, false, BANK_32, 0, FEATURE_PACKED, .element = TYPE_U16},
	[TYPE_S16X2] = {"s16x2", 32, false, BANK_32, 0, FEATURE_PACKED, .element = TYPE_S16},
};
/* clang-format on */

const struct register_bank register_banks[BANK_COUNT] = {
	[BANK_PREDICATE] = {"p", TYPE_PRED}, [BANK_16] = {"rs", TYPE_B16},
	[BANK_32] = {"r", TYPE_B32},	     [BANK_64] = {"rd", TYPE_B64},
	[BANK_F32] = {"f", TYPE_F32},	     [BANK_F64] = {"fd", TYPE_F64},
};

uint64_t type_highest(enum scalar type)
{
	return type_mask(type) >> scalar_types[type].is_signed;
}

uint64_t type_lowest(enum scalar type)
{
	return scalar_types[type].is_signed ? ~type_highest(type) : 0;
}

union single_bits {
	uint32_t bits;
	float number;
};

union double_bits {
	uint64_t bits;
	double number;
};

double power_of_two(int exponent)
{
	return (union double_bits){.bits = (uint64_t)(exponent + 1023) << 52}.number;
}

/* This counts the bits that TF32 leaves unused. */
static unsigned int bits_below_exponent(enum scalar type)
{
	return type_bits(type) - 1 - scalar_types[type].exponent_bits;
}

static double small_magnitude(enum scalar type, uint64_t bits)
{
	const unsigned int places = bits_below_exponent(type);
	const uint64_t exponent = bits >> places;
	const uint64_t fraction = bits & low_bits(places);

	if (type == TYPE_E4M3 && bits == INT8_MAX)
		return NAN;
	if (type != TYPE_E4M3 && exponent == low_bits(scalar_types[type].exponent_bits))
		return fraction ? NAN : INFINITY;
	return (double)((uint64_t)(exponent > 0) << places | fraction) *
	       power_of_two(type_least_exponent(type) + (int)larger(exponent, 1) - 1 - (int)places);
}

static uint64_t small_magnitude_bits(enum scalar type, double magnitude)
{
	const unsigned int places = bits_below_exponent(type);
	const int least = type_least_exponent(type);

	if (isinf(magnitude))
		return low_bits(scalar_types[type].exponent_bits) << places;

	const int exponent = magnitude < power_of_two(least) ? least : ilogb(magnitude);

	/* The leading 1 of a normal number adds the last 1 to its exponent. */
	return ((uint64_t)(exponent - least) << places) +
	       (uint64_t)(magnitude * power_of_two((int)places - exponent));
}

double real_from_bits(enum scalar type, uint64_t bits)
{
	if (type == TYPE_F32)
		return (union single_bits){.bits = (uint32_t)bits}.number;
	if (type == TYPE_F64)
		return (union double_bits){.bits = bits}.number;
	return copysign(small_magnitude(type, bits & type_mask(type) >> 1),
			bits >> (type_bits(type) - 1) & 1 ? -1 : 1);
}

uint64_t real_to_bits(enum scalar type, double number)
{
	if (type == TYPE_F32)
		return (union single_bits){.number = (float)number}.bits;
	if (type == TYPE_F64)
		return (union double_bits){.number = number}.bits;
	return (uint64_t)(signbit(number) != 0) << (type_bits(type) - 1) |
	       small_magnitude_bits(type, fabs(number));
}

uint64_t type_number(enum scalar type, int number)
{
	const uint64_t element =
		type_is_real(type) ? real_to_bits(type_element(type), number) : (uint64_t)number;

	return type_in_lane(type, element, 0) | type_in_lane(type, element, type_lanes(type) - 1);
}

bool type_is_nan(enum scalar type, uint64_t bits)
{
	return type_is_float(type) && isnan(real_from_bits(type, bits));
}
