m4_include(`prelude.m4')MODULE(6.5, sm_75)
m4_include(<<datapath/matrices.m4>>)m4_dnl
m4_divert(-1)
m4_define(<<LOAD_GROUP>>, <<ROW_ADDRESS(m4_eval($1 * $2))
	ldmatrix.sync.aligned.m8n8.x$2$3.shared.b16 GROUP($1, $2, got), [%cell];>>)
m4_define(<<EXPECT_FRAGMENT>>, <<FRAGMENT($1, %wanted, $2)EXPECT(%got$1, %wanted)>>)
m4_define(<<LOAD_MATRICES>>, <<NEW_WORDS()OWN_ROW()MAKE(4, %index)
	st.shared.v4.b32 [%cell], REGISTERS(4, sent);
	bar.sync 0;MOVE(<<IN_GROUPS(<<LOAD_GROUP>>, $1, $2)REPEAT(4, <<EXPECT_FRAGMENT>>, $2)>>)
	bar.sync 0;>>)
m4_divert(0)m4_dnl

// matrix_load: ordinary stores write the rows, and ldmatrix reads them.
MATRIX_MOVE_KERNEL(matrix_load, <<LOAD_MATRICES>>)
