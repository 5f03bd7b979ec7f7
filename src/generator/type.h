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
	TYPE_E4M3, TYPE_E5M2, TYPE_F16, TYPE_BF16, TYPE_TF32,
	TYPE_E4M3X2, TYPE_E5M2X2, TYPE_F16X2, TYPE_BF16X2, TYPE_U16X2, TYPE_S16X2,
	TYPE_COUNT
};
/* clang-format on */

struct scalar_type {
	const char *name;
	unsigned int bits;
	bool is_signed;
	enum bank bank; /* bytes are kept, extended, in 32-bit registers */
	enum scalar doubled;
	unsigned int features;	    /* what a program needs to use it */
	unsigned int exponent_bits; /* of a float; 0 for a pair too */
	unsigned int fraction_bits;
	enum scalar element; /* what each lane of a pair holds */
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

/* The floats that have registers of their own. */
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

/* The smaller floats and the pairs, which PTX keeps in the registers of integers. */
static inline bool type_is_packed(enum scalar type)
{
	return type > TYPE_F64;
}

/* A type that is no pair is its own element, and has one lane. */
static inline enum scalar type_element(enum scalar type)
{
	return scalar_types[type].element ? scalar_types[type].element : type;
}

static inline unsigned int type_lanes(enum scalar type)
{
	return scalar_types[type].element ? 2 : 1;
}

/* A lane of the value, extended. Lane 0 has the low bits. */
static inline uint64_t type_lane(enum scalar type, uint64_t value, unsigned int lane)
{
	return type_extend(type_element(type), value >> lane * type_bits(type_element(type)));
}

/* The element at its place, with zeros in the other lane. */
static inline uint64_t type_in_lane(enum scalar type, uint64_t element, unsigned int lane)
{
	return (element & type_mask(type_element(type))) << lane * type_bits(type_element(type));
}

/* Whether its lanes are floats of any size. */
static inline bool type_is_real(enum scalar type)
{
	return scalar_types[type_element(type)].exponent_bits > 0;
}

/* That of a float's smallest normal number. */
static inline int type_least_exponent(enum scalar type)
{
	return 2 - (1 << scalar_types[type].exponent_bits) / 2;
}

/* For integer types, extended. */
uint64_t type_lowest(enum scalar type);
uint64_t type_highest(enum scalar type);

/*
 * Between a float type's bits and its number. Narrowing to FP32 rounds as the host is set to. A
 * smaller type must hold the number exactly, and takes no NaN.
 */
double real_from_bits(enum scalar type, uint64_t bits);
uint64_t real_to_bits(enum scalar type, double number);

/* A small whole number, in each lane of any type. */
uint64_t type_number(enum scalar type, int number);

/* For the exponent of a normal double. */
double power_of_two(int exponent);

/* False for every type but FP32 and FP64. */
bool type_is_nan(enum scalar type, uint64_t bits);

#endif
