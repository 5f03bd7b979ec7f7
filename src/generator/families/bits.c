/* Known compiler bugs in bit fields, logic and shifts, with functions that imitate each mistake. */
#include "generator/chain_match.h"
#include "generator/family.h"

#define LOGIC "and.b32 or.b32 xor.b32 not.b32 lop3.b32"

/* The compiler makes an `and` with a constant of each of these. */
#define MASKS "cvt.[su][0-9]*.[su]* unpack.lo.b16"

static bool has_large_immediate(const struct chain_link *link, unsigned int source, uint64_t least)
{
	return link_has_immediate(link, source) &&
	       link->instruction->sources[source].value >= least;
}

static bool inserts_long_field(const struct chain_match *match)
{
	return has_large_immediate(match->last, 2, 1) && has_large_immediate(match->last, 3, 32);
}

static uint64_t length_wrapped(const struct chain_match *match)
{
	return link_with(match->last, 3, match->last->seen.sources[3] % 32);
}

static bool extracts_past_end(const struct chain_match *match)
{
	return has_large_immediate(match->last, 1, 32) && has_large_immediate(match->last, 2, 1);
}

static uint64_t all_ones(const struct chain_match *match)
{
	return match->last->seen.ran ? UINT64_MAX : match->last->seen.result;
}

static bool is_repeated(const struct instruction *instruction, unsigned int source)
{
	const struct operand *sources = instruction->sources;

	for (unsigned int other = 0; other < 3; other++)
		if (other != source && same_operand(sources[other], sources[source]))
			return true;
	return false;
}

static bool repeats_a_source(const struct chain_match *match)
{
	return is_repeated(match->links[0].instruction, 0) ||
	       is_repeated(match->links[0].instruction, 1);
}

/* The first three alternatives lose that source, and the next three keep only that one. */
static uint64_t without_repeats(const struct chain_link *lop3, unsigned int alternative)
{
	struct chain_link misread = *lop3;

	for (unsigned int i = 0; i < 3; i++)
		if ((i == alternative % 3) == (alternative < 3) &&
		    is_repeated(lop3->instruction, i))
			misread.seen.sources[i] = 0;
	return link_with(&misread, 0, misread.seen.sources[0]);
}

static uint64_t repeat_is_zero(const struct chain_match *match)
{
	const struct chain_link *first = &match->links[0];

	if (!is_repeated(first->instruction, match->alternative % 3))
		return match->last->seen.result;

	const uint64_t misread = without_repeats(first, match->alternative);
	const struct traced_instruction *last = &match->last->seen;

	/* Only the sign of a quotient is found by logic. */
	if (link_is(match->last, "div.*"))
		return (misread ^ first->seen.result) >> 31 & 1 ? 0 - last->result : last->result;
	return chain_with(match, misread);
}

static uint64_t other_source_or_mask(const struct chain_link *link)
{
	const struct opcode *code = &link->instruction->code;

	if (!link_is(link, MASKS))
		return link->seen.sources[!link->via];
	return type_mask(result_type(code)) & type_mask(source_type(code, 0));
}

/* Three operations become one, in which the last one's other source stands for the repeat. */
static uint64_t repeat_is_replaced(const struct chain_match *match)
{
	const struct chain_link *first = &match->links[0];
	const struct chain_link *last = match->last;

	if (!is_repeated(first->instruction, match->alternative))
		return last->seen.result;
	return chain_with(match, link_with(first, match->alternative, other_source_or_mask(last)));
}

static bool copies_a_sign(const struct chain_match *match)
{
	const struct chain_link *first = &match->links[0];

	return link_has_immediate(first, 2) && first->instruction->sources[2].value & 0x8888;
}

/* The bytes that were to be copies of a sign are zero. */
static uint64_t signs_lost(const struct chain_match *match)
{
	uint64_t bytes = match->links[0].seen.result;

	for (unsigned int place = 0; place < 4; place++)
		if (match->links[0].seen.sources[2] >> 4 * place & 8)
			bytes &= ~(UINT64_C(0xff) << 8 * place);
	return chain_with(match, bytes);
}

static uint64_t negated_after_shift(const struct chain_match *match)
{
	const struct chain_link *shift = &match->links[1];
	const uint64_t shifted = link_with(shift, shift->via, 0 - match->links[0].seen.result);

	return link_with(match->last, match->last->via, 0 - shifted);
}

static uint64_t negated_after_logic(const struct chain_match *match)
{
	return 0 - chain_with(match, 0 - match->links[0].seen.result);
}

static bool shifts_out_together(const struct chain_match *match)
{
	const struct chain_link *first = &match->links[0];

	return match->last->via == 0 && link_has_immediate(first, 1) &&
	       link_has_immediate(match->last, 1) &&
	       first->instruction->sources[1].value + match->last->instruction->sources[1].value >=
		       32;
}

static uint64_t all_zeros(const struct chain_match *match)
{
	return match->last->seen.ran ? 0 : match->last->seen.result;
}

/*
 * A row has: name; symptom; the PTX ISA's rule; a program that shows it; the right and the wrong
 * answer; opcode patterns of its chain of instructions (links); its mistake; any further test.
 */
/* clang-format off */
const struct family bit_families[] = {
	{"long-field-inserted",
	 "inserting a bit field of constant length 32 or more, above bit 0, takes the length "
	 "modulo 32",
	 "bfi inserts bits until the length or the top bit is reached",
	 "r0 = 0x12345678; r1 = 9; bfi.b32 r2, r0, r1, 4, 32; out r2",
	 0x23456789, 9, {"bfi.b32"}, length_wrapped, inserts_long_field, .common = true},

	{"field-past-end",
	 "a signed bit field at a constant position of 32 or more is -1, even of a positive number",
	 "beyond the top bit, bfe fills its result with the sign of its source",
	 "r0 = 1; bfe.s32 r1, r0, 32, 8; out r1",
	 0, 0xffffffff, {"bfe.s32"}, all_ones, extracts_past_end, .common = true},

	{"repeated-lop3-source",
	 "a lop3 that has one value twice reads it once as 0, if &, | or ^ follows",
	 "lop3 applies its table to its three sources",
	 "r0 = 6; lop3.b32 r1, r0, r0, r0, 0x80; xor.b32 r2, r0, r1; out r2",
	 0, 6, {"lop3.b32", LOGIC " div.s32 " MASKS}, repeat_is_zero, repeats_a_source,
	 .alternatives = 5},

	{"repeated-lop3-replaced",
	 "(lop3(a, b, a) | b) ^ c reads c in place of one a",
	 "lop3 applies its table to its three sources",
	 "r0 = 1; r1 = 1; r2 = 2; lop3.b32 r3, r0, r1, r0, 33; or.b32 r4, r3, r1; xor.b32 r5, r4, r2;"
	 "out r5",
	 0xfffffffd, 0xffffffff, {"lop3.b32", LOGIC, LOGIC " " MASKS}, repeat_is_replaced,
	 repeats_a_source, .alternatives = 2},

	{"permuted-sign-lost",
	 "a byte that prmt fills with a sign is 0 if only part of the result is used",
	 "the top bit of a selector makes prmt copy the sign of a byte",
	 "r0 = 0x8000; r1 = 1; prmt.b32 r2, r0, r1, 0x3219; and.b32 r3, r2, 255; out r3",
	 0xff, 0, {"prmt.b32", "and.b32 cvt.* unpack.* sh[lr].* bfe.* prmt.*"}, signs_lost,
	 copies_a_sign, .common = true},

	{"negated-funnel-shift",
	 "__funnelshift_r(!a, b, 16) + c subtracts the shifted value",
	 "cnot gives 1 or 0, and shf shifts its two sources as they are",
	 "r0 = 1; r1 = 1; r2 = 1; cnot.b32 r3, r0; shf.r.wrap.b32 r4, r3, r1, 16;"
	 "add.s32 r5, r4, r2; out r5",
	 0x10001, 0xffff0001, {NEGATIONS, "shf.*", "add.[su]32 sub.[su]32"}, negated_after_shift},

	{"logical-not-flipped",
	 "!a ^ (b != c ? -1 : 0) flips the bits of -(!a), and then negates them",
	 "cnot gives 1 or 0, and xor works on those bits",
	 "r0 = 1; rd1 = 1; rd2 = 2; cnot.b32 r3, r0; set.ne.s32.u64 r4, rd1, rd2;"
	 "xor.b32 r5, r4, r3; out r5",
	 0xffffffff, 1, {NEGATIONS, "xor.b32 not.b32"}, negated_after_logic},

	{"lop3-branch-hang",
	 "a branch on whether certain lop3 results are 0 hangs or crashes the compiler",
	 "any table from 0 to 255 is valid",
	 "r0 = 1; r1 = 1; r2 = 1; r3 = 1; r4 = 2; lop3.b32 r5, r0, r1, r2, 214;"
	 "setp.eq.s32 p6, r5, 0; @!p6 if; else; mov.b32 r4, r3; end; out r4",
	 2, 0, {"lop3.b32", "setp.eq.?32 setp.ne.?32", "@*"}},

	{"shifted-sign-lost",
	 "two signed shifts by constants that add up to 32 or more give 0 for a number that is known to "
	 "be negative",
	 "shr.s32 fills its result with the sign, and its count is clamped to the width",
	 "r0 = 1; or.b32 r1, r0, 0x80000000; shr.s32 r2, r1, 2; shr.s32 r3, r2, 32; out r3",
	 0xffffffff, 0, {"shr.s32", "shr.?32"}, all_zeros, shifts_out_together},
	{0},
};
/* clang-format on */
