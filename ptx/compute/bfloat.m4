m4_include(`prelude.m4')MODULE(7.0, sm_80)
m4_include(<<compute/iterations.m4>>)m4_dnl

// bf16_mix: BF16, two to a register, and conversions to it from normal and subnormal numbers.
COMPUTE_KERNEL(bf16_mix, <<.reg .b32 %a, %b, %c, %single, %tiny;>>,
<<DRAW_MASKED(32, %a, 0)DRAW_MASKED(32, %b, 1)DRAW_MASKED(32, %c, 2)m4_dnl
DRAW(32, %single, 0x9fffffff, 0x40000000)DRAW(32, %tiny, 0x80ffffff, 0)
	fma.rn.bf16x2 %result32, %a, %b, %c;PLANT(32, %result32)STEP(32, %result32)m4_dnl
DO(32, cvt.rn.bf16x2.f32, %single, %tiny)DO(32, cvt.rn.bf16x2.f32, %tiny, %single)>>)
