/* Known compiler bugs in integer sums, min and max, with functions that imitate each mistake. */
#include "generator/chain_match.h"
#include "generator/family.h"

#define EXTREMES "m[ia][nx].[su]??"
#define ALL_EXTREMES EXTREMES " m[ia][nx].relu.* m[ia][nx].?16x2"
#define PRODUCTS "mul.lo.[su]32 mul.wide.?16"
#define SIGN_32 (UINT64_C(1) << 31)

static uint64_t without_negation(const struct chain_match *match)
{
	return chain_with(match, 0 - match->links[0].seen.result);
}

static uint64_t difference_reversed(const struct chain_match *match)
{
	return link_with(match->last, match->last->via, 0 - match->last[-1].seen.result);
}

static bool shuffles_constant(const struct chain_match *match)
{
	return link_has_immediate(&match->links[0], 0);
}

static bool clamps_with_two_signs(const struct chain_match *match)
{
	return match->links[0].instruction->code.type != match->last->instruction->code.type &&
	       link_has_constant(&match->links[0]) && link_has_constant(match->last);
}

/* The merged sum overflows where the two would not, or the other way round. */
static uint64_t saturated_elsewhere(const struct chain_match *match)
{
	const uint64_t *sources = match->last->seen.sources;
	const uint64_t wrapped =
		link_is(match->last, "add*") ? sources[0] + sources[1] : sources[0] - sources[1];
	const uint64_t results[] = {wrapped, INT32_MAX, (uint64_t)INT32_MIN};

	return results[match->alternative];
}

static bool adds_two_products(const struct chain_match *match)
{
	const struct chain_link other = link_producer(match, match->last, !match->last->via);

	return link_is(&other, PRODUCTS " shl.b32");
}

static bool compares_with_negative(const struct chain_match *match)
{
	const uint64_t sign = link_is(match->last, "*64") ? SIGN_32 << 32 : SIGN_32;

	return link_meets_constant(match->last, sign, sign);
}

static uint64_t compared_as_lowest(const struct chain_match *match)
{
	const struct chain_link *last = match->last;

	if (last->seen.ran && link_is(last, "min.*"))
		return last->seen.sources[last->via];
	return link_with(last, last->via, (uint64_t)(link_is(last, "*64") ? INT64_MIN : INT32_MIN));
}

static uint64_t as_if_positive(const struct chain_match *match)
{
	const struct traced_instruction *seen = &match->last->seen;
	const enum scalar type = match->last->instruction->code.type;

	if (seen->sources[0] != SIGN_32)
		return seen->result;
	return type_highest(type) > INT32_MAX ? seen->sources[0] : type_highest(type);
}

/* The compiler makes one instruction with .relu of a min or max and a max with 0. */
static bool is_rectified(const struct chain_match *match)
{
	const struct chain_link *second = &match->links[1];

	if (second == match->last)
		return link_is(&match->links[0], "*.relu.*");
	return link_meets_constant(second, UINT64_MAX, 0);
}

static bool asks_which_source(const struct chain_match *match)
{
	const struct operand *sources = match->links[0].instruction->sources;
	const struct operand other = match->last->instruction->sources[1];

	return match->last->via == 0 && is_rectified(match) &&
	       (same_operand(other, sources[0]) || same_operand(other, sources[1]));
}

/*
 * A row has: name; symptom; the PTX ISA's rule; a program that shows it; the right and the wrong
 * answer; opcode patterns of its chain of instructions (links); its mistake; any further test.
 */
/* clang-format off */
const struct family arithmetic_families[] = {
	{"negated-min-max",
	 "max(max(a, -b), c), or the same with min, loses the minus sign",
	 "neg gives -a, and max the greater of its sources",
	 "r0 = 1; r1 = 5; r2 = 2; neg.s32 r3, r1; max.s32 r4, r0, r3; max.s32 r5, r4, r2; out r5",
	 2, 5,
	 {NEGATIONS " neg.s16 sub.[su]16 cnot.b16", OPTIONAL "pack.b16", ALL_EXTREMES, ALL_EXTREMES},
	 without_negation},

	{"shuffled-sub-reversed",
	 "min(c, __shfl_sync(~0u, 128, lane) - b) subtracts the other way round",
	 "shfl gives the source of another lane, and sub gives a - b",
	 "r0 = 1; r1 = 1; r2 = -1; shfl.idx r3, 128, r0, 0x181f; sub.u32 r4, r3, r1; min.u32 r5, r2, r4;"
	 "out r5",
	 0x7f, 0xffffff81, {"shfl.*", "sub.[su]32", EXTREMES " m[ia][nx].relu.s32"},
	 difference_reversed, shuffles_constant},

	{"mixed-sign-clamp",
	 "a clamp between constants that is half signed and half unsigned, as in "
	 "min((int)max(u, 0u), 0), becomes a constant",
	 "min and max each compare by their own type",
	 "r0 = -1; max.u32 r1, r0, 0; min.s32 r2, r1, 0; out r2",
	 0xffffffff, 0, {EXTREMES, EXTREMES}, other_source, clamps_with_two_signs},

	{"saturated-sum-merged",
	 "a wrapping sum is merged into the saturating one that follows, so that "
	 "add_sat(a + b, -b) gives a",
	 "add wraps, and .sat limits only the sum of its own two sources",
	 "r0 = 0x7fffffff; r1 = 1; add.s32 r2, r0, r1; sub.sat.s32 r3, r2, r1; out r3",
	 0x80000000, 0x7fffffff,
	 {"add.[su]32 sub.[su]32 add.cc.?32 sub.cc.?32 neg.s32 not.b32 clz.* mad.??.[su]32 mad24.lo.*",
	  "add.sat.* sub.sat.*"},
	 saturated_elsewhere, .alternatives = 2, .common = true},

	{"saturated-products-factored",
	 "add_sat(a * b, a * c) becomes a * (b + c), which does not saturate",
	 ".sat limits the sum of the two sources of its add",
	 "r0 = 2; r1 = 0x30000000; r2 = 0x20000000; mul.lo.s32 r3, r0, r1; mul.lo.s32 r4, r0, r2;"
	 "add.sat.s32 r5, r3, r4; out r5",
	 0x7fffffff, 0xa0000000, {PRODUCTS, "add.sat.*"}, saturated_elsewhere, adds_two_products},

	{"negated-absolute-compared",
	 "-abs(x) < -63 is always true: -abs(x) is taken to be less than any negative constant",
	 "abs and neg give |a| and -a, which setp compares as they are",
	 "r0 = 1; abs.s32 r1, r0; neg.s32 r2, r1; setp.lt.s32 p3, r2, -63; selp.b32 r4, 5, 7, p3;"
	 "out r4",
	 7, 5,
	 {"abs.s32 abs.s64", NEGATIONS " " NEGATIONS_64, "set*.s32 set*.s64 m[ia][nx].s32 m[ia][nx].s64"},
	 compared_as_lowest, compares_with_negative},

	{"negated-minimum-saturated",
	 "(int)(u * ~0u), which is INT_MIN for u = 0x80000000, is saturated to a narrower or "
	 "unsigned type as if it were positive",
	 "mul.lo gives 32 bits, and cvt.sat limits the signed number that they hold",
	 "r0 = 0x80000000; mul.lo.u32 r1, r0, 0xffffffff; cvt.sat.u8.s32 r2, r1; out r2",
	 0, 0xff, {NEGATIONS, "cvt.sat.*.s32"}, as_if_positive, .common = true},

	{"rectified-extreme-compared",
	 "__vimax_s32_relu(a, b) == b, or the same with min, tests for a and not for b",
	 "max.relu gives the greatest of its sources and 0, which setp compares as it is",
	 "r0 = 1; r3 = 1; r4 = 2; max.relu.s32 r1, r0, 8; setp.eq.s32 p2, r1, 8;"
	 "selp.b32 r5, r3, r4, p2; out r5",
	 1, 2, {"m[ia][nx].relu.s32 m[ia][nx].s32", OPTIONAL "max.s32", "setp.eq.s32"}, inverted,
	 asks_which_source},
	{0},
};
/* clang-format on */
