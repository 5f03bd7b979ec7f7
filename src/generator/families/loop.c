/* Known compiler bugs in loops. A loss of trips cannot be predicted, hence any_value(). */
#include "generator/chain_match.h"
#include "generator/edit.h"
#include "generator/family.h"

#define PREDICATE_SETTERS "set[pq].* testp.* vote.a* vote.uni *.pred"

static bool accumulates(const struct chain_match *match)
{
	const struct instruction *last = match->last->instruction;
	const register_set reads =
		instruction_reads(match->links[0].instruction) | instruction_reads(last);

	return ends_in_loop(match) && reads & instruction_writes(last);
}

/* The compiler makes a mul.hi of a signed shift by a constant. */
static bool accumulates_product(const struct chain_match *match)
{
	const struct chain_link *first = &match->links[0];

	return accumulates(match) && (!link_is(first, "shr.*") || link_has_immediate(first, 1));
}

static bool negates_constant_in_loop(const struct chain_match *match)
{
	const struct instruction *last = match->last->instruction;

	if (link_is(match->last, "sub.*") && !same_operand(last->sources[0], (struct operand){0}))
		return false;
	for (const struct instruction *in = match->program->code; in < last; in++)
		if (instruction_writes(in) & instruction_reads(last) && !instruction_reads(in) &&
		    !instruction_is(in, OP_LOADS))
			return ends_in_loop(match);
	return false;
}

static uint64_t highest_kept(const struct chain_match *match)
{
	const struct traced_instruction *seen = &match->last->seen;

	return seen->ran && seen->result == (uint32_t)-INT32_MAX ? INT32_MAX : seen->result;
}

/* The high half is 0 if the compiler has loaded only the low halves of the sum's sources. */
static uint64_t high_half_summed(const struct chain_match *match)
{
	return chain_with(match, match->alternative ? match->links[0].seen.result >> 16 : 0);
}

static bool doubles_in_loop(const struct chain_match *match)
{
	const struct instruction *sum = match->links[0].instruction;

	return ends_in_loop(match) && same_operand(sum->sources[0], sum->sources[1]) &&
	       instruction_reads(sum) & instruction_writes(match->last->instruction);
}

static bool has_loop_around(const struct program *program, unsigned int from, unsigned int at)
{
	for (unsigned int pc = from; pc < at; pc++)
		if (instruction_is(&program->code[pc], OP_LOOP) &&
		    program_closing(program, pc) > at)
			return true;
	return false;
}

/* An `if` around the first link's loop, or a `break` before it, that tests what the link sets. */
static const struct instruction *earlier_test(const struct chain_match *match)
{
	const struct program *program = match->program;
	const struct instruction *setter = match->links[0].instruction;
	const unsigned int at = (unsigned int)(setter - program->code);

	for (unsigned int pc = 0; pc < at; pc++) {
		const struct instruction *test = &program->code[pc];
		const bool decides = instruction_is(test, OP_IF) ? program_closing(program, pc) > at
								 : instruction_is(test, OP_BREAK);

		if (decides && test->guard && test->predicate == setter->result &&
		    has_loop_around(program, pc, at))
			return test;
	}
	return NULL;
}

/* A second link reads the predicate in the next trip, and is then the only one to misread it. */
static bool sets_tested_predicate(const struct chain_match *match)
{
	const struct instruction *reader = match->last->instruction;
	const unsigned int not_imitated =
		OP_FLOW | OP_IN_LOOP | OP_LOADS | OP_STORES | OP_CONSTANT | OP_WARP | OP_CARRY_IN;

	if (match->last != match->links &&
	    (reader > match->links[0].instruction || instruction_is(reader, not_imitated)))
		return false;
	return link_is(match->links, PREDICATE_SETTERS) && earlier_test(match);
}

static bool tested_value(const struct chain_match *match)
{
	const struct program *program = match->program;
	const struct instruction *test = earlier_test(match);
	const unsigned int pc = (unsigned int)(test - program->code);
	const bool passed =
		instruction_is(test, OP_IF) &&
		match->links[0].instruction < &program->code[program_block_end(program, pc)];

	return passed == (test->guard == GUARD_IF_TRUE);
}

static uint64_t predicate_kept(const struct chain_match *match)
{
	const bool value = tested_value(match);
	struct chain_link reader = *match->last;

	if (match->last == match->links)
		return value;
	if (reader.via != VIA_GUARD)
		return link_reading(&reader, value);
	reader.seen.ran = value == (reader.instruction->guard == GUARD_IF_TRUE);
	return reader.seen.ran ? link_with(&reader, 0, reader.seen.sources[0])
			       : reader.seen.replaced;
}

static bool shifts_and_adds_high_word(const struct chain_match *match)
{
	const struct chain_link *shift = &match->links[0];

	return ends_in_loop(match) && link_has_constant(shift) &&
	       instruction_reads(shift->instruction) &
		       instruction_writes(match->last->instruction) &&
	       link_meets_constant(match->last, UINT32_MAX, 0);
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
	 7, 3, {"mad.hi.*32 madc.hi.*32"}, any_value, accumulates, .common = true,
	 .spreads = true},

	{"high-product-hoisted",
	 "a loop that adds one __umulhi(a, b) from before it to a sum loses some of its trips",
	 "add adds its sources each time that it runs",
	 "r0 = -1; r1 = 1; mul.hi.u32 r2, r0, 0x1003f7f8; loop.uniform 4; add.u32 r1, r2, r1; end;"
	 "out r1",
	 0x400fdfdd, 0x2007efef, {"mul.hi.?32 mad.hi.?32 shr.s32", "add.[su]32 sub.[su]32"}, any_value,
	 accumulates_product, .spreads = true},

	{"carried-half-swapped",
	 "a loop that keeps the low half of FP16 arithmetic on an add.u16x2 for its next trip "
	 "takes the high half of the sum",
	 "each half of a pair's result comes from that half of its sources",
	 "rs0 = 1; rs1 = 1; r3 = 0x10001; r4 = 0x10001; r6 = 0x3c003c00; r7 = 0; loop.uniform 3;"
	 "add.u16 rs2, rs0, rs1; add.u16x2 r5, r3, r4; fma.rn.f16x2 r8, r6, r5, r7;"
	 "unpack.lo.b16 rs1, r8; end; out rs2",
	 3, 1, {"add.?16x2", "*f16x2", LOW_HALF_MOVES}, high_half_summed, ends_in_loop,
	 .alternatives = 1},

	{"looped-negation-lost",
	 "a loop that negates a variable which starts as the constant INT_MAX leaves it as it is",
	 "neg gives -a each time that it runs",
	 "mov.b32 r0, 0x7fffffff; loop.uniform 3; neg.s32 r0, r0; end; out r0",
	 0x80000001, 0x7fffffff, {"neg.s32 sub.[su]32"}, highest_kept, negates_constant_in_loop},

	{"looped-saturation-lost",
	 "a loop of x = add_sat(x, x) * y saturates in only one of four trips",
	 ".sat limits the sum each time that its add runs",
	 "r0 = 0x10000001; r1 = 1; loop.uniform 4; add.sat.s32 r2, r0, r0; mul.lo.s32 r0, r2, r1; end;"
	 "out r0",
	 0x7fffffff, 0x10, {"add.sat.s32", "mul.lo.[su]32"}, any_value, doubles_in_loop,
	 .spreads = true},

	{"looped-predicate-kept",
	 "under if (p), a loop that changes p still takes it to be true",
	 "a guard reads its predicate each time that it is reached",
	 "r0 = 2; r1 = 1; r3 = 4; r4 = 16; r5 = 1; r6 = 1; r7 = 1; setp.ne.u32 p2, r0, r1; @p2 if;"
	 "@!p2 if; else; loop 2; @!p2 add.u32 r5, r5, r3; setp.ne.u32 p2, r6, r7; @p2 break; end; end;"
	 "add.u32 r5, r5, r4; end; out r5",
	 21, 17, {OPTIONAL PREDICATE_SETTERS, "*"}, predicate_kept, sets_tested_predicate},

	{"looped-shift-lost",
	 "a loop of x = (x << 15) + c on 64 bits loses the trips after its low word has become 0",
	 "shl and add work on all 64 bits each time that they run",
	 "rd0 = 1; loop 4; shl.b64 rd1, rd0, 15; add.s64 rd0, 0xfffe000000000000, rd1; end; out rd0",
	 0x0ffe000000000000, 0xfffe200000000000, {"shl.b64 mul.lo.?64", "add.[su]64 sub.[su]64"},
	 any_value, shifts_and_adds_high_word, .spreads = true},
	{0},
};
/* clang-format on */
