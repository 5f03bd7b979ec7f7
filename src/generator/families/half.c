/* Known compiler bugs in FP16 and BF16, with functions that imitate each mistake. */
#include <math.h>

#include "generator/chain_match.h"
#include "generator/edit.h"
#include "generator/family.h"
#include "generator/operations/small_float.h"

#define HALF_CONVERSIONS "cvt.r?.f16.bf16 cvt.r?.bf16.f16 cvt.r?i.*f16.*f16"

/* A min or max is such a move if its two sources are the same. */
#define FLUSHING_MOVES "abs.ftz.f16* neg.ftz.f16* m[ia][nx].ftz.f16"

#define INTEGER_TRUTHS_16 "set.*.[su]16.* selp.b16"
#define HALF_ARITHMETIC "add.rn.*f16 sub.rn.*f16 mul.rn.*f16 fma.rn.*f16"
#define PAIR_ARITHMETIC "add.rn.*x2 sub.rn.*x2 mul.rn.*x2 fma.rn.*x2"

enum { CANONICAL_NAN = 0x7fff };

static enum scalar first_type(const struct chain_match *match)
{
	return result_type(&match->links[0].instruction->code);
}

/* A store has no result to go wrong, so the chain is only the instruction before it. */
static bool is_stored_as_byte(const struct chain_match *match)
{
	return (first_type(match) == TYPE_F16 || first_type(match) == TYPE_BF16) &&
	       link_is_read_by(match, match->last, "st.from.b16.*.u8");
}

/* The conversion to a byte merges with the instruction before it, as cvt.rzi does. */
static double stored_number(const struct chain_link *link, enum scalar type)
{
	if (link->seen.ran && link_is(link, HALF_CONVERSIONS))
		return whole_number(real_from_bits(type, link->seen.sources[0]),
				    link->instruction->code.mode);
	return whole_number(real_from_bits(type, link->seen.result),
			    link_is(link, FLUSHING_MOVES) ? TO_NEAREST : TO_ZERO);
}

/* Most BF16 results are taken for FP16 as well. The third alternative is the merged one. */
static uint64_t converted_to_byte(const struct chain_match *match)
{
	const enum scalar type = match->alternative ? TYPE_F16 : first_type(match);
	const double x = match->alternative == 2 ? stored_number(match->last, type)
						 : real_from_bits(type, match->last->seen.result);

	return x > 0 ? (uint64_t)fmin(x, UINT8_MAX) : 0;
}

static bool only_moves(const struct chain_match *match)
{
	const struct instruction *first = match->links[0].instruction;

	return source_count(&first->code) == 1 ||
	       same_operand(first->sources[0], first->sources[1]);
}

static uint64_t rounded_to_nearest(const struct chain_match *match)
{
	struct opcode code = match->last->instruction->code;

	code.mode = TO_NEAREST;
	return link_as(match->last, code, 0, match->last->seen.sources[0]);
}

/* The second conversion takes the source and the rounding of the first. */
static uint64_t first_conversion_dropped(const struct chain_match *match)
{
	struct opcode code = match->last->instruction->code;

	code.mode = match->links[0].instruction->code.mode;
	return link_as(match->last, code, 0, match->links[0].seen.sources[0]);
}

static bool negates_integer_truth(const struct chain_match *match)
{
	return link_is(match->last, "neg.*f16") &&
	       (link_is(match->links, "set.*") ||
		(link_has_immediate(match->links, 0) && link_has_immediate(match->links, 1)));
}

static bool reads_other_type(const struct chain_match *match)
{
	const struct chain_link *last = match->last;

	if (last->via >= PROGRAM_MOST_SOURCES ||
	    instruction_is(last->instruction, OP_LOADS | OP_STORES | OP_WARP) ||
	    (link_is(&match->links[0], "cvt.*") && !link_is(last, "cvt.r?i.[su]*f16")))
		return false;

	const enum scalar made = first_type(match);
	const enum scalar read = source_type(&last->instruction->code, last->via);

	/* That is the family of read_with_both_halves(). */
	if (read == TYPE_U16 && link_is(match->links, "set.*.f16.f16") && !link_is(last, "cvt.*"))
		return false;
	if (link_is(match->links, INTEGER_TRUTHS_16) && !negates_integer_truth(match))
		return false;
	return made != read && read != TYPE_B16 && read != TYPE_B32 &&
	       (type_is_real(made) || type_is_real(read));
}

/* The reader gets the number that was made, and not its bits. A neg may keep its type too. */
static uint64_t read_as_made(const struct chain_match *match)
{
	const struct chain_link *last = match->last;
	const int truth = last->seen.sources[last->via] != 0;
	struct opcode code = last->instruction->code;

	if (match->alternative && last->seen.ran && link_is(last, "neg.*"))
		return type_is_real(first_type(match))
			       ? type_number(type_element(first_type(match)), -truth)
			       : 0 - last->seen.sources[0];
	if (!link_is(&match->links[0], "cvt.*"))
		return link_reading(last, type_number(source_type(&code, last->via), truth));
	code.other_type = first_type(match);
	return link_as(last, code, 0, last->seen.sources[0]);
}

/* After a move, the high half is what the register held before. A shift shows those bits. */
static uint64_t high_half_of_set(const struct chain_match *match)
{
	const struct chain_link *last = match->last;
	const uint64_t count = last->seen.sources[1];

	if (match->alternative == 1)
		return UINT16_MAX;
	if (match->alternative == 2 && link_is(last, "shr.*") && count <= 16)
		return match->actual << count >> 16;
	return last->seen.sources[last->via];
}

static uint64_t read_with_both_halves(const struct chain_match *match)
{
	const struct chain_link *last = match->last;
	const uint64_t *sources = last->seen.sources;
	struct opcode code = last->instruction->code;

	if (last->seen.ran && link_is(last, "m??.hi.*") && last->via < 2)
		return (sources[0] * sources[1] * 0x10001 >> 16) + sources[2];
	code.type = code.type == TYPE_U16 ? TYPE_U32 : code.type;
	code.other_type = code.other_type == TYPE_U16 ? TYPE_U32 : code.other_type;
	return link_as(last, code, last->via, high_half_of_set(match) << 16 | sources[last->via]);
}

static uint64_t mask_is_a_number(const struct chain_match *match)
{
	return chain_with(match, type_number(match->last->instruction->code.other_type,
					     match->links[0].seen.result != 0));
}

/* The constant's other half does not count if only one half of the result is used. */
static bool rectifies(const struct chain_match *match)
{
	const struct chain_link *last = match->last;

	if (link_meets_constant(last, UINT64_MAX, 0))
		return true;
	return link_is(last, "*x2") && ((link_meets_constant(last, 0xffff, 0) &&
					 link_is_read_by(match, last, LOW_HALF_MOVES)) ||
					(link_meets_constant(last, 0xffff0000, 0) &&
					 link_is_read_by(match, last, "unpack.hi.b16")));
}

static bool rectifies_with_modifiers(const struct chain_match *match)
{
	return rectifies(match) && (link_is(&match->links[0], "*.sat.* *.ftz.*") ||
				    link_is(match->last, "*.ftz.* *.xorsign.*") ||
				    type_element(first_type(match)) !=
					    type_element(match->last->instruction->code.type));
}

static bool gives_nan(const struct chain_link *link, unsigned int lane, unsigned int finish)
{
	const enum scalar type = link->instruction->code.type;
	const double a = float_lane(type, link->seen.sources[0], lane, finish);
	const double b = float_lane(type, link->seen.sources[1], lane, finish);

	if (link_is(link, "fma.*"))
		return isnan(fma(a, b, float_lane(type, link->seen.sources[2], lane, finish)));
	return isnan(link_is(link, "mul.*") ? a * b : link_is(link, "add.*") ? a + b : a - b);
}

/* Both become one fma.relu, which has the type of the first and the .ftz of the last. */
static uint64_t merged_with_fma(const struct chain_match *match)
{
	const struct chain_link *first = &match->links[0];
	struct opcode code = first->instruction->code;
	uint64_t result = 0;

	code.extra = match->last->instruction->code.extra & FLUSHES;

	const uint64_t sums = link_as(first, code, 0, first->seen.sources[0]);

	for (unsigned int lane = 0; lane < type_lanes(code.type); lane++) {
		const uint64_t sum = type_lane(code.type, sums, lane);
		const uint64_t rectified = sum >> 15 ? 0 : sum;

		result |= type_in_lane(
			code.type, gives_nan(first, lane, code.extra) ? CANONICAL_NAN : rectified,
			lane);
	}
	return first + 1 == match->last ? result : link_with(first + 1, 0, result);
}

static uint64_t signs_kept(const struct chain_match *match)
{
	const struct traced_instruction *seen = &match->last->seen;

	return seen->ran ? seen->result | (seen->sources[0] & 0x8000) : seen->result;
}

static uint64_t without_sign_rule(const struct chain_match *match)
{
	const struct chain_link *first = &match->links[0];
	const enum scalar type = first_type(match);
	uint64_t pair = 0;

	for (unsigned int lane = 0; lane < type_lanes(type); lane++) {
		const double x = real_extreme(float_lane(type, first->seen.sources[0], lane, 0),
					      float_lane(type, first->seen.sources[1], lane, 0),
					      link_is(first, "min.*"));

		pair |= type_in_lane(type, small_float_bits(type_element(type), x), lane);
	}
	return chain_with(match, pair);
}

/* The integers are read as FP16, in an fma.relu that multiplies one of them by 0. */
static uint64_t one_term_rectified(const struct chain_match *match)
{
	const struct chain_link *first = &match->links[0];
	const unsigned int finish = match->last->instruction->code.extra & FLUSHES;
	uint64_t pair = 0;

	for (unsigned int lane = 0; lane < 2; lane++) {
		const uint64_t *terms = first->seen.sources;
		const double sum =
			0 * float_lane(TYPE_F16X2, terms[match->alternative], lane, finish) +
			float_lane(TYPE_F16X2, terms[!match->alternative], lane, finish);
		const uint64_t rectified = sum > 0 ? small_float_bits(TYPE_F16, sum) : 0;

		pair |= type_in_lane(TYPE_F16X2, isnan(sum) ? CANONICAL_NAN : rectified, lane);
	}
	return first + 1 == match->last ? pair : link_with(first + 1, 0, pair);
}

/* The compiler gives one register to two that it knows to be equal. */
static bool holds_source(const struct chain_match *match, const struct instruction *writer,
			 unsigned int source)
{
	const struct operand written = {true, writer->result};
	const struct instruction *made = link_producer(match, match->last, source).instruction;
	const struct instruction *copy = program_producer(
		match->program, (unsigned int)(writer - match->program->code), written);

	if (same_operand(match->last->instruction->sources[source], written))
		return true;
	return made && copy && made->code.row == copy->code.row && source_count(&made->code) == 1 &&
	       same_operand(made->sources[0], copy->sources[0]);
}

/* A guarded write to this source that lies between the link and arithmetic to pair it with. */
static const struct instruction *write_before_partner(const struct chain_match *match,
						      unsigned int source)
{
	const struct instruction *end = match->program->code + match->program->length;
	const struct instruction *writer = NULL;

	for (const struct instruction *in = match->last->instruction + 1; in < end; in++) {
		if (writer &&
		    link_is(&(struct chain_link){in}, HALF_ARITHMETIC " " PAIR_ARITHMETIC))
			return writer;
		if (in->guard && instruction_writes(in) && holds_source(match, in, source))
			writer = in;
	}
	return NULL;
}

static bool source_is_replaced_later(const struct chain_match *match)
{
	return write_before_partner(match, 0) || write_before_partner(match, 1) ||
	       write_before_partner(match, 2);
}

static uint64_t source_read_late(const struct chain_match *match)
{
	const struct instruction *writer = write_before_partner(match, match->alternative);

	if (!writer || !match->trace)
		return match->last->seen.result;
	return link_with(match->last, match->alternative,
			 match->trace[writer - match->program->code].result);
}

/*
 * A row has: name; symptom; the PTX ISA's rule; a program that shows it; the right and the wrong
 * answer; opcode patterns of its chain of instructions (links); its mistake; any further test.
 */
/* clang-format off */
const struct family half_families[] = {
	{"half-stored-as-integer",
	 "st.u8 of a register that holds an FP16 or BF16 result stores its value as an integer, and "
	 "not its low byte",
	 "a .b16 register that is wider than the type of a store is cut to that type",
	 "rs0 = 0x4101; add.rn.f16 rs1, rs0, rs0; st.from.b16.shared.u8 rs1, 0; ld.shared.u32 r2, 0;"
	 "out r2",
	 1, 5, {"*f16*"}, converted_to_byte, is_stored_as_byte, .alternatives = 2},

	{"flushed-half-rounded",
	 "after abs.ftz.f16 or neg.ftz.f16, cvt.rzi rounds to the nearest integer, and not to zero",
	 "cvt.rzi rounds towards zero",
	 "rs0 = 0x3f00; abs.ftz.f16 rs1, rs0; cvt.rzi.s32.f16 r2, rs1; out r2",
	 1, 2, {FLUSHING_MOVES, OPTIONAL HALF_MOVES, "cvt.rzi.[su]*f16"}, rounded_to_nearest,
	 only_moves},

	{"half-conversion-dropped",
	 "a conversion between FP16 and BF16 is left out if cvt.rzi to an integer follows",
	 "cvt between two float types keeps the value, and not the bits",
	 "rs0 = 0x40a0; cvt.rn.f16.bf16 rs1, rs0; cvt.rzi.s32.f16 r2, rs1; out r2",
	 5, 2, {HALF_CONVERSIONS, "cvt.rzi.[su]*f16"}, first_conversion_dropped},

	{"half-types-confused",
	 "the 1.0 that set gives as BF16 converts to the integer 1 even when it is read as FP16, and "
	 "the other way round",
	 "an instruction reads the bits of a .b16 register by its own type",
	 "f0 = 0f3F800000; f1 = 0f40000000; set.ne.f16.f32 rs2, f0, f1; cvt.rni.u32.bf16 r3, rs2;"
	 "out r3",
	 0, 1,
	 {"set.*f16.f?? set.*f16x2.*x2 set.*.f32.* cnot.* cvt.r?.*f16.[su]* " INTEGER_TRUTHS_16,
	  OPTIONAL HALF_MOVES " cast.*", "*16 cvt.* set*32 set*64 neg.s32"},
	 read_as_made, reads_other_type, .alternatives = 1},

	{"half-set-doubled",
	 "the 1.0 that set.f16.f16 gives is read as 0x3c003c00 by an instruction on .u16",
	 "set writes 1.0 to a 16-bit register, and cvt.u32.u16 extends it with zeros",
	 "rs0 = 0x3c00; rs1 = 0x4000; set.ne.f16.f16 rs2, rs0, rs1; cvt.u32.u16 r3, rs2; out r3",
	 0x3c00, 0x3c003c00,
	 {"set.*.f16.f16", "cvt.*.u16 set*.u16 m[ia][nx].u16 m??.wide.u16 shr.u16 div.u16 rem.u16 "
			   "m??.hi.u16 sad.u16"},
	 read_with_both_halves, .alternatives = 2, .strays = true},

	{"half-mask-not-nan",
	 "the 0xffff that set gives is a NaN as FP16, but is compared with 0 as if it were a number",
	 "set gives 0xffff for true, and an ordered comparison with a NaN is false",
	 "rs0 = 0x3c00; rs1 = 0x4000; set.ne.s16.f16 rs2, rs0, rs1; set.ne.s16.f16 rs3, rs2, 0;"
	 "out rs3",
	 0, 0xffff, {"set.*.[su]16.*", "set*f16"}, mask_is_a_number, compares_with_constant},

	{"rectifier-merged",
	 "max.NaN with 0 after 16-bit arithmetic becomes fma.relu, which loses .sat, .ftz and "
	 ".xorsign.abs",
	 "fma.sat limits its result to 1.0, and max gives one of its sources",
	 "rs0 = 0x4000; rs1 = 0x4200; rs2 = 0x3c00; fma.rn.sat.f16 rs3, rs0, rs1, rs2;"
	 "max.NaN.f16 rs4, rs3, 0; out rs4",
	 0x3c00, 0x4700,
	 {"fma.rn.*f16* mul.rn.*f16* add.rn.*f16* sub.rn.*f16* " BF16_ARITHMETIC, OPTIONAL HALF_MOVES,
	  "max.*NaN.*f16*"},
	 merged_with_fma, rectifies_with_modifiers},

	{"xorsign-lost",
	 "min or max of a pair loses .xorsign.abs if one half goes into another min or max",
	 "max.xorsign.abs gives the greater magnitude, with the XOR of the signs",
	 "r0 = 0x3c003c00; r1 = 0xc000c000; rs2 = 0xbc00; max.xorsign.abs.f16x2 r3, r0, r1;"
	 "unpack.lo.b16 rs4, r3; max.f16 rs5, rs2, rs4; out rs5",
	 0xbc00, 0x3c00, {"m[ia][nx].*xorsign.*x2", HALF_MOVES, "m[ia][nx].*f16"},
	 without_sign_rule},

	{"half-absolute-dropped",
	 "abs of FP16 or BF16 is left out if its bits come from an FP32 that cannot be negative",
	 "abs of a pair clears the sign of each half",
	 "f0 = 0f3ECA8602; abs.f32 f1, f0; cast.b32.f32 r2, f1; abs.bf16x2 r3, r2; out r3",
	 0x3eca0602, 0x3eca8602,
	 {"abs.f32 *.sat.f32*", "cast.b32.f32", OPTIONAL LOW_HALF_MOVES, "abs.*f16*"}, signs_kept},

	{"integer-sum-rectified",
	 "max.NaN of FP16 or BF16 with 0, after add.s16x2, becomes an fma.relu that drops one term",
	 "add.s16x2 adds integers, whose bits max then reads by its own type",
	 "r0 = 0x10001; r1 = 0x10001; add.s16x2 r2, r0, r1; max.NaN.xorsign.abs.bf16x2 r3, r2, 0;"
	 "out r3",
	 0x20002, 0x10001, {"add.?16x2", OPTIONAL HALF_MOVES, "max.*NaN.*f16*"}, one_term_rectified,
	 rectifies, .alternatives = 1},

	{"paired-half-read-late",
	 "two FP16 or BF16 operations become one on a pair, which reads a source of the first after a "
	 "guarded instruction has replaced it",
	 "an instruction reads its sources before any later one writes them",
	 "r0 = 2; r1 = 1; rs3 = 0x3c00; rs4 = 0x3c00; f6 = 0f40000000; rs7 = 0x3c00;"
	 "setp.ne.u32 p2, r0, r1; fma.rn.ftz.relu.f16 rs5, rs3, rs4, 0x7fc; @p2 cvt.rn.f16.f32 rs3, f6;"
	 "fma.rn.ftz.relu.f16 rs8, rs7, 0xfc00, 0xbfc0; fma.rn.relu.f16 rs9, rs3, rs8, rs5; out rs9",
	 0x3c00, 0x4000, {HALF_ARITHMETIC}, source_read_late, source_is_replaced_later,
	 .alternatives = 2},
	{0},
};
/* clang-format on */
