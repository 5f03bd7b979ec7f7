m4_include(`prelude.m4')MODULE(8.0, sm_90)
m4_include(<<datapath/transfers.m4>>)m4_dnl
m4_divert(-1)
RECEIVE(cell): waits for a load of the whole buffer, and reads 16 bytes of it.
m4_define(<<RECEIVE>>, <<AWAIT(cta)
	ld.shared.v4.b32 REGISTERS(4, got), [$1];>>)

m4_define(<<EXPECT_OR_ZERO>>, <<NTH_WORD($1, %wanted, %index, %table_key)
	selp.b32 %wanted, %wanted, 0, %is_inside;EXPECT(%got$1, %wanted)>>)

SEND(cell, instruction, what memory then holds of %held<n> and %wanted): fills the buffer with new
words, and moves them to the scratch memory. The thread checks those of %other, past its L1.
m4_define(<<EXPECT_HELD>>, <<NTH_WORD($1, %wanted, %index, %key)
	m4_ifelse($2, , <<mov.b32 %held$1, %wanted;>>, <<$2 %held$1, %held$1, %wanted;>>)EXPECT(%got$1, %held$1)>>)
m4_define(<<SEND>>, <<MOVE(<<NEW_WORDS
	shl.b32 %index, %thread, 2;MAKE(4, %index)
	bar.sync 0;
	st.shared.v4.b32 [$1], REGISTERS(4, sent);
	fence.proxy.async;
	bar.sync 0;
	@%issues $2;
	@%issues cp.async.bulk.commit_group;
	@%issues cp.async.bulk.wait_group 0;
	fence.proxy.async;
	bar.sync 0;
	mad.wide.u32 %address, %other, 16, %scratch;
	ld.relaxed.gpu.global.v4.b32 REGISTERS(4, got), [%address];
	shl.b32 %index, %other, 2;REPEAT(4, <<EXPECT_HELD>>, $3)>>)>>)
m4_divert(0)m4_dnl

// tma: 4 KiB at a time from the table to shared memory, and from there to the scratch memory. Every
// fourth box reaches past the table's edge, and so is partly zeros.
PATH_KERNEL(tma, <<.shared .align 1024 .b8 buffer[4096];
	TRANSFER_DECLARATIONS
	.reg .b32 %buffer, %plain_cell, %box_cell, %first, %x, %y, %scratch_row, %held<4>;
	.reg .b64 %table_map, %scratch_map;
	.reg .pred %is_inside;>>, <<
	shl.b32 %first, %iteration, 10;
	and.b32 %first, %first, %table_mask;
	mad.wide.u32 %address, %first, 4, %table;EXPECT_BYTES(4096)
	@%issues cp.async.bulk.shared::cluster.global.COUNTED [%buffer], [%address], 4096, [%barrier];
	mad.lo.u32 %cell, %other, 16, %buffer;
	mad.lo.u32 %index, %other, 4, %first;MOVE(<<RECEIVE(%cell)EXPECT_WORDS(4, %index, %table_key)>>)
	fence.proxy.async;
	bar.sync 0;
	shl.b32 %x, %iteration, 4;
	and.b32 %x, %x, 48;
	shl.b32 %y, %iteration, 9;
	and.b32 %y, %y, %table_mask;
	shr.u32 %y, %y, 11;
	shl.b32 %y, %y, 5;EXPECT_BYTES(4096)
	@%issues cp.async.bulk.tensor.2d.shared::cluster.global.tile.COUNTED
		[%buffer], [%table_map, {%x, %y}], [%barrier];IN_BOX(%cell, %buffer, %other)BOX_INDEX(%other, %x, %y)
	setp.lt.u32 %is_inside, %column, 64;MOVE(<<RECEIVE(%cell)REPEAT(4, <<EXPECT_OR_ZERO>>)>>)m4_dnl
SEND(%plain_cell, <<cp.async.bulk.global.shared::cta.bulk_group [%scratch], [%buffer], 4096>>)m4_dnl
SEND(%box_cell, <<cp.async.bulk.tensor.2d.global.shared::cta.tile.bulk_group
		[%scratch_map, {%zero, %scratch_row}], [%buffer]>>)m4_dnl
SEND(%box_cell, <<cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.tile.bulk_group
		[%scratch_map, {%zero, %scratch_row}], [%buffer]>>, add.u32)m4_dnl
SEND(%plain_cell, <<cp.reduce.async.bulk.global.shared::cta.bulk_group.xor.b32
		[%scratch], [%buffer], 4096>>, xor.b32)>>, <<OPEN_BARRIER(1)MAP(%table_map, 0)MAP(%scratch_map, 1)
	mov.u32 %buffer, buffer;
	mad.lo.u32 %plain_cell, %thread, 16, %buffer;IN_BOX(%box_cell, %buffer, %thread)
	shr.u32 %scratch_row, %scratch_bytes, 7;
	mul.lo.u32 %scratch_row, %scratch_row, %slot;
	bar.sync 0;>>)
