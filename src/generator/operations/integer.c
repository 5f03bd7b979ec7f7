/*
 * The integer instructions that random programs use to test the compiler. Each function gives the
 * result that the PTX ISA requires from the sources in->a, b and c; FORMULA defines such a function
 * from one expression. unspecified() marks a result that is not to be checked.
 */
#include "generator/operation.h"

enum half { HALF_LOW, HALF_HIGH };
static const char *const halves[] = {"lo", "hi", NULL};

static bool is_negative(enum scalar type, uint64_t value)
{
	return is_less(type, value, 0);
}

FORMULA(copy, in->a)
FORMULA(add, in->a + in->b)
FORMULA(subtract, in->a - in->b)

/* The PTX ISA gives it as -a in C, which has no answer for the lowest number. */
FORMULA(negate, in->a == type_lowest(in->type) ? unspecified(in) : 0 - in->a)

/* The lowest number has no absolute value, and the compiler assumes a result of 0 or more. */
static uint64_t absolute(struct evaluation *in)
{
	if (in->a == type_lowest(in->type))
		return unspecified(in);
	return is_negative(in->type, in->a) ? 0 - in->a : in->a;
}

FORMULA(minimum, is_less(in->type, in->a, in->b) ? in->a : in->b)
FORMULA(maximum, is_less(in->type, in->a, in->b) ? in->b : in->a)
FORMULA(add_distance, in->c + maximum(in) - minimum(in))

/* A missing third source is zero, so these serve both mul and mad. */
FORMULA(multiply, in->a * in->b + in->c)

static uint64_t high_product(enum scalar type, uint64_t a, uint64_t b)
{
	if (type_bits(type) < 64)
		return type_extend(type, a * b >> type_bits(type));

	const uint64_t low = (a & UINT32_MAX) * (b & UINT32_MAX);
	const uint64_t first = (a >> 32) * (b & UINT32_MAX) + (low >> 32);
	const uint64_t second = (a & UINT32_MAX) * (b >> 32) + (first & UINT32_MAX);
	const uint64_t high = (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);

	return high - (is_negative(type, a) ? b : 0) - (is_negative(type, b) ? a : 0);
}

FORMULA(multiply_high, high_product(in->type, in->a, in->b) + in->c)

/* The PTX ISA speaks only of 24-bit values, and not of what becomes of the bits above them. */
static uint64_t multiply_24(struct evaluation *in)
{
	const uint64_t bias = scalar_types[in->type].is_signed ? 1 << 23 : 0;

	if ((in->a + bias) >> 24 || (in->b + bias) >> 24)
		return unspecified(in);
	return type_extend(in->type, in->a * in->b >> (in->mode == HALF_HIGH ? 16 : 0)) + in->c;
}

/* The PTX ISA lets a machine round a negative quotient either way. */
static uint64_t divide(struct evaluation *in)
{
	if (in->b == 0)
		return unspecified(in);
	if (!is_negative(in->type, in->a) && !is_negative(in->type, in->b))
		return in->a / in->b;
	if ((in->a == type_lowest(in->type) && in->b == UINT64_MAX) ||
	    (int64_t)in->a % (int64_t)in->b != 0)
		return unspecified(in);
	return (uint64_t)((int64_t)in->a / (int64_t)in->b);
}

static uint64_t modulo(struct evaluation *in)
{
	if (in->b == 0 || is_negative(in->type, in->a) || is_negative(in->type, in->b))
		return unspecified(in);
	return in->a % in->b;
}

static uint64_t saturate(enum scalar to, enum scalar from, uint64_t value)
{
	if (is_negative(from, value))
		return (int64_t)value < (int64_t)type_lowest(to) ? type_lowest(to) : value;
	return value > type_highest(to) ? type_highest(to) : value;
}

FORMULA(add_saturated, saturate(in->type, TYPE_S64, add(in)))
FORMULA(subtract_saturated, saturate(in->type, TYPE_S64, subtract(in)))
FORMULA(multiply_high_saturated, saturate(in->type, TYPE_S64, multiply_high(in)))
FORMULA(convert_saturated, saturate(in->type, in->other_type, in->a))

/* The carry comes in as false, and goes nowhere, unless the row's flags say otherwise. */
static uint64_t sum_with_carry(struct evaluation *in, uint64_t a, uint64_t b)
{
	const uint64_t mask = type_mask(in->type);
	const uint64_t sum = (a + b + in->carry) & mask;

	in->carry = in->carry ? sum <= (a & mask) : sum < (a & mask);
	return sum;
}

FORMULA(add_carrying, sum_with_carry(in, in->a, in->b))

static uint64_t subtract_borrowing(struct evaluation *in)
{
	const uint64_t a = in->a & type_mask(in->type);
	const uint64_t b = in->b & type_mask(in->type);
	const uint64_t difference = a - b - in->carry;

	in->carry = in->carry ? a <= b : a < b;
	return difference;
}

static uint64_t multiply_carrying(struct evaluation *in)
{
	const uint64_t product =
		in->mode == HALF_HIGH ? high_product(in->type, in->a, in->b) : in->a * in->b;

	return sum_with_carry(in, product, in->c);
}

enum { CARRY_IN_AND_OUT = OP_CARRY_IN | OP_CARRY_OUT };

/*
 * A row has: the opcode; the operands, result first; the function; the types that T may be; the
 * weight, which is how often it is picked relative to other rows; flags; the features that a
 * program must have to use it; and the types that U may be. W is twice as wide as T, and M is one
 * of `modes`. BITS is b16, b32 and b64. OP_CARRY_IN and OP_CARRY_OUT read and set the carry, which
 * OP_BORROWS makes a borrow. OP_NARROWS needs a U that may not fit in T. A 16-bit register may keep
 * bits that overflowed it: OP_LOW_BITS passes them on, and OP_TRUNCATES drops them.
 */
/* clang-format off */
const struct operation integer_operations[] = {
	{"mov.T", "TT", copy, BITS, 16, OP_LOW_BITS},
	{"add.T", "TTT", add, INTEGERS, 30, OP_LOW_BITS},
	{"sub.T", "TTT", subtract, INTEGERS, 24, OP_LOW_BITS},
	{"neg.T", "TT", negate, SIGNED, 10, OP_LOW_BITS},
	{"abs.T", "TT", absolute, SIGNED, 8},
	{"min.T", "TTT", minimum, INTEGERS, 12},
	{"max.T", "TTT", maximum, INTEGERS, 12},
	{"sad.T", "TTTT", add_distance, INTEGERS, 4},
	{"mul.lo.T", "TTT", multiply, INTEGERS, 14, OP_LOW_BITS},
	{"mad.lo.T", "TTTT", multiply, INTEGERS, 10, OP_LOW_BITS},
	{"mul.hi.T", "TTT", multiply_high, INTEGERS, 6},
	{"mad.hi.T", "TTTT", multiply_high, INTEGERS, 5},
	{"mul.wide.T", "WTT", multiply, INTEGERS_16 | INTEGERS_32, 8},
	{"mad.wide.T", "WTTW", multiply, INTEGERS_16 | INTEGERS_32, 6},
	{"mul24.M.T", "TTT", multiply_24, INTEGERS_32, 2, .modes = halves},
	{"mad24.M.T", "TTTT", multiply_24, INTEGERS_32, 2, .modes = halves},
	{"div.T", "TTT", divide, INTEGERS, 2},
	{"rem.T", "TTT", modulo, INTEGERS, 2},

	{"add.sat.T", "TTT", add_saturated, ONLY(S32), 10, 0, FEATURE_SATURATION},
	{"sub.sat.T", "TTT", subtract_saturated, ONLY(S32), 10, 0, FEATURE_SATURATION},
	{"mad.hi.sat.T", "TTTT", multiply_high_saturated, ONLY(S32), 4, 0, FEATURE_SATURATION},
	{"cvt.sat.T.U", "TU", convert_saturated, INTEGERS_8 | INTEGERS, 12,
	 OP_NARROWS, FEATURE_SATURATION, INTEGERS_8 | INTEGERS},
	{"cvt.T.U", "TU", copy, INTEGERS_8 | INTEGERS, 40, OP_TRUNCATES, FEATURE_CONVERSIONS,
	 INTEGERS_8 | INTEGERS},

	{"add.cc.T", "TTT", add_carrying, INTEGERS_32_64, 6, OP_CARRY_OUT, FEATURE_CARRY},
	{"addc.T", "TTT", add_carrying, INTEGERS_32_64, 10, OP_CARRY_IN, FEATURE_CARRY},
	{"addc.cc.T", "TTT", add_carrying, INTEGERS_32_64, 5, CARRY_IN_AND_OUT, FEATURE_CARRY},
	{"sub.cc.T", "TTT", subtract_borrowing, INTEGERS_32_64, 3, OP_CARRY_OUT | OP_BORROWS,
	 FEATURE_CARRY},
	{"subc.T", "TTT", subtract_borrowing, INTEGERS_32_64, 10, OP_CARRY_IN | OP_BORROWS,
	 FEATURE_CARRY},
	{"subc.cc.T", "TTT", subtract_borrowing, INTEGERS_32_64, 5, CARRY_IN_AND_OUT | OP_BORROWS,
	 FEATURE_CARRY},
	{"mad.M.cc.T", "TTTT", multiply_carrying, INTEGERS_32_64, 3, OP_CARRY_OUT, FEATURE_CARRY,
	 .modes = halves},
	{"madc.M.T", "TTTT", multiply_carrying, INTEGERS_32_64, 5, OP_CARRY_IN, FEATURE_CARRY,
	 .modes = halves},
	{"madc.M.cc.T", "TTTT", multiply_carrying, INTEGERS_32_64, 3, CARRY_IN_AND_OUT,
	 FEATURE_CARRY, .modes = halves},
	{0},
};
/* clang-format on */
