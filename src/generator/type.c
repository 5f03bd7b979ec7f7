/* Tables of PTX's types {name, bits, signed, register bank, type twice as wide} and registers. */
#include "generator/type.h"

#include <math.h>

const struct scalar_type scalar_types[TYPE_COUNT] = {
	[TYPE_NONE] = {"", 0, false, BANK_32},
	[TYPE_PRED] = {"pred", 1, false, BANK_PREDICATE},
	[TYPE_B16] = {"b16", 16, false, BANK_16, TYPE_B32},
	[TYPE_B32] = {"b32", 32, false, BANK_32, TYPE_B64},
	[TYPE_B64] = {"b64", 64, false, BANK_64},
	[TYPE_U8] = {"u8", 8, false, BANK_32},
	[TYPE_U16] = {"u16", 16, false, BANK_16, TYPE_U32},
	[TYPE_U32] = {"u32", 32, false, BANK_32, TYPE_U64},
	[TYPE_U64] = {"u64", 64, false, BANK_64},
	[TYPE_S8] = {"s8", 8, true, BANK_32},
	[TYPE_S16] = {"s16", 16, true, BANK_16, TYPE_S32},
	[TYPE_S32] = {"s32", 32, true, BANK_32, TYPE_S64},
	[TYPE_S64] = {"s64", 64, true, BANK_64},
	[TYPE_F32] = {"f32", 32, false, BANK_F32},
	[TYPE_F64] = {"f64", 64, false, BANK_F64},
};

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

double real_from_bits(enum scalar type, uint64_t bits)
{
	if (type == TYPE_F32)
		return (union single_bits){.bits = (uint32_t)bits}.number;
	return (union double_bits){.bits = bits}.number;
}

uint64_t real_to_bits(enum scalar type, double number)
{
	if (type == TYPE_F32)
		return (union single_bits){.number = (float)number}.bits;
	return (union double_bits){.number = number}.bits;
}

bool type_is_nan(enum scalar type, uint64_t bits)
{
	return type_is_float(type) && isnan(real_from_bits(type, bits));
}
