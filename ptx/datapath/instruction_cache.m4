m4_include(`prelude.m4')MODULE(6.0, sm_50)
m4_include(<<datapath/moves.m4>>)m4_dnl
m4_divert(-1)
m4_define(<<STAGES>>, 32)
m4_define(<<ROUNDS>>, 16)

ROUND(number) changes one of four values by the next and a constant of its own, and undoes that if it
runs again. The high half of a product is about eight machine instructions, which keeps this text short.
m4_define(<<FACTOR>>, <<m4_eval(($1 * 0x3779b1 + $2) * 0x1d872b41 & 0x7fffffff, 16, 8)>>)
m4_define(<<ROUND>>, <<
	mul.hi.u64 %t, %v<<>>m4_eval(($1 + 1) % 4), 0x<<>>FACTOR($1, 0x2545f491)<<>>FACTOR($1, 0x4f6cdd1d);
	xor.b64 %v<<>>m4_eval($1 % 4), %v<<>>m4_eval($1 % 4), %t;>>)
m4_define(<<FORWARD>>, <<ROUND(m4_eval(ROUNDS * $2 + $1))>>)
m4_define(<<BACKWARD>>, <<ROUND(m4_eval(ROUNDS * $2 + ROUNDS - 1 - $1))>>)

A loop that runs once ends a basic block, and short blocks compile faster.
m4_define(<<STAGE>>, <<EACH(forward$1, %count, 0, 1, %zero, <<REPEAT(ROUNDS, <<FORWARD>>, $1)>>)m4_dnl
EACH(backward$1, %count, 0, 1, %zero, <<REPEAT(ROUNDS, <<BACKWARD>>, $1)>>)>>)
m4_define(<<START_VALUE>>, <<
	mad.lo.u32 %index, %thread, 8, m4_eval(2 * $1);MAKE(2, %index)
	mov.b64 %v$1, {%sent0, %sent1};>>)
m4_define(<<EXPECT_VALUE>>, <<
	mad.lo.u32 %index, %thread, 8, m4_eval(2 * $1);
	mov.b64 {%got0, %got1}, %v$1;EXPECT_WORDS(2, %index, %key)>>)
m4_divert(0)m4_dnl

// instruction_cache: more machine code than the instruction caches hold, with no loop in it. Each
// stage scrambles the values, and other instructions with the same constants restore them.
PATH_KERNEL(instruction_cache, <<.reg .b64 %v<4>, %t;
	.reg .b32 %count;>>,
<<REPEAT(4, <<START_VALUE>>)REPEAT(STAGES, <<STAGE>>)MOVE(<<REPEAT(4, <<EXPECT_VALUE>>)>>)>>)
