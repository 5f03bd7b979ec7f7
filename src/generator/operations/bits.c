/* Logic, shift and bit-field instructions for random test programs, each with its CPU result. */
#include "base/number.h"
#include "generator/operation.h"

enum funnel_mode { FUNNEL_WRAP, FUNNEL_CLAMP };
static const char *const funnel_modes[] = {"wrap", "clamp", NULL};
static const char *const find_modes[] = {"", "shiftamt", NULL};
static const char *const permute_modes[] = {"f4e", "b4e", "rc8", "ecl", "ecr", "rc16", NULL};

FORMULA(bit_and, in->a & in->b)
FORMULA(bit_or, in->a | in->b)
FORMULA(bit_xor, in->a ^ in->b)
FORMULA(bit_not, ~in->a)
FORMULA(is_zero, in->a == 0)

static uint64_t truth_table(struct evaluation *in)
{
	uint64_t result = 0;

	for (unsigned int line = 0; line < 8; line++)
		if (in->d >> line & 1)
			result |= (line & 4 ? in->a : ~in->a) & (line & 2 ? in->b : ~in->b) &
				  (line & 1 ? in->c : ~in->c);
	return result;
}

static uint64_t shift_left(struct evaluation *in)
{
	const uint64_t count = smaller(in->b, type_bits(in->type));

	return count == 64 ? 0 : in->a << count;
}

static uint64_t shifted_right(enum scalar type, uint64_t value, uint64_t count)
{
	const uint64_t fill = is_less(type, value, 0) ? UINT64_MAX : 0;

	return count >= 64 ? fill : ((value ^ fill) >> count) ^ fill;
}

FORMULA(shift_right, shifted_right(in->type, in->a, in->b))

static uint64_t funnel_count(const struct evaluation *in)
{
	return in->mode == FUNNEL_CLAMP ? smaller(in->c, 32) : in->c % 32;
}

FORMULA(pack, in->b << type_bits(in->type) | in->a)
FORMULA(funnel_left, pack(in) << funnel_count(in) >> 32)
FORMULA(funnel_right, pack(in) >> funnel_count(in))
FORMULA(low_half, in->a)
FORMULA(high_half, in->a >> type_bits(in->type))
FORMULA(population, count_bits(in->a))

static uint64_t significant_bits(uint64_t value)
{
	return value ? 64 - (uint64_t)__builtin_clzll(value) : 0;
}

FORMULA(leading_zeros, type_bits(in->type) - significant_bits(in->a))

static uint64_t find_top_bit(struct evaluation *in)
{
	const uint64_t length = significant_bits(is_less(in->type, in->a, 0) ? ~in->a : in->a);

	return in->mode && length ? type_bits(in->type) - length : length - 1;
}

static uint64_t reverse(struct evaluation *in)
{
	uint64_t result = 0;

	for (unsigned int bit = 0; bit < type_bits(in->type); bit++)
		result = result << 1 | (in->a >> bit & 1);
	return result;
}

/* The PTX ISA both masks positions and lengths to 8 bits and restricts them to that range. */
static uint64_t extract_field(struct evaluation *in)
{
	if ((in->b | in->c) > UINT8_MAX)
		return unspecified(in);

	const uint64_t field = shifted_right(in->type, in->a, in->b);
	const uint64_t mask = low_bits(in->c);
	const bool negative = scalar_types[in->type].is_signed && (field & (mask ^ mask >> 1));

	return negative ? field | ~mask : field & mask;
}

static uint64_t insert_field(struct evaluation *in)
{
	if ((in->c | in->d) > UINT8_MAX)
		return unspecified(in);
	if (in->c >= type_bits(in->type))
		return in->b;

	const uint64_t mask = low_bits(in->d) << in->c;

	return (in->a << in->c & mask) | (in->b & ~mask);
}

static uint64_t select_bytes(uint64_t bytes, uint64_t selectors)
{
	uint64_t result = 0;

	for (unsigned int place = 0; place < 4; place++, selectors >>= 4) {
		const uint64_t byte = bytes >> 8 * (selectors & 7) & UINT8_MAX;

		result |= (selectors & 8 ? (byte >> 7) * UINT8_MAX : byte) << 8 * place;
	}
	return result;
}

FORMULA(permute, select_bytes(pack(in), in->c))

static uint64_t permute_by_mode(struct evaluation *in)
{
	static const uint16_t selectors[][4] = {
		{0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
		{0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
		{0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232},
	};

	return select_bytes(pack(in), selectors[in->mode][in->c % 4]);
}

enum { LOGICAL = BITS | ONLY(PRED), HALVES = ONLY(B16) | ONLY(B32) };

/* Opcode, operands, function, types, weight, flags, features. operation.h explains the letters. */
/* clang-format off */
const struct operation bit_operations[] = {
	{"and.T", "TTT", bit_and, LOGICAL, 22, OP_LOW_BITS},
	{"or.T", "TTT", bit_or, LOGICAL, 16, OP_LOW_BITS},
	{"xor.T", "TTT", bit_xor, LOGICAL, 16, OP_LOW_BITS},
	{"not.T", "TT", bit_not, LOGICAL, 10, OP_LOW_BITS},
	{"cnot.T", "TT", is_zero, BITS, 5},
	{"lop3.T", "TTTTl", truth_table, ONLY(B32), 8},
	{"shl.T", "TTN", shift_left, BITS, 16, OP_LOW_BITS},
	{"shr.T", "TTN", shift_right, INTEGERS, 20},
	{"shf.l.M.T", "TTTN", funnel_left, ONLY(B32), 5, .modes = funnel_modes},
	{"shf.r.M.T", "TTTN", funnel_right, ONLY(B32), 5, .modes = funnel_modes},
	{"popc.T", "IT", population, BITS_32_64, 4},
	{"clz.T", "IT", leading_zeros, BITS_32_64, 4},
	{"bfind.M.T", "IT", find_top_bit, INTEGERS_32_64, 4, .modes = find_modes},
	{"brev.T", "TT", reverse, BITS_32_64, 4},
	{"bfe.T", "TTBB", extract_field, INTEGERS_32_64, 8},
	{"bfi.T", "TTTBB", insert_field, BITS_32_64, 8},
	{"prmt.T", "TTTY", permute, ONLY(B32), 8},
	{"prmt.T.M", "TTTN", permute_by_mode, ONLY(B32), 2, .modes = permute_modes},
	{"pack.T", "WTT", pack, HALVES, 6, OP_PACKS, FEATURE_CONVERSIONS,
	 .ptx = "mov.W $0, {$1, $2}"},
	{"unpack.lo.T", "TW", low_half, HALVES, 3, OP_TRUNCATES | OP_UNPACKS, FEATURE_CONVERSIONS,
	 .ptx = "mov.W {$0, %spare_T}, $1"},
	{"unpack.hi.T", "TW", high_half, HALVES, 5, OP_TRUNCATES | OP_UNPACKS, FEATURE_CONVERSIONS,
	 .ptx = "mov.W {%spare_T, $0}, $1"},
	{0},
};
/* clang-format on */
