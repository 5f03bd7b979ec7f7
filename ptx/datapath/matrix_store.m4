m4_include(`prelude.m4')MODULE(7.8, sm_90)
m4_include(<<datapath/matrices.m4>>)m4_dnl
m4_divert(-1)
m4_define(<<STORE_GROUP>>, <<ROW_ADDRESS(m4_eval($1 * $2))
	stmatrix.sync.aligned.m8n8.x$2$3.shared.b16 [%cell], GROUP($1, $2, sent);>>)
m4_define(<<MAKE_FRAGMENT>>, <<FRAGMENT($1, %sent$1, $2)>>)
m4_define(<<STORE_MATRICES>>, <<NEW_WORDS()REPEAT(4, <<MAKE_FRAGMENT>>, $2)IN_GROUPS(<<STORE_GROUP>>, $1, $2)
	bar.sync 0;MOVE(<<OWN_ROW()
	ld.shared.v4.b32 REGISTERS(4, got), [%cell];EXPECT_WORDS(4, %index, %key)>>)
	bar.sync 0;>>)
m4_divert(0)m4_dnl

// matrix_store: stmatrix writes the rows, and ordinary loads read them.
MATRIX_MOVE_KERNEL(matrix_store, <<STORE_MATRICES>>)
