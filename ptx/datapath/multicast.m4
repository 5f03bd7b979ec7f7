m4_include(`prelude.m4')MODULE(8.0, sm_90a)
m4_include(<<datapath/transfers.m4>>)m4_dnl
m4_divert(-1)
PIECE_ROW(rank): the first row of the table in that block's piece, as %y. Pieces lie 8 rows apart.
m4_define(<<PIECE_ROW>>, <<
	mad.lo.u32 %y, %iteration, 4, $1;
	shl.b32 %y, %y, 9;
	and.b32 %y, %y, %table_mask;
	shr.u32 %y, %y, 6;>>)

CHECK_HALF(which, whether it is a box): each warp checks all of a piece.
m4_define(<<CHECK_HALF>>, <<
	add.u32 %part, %lane, m4_eval(32 * $1);m4_ifelse($2, box,
<<IN_BOX(%cell, %piece, %part)BOX_INDEX(%part, %x, %y)>>, <<
	mad.lo.u32 %cell, %part, 16, %piece;
	shl.b32 %index, %y, 6;
	mad.lo.u32 %index, %part, 4, %index;>>)
	ld.shared.v4.b32 REGISTERS(4, got), [%cell];EXPECT_WORDS(4, %index, %table_key)>>)
m4_define(<<CHECK_PIECE>>, <<PIECE_ROW($1)
	mad.lo.u32 %piece, $1, 1024, %buffer;REPEAT(2, <<CHECK_HALF>>, $2)>>)

SHARE(blocks, box or range, instruction): each block sends a piece of 1 KiB to all, itself too.
m4_define(<<SHARE>>, <<PIECE_ROW(%rank)
	mad.wide.u32 %address, %y, 256, %table;EXPECT_BYTES(m4_eval(1024 * $1))
	@%issues $3, [%barrier], %everyone;MOVE(<<AWAIT(cluster)CHECK_PIECE(%from, $2)CHECK_PIECE(%rank, $2)>>)
	fence.proxy.async;>>)

m4_define(<<MULTICAST_KERNEL>>, <<CLUSTER_KERNEL($1, $2, <<.shared .align 1024 .b8 buffer[m4_eval(1024 * $2)];
	.reg .b32 %buffer, %own_piece, %piece, %lane, %part, %x, %y;
	.reg .b64 %table_map;
	.reg .b16 %everyone;>>, <<
	shl.b32 %x, %iteration, 5;
	and.b32 %x, %x, 32;SHARE($2, range, <<cp.async.bulk.shared::cluster.global.COUNTED.multicast::cluster
		[%own_piece], [%address], 1024>>)CLUSTER_SYNC<<>>m4_dnl
SHARE($2, box, <<cp.async.bulk.tensor.2d.shared::cluster.global.tile.COUNTED.multicast::cluster
		[%own_piece], [%table_map, {%x, %y}]>>)>>, 1, <<MAP(%table_map, 0)
	mov.b16 %everyone, m4_eval(2 ** $2 - 1);
	and.b32 %lane, %thread, 31;
	mov.u32 %buffer, buffer;
	mad.lo.u32 %own_piece, %rank, 1024, %buffer;>>)>>)
m4_divert(0)m4_dnl

// multicast: from the table to the shared memory of both blocks of a cluster.
MULTICAST_KERNEL(multicast, 2)

// multicast_of_four: the same among four, which shows whether a sender or a receiver is at fault.
MULTICAST_KERNEL(multicast_of_four, 4)
