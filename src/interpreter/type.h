/* The types of PTX. */
#ifndef INTERPRETER_TYPE_H
#define INTERPRETER_TYPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum ptx_type_kind { KIND_NONE, KIND_PREDICATE, KIND_BITS, KIND_UNSIGNED, KIND_SIGNED, KIND_FLOAT };

/* clang-format off */
enum ptx_type_set {
	UNTYPED = 1 << 0, PRED = 1 << 1,
	B8 = 1 << 2, B16 = 1 << 3, B32 = 1 << 4, B64 = 1 << 5,
	U8 = 1 << 6, U16 = 1 << 7, U32 = 1 << 8, U64 = 1 << 9,
	S8 = 1 << 10, S16 = 1 << 11, S32 = 1 << 12, S64 = 1 << 13,
	F16 = 1 << 14, F32 = 1 << 15, F64 = 1 << 16,
	BF16 = 1 << 17, TF32 = 1 << 18, E4M3 = 1 << 19, E5M2 = 1 << 20,
	U16X2 = 1 << 21, S16X2 = 1 << 22, F16X2 = 1 << 23, BF16X2 = 1 << 24,
	E4M3X2 = 1 << 25, E5M2X2 = 1 << 26,

	BYTES = B8 | U8 | S8,
	ANY_BITS = B16 | B32 | B64,
	ANY_UNSIGNED = U16 | U32 | U64,
	ANY_SIGNED = S16 | S32 | S64,
	ANY_INTEGER = ANY_UNSIGNED | ANY_SIGNED,
	LONG_INTEGERS = U32 | U64 | S32 | S64,
	ANY_FLOAT = F32 | F64,
	VALUES = ANY_BITS | ANY_INTEGER | ANY_FLOAT,
	HALVES = F16 | F16X2,
	BFLOATS = BF16 | BF16X2,
	QUARTER_PAIRS = E4M3X2 | E5M2X2,
	PAIRS = U16X2 | S16X2 | F16X2 | BF16X2 | QUARTER_PAIRS,
	/* The others only say how an instruction reads a register of bits. */
	DECLARABLE = PRED | BYTES | VALUES | HALVES,
};
/* clang-format on */

struct ptx_type {
	enum ptx_type_kind kind;
	uint32_t bits; /* of a pair: both together */
	uint32_t id;   /* one member of enum ptx_type_set; 0 if the PTX did not name the type */
};

struct ptx_type_name {
	const char *text;
	struct ptx_type type;
};

/* Every type, for the numbers 0, 1, ... until NULL. */
const struct ptx_type_name *ptx_type_name(size_t number);

/* Sign-extends a value of a signed type; the bits above its width must be zero. */
static inline uint64_t ptx_extend(uint64_t value, struct ptx_type type)
{
	const uint64_t sign = (uint64_t)(type.kind == KIND_SIGNED) << ((type.bits - 1) & 63);

	return (value ^ sign) - sign;
}

#endif
