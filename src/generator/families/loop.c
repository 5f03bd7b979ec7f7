/* Known compiler bugs in loops. Their wrong values cannot be predicted, hence any_value(). */
#include "generator/chain_match.h"
#include "generator/edit.h"
#include "generator/family.h"

static bool accumulates(const struct chain_match *match)
{
	const struct instruction *last = match->last->instruction;
	const unsigned int pc = (unsigned int)(last - match->program->code);
	const bool is_in_loop = earliest_successor(match->program, pc) < pc;

	return is_in_loop && instruction_reads(last) & instruction_writes(last);
}

/*
 * A row has: name; symptom; the PTX ISA's rule; a program that shows it; the right and the wrong
 * answer; opcode patterns of its chain of instructions (links); its mistake; any further test.
 */
/* clang-format off */
const struct family loop_families[] = {
	{"high-product-summed",
	 "a loop that adds __umulhi(a, b) to a sum, by mad.hi, loses some of its trips",
	 "mad.hi adds the high half of the product each time that it runs",
	 "r0 = -1; r1 = 2; r2 = 1; loop 6; mad.hi.u32 r2, r0, r1, r2; end; out r2",
	 7, 3, {"mad.hi.*32 madc.hi.*32"}, any_value, accumulates, .common = true},

	{"high-product-hoisted",
	 "a loop that adds one __umulhi(a, b) from before it to a sum loses some of its trips",
	 "add adds its sources each time that it runs",
	 "r0 = -1; r1 = 1; mul.hi.u32 r2, r0, 0x1003f7f8; loop.uniform 4; add.u32 r1, r2, r1; end;"
	 "out r1",
	 0x400fdfdd, 0x2007efef, {"mul.hi.?32 mad.hi.?32", "add.[su]32 sub.[su]32"}, any_value,
	 accumulates},
	{0},
};
/* clang-format on */
