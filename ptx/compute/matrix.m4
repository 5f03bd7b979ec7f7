m4_include(<<compute/iterations.m4>>)m4_divert(-1)
FRAGMENT(registers, which, size): the list of one matrix's registers.
m4_define(<<FRAGMENT>>, <<{REPEAT($3, <<LIST_REGISTER>>, $1, m4_eval(($2) * $3))}>>)
m4_define(<<LIST_REGISTER>>, <<m4_ifelse($1, 0, <<>>, <<<<, >>>>)%$2<<>>m4_eval($3 + $1)>>)

MMA_KERNEL(name, shape, types, bits of a register, registers of one a, of one b and of one sum):
each warp multiplies each of two matrices a by each of two matrices b.
m4_define(<<MMA_KERNEL>>, <<PRODUCT_KERNEL($1, $4, m4_eval(2 * $5), m4_eval(2 * $6), m4_eval(4 * $7),
<<REPEAT(4, <<MMA>>, $2, $3, $5, $6, $7)>>)>>)
m4_define(<<MMA>>, <<
	mma.sync.aligned.$2.row.col.$3 FRAGMENT(sum, $1, $6), FRAGMENT(a, $1 / 2, $4), m4_dnl
FRAGMENT(b, $1 % 2, $5), FRAGMENT(sum, $1, $6);>>)
m4_divert(0)m4_dnl
