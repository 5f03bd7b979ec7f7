m4_include(`prelude.m4')MODULE(6.0, sm_50)
m4_include(<<datapath/moves.m4>>)m4_dnl
m4_divert(-1)
Each atomic returns what the one before it left, so a cell that one thread has to itself has a known
value at each step. %held is that value, by ordinary arithmetic.

UPDATE(operation, the same in registers if that is another instruction)
m4_define(<<NEXT_OPERAND>>, <<NEW_WORDS()WORD(%sent0, %thread, %key)>>)
m4_define(<<UPDATE>>, <<NEXT_OPERAND()
	atom.shared.$1 %got0, [%cell], %sent0;EXPECT(%got0, %held)
	m4_ifelse(<<$2>>, , <<$1 %held, %held, %sent0;>>, <<$2>>)>>)

COMPARE_AND_SWAP(bits that make the comparison fail)
m4_define(<<COMPARE_AND_SWAP>>, <<NEXT_OPERAND()
	xor.b32 %sent1, %held, $1;
	atom.shared.cas.b32 %got0, [%cell], %sent1, %sent0;EXPECT(%got0, %held)
	setp.eq.u32 %holds, %sent1, %held;
	selp.b32 %held, %sent0, %held, %holds;>>)

WIDE(operation, its operands before the new value, the same in registers)
m4_define(<<WIDE>>, <<NEW_WORDS()MAKE(2, %index)
	mov.b64 %wide, {%sent0, %sent1};
	atom.shared.$1 %wide_old, [%cell], $2%wide;
	mov.b64 {%got0, %got1}, %wide_old;
	mov.b64 {%got2, %got3}, %wide_held;EXPECT(%got0, %got2)EXPECT(%got1, %got3)
	$3;>>)

FLOAT_SUM(state space, address). The two floats have one sign and exponent, and even fractions, so their
sum is exact, and integers can compute it. The exponent is a normal number's, and so is the sum's.
m4_define(<<FLOAT_SUM>>, <<NEW_WORDS()MAKE(2, %index)
	and.b32 %held, %sent0, 0x7f7ffffe;
	max.u32 %held, %held, 0x01000000;
	min.u32 %held, %held, 0x7e7ffffe;
	lop3.b32 %sent0, %sent0, %held, 0x80000000, 0xe4;
	lop3.b32 %sent1, %sent1, %sent0, 0x007ffffe, 0xe4;
	atom.$1.exch.b32 %got0, [$2], %sent0;
	atom.$1.add.f32 %got0, [$2], %sent1;EXPECT(%got0, %sent0)
	shr.u32 %held, %sent0, 1;
	shr.u32 %sent1, %sent1, 1;
	add.u32 %held, %held, %sent1;
	add.u32 %held, %held, 0x00800000;
	atom.$1.exch.b32 %got0, [$2], %sent1;EXPECT(%got0, %held)>>)
m4_divert(0)m4_dnl

// shared_atomics: each atomic on a cell of the thread's own; sums of floats, there and in global
// memory; and a sum to which all threads add at once.
PATH_KERNEL(shared_atomics, <<.shared .align 8 .b64 cells[m4_incr(COMPUTE_THREADS)];
	.reg .b32 %cells, %cell, %held;
	.reg .b64 %wide, %wide_old, %wide_held;
	.reg .pred %holds;>>, <<
	mad.lo.u32 %cell, %other, 8, %cells;
	shl.b32 %index, %thread, 1;WORD(%held, %thread, %key)
	st.shared.b32 [%cell], %held;m4_dnl
MOVE(<<UPDATE(add.u32)UPDATE(and.b32)UPDATE(xor.b32)UPDATE(or.b32)UPDATE(min.s32)UPDATE(max.u32)m4_dnl
UPDATE(inc.u32, <<setp.ge.u32 %holds, %held, %sent0;
	add.u32 %held, %held, 1;
	selp.b32 %held, 0, %held, %holds;>>)UPDATE(dec.u32, <<sub.u32 %held, %held, 1;
	min.u32 %held, %held, %sent0;>>)UPDATE(exch.b32, <<mov.b32 %held, %sent0;>>)m4_dnl
COMPARE_AND_SWAP(%zero)COMPARE_AND_SWAP(%other)UPDATE(exch.b32, <<mov.b32 %held, %sent0;>>)>>)
	mov.b64 %wide_held, {%held, %key};
	st.shared.b64 [%cell], %wide_held;m4_dnl
MOVE(<<WIDE(add.u64, , <<add.u64 %wide_held, %wide_held, %wide>>)m4_dnl
WIDE(cas.b64, <<%wide_held, >>, <<mov.b64 %wide_held, %wide>>)WIDE(exch.b64, , <<mov.b64 %wide_held, %wide>>)m4_dnl
WIDE(exch.b64, , <<mov.b64 %wide_held, %wide>>)>>)MOVE(<<FLOAT_SUM(shared, %cell)>>)
	mad.wide.u32 %address, %thread, 4, %scratch;MOVE(<<FLOAT_SUM(global, %address)>>)
	membar.gl;
	setp.eq.u32 %holds, %thread, 0;
	@%holds st.shared.b32 [cells+m4_eval(8 * COMPUTE_THREADS)], %key;
	bar.sync 0;WORD(%sent0, %zero, %key)
	mul.lo.u32 %sent1, %sent0, %thread;
	mad.lo.u32 %cell, %zero, %thread, %cells;
	red.shared.add.u32 [%cell+m4_eval(8 * COMPUTE_THREADS)], %sent1;
	bar.sync 0;MOVE(<<
	ld.shared.b32 %got0, [cells+m4_eval(8 * COMPUTE_THREADS)];
	mad.lo.u32 %wanted, %sent0, m4_eval(COMPUTE_THREADS * m4_decr(COMPUTE_THREADS) / 2), %key;m4_dnl
EXPECT(%got0, %wanted)>>)
	bar.sync 0;>>, <<
	mov.u32 %cells, cells;>>)
