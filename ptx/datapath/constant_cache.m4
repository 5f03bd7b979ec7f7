m4_include(`prelude.m4')MODULE(6.0, sm_50)
m4_include(<<datapath/moves.m4>>)m4_dnl
m4_divert(-1)
m4_define(<<BANK_WORDS>>, 16384)
m4_define(<<UNIFORM_WORDS>>, 64)

m4_define(<<READ_BANK>>, <<
	mad.wide.u32 %address, %index, 4, %bank;
	ld.const.VECTOR($1) REGISTERS($1, got), [%address];EXPECT_WORDS($1, %index, %table_key)>>)

A word at a fixed address becomes an operand of the instruction that checks it.
m4_define(<<READ_FIXED>>, <<
	ld.const.b32 %got0, [bank+m4_eval(4 * 1057 * $1)];EXPECT_WORDS(1, m4_eval(1057 * $1), %table_key)>>)
m4_divert(0)m4_dnl

// The host fills it with the table's words. It is all the constant memory that a module can have.
.visible .const .align 16 .b32 bank[BANK_WORDS];

// constant_cache: all of the bank, with another address in each lane; a part of it with one address
// for the whole block, which walks through the bank; and words at fixed addresses.
PATH_KERNEL(constant_cache, <<.reg .b32 %first, %count;
	.reg .b64 %bank;>>, <<
	shl.b32 %first, %other, 1;m4_dnl
MOVE(<<EACH(indexed, %index, %first, m4_eval(2 * COMPUTE_THREADS), BANK_WORDS, <<READ_BANK(2)>>)>>,
m4_eval(BANK_WORDS / 2 / COMPUTE_THREADS))m4_dnl
MOVE(<<EACH(uniform, %count, 0, 2, UNIFORM_WORDS, <<
	mad.lo.u32 %index, %iteration, UNIFORM_WORDS, %count;
	and.b32 %index, %index, m4_decr(BANK_WORDS);READ_BANK(2)>>)>>, m4_eval(UNIFORM_WORDS / 2))m4_dnl
MOVE(<<REPEAT(16, <<READ_FIXED>>)>>)>>, <<
	mov.u64 %bank, bank;>>)
