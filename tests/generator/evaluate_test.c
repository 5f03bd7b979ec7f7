/* The evaluator, against values worked out from the PTX manual. */
#include "generator/buffers.h"
#include "generator/samples.h"

#define UNSPECIFIED 0x09e909e909e909e9

static const struct worked {
	const char *text; /* the output is its last result */
	uint64_t value;
	unsigned int thread;
} worked[] = {
	{"mul.hi.s64 rd0, -1, 1", UINT64_MAX},
	{"mul.hi.u64 rd0, -1, -1", UINT64_MAX - 1},
	{"mul.hi.s64 rd0, 0x8000000000000000, 0x8000000000000000", 0x4000000000000000},
	{"mul.hi.s16 rs0, -2, 3", 0xffff},
	{"mad.wide.s32 rd0, -2, 3, 1", 0xfffffffffffffffb},
	{"mul.wide.u16 r0, 0xffff, 0xffff", 0xfffe0001},
	{"mul24.hi.s32 r0, 0xff800000, 0x7fffff", 0xc0000080},
	{"mul24.lo.u32 r0, 0x1000000, 1", UNSPECIFIED},
	{"sad.s32 r0, -1, 1, 10", 12},
	{"sad.u32 r0, -1, 1, 10", 8},
	{"div.u32 r0, 1, 0", UNSPECIFIED},
	{"div.s32 r0, -6, 3", 0xfffffffe},
	{"div.s32 r0, -7, 3", UNSPECIFIED},
	{"div.s64 rd0, 0x8000000000000000, -1", UNSPECIFIED},
	{"rem.s32 r0, -7, 3", UNSPECIFIED},
	{"abs.s32 r0, 0x80000000", UNSPECIFIED},
	{"add.sat.s32 r0, 0x7fffffff, 1", 0x7fffffff},
	{"sub.sat.s32 r0, 0, 0x80000000", 0x7fffffff},
	{"mad.hi.sat.s32 r0, -1, 1, 0x80000000", 0x80000000},
	{"cvt.u32.s8 r0, 0x80", 0xffffff80},
	{"cvt.s64.u32 rd0, -1", 0xffffffff},
	{"cvt.s8.u32 r0, 0x1ff", 0xffffffff},
	{"cvt.sat.u8.s32 r0, -1", 0},
	{"cvt.sat.s64.u64 rd0, -1", INT64_MAX},
	{"add.cc.u32 r0, -1, 1; addc.cc.u32 r1, -1, 0; addc.u32 r2, 5, 0", 6},
	{"add.cc.u32 r0, -1, 1; addc.u32 r1, 0, 0; addc.u32 r2, 5, 0", 6},
	{"sub.cc.u64 rd0, 0, 1; subc.cc.u64 rd1, 7, 7; subc.u32 r2, 5, 1", 3},
	{"sub.cc.s32 r0, -1, 1; subc.u32 r1, 5, 1", 4},
	{"mad.lo.cc.u32 r0, -1, 2, 2; madc.hi.u32 r1, -1, 2, 0", 2},

	{"shl.b32 r0, 1, 32", 0},
	{"shr.s32 r0, -8, 200", 0xffffffff},
	{"shr.u64 rd0, -1, 64", 0},
	{"shf.l.wrap.b32 r0, 0x80000000, 1, 33", 3},
	{"shf.r.clamp.b32 r0, 1, 2, 33", 2},
	{"bfe.s32 r0, 0x80, 4, 4", 0xfffffff8},
	{"bfe.s32 r0, 0x80000000, 28, 8", 0xfffffff8},
	{"bfe.s32 r0, -1, 40, 0", 0},
	{"bfe.u64 rd0, -1, 60, 255", 15},
	{"r1 = 256; bfe.u32 r0, 1, r1, 1", UNSPECIFIED},
	{"bfi.b32 r0, 0xff, 1, 28, 8", 0xf0000001},
	{"bfi.b64 rd0, -1, 5, 64, 8", 5},
	{"bfind.s32 r0, -2", 0},
	{"bfind.shiftamt.u64 r0, 1", 63},
	{"bfind.shiftamt.s32 r0, -1", 0xffffffff},
	{"clz.b64 r0, 0", 64},
	{"brev.b32 r0, 6", 0x60000000},
	{"lop3.b32 r0, 0xf0, 0xcc, 0xaa, 0x1a", 0x1a},
	{"prmt.b32 r0, 0x33228100, 0x77665544, 0x9471", 0xff447781},
	{"prmt.b32.b4e r0, 0x33221100, 0x77665544, 5", 0x66770011},
	{"pack.b16 r0, 1, 2; unpack.hi.b16 rs1, r0", 2},

	/* Bits that overflow 16 may stay in the register until a conversion. */
	{"add.u16 rs0, 0xffff, 3; xor.b16 rs1, rs0, 1", 3},
	{"add.u16 rs0, 0xffff, 3; xor.b16 rs1, rs0, 1; shr.u16 rs2, rs1, 1", UNSPECIFIED},
	{"add.u16 rs0, 0xffff, 3; cvt.u16.u16 rs1, rs0; shr.u16 rs2, rs1, 1", 1},

	{"set.lt.u32.s32 r0, -1, 0", 0xffffffff},
	{"set.lt.f32.u32 f0, 0, -1", 0x3f800000},
	{"set.ne.u32.f32 r0, 0f7FC00000, 0f00000000", 0},
	{"set.geu.u32.f32 r0, 0f7FC00000, 0f00000000", 0xffffffff},
	{"set.nan.u32.f32 r0, 0f7FC00000, 0f00000000", 0xffffffff},
	{"setp.eq.u32 p0, 1, 2; setq.eq.and.u32 p1, 1, 2, p0; selp.b32 r2, 5, 7, p1", 5},
	{"slct.b32.f32 r0, 5, 7, 0f80000000", 5},
	{"testp.normal.f32 p0, 0f00000000; selp.b32 r1, 5, 7, p0", 5},

	{"add.rn.f32 f0, 0f3F800000, 0f33800000", 0x3f800000},
	{"add.rp.f32 f0, 0f3F800000, 0f00000001", 0x3f800001},
	{"add.rp.ftz.f32 f0, 0f3F800000, 0f00000001", 0x3f800000},
	{"sub.rm.f64 fd0, 0d3FF0000000000000, 0d3FF0000000000000", 0x8000000000000000},
	{"mul.rz.f32 f0, 0f7F7FFFFF, 0f40000000", 0x7f7fffff},
	{"fma.rn.f32 f0, 0f3F800001, 0f3F7FFFFE, 0fBF800000", 0xa8800000},
	{"div.rz.f32 f0, 0f3F800000, 0f40400000", 0x3eaaaaaa},
	{"sqrt.rp.f32 f0, 0f40000000", 0x3fb504f4},
	{"add.rn.sat.f32 f0, 0f7FC00000, 0f3F800000", 0},
	{"cvt.sat.f32.f32 f0, 0f80000000", UNSPECIFIED},
	{"min.f32 f0, 0f00000000, 0f80000000", 0x80000000},
	{"max.f32 f0, 0f7FC00000, 0fBF800000", 0xbf800000},
	{"copysign.f32 f0, 0f80000000, 0f3F800000", 0xbf800000},
	{"copysign.f32 f0, 0f7FC00000, 0f3F800000", UNSPECIFIED},
	{"neg.f32 f0, 0f7FC00000; cast.b32.f32 r1, f0", UNSPECIFIED},
	{"cvt.rni.s32.f32 r0, 0f40200000", 2},
	{"cvt.rmi.s8.f32 r0, 0fC3480000", 0xffffff80},
	{"cvt.rzi.u64.f32 rd0, 0f5F800000", UINT64_MAX},
	{"cvt.rzi.s32.f32 r0, 0f7FC00000", UNSPECIFIED},
	{"cvt.rn.f32.u32 f0, 0x1000001", 0x4b800000},
	{"cvt.rn.f32.u32 f0, 0x1000003", 0x4b800002},
	{"cvt.rm.f32.s32 f0, 0xfeffffff", 0xcb800001},
	{"cvt.rz.f64.u64 fd0, -1", 0x43efffffffffffff},

	{"add.rn.f16 rs0, 0x3c00, 0x1000", 0x3c00},
	{"add.rn.f16 rs0, 0x3c01, 0x1000", 0x3c02},
	{"add.rn.f16x2 r0, 0x7bff0001, 0x4c000001", 0x7c000002},
	{"add.rn.ftz.f16x2 r0, 0x80013c00, 0x80000001", 0x80003c00},
	{"sub.rn.f16x2 r0, 0x7c003c00, 0x7c003c00", UNSPECIFIED},
	{"mul.rn.sat.f16 rs0, 0x7c00, 0", 0},
	{"mul.rn.sat.f16 rs0, 0xbc00, 0", UNSPECIFIED},
	{"mul.rn.ftz.f16 rs0, 0x0400, 0x3bff", UNSPECIFIED},
	{"fma.rn.bf16 rs0, 0x3f88, 0x3f88, 0", 0x3f90},
	{"fma.rn.bf16 rs0, 0x3f88, 0x3f88, 1", 0x3f91},
	{"fma.rn.relu.bf16x2 r0, 0x4000bf80, 0x40004000, 0", 0x40800000},
	{"max.f16x2 r0, 0x7e008000, 0x3c000000", 0x3c000000},
	{"max.NaN.f16 rs0, 0x7e00, 0x3c00", UNSPECIFIED},
	{"min.xorsign.abs.bf16 rs0, 0xc000, 0x3f80", 0xbf80},
	{"set.lt.u32.f16x2 r0, 0x3c004000, 0x40003c00", 0xffff0000},
	{"cvt.rz.f16.f32 rs0, 0f7F000000", 0x7bff},
	{"cvt.rp.f16.f64 rs0, 0d0000000000000001", 1},
	{"cvt.rn.bf16.s64 rs0, 0x0101000000000001", 0x5b81},
	{"cvt.rn.f16.u32 rs0, 65520", 0x7c00},
	{"cvt.rn.relu.satfinite.f16x2.f32 r0, 0f7F800000, 0fBF800000", 0x7bff0000},
	{"cvt.rna.tf32.f32 r0, 0f3F801000", 0x3f802000},
	{"cvt.rn.tf32.f32 r0, 0f3F801000", 0x3f800000},
	{"cvt.rn.satfinite.e4m3x2.f32 rs0, 0f447A0000, 0fBB000000", 0x7e81},
	{"cvt.rn.satfinite.e5m2x2.f16x2 rs0, 0xfc003c80", 0xfb3c},
	{"cvt.rn.f16x2.e4m3x2 r0, 0x7801", 0x5c001800},
	{"cvt.rn.f16x2.e4m3x2 r0, 0x7f", UNSPECIFIED},
	{"add.s16x2 r0, 0x7fffffff, 0x10001", 0x80000000},
	{"min.relu.s16x2 r0, 0xffff0005, 0x10007", 5},
	{"max.u16x2 r0, 0xffff0005, 0x10007", 0xffff0007},
	{"dp4a.s32.u32 r0, 0xff000002, 0xff000003, 1", (uint32_t)(1 + 6 - 255)},
	{"dp2a.hi.u32.s32 r0, 0xffff0002, 0xff030505, 0", (uint32_t)(6 - 0xffff)},
	{"place.laneid r0; mma.m8n8k16.y.s8.u8 r1, 0xff, r0, 0, 100", 100 - 12 - 13 - 14 - 15, 5},
	{"mma.m8n8k16.x.satfinite.u8.u8 r0, 1, 1, 0x7ffffffe, 0", 0x7fffffff},
	{"mma.m8n8k16.x.satfinite.s8.u8 r0, 0xff01, 0x101, 0x7ffffffe, 0", UNSPECIFIED},
	{"place.tid.x r0; redux.max.s32 r1, r0", 63, 40},
	{"place.tid.x r0; shr.u32 r1, r0, 2; match.any.b32 r2, r1", 0xf0, 37},
	{"st.local.v4.u8 1, 2, 3, 0x80; ld.local.v2.y.s8 r0, 2", 0xffffff80},
	{"st.shared.v2.b16 1, 2, 4; ld.shared.v2.swapped.b16 r0, 4", 0x10002},

	{"st.shared.u32 0x8001ff02, 4; ld.wide.shared.s16 r0, 6", 0xffff8001},
	{"st.local.u8 1, 0; ld.global.u8 r0, 0", 0},
	{"div.u32 r0, 1, 0; st.local.u32 r0, 0; ld.local.u32 r1, 4", 0},
	{"div.u32 r0, 1, 0; st.local.u32 r0, 0; ld.local.u64 rd1, 0", UNSPECIFIED},
	{"place.tid.x r0; st.shared.u32 r0, 0; ld.peer.shared.u32 r1, 0, 96", 101, 5},
	{"place.tid.x r0; red.global.add.u32 r0, 0, 124; ld.global.u32 r1, 0", 4 + 5 + 6 + 7, 4},
	{"atom.shared.dec.u32 r0, 9, 0; atom.shared.inc.u32 r1, 9, 0; ld.shared.u32 r2, 0", 0},
	{"atom.global.cas.b32 r0, 0, 0, 7; atom.global.min.s32 r1, -1, 0", 7},

	{"place.lanemask_le r0", 0xf, 35},
	{"place.tid.x r0; shfl.up r1, r0, 2, 0x1800", 41, 41},
	{"place.tid.x r0; shfl.up r1, r0, 2, 0x1800", 40, 42},
	{"place.tid.x r0; shfl.idx r1, r0, 11, 0x181f", 43, 47},
	{"place.laneid r0; setp.lt.u32 p1, r0, 3; vote.ballot r2, p1", 7, 127},
	{"place.laneid r0; div.u32 r1, 1, r0; shfl.idx r2, r1, 0, 31", UNSPECIFIED, 9},

	{"r0 = 0; loop.divergent 2; add.u32 r0, r0, 1; end; mov.b32 r1, r0", 5, 3},
	{"r0 = 0; loop 8; counter r0; setp.eq.u32 p1, r0, 6; @p1 break; end; mov.b32 r2, r0", 6},
	{"setp.eq.u32 p0, 1, 2; @p0 if; mov.b32 r1, 5; else; mov.b32 r1, 7; end; not.b32 r2, r1",
	 0xfffffff8},
	{"r2 = 1; div.u32 r0, 1, 0; setp.eq.u32 p1, r0, 5; @p1 if; mov.b32 r2, 3; end;"
	 "mov.b32 r3, r2",
	 UNSPECIFIED},
};

START_TEST(an_operation_gives_what_the_manual_says)
{
	for (const struct worked *row = worked; row < worked + ARRAY_LENGTH(worked); row++) {
		const char *last =
			strrchr(row->text, ';') ? strrchr(row->text, ';') + 1 : row->text;
		const char *result = strchr(last + (*last == ' '), ' ');
		struct program_results results;

		program_evaluate(
			parsed(kept("%s; out %.*s", row->text, (int)strcspn(result, ","), result)),
			&results);

		const uint64_t value = results.unspecified[0][row->thread]
					       ? UNSPECIFIED
					       : results.values[0][row->thread];

		ck_assert_msg(value == row->value, "%s gives %#llx", row->text,
			      (unsigned long long)value);
	}
}
END_TEST

START_TEST(only_what_is_open_escapes_the_check)
{
	struct program_results results;
	uint64_t words[PROGRAM_MOST_OUTPUT_WORDS];

	program_evaluate(parsed("place.tid.x r0; div.u32 r1, 128, r0; sqrt.rn.f32 f2, 0fBF800000;"
				"out r1; out f2"),
			 &results);
	ck_assert_uint_eq(results_checked(&results), 2 * PROGRAM_THREADS - 1);
	results_poison(&results, words);
	for (unsigned int word = 1; word < 2 * PROGRAM_THREADS; word++) {
		const struct wrong_value wrong = results_check(&results, words);

		ck_assert(wrong.found);
		ck_assert_uint_eq(wrong.output * PROGRAM_THREADS + wrong.thread, word);
		words[word] = UINT64_MAX << 32 | (wrong.output ? 0x7f800000 + word : 128 / word);
	}
	ck_assert(!results_check(&results, words).found);
}
END_TEST

TEST_MAIN(ONCE(an_operation_gives_what_the_manual_says), ONCE(only_what_is_open_escapes_the_check))
