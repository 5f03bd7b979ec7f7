/* Integer arithmetic. Results are cut to their register's width afterwards. */
#include "interpreter/instructions/integer.h"
#include "interpreter/instructions/forms.h"

static inline uint64_t high_product(uint64_t a, uint64_t b, struct ptx_type type)
{
	return (uint64_t)((wide_uint)widen(a, type) * (wide_uint)widen(b, type) >> type.bits);
}

static inline uint64_t product24(uint64_t a, uint64_t b, const struct ptx_instruction *in)
{
	const uint64_t product = field_of(a, 0, 24, in->type) * field_of(b, 0, 24, in->type);

	return in->modifiers & MOD(HI) ? product >> 16 : product;
}

/* Of two signed 32-bit values. */
static inline uint64_t saturated_sum(uint64_t a, int64_t sign, uint64_t b)
{
	const int64_t sum = (int32_t)a + sign * (int32_t)b;

	return (uint64_t)GREATER(LESSER(sum, INT32_MAX), INT32_MIN);
}

/* Four bytes by four, or two half-words by the low or the high two. */
static uint64_t dot_product(uint64_t a, uint64_t b, uint32_t count,
			    const struct ptx_instruction *in)
{
	const uint32_t bits = 32 / count, first = in->modifiers & MOD(HI) ? 16 : 0;
	uint64_t sum = 0;

	for (uint32_t i = 0; i < count; i++)
		sum += field_of(a, i * bits, bits, in->type) *
		       field_of(b, first + i * 8, 8, in->source_type);
	return sum;
}

/* Of each half of a pair, or with .relu. */
static uint64_t extremes(uint64_t a, uint64_t b, bool greater, const struct ptx_instruction *in)
{
	const uint32_t bits = in->type.id & PAIRS ? 16 : 32;
	uint64_t result = 0;

	for (uint32_t at = 0; at < 32; at += bits) {
		const int64_t x = (int64_t)field_of(a, at, bits, in->type);
		const int64_t y = (int64_t)field_of(b, at, bits, in->type);
		const int64_t chosen = (x > y) == greater ? x : y;

		if (chosen > 0 || !(in->modifiers & MOD(RELU)))
			result |= ((uint64_t)chosen & low_bits(bits)) << at;
	}
	return result;
}

/* The carry flag is a register: the last input of a form with a "k", and output 1 after .cc. */
static void chain(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes,
		  bool subtracts)
{
	const bool multiplies = in->modifiers & (MOD(LO) | MOD(HI));
	const uint32_t terms = multiplies ? 3 : 2;
	const uint64_t *a = warp_read(warp, in->inputs[0]), *b = warp_read(warp, in->inputs[1]);
	const uint64_t *last = warp_read(warp, in->inputs[terms - 1]);
	const uint64_t *flag = warp_read(warp, in->inputs[terms]);
	uint64_t result[LANES], carry[LANES];

	for (size_t i = 0; i < LANES; i++) {
		uint64_t first = multiplies ? a[i] * b[i] : a[i];

		if (in->modifiers & MOD(HI))
			first = high_product(a[i], b[i], in->type);
		first &= low_bits(in->type.bits);
		const wide_uint second =
			(wide_uint)last[i] + (in->input_count > terms ? flag[i] : 0);
		const wide_uint sum = subtracts ? first - second : first + second;
		result[i] = (uint64_t)sum;
		carry[i] = (uint64_t)(sum >> in->type.bits) & 1;
	}
	warp_write(warp, in, 0, result, lanes);
	if (in->output_count > 1)
		warp_write(warp, in, 1, carry, lanes);
}

static void add_in_chain(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	chain(warp, in, lanes, false);
}

static void subtract_in_chain(struct ptx_warp *warp, const struct ptx_instruction *in,
			      uint32_t lanes)
{
	chain(warp, in, lanes, true);
}

uint64_t integer_combine(const struct ptx_instruction *in, uint64_t old, uint64_t b, uint64_t c)
{
	const modifier_set how = in->modifiers;

	if (how & (MOD(MIN) | MOD(MAX)))
		return below(old, b, in->type) == !(how & MOD(MAX)) ? old : b;
	if (how & LOGIC)
		return how & MOD(AND) ? old & b : how & MOD(OR) ? old | b : old ^ b;
	if (how & MOD(INC))
		return old >= b ? 0 : old + 1;
	if (how & MOD(DEC))
		return old == 0 || old > b ? b : old - 1;
	if (how & MOD(CAS))
		return old == b ? c : old;
	return how & MOD(EXCH) ? b : old + b;
}

/* clang-format off */
LANEWISE(add, a + b)
LANEWISE(subtract, a - b)
LANEWISE(multiply, a * b)
LANEWISE(multiply_high, high_product(a, b, type))
LANEWISE(multiply_wide, ptx_extend(a, type) * ptx_extend(b, type))
LANEWISE(multiply_add, a * b + c)
LANEWISE(multiply_add_high, high_product(a, b, type) + c)
LANEWISE(multiply_add_wide, ptx_extend(a, type) * ptx_extend(b, type) + c)
LANEWISE(divide, b ? (uint64_t)(widen(a, type) / widen(b, type)) : UINT64_MAX)
LANEWISE(modulo, b ? (uint64_t)(widen(a, type) % widen(b, type)) : UINT64_MAX)
LANEWISE(minimum, below(a, b, type) ? a : b)
LANEWISE(maximum, below(a, b, type) ? b : a)
LANEWISE(negate, -a)
LANEWISE(absolute, is_negative(a, type) ? -a : a)
LANEWISE(add_saturated, saturated_sum(a, 1, b))
LANEWISE(subtract_saturated, saturated_sum(a, -1, b))
LANEWISE(multiply_add_saturated, saturated_sum(high_product(a, b, type), 1, c))
LANEWISE(multiply24, product24(a, b, in))
LANEWISE(multiply_add24, product24(a, b, in) + c)
LANEWISE(multiply_add24_saturated, saturated_sum(product24(a, b, in), 1, c))
LANEWISE(add_difference, (below(a, b, type) ? b - a : a - b) + c)
LANEWISE(dot4, dot_product(a, b, 4, in) + c)
LANEWISE(dot2, dot_product(a, b, 2, in) + c)
LANEWISE(add_pairs, ((a + b) & 0xffff) | ((a >> 16) + (b >> 16)) << 16)
LANEWISE(minima, extremes(a, b, false, in))
LANEWISE(maxima, extremes(a, b, true, in))

#define NARROW (ANY_INTEGER & ~(U64 | S64))
#define WORDS (U32 | S32)
#define EITHER_HALF (MOD(LO) | MOD(HI))

const struct ptx_form integer_forms[] = {
	{"add", ANY_INTEGER, "dss", add},
	{"sub", ANY_INTEGER, "dss", subtract},
	{"mul", ANY_INTEGER, "dss", multiply, .needs = MOD(LO)},
	{"mul", ANY_INTEGER, "dss", multiply_high, .needs = MOD(HI)},
	{"mul", NARROW, "wss", multiply_wide, .needs = MOD(WIDE)},
	{"mad", ANY_INTEGER, "dsss", multiply_add, .needs = MOD(LO)},
	{"mad", ANY_INTEGER, "dsss", multiply_add_high, .needs = MOD(HI)},
	{"mad", NARROW, "wssW", multiply_add_wide, .needs = MOD(WIDE)},
	{"div", ANY_INTEGER, "dss", divide},
	{"rem", ANY_INTEGER, "dss", modulo},
	{"min", ANY_INTEGER, "dss", minimum},
	{"max", ANY_INTEGER, "dss", maximum},
	{"neg", ANY_SIGNED, "ds", negate},
	{"abs", ANY_SIGNED, "ds", absolute},
	{"add", S32, "dss", add_saturated, .needs = MOD(SAT)},
	{"sub", S32, "dss", subtract_saturated, .needs = MOD(SAT)},
	{"mad", S32, "dsss", multiply_add_saturated, .needs = MOD(HI) | MOD(SAT)},
	{"mul24", WORDS, "dss", multiply24, .one_of = EITHER_HALF},
	{"mad24", WORDS, "dsss", multiply_add24, .one_of = EITHER_HALF},
	{"mad24", S32, "dsss", multiply_add24_saturated, .needs = MOD(HI) | MOD(SAT)},
	{"sad", ANY_INTEGER, "dsss", add_difference},
	{"dp4a", WORDS, "dsts", dot4, .source_types = WORDS, .since = {61, 50}},
	{"dp2a", WORDS, "dsts", dot2, .source_types = WORDS, .one_of = EITHER_HALF, .since = {61, 50}},
	{"add", U16X2 | S16X2, "dss", add_pairs, .since = {90, 80}},
	{"min", U16X2, "dss", minima, .since = {90, 80}},
	{"max", U16X2, "dss", maxima, .since = {90, 80}},
	{"min", S16X2 | S32, "dss", minima, .allows = MOD(RELU), .since = {90, 80}},
	{"max", S16X2 | S32, "dss", maxima, .allows = MOD(RELU), .since = {90, 80}},
	{"add", LONG_INTEGERS, "dss", .execute = add_in_chain, .needs = MOD(CC)},
	{"sub", LONG_INTEGERS, "dss", .execute = subtract_in_chain, .needs = MOD(CC)},
	{"mad", LONG_INTEGERS, "dsss", .execute = add_in_chain, .needs = MOD(CC), .one_of = EITHER_HALF},
	{"addc", LONG_INTEGERS, "dssk", .execute = add_in_chain, .allows = MOD(CC)},
	{"subc", LONG_INTEGERS, "dssk", .execute = subtract_in_chain, .allows = MOD(CC)},
	{"madc", LONG_INTEGERS, "dsssk", .execute = add_in_chain, .allows = MOD(CC),
	 .one_of = EITHER_HALF},
	{NULL},
};
/* clang-format on */
