m4_include(`prelude.m4')MODULE(6.0, sm_50)
m4_include(<<datapath/moves.m4>>)m4_dnl
m4_divert(-1)
The compiler keeps a local array in registers, and gives a generic access its state space, wherever it
can tell the address. So every address here depends on the thread or the iteration.

m4_define(<<FRAME_WORDS>>, 8)

IN_FRAME(nth, words, a number to start from): the place and the index of a piece of the frame.
m4_define(<<IN_FRAME>>, <<
	add.u32 %piece, $3, $1;
	mul.lo.u32 %piece, %piece, $2;
	and.b32 %piece, %piece, m4_decr(FRAME_WORDS);
	mad.wide.u32 %address, %piece, 4, %frame;
	mad.lo.u32 %index, %thread, FRAME_WORDS, %piece;>>)
m4_define(<<STORE_PIECE>>, <<IN_FRAME($1, $2, %iteration)MAKE($2, %index)
	st.local.VECTOR($2) [%address], REGISTERS($2, sent);>>)
m4_define(<<LOAD_PIECE>>, <<IN_FRAME($1, $2, %other)
	ld.local.VECTOR($2) REGISTERS($2, got), [%address];EXPECT_WORDS($2, %index, %key)>>)

THROUGH_FRAME(words in a store, words in a load)
m4_define(<<THROUGH_FRAME>>, <<NEW_WORDS()REPEAT(m4_eval(FRAME_WORDS / $1), <<STORE_PIECE>>, $1)m4_dnl
MOVE(<<REPEAT(m4_eval(FRAME_WORDS / $2), <<LOAD_PIECE>>, $2)>>)>>)

A thread has a word in each of three spaces, numbered from 0. IN_ANY_SPACE(nth) takes them in an order
that differs between the lanes of a warp, and IN_SPACE(number) by name.
m4_define(<<IN_ANY_SPACE>>, <<
	add.u32 %piece, %other, $1;
	rem.u32 %piece, %piece, 3;
	setp.eq.u32 %is_local, %piece, 0;
	setp.eq.u32 %is_shared, %piece, 1;
	selp.b64 %address, %generic_shared, %generic_global, %is_shared;
	selp.b64 %address, %generic_local, %address, %is_local;
	mad.lo.u32 %index, %thread, 3, %piece;>>)
m4_define(<<IN_SPACE>>, <<
	mad.lo.u32 %index, %thread, 3, $1;>>)
m4_define(<<STORE_GENERIC>>, <<IN_ANY_SPACE($1)MAKE(1, %index)
	st.b32 [%address], %sent0;>>)
m4_define(<<LOAD_GENERIC>>, <<IN_ANY_SPACE($1)
	ld.b32 %got0, [%address];EXPECT_WORDS(1, %index, %key)>>)
m4_define(<<STORE_NAMED>>, <<IN_SPACE($1)MAKE(1, %index)
	st.$2.b32 [%own_$2], %sent0;>>)
m4_define(<<LOAD_NAMED>>, <<IN_SPACE($1)
	ld.$2.b32 %got0, [%own_$2];EXPECT_WORDS(1, %index, %key)>>)
m4_define(<<EACH_SPACE>>, <<$1(0, local)$1(1, shared)$1(2, global)>>)
m4_divert(0)m4_dnl

// local_memory: a thread's frame, by stores and loads of each width; then generic stores, and
// generic loads, whose lanes go to local, shared and global memory at once.
PATH_KERNEL(local_memory, <<.local .align 16 .b32 frame[FRAME_WORDS];
	.shared .align 4 .b32 cells[COMPUTE_THREADS];
	.reg .b32 %piece;
	.reg .b64 %frame, %own_local, %own_shared, %own_global;
	.reg .b64 %generic_local, %generic_shared, %generic_global;
	.reg .pred %is_local, %is_shared;>>, <<THROUGH_FRAME(4, 1)THROUGH_FRAME(1, 2)THROUGH_FRAME(2, 4)m4_dnl
NEW_WORDS()REPEAT(3, <<STORE_GENERIC>>)MOVE(<<EACH_SPACE(<<LOAD_NAMED>>)>>)m4_dnl
NEW_WORDS()EACH_SPACE(<<STORE_NAMED>>)MOVE(<<REPEAT(3, <<LOAD_GENERIC>>)>>)>>, <<
	mov.u64 %frame, frame;
	mad.wide.u32 %own_local, %zero, 4, %frame;
	mov.u64 %own_shared, cells;
	mad.wide.u32 %own_shared, %thread, 4, %own_shared;
	mad.wide.u32 %own_global, %thread, 4, %scratch;
	cvta.local.u64 %generic_local, %own_local;
	cvta.shared.u64 %generic_shared, %own_shared;
	cvta.global.u64 %generic_global, %own_global;>>)
