/* The table of known families, and signatures. */
#include "generator/chain_match.h"
#include "generator/family.h"
#include "generator/prediction.h"
#include "generator/propagate.h"
#include "generator/samples.h"

START_TEST(a_probe_evaluates_to_its_answer)
{
	text_list names = {0};

	for (const struct family *family = family_after(NULL); family;
	     family = family_after(family)) {
		struct program_results results;

		program_evaluate(parsed(family->probe), &results);
		ck_assert_uint_eq(results.count, 1);
		for (unsigned int t = 0; t < PROGRAM_THREADS; t++)
			if (results.unspecified[0][t] || results.values[0][t] != family->answer)
				ck_abort_msg("%s gives %#llx", family->name,
					     (unsigned long long)results.values[0][t]);
		ck_assert(family_breaks_compiler(family) || family->seen != family->answer);
		ck_assert(!family->name[strspn(family->name,
					       "abcdefghijklmnopqrstuvwxyz0123456789-")]);
		ck_assert(!text_starts(family->chain[family_links(family) - 1], OPTIONAL));
		ck_assert(!texts_contain(&names, family->name));
		texts_add(&names, "%s", family->name);
	}
	ck_assert_uint_ge(names.count, 12);
	texts_free(&names);
}
END_TEST

START_TEST(a_probe_is_of_its_own_family_alone)
{
	for (const struct family *family = family_after(NULL); family;
	     family = family_after(family)) {
		const struct wrong_value value = {true, 0, 0, family->answer, family->seen};
		const struct wrong_value *wrong = family_breaks_compiler(family) ? NULL : &value;
		const struct program *probe = parsed(family->probe);

		for (const struct family *other = family_after(NULL); other;
		     other = family_after(other))
			if ((wrong || !other->reads_unwritten) &&
			    family_explains(other, probe, wrong) != (other == family))
				ck_abort_msg("%s and the probe of %s", other->name, family->name);
		ck_assert_ptr_eq(family_find(probe, wrong), family);
		if (wrong && !family->reads_unwritten)
			ck_assert_ptr_null(family_find(probe, NULL));
		if (!wrong)
			ck_assert(!family_explains(family, probe, &value));
	}
}
END_TEST

START_TEST(another_wrong_value_is_another_bug)
{
	for (const struct family *family = family_after(NULL); family;
	     family = family_after(family)) {
		const struct wrong_value wrong = {true, 0, 0, family->answer, family->seen ^ 0x50};

		if (family->mistake != any_value)
			ck_assert_msg(!family_find(parsed(family->probe), &wrong), "%s",
				      family->name);
	}
}
END_TEST

/*
 * Reduced hits of an H100 with driver 580 or 595 (some in pairs, halves and vectors are read from
 * the machine code of ptxas 13.0), and then near misses that it never gave.
 */
static const struct {
	const char *family;
	const char *text;
	uint64_t actual;
} hits[] = {
	{"long-field-inserted", "r0 = 1; r1 = 5; bfi.b32 r2, r0, r1, 1, 33; out r2", 7},
	{"saturated-sum-merged", "r0 = 1; clz.b32 r1, r0; sub.sat.s32 r2, r1, 0x80000001; out r2",
	 0x8000001e},
	{"repeated-lop3-source",
	 "r0 = 2; r1 = 1; lop3.b32 r2, r0, r1, r0, 105; or.b32 r3, r2, r1; out r3", 0xfffffffd},
	{"negation-clamped", "r0 = 1; cnot.b32 r1, r0; cvt.sat.u8.u32 r2, r1; out r2", 0xc0},
	{"negated-carry",
	 "r0 = 1; r1 = 1; r3 = 1; r4 = 1; loop 2; sub.cc.u32 r2, r0, r1; subc.u32 r5, r3, r4;"
	 "neg.s32 r3, r5; end; out r3",
	 0xffffffff},
	{"tested-value-substituted",
	 "r0 = 2; r1 = -2; r4 = 1; r5 = 1; sub.cc.u32 r2, r0, r1; setp.ne.s32 p3, r2, 4;"
	 "@!p3 subc.cc.u32 r5, r4, r2; out r5",
	 5},
	{"repeated-lop3-source",
	 "r0 = -1; r1 = 1; lop3.b32 r2, r0, r0, r1, 198; div.s32 r3, r0, r2; out r3", 0xffffffff},
	{"saturated-products-factored",
	 "rs0 = 0x1000; rs1 = 0xffff; rs3 = 0x7ff8; mul.wide.u16 r2, rs0, rs1;"
	 "mul.wide.u16 r4, rs1, rs3; add.sat.s32 r5, r4, r2; out r5",
	 0x8ff77008},
	{"negated-absolute-compared",
	 "r0 = 1; abs.s32 r1, r0; neg.s32 r2, r1; set.lt.s32.s32 r3, r2, -63; out r3", 0xffffffff},
	{"saturated-short-widened",
	 "r0 = -1; rs2 = 1; cvt.sat.s16.s32 rs1, r0; mul.hi.u16 rs3, rs1, rs2; out rs3", 0xffff},
	{"wide-product-shifted-out",
	 "rd0 = 1; mad.lo.s64 rd1, rd0, 0x20c162766e59a199, -1; shl.b64 rd2, rd1, 0xaa253f8d; out "
	 "rd2",
	 0x20c162766e59a198},
	{"saturated-sum-merged",
	 "r0 = 0x7fffffff; mad24.lo.s32 r1, 127, 0x8001, r0; sub.sat.s32 r2, r1, 0x8001; out r2",
	 0x7fffffff},
	{"wide-shift-multiplied", "rd0 = 1; loop 8; mad.lo.s64 rd0, -128, rd0, -128; end; out rd0",
	 0xfe03f00fe03f80},
	{"packed-constant-lost",
	 "r0 = 0x20001; add.u16x2 r1, 0x50007, r0; unpack.hi.b16 rs2, r1; out rs2", 2},
	{"packed-constant-lost",
	 "rs0 = 1; r1 = 0x20001; pack.b16 r2, rs0, 7; add.s16x2 r3, r1, r2; unpack.hi.b16 rs4, r3; "
	 "out rs4",
	 2},
	{"skipped-short-set",
	 "r0 = 1; rs1 = 0; r2 = 0xc000c000; setp.eq.u32 p3, r0, 0; @p3 set.ne.s32.bf16 r2, rs1, "
	 "rs1;"
	 "out r2",
	 0xffffc000},
	{"skipped-float-set",
	 "r0 = 1; rs1 = 0; rs2 = 0xfffd; setp.eq.u32 p3, r0, 0; @p3 set.lt.f16.f16 rs2, rs1, rs1; "
	 "out rs2",
	 0x4200},
	{"skipped-float-set",
	 "r0 = 1; f1 = 0f3F800000; rs2 = 0xfffd; setp.eq.u32 p3, r0, 0;"
	 "@p3 set.lt.bf16.f32 rs2, f1, f1; out rs2",
	 0x4780},
	{"high-half-of-widened",
	 "rs0 = 0x4000; cvt.u32.u16 r1, rs0; setp.hi.gt.f16x2 p2, r1, 0x3c003c00; selp.b32 r3, 1, "
	 "2, p2;"
	 "out r3",
	 1},
	{"flushed-half-rounded",
	 "r0 = 0x47f70b80; abs.ftz.f16x2 r1, r0; unpack.hi.b16 rs2, r1; cvt.rzi.s32.f16 r3, rs2; "
	 "out r3",
	 8},
	{"half-conversion-dropped",
	 "rs0 = 0x4080; cvt.rp.f16.bf16 rs1, rs0; cvt.rzi.u16.f16 rs2, rs1; out rs2", 3},
	{"half-set-doubled",
	 "rs0 = 0x4000; rs1 = 0x3c00; set.ne.f16.f16 rs2, rs0, rs1; set.ne.s32.u16 r3, rs2, rs1; "
	 "out r3",
	 0xffffffff},
	{"rectifier-merged",
	 "r0 = 0x7c004000; r1 = 0x4000; fma.rn.sat.f16x2 r2, r0, r1, r1; max.NaN.f16x2 r3, r2, 0; "
	 "out r3",
	 0x7fff4600},
	{"vector-byte-signed",
	 "r0 = -1; st.shared.u32 r0, 0; ld.shared.v4.w.s8 r1; shl.b16 rs2, 5, r1; out rs2", 5},
	{"skipped-load-reused",
	 "r0 = 1; r1 = 1; rs3 = 1; rs5 = 0; setp.ne.u32 p2, r0, r1; st.shared.u16 rs3, 0;"
	 "@p2 ld.shared.v4.y.u16 rs5; ld.shared.v4.y.u16 rs6; add.u16 rs7, rs5, rs6; out rs7",
	 0x77},
	{"repeated-lop3-replaced",
	 "r0 = 1; r1 = 2; lop3.b32 r2, r0, r1, r0, 59; xor.b32 r3, r1, r2; cvt.u8.s8 r4, r3; out "
	 "r4",
	 0xfd},
	{"half-stored-as-integer",
	 "rs0 = 0x4090; max.bf16 rs1, rs0, rs0; st.from.b16.local.u8 rs1, 0;"
	 "ld.wide.local.u16 r2, 0; out r2",
	 2},
	{"tested-value-substituted",
	 "rd0 = 4; r2 = 1; setp.ne.u64 p1, rd0, 4; @!p1 if; unpack.hi.b32 r2, rd0; end; out r2", 4},
	{"tested-value-substituted",
	 "rd0 = 0x12345678; r2 = 1; setp.ne.u64 p1, rd0, 0x12345678; @!p1 if; popc.b64 r2, rd0; "
	 "end;"
	 "out r2",
	 26},
	{"tested-value-substituted",
	 "r0 = 0x12345678; r1 = 0x10001; r2 = 1; setp.ne.u32 p3, r0, 0x12345678; @!p3 if;"
	 "add.u16x2 r2, r1, r0; end; out r2",
	 0x56795679},
	{"pair-sign-lost",
	 "rs1 = 0x3f80; ld.shared.v2.swapped.b16 r0, 0; pack.b16 r2, rs1, 0xaae5;"
	 "min.bf16x2 r3, r2, r0; out r3",
	 0},
	{"pair-sign-lost",
	 "rs0 = 0x3c00; rs1 = 0x4000; neg.f16 rs2, rs0; pack.b16 r3, rs2, rs1;"
	 "ld.shared.v2.swapped.b16 r4, 0; add.rn.f16x2 r5, r3, r4; out r5",
	 0x40003c00},
	{"rectifier-merged",
	 "r0 = 0x40004000; r1 = 0x3c003c00; mul.rn.ftz.sat.f16x2 r2, r0, r1;"
	 "max.NaN.f16x2 r3, 0, r2; out r3",
	 0x40004000},
	{"rectifier-merged",
	 "rs0 = 1; rs1 = 2; add.rn.ftz.f16 rs2, rs0, rs1; max.NaN.f16 rs3, rs2, 0; out rs3", 3},
	{"rectifier-merged",
	 "r0 = 0x42004000; mul.rn.sat.f16x2 r1, r0, r0; unpack.hi.b16 rs2, r1;"
	 "max.NaN.f16 rs3, rs2, 0; out rs3",
	 0x4880},
	{"half-absolute-dropped",
	 "f0 = 0f3ECA8602; f1 = 0f00000000; add.rn.sat.f32 f2, f0, f1; cast.b32.f32 r3, f2;"
	 "unpack.lo.b16 rs4, r3; abs.f16 rs5, rs4; out rs5",
	 0x8602},
	{"high-half-of-widened",
	 "rs0 = 7; r1 = 0x10001; cvt.u32.u16 r2, rs0; add.u16x2 r3, r2, r1; unpack.hi.b16 rs4, r3;"
	 "out rs4",
	 8},
	{"half-set-doubled",
	 "rs0 = 0x3c00; rs1 = 2; set.ne.f16.f16 rs2, rs0, rs1; mul.hi.u16 rs3, rs2, rs1; out rs3",
	 0x7800},
	{"flushed-half-rounded",
	 "r0 = 0x3f00; abs.ftz.f16x2 r1, r0; cvt.u16.u32 rs2, r1; cvt.rzi.s32.f16 r3, rs2; out r3",
	 2},
	{"xorsign-lost",
	 "r0 = 0x3c00; r1 = 0xc000; rs2 = 0xbc00; max.xorsign.abs.f16x2 r3, r0, r1;"
	 "cvt.u16.u32 rs4, r3; max.f16 rs5, rs2, rs4; out rs5",
	 0x3c00},
	{"negative-zero-selected",
	 "f0 = 0f3F800000; set.lt.f32.f32 f1, f0, f0; neg.f32 f2, f1; out f2", 0},
	{"high-product-hoisted",
	 "r0 = 0xffffffff; r2 = 1; r3 = 1; r5 = 1; shr.s32 r1, r0, 24; loop 2;"
	 "setp.ne.u32 p4, r2, r3; @!p4 add.u32 r5, r5, r1; end; out r5",
	 0},
	{"absolute-nan-selects",
	 "f0 = 0f7FC00001; r3 = 1; r4 = 2; abs.f32 f1, f0; setp.gt.f32 p2, f1, 0fBACE8000;"
	 "selp.b32 r5, r3, r4, p2; out r5",
	 0x1},
	{"absolute-nan-selects",
	 "f0 = 0f7FC00001; r3 = 1; r4 = 2; abs.f32 f1, f0; setp.le.f32 p2, 0f00000000, f1;"
	 "selp.b32 r5, r3, r4, p2; out r5",
	 0x1},
	{"high-product-summed",
	 "r0 = 0xffffffff; r1 = 2; r2 = 1; r3 = 1; loop 4; mad.hi.cc.u32 r2, r0, r1, r2; end;"
	 "add.u32 r4, r2, r3; out r4",
	 0x5},
	{"constant-carry-multiplied",
	 "r0 = 0; rd3 = 1; rd4 = 1; rd5 = 2; rd6 = 1; setp.ne.u32 p1, r0, 0; @p1 if; else;"
	 "add.cc.u32 r2, r0, 0; madc.hi.s64 rd6, rd3, rd4, rd5; end; out rd6",
	 0x1},
	{"half-types-confused",
	 "rs0 = 0x3f80; loop 2; cnot.b16 rs0, rs0; cvt.rni.bf16.bf16 rs1, rs0; end; out rs1",
	 0x3f80},
	{"float-round-trip",
	 "rs0 = 2; rs1 = 1; set.ne.f32.s16 f2, rs0, rs1; neg.f32 f3, f2;"
	 "cvt.rni.u16.f32 rs4, f3; out rs4",
	 0xffff},
	{"float-round-trip",
	 "fd0 = 0d4000000000000000; fd1 = 0d3FF0000000000000; set.ne.s32.f64 r2, fd0, fd1;"
	 "cvt.rn.bf16.s32 rs3, r2; cvt.rni.u32.bf16 r4, rs3; out r4",
	 0xffffffff},
	{"pair-sign-lost",
	 "ld.shared.v2.swapped.b16 r0, 0; fma.rn.bf16x2 r1, 0x7f7f8000, 0x40a040b0, r0;"
	 "out r1",
	 0xff800000},
	{"half-set-doubled",
	 "rs0 = 0x3c01; rs1 = 0x3c01; rs3 = 1; rs4 = 1; set.eq.f16.f16 rs2, rs0, rs1;"
	 "mad.hi.u16 rs5, rs2, rs3, rs4; out rs5",
	 0x3c01},
	{"negated-min-max",
	 "r0 = 1; r2 = 0xffffffff; r4 = 0xffffffff; neg.s32 r1, r0; max.relu.s32 r3, r2, r1;"
	 "max.relu.s32 r5, r3, r4; out r5",
	 0x1},
	{"half-types-confused",
	 "f0 = 0f3F800000; f1 = 0f3F800000; rs3 = 5; f5 = 0f3F800000; f6 = 0f3F800000;"
	 "f9 = 0f3F800000; f10 = 0f3F800000; f11 = 0f3F800000; f12 = 0f3F800000;"
	 "set.le.f16.f32 rs2, f0, f1; mul.hi.s16 rs4, rs3, rs2; set.ne.f16.f32 rs7, f5, f6;"
	 "setp.ne.s16 p8, rs7, 0; @!p8 add.rn.f32 f11, f9, f10;"
	 "cvt.rn.satfinite.e4m3x2.f32 rs13, f12, f11; out rs4; out rs13",
	 0},
	{"half-types-confused",
	 "rs0 = 0x3c00; rs1 = 0x3c00; r5 = 1; r6 = 2; set.geu.f16.f16 rs2, rs0, rs1;"
	 "cvt.rni.bf16.bf16 rs3, rs2; setp.ne.u16 p4, rs3, 0; selp.b32 r7, r5, r6, p4;"
	 "out r7",
	 0x1},
	{"negated-min-max",
	 "r0 = 0xfffffffe; r1 = 1; loop 2; neg.s32 r0, r0; max.s32 r1, r1, r0; end; out r1", 0x1},
	{"rectified-extreme-compared",
	 "r0 = 1; r3 = 1; r4 = 2; max.relu.s32 r1, 0, r0; setp.eq.s32 p2, r1, 0;"
	 "selp.b32 r5, r3, r4, p2; out r5",
	 0x1},
	{"half-set-doubled",
	 "rd0 = 0xffffffffffffffff; rd1 = 0xffffffffffffffff; rs3 = 0x3c00; rs4 = 0x3c00;"
	 "r6 = 1; setp.ne.u64 p2, rd0, rd1; set.ne.f16.f16 rs5, rs3, rs4;"
	 "@!p2 shr.u16 rs5, rs5, r6; out rs5",
	 0x8000},
	{"repeated-lop3-source", "r0 = 1; lop3.b32 r1, r0, r0, r0, 238; and.b32 r2, r0, r1; out r2",
	 0},
	{"negated-min-max",
	 "rs0 = 0; r3 = 0x10001; r5 = 0x10001; cnot.b16 rs1, rs0; pack.b16 r2, rs1, rs1;"
	 "max.u16x2 r4, r3, r2; max.u16x2 r6, r4, r5; out r6",
	 0xffffffff},
	{"byte-pair-merged",
	 "rs0 = 1; rs1 = 1; r3 = 0x3c003c00; sub.u16 rs2, rs0, rs1;"
	 "cvt.rn.satfinite.e4m3x2.f16x2 rs4, r3; pack.b16 r5, rs4, rs2; cvt.u32.u16 r6, rs2;"
	 "out r5; out r6",
	 0x3838},
	{"half-stored-as-integer",
	 "r0 = 1; cvt.rn.bf16.s32 rs1, r0; st.from.b16.shared.u8 rs1, 2;"
	 "ld.peer.shared.s32 r2, 0, 104; out r2",
	 0x10000},
	{"pair-sign-lost", "r0 = 0x80003f80; fma.rn.bf16x2 r1, 0x80003f80, 0x80003f80, r0; out r1",
	 0x80004000},
	{"half-types-confused",
	 "rs0 = 0x3c00; cnot.b16 rs1, rs0; cnot.b16 rs2, rs1; cvt.f32.f16 f3, rs2; out f3",
	 0x3f800000},
	{"looped-negation-lost",
	 "cvt.sat.s32.u32 r0, 0xffffffc0; loop.uniform 2; neg.s32 r0, r0; neg.s32 r1, r0;"
	 "end; out r1",
	 0x7fffffff},
	{"saturated-integer-as-float",
	 "r0 = 0xffffffff; cvt.sat.s16.u32 rs1, r0; max.f16 rs2, 0, rs1; out rs2", 0x7fff},
	{"half-stored-as-integer",
	 "rs0 = 0x3f80; rs1 = 0x3f80; rs2 = 0x3f80; fma.rn.bf16 rs3, rs0, rs1, rs2;"
	 "st.from.b16.shared.u8 rs3, 4; ld.peers.shared.v4.w.b32 r4, 28; out r4",
	 0x2},
	{"rectified-extreme-compared",
	 "r0 = 9; min.s32 r1, r0, 8; max.s32 r2, r1, 0; setp.eq.s32 p3, r2, 8;"
	 "selp.b32 r4, 5, 7, p3; out r4",
	 7},
	{"absolute-nan-selects",
	 "f0 = 0f7FC00000; abs.f32 f1, f0; neg.f32 f2, f1; setp.lt.f32 p3, f2, 0f3F800000;"
	 "selp.b32 r4, 5, 7, p3; out r4",
	 5},
	{"float-narrowed-at-once",
	 "f0 = 0fC0000000; cvt.rpi.u32.f32 r1, f0; cvt.sat.s16.u32 rs2, r1; out rs2", 0xfffe},
	{"float-narrowed-at-once",
	 "f0 = 0f00000002; rs1 = 1; cvt.rpi.ftz.u32.f32 r2, f0; shl.b16 rs3, rs1, r2;"
	 "out rs3",
	 2},
	{"saturated-integer-as-float",
	 "r0 = -2; r1 = 0xc0000000; add.sat.s32 r2, r0, r1; cast.f32.b32 f3, r2;"
	 "max.f32 f4, f3, 0f00000000; out f4",
	 0xbffffffe},
	{"shuffled-sub-reversed",
	 "r0 = 1; r1 = 1; r2 = 200; shfl.idx r3, 128, r0, 0x181f; sub.u32 r4, r3, r1;"
	 "min.relu.s32 r5, r2, r4; out r5",
	 0},
	{"vector-byte-signed", "r0 = -1; bfe.s32 r1, r0, 16, 8; cvt.rn.bf16.u32 rs2, r1; out rs2",
	 0xbf80},
	{"vector-byte-signed",
	 "r0 = -1; rs2 = 1; bfe.s32 r1, r0, 16, 16; shr.u16 rs3, rs2, r1; out rs3", 1},
	{"flushed-half-rounded",
	 "rs0 = 0x4d3d; min.ftz.f16 rs1, rs0, rs0; cvt.rzi.s32.f16 r2, rs1; out r2", 0x15},
	{"flushed-half-rounded",
	 "rs0 = 0x40bb; abs.ftz.f16 rs1, rs0; cvt.rzi.u32.bf16 r2, rs1; out r2", 6},
	{"tested-value-substituted",
	 "r0 = -2; r3 = 1; setp.ne.s32 p1, r0, -2; @!p1 if; not.b32 r2, r0; not.b32 r3, r2;"
	 "end; out r3",
	 1},
	{"tested-value-substituted",
	 "r0 = 7; r3 = 1; r4 = 12; setp.ne.s32 p1, r0, 7; @!p1 if; not.b32 r2, r0;"
	 "and.b32 r3, r2, r4; end; out r3",
	 4},
	{"saturated-integer-as-float",
	 "r0 = -2; r1 = 1; add.sat.s32 r2, r0, r1; cast.f32.b32 f3, r2;"
	 "cvt.rn.sat.f16.f32 rs4, f3; out rs4",
	 0x7fff},
	{"saturated-products-factored",
	 "r0 = -1; mul.lo.s32 r1, r0, 0x17f7fff; shl.b32 r2, r1, 31; add.sat.s32 r3, r2, r1;"
	 "out r3",
	 0x7e808001},
	{"half-types-confused",
	 "r0 = 0; cnot.b32 r1, r0; unpack.lo.b16 rs2, r1; cvt.f32.f16 f3, rs2; out f3", 0x3f800000},
	{"half-types-confused",
	 "rs0 = 0x3f80; cnot.b16 rs1, rs0; cnot.b16 rs2, rs1; neg.bf16 rs3, rs2; out rs3", 0xffff},
	{"half-types-confused",
	 "f0 = 0f3F800000; set.eq.f32.f32 f1, f0, f0; cast.b32.f32 r2, f1;"
	 "cvt.rn.f32.s32 f3, r2; out f3",
	 0x3f800000},
	{"half-stored-as-integer",
	 "rs0 = 0x3f80; cvt.rni.bf16.bf16 rs1, rs0; st.from.b16.shared.u8 rs1, 0;"
	 "ld.wide.shared.u16 r2, 0; out r2",
	 2},
	{"half-set-doubled",
	 "rs0 = 1; set.eq.f16.f16 rs1, 0xf0de, 0x8401; setp.gt.u16 p2, rs0, rs1;"
	 "selp.b32 r3, 5, 7, p2; out r3",
	 7},
	{"negative-zero-selected",
	 "rs0 = 0x3c00; rs1 = 0x3c00; set.ne.f16.f16 rs2, rs0, rs1; neg.f16 rs3, rs2;"
	 "out rs3",
	 0},
	{"negative-zero-selected", "r0 = -1; slct.f32.s32 f1, 0fBF800000, 0f80000000, r0; out f1",
	 0},
	{"absolute-zero-negative",
	 "r0 = -1; slct.f32.s32 f1, 0f40000000, 0f80000000, r0; abs.f32 f2, f1; out f2",
	 0x80000000},
	{"packed-constant-lost",
	 "r1 = 0x10001; loop 2; counter r0; end; add.s16x2 r2, r0, r1; unpack.lo.b16 rs3, r2;"
	 "out rs3",
	 1},
	{"float-round-trip",
	 "r0 = 1; r1 = 2; set.ne.s32.s32 r2, r0, r1; cvt.rn.f32.u32 f3, r2;"
	 "cvt.rni.s16.f32 rs4, f3; out rs4",
	 0xffff},
	{"rectifier-merged",
	 "rs0 = 0x3f80; neg.bf16 rs1, rs0; max.NaN.xorsign.abs.bf16 rs2, rs1, 0; out rs2", 0},
	{"tf32-source-halved",
	 "r0 = 0x3f803f80; mul.rn.bf16x2 r1, r0, r0; cast.f32.b32 f2, r1;"
	 "cvt.rn.tf32.f32 r3, f2; out r3",
	 0x4000},
	{"looped-saturation-lost",
	 "r0 = 0x10000001; r2 = 3; loop.divergent 4; add.sat.s32 r1, r0, r0;"
	 "mul.lo.u32 r0, r1, r2; end; out r0",
	 0x510},
	{"pair-extreme-compared",
	 "r0 = 0x10001; min.relu.s16x2 r1, r0, 0x40000003; unpack.hi.b16 rs2, r1;"
	 "setp.eq.u16 p3, rs2, 0x4000; selp.b32 r4, 5, 7, p3; out r4",
	 5},
	{"constant-tie-truncated",
	 "mov.f32 f0, 0fBE80000A; add.rn.ftz.f32 f1, f0, 0f3FC00000; out f1", 0x3f9ffffd},
	{"voted-not-inverted",
	 "r0 = 1; cnot.b32 r1, r0; setp.ne.s32 p2, r1, 1; vote.all p3, p2;"
	 "selp.b32 r4, 5, 7, p3; out r4",
	 7},
	{"joined-set-unwritten",
	 "r0 = 2; r1 = 1; rd3 = 1; rd4 = 2; setp.ne.u32 p2, r0, r1;"
	 "set.ne.and.f32.s64 f5, rd3, rd4, p2; cvt.rni.u32.f32 r6, f5;"
	 "set.ne.and.s32.s32 r7, r6, 0, p2; out r7",
	 0},
	{"negated-carry",
	 "r0 = 1; r1 = 1; rd3 = 1; rd4 = 1; rd7 = 1; sub.cc.u32 r2, r0, r1;"
	 "subc.cc.s64 rd5, rd3, rd4; neg.s64 rd6, rd5; subc.cc.s64 rd8, rd6, rd7; out rd8",
	 0xfffffffffffffffe},
	{"rectified-halves-unmoved",
	 "r0 = 0x10001; r1 = 0xbe383f7f; max.s16x2 r2, r0, r1; unpack.lo.b16 rs3, r2;"
	 "unpack.hi.b16 rs4, r2; pack.b16 r5, rs4, rs3; max.s16x2 r6, r5, 0; out r6",
	 0x13f7f},
	{"byte-pair-unwritten",
	 "r0 = 0xbc003c00; rs1 = 7; rs2 = 1; setp.lt.s32 p3, r0, 0; @p3 if;"
	 "cvt.rn.satfinite.e4m3x2.f16x2 rs1, r0; st.shared.v2.b16 rs1, rs2, 0; end; out rs1",
	 7},
	{"narrow-result-unextended",
	 "r0 = 2; r1 = 1; r3 = 1; rs4 = 0x3c00; setp.ne.u32 p2, r0, r1; @!p2 if;"
	 "atom.shared.add.s32 r3, r3, 0; else; @p2 cvt.rni.s8.f16 r3, rs4; end; out r3",
	 0x5fe00001},
	{"looped-predicate-kept",
	 "r0 = 2; r1 = 1; r3 = 1; r4 = 1; r5 = 1; r6 = 1; rs8 = 1; rs9 = 2; r10 = 1; r11 = 1;"
	 "loop 2; setp.ne.u32 p2, r0, r1; @p2 if; add.u32 r5, r3, r4; end; @!p2 break; loop 2;"
	 "setp.ne.s32 p7, r6, r5; @!p2 mov.b16 rs9, rs8; @!p7 break; setp.ne.u32 p2, r10, r11;"
	 "end; end; out rs9",
	 0x2},
	{"looped-predicate-kept",
	 "r0 = 2; r1 = 1; f3 = 0fBF800000; f4 = 0f3F800000; f6 = 0f3F800000; f7 = 0f3F800000;"
	 "f8 = 0fBF800000; f9 = 0f40000000; loop.uniform 2; setp.ne.u32 p2, r0, r1; end; @p2 if;"
	 "loop 2; selp.f32 f5, f3, f4, p2; neg.f32 f7, f6; setp.ne.f32 p2, f5, f8;"
	 "@!p2 neg.f32 f7, f9; @p2 break; end; end; out f7",
	 0xc0000000},
	{"half-types-confused",
	 "rs0 = 0xbf80; rs2 = 3; rs4 = 3; loop 2; cvt.rni.u16.bf16 rs1, rs0;"
	 "add.u16 rs3, rs2, rs1; set.equ.f16.f16 rs5, rs4, rs3; mov.b16 rs0, rs5; end; out rs0",
	 0x0},
	{"set-compared-as-signed",
	 "r0 = 0; cnot.b32 r1, r0; neg.s32 r2, r1; set.lt.u32.u32 r3, r2, 0; out r3", 0xffffffff},
	{"narrow-result-unextended",
	 "f0 = 0f3F800000; cvt.rn.f16.f32 rs1, f0; cvt.u32.u16 r2, rs1;"
	 "max.s16x2 r3, r2, 0x3c943c94; out r3",
	 0x44803c94},
	{"half-types-confused",
	 "rs0 = 0x4000; rs1 = 0x3c00; r5 = 1; r6 = 1; set.ne.f16.f16 rs2, rs0, rs1;"
	 "cvt.rn.f32.u16 f3, rs2; set.ne.f16.f16 rs4, 0, rs2; loop.divergent 2;"
	 "setp.ne.s32 p7, r5, r6; @!p7 if; cvt.s8.u16 r5, rs4; end; end; out f3",
	 0x3f800000},
	{"repeated-lop3-source",
	 "r0 = 1; r3 = 0; lop3.b32 r1, r0, 0xffff, r0, 191; cvt.s16.u32 rs2, r1;"
	 "shr.u16 rs4, rs2, r3; out rs4",
	 0xfffe},
	{"rectifier-merged",
	 "r0 = 0x3c003c00; r1 = 0x3c003c00; r2 = 0x3c003c00; fma.rn.sat.f16x2 r3, r0, r1, r2;"
	 "max.NaN.f16x2 r4, r3, 0x78000000; unpack.lo.b16 rs5, r4; out rs5",
	 0x4000},
	{"repeated-lop3-replaced",
	 "r2 = 1; lop3.b32 r0, 0x80000000, 0, 0, 186; xor.b32 r1, 0x80000000, r0;"
	 "xor.b32 r3, r2, r1; out r3",
	 0x0},
	{"wide-shift-multiplied",
	 "rd0 = 1; mad.lo.u64 rd1, rd0, 0x10000, 0xfffffffffffeffff;"
	 "mad.lo.u64 rd2, rd1, 0x10000, rd0; out rd2",
	 0xfffffffeffff0001},
	{"high-half-of-widened", "rs0 = 1; mul.wide.u16 r1, rs0, 1; unpack.hi.b16 rs2, r1; out rs2",
	 0x1},
	{"negated-absolute-compared",
	 "rd0 = 1; abs.s64 rd1, rd0; neg.s64 rd2, rd1; min.s64 rd3, rd2, 0x8000000000000001;"
	 "out rd3",
	 0xffffffffffffffff},
	{"packed-constant-lost",
	 "rs0 = 1; rs1 = 1; loop 2; pack.b16 r2, rs0, rs1; add.s16x2 r3, r2, 0x100001;"
	 "unpack.hi.b16 rs0, r3; end; out r3",
	 0x110002},
	{"saturated-sum-merged",
	 "r0 = 0xffffffff; r1 = 1; r2 = 0x80000000; mad.hi.s32 r3, r0, r1, r2;"
	 "add.sat.s32 r4, 0, r3; out r4",
	 0x80000000},
	{"negated-min-max",
	 "r0 = 0; r2 = 1; cnot.b32 r1, r0; loop 2; max.u32 r3, r2, r1; mov.b32 r2, r3; end;"
	 "out r3",
	 0xffffffff},
	{"half-types-confused",
	 "f0 = 0f00000000; f1 = 0f00000000; rs3 = 0x4060; rs4 = 0; rs6 = 0; rs7 = 0xfff;"
	 "rs10 = 0xffff; r11 = 0x800001; r12 = 1; r13 = 0; div.rz.ftz.f32 f2, f0, f1;"
	 "setp.ge.s16 p5, rs3, rs4; @p5 if; setp.ne.s16 p8, rs6, rs7; selp.b16 rs9, 1, 0, p8;"
	 "neg.bf16 rs9, rs9; mad.wide.u16 r12, rs10, rs9, r11; else; end; out r12; out r13",
	 0x7e0002},
	{"rectifier-merged",
	 "r0 = 0x3f803f80; r1 = 0xbf80bf80; mul.rn.bf16x2 r2, r0, r1;"
	 "max.NaN.xorsign.abs.bf16x2 r3, r2, 0xbf80; unpack.hi.b16 rs4, r3; out rs4",
	 0x0},
	{"pair-extreme-compared",
	 "rs0 = 1; r3 = 1; r4 = 2; min.u16 rs1, 0, rs0; setp.eq.u16 p2, rs1, 0;"
	 "selp.b32 r5, r3, r4, p2; out r5",
	 0x2},
	{"half-types-confused",
	 "r0 = 0x3c003c00; r1 = 0x40004000; set.ne.f16x2.f16x2 r2, r0, r1; unpack.hi.b16 rs3, r2;"
	 "abs.s16 rs4, rs3; cvt.rn.f16.s16 rs5, rs4; out rs5",
	 0x3c00},
	{"high-product-hoisted",
	 "r0 = 1; r2 = 1; r3 = 1; r4 = 1; r6 = 1; r8 = 1; loop 2; loop.uniform 2; mov.b32 r1, r0;"
	 "end; add.u32 r2, r2, r3; setp.ne.u32 p5, r2, r4; loop 2; @p5 if;"
	 "mad.hi.s32 r7, r6, 0x471994bd, r1; add.u32 r1, r7, r8; end; end; end; out r1",
	 0x2},
	{"high-product-hoisted",
	 "r0 = 1; r1 = 0xfffffffe; r3 = 1; r5 = 1; loop.divergent 2; add.u32 r2, r0, r1; end;"
	 "loop 3; mul.hi.s32 r4, r2, r3; add.u32 r5, r5, r4; end; out r5",
	 0xffffffff},
	{"half-types-confused",
	 "rs0 = 0x4200; rs1 = 0x4200; set.ne.s16.f16 rs2, rs0, rs1; neg.bf16 rs3, rs2;"
	 "cnot.b16 rs4, rs3; out rs4",
	 0x1},
	{"high-product-summed",
	 "r0 = 1; r1 = 1; r3 = 2; r4 = 1; r5 = 1; r6 = 0xffffffff; r7 = 1;"
	 "setp.ne.u32 p2, r0, r1; @p2 if; else; setp.ne.u32 p2, r3, r4; @!p2 if; else; loop 4;"
	 "mad.hi.s32 r7, r5, r6, r7; end; end; end; out r7",
	 0xfffffffe},
	{"pair-extreme-compared",
	 "rs0 = 1; r3 = 1; r4 = 2; max.s16 rs1, rs0, 4; setp.eq.u16 p2, rs1, 4;"
	 "selp.b32 r5, r3, r4, p2; out r5",
	 0x2},
	{"paired-half-read-late",
	 "r0 = 0xff01ff00; r4 = 2; r5 = 1; rs7 = 0x3f80; rs8 = 1; rs9 = 1; rs11 = 0x3f80;"
	 "rs15 = 1; rs17 = 1; rs18 = 1; unpack.lo.b16 rs1, r0; add.rn.bf16 rs2, rs1, 0xc0ee;"
	 "unpack.lo.b16 rs3, r0; setp.ne.u32 p6, r4, r5; @p6 cvt.rni.u16.bf16 rs3, rs7;"
	 "sub.u16 rs10, rs8, rs9; pack.b16 r12, rs10, rs11; add.rn.bf16x2 r13, r12, 0x8000bf80;"
	 "unpack.lo.b16 rs14, r13; setp.ne.s16 p16, rs15, rs14; @p16 mov.b16 rs18, rs17; out rs2;"
	 "out rs3; out rs18",
	 0xc0ee},
	{"half-set-doubled",
	 "rs0 = 0x3c00; rs1 = 0x4000; r3 = 16; set.ne.f16.f16 rs2, rs0, rs1; shr.u16 rs4, rs2, r3;"
	 "out rs4",
	 0x3c00},
	{"clamp-saturated",
	 "f0 = 0f7FC00000; min.f32 f1, f0, 0f3F800000; max.f32 f2, f1, 0f00000000; out f2", 0},
	{"integer-sum-rectified",
	 "r0 = 0x10001; r1 = 0x30003; add.s16x2 r2, r0, r1; unpack.hi.b16 rs3, r2;"
	 "max.NaN.f16 rs4, rs3, 0; out rs4",
	 3},
	{"high-half-of-widened",
	 "rs0 = 1; cvt.u32.u16 r1, rs0; neg.f16x2 r2, r1; unpack.hi.b16 rs3, r2; out rs3", 0x8001},
	{"saturated-sum-merged",
	 "r0 = 0x7fffffff; r1 = 1; add.cc.s32 r2, r0, r1; sub.sat.s32 r3, r2, r1; out r3",
	 0x7fffffff},
	{"set-compared-as-signed",
	 "r0 = 0; cnot.b32 r1, r0; mul.lo.s32 r2, r1, -1; set.lt.u32.u32 r3, r2, 0; out r3",
	 0xffffffff},

	{NULL, "f0 = 0f3EBC927A; sub.rn.f32 f1, f0, 0f3FC00000; out f1", 0xbf90db61},
	{NULL, "sub.rn.f32 f0, 0f3EBC9279, 0f3FC00000; out f0", 0xbf90db61},
	{NULL, "r0 = -1; bfe.s32 r1, r0, 4, 8; cvt.rn.f32.u32 f2, r1; out f2", 0xbf800000},
	{NULL,
	 "rs0 = 0x4d3d; rs1 = 0x5000; min.ftz.f16 rs2, rs0, rs1; cvt.rzi.s32.f16 r3, rs2;"
	 "out r3",
	 0x15},
	{NULL, "r0 = 7; r1 = 12; not.b32 r2, r0; and.b32 r3, r2, r1; out r3", 4},
	{NULL, "r0 = 0x12345; cvt.rn.f32.u32 f1, r0; cvt.rni.s16.f32 rs2, f1; out rs2", 0x2346},
	{NULL, "r0 = 1; cnot.b32 r1, r0; setp.ne.s32 p2, r1, 1; selp.b32 r3, 5, 7, p2; out r3", 7},
	{NULL, "r0 = 1; cnot.b32 r1, r0; setp.ne.s32 p2, r1, 5; vote.ballot r3, p2; out r3", 0},
	{NULL, "f0 = 0f80000000; f1 = 0f3F800000; min.f32 f2, f0, f1; abs.f32 f3, f2; out f3",
	 0x80000000},
	{NULL,
	 "r0 = 0x10001; min.s16x2 r1, r0, 0x40000003; unpack.lo.b16 rs2, r1;"
	 "setp.eq.u16 p3, rs2, 0x4000; selp.b32 r4, 5, 7, p3; out r4",
	 5},
	{NULL,
	 "r0 = 0x3c003c00; rs1 = 1; cvt.rn.satfinite.e5m2x2.f16x2 rs2, r0;"
	 "and.b16 rs3, rs2, 1; pack.b16 r4, rs1, rs3; out r4",
	 0x3c3c0001},
	{NULL, "r0 = 0x3f803f80; cast.f32.b32 f1, r0; cvt.rn.tf32.f32 r2, f1; out r2", 0x4000},
	{NULL,
	 "r0 = 0x10000001; r1 = 1; loop.uniform 4; add.sat.s32 r2, r0, r1;"
	 "mul.lo.s32 r0, r2, r1; end; out r0",
	 0x10},
	{NULL,
	 "r0 = 1; r1 = 1; setp.eq.u32 p2, r0, 1; loop 2; @!p2 add.u32 r1, r1, 4;"
	 "setp.ne.u32 p2, r0, 1; end; out r1",
	 1},
	{NULL,
	 "f0 = 0f7FC00000; abs.f32 f1, f0; setp.lt.f32 p2, f1, 0f3F800000;"
	 "selp.b32 r3, 5, 7, p2; out r3",
	 5},
	{NULL, "r0 = 1; max.s32 r1, r0, 8; setp.eq.s32 p2, r1, 8; selp.b32 r3, 5, 7, p2; out r3",
	 7},
	{NULL,
	 "r0 = 1; max.relu.s32 r1, r0, 8; setp.eq.s32 p2, r1, 9; selp.b32 r3, 5, 7, p2;"
	 "out r3",
	 5},
	{NULL, "r0 = 0x7fffffff; loop.uniform 3; neg.s32 r0, r0; end; out r0", 0x7fffffff},
	{NULL,
	 "r0 = 0x3c003c00; rs1 = 1; cvt.rn.satfinite.e4m3x2.f16x2 rs2, r0;"
	 "pack.b16 r3, rs2, rs1; out r3",
	 7},
	{NULL,
	 "r0 = -1; st.shared.u32 r0, 0; ld.wide.shared.u16 r1, 0; max.u16x2 r2, r1, r1;"
	 "out r2",
	 0xffffffff},
	{NULL, "r0 = 0; fma.rn.bf16x2 r1, 0xc0003f80, 0xc0003f80, r0; out r1", 0xc0803f80},
	{NULL, "rs0 = 0; cnot.b16 rs1, rs0; add.rn.f16 rs2, rs1, rs1; out rs2", 7},
	{NULL, "f0 = 0f00000000; neg.f32 f1, f0; out f1", 0},
	{NULL, "r0 = 0x8602; abs.bf16x2 r1, r0; out r1", 0x8602},
	{NULL, "r0 = 0x3c003c00; r1 = 0; neg.f16x2 r2, r0; add.rn.f16x2 r3, r2, r1; out r3",
	 0x3c003c00},
	{NULL, "rs0 = 0; r1 = 0; pack.b16 r2, rs0, 0xbc00; add.rn.f16x2 r3, r2, r1; out r3",
	 0x3c000000},
	{NULL, "r0 = 0x12345678; r1 = 0x10001; add.u16x2 r2, r1, r0; out r2", 0x56795679},
	{NULL, "ld.shared.v2.swapped.b16 r0, 0; ld.shared.v2.swapped.b16 r1, 0; out r0; out r1", 7},
	{NULL,
	 "r0 = 0x10001; r1 = 0x3c003c00; add.u16x2 r2, r0, r0; mul.rn.f16x2 r3, r1, r2;"
	 "unpack.lo.b16 rs4, r3; out rs4",
	 0},
	{NULL, "r0 = 0x3f000000; unpack.hi.b16 rs1, r0; cvt.rzi.s32.f16 r2, rs1; out r2", 2},
	{NULL, "rs0 = 0x4101; add.rn.f16 rs1, rs0, rs0; out rs1", 5},
	{NULL, "r0 = -1; st.shared.u32 r0, 0; ld.shared.s8 r1, 0; cvt.rn.f32.u32 f2, r1; out f2",
	 0xbf800000},
	{NULL, "r0 = 0x20001; add.s16x2 r1, r0, 0x50007; out r1", 0x20001},
	{NULL, "r0 = 1; r1 = 2; add.s16x2 r2, r0, r1; unpack.lo.b16 rs3, r2; out rs3", 1},
	{NULL, "r0 = 1; max.s16x2 r1, r0, 7; unpack.lo.b16 rs2, r1; out rs2", 1},
	{NULL, "r0 = 2; r1 = 0x30000000; mul.lo.s32 r2, r0, r1; add.sat.s32 r3, r2, r1; out r3",
	 0x90000000},
	{NULL, "r0 = 1; r1 = 1; bfi.b32 r2, r0, r1, 3, 31; out r2", 1},
	{NULL, "r0 = 1; r1 = 1; r3 = 32; bfi.b32 r2, r0, r1, 3, r3; out r2", 1},
	{NULL, "r0 = 1; bfe.s32 r1, r0, 31, 8; out r1", 0xffffffff},
	{NULL, "r0 = 1; r1 = 5; neg.s32 r2, r1; max.s32 r3, r0, r2; out r3", 5},
	{NULL, "r0 = 0x7fffffff; r1 = 1; add.sat.s32 r2, r0, r1; out r2", 0x80000000},
	{NULL, "r0 = 6; r1 = 6; lop3.b32 r2, r0, r1, 6, 0x80; xor.b32 r3, r0, r2; out r3", 6},
	{NULL, "r0 = -1; r1 = 2; r2 = 1; mad.hi.u32 r2, r0, r1, r2; out r2", 1},
	{NULL, "r0 = 2; r1 = 1; set.ne.u32.u32 r2, r0, r1; set.ne.u32.u32 r3, r2, 0; out r3", 0},
	{NULL, "rd0 = 1; loop 4; shl.b64 rd1, rd0, 15; add.s64 rd0, 0x1234, rd1; end; out rd0", 7},
	{NULL, "f0 = 0fBF800000; min.f32 f1, f0, 0f40000000; max.f32 f2, f1, 0f80000000; out f2",
	 0},
	{NULL, "f0 = 0f3F800000; cvt.rni.s8.f32 r1, f0; out r1", 0xffff0001},
	{NULL, "f0 = 0f3F800000; loop 2; cvt.rni.s8.f32 r1, f0; end; out r1", 0xffff0003},
	{NULL, "r0 = -1; shr.s32 r1, r0, 2; shr.s32 r2, r1, 3; out r2", 0},
	{NULL, "r0 = 1; r1 = 0x80; r2 = 0x80; setp.ne.u32 p3, r0, 0; @p3 cvt.s8.s8 r1, r2; out r1",
	 0x80},
	{NULL,
	 "rs0 = 0x3c00; rs1 = 0x4000; add.rn.f16 rs2, rs0, rs0; mov.b16 rs0, rs1;"
	 "add.rn.f16 rs3, rs0, rs1; out rs2; out rs3",
	 0x4400},
	{NULL,
	 "r0 = 0x3c003c00; fma.rn.sat.f16x2 r1, r0, r0, r0; max.NaN.f16x2 r2, r1, 0x78000000;"
	 "out r2",
	 0x40004000},
	{NULL,
	 "r0 = -1; r1 = 2; r2 = 1; loop 6; mad.hi.u32 r2, r0, r1, r2; not.b32 r2, r2;"
	 "brev.b32 r2, r2; popc.b32 r2, r2; end; out r2",
	 77},
};

START_TEST(a_family_takes_its_own_hits_and_not_their_neighbours)
{
	const struct wrong_value wrong = {true, .actual = hits[_i].actual};
	const struct family *family = family_find(parsed(hits[_i].text), &wrong);

	ck_assert_pstr_eq(family ? family->name : NULL, hits[_i].family);
}
END_TEST

/* Reduced programs that crashed driver 580, and then some that no family may take. */
static const struct {
	const char *family;
	const char *text;
} crashes[] = {
	{"negation-clamped",
	 "rs0 = 0x3c00; rs1 = 0x3c00; r3 = 0x3c003c00; r5 = 1; rs7 = 0x3838; rs9 = 1;"
	 "pack.b16 r2, rs0, rs1; mul.rn.f16x2 r4, r3, r2; setp.ne.u32 p6, r4, r5; @!p6 if;"
	 "cvt.rn.f16x2.e4m3x2 r2, rs7; end; cnot.b32 r8, r2; shr.u16 rs10, rs9, r8; out rs10"},
	{"pair-sign-lost",
	 "rs0 = 0x3c00; rs1 = 0x3c00; max.xorsign.abs.f16 rs2, rs0, rs1;"
	 "ld.shared.v2.swapped.b16 r3, 0; pack.b16 r4, rs2, 0x8000; mul.rn.f16x2 r5, r3, r4;"
	 "out r5"},
	{"packed-sum-crash",
	 "r0 = 0x3f803f80; r1 = 0x3f803f80; rs3 = 1; r6 = 0x10001; rd8 = 1; rd9 = 1;"
	 "max.bf16x2 r2, r0, r1; sub.s16 rs4, rs3, rs3; pack.b16 r5, rs4, rs3; max.u16x2 r7, r5, "
	 "r6;"
	 "sub.s64 rd10, rd8, rd9; out r2; out r7; out rd10"},
	{NULL, "rs0 = 1; rs1 = 1; r2 = 1; sub.s16 rs3, rs0, rs0; pack.b16 r4, rs3, rs1;"
	       "max.u16x2 r5, r4, r2; out r5"},
	{NULL, "r0 = 1; bfe.s32 r1, r0, 32, 8; out r1"},
	{NULL, "r0 = 1; neg.f16x2 r1, r0; min.xorsign.abs.f16x2 r2, r1, r1; out r2"},
	{NULL, "r0 = 1; rs1 = 1; cnot.b32 r2, r0; shl.b16 rs3, rs1, r2; not.b16 rs3, rs3;"
	       "not.b16 rs3, rs3; not.b16 rs3, rs3; not.b16 rs3, rs3; not.b16 rs3, rs3;"
	       "not.b16 rs3, rs3; not.b16 rs3, rs3; out rs3"},
};

START_TEST(a_family_takes_only_short_crashes_with_its_chain)
{
	const struct family *family = family_find(parsed(crashes[_i].text), NULL);

	ck_assert_pstr_eq(family ? family->name : NULL, crashes[_i].family);
}
END_TEST

/* The wrong values of a GPU that runs another program in the place of this one. */
static size_t list_differences(const struct program *program, const char *as_run,
			       struct wrong_value *values)
{
	static struct program_results right, given;
	size_t count = 0;

	program_evaluate(program, &right);
	program_evaluate(parsed(as_run), &given);
	for (unsigned int t = 0; t < PROGRAM_THREADS; t++)
		if (right.values[0][t] != given.values[0][t])
			values[count++] = (struct wrong_value){true, 0, t, right.values[0][t],
							       given.values[0][t]};
	return count;
}

#define SHIFTED_BY(count) \
	"rs0 = edges 1; rs1 = edges 2; shl.b16 rs2, rs0, " count "; xor.b16 rs3, rs2, rs1;" \
	"not.b16 rs4, rs3; out rs4"

START_TEST(an_unreduced_hit_is_known_only_if_every_thread_is_predicted)
{
	const struct program program = *parsed(SHIFTED_BY("0x10001"));
	struct wrong_value values[PROGRAM_THREADS];
	const size_t count = list_differences(&program, SHIFTED_BY("1"), values);

	ck_assert_uint_gt(count, 2);
	ck_assert_ptr_eq(family_predicting(&program, values, count),
			 family_named("short-shift-far"));
	ck_assert_ptr_null(family_predicting(&program, values, 0));
	/* One thread is right where the bug would make it wrong. */
	ck_assert_ptr_null(family_predicting(&program, values, count - 1));
	values[count - 1].actual ^= 0x50;
	ck_assert_ptr_null(family_predicting(&program, values, count));
}
END_TEST

START_TEST(a_family_that_takes_any_value_predicts_nothing)
{
	const struct family *family = family_named("negation-clamped");
	struct wrong_value values[PROGRAM_THREADS];

	for (unsigned int t = 0; t < PROGRAM_THREADS; t++)
		values[t] = (struct wrong_value){true, 0, t, family->answer, family->seen};
	ck_assert_ptr_null(family_predicting(parsed(family->probe), values, PROGRAM_THREADS));
}
END_TEST

/* A bad card could give any of these values too. */
START_TEST(a_family_that_takes_stray_bits_says_so)
{
	for (size_t i = 0; i < ARRAY_LENGTH(hits); i++) {
		const struct family *family = hits[i].family ? family_named(hits[i].family) : NULL;
		struct wrong_value wrong = {true};
		unsigned int taken = 0;

		if (!family || family_takes_any_value(family))
			continue;
		for (uint64_t bits = 0; bits < 32; bits++) {
			wrong.actual = hits[i].actual ^ bits << 11;
			taken += family_explains(family, parsed(hits[i].text), &wrong);
		}
		ck_assert_msg(taken < 16, "%s", hits[i].text);
	}
}
END_TEST

static bool any_chain(void *context, const struct chain_match *match)
{
	(void)match;
	return *(bool *)context = true;
}

static bool has_chain(const char *family, const struct program *program)
{
	bool found = false;

	family_each_chain(family_named(family), program, any_chain, &found);
	return found;
}

static const struct {
	const char *family;
	const char *text;
	bool has_chain;
} hidden[] = {
	{"wide-product-shifted-out",
	 "r0 = 1; shl.b32 r1, 3, 31; add.u32 r2, r1, 1; mul.wide.u32 rd3, r0, r0;"
	 "shl.b64 rd4, rd3, r2; out rd4",
	 true},
	{"mixed-sign-clamp",
	 "r0 = 1; max.s32 r1, r0, 0xffff; max.s32 r2, r1, r1; min.u32 r3, 7, r2; out r3", true},
	{"short-shift-far",
	 "r0 = 1; rs1 = 1; setp.lt.u32 p2, 1, 2; selp.b32 r3, 0x10001, r0, p2;"
	 "shl.b16 rs4, rs1, r3; out rs4",
	 true},
	{"short-shift-far",
	 "r0 = 1; rs1 = 1; mov.b32 r2, 0x10001; not.b32 r2, r0; shl.b16 rs3, rs1, r2; out rs3",
	 false},
};

START_TEST(a_chain_shows_behind_constants_and_copies)
{
	struct program program = *parsed(hidden[_i].text);

	ck_assert(!has_chain(hidden[_i].family, &program));
	program_propagate(&program);
	ck_assert_int_eq(has_chain(hidden[_i].family, &program), hidden[_i].has_chain);
}
END_TEST

START_TEST(a_signature_leaves_out_types_order_and_values)
{
	static const char *const signatures[][2] = {
		{"r0 = 1; neg.s32 r1, r0; max.u32 r2, r1, 5; out r2", "max+neg"},
		{"max.s64 rd0, 1, 2; max.s64 rd1, rd0, 2; neg.s64 rd2, rd1; out rd2", "max+neg"},
		{"r1 = 1; setp.lt.u32 p0, 1, 2; @p0 add.sat.s32 r1, 1, 2; out r1", "@add.sat+setp"},
		{"r1 = 1; setp.lt.u32 p0, 1, 2; @p0 if; else; mul.hi.s32 r1, 1, 2; end; out r1",
		 "if+mul.hi+setp"},
		{"rs0 = 1; cvt.rn.f16x2.e4m3x2 r1, rs0; neg.f16x2 r2, r1; out r2",
		 "cvt.rn.f16x2.e4m3x2+neg.f16x2"},
		{"r0 = 1; out r0", "load+store"},
	};

	for (size_t i = 0; i < ARRAY_LENGTH(signatures); i++)
		ck_assert_str_eq(keep(program_signature(parsed(signatures[i][0]))),
				 signatures[i][1]);
}
END_TEST

static bool may_fault_gpu(const struct program *program)
{
	return program_has_link(program, "max.ftz.NaN.*f16*") &&
	       program_has_link(program, "fma.*bf16* add.*bf16* neg.bf16*");
}

START_TEST(no_probe_or_search_has_what_faults_a_gpu)
{
	struct program program;
	unsigned int possible = 0;

	for (const struct family *family = family_after(NULL); family;
	     family = family_after(family))
		ck_assert_msg(!may_fault_gpu(parsed(family->probe)), "%s", family->name);
	for (uint64_t number = 0; number < 4000; number++) {
		program_generate(number, FEATURES_ALL, NEWEST_TARGET, &program);
		possible += may_fault_gpu(&program);
		program_of_search(3, number, NEWEST_TARGET, &program);
		if (may_fault_gpu(&program))
			ck_abort_msg("program %llu", (unsigned long long)number);
	}
	ck_assert_uint_gt(possible, 2);
}
END_TEST

START_TEST(a_search_keeps_a_share_for_common_families)
{
	unsigned int met[2] = {0};

	for (uint64_t number = 0; number < 8000; number++) {
		struct program program;

		program_of_search(1, number, NEWEST_TARGET, &program);
		if (program_flaw(&program))
			ck_abort_msg("program %llu", (unsigned long long)number);
		met[number % 8 != 0] += program_has_link(
			&program, "@testp.* @set.*.f32.* @set.*f16.f?? @set.*.[su]32.*16");
	}
	ck_assert_uint_gt(met[0], 0);
	ck_assert_uint_eq(met[1], 0);
}
END_TEST

START_TEST(no_program_of_a_search_is_right_without_running)
{
	static uint64_t words[(PROGRAM_MOST_OUTPUTS + 1) * PROGRAM_THREADS + 1];
	static struct program_results results;
	struct program program;

	for (uint64_t number = 0; number < 600; number++) {
		program_of_search(2, number, NEWEST_TARGET, &program);
		program_evaluate(&program, &results);
		results_poison(&results, words);
		ck_assert_msg(results_check(&results, words).found, "program %d", (int)number);
	}
}
END_TEST

TEST_MAIN(ONCE(no_program_of_a_search_is_right_without_running),
	  ONCE(a_probe_evaluates_to_its_answer), ONCE(a_probe_is_of_its_own_family_alone),
	  ONCE(another_wrong_value_is_another_bug),
	  EACH(a_family_takes_its_own_hits_and_not_their_neighbours, hits),
	  EACH(a_family_takes_only_short_crashes_with_its_chain, crashes),
	  ONCE(an_unreduced_hit_is_known_only_if_every_thread_is_predicted),
	  ONCE(a_family_that_takes_any_value_predicts_nothing),
	  ONCE(a_family_that_takes_stray_bits_says_so),
	  EACH(a_chain_shows_behind_constants_and_copies, hidden),
	  ONCE(a_signature_leaves_out_types_order_and_values),
	  ONCE(no_probe_or_search_has_what_faults_a_gpu),
	  ONCE(a_search_keeps_a_share_for_common_families))
