/* Known compiler bugs where 16, 32 and 64 bits meet, with functions that imitate each mistake. */
#include "generator/chain_match.h"
#include "generator/family.h"

static bool shifts_far(const struct chain_match *match)
{
	return link_has_immediate(match->last, 1) &&
	       match->last->instruction->sources[1].value > UINT16_MAX;
}

static uint64_t count_truncated(const struct chain_match *match)
{
	return link_with(match->last, 1, match->last->seen.sources[1] & UINT16_MAX);
}

static bool is_clamped(const struct chain_match *match)
{
	return match->last->via == link_is(match->last, SHIFTS_16);
}

/* The count is converted to a signed short, and so is not clamped to 0. */
static uint64_t count_is_negative(const struct chain_match *match)
{
	const struct chain_link *last = match->last;

	return last->via == 1 && match->links[0].seen.sources[0] >> 31 ? link_with(last, 1, 16)
								       : last->seen.result;
}

/* A 16-bit shift saturates its count. Without .ftz, that is the family of count_is_negative(). */
static bool narrows_conversion(const struct chain_match *match)
{
	return is_clamped(match) &&
	       (link_is(match->last, "cvt.*") || link_is(&match->links[0], "*.ftz.*"));
}

static uint64_t converted_at_once(const struct chain_match *match)
{
	const struct chain_link *first = &match->links[0];
	const bool shifts = link_is(match->last, SHIFTS_16);
	struct opcode code = first->instruction->code;

	code.type = shifts ? TYPE_U16 : match->last->instruction->code.type;
	code.extra = 0;

	const uint64_t narrow = link_as(first, code, 0, first->seen.sources[0]);

	return shifts || !match->last->seen.ran ? chain_with(match, narrow) : narrow;
}

static uint64_t read_with_sign(const struct chain_match *match)
{
	const struct chain_link *last = match->last;
	const uint64_t extended = type_extend(TYPE_S16, match->links[0].seen.result);

	if (!last->seen.ran)
		return last->seen.result;
	return link_is(last, "cvt.*") ? extended : extended * last->seen.sources[!last->via] >> 16;
}

static bool widens(const struct chain_match *match)
{
	const struct operand *sources = match->links[0].instruction->sources;
	const struct operand one = {false, 1};

	if (link_is(match->links, "m??.wide.*"))
		return same_operand(sources[0], one) || same_operand(sources[1], one);
	return !type_is_packed(result_type(&match->links[0].instruction->code));
}

static uint64_t halves_swapped(const struct chain_match *match)
{
	return chain_with(match, match->links[0].seen.result << 16);
}

static bool takes_whole_element(const struct chain_match *match)
{
	const struct chain_link *first = &match->links[0];
	const uint64_t length = first->instruction->sources[2].value;

	if (!link_is(first, "bfe.*"))
		return true;
	return link_has_immediate(first, 1) && link_has_immediate(first, 2) &&
	       (length == 8 || length == 16) && first->instruction->sources[1].value % length == 0;
}

/* A 16-bit shift first saturates its count, which makes a negative one 0. */
static uint64_t byte_is_signed(const struct chain_match *match)
{
	const bool is_negative = (int32_t)match->links[0].seen.result < 0;

	if (link_is(match->last, "cvt.*"))
		return read_as_signed(match);
	return is_negative ? chain_with(match, 0) : match->last->seen.result;
}

static uint64_t low_half(const struct chain_match *match)
{
	return match->last->seen.sources[0];
}

static uint64_t sign_extended(const struct chain_match *match)
{
	return chain_with(match, type_extend(TYPE_S32, match->links[0].seen.result));
}

static bool shifts_everything_out(const struct chain_match *match)
{
	return link_has_immediate(match->last, 1) &&
	       match->last->instruction->sources[1].value >= 64;
}

/* In a loop, one instruction may be both links. */
static bool scales_by_constants(const struct chain_match *match)
{
	const struct chain_link *first = &match->links[0];
	const bool scales = link_is(first, "shl.*")
				    ? link_has_immediate(first, 1)
				    : link_has_constant(first) && match->last->via < 2 &&
					      (first->instruction < match->last->instruction ||
					       ends_in_loop(match));

	return scales && link_has_constant(match->last);
}

static bool shifts_selected_constants(const struct chain_match *match)
{
	return link_source_is_constant(match, match->links, 0) &&
	       link_source_is_constant(match, match->links, 1) && shifts_everything_out(match);
}

static uint64_t count_wrapped(const struct chain_match *match)
{
	return link_with(match->last, 1, match->last->seen.sources[1] % 64);
}

static bool extends_narrow_result(const struct chain_match *match)
{
	const struct chain_link *last = match->last;

	if (link_is(last, "cvt.r?i.*"))
		return last == match->links && program_flags(match->program) & OP_FLOW;
	return last != match->links && link_is_read_by(match, last, ON_PAIRS);
}

/* The value that was found shows the stray bits only if they reach the output in their place. */
static uint64_t high_half_stray(const struct chain_match *match)
{
	const struct traced_instruction *seen = &match->last->seen;
	const uint64_t strays[] = {match->actual, seen->replaced, 0, UINT32_MAX};

	if (!seen->ran)
		return seen->result;
	return (strays[match->alternative] & 0xffff0000) | (seen->result & 0xffff);
}

static bool converts_in_place(const struct chain_match *match)
{
	const struct instruction *in = match->last->instruction;

	return same_operand(in->sources[0], (struct operand){true, in->result});
}

/*
 * A row has: name; symptom; the PTX ISA's rule; a program that shows it; the right and the wrong
 * answer; opcode patterns of its chain of instructions (links); its mistake; any further test.
 */
/* clang-format off */
const struct family width_families[] = {
	{"short-shift-far",
	 "a 16-bit shift by a constant of 65536 or more uses only the count's low 16 bits",
	 "a shift's count has 32 bits for every type, and is clamped to the width",
	 "rs0 = 1; shl.b16 rs1, rs0, 0x10001; out rs1",
	 0, 2, {SHIFTS_16}, count_truncated, shifts_far, .common = true},

	{"negation-clamped",
	 "a 16-bit shift by !n or 0 - n, or an unsigned saturation of it, reads a stray register",
	 "cnot gives 1 or 0, which is a count or a source like any other",
	 "r0 = 1; rs1 = 6; cnot.b32 r2, r0; shl.b16 rs3, rs1, r2; out rs3",
	 6, 0, {NEGATIONS, SHIFTS_16 " cvt.sat.*.u32"}, any_value, is_clamped, .common = true,
	 .reads_unwritten = is_clamped},

	{"short-shift-by-float",
	 "a signed 16-bit shift by __float2uint_rn(x) shifts everything out if x is negative",
	 "cvt from a float to an unsigned integer clamps to 0",
	 "f0 = 0fBF800000; rs1 = 1; cvt.rni.u32.f32 r2, f0; shr.s16 rs3, rs1, r2; out rs3",
	 1, 0, {"cvt.r?i.*u32.f32", "shr.s16"}, count_is_negative},

	{"float-narrowed-at-once",
	 "a conversion of FP32 to 32 bits and a cvt.sat to 16 become one, which loses .ftz and the "
	 "clamp to 0",
	 "cvt.ftz flushes a subnormal source to zero before it rounds",
	 "f0 = 0f00000002; cvt.rpi.ftz.u32.f32 r1, f0; cvt.sat.u16.u32 rs2, r1; out rs2",
	 0, 1, {"cvt.r?i.*[su]32.f32", "cvt.sat.?16.?32 " SHIFTS_16}, converted_at_once,
	 narrows_conversion},

	{"saturated-short-widened",
	 "a value that is saturated to a short, and then read as unsigned, keeps its sign: "
	 "(int)(unsigned short)-1 gives -1",
	 "cvt.sat.s16 makes a 16-bit value, which cvt from u16 extends with zeros",
	 "r0 = -1; cvt.sat.s16.s32 rs1, r0; cvt.s32.u16 r2, rs1; out r2",
	 0xffff, 0xffffffff, {"cvt.sat.s16.s32", "cvt.[su]32.u16 mul.hi.u16"}, read_with_sign},

	{"high-half-of-widened",
	 "the high half of a widened char or short, taken by mov.b32 {lo, hi}, is the low half",
	 "a narrow cvt or ld extends its value to the register, whose upper bits mov unpacks",
	 "rs0 = 7; cvt.u32.u16 r1, rs0; unpack.hi.b16 rs2, r1; out rs2",
	 0, 7,
	 {"cvt.* ld.* m??.wide.u16", OPTIONAL ON_PAIRS " neg.*x2 abs.*x2", OPTIONAL ON_PAIRS,
	  "unpack.hi.b16 setp.hi.*"},
	 halves_swapped, widens, .common = true},

	{"unsigned-widened-shifted",
	 "(long long)u << 3, by cvt.s64.u32, extends the sign of the unsigned u",
	 "cvt extends by the type of its source",
	 "r0 = -1; cvt.s64.u32 rd1, r0; shl.b64 rd2, rd1, 3; out rd2",
	 0x7fffffff8, 0xfffffffffffffff8, {"cvt.s64.u32", "shl.b64 m??.lo.?64"}, sign_extended},

	{"wide-product-shifted-out",
	 "shl.b64 of the result of mul.wide by a constant of 64 or more does not shift",
	 "a shift's count is clamped to the width",
	 "r0 = 1; mul.wide.u32 rd1, r0, 3; shl.b64 rd2, rd1, 64; out rd2",
	 0, 3, {"mul.wide.?32 m??.lo.?64", "shl.b64"}, low_half, shifts_everything_out},

	{"wide-shift-multiplied",
	 "(x << 16) * 0x1000001 + 128 on 64 bits keeps only 32 bits of the merged constant",
	 "mad.lo gives the low 64 bits of the whole product",
	 "rd0 = 1; shl.b64 rd1, rd0, 16; mad.lo.u64 rd2, rd1, 0x1000001, 128; out rd2",
	 0x10000010080, 0x10080, {"shl.b64 m??.lo.?64", "m??.lo.?64"}, any_value,
	 scales_by_constants},

	{"vector-byte-signed",
	 "a negative byte from ld.v2.s8 or ld.v4.s8 stays negative where its register is read as .u32",
	 "ld extends a signed byte to its register, and cvt reads that by its own type",
	 "r0 = -1; st.shared.u32 r0, 0; ld.shared.v2.x.s8 r1, 0; cvt.rn.f32.u32 f2, r1; out f2",
	 0x4f800000, 0xbf800000,
	 {"ld.*.v[24].?.s8 bfe.s32", "cvt.r?.*.u32 cvt.sat.*.u32 " SHIFTS_16}, byte_is_signed,
	 takes_whole_element},

	{"selected-shift-wrapped",
	 "shl.b64 of a choice between two constants takes a constant count modulo 64",
	 "a shift's count is clamped to the width",
	 "r0 = 2; r1 = 1; setp.ne.u32 p2, r0, r1;"
	 "selp.b64 rd3, 0x8080ff003fffffff, 0xe000000000000000, p2; shl.b64 rd4, rd3, 0xffffffe0;"
	 "out rd4",
	 0, 0x3fffffff00000000, {"selp.?64 slct.?64.*", "shl.b64"}, count_wrapped,
	 shifts_selected_constants},

	{"narrow-result-unextended",
	 "a conversion of a float to 8 bits, in a branch or a loop, writes only the low half of its "
	 "32-bit register",
	 "cvt extends its result to a wider register",
	 "r0 = 2; r1 = 1; r3 = 2; r4 = 1; r5 = 1; r6 = 1; f8 = 0f3F800000; r9 = 0xffffffff;"
	 "setp.ne.u32 p2, r0, r1; @!p2 if; else; setp.ne.u32 p2, r3, r4; @!p2 if; loop 2;"
	 "setp.ne.u32 p7, r5, r6; @!p7 break; end; else; @p2 cvt.rni.s8.f32 r9, f8; end; end; out r9",
	 1, 0xffff0001, {OPTIONAL "cvt.r?.*f16.*", "cvt.r?i.*[su]8.* cvt.[su]32.u16"}, high_half_stray,
	 extends_narrow_result, .alternatives = 3, .strays = true},

	{"guarded-extension-lost",
	 "cvt.s8.s8 of a register to itself is left out if the compiler finds its guard always true",
	 "cvt extends the low byte of its source to the whole register",
	 "r0 = 1; r4 = 0xf3d5a4c2; cvt.rm.f32.s32 f1, r0; cvt.rm.f32.s32 f2, r0;"
	 "setp.geu.f32 p3, f1, f2; @p3 cvt.s8.s8 r4, r4; out r4",
	 0xffffffc2, 0xf3d5a4c2, {"@cvt.[su][0-9]*.[su]*"}, not_written, converts_in_place},
	{0},
};
/* clang-format on */
