/* Comparing and selecting instructions for random test programs, each with its CPU result. */
#include <math.h>

#include "generator/operations/small_float.h"

enum relation { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

static const char *const orders[] = {"ne", "eq", "lt", "le", "gt", "ge", NULL};
static const char *const float_orders[] = {"ne",  "eq",	 "lt",	"le",  "gt",  "ge",  "neu", "equ",
					   "ltu", "leu", "gtu", "geu", "num", "nan", NULL};

enum junction { JUNCTION_AND, JUNCTION_OR, JUNCTION_XOR };
static const char *const junctions[] = {"and", "or", "xor", NULL};

static const char *const properties[] = {"finite", "infinite",	"number", "notanumber",
					 "normal", "subnormal", NULL};

static enum relation relate(enum scalar type, uint64_t a, uint64_t b)
{
	if (!type_is_real(type))
		return a == b ? EQUAL : is_less(type, a, b) ? LESS : GREATER;

	const double x = real_from_bits(type, a);
	const double y = real_from_bits(type, b);

	return x == y ? EQUAL : x < y ? LESS : x > y ? GREATER : UNORDERED;
}

/* The sources have the other type in every row, so that set and setp can share this. */
static uint64_t compare(struct evaluation *in)
{
	static const unsigned int accepted[] = {LESS | GREATER, EQUAL,	 LESS,
						LESS | EQUAL,	GREATER, GREATER | EQUAL};
	const unsigned int count = ARRAY_LENGTH(accepted);
	const enum relation relation = relate(in->other_type, in->a, in->b);

	if (in->mode >= 2 * count)
		return (relation == UNORDERED) == (in->mode > 2 * count);
	return relation == UNORDERED ? in->mode >= count
				     : (accepted[in->mode % count] & relation) != 0;
}

static uint64_t join(const struct evaluation *in, uint64_t truth)
{
	return in->extra == JUNCTION_AND  ? truth & in->c
	       : in->extra == JUNCTION_OR ? truth | in->c
					  : truth ^ in->c;
}

FORMULA(compare_and_join, join(in, compare(in)))

static uint64_t complement_and_join(struct evaluation *in)
{
	in->c = !in->c;
	return join(in, !compare(in));
}

static uint64_t as_value(enum scalar type, uint64_t truth)
{
	return !truth		    ? 0
	       : type_is_real(type) ? real_to_bits(type, 1)
				    : type_extend(type, UINT64_MAX);
}

FORMULA(set, as_value(in->type, compare(in)))
FORMULA(set_joined, as_value(in->type, compare_and_join(in)))
FORMULA(select_by_predicate, in->c ? in->a : in->b)
FORMULA(select_by_sign, relate(in->other_type, in->c, 0) & (EQUAL | GREATER) ? in->a : in->b)

static uint64_t compare_lane(const struct evaluation *in, unsigned int lane)
{
	struct evaluation single = *in;

	single.other_type = TYPE_F64;
	single.a = real_to_bits(TYPE_F64, float_lane(in->other_type, in->a, lane, in->extra));
	single.b = real_to_bits(TYPE_F64, float_lane(in->other_type, in->b, lane, in->extra));
	return compare(&single);
}

FORMULA(compare_low, compare_lane(in, 0))
FORMULA(compare_high, compare_lane(in, 1))

static uint64_t set_pair(struct evaluation *in)
{
	const enum scalar type = type_is_real(in->type) ? type_element(in->type) : TYPE_U16;

	return as_value(type, compare_high(in)) << 16 | as_value(type, compare_low(in));
}

/* To PTX, zero is a normal number. */
static uint64_t has_property(struct evaluation *in)
{
	const double x = real_from_bits(in->type, in->a);
	const bool subnormal = x != 0 && fabs(x) < (in->type == TYPE_F32 ? 0x1p-126 : 0x1p-1022);
	const bool has[] = {isfinite(x), isinf(x), !isnan(x), isnan(x), isfinite(x) && !subnormal,
			    subnormal};

	return has[in->mode];
}

enum { SET_TYPES = INTEGERS_32 | ONLY(F32), SET_MASKS = INTEGERS_16 | INTEGERS_32 };

#define SETP_LOW "setp.M.X.U $0|%spare_pred, $1, $2"
#define SETP_HIGH "setp.M.X.U %spare_pred|$0, $1, $2"

/* For a row that shares its PTX with one that has extras. */
static const char *const no_extras[] = {"", NULL};

/* Opcode, operands, function, types, weight, flags, features. operation.h explains the letters. */
/* clang-format off */
const struct operation comparison_operations[] = {
	{"setp.M.U", "PUU", compare, 0, 24, 0, 0, INTEGERS, orders},
	{"setp.M.U", "PUU", compare, 0, 16, 0, 0, FLOATS, float_orders},
	{"setp.M.X.U", "PUUP", compare_and_join, 0, 6, 0, 0, INTEGERS, orders, junctions},
	{"setp.M.X.U", "PUUP", compare_and_join, 0, 4, 0, 0, FLOATS, float_orders, junctions},
	{"setq.M.X.U", "PUUP", complement_and_join, 0, 3, 0, 0, INTEGERS, orders, junctions,
	 "setp.M.X.U %spare_pred|$0, $1, $2, !$3"},
	{"set.M.T.U", "TUU", set, SET_TYPES, 8, 0, 0, INTEGERS, orders},
	{"set.M.T.U", "TUU", set, SET_TYPES, 6, 0, 0, FLOATS, float_orders},
	{"set.M.X.T.U", "TUUP", set_joined, SET_TYPES, 3, 0, 0, INTEGERS, orders, junctions},
	{"selp.T", "TTTP", select_by_predicate, BITS | FLOATS, 24, OP_LOW_BITS},
	{"slct.T.U", "TTTU", select_by_sign, BITS | FLOATS, 5, OP_LOW_BITS, 0,
	 ONLY(S32) | ONLY(F32)},
	{"testp.M.T", "PT", has_property, FLOATS, 4, .modes = properties},

	{"setp.M.X.U", "PUU", compare_low, 0, 10, 0, 0, ONLY(F16), float_orders, flushing,
	 .set = SET_SM53},
	{"setp.M.X.U", "PUUP", compare_and_join, 0, 3, 0, 0, ONLY(F16), float_orders, junctions,
	 .set = SET_SM53},
	{"setp.lo.M.X.U", "PUU", compare_low, 0, 4, 0, 0, ONLY(F16X2), float_orders, flushing,
	 SETP_LOW, .set = SET_SM53},
	{"setp.hi.M.X.U", "PUU", compare_high, 0, 4, 0, 0, ONLY(F16X2), float_orders, flushing,
	 SETP_HIGH, .set = SET_SM53},
	{"set.M.T.U", "TUU", set, ONLY(F16), 6, 0, 0, ONLY(F16) | ONLY(F32), float_orders,
	 .set = SET_SM53},
	{"set.M.T.U", "TUU", set, SET_MASKS, 5, 0, 0, ONLY(F16), float_orders, .set = SET_SM75},
	{"set.M.X.T.U", "TUU", set_pair, ONLY(F16X2), 6, 0, 0, ONLY(F16X2), float_orders, flushing,
	 .set = SET_SM53},
	{"set.M.X.T.U", "TUU", set_pair, INTEGERS_32, 6, 0, 0, ONLY(F16X2), float_orders, flushing,
	 .set = SET_SM75},

	{"setp.M.U", "PUU", compare, 0, 10, 0, 0, ONLY(BF16), float_orders, .set = SET_SM90},
	{"setp.M.X.U", "PUUP", compare_and_join, 0, 3, 0, 0, ONLY(BF16), float_orders, junctions,
	 .set = SET_SM90},
	{"setp.lo.M.U", "PUU", compare_low, 0, 4, 0, 0, ONLY(BF16X2), float_orders, no_extras,
	 SETP_LOW, .set = SET_SM90},
	{"setp.hi.M.U", "PUU", compare_high, 0, 4, 0, 0, ONLY(BF16X2), float_orders, no_extras,
	 SETP_HIGH, .set = SET_SM90},
	{"set.M.T.U", "TUU", set, ONLY(BF16), 4, 0, 0, ONLY(F32), float_orders, .set = SET_SM90},
	{"set.M.T.U", "TUU", set, SET_MASKS, 5, 0, 0, ONLY(BF16), float_orders, .set = SET_SM90},
	{"set.M.T.U", "TUU", set_pair, INTEGERS_32 | ONLY(BF16X2), 10, 0, 0, ONLY(BF16X2),
	 float_orders, .set = SET_SM90},
	{0},
};
/* clang-format on */
