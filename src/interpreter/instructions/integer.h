/* Integers as their type reads them. */
#ifndef INTERPRETER_INSTRUCTIONS_INTEGER_H
#define INTERPRETER_INSTRUCTIONS_INTEGER_H

#include "interpreter/execute/warp.h"

__extension__ typedef __int128 wide_int;
__extension__ typedef unsigned __int128 wide_uint;

static inline wide_int widen(uint64_t value, struct ptx_type type)
{
	return type.kind == KIND_SIGNED ? (wide_int)(int64_t)ptx_extend(value, type)
					: (wide_int)value;
}

/* Flipping the sign bit orders signed values like unsigned ones. */
static inline bool below(uint64_t a, uint64_t b, struct ptx_type type)
{
	const uint64_t sign = (uint64_t)(type.kind == KIND_SIGNED) << (type.bits - 1);

	return (a ^ sign) < (b ^ sign);
}

static inline bool is_negative(uint64_t value, struct ptx_type type)
{
	return type.kind == KIND_SIGNED && value >> (type.bits - 1) & 1;
}

/* The field of that many bits at `start`, extended as the type's kind asks. */
static inline uint64_t field_of(uint64_t value, uint32_t start, uint32_t bits, struct ptx_type type)
{
	return ptx_extend(value >> start & low_bits(bits), (struct ptx_type){type.kind, bits});
}

/* What an atom, red or redux makes of the old value and its operands. */
uint64_t integer_combine(const struct ptx_instruction *in, uint64_t old, uint64_t b, uint64_t c);

#endif
