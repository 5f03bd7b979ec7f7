m4_include(`prelude.m4')MODULE(8.1, sm_89)
m4_include(<<compute/iterations.m4>>)m4_dnl
m4_divert(-1)
THERE_AND_BACK(format): two numbers to FP8, as one step in both orders, and from there to FP16.
m4_define(<<THERE_AND_BACK>>, <<
	cvt.rn.satfinite.$1x2.f32 %lower, %large, %small;
	cvt.rn.satfinite.$1x2.f32 %upper, %small, %large;
	mov.b32 %result32, {%lower, %upper};PLANT(32, %result32)STEP(32, %result32)m4_dnl
DO(32, cvt.rn.f16x2.$1x2, %lower)>>)
m4_divert(0)m4_dnl

// fp8_mix: conversions to and from both FP8 formats. The operands reach from below the subnormal
// numbers of E4M3 to above the largest number of E5M2.
COMPUTE_KERNEL(fp8_mix, <<.reg .b32 %small, %large;
	.reg .b16 %lower, %upper;>>, <<DRAW(32, %small, 0x87ffffff, 0x38000000)m4_dnl
DRAW(32, %large, 0x87ffffff, 0x40000000)THERE_AND_BACK(e4m3)THERE_AND_BACK(e5m2)>>)
