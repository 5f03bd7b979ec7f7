m4_include(`prelude.m4')MODULE(6.0, sm_50)
m4_include(<<compute/iterations.m4>>)m4_dnl
m4_divert(-1)
FMA_KERNEL(name, bits, factors on each side, how often a layer adds each product): with two warps
for each scheduler, the branch costs about as much as 25 instructions, so a layer must be long.
m4_define(<<FMA_KERNEL>>, <<PRODUCT_KERNEL($1, $2, $3, $3, m4_eval($3 * $3),
<<REPEAT(m4_eval($3 * $3 * $4), <<MULTIPLY_ADD>>, $2, $3)>>)>>)
m4_define(<<MULTIPLY_ADD>>, <<
	fma.rn.f$2 %sum<<>>m4_eval($1 % ($3 * $3)), %a<<>>m4_eval($1 / $3 % $3), %b<<>>m4_eval($1 % $3), m4_dnl
%sum<<>>m4_eval($1 % ($3 * $3));>>)
m4_divert(0)m4_dnl

// fp32_fma, fp64_fma: every a times every b, as in the inner loop of a matrix product.
FMA_KERNEL(fp32_fma, 32, 8, 6)

FMA_KERNEL(fp64_fma, 64, 4, 12)
