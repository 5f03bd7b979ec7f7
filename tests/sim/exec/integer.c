/* Integer and bit instructions. Results are cut to their register's width afterwards. */
#include "warp.h"

__extension__ typedef __int128 wide_int;
__extension__ typedef unsigned __int128 wide_uint;

static inline wide_int widen(uint64_t value, struct type type)
{
	return type.kind == KIND_SIGNED ? (wide_int)(int64_t)extend(value, type) : (wide_int)value;
}

/* Flipping the sign bit orders signed values like unsigned ones. */
static inline bool below(uint64_t a, uint64_t b, struct type type)
{
	const uint64_t sign = (uint64_t)(type.kind == KIND_SIGNED) << (type.bits - 1);

	return (a ^ sign) < (b ^ sign);
}

static inline bool negative(uint64_t value, struct type type)
{
	return type.kind == KIND_SIGNED && value >> (type.bits - 1) & 1;
}

static inline uint64_t high_product(uint64_t a, uint64_t b, struct type type)
{
	return (uint64_t)((wide_uint)widen(a, type) * (wide_uint)widen(b, type) >> type.bits);
}

static inline uint64_t shifted_right(uint64_t value, uint64_t count, struct type type)
{
	if (type.kind == KIND_SIGNED)
		return (uint64_t)((int64_t)extend(value, type) >> LESSER(count, 63));
	return count < 64 ? value >> count : 0;
}

static inline uint64_t funnel(uint64_t pair, uint64_t count, uint64_t modifiers)
{
	count = modifiers & MOD(CLAMP) ? LESSER(count, 32) : count % 32;
	return modifiers & MOD(LEFT) ? pair << count >> 32 : pair >> count;
}

static uint64_t extracted(uint64_t value, uint64_t start, uint64_t length, struct type type)
{
	const uint64_t field = shifted_right(value, start, type) & low_bits(length);

	if (length == 0 || length >= 64)
		return field;
	return extend(field, (struct type){type.kind, (uint32_t)length});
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

static uint64_t reversed(uint64_t value, uint32_t bits)
{
	uint64_t result = 0;

	for (uint32_t i = 0; i < bits; i++)
		result = result << 1 | (value >> i & 1);
	return result;
}

static uint64_t top_bit(uint64_t value, const struct instruction *in)
{
	const uint64_t length =
		bit_length(negative(value, in->type) ? ~extend(value, in->type) : value);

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

static uint64_t looked_up(uint64_t a, uint64_t b, uint64_t c, uint64_t truth_table)
{
	uint64_t result = 0;

	for (uint32_t row = 0; row < 8; row++)
		if (truth_table >> row & 1)
			result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
	return result;
}

static inline uint64_t joined(uint64_t a, uint64_t b, uint64_t c, uint64_t d,
			      const struct instruction *in)
{
	const uint32_t bits = in->type.bits / in->input_count;

	return a | b << bits | (in->input_count == 4 ? (c | d << bits) << 2 * bits : 0);
}

/* clang-format off */
LANEWISE(move, a)
LANEWISE(join, joined(a, b, c, d, in))
LANEWISE(choose, b ^ ((a ^ b) & -c))
LANEWISE(add, a + b)
LANEWISE(subtract, a - b)
LANEWISE(multiply, a * b)
LANEWISE(multiply_high, high_product(a, b, type))
LANEWISE(multiply_wide, extend(a, type) * extend(b, type))
LANEWISE(multiply_add, a * b + c)
LANEWISE(multiply_add_high, high_product(a, b, type) + c)
LANEWISE(multiply_add_wide, extend(a, type) * extend(b, type) + c)
LANEWISE(divide, b ? (uint64_t)(widen(a, type) / widen(b, type)) : UINT64_MAX)
LANEWISE(modulo, b ? (uint64_t)(widen(a, type) % widen(b, type)) : UINT64_MAX)
LANEWISE(minimum, below(a, b, type) ? a : b)
LANEWISE(maximum, below(a, b, type) ? b : a)
LANEWISE(negate, -a)
LANEWISE(absolute, negative(a, type) ? -a : a)
LANEWISE(bit_and, a & b)
LANEWISE(bit_or, a | b)
LANEWISE(bit_xor, a ^ b)
LANEWISE(bit_not, ~a)
LANEWISE(logic3, looked_up(a, b, c, d))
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
LANEWISE(compare, comparison(in, a == b ? EQUAL : below(a, b, type) ? LESS : MORE, c))

static void split(struct warp *warp, const struct instruction *in, uint32_t lanes)
{
	const uint32_t bits = in->type.bits / in->output_count;
	const uint64_t *whole = warp_read(warp, in->inputs[0]);
	uint64_t part[LANES];

	for (uint32_t i = 0; i < in->output_count; i++) {
		for (size_t lane = 0; lane < LANES; lane++)
			part[lane] = whole[lane] >> i * bits;
		warp_write(warp, in, i, part, lanes);
	}
}

#define NARROW (INTEGERS & ~(U64 | S64))
#define ORDER (MOD(COMPARE) | MOD(LO) | MOD(HI))

const struct form integer_forms[] = {
	{"mov", VALUES | PRED, "dm", move},
	{"mov", BITS, "dE", join, .needs = MOD(PACK)},
	{"mov", BITS, "es", .execute = split, .needs = MOD(UNPACK)},
	{"selp", VALUES, "dssp", choose},
	{"add", INTEGERS, "dss", add},
	{"sub", INTEGERS, "dss", subtract},
	{"mul", INTEGERS, "dss", multiply, .needs = MOD(LO)},
	{"mul", INTEGERS, "dss", multiply_high, .needs = MOD(HI)},
	{"mul", NARROW, "wss", multiply_wide, .needs = MOD(WIDE)},
	{"mad", INTEGERS, "dsss", multiply_add, .needs = MOD(LO)},
	{"mad", INTEGERS, "dsss", multiply_add_high, .needs = MOD(HI)},
	{"mad", NARROW, "wssW", multiply_add_wide, .needs = MOD(WIDE)},
	{"div", INTEGERS, "dss", divide},
	{"rem", INTEGERS, "dss", modulo},
	{"min", INTEGERS, "dss", minimum},
	{"max", INTEGERS, "dss", maximum},
	{"neg", SIGNED, "ds", negate},
	{"abs", SIGNED, "ds", absolute},
	{"and", BITS | PRED, "dss", bit_and},
	{"or", BITS | PRED, "dss", bit_or},
	{"xor", BITS | PRED, "dss", bit_xor},
	{"not", BITS | PRED, "ds", bit_not},
	{"lop3", B32, "dssss", logic3},
	{"shl", BITS, "dsu", shift_left},
	{"shr", BITS | UNSIGNED, "dsu", shift_right},
	{"shr", SIGNED, "dsu", shift_right_signed},
	{"shf", B32, "dssu", shift_pair, .needs = MOD(LEFT), .one_of = MOD(WRAP) | MOD(CLAMP)},
	{"shf", B32, "dssu", shift_pair, .needs = MOD(RIGHT), .one_of = MOD(WRAP) | MOD(CLAMP)},
	{"prmt", B32, "dsss", permute},
	{"bfe", LONG_INTEGERS, "dsuu", extract},
	{"bfi", B32 | B64, "dssuu", insert},
	{"popc", B32 | B64, "ns", count_ones},
	{"clz", B32 | B64, "ns", count_zeros},
	{"brev", B32 | B64, "ds", reverse},
	{"bfind", LONG_INTEGERS, "ns", find_top, .allows = MOD(SHIFTAMT)},
	{"setp", BITS | INTEGERS, "Pss", compare, .one_of = ORDER},
	{"setp", BITS | INTEGERS, "Pssp", compare, .one_of = ORDER, .needs = MOD(AND)},
	{"setp", BITS | INTEGERS, "Pssp", compare, .one_of = ORDER, .needs = MOD(OR)},
	{"setp", BITS | INTEGERS, "Pssp", compare, .one_of = ORDER, .needs = MOD(XOR)},
	{NULL},
};
/* clang-format on */
