m4_include(`prelude.m4')MODULE(7.0, sm_80)
m4_include(<<datapath/moves.m4>>)m4_dnl
m4_divert(-1)
START_COPY(cache mode, words, nth, place in the buffer, bytes to read if not all)
m4_define(<<START_COPY>>, <<TABLE_INDEX(%index, %thread, $2, $3)
	mad.wide.u32 %address, %index, 4, %table;
	mad.lo.u32 %cell, %thread, m4_eval(4 * $2), %buffer;
	cp.async.$1.shared.global [%cell+$4], [%address], m4_eval(4 * $2)m4_ifelse($5, , , <<, $5>>);
	cp.async.commit_group;>>)

RECEIVE(words, nth, place, later copies that may still be under way): another thread's piece.
m4_define(<<RECEIVE>>, <<
	cp.async.wait_group $4;
	bar.sync 0;
	mad.lo.u32 %cell, %other, m4_eval(4 * $1), %buffer;
	ld.shared.VECTOR($1) REGISTERS($1, got), [%cell+$3];TABLE_INDEX(%index, %other, $1, $2)>>)
m4_define(<<FINISH_COPY>>, <<MOVE(<<RECEIVE($@)EXPECT_WORDS($1, %index, %table_key)>>)>>)

m4_define(<<EXPECT_PADDED>>, <<NTH_WORD($1, %wanted, %index, %table_key)
	setp.gt.u32 %was_read, %bytes, m4_eval(4 * $1);
	selp.b32 %wanted, %wanted, 0, %was_read;EXPECT(%got$1, %wanted)>>)
m4_define(<<BYTES_TO_READ>>, <<
	add.u32 %bytes, $1, %iteration;
	shl.b32 %bytes, %bytes, 2;
	and.b32 %bytes, %bytes, 12;>>)
m4_divert(0)m4_dnl

// async_copy: from the table to shared memory, in each size and cache mode, several groups at a
// time. The last copy reads up to 12 bytes, and fills the rest with zeros.
PATH_KERNEL(async_copy, <<.shared .align 16 .b8 buffer[8192];
	.reg .b32 %buffer, %cell, %bytes;
	.reg .pred %was_read;>>,
<<START_COPY(ca, 4, 0, 0)START_COPY(ca, 2, 1, 4096)START_COPY(ca, 1, 2, 6144)m4_dnl
FINISH_COPY(4, 0, 0, 2)FINISH_COPY(2, 1, 4096, 1)FINISH_COPY(1, 2, 6144, 0)
	bar.sync 0;START_COPY(cg, 4, 4, 0)BYTES_TO_READ(%thread)START_COPY(cg, 4, 5, 4096, %bytes)m4_dnl
FINISH_COPY(4, 4, 0, 1)MOVE(<<RECEIVE(4, 5, 4096, 0)BYTES_TO_READ(%other)REPEAT(4, <<EXPECT_PADDED>>)>>)
	bar.sync 0;>>, <<
	mov.u32 %buffer, buffer;>>)
