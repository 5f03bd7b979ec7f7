m4_include(`prelude.m4')MODULE(6.0, sm_50)
m4_include(<<compute/iterations.m4>>)m4_dnl
m4_divert(-1)
The functional units that every GPU has. What the hardware builds from simpler operations comes last in each
kernel, so that the first wrong step names the unit that is really at fault.

FLOAT_KERNEL(name, bits, then as masks: all of a subnormal, of a number near 1, and of one under 2^31)
m4_define(<<FLOAT_KERNEL>>, <<COMPUTE_KERNEL($1, <<.reg .b$2 %a, %b, %c, %tiny, %speck, %near_one, %modest;
	.reg .b32 %whole;>>, <<DRAW_MASKED($2, %a, 0)DRAW_MASKED($2, %b, 1)DRAW_MASKED($2, %c, 2)m4_dnl
DRAW($2, %tiny, $3, 1)DRAW($2, %speck, $3, 1)DRAW($2, %near_one, $4, $5)DRAW($2, %modest, $6, $7)m4_dnl
DRAW(32, %whole, -1, 0)
	fma.rn.f$2 %result$2, %a, %b, %c;PLANT($2, %result$2)STEP($2, %result$2)m4_dnl
DO($2, mul.rn.f$2, %a, %b)DO($2, add.rn.f$2, %result$2, %c)DO($2, sub.rn.f$2, %modest, %near_one)m4_dnl
DO($2, min.f$2, %tiny, %speck)DO($2, max.f$2, %modest, %near_one)m4_dnl
DO($2, fma.rn.f$2, %tiny, %near_one, %speck)DO($2, mul.rn.f$2, %speck, %near_one)m4_dnl
DO($2, add.rn.f$2, %tiny, %speck)m4_dnl
DO($2, cvt.rn.f$2.s32, %whole)DO($2, cvt.rni.f$2.f$2, %modest)DO(32, cvt.rzi.s32.f$2, %modest)$8<<>>m4_dnl
DO($2, abs.f$2, %a)DO($2, sqrt.rn.f$2, %result$2)DO($2, div.rn.f$2, %c, %b)m4_dnl
DO($2, div.rn.f$2, %tiny, %near_one)>>)>>)

GUARDED(bit): the assembler moves several bits of one register to predicates in one instruction.
m4_define(<<GUARDED>>, <<
	and.b32 %low, %c, m4_eval(2 ** $1);
	setp.ne.u32 %bit$1, %low, 0;
	@%bit$1 mad.lo.u32 %result32, %result32, m4_eval(2 * $1 + 3), %a;>>)

m4_define(<<HELD>>, 240)
m4_define(<<NEXT_HELD>>, <<
	mad.lo.u32 %held<<>>m4_incr($1), %held$1, 0x915f77f5, 0x6c078965;>>)
m4_define(<<READ_GROUP>>, <<
	mov.b32 %result32, 0;REPEAT(15, <<READ_HELD>>, m4_eval(15 * $1))STEP(32, %result32)>>)
m4_define(<<READ_HELD>>, <<
	xor.b32 %result32, %result32, %held<<>>m4_eval($1 + $2);
	not.b32 %held<<>>m4_eval($1 + $2), %held<<>>m4_eval($1 + $2);>>)
m4_divert(0)m4_dnl

// int_mix: integer arithmetic, logic, shifts, bit operations, shuffles and votes.
COMPUTE_KERNEL(int_mix, <<.reg .b32 %a, %b, %c, %count, %bytes, %divisor, %odd, %lane;
	.reg .b64 %x, %y;
	.reg .pred %less, %bit<6>;>>, <<DRAW(32, %a, -1, 0)DRAW(32, %b, -1, 0)DRAW(32, %c, -1, 0)m4_dnl
DRAW(32, %count, 31, 0)DRAW(32, %bytes, 0x7777, 0)DRAW(32, %divisor, 0xfffff, 1)m4_dnl
DRAW(64, %x, -1, 0)DRAW(64, %y, -1, 0)DRAW(32, %odd, -1, 1)
	add.u32 %result32, %a, %b;PLANT(32, %result32)STEP(32, %result32)m4_dnl
DO(32, sub.u32, %a, %c)DO(32, mad.lo.u32, %a, %b, %c)DO(32, mul.hi.u32, %a, %b)m4_dnl
DO(32, mul.hi.s32, %b, %c)DO(32, lop3.b32, %a, %b, %c, 0xca)DO(32, shl.b32, %a, %count)m4_dnl
DO(32, shr.u32, %b, %count)DO(32, shr.s32, %c, %count)DO(32, shf.r.wrap.b32, %a, %b, %count)m4_dnl
DO(32, min.s32, %a, %b)DO(32, max.u32, %b, %c)DO(32, popc.b32, %a)DO(32, clz.b32, %divisor)m4_dnl
DO(32, brev.b32, %b)DO(32, prmt.b32, %a, %c, %bytes)DO(32, abs.s32, %odd)DO(32, bfe.s32, %a, 0, 11)
	mov.b32 %result32, %b;REPEAT(6, <<GUARDED>>)STEP(32, %result32)m4_dnl
DO(64, add.u64, %x, %y)DO(64, mul.lo.u64, %x, %y)DO(64, mul.hi.u64, %x, %y)
	setp.lt.s32 %less, %a, %c;DO(32, selp.b32, %b, %c, %less)DO(32, vote.sync.ballot.b32, %less, ALL_LANES)
	mad.lo.u32 %lane, %thread, 5, %iteration;
	and.b32 %lane, %lane, 31;DO(32, shfl.sync.idx.b32, %a, %lane, 31, ALL_LANES)m4_dnl
DO(32, shfl.sync.bfly.b32, %b, 21, 31, ALL_LANES)DO(32, shfl.sync.up.b32, %c, 3, 0, ALL_LANES)m4_dnl
DO(32, div.u32, %a, %divisor)DO(32, rem.u32, %b, %divisor)>>)

// sfu_mix: the approximate functions, each within the range for which its error is stated.
COMPUTE_KERNEL(sfu_mix, <<.reg .b32 %positive, %power, %angle;>>,
<<DRAW(32, %positive, 0x1fffffff, 0x20000000)DRAW(32, %power, 0x81ffffff, 0x40000000)m4_dnl
DRAW(32, %angle, 0x83ffffff, 0x3c000000)DRAW_MASKED(32, %result32, 0)
	rcp.approx.ftz.f32 %result32, %result32;PLANT(32, %result32)STEP(32, %result32)m4_dnl
DO(32, rsqrt.approx.ftz.f32, %positive)DO(32, sqrt.approx.ftz.f32, %positive)m4_dnl
DO(32, lg2.approx.ftz.f32, %positive)DO(32, ex2.approx.ftz.f32, %power)m4_dnl
DO(32, ex2.approx.ftz.f32, %angle)DO(32, sin.approx.ftz.f32, %angle)DO(32, cos.approx.ftz.f32, %angle)>>)

// fp32_mix, fp64_mix: each exactly rounded operation, on normal and on subnormal numbers.
FLOAT_KERNEL(fp32_mix, 32, 0x807fffff, 0x80ffffff, 0x3f000000, 0x87ffffff, 0x40000000,
<<DO(32, cvt.rn.f32.u32, %whole)DO(32, set.lt.f32.f32, %tiny, %speck)>>)

FLOAT_KERNEL(fp64_mix, 64, 0x800fffffffffffff, 0x801fffffffffffff, 0x3fe0000000000000,
0x80ffffffffffffff, 0x4000000000000000, <<DO(32, cvt.rn.f32.f64, %modest)DO(64, cvt.f64.f32, %result32)>>)

// held_registers: 240 values in each thread, of the 255 registers that it can own, so that one block
// fills the register file. Each layer waits, reads them all and inverts them. A step is the
// parity of 15, which shows a wrong bit and compiles in half the time of a step for each.
COMPUTE_KERNEL(held_registers, <<.reg .b32 %held<HELD>;>>, <<RANDOM_32(%held0)REPEAT(m4_decr(HELD), <<NEXT_HELD>>)m4_dnl
PLANT(32, %held0)LAYERS(<<
	.pragma "nounroll";
	bar.sync 0;REPEAT(m4_eval(HELD / 15), <<READ_GROUP>>)>>)>>)
