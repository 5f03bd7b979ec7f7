/* PTX's scalar types, and the banks of registers that hold them. */
#ifndef GENERATOR_TYPE_H
#define GENERATOR_TYPE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/number.h"

enum bank { BANK_PREDICATE, BANK_16, BANK_32, BANK_64, BANK_F32, BANK_F64, BANK_COUNT };

/* clang-format off */
enum scalar {
	TYPE_NONE, TYPE_PRED,
	TYPE_B16, TYPE_B32, TYPE_B64,
	TYPE_U8, TYPE_U16, TYPE_U32, TYPE_U64,
	TYPE_S8, TYPE_S16, TYPE_S32, TYPE_S64,
	TYPE_F32, TYPE_F64,
	TYPE_COUNT
};
/* clang-format on */

struct scalar_type {
	const char *name;
	unsigned int bits;
	bool is_signed;
	enum bank bank; /* bytes are kept, extended, in 32-bit registers */
	enum scalar doubled;
};

struct register_bank {
	const char *prefix;
	enum scalar type;
};

extern const struct scalar_type scalar_types[TYPE_COUNT];
extern const struct register_bank register_banks[BANK_COUNT];

static inline unsigned int type_bits(enum scalar type)
{
	return scalar_types[type].bits;
}

static inline uint64_t type_mask(enum scalar type)
{
	return low_bits(type_bits(type));
}

static inline bool type_is_float(enum scalar type)
{
	return type == TYPE_F32 || type == TYPE_F64;
}

/* The value's low bits, extended to 64 by the type's sign. */
static inline uint64_t type_extend(enum scalar type, uint64_t value)
{
	const uint64_t mask = type_mask(type);
	const bool negative = scalar_types[type].is_signed && (value & (mask ^ mask >> 1));

	return negative ? value | ~mask : value & mask;
}

/* For integer types, extended. */
uint64_t type_lowest(enum scalar type);
uint64_t type_highest(enum scalar type);

/* Between a float type's bits and its number. Narrowing rounds as the host is set to. */
double real_from_bits(enum scalar type, uint64_t bits);
uint64_t real_to_bits(enum scalar type, double number);

/* False for every type but the floats. */
bool type_is_nan(enum scalar type, uint64_t bits);

#endif
