/* Instructions on several small integers in one register: pairs, dot products and matrices. */
#include "generator/operation.h"

static const char *const halves[] = {"lo", "hi", NULL};
static const char *const saturating[] = {"", "satfinite", NULL};

enum arithmetic { SUM, LEAST, GREATEST };

static uint64_t in_each_lane(const struct evaluation *in, enum arithmetic what, bool rectifies)
{
	uint64_t result = 0;

	for (unsigned int lane = 0; lane < type_lanes(in->type); lane++) {
		const int64_t a = (int64_t)type_lane(in->type, in->a, lane);
		const int64_t b = (int64_t)type_lane(in->type, in->b, lane);
		const int64_t x = what == SUM ? a + b : (a < b) == (what == LEAST) ? a : b;

		result |= type_in_lane(in->type, rectifies && x < 0 ? 0 : (uint64_t)x, lane);
	}
	return result;
}

FORMULA(add, in_each_lane(in, SUM, false))
FORMULA(minimum, in_each_lane(in, LEAST, false))
FORMULA(maximum, in_each_lane(in, GREATEST, false))
FORMULA(minimum_rectified, in_each_lane(in, LEAST, true))
FORMULA(maximum_rectified, in_each_lane(in, GREATEST, true))

/* Of the type, only the sign counts. */
static int64_t byte_of(enum scalar type, uint64_t word, unsigned int index)
{
	return (int64_t)type_extend(scalar_types[type].is_signed ? TYPE_S8 : TYPE_U8,
				    word >> 8 * index);
}

static uint64_t dot_of_four(struct evaluation *in)
{
	uint64_t sum = in->c;

	for (unsigned int i = 0; i < 4; i++)
		sum += (uint64_t)(byte_of(in->type, in->a, i) * byte_of(in->other_type, in->b, i));
	return sum;
}

static uint64_t dot_of_two(struct evaluation *in)
{
	const enum scalar pair = scalar_types[in->type].is_signed ? TYPE_S16X2 : TYPE_U16X2;
	uint64_t sum = in->c;

	for (unsigned int i = 0; i < 2; i++)
		sum += type_lane(pair, in->a, i) *
		       (uint64_t)byte_of(in->other_type, in->b, 2 * in->mode + i);
	return sum;
}

/* Which source is in each register of A, B and C, as the row's PTX has them. */
struct fragments {
	unsigned int depth; /* K / 16 */
	uint8_t a[4], b[2], c[4];
};

/*
 * The mode picks one of a thread's elements of D. A quad is four neighbouring lanes. Quad n holds
 * rows n and n + 8 of A and D, and column n of B; its lanes each have four bytes of every 16 along
 * K, and two columns of D. The PTX ISA does not say in which order a saturating sum is made.
 */
static uint64_t matrix_element(struct evaluation *in, const struct fragments *from)
{
	const unsigned int lane = in->thread % PROGRAM_WARP;
	const unsigned int column = 2 * (lane % 4) + in->mode % 2;
	const int64_t start = (int32_t)warp_source(in, from->c[in->mode], lane);
	int64_t gains = 0;
	int64_t losses = 0;

	for (unsigned int k = 0; k < 16 * from->depth; k++) {
		const uint64_t a = warp_source(in, from->a[2 * (k / 16) + in->mode / 2],
					       lane / 4 * 4 + k % 16 / 4);
		const uint64_t b = warp_source(in, from->b[k / 16], column * 4 + k % 16 / 4);
		const int64_t product =
			byte_of(in->type, a, k % 4) * byte_of(in->other_type, b, k % 4);

		*(product > 0 ? &gains : &losses) += product;
	}

	const int64_t sum = start + gains + losses;

	if (!in->extra || (start + gains <= INT32_MAX && start + losses >= INT32_MIN))
		return (uint64_t)sum;
	return gains && losses ? unspecified(in)
	       : gains	       ? type_highest(TYPE_S32)
			       : type_lowest(TYPE_S32);
}

static const struct fragments m8n8k16 = {1, {0}, {1}, {2, 3}};
static const struct fragments m16n8k16 = {1, {0, 1}, {2}, {3, 0, 1, 3}};
static const struct fragments m16n8k32 = {2, {0, 1, 1, 2}, {2, 0}, {3, 3, 1, 3}};

FORMULA(matrix_8_by_16, matrix_element(in, &m8n8k16))
FORMULA(matrix_16_by_16, matrix_element(in, &m16n8k16))
FORMULA(matrix_16_by_32, matrix_element(in, &m16n8k32))

enum {
	PAIRS = ONLY(U16X2) | ONLY(S16X2),
	RECTIFIED = ONLY(S16X2) | ONLY(S32),
	MATRIX = OP_WARP | OP_NO_IMMEDIATES,
};

#define MMA(shape, operands) \
	"mma.sync.aligned." shape ".row.col.X.s32.T.U.s32 " operands "\nmov.b32 $0, %M_b32"

/* Opcode, operands, function, types, weight, flags, features. operation.h explains the letters. */
/* clang-format off */
const struct operation packed_operations[] = {
	{"add.T", "TTT", add, PAIRS, 44, .set = SET_SM90},
	{"min.T", "TTT", minimum, PAIRS, 24, .set = SET_SM90},
	{"max.T", "TTT", maximum, PAIRS, 24, .set = SET_SM90},
	{"min.relu.T", "TTT", minimum_rectified, RECTIFIED, 14, 0, FEATURE_PACKED, .set = SET_SM90},
	{"max.relu.T", "TTT", maximum_rectified, RECTIFIED, 14, 0, FEATURE_PACKED, .set = SET_SM90},
	{"dp4a.T.U", "ITUI", dot_of_four, INTEGERS_32, 26, 0, FEATURE_PACKED, INTEGERS_32,
	 .set = SET_SM61},
	{"dp2a.M.T.U", "ITUI", dot_of_two, INTEGERS_32, 20, 0, FEATURE_PACKED, INTEGERS_32, halves,
	 .set = SET_SM61},

	{"mma.m8n8k16.M.X.T.U", "IIIII", matrix_8_by_16, INTEGERS_8, 8, MATRIX, FEATURE_MATRIX,
	 INTEGERS_8, two_elements, saturating,
	 MMA("m8n8k16", "{%x_b32, %y_b32}, {$1}, {$2}, {$3, $4}"), .set = SET_SM75},
	{"mma.m16n8k16.M.X.T.U", "IIIII", matrix_16_by_16, INTEGERS_8, 6, MATRIX, FEATURE_MATRIX,
	 INTEGERS_8, four_elements, saturating,
	 MMA("m16n8k16", FOUR_ELEMENTS("b32") ", {$1, $2}, {$3}, {$4, $1, $2, $4}"),
	 .set = SET_SM80},
	{"mma.m16n8k32.M.X.T.U", "IIIII", matrix_16_by_32, INTEGERS_8, 6, MATRIX, FEATURE_MATRIX,
	 INTEGERS_8, four_elements, saturating,
	 MMA("m16n8k32", FOUR_ELEMENTS("b32") ", {$1, $2, $2, $3}, {$3, $1}, {$4, $4, $2, $4}"),
	 .set = SET_SM80},
	{0},
};
/* clang-format on */
