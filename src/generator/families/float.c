/* Known compiler bugs in FP32 and its conversions, with functions that imitate each mistake. */
#include <math.h>

#include "generator/chain_match.h"
#include "generator/family.h"
#include "generator/operations/small_float.h"

#define FLOAT_EXTREMES "m[ia][nx].*f32 m[ia][nx].*f16"
#define TO_INTEGERS "cvt.r?i.*[su]*f??"
#define SELECTIONS "selp.f32 slct.f32.*"
#define SIGN_32 (UINT64_C(1) << 31)

static bool meets_negative_subnormal(const struct chain_match *match)
{
	return link_meets_constant(match->last, 0xff800000, SIGN_32);
}

static bool tests_sign(const struct chain_match *match)
{
	return link_is(match->last, "slct.*") ? match->last->via == 2
					      : compares_with_constant(match);
}

/* A test that all numbers from 0 to infinity pass is left out. */
static uint64_t nan_overlooked(const struct chain_match *match)
{
	const uint64_t for_zero = chain_with(match, 0);

	return for_zero == chain_with(match, real_to_bits(TYPE_F32, INFINITY))
		       ? for_zero
		       : match->last->seen.result;
}

/* A set is a conversion of 1 or 0, which is negative only after a neg. */
static bool may_be_negative(const struct chain_match *match)
{
	return !link_is(&match->links[0], "set.*") || link_is(&match->links[1], "neg.*");
}

/* Whether it converts the -1 of a set, which counts as small even if it is read as unsigned. */
static bool converts_all_ones(const struct chain_link *link, uint64_t *number)
{
	*number = type_extend(link->instruction->code.other_type, link->seen.sources[0]);
	return link_is(link, "cvt.*") && *number >= UINT8_MAX && (*number & (*number + 1)) == 0;
}

static uint64_t not_clamped(const struct chain_match *match)
{
	const struct chain_link *last = match->last;
	const enum scalar type = last->instruction->code.type;
	struct opcode code = last->instruction->code;
	uint64_t number;

	if (last->seen.ran && last == &match->links[1] && converts_all_ones(match->links, &number))
		return type_extend(type, number);
	code.type = TYPE_S64;
	return type_extend(type, link_as(last, code, 0, last->seen.sources[0]));
}

static bool limits_by_constant(const struct chain_match *match)
{
	return link_is(match->last, "cvt.*") || compares_with_constant(match);
}

static uint64_t limit_dropped(const struct chain_match *match)
{
	const struct chain_link *last = match->last;

	if (!last->seen.ran || last->via >= 2)
		return last->seen.result;
	if (link_is(last, "cvt.*.f16.f32"))
		return small_float_bits(TYPE_F16, real_from_bits(TYPE_F32, last->seen.sources[0]));
	return last->seen.sources[last->via];
}

/* A set selects 1.0 or 0.0, and the compiler may move a negation into those constants. */
static bool selects_constants(const struct chain_match *match)
{
	const struct chain_link *first = &match->links[0];

	if (link_is(match->last, "neg.*") != (first != match->last))
		return false;
	if (link_is(first, "cvt.*")) {
		const struct chain_link truth = link_producer(match, first, 0);

		return link_is(&truth, "cnot.* set.*");
	}
	return link_is(first, "set.*") ||
	       (link_is(first, SELECTIONS) && link_has_immediate(first, 0) &&
		link_has_immediate(first, 1));
}

static uint64_t positive_zero(const struct chain_match *match)
{
	const uint64_t result = match->last->seen.result;

	return result == (link_is(match->last, "*f16") ? 0x8000 : SIGN_32) ? 0 : result;
}

static bool has_negative_zero(const struct chain_match *match)
{
	const struct operand *sources = match->links[0].instruction->sources;
	const struct operand zero = {false, SIGN_32};

	return same_operand(sources[0], zero) || same_operand(sources[1], zero);
}

static uint64_t negative_zero_kept(const struct chain_match *match)
{
	const struct traced_instruction *seen = &match->last->seen;

	return seen->ran && seen->sources[0] == SIGN_32 ? SIGN_32 : seen->result;
}

static bool sums_constants(const struct chain_match *match)
{
	return link_source_is_constant(match, match->last, 0) &&
	       link_source_is_constant(match, match->last, 1);
}

/* Only a difference of magnitudes that keeps the exponent of the greater goes wrong. */
static uint64_t tie_truncated(const struct chain_match *match)
{
	const struct chain_link *last = match->last;
	const double a = real_from_bits(TYPE_F32, last->seen.sources[0]);
	const double b = real_from_bits(TYPE_F32, last->seen.sources[1]);
	const double exact = link_is(last, "add.*") ? a + b : a - b;
	const double greater = fmax(fabs(a), fabs(b));
	const bool is_tie = (real_to_bits(TYPE_F64, exact) & low_bits(29)) == UINT64_C(1) << 28;
	struct opcode code = last->instruction->code;

	if (is_tie && fabs(exact) < greater && ilogb(exact) == ilogb(greater))
		code.mode = TO_ZERO;
	return link_as(last, code, 0, last->seen.sources[0]);
}

/* NAN unless the link has one immediate. */
static double limit_of(const struct chain_link *link)
{
	const struct instruction *in = link->instruction;

	if (link_has_immediate(link, 0) == link_has_immediate(link, 1))
		return NAN;
	return real_from_bits(in->code.type, in->sources[link_has_immediate(link, 1)].value);
}

static bool clamps_to_unit(const struct chain_match *match)
{
	const struct chain_link *first = &match->links[0];
	const bool min_is_first = link_is(first, "min.*");

	return first->instruction->code.type == match->last->instruction->code.type &&
	       link_is(match->last, "max.*") == min_is_first &&
	       limit_of(min_is_first ? first : match->last) == 1 &&
	       limit_of(min_is_first ? match->last : first) == 0;
}

static uint64_t clamp_saturated(const struct chain_match *match)
{
	const struct chain_link *first = &match->links[0];
	const uint64_t source = first->seen.sources[link_has_immediate(first, 0)];

	return !match->last->seen.ran || real_from_bits(first->instruction->code.type, source) > 0
		       ? match->last->seen.result
		       : 0;
}

static uint64_t converted_once(const struct chain_match *match)
{
	return link_with(match->last, 0, match->links[0].seen.sources[0]);
}

static bool returns_to_same_float(const struct chain_match *match)
{
	return match->links[0].instruction->code.other_type ==
	       match->last->instruction->code.other_type;
}

/*
 * A row has: name; symptom; the PTX ISA's rule; a program that shows it; the right and the wrong
 * answer; opcode patterns of its chain of instructions (links); its mistake; any further test.
 */
/* clang-format off */
const struct family float_families[] = {
	{"absolute-nan-selects",
	 "fabsf(x) >= 0 ? a : b gives a even when x is a NaN",
	 "abs of a NaN is a NaN, for which slct selects its second source",
	 "f0 = 0f7FC00000; r1 = 1; r2 = 2; abs.f32 f3, f0; slct.b32.f32 r4, r1, r2, f3; out r4",
	 2, 1, {"abs.*f32", OPTIONAL "neg.f32", "slct.*.f32 setp.*.f32"}, nan_overlooked, tests_sign},

	{"subnormal-minimum-kept",
	 "with --ftz, fminf(__saturatef(x), c) gives a negative subnormal constant c, and not zero",
	 "min.ftz flushes its sources and its result to zero",
	 "f0 = 0f3F800000; f1 = 0f3F800000; f2 = 0f00000000; sub.rn.ftz.sat.f32 f3, f0, f1;"
	 "min.ftz.f32 f4, f3, 0f80000002; sub.rn.f32 f5, f2, f4; out f5",
	 0, 2, {"*.sat.f32*", "min.ftz.f32"}, other_source, meets_negative_subnormal},

	{"float-round-trip",
	 "a small negative integer, converted by cvt.rn.f64 and back by cvt.rni.u32.f64, keeps its "
	 "bits, and is not clamped to 0",
	 "cvt from a float to an integer clamps to the range of the result",
	 "r0 = 1; r1 = 2; set.ne.s32.u32 r2, r0, r1; cvt.rn.f64.s8 fd3, r2;"
	 "cvt.rni.u32.f64 r4, fd3; out r4",
	 0, 0xffffffff,
	 {"cvt.r?.*f??.[su]* set.*.f32.* set.*f16.f??", OPTIONAL "neg.*f??", "cvt.r?i.*[su]*f??"},
	 not_clamped, may_be_negative},

	{"negative-zero-selected",
	 "x != y ? -0.0f : 1.0f gives +0.0f",
	 "selp copies the source that it selects",
	 "f0 = 0f3F800000; f1 = 0f40000000; setp.ne.f32 p2, f0, f1;"
	 "selp.f32 f3, 0f80000000, 0f3F800000, p2; out f3",
	 0x80000000, 0,
	 {OPTIONAL SELECTIONS " set.*.f32.* set.*f16.f?? cvt.r?.*f16.[su]*",
	  OPTIONAL "mov.f32 abs.f32", SELECTIONS " neg.f32 neg.f16 neg.bf16"},
	 positive_zero, selects_constants},

	{"absolute-zero-negative",
	 "fabsf(fminf(fabsf(x), -0.0f)) gives -0.0f: the constant is taken to have no sign",
	 "min takes -0.0 to be less than +0.0, and abs clears the sign",
	 "f0 = 0f3F800000; abs.f32 f1, f0; min.f32 f2, f1, 0f80000000; abs.f32 f3, f2; out f3",
	 0, 0x80000000, {"m[ia][nx].*f32 " SELECTIONS, "abs.*f32"}, negative_zero_kept,
	 has_negative_zero},

	{"saturated-integer-as-float",
	 "the bits that cvt.sat gives an integer are taken for a float from 0 to 1, so that a max "
	 "with 0 is left out",
	 "cvt.sat to an integer limits it to that type, and max reads its bits as a float",
	 "r0 = 0xbc00; cvt.sat.u16.u32 rs1, r0; max.f16 rs2, rs1, 0; out rs2",
	 0, 0xbc00,
	 {"*.sat.[su]*", OPTIONAL "cast.f32.b32",
	  "m[ia][nx].*f16 m[ia][nx].*f32 cvt.sat.f32.f32 cvt.rn.sat.f16.f32"},
	 limit_dropped, limits_by_constant},

	{"constant-tie-truncated",
	 "a difference of two FP32 constants that lies halfway between two floats is rounded to zero, "
	 "and not to the even one",
	 ".rn rounds to the nearest, and a tie to the number whose last bit is 0",
	 "sub.rn.f32 f0, 0f3EBC927A, 0f3FC00000; out f0",
	 0xbf90db62, 0xbf90db61, {"add.rn.f32 sub.rn.f32 add.rn.ftz.f32 sub.rn.ftz.f32"},
	 tie_truncated, sums_constants},

	{"clamp-saturated",
	 "fmaxf(fminf(x, 1.0f), -0.0f) becomes __saturatef(x), which gives +0.0f for a negative x or "
	 "a NaN",
	 "max gives the greater of its sources, and -0.0 is greater than -1.0",
	 "f0 = 0fBF800000; min.f32 f1, f0, 0f3F800000; max.f32 f2, f1, 0f80000000; out f2",
	 0x80000000, 0, {FLOAT_EXTREMES, FLOAT_EXTREMES}, clamp_saturated, clamps_to_unit},

	{"first-rounding-lost",
	 "a float that is converted to an integer, back, and to an integer again is rounded only by "
	 "the last conversion",
	 "cvt.rni gives the nearest integer, which later conversions keep",
	 "f0 = 0f3F800001; cvt.rni.u32.f32 r1, f0; cvt.rn.f32.u32 f2, r1; cvt.rpi.u32.f32 r3, f2;"
	 "out r3",
	 1, 2, {TO_INTEGERS, "cvt.r?.*f??.[su]*", TO_INTEGERS}, converted_once, returns_to_same_float},
	{0},
};
/* clang-format on */
