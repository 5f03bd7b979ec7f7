/* What each instruction computes, at the edges that the PTX manual describes. */
#include <inttypes.h>

#include "harness.h"

/* Each leaves its result in a register of its own width, and stores it zero-extended. */
#define D(code) code ";" STORE
#define R(code) code "; cvt.u64.u32 %d0, %r0;" STORE
#define P(code) code "; selp.b64 %d0, 1, 0, %p0;" STORE

/* clang-format off */
static const struct {
	const char *body;
	uint64_t expected;
} rows[] = {
	{R("mov.u32 %r0, (1 << 4) + 3 * -2 /* comment */ | 0x100U"), 0x10a},
	{R("add.u32 %r0, 0xffffffff, 2"), 1},
	{D("sub.s64 %d0, 1, 2"), ONES},
	{D("mul.lo.u64 %d0, 0x9e3779b97f4a7c15, 484151; add.u64 %d0, %d0, 0x123456789"),
	 0xc6105e1eaed52f0c},
	{D("mul.hi.u64 %d0, -1, -1"), ONES - 1},
	{R("mul.hi.s32 %r0, -2, 0x40000001"), 0xffffffff},
	{D("mul.wide.s32 %d0, -2, 3"), ONES - 5},
	{D("mad.wide.u32 %d0, 0xffffffff, 2, 3"), 0x200000001},
	{R("mad.lo.s32 %r0, -2, 3, 7"), 1},
	{R("mad.hi.u32 %r0, 0x80000000, 6, 1"), 4},
	{R("div.s32 %r0, -7, 2"), 0xfffffffd},
	{R("rem.s32 %r0, -7, 2"), 0xffffffff},
	{D("rem.u64 %d0, -1, 20"), 15},
	{D("div.s64 %d0, 0x8000000000000000, -1"), 0x8000000000000000},
	{R("min.s32 %r0, -1, 1"), 0xffffffff},
	{R("max.u32 %r0, -1, 1"), 0xffffffff},
	{R("neg.s32 %r0, 5; abs.s32 %r0, %r0"), 5},
	{R("and.b32 %r0, 12, 10; or.b32 %r0, %r0, 1; xor.b32 %r0, %r0, 3; not.b32 %r0, %r0"), 0xfffffff5},
	{R("lop3.b32 %r0, 0xf0, 0xcc, 0xaa, 0x96"), 0x96},
	{R("prmt.b32 %r0, 0x33221100, 0x77665584, 0xc701"), 0xff770011},
	{R("shl.b32 %r0, 1, 32"), 0},
	{D("shr.u64 %d0, -1, 64"), 0},
	{R("shr.s32 %r0, 0x80000000, 99"), 0xffffffff},
	{R("shf.l.wrap.b32 %r0, 0x80000000, 1, 33"), 3},
	{R("shf.r.clamp.b32 %r0, 5, 9, 40"), 9},
	{R("bfe.u32 %r0, 0xabcd, 4, 8"), 0xbc},
	{R("bfe.s32 %r0, 0xabcd, 4, 8"), 0xffffffbc},
	{D("bfi.b64 %d0, 0xff, 1, 60, 8"), 0xf000000000000001},
	{R("popc.b64 %r0, -2"), 63},
	{R("clz.b32 %r0, 0"), 32},
	{R("brev.b32 %r0, 3"), 0xc0000000},
	{R("bfind.u64 %r0, 0x2000000000"), 37},
	{R("bfind.u32 %r0, 0"), 0xffffffff},
	{R("bfind.shiftamt.s32 %r0, -3"), 30},
	{D("mov.b32 %r1, 1; mov.b32 %r2, 2; mov.b64 %d0, {%r1, %r2}"), 0x200000001},
	{R("mov.b64 %d1, 0x500000007; mov.b64 {_, %r0}, %d1"), 5},
	{P("setp.lt.s32 %p0, -1, 0"), 1},
	{P("setp.lo.u32 %p0, -1, 0"), 0},
	{P("setp.eq.b32 %p1, 1, 1; setp.ge.and.u64 %p0, 2, 2, !%p1"), 0},
	{P("setp.eq.b32 %p1, 1, 1; setp.gt.or.u64 %p0, 2, 2, %p1"), 1},
	{P("setp.ne.b32 %p1, 1, 1; not.pred %p2, %p1; xor.pred %p0, %p1, %p2"), 1},
	{P("setp.ne.f32 %p0, 0f7fc00000, 1.0"), 0},
	{P("setp.neu.f32 %p0, 0f7fc00000, 1.0"), 1},
	{D("mov.b32 %r1, 0x180; cvt.s64.s8 %d0, %r1"), ONES - 127},
	{R("mov.b64 %d1, -1; cvt.u16.u64 %r0, %d1"), 0xffff},
	{D("cvt.rn.f64.s32 %d0, -255"), 0xc06fe00000000000},
	{R("cvt.rn.f32.u64 %r0, 0x8000008000000001"), 0x5f000001},
	{R("cvt.rzi.s32.f64 %r0, -2.9"), 0xfffffffe},
	{R("cvt.rni.u32.f32 %r0, 2.5"), 2},
	{R("cvt.rmi.s32.f64 %r0, 1e30"), 0x7fffffff},
	{D("cvt.f64.f32 %d0, 0f3fc00000"), 0x3ff8000000000000},
	{D("add.f64 %d0, 0.1, 0.2; neg.f64 %d0, %d0"), 0xbfd3333333333334},
	{R("sub.f32 %r0, 1.0, 0f3f000000; div.rn.f32 %r0, %r0, -4.0"), 0xbe000000},
	{D("mul.rn.f64 %d0, 0.1, 10.0; sub.rn.f64 %d0, %d0, 1.0"), 0},
	{D("fma.rn.f64 %d0, 0.1, 10.0, 0dBFF0000000000000"), 0x3c90000000000000},
	{D("st.global.b64 [%slot], 0; st.global.u8 [%slot+1], 0x80; ld.global.s16 %d0, [%slot]"),
	 0xffffffffffff8000},
	{D("mov.b32 %r1, 1; mov.b32 %r2, 2; st.global.cs.v4.b32 [%slot+16], {%r1, %r1, %r2, %r1};"
	   "ld.volatile.global.v2.b64 {%d1, %d0}, [%slot+16]"), 0x100000002},
	{D("st.b64 [%slot], 3; atom.global.inc.u32 %r0, [%slot], 3; ld.b64 %d0, [%slot]"), 0},
	{D("st.b64 [%slot], 0; red.global.dec.u32 [%slot], 7; ld.b64 %d0, [%slot]"), 7},
	{D("st.b64 [%slot], 5; red.min.s64 [%slot], -1; atom.max.u64 %d0, [%slot], 9"), ONES},
	{D("st.b64 [%slot], 5; atom.cas.b64 %d1, [%slot], 4, 1; atom.cas.b64 %d1, [%slot], %d1, 6;"
	   "red.xor.b64 [%slot], 1; atom.exch.b64 %d0, [%slot], 0"), 7},
};
/* clang-format on */

START_TEST(computes)
{
	const cuda_address data = start("");

	OK(run(compile(rows[_i].body), data, 1, 1));
	const uint64_t actual = get(data);
	ck_assert_msg(actual == rows[_i].expected, "%s gave %#" PRIx64, rows[_i].body, actual);
}
END_TEST

TCase *arithmetic_tests(void)
{
	TCase *tests = tcase_create("arithmetic");

	tcase_add_loop_test(tests, computes, 0, ROWS(rows));
	return tests;
}
