/* Known compiler bugs in small floats and pairs, with functions that imitate each mistake. */
#include "generator/chain_match.h"
#include "generator/family.h"

/* The bits of a source that are known at compile time: as an immediate, or made of such. */
static uint64_t constant_bits(const struct chain_match *match, unsigned int source)
{
	const struct chain_link producer = link_producer(match, match->links, source);

	if (link_is(&producer, "pack.b16"))
		return (link_has_immediate(&producer, 0) ? 0xffff : 0) |
		       (link_has_immediate(&producer, 1) ? 0xffff0000 : 0);
	return link_source_is_constant(match, match->links, source) ? UINT32_MAX : 0;
}

/*
 * If the whole sum can go wrong, a reduction makes it the output. That would be another bug. A loop
 * can give the whole sum in its last trip, and take a half in the others.
 */
static bool adds_constant_on_the_way(const struct chain_match *match)
{
	const bool uses_sum =
		match->last == match->links
			? match->program->outputs & instruction_writes(match->last->instruction)
			: !link_is(match->last, HALF_MOVES) || !ends_in_loop(match);

	return !uses_sum && link_is(match->links, "add.*") &&
	       constant_bits(match, 0) | constant_bits(match, 1);
}

static uint64_t constant_dropped(const struct chain_match *match)
{
	const unsigned int source = match->alternative;
	const uint64_t variable =
		match->links[0].seen.sources[source] & ~constant_bits(match, source);

	return chain_with(match, link_with(match->links, source, variable));
}

#define TO_BYTE_PAIRS "cvt.rn.satfinite.*e?m?x2.*"
#define PAIR_SIGNS "neg.f16x2 abs.f16x2"

/* The machine code holds a negative constant as the negation of a positive one. */
static bool half_has_modifier(const struct chain_match *match, const struct chain_link *pack,
			      unsigned int half)
{
	const struct chain_link producer = link_producer(match, pack, half);

	if (link_has_immediate(pack, half))
		return pack->instruction->sources[half].value & 0x8000;
	return link_is(&producer, "neg.f16 abs.f16");
}

/* No immediate of the machine code has -0 in one half, so such a pair is put together. */
static bool has_negative_zero(const struct chain_link *link, unsigned int source)
{
	const uint64_t pair = link->instruction->sources[source].value;

	return link_has_immediate(link, source) &&
	       ((pair & 0xffff) == 0x8000 || pair >> 16 == 0x8000);
}

/* The sign bits of a source that need instructions of their own before the last link. */
static uint64_t modified_signs(const struct chain_match *match, unsigned int source)
{
	const struct chain_link producer = link_producer(match, match->last, source);

	if (has_negative_zero(match->last, source))
		return 0x80008000;
	if (link_is(&producer, "pack.b16"))
		return (half_has_modifier(match, &producer, 0) ? 0x8000 : 0) |
		       (half_has_modifier(match, &producer, 1) ? 0x80000000 : 0);
	return link_is(&producer, PAIR_SIGNS) && link_is(match->last, "*.xorsign.*") ? 0x80008000
										     : 0;
}

/* A later source needs such instructions too, and they take the place of the first one's. */
static bool prepares_two_sources(const struct chain_match *match)
{
	for (unsigned int later = 1; later < source_count(&match->last->instruction->code);
	     later++) {
		const struct chain_link producer = link_producer(match, match->last, later);

		if (has_negative_zero(match->last, later) ||
		    link_is(&producer, "pack.b16 ld.*.swapped.b16 " PAIR_SIGNS))
			return modified_signs(match, 0) || modified_signs(match, 1);
	}
	return false;
}

/* The 0 that the machine code negates may never be written. */
static bool packs_negative_zero(const struct chain_match *match)
{
	const struct operand zero = {false, 0x8000};

	for (unsigned int i = 0; i < source_count(&match->last->instruction->code); i++) {
		const struct chain_link pack = link_producer(match, match->last, i);

		if (link_is(&pack, "pack.b16") &&
		    (same_operand(pack.instruction->sources[0], zero) ||
		     same_operand(pack.instruction->sources[1], zero)))
			return true;
	}
	return false;
}

/* Without its abs, a half may have either sign. */
static uint64_t signs_dropped(const struct chain_match *match)
{
	static const uint64_t halves[] = {0x8000, 0x80000000, 0x80008000};
	const unsigned int source = match->alternative / ARRAY_LENGTH(halves);
	const uint64_t signs =
		modified_signs(match, source) & halves[match->alternative % ARRAY_LENGTH(halves)];

	return link_with(match->last, source, match->last->seen.sources[source] ^ signs);
}

/* The conversion and the pack become one instruction, whose result stands for both halves. */
static bool half_is_read_again(const struct chain_match *match)
{
	const struct program *program = match->program;
	const struct instruction *pack = match->last->instruction;

	for (const struct instruction *in = program->code; in < program->code + program->length;
	     in++)
		if (in != pack && instruction_reads(in) & instruction_reads(pack))
			return match->last->via == 0;
	return false;
}

/* The two loads become one of 32 bits, and neither half of that is extended. */
static bool has_neighbouring_load(const struct chain_match *match)
{
	const struct program *program = match->program;
	const struct instruction *load = match->links[0].instruction;

	for (const struct instruction *in = program->code; in < program->code + program->length;
	     in++)
		if (in->code.row == load->code.row && in->code.extra == load->code.extra &&
		    type_bits(in->code.type) == 16 &&
		    (in->sources[0].value ^ load->sources[0].value) == 2)
			return true;
	return false;
}

static uint64_t mask_dropped(const struct chain_match *match)
{
	return match->last->via == 0 ? link_with(match->last, 0, match->links[0].seen.result)
				     : match->last->seen.result;
}

/* The compiler makes one instruction of this, which says which source it chose. */
static bool compares_with_half_of_source(const struct chain_match *match)
{
	const struct chain_link *last = match->last;
	const struct operand *sources = match->links[0].instruction->sources;
	const struct chain_link other = link_producer(match, last, !last->via);
	const unsigned int lane = link_is(&match->links[1], "unpack.hi.*");

	for (unsigned int i = 0; i < 2; i++)
		if (sources[i].is_register
			    ? link_is(&other, HALF_MOVES) &&
				      same_operand(other.instruction->sources[0], sources[i])
			    : link_meets_constant(last, UINT16_MAX,
						  type_lane(TYPE_U16X2, sources[i].value, lane)))
			return true;
	return false;
}

/* Without .relu, the test for a register is right. */
static bool asks_which_half(const struct chain_match *match)
{
	if (link_is(match->links, "*x2") != (match->last == &match->links[2]))
		return false;
	return (compares_with_constant(match) || link_is(&match->links[0], "*.relu.*")) &&
	       compares_with_half_of_source(match);
}

static bool rectifies_moved_halves(const struct chain_match *match)
{
	const struct chain_link *pack = match->last - 1;
	const struct chain_link other = link_producer(match, pack, !pack->via);

	return link_is(&other, HALF_MOVES) &&
	       same_operand(other.instruction->sources[0],
			    match->links[1].instruction->sources[0]) &&
	       link_meets_constant(match->last, UINT64_MAX, 0);
}

static uint64_t halves_not_moved(const struct chain_match *match)
{
	return link_with(match->last, match->last->via, match->links[0].seen.result);
}

/* A vector store packs its sources too. */
static bool is_packed_in_branch(const struct chain_match *match)
{
	return program_flags(match->program) & OP_FLOW &&
	       link_is_read_by(match, match->last, "pack.b16 st.*.v[24].b16");
}

static bool packs_own_source(const struct chain_match *match)
{
	const struct operand *sources = match->links[0].instruction->sources;
	const struct operand high = match->links[1].instruction->sources[1];

	return match->links[1].via == 0 && high.is_register &&
	       (same_operand(high, sources[0]) || same_operand(high, sources[1]));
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
	 6, 5, {OPTIONAL "add.?16x2", "add.?16x2 " HALF_MOVES}, constant_dropped,
	 adds_constant_on_the_way, 1, .common = true},

	{"pair-sign-lost",
	 "an FP16 or BF16 pair loses its neg, abs or negative constant if the next source has "
	 "swapped halves, or a neg under .xorsign.abs",
	 "min.xorsign.abs gives the XOR of the signs, which is plus for two equal sources",
	 "r0 = 0x3c003c00; neg.f16x2 r1, r0; min.xorsign.abs.f16x2 r2, r1, r1; out r2",
	 0x3c003c00, 0xbc00bc00, {"*f16x2"}, signs_dropped, prepares_two_sources, .alternatives = 5,
	 .reads_unwritten = packs_negative_zero},

	{"byte-pair-merged",
	 "if a conversion to an FP8 pair is packed with another half, other readers of either half "
	 "get the wrong one, or a stray register",
	 "mov packs its sources into a new register, and does not change them",
	 "r0 = 1; f2 = 0f3F800000; f3 = 0f3F800000; cvt.s16.u8 rs1, r0;"
	 "cvt.rn.satfinite.e4m3x2.f32 rs4, f2, f3; pack.b16 r5, rs4, rs1;"
	 "cvt.rn.satfinite.e4m3x2.f16x2 rs6, r5; add.u16 rs7, rs1, rs6; out rs7",
	 0x31, 0x3868, {TO_BYTE_PAIRS, "pack.b16"}, any_value, half_is_read_again,
	 .spreads = true, .bystanders = 1},

	{"widened-loads-merged",
	 "two neighbouring 16-bit loads to 32-bit registers are not extended if arithmetic on pairs "
	 "reads them",
	 "ld extends its value to a wider register",
	 "r0 = -1; st.shared.u32 r0, 0; ld.wide.shared.u16 r1, 0; ld.wide.shared.u16 r2, 2;"
	 "max.u16x2 r3, r1, r2; out r3",
	 0xffff, 0xffffffff, {"ld.wide.*16", "*16x2"}, any_value, has_neighbouring_load,
	 .bystanders = 2},

	{"byte-pair-unmasked",
	 "an & of a conversion to an FP8 pair is left out if its result is packed as a low half",
	 "and keeps only the bits that both of its sources have",
	 "r0 = 0x3c003c00; rs1 = 1; rs2 = 1; cvt.rn.satfinite.e5m2x2.f16x2 rs3, r0;"
	 "and.b16 rs4, rs3, rs1; pack.b16 r5, rs4, rs2; out r5",
	 0x10000, 0x13c3c, {TO_BYTE_PAIRS, "and.b16", "pack.b16"}, mask_dropped},

	{"tf32-source-halved",
	 "cvt.rn.tf32 or cvt.rz.tf32 of the bits of a pair takes their high half from a stray register",
	 "mov copies all 32 bits, and cvt rounds the number that they hold",
	 "r0 = 0x32343c00; r1 = 0x1b250400; add.u16x2 r2, r0, r1; cast.f32.b32 f3, r2;"
	 "cvt.rz.tf32.f32 r4, f3; out r4",
	 0x4d594000, 0x4000, {"*16x2*", "cast.f32.b32", "cvt.r[nz].*tf32.f32"}, any_value},

	{"pair-extreme-compared",
	 "a half of min.s16x2 or the like, compared with that half of its constant, tests for the "
	 "other source",
	 "min gives the lesser of its sources in each half, which setp compares as it is",
	 "r0 = 0x10001; r1 = 1; r2 = 2; min.s16x2 r3, r0, 0x40000003; unpack.lo.b16 rs4, r3;"
	 "setp.eq.u16 p5, rs4, 3; selp.b32 r6, r1, r2, p5; out r6",
	 2, 1, {"m[ia][nx].*[su]16x2 m[ia][nx].[su]16", OPTIONAL HALF_MOVES, "setp.eq.[su]16"},
	 inverted, asks_which_half},

	/* Where the compiler survives, it reads a stray predicate. So both choices are the same. */
	{"pair-extreme-crash",
	 "comparing a half of an FP16 or BF16 min or max with that half of a source, as integers, "
	 "crashes the compiler",
	 "setp takes the bits of any 16-bit register",
	 "r0 = 0x3f803f80; r1 = 1; r2 = 1; max.bf16x2 r3, 0x3f803f80, r0; unpack.lo.b16 rs4, r3;"
	 "setp.eq.s16 p5, rs4, 0x3f80; selp.b32 r6, r1, r2, p5; out r6",
	 1, 0, {"m[ia][nx].*f16x2", HALF_MOVES, "setp.eq.[su]16"}, NULL, compares_with_half_of_source},

	{"rectified-halves-unmoved",
	 "halves of min.s16x2 or max.s16x2 that are swapped or repeated stay in place if a max with 0 "
	 "follows",
	 "mov packs its first source into the low half, and its second into the high half",
	 "r0 = 0x10001; r1 = 0xbe383f7f; max.s16x2 r2, r0, r1; unpack.lo.b16 rs3, r2;"
	 "pack.b16 r4, rs3, rs3; max.s16x2 r5, r4, 0; out r5",
	 0x3f7f3f7f, 0x13f7f, {"m[ia][nx].*s16x2", HALF_MOVES, "pack.b16", "max.*s16x2"},
	 halves_not_moved, rectifies_moved_halves},

	{"byte-pair-unwritten",
	 "a conversion to an FP8 pair that a branch packs or stores in a vector leaves its own "
	 "register as it was",
	 "cvt writes its destination, which a store does not change",
	 "r0 = 0xbc003c00; r1 = 0; rs3 = 7; rs4 = 1; rs5 = 2; rs6 = 3; setp.lt.s32 p2, r0, r1; @p2 if;"
	 "cvt.rn.satfinite.e4m3x2.f16x2 rs3, r0; st.shared.v4.b16 rs4, rs5, rs3, rs6; end; out rs3",
	 0xb838, 7, {TO_BYTE_PAIRS}, not_written, is_packed_in_branch},

	/* The crash needs other arithmetic on pairs, and some more registers. */
	{"packed-sum-crash",
	 "min or max of a pair that is packed from a 16-bit sum and one of its terms crashes the compiler",
	 "mov packs any two 16-bit registers",
	 "r0 = 0x3f803f80; r1 = 0x3f803f80; rs3 = 1; r6 = 0x10001; r8 = 1; r9 = 1;"
	 "max.bf16x2 r2, r0, r1; sub.s16 rs4, rs3, rs3; pack.b16 r5, rs4, rs3; max.u16x2 r7, r5, r6;"
	 "sub.s32 r10, r8, r9; lop3.b32 r11, r2, r7, r10, 150; out r11",
	 0x3f813f81, 0, {"add.*16 sub.*16", "pack.b16", "m[ia][nx].*x2"}, NULL, packs_own_source,
	 .bystanders = 4},
	{0},
};
/* clang-format on */
