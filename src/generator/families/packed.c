/* Known compiler bugs in small floats and pairs, with functions that imitate each mistake. */
#include "generator/chain_match.h"
#include "generator/edit.h"
#include "generator/family.h"

/* The bits of a source that are known at compile time: as an immediate, or by a mov of one. */
static uint64_t constant_bits(const struct chain_match *match, unsigned int source)
{
	const struct instruction *user = match->last->instruction;
	const struct chain_link producer = {
		program_producer(match->program, (unsigned int)(user - match->program->code),
				 user->sources[source])};

	if (link_has_immediate(match->last, source))
		return UINT32_MAX;
	if (producer.instruction && link_is(&producer, "pack.b16"))
		return (link_has_immediate(&producer, 0) ? 0xffff : 0) |
		       (link_has_immediate(&producer, 1) ? 0xffff0000 : 0);
	return producer.instruction && link_is(&producer, "mov.b32") &&
			       link_has_immediate(&producer, 0)
		       ? UINT32_MAX
		       : 0;
}

/* If the whole sum can go wrong, a reduction makes it the output. That would be another bug. */
static bool adds_constant_on_the_way(const struct chain_match *match)
{
	return constant_bits(match, 0) | constant_bits(match, 1) &&
	       !(match->program->outputs & instruction_writes(match->last->instruction));
}

static uint64_t constant_dropped(const struct chain_match *match)
{
	const unsigned int source = match->alternative;

	return link_with(match->last, source,
			 match->last->seen.sources[source] & ~constant_bits(match, source));
}

/*
 * A row has: name; symptom; the PTX ISA's rule; a program that shows it; the right and the wrong
 * answer; opcode patterns of its chain of instructions (links); its mistake; any further test.
 */
/* clang-format off */
const struct family packed_families[] = {
	{"packed-constant-lost",
	 "__vadd2(a, constant), as add.s16x2, adds 0 if only one half of the sum is used",
	 "add.s16x2 and add.u16x2 add each half of one source to that half of the other",
	 "r0 = 5; add.s16x2 r1, r0, 0x10001; unpack.lo.b16 rs2, r1; cvt.u32.u16 r3, rs2; out r3",
	 6, 5, {"add.?16x2"}, constant_dropped, adds_constant_on_the_way, 1, .common = true},
	{0},
};
/* clang-format on */
