/* Known compiler bugs in comparisons and guards, with functions that imitate each mistake. */
#include "base/number.h"
#include "generator/chain_match.h"
#include "generator/family.h"
#include "generator/operations/small_float.h"

#define INTEGER_SETS "set.*.[su]32.*"
#define INVERTING "not.b* and.b* or.b* xor.b* popc.b32 clz.b32 bfind.*32"
#define COMPARISONS "set.*.[su]32 set[pq].*.[su]32"
#define KEEP_TRUTH "cvt.* neg.* abs.* not.b32 sub.[su]32 mul.lo.[su]32"
#define JOINED_SETS "set.*.*.[su]32.[su]32"

static uint64_t narrowed(uint64_t value)
{
	return type_extend(TYPE_S16, value);
}

static uint64_t skipped_but_narrowed(const struct chain_match *match)
{
	const struct traced_instruction *seen = &match->last->seen;

	return seen->ran ? seen->result : narrowed(seen->result);
}

/* A float is made from the integer truth value by abs and cvt, which have no guard. */
static uint64_t skipped_but_converted(const struct chain_match *match)
{
	const struct traced_instruction *seen = &match->last->seen;
	const enum scalar type = link_is(match->last, "*16") ? TYPE_S16 : TYPE_S32;
	const uint64_t old = type_extend(type, seen->result);
	const uint64_t absolute = type_extend(type, (int64_t)old < 0 ? 0 - old : old);

	if (seen->ran)
		return seen->result;
	return small_float_bits(match->last->instruction->code.type, (double)(int64_t)absolute);
}

static uint64_t guard_ignored(const struct chain_match *match)
{
	struct chain_link unguarded = *match->last;

	unguarded.seen.ran = true;
	return link_with(&unguarded, 0, unguarded.seen.sources[0]);
}

static uint64_t true_is_one(const struct chain_match *match)
{
	return chain_with(match, match->links[0].seen.result & 1);
}

/* Both load to the same registers, of which each keeps one or two. */
static bool follows_guarded_load(const struct chain_match *match)
{
	const struct instruction *load = match->last->instruction;

	for (const struct instruction *in = match->program->code; in < load; in++)
		if (in->guard && in->code.row == load->code.row && type_bits(in->code.type) == 16 &&
		    in->code.extra == load->code.extra)
			return true;
	return false;
}

static bool loses_modifier(const struct chain_match *match, unsigned int source)
{
	return (source == 1 || !link_is(match->last, "subc.*")) &&
	       is_tested(match->program, match->last->instruction->sources[source]);
}

/* The machine's logic reads an inverted source, and so needs no instruction for the not. */
static bool inverts_tested_value(const struct chain_match *match)
{
	const struct chain_link *first = &match->links[0];

	return first != match->last && link_is(match->last, INVERTING) &&
	       is_tested(match->program, first->instruction->sources[0]) &&
	       (link_is(first, "not.*") ||
		same_operand(first->instruction->sources[1], (struct operand){false, UINT32_MAX}));
}

static bool source_is_tested(const struct chain_match *match)
{
	if (match->last != match->links || link_is(match->last, INVERTING))
		return inverts_tested_value(match);
	return loses_modifier(match, 0) || loses_modifier(match, 1) || loses_modifier(match, 2);
}

/* The machine's subc adds an inverted source. The others select a half, and get the low one. */
static uint64_t modifier_lost(const struct chain_match *match)
{
	const struct traced_instruction *seen = &match->last->seen;
	const unsigned int source = match->alternative;

	if (match->last != match->links)
		return chain_with(match, match->links[0].seen.sources[0]);
	if (!seen->ran || !loses_modifier(match, source))
		return seen->result;
	if (link_is(match->last, "subc.*"))
		return seen->result + 2 * seen->sources[1] + 1;

	const unsigned int bits =
		type_bits(source_type(&match->last->instruction->code, source)) / 2;
	const uint64_t low = seen->sources[source] & low_bits(bits);

	return link_with(match->last, source, low << bits | low);
}

static bool votes_on_one(const struct chain_match *match)
{
	return match->last->via == 0 && link_meets_constant(match->last, UINT64_MAX, 1) &&
	       link_is_read_by(match, match->last, "vote.*");
}

static bool tests_for_zero(const struct chain_match *match)
{
	return match->last->via == 0 && link_meets_constant(match->last, UINT64_MAX, 0);
}

static uint64_t mask_inverted(const struct chain_match *match)
{
	const struct traced_instruction *seen = &match->last->seen;

	return seen->ran ? ~seen->result : seen->result;
}

static bool tests_as_other_kind(const struct chain_match *match)
{
	return link_meets_constant(match->last, UINT64_MAX, 0) &&
	       type_is_real(match->links[0].instruction->code.type) !=
		       type_is_real(match->last->instruction->code.other_type);
}

static uint64_t first_link_skipped(const struct chain_match *match)
{
	const struct traced_instruction *seen = &match->links[0].seen;

	return chain_with(match, seen->ran ? seen->sources[0] : seen->result);
}

/*
 * A row has: name; symptom; the PTX ISA's rule; a program that shows it; the right and the wrong
 * answer; opcode patterns of its chain of instructions (links); its mistake; any further test.
 */
/* clang-format off */
const struct family condition_families[] = {
	{"skipped-short-set",
	 "a guarded set that compares 16-bit values cuts its destination to 16 bits when it is "
	 "skipped, at every level",
	 "an instruction whose guard is false does nothing",
	 "r0 = 1; rs1 = 1; rs2 = 2; r3 = 0x12345678; setp.eq.u32 p4, r0, 0;"
	 "@p4 set.ne.u32.s16 r3, rs1, rs2; out r3",
	 0x12345678, 0x5678, {"@set.*.[su]32.*16"}, skipped_but_narrowed, .common = true},

	{"skipped-float-set",
	 "a guarded set that gives 1.0 or 0.0 converts its destination from an integer when it is "
	 "skipped, at every level",
	 "an instruction whose guard is false does nothing",
	 "r0 = 1; r1 = 1; r2 = 2; f3 = 0f3F800000; setp.eq.u32 p4, r0, 0;"
	 "@p4 set.ne.f32.u32 f3, r1, r2; out f3",
	 0x3f800000, 0x4e7e0000, {"@set.*.f32.* @set.*f16.f??"}, skipped_but_converted, .common = true},

	{"skipped-testp",
	 "a guarded isfinite(), isnormal() or the like, written as testp, ignores its guard, at "
	 "every level",
	 "an instruction whose guard is false does nothing",
	 "r0 = 1; f1 = 0f3F800000; setp.eq.u32 p2, r0, 0; @p2 testp.finite.f32 p2, f1;"
	 "selp.b32 r3, 1, 2, p2; out r3",
	 2, 1, {"@testp.*"}, guard_ignored, .common = true},

	{"skipped-load-reused",
	 "a load of a 16-bit vector is left out if the same load came before it, although a guard "
	 "skipped that one",
	 "an instruction whose guard is false does nothing, and one without a guard always runs",
	 "r0 = 1; r1 = 1; rs2 = 0x1234; r3 = 0; setp.ne.u32 p4, r0, r1; st.shared.u16 rs2, 0;"
	 "@p4 ld.shared.v2.swapped.b16 r3, 0; ld.shared.v2.swapped.b16 r5, 0; xor.b32 r6, r3, r5;"
	 "out r6",
	 0x12340000, 0, {"ld.*.v[24].*16"}, any_value, follows_guarded_load, .bystanders = 2},

	{"set-taken-for-one",
	 "the result of set is compared with a constant as if true were 1, and not all ones",
	 "set gives 0xffffffff for true",
	 "r0 = 1; r1 = 2; set.ne.u32.u32 r2, r0, r1; setp.eq.u32 p3, r2, 1;"
	 "selp.b32 r4, 5, 7, p3; out r4",
	 7, 5, {INTEGER_SETS, COMPARISONS}, true_is_one, compares_with_constant, .common = true},

	{"set-compared-as-signed",
	 "(a != b ? ~0u : 0u) < 0u is true: the result of set is compared with 0 as if signed",
	 "no unsigned number is less than 0",
	 "r0 = 1; r1 = 2; set.ne.u32.u32 r2, r0, r1; set.lt.u32.u32 r3, r2, 0; out r3",
	 0, 0xffffffff,
	 {INTEGER_SETS " selp.b32 slct.b32.* cnot.b32", OPTIONAL KEEP_TRUTH, COMPARISONS},
	 read_as_signed, compares_with_constant},

	{"joined-set-hang",
	 "testing the result of one set by another that also takes a predicate, as in "
	 "set.ne.and, hangs the compiler",
	 "set takes any 32-bit sources, and any predicate",
	 "r0 = 1; r1 = 2; r2 = 3; setp.lt.s32 p3, r0, r1; set.ge.u32.u32 r4, r2, r1;"
	 "set.ne.and.u32.u32 r5, r4, 0, p3; out r5",
	 0xffffffff, 0, {INTEGER_SETS, "set.*.and.*.[su]32 set.*.or.*.[su]32"}},

	/* Its two stray predicates are one register, so their XOR is always false. */
	{"joined-set-unwritten",
	 "a set that tests the result of another set for 0, and also takes a predicate, reads two "
	 "stray predicates",
	 "set.ne.xor gives all ones if just one of its comparison and its predicate is true",
	 "r0 = 1; r1 = 1; rd3 = 1; rd4 = 1; r6 = 1; r7 = 1; setp.ne.u32 p2, r0, r1;"
	 "set.le.xor.u32.u64 r5, rd3, rd4, p2; setp.ne.u32 p8, r6, r7;"
	 "set.ne.xor.u32.u32 r9, r5, 0, p8; out r9",
	 0xffffffff, 0,
	 {"set.* cnot.*", OPTIONAL KEEP_TRUTH, OPTIONAL KEEP_TRUTH, JOINED_SETS}, mask_inverted,
	 tests_for_zero, .reads_unwritten = tests_for_zero},

	{"tested-value-substituted",
	 "under if (x == 4), the 4 takes the place of x's high half, or of ~x in a subc",
	 "a comparison does not change what its source holds",
	 "r0 = 1; rs1 = 9; setp.ne.s32 p2, r0, 1; @p2 if; else; unpack.hi.b16 rs1, r0; end; out rs1",
	 0, 1,
	 {OPTIONAL "not.b32 not.b64 xor.b32",
	  "subc.* unpack.hi.* clz.b64 popc.b64 brev.b64 bfind.*64 setp.*x2 " ON_PAIRS " " INVERTING},
	 modifier_lost, source_is_tested, .alternatives = 2},

	{"voted-not-inverted",
	 "a vote on !x == 1, or on !x != 1, is taken on the opposite",
	 "cnot gives 1 or 0, and vote.ballot has a bit for each lane whose predicate is true",
	 "r0 = 1; cnot.b32 r1, r0; setp.ne.s32 p2, r1, 1; vote.ballot r3, p2; out r3",
	 0xffffffff, 0, {"cnot.b32", "setp.eq.?32 setp.ne.?32"}, inverted, votes_on_one},

	{"tested-negation-lost",
	 "the neg of an integer is left out if its bits are compared with 0 as a float after a branch",
	 "neg.s16 of 1 gives 0xffff, which is a NaN as FP16, and so fails setp.ne",
	 "r0 = 2; r1 = 1; rs3 = 1; rs4 = 0x3c00; r6 = 1; r7 = 2; setp.ne.u32 p2, r0, r1; @!p2 if; else;"
	 "neg.s16 rs4, rs3; end; setp.ne.f16 p5, rs4, 0; selp.b32 r8, r6, r7, p5; out r8",
	 2, 1, {"neg.s16 neg.f16 neg.bf16", "set*.eq*16 set*.ne*16"}, first_link_skipped,
	 tests_as_other_kind},
	{0},
};
/* clang-format on */
