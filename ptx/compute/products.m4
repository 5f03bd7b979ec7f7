m4_include(`prelude.m4')MODULE(6.0, sm_50)
m4_include(<<compute/iterations.m4>>)m4_dnl
m4_divert(-1)
FMA_KERNEL(name, bits, how many a, how many b, how often a layer adds each product): every a times
every b. src/reference/floats.c has the same three numbers.

The register file delivers only two operands in the time of one fma, so the third must be one that
the last instruction had too, and that the assembler marks for reuse. Within a row that is a. Each
row then starts with the b on which the last one ended.
m4_define(<<FMA_KERNEL>>, <<PRODUCT_KERNEL($1, $2, $3, $4, m4_eval($3 * $4),
<<REPEAT(m4_eval($3 * $4 * $5), <<NTH_PRODUCT>>, $2, $3, $4)>>)>>)
m4_define(<<NTH_PRODUCT>>, <<m4_define(<<ROW>>, m4_eval($1 / $4 % $3))m4_dnl
MULTIPLY_ADD($2, ROW, m4_eval(($1 + ROW * ($4 - 1)) % $4), $4)>>)
m4_define(<<MULTIPLY_ADD>>, <<
	fma.rn.f$1 %sum<<>>m4_eval($2 * $4 + $3), %a$2, %b$3, %sum<<>>m4_eval($2 * $4 + $3);>>)
m4_divert(0)m4_dnl

// fp32_fma: an outer product, as in the inner loop of a matrix product.
FMA_KERNEL(fp32_fma, 32, 8, 8, 6)

// fp64_fma: a single row, since with several the assembler reorders the products and adds moves.
FMA_KERNEL(fp64_fma, 64, 1, 16, 16)
