m4_include(`prelude.m4')MODULE(8.0, sm_90a)
m4_include(<<compute/matrix.m4>>)m4_dnl

m4_divert(-1)
WGMMA_KERNEL(name, k, types, last operands): each group of four warps multiplies two matrices a, of
64 rows, by two matrices b, of 128 columns, which are drawn once and lie in shared memory. There,
without a swizzle, 32 words are what a warp would hold in one register for mma. The words are steps
as they are drawn and again as they are read back, which tells a bad cell from a bad product.
m4_define(<<WGMMA_KERNEL>>, <<PRODUCT_KERNEL($1, 32, 8, 0, 64, <<
	wgmma.fence.sync.aligned;REPEAT(2, <<WGMMA>>, $2, $3, <<$4>>)
	wgmma.commit_group.sync.aligned;>>, <<
	wgmma.wait_group.sync.aligned 0;>>, <<
	.reg .b32 %cell;
	.reg .b64 %descriptor<2>;
	.reg .pred %adding;
	setp.ne.u32 %adding, %thread, COMPUTE_THREADS;
	mov.u32 %cell, matrices;
	shr.u32 %chosen, %cell, 4;
	cvt.u64.u32 %descriptor0, %chosen;
	// From one half of k to the other are 128 bytes, and 256 to the next eight columns.
	or.b64 %descriptor0, %descriptor0, 0x1000080000;
	add.u64 %descriptor1, %descriptor0, 256;
	mad.lo.u32 %cell, %thread, 4, %cell;START_ITERATION(-1)REPEAT(8, <<PUT_B>>)
	fence.proxy.async;
	bar.sync 0;REPEAT(8, <<READ_B>>)>>)>>)
m4_define(<<PUT_B>>, <<DRAW_MASKED(32, %b0, 1)
	st.shared.b32 [%cell+m4_eval(4 * COMPUTE_THREADS * $1)], %b0;>>)
m4_define(<<READ_B>>, <<DO(32, ld.volatile.shared.b32, [%cell+m4_eval(4 * COMPUTE_THREADS * $1)])>>)
m4_define(<<WGMMA>>, <<
	wgmma.mma_async.sync.aligned.m64n128k$2.$3 FRAGMENT(sum, 0, 64), m4_dnl
FRAGMENT(a, $1, 4), %descriptor$1, %adding$4;>>)
m4_divert(0)m4_dnl
.shared .align 128 .b8 matrices[8192];

// hopper_*: the tensor cores in each type. Only wgmma reaches their full rate, or FP8 at all.
WGMMA_KERNEL(hopper_fp16, 16, f32.f16.f16, <<, 1, 1, 0>>)

WGMMA_KERNEL(hopper_bf16, 16, f32.bf16.bf16, <<, 1, 1, 0>>)

WGMMA_KERNEL(hopper_tf32, 8, f32.tf32.tf32, <<, 1, 1>>)

WGMMA_KERNEL(hopper_int8, 32, s32.s8.s8, <<>>)

WGMMA_KERNEL(hopper_fp8, 32, f32.e4m3.e4m3, <<, 1, 1>>)

// hopper_fp64: Ampere's shape runs at half the rate here.
MMA_KERNEL(hopper_fp64, m16n8k8, f64.f64.f64.f64, 64, 4, 2, 4)
