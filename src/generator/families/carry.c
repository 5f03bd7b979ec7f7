/* Known compiler bugs in carry chains (add.cc, addc), with functions that imitate each mistake. */
#include "generator/chain_match.h"
#include "generator/family.h"

#define WITH_CARRY "addc.* subc.*"

/* A 64-bit subc also forgets that it inverts its second source, whatever the carry is. */
static uint64_t carry_not_negated(const struct chain_match *match)
{
	const struct chain_link *first = &match->links[0];
	const uint64_t *sources = first->seen.sources;
	const uint64_t carry = first->seen.result - sources[0] - ~sources[1];
	const uint64_t error = link_is(first, "subc.*64") ? 2 * (carry - sources[1]) - 1 : 2;

	return match->last->seen.result + (match->alternative ? 0 - error : error);
}

static bool takes_carry(const struct chain_match *match)
{
	return match->last->via == VIA_CARRY;
}

static uint64_t borrow_for_zero(const struct chain_match *match)
{
	return match->last->seen.result - (match->last[-1].seen.sources[1] == 0);
}

static bool carry_is_constant(const struct chain_match *match)
{
	const struct operand *sources = match->links[0].instruction->sources;

	for (unsigned int i = 0; i < PROGRAM_MOST_SOURCES; i++)
		if (sources[i].is_register && !is_tested(match->program, sources[i]))
			return false;
	return true;
}

/*
 * A row has: name; symptom; the PTX ISA's rule; a program that shows it; the right and the wrong
 * answer; opcode patterns of its chain of instructions (links); its mistake; any further test.
 */
/* clang-format off */
const struct family carry_families[] = {
	{"negated-carry",
	 "if the result of addc or subc is negated and goes into another, its carry is not negated",
	 "addc adds the carry to its result, all of which neg negates",
	 "r0 = -1; r1 = 1; r2 = 1; r3 = 1; r4 = 1; add.cc.u32 r5, r0, r1; addc.u32 r6, r2, r3;"
	 "neg.s32 r7, r6; addc.u32 r8, r7, r4; out r8",
	 0xffffffff, 1, {WITH_CARRY, NEGATIONS " " NEGATIONS_64, WITH_CARRY}, carry_not_negated,
	 .alternatives = 1},

	{"borrow-for-zero",
	 "subtracting 0 by sub.cc borrows, if a source comes from llabs() or __mulhi()",
	 "sub.cc borrows only if its second source is the greater",
	 "rd0 = 0; rd1 = 1; rd2 = 1; abs.s64 rd3, rd0; sub.cc.s64 rd4, rd1, rd3;"
	 "subc.s64 rd5, rd2, rd4; out rd5",
	 0, 0xffffffffffffffff, {"*", "sub.cc.*", "subc.*"}, borrow_for_zero, takes_carry},

	{"constant-carry-multiplied",
	 "a 64-bit madc.hi mixes up its sources if its carry is known at compile time",
	 "madc adds its third source and the carry to half of the product",
	 "rd1 = 1; rd2 = 1; rd3 = 2; add.cc.u32 r0, 1, 2; madc.hi.cc.s64 rd4, rd1, rd2, rd3;"
	 "out rd4",
	 2, 1, {"add.cc.* mad.*.cc.*", "madc.hi.*64"}, any_value, carry_is_constant},
	{0},
};
/* clang-format on */
