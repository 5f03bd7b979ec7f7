m4_include(`prelude.m4')MODULE(6.0, sm_53)
m4_include(<<compute/iterations.m4>>)m4_dnl

// fp16_mix: half precision, two to a register, on normal and on subnormal numbers.
COMPUTE_KERNEL(fp16_mix, <<.reg .b32 %a, %b, %c, %tiny, %near_one, %single;
	.reg .b16 %lower, %upper;>>, <<DRAW_MASKED(32, %a, 0)DRAW_MASKED(32, %b, 1)DRAW_MASKED(32, %c, 2)m4_dnl
DRAW(32, %tiny, 0x83ff83ff, 0x00010001)DRAW(32, %near_one, 0x87ff87ff, 0x38003800)m4_dnl
DRAW(32, %single, 0x87ffffff, 0x38000000)
	fma.rn.f16x2 %result32, %a, %b, %c;PLANT(32, %result32)STEP(32, %result32)m4_dnl
DO(32, mul.rn.f16x2, %a, %b)DO(32, add.rn.f16x2, %result32, %c)DO(32, sub.rn.f16x2, %a, %near_one)m4_dnl
DO(32, fma.rn.f16x2, %tiny, %near_one, %tiny)DO(32, mul.rn.f16x2, %tiny, %near_one)
	mov.b32 {%lower, %upper}, %a;DO(32, cvt.f32.f16, %upper)
	cvt.rn.f16.f32 %lower, %single;
	mov.b32 %result32, {%lower, %upper};STEP(32, %result32)>>)
