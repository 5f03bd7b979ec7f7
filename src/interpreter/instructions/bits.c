/* Logic, shifts and bit fields. Results are cut to their register's width afterwards. */
#include "interpreter/instructions/forms.h"
#include "interpreter/instructions/integer.h"

static inline uint64_t shifted_right(uint64_t value, uint64_t count, struct ptx_type type)
{
	if (type.kind == KIND_SIGNED)
		return (uint64_t)((int64_t)ptx_extend(value, type) >> LESSER(count, 63));
	return count < 64 ? value >> count : 0;
}

/* A width or a position, which is either clamped to 32 or wraps there. */
static inline uint32_t limited(uint64_t count, modifier_set modifiers)
{
	return (uint32_t)(modifiers & MOD(CLAMP) ? LESSER(count, 32) : count % 32);
}

static inline uint64_t funnel(uint64_t pair, uint64_t count, modifier_set modifiers)
{
	count = limited(count, modifiers);
	return modifiers & MOD(LEFT) ? pair << count >> 32 : pair >> count;
}

static uint64_t extracted(uint64_t value, uint64_t start, uint64_t length, struct ptx_type type)
{
	const uint64_t field = shifted_right(value, start, type) & low_bits(length);

	if (length == 0 || length >= 64)
		return field;
	return ptx_extend(field, (struct ptx_type){type.kind, (uint32_t)length});
}

static uint64_t inserted(uint64_t field, uint64_t base, uint64_t start, uint64_t length)
{
	if (start >= 64)
		return base;
	const uint64_t mask = low_bits(length) << start;
	return (base & ~mask) | (field << start & mask);
}

static uint64_t bit_length(uint64_t value)
{
	return value ? (uint64_t)(64 - __builtin_clzll(value)) : 0;
}

static inline uint64_t swapped(uint64_t value, uint64_t lower, uint32_t distance)
{
	return (value & lower) << distance | (value >> distance & lower);
}

static uint64_t reversed(uint64_t value, uint32_t bits)
{
	value = swapped(value, 0x5555555555555555, 1);
	value = swapped(value, 0x3333333333333333, 2);
	return __builtin_bswap64(swapped(value, 0x0f0f0f0f0f0f0f0f, 4)) >> (64 - bits);
}

static uint64_t top_bit(uint64_t value, const struct ptx_instruction *in)
{
	const uint64_t length =
		bit_length(is_negative(value, in->type) ? ~ptx_extend(value, in->type) : value);

	return length && in->modifiers & MOD(SHIFTAMT) ? in->type.bits - length : length - 1;
}

static uint64_t permuted(uint64_t pair, uint64_t selectors)
{
	uint64_t result = 0;

	for (uint32_t i = 0; i < 4; i++, selectors >>= 4) {
		const uint64_t byte = pair >> 8 * (selectors & 7) & 0xff;

		result |= (selectors & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
	}
	return result;
}

/* Takes each bit from `set` where `chooser` has a one, and else from `clear`. */
static inline uint64_t merged(uint64_t chooser, uint64_t set, uint64_t clear)
{
	return clear ^ (chooser & (set ^ clear));
}

/* By the low four rows of the truth table. */
static inline uint64_t looked_up(uint64_t b, uint64_t c, uint64_t rows)
{
	return merged(b, merged(c, -(rows >> 3 & 1), -(rows >> 2 & 1)),
		      merged(c, -(rows >> 1 & 1), -(rows & 1)));
}

static uint64_t nth_set_bit(uint64_t mask, uint64_t base, int64_t offset)
{
	const uint64_t step = offset < 0 ? UINT64_MAX : 1;
	int64_t left = offset < 0 ? -offset : offset;

	if (offset == 0)
		return base < 32 && mask >> base & 1 ? base : UINT64_MAX;
	for (uint64_t at = base; at < 32; at += step)
		if (mask >> at & 1 && --left == 0)
			return at;
	return UINT64_MAX;
}

/* clang-format off */
LANEWISE(bit_and, a & b)
LANEWISE(bit_or, a | b)
LANEWISE(bit_xor, a ^ b)
LANEWISE(bit_not, ~a)
LANEWISE(logic3, merged(a, looked_up(b, c, d >> 4), looked_up(b, c, d)))
LANEWISE(shift_left, b < 64 ? a << b : 0)
LANEWISE(shift_right, b < 64 ? a >> b : 0)
LANEWISE(shift_right_signed, shifted_right(a, b, type))
LANEWISE(shift_pair, funnel(b << 32 | a, c, in->modifiers))
LANEWISE(permute, permuted(b << 32 | a, c))
LANEWISE(extract, extracted(a, b & 0xff, c & 0xff, type))
LANEWISE(insert, inserted(a, b, c & 0xff, d & 0xff))
LANEWISE(count_ones, (uint64_t)__builtin_popcountll(a))
LANEWISE(count_zeros, type.bits - bit_length(a))
LANEWISE(reverse, reversed(a, type.bits))
LANEWISE(find_top, top_bit(a, in))
LANEWISE(is_zero, a == 0)
LANEWISE(permute_by_mode, permuted(b << 32 | a, in->variant >> c % 4 * 16))
LANEWISE(extend_field, field_of(a, 0, limited(b, in->modifiers), type))
LANEWISE(make_mask, low_bits(limited(b, in->modifiers)) << limited(a, in->modifiers))
LANEWISE(find_nth, nth_set_bit(a, b, (int32_t)c))

#define LIMITS (MOD(WRAP) | MOD(CLAMP))

const struct ptx_form bit_forms[] = {
	{"and", ANY_BITS | PRED, "dss", bit_and},
	{"or", ANY_BITS | PRED, "dss", bit_or},
	{"xor", ANY_BITS | PRED, "dss", bit_xor},
	{"not", ANY_BITS | PRED, "ds", bit_not},
	{"lop3", B32, "dsssi", logic3},
	{"shl", ANY_BITS, "dsu", shift_left},
	{"shr", ANY_BITS | ANY_UNSIGNED, "dsu", shift_right},
	{"shr", ANY_SIGNED, "dsu", shift_right_signed},
	{"shf", B32, "dssu", shift_pair, .one_of = MOD(LEFT) | MOD(RIGHT), .other_of = LIMITS},
	{"prmt", B32, "dsss", permute_by_mode, .needs = MOD(PERMUTATION)},
	{"prmt", B32, "dsss", permute},
	{"bfe", LONG_INTEGERS, "dsuu", extract},
	{"bfi", B32 | B64, "dssuu", insert},
	{"popc", B32 | B64, "ns", count_ones},
	{"clz", B32 | B64, "ns", count_zeros},
	{"brev", B32 | B64, "ds", reverse},
	{"bfind", LONG_INTEGERS, "ns", find_top, .allows = MOD(SHIFTAMT)},
	{"cnot", ANY_BITS, "ds", is_zero},
	{"fns", B32, "dsss", find_nth, .since = {30, 60}},
	{"szext", U32 | S32, "dsu", extend_field, .one_of = LIMITS, .since = {70, 76}},
	{"bmsk", B32, "duu", make_mask, .one_of = LIMITS, .since = {70, 76}},
	{NULL},
};
/* clang-format on */
