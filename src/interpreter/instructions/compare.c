/* Comparisons, and the classes of floats. */
#include "interpreter/instructions/forms.h"
#include "interpreter/instructions/integer.h"
#include "interpreter/instructions/real.h"

/* Whether operands that compare as `outcome` satisfy it; `other` is its optional predicate. */
static inline uint64_t comparison(const struct ptx_instruction *in, uint32_t outcome,
				  uint64_t other)
{
	const uint64_t holds = (in->variant & outcome) != 0;

	if (in->modifiers & MOD(AND))
		return holds & other;
	if (in->modifiers & MOD(OR))
		return holds | other;
	return in->modifiers & MOD(XOR) ? holds ^ other : holds;
}

/* clang-format off */
LANEWISE(compare_integers, comparison(in, a == b ? EQUAL : below(a, b, type) ? LESS : MORE, c))
/* clang-format on */

static void compare_half(uint64_t *restrict result, const uint64_t *const sources[],
			 const struct ptx_instruction *in, uint32_t half)
{
	double a[LANES], b[LANES];

	reals_read(a, sources[0], in->type, half, in->modifiers);
	reals_read(b, sources[1], in->type, half, in->modifiers);
	for (size_t i = 0; i < LANES; i++) {
		const uint32_t ordered = a[i] < b[i] ? LESS : a[i] > b[i] ? MORE : EQUAL;

		result[i] = comparison(in, isunordered(a[i], b[i]) ? UNORDERED : ordered,
				       sources[2][i]);
	}
}

static void compare_reals(uint64_t *restrict result, const uint64_t *const sources[],
			  const struct ptx_instruction *in)
{
	compare_half(result, sources, in, 0);
}

/* Here p|q are the outcomes of the two halves. */
static void compare_pairs(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	const uint64_t *sources[3];
	uint64_t results[2][LANES];

	for (size_t i = 0; i < ARRAY_LENGTH(sources); i++)
		sources[i] = warp_read(warp, in->inputs[i]);
	for (uint32_t half = 0; half < in->output_count; half++)
		compare_half(results[half], sources, in, half);
	for (uint32_t half = 0; half < in->output_count; half++)
		warp_write(warp, in, half, results[half], lanes);
}

/* What a set gives for each outcome that is true: 1.0, or all ones. */
static uint64_t truth_of(const struct ptx_instruction *in)
{
	if (in->type.kind != KIND_FLOAT)
		return low_bits(in->type.bits / halves_of(in->source_type));
	const struct real_format format = format_of(in->type.id);
	return low_bits((uint64_t)format.exponent_bits - 1) << format.fraction_bits;
}

static void set(uint64_t *restrict result, const uint64_t *const sources[],
		const struct ptx_instruction *in)
{
	const uint64_t truth = truth_of(in);
	struct ptx_instruction test = *in;
	uint64_t high[LANES] = {0};

	test.type = in->source_type;
	(test.type.kind == KIND_FLOAT ? compare_reals : compare_integers)(result, sources, &test);
	if (test.type.id & PAIRS)
		compare_half(high, sources, &test, 1);
	for (size_t lane = 0; lane < LANES; lane++)
		result[lane] = (result[lane] | high[lane] << 16) * truth;
}

static uint32_t class_of(uint64_t bits, struct ptx_type type)
{
	const struct real_format format = format_of(type.id);
	const uint64_t magnitude = bits & low_bits(type.bits - 1), largest = largest_finite(format);

	if (magnitude > largest)
		return magnitude == largest + 1 ? CLASS_INFINITE : CLASS_NAN;
	/* The manual counts zero as normal. */
	return magnitude && !(magnitude >> format.fraction_bits) ? CLASS_SUBNORMAL : CLASS_NORMAL;
}

/* clang-format off */
LANEWISE(test_class, (class_of(a, type) & in->variant) != 0)

#define ORDER (MOD(COMPARE) | MOD(LO) | MOD(HI) | MOD(OR_SAME))
/* Each comes plain, and with a predicate to combine the outcome with. */
#define BOTH(name, types, operands, function, order, ...) \
	{name, types, operands, function, .one_of = (order), __VA_ARGS__}, \
	{name, types, operands "p", function, .one_of = (order), .other_of = LOGIC, __VA_ARGS__}
#define OF_HALVES .since = {53, 42}
#define RESULTS (U32 | S32 | F32)

const struct ptx_form compare_forms[] = {
	BOTH("setp", ANY_UNSIGNED, "Oss", compare_integers, ORDER, .allows = 0),
	BOTH("setp", ANY_BITS | ANY_SIGNED, "Oss", compare_integers, MOD(COMPARE), .allows = 0),
	BOTH("setp", F32, "Oss", compare_reals, MOD(COMPARE), .allows = MOD(FTZ)),
	BOTH("setp", F64, "Oss", compare_reals, MOD(COMPARE), .allows = 0),
	BOTH("setp", F16, "Pss", compare_reals, MOD(COMPARE), .allows = MOD(FTZ), .since = {53, 42}),
	BOTH("setp", BF16, "Pss", compare_reals, MOD(COMPARE), .since = {90, 78}),
	BOTH("set", RESULTS, "dtt", set, ORDER, .source_types = ANY_UNSIGNED),
	BOTH("set", RESULTS, "dtt", set, MOD(COMPARE), .source_types = ANY_BITS | ANY_SIGNED | F64),
	BOTH("set", RESULTS, "dtt", set, MOD(COMPARE), .source_types = F32, .allows = MOD(FTZ)),
	BOTH("setp", F16X2, "Oss", .execute = compare_pairs, MOD(COMPARE), .allows = MOD(FTZ), OF_HALVES),
	BOTH("setp", BF16X2, "Oss", .execute = compare_pairs, MOD(COMPARE), .since = {90, 78}),
	BOTH("set", F16, "dtt", set, MOD(COMPARE), .source_types = ANY_BITS | ANY_INTEGER | F64, OF_HALVES),
	BOTH("set", F16, "dtt", set, MOD(COMPARE), .source_types = F16 | F32, .allows = MOD(FTZ), OF_HALVES),
	BOTH("set", U16 | S16 | U32 | S32, "dtt", set, MOD(COMPARE), .source_types = F16,
	     .allows = MOD(FTZ), OF_HALVES),
	BOTH("set", F16X2 | U32 | S32, "dtt", set, MOD(COMPARE), .source_types = F16X2,
	     .allows = MOD(FTZ), OF_HALVES),
	BOTH("set", BF16, "dtt", set, MOD(COMPARE), .source_types = VALUES | F16, .since = {90, 78}),
	BOTH("set", U16 | S16 | U32 | S32, "dtt", set, MOD(COMPARE), .source_types = BF16,
	     .since = {90, 78}),
	BOTH("set", BF16X2 | U32 | S32, "dtt", set, MOD(COMPARE), .source_types = BF16X2,
	     .since = {90, 78}),
	{"testp", ANY_FLOAT, "Ps", test_class, .needs = MOD(CLASS)},
	{NULL},
};
/* clang-format on */
