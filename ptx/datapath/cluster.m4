m4_include(`prelude.m4')MODULE(8.1, sm_90)
m4_include(<<datapath/transfers.m4>>)m4_dnl
m4_divert(-1)
A thread has a cell of 16 bytes that a partner writes, and a pair of words that it writes itself and
a partner reads and updates. It checks those of %mate, another thread of its warp.

FIRST_WORD(rank, thread): the index of the words of a thread in that block.
m4_define(<<FIRST_WORD>>, <<
	mad.lo.u32 %index, $1, COMPUTE_THREADS, $2;
	shl.b32 %index, %index, 2;>>)

m4_define(<<CHECK_CELL>>, <<
	mad.lo.u32 %cell, %mate, 16, %cells;
	ld.shared.v4.b32 REGISTERS(4, got), [%cell];FIRST_WORD(%from, %mate)EXPECT_WORDS(4, %index, %key)>>)

m4_define(<<EXCHANGE_KERNEL>>, <<CLUSTER_KERNEL($1, $2, <<.shared .align 16 .b8 cells[4096];
	.shared .align 8 .b8 pairs[2048];
	.reg .b32 %cells, %pairs, %own_pair, %far_cell, %far_pair, %far_barrier, %mate, %pair_key, %sum;
	.reg .pred %signals;>>, <<
	and.b32 %mate, %iteration, 31;
	xor.b32 %mate, %mate, %thread;FIRST_WORD(%rank, %thread)MAKE(2, %index)
	st.shared.v2.b32 [%own_pair], REGISTERS(2, sent);
	mov.b32 %pair_key, %key;NEW_WORDS<<>>MAKE(4, %index)
	st.shared::cluster.v4.b32 [%far_cell], REGISTERS(4, sent);CLUSTER_SYNC<<>>MOVE(<<CHECK_CELL>>)
	mad.lo.u32 %cell, %mate, 8, %pairs;
	mapa.shared::cluster.u32 %cell, %cell, %from;MOVE(<<
	ld.shared::cluster.v2.b32 REGISTERS(2, got), [%cell];EXPECT_WORDS(2, %index, %pair_key)>>)MOVE(<<
	atom.relaxed.cluster.shared::cluster.add.u32 %got0, [%cell], %sent0;
	atom.relaxed.cluster.shared::cluster.exch.b32 %got1, [%cell], %sent1;EXPECT_WORDS(1, %index, %pair_key)
	add.u32 %wanted, %wanted, %sent0;EXPECT(%got1, %wanted)>>)CLUSTER_SYNC<<>>NEW_WORDS<<>>m4_dnl
FIRST_WORD(%rank, %thread)MAKE(4, %index)EXPECT_BYTES(5120)
	@!%is_late st.async.weak.shared::cluster.COUNTED.v4.b32 [%far_cell], REGISTERS(4, sent), [%far_barrier];
	@!%is_late red.async.relaxed.cluster.shared::cluster.COUNTED.add.u32
		[%far_pair+4], %sent0, [%far_barrier];
	and.b32 %cell, %thread, 31;
	setp.eq.and.u32 %signals, %cell, 0, !%is_late;
	@%signals mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%far_barrier];m4_dnl
MOVE(<<AWAIT(cluster)CHECK_CELL>>)MOVE(<<
	mad.lo.u32 %cell, %mate, 8, %pairs;
	ld.shared.b32 %got0, [%cell+4];NTH_WORD(0, %sum, %index, %key)m4_dnl
FIRST_WORD(%rank, %mate)NTH_WORD(1, %wanted, %index, %pair_key)
	add.u32 %wanted, %wanted, %sum;EXPECT(%got0, %wanted)>>)>>, m4_eval(1 + COMPUTE_THREADS / 32), <<
	mov.u32 %cells, cells;
	mov.u32 %pairs, pairs;
	mad.lo.u32 %cell, %thread, 16, %cells;
	mad.lo.u32 %own_pair, %thread, 8, %pairs;
	mapa.shared::cluster.u32 %far_cell, %cell, %to;
	mapa.shared::cluster.u32 %far_pair, %own_pair, %to;
	mapa.shared::cluster.u32 %far_barrier, %barrier, %to;>>)>>)
m4_divert(0)m4_dnl

// cluster: stores, loads and atomics in the other block's shared memory, then st.async and red.async.
EXCHANGE_KERNEL(cluster, 2)

// cluster_of_four: the same among four, which shows which end of a transfer is at fault.
EXCHANGE_KERNEL(cluster_of_four, 4)
