m4_include(<<datapath/moves.m4>>)m4_divert(-1)
What the kernels for TMA and clusters share: an mbarrier, one thread that starts copies, and each
warp's partners in a cluster.

m4_define(<<TRANSFER_DECLARATIONS>>, <<.shared .align 8 .b64 arrivals;
	.reg .b32 %barrier, %parity, %tries, %since, %waited, %warp, %cell, %row, %column;
	.reg .pred %is_leader, %issues, %has_arrived, %is_late;>>)

OPEN_BARRIER(arrivals in a phase). Nothing may use it before the block or the cluster has met.
m4_define(<<OPEN_BARRIER>>, <<
	shr.u32 %warp, %thread, 5;
	elect.sync _|%is_leader, ALL_LANES;
	setp.eq.and.u32 %is_leader, %warp, 0, %is_leader;
	mov.pred %issues, %is_leader;
	mov.pred %is_late, 0;
	mov.u32 %parity, 0;
	mov.u32 %barrier, arrivals;
	@%is_leader mbarrier.init.shared.b64 [%barrier], $1;
	fence.mbarrier_init.release.cluster;
	fence.proxy.async;>>)

m4_define(<<EXPECT_BYTES>>, <<
	@%issues mbarrier.arrive.expect_tx.shared.b64 _, [%barrier], $1;>>)

AWAIT(scope), within a MOVE. A thread gives up after half a second and 1024 tries, since time alone
also passes while another process has the GPU. All its later moves are then wrong, and it neither
waits nor starts a copy again.
m4_define(<<TRY_WAIT>>, <<
	mbarrier.try_wait.parity.acquire.$1.shared::cta.b64 %has_arrived, [%barrier], %parity;
	@%has_arrived bra waited;>>)
m4_define(<<AWAIT>>, <<
	{
	@%is_late bra waited;TRY_WAIT($1)
	mov.u32 %tries, 0;
	mov.u32 %since, %globaltimer_lo;
again:
	nanosleep.u32 32;TRY_WAIT($1)
	add.u32 %tries, %tries, 1;
	mov.u32 %waited, %globaltimer_lo;
	sub.u32 %waited, %waited, %since;
	setp.gt.u32 %is_late, %tries, 1024;
	setp.gt.and.u32 %is_late, %waited, 500000000, %is_late;
	@!%is_late bra again;
	mov.pred %issues, 0;
waited:
	}
	xor.b32 %parity, %parity, 1;
	@%is_late mov.b32 %wrong, 0xffffffff;>>)

IN_BOX(register, start, nth): where a box with rows of 128 bytes and that swizzle has its nth 16 bytes.
m4_define(<<IN_BOX>>, <<
	bfe.u32 %row, $3, 3, 3;
	xor.b32 %row, %row, $3;
	mad.lo.u32 $1, %row, 16, $2;>>)

The host describes the table as a matrix with rows of 64 words.
BOX_INDEX(nth, column, row): those 16 bytes of the box at that corner, as %index and %column.
m4_define(<<BOX_INDEX>>, <<
	and.b32 %column, $1, 7;
	mad.lo.u32 %column, %column, 4, $2;
	shr.u32 %row, $1, 3;
	add.u32 %row, %row, $3;
	mad.lo.u32 %index, %row, 64, %column;>>)

MAP(register, number): the generic address of a tensor map.
m4_define(<<MAP>>, <<
	mov.u64 $1, path;
	cvta.param.u64 $1, $1;
	add.u64 $1, $1, m4_eval(128 * $2);>>)

m4_define(<<COUNTED>>, <<mbarrier::complete_tx::bytes>>)
m4_define(<<CLUSTER_SYNC>>, <<
	barrier.cluster.arrive;
	barrier.cluster.wait;>>)

CLUSTER_KERNEL(name, blocks, declarations, iteration, arrivals, what comes before the loop). A warp
sends to the rank %to and checks only what comes from the rank %from, so that a wrong hash names two
blocks. source_of() in src/kernel/answers.c follows this. No block leaves while another may still use
its shared memory.
m4_define(<<CLUSTER_KERNEL>>, <<PATH_KERNEL($1, <<TRANSFER_DECLARATIONS
	.reg .b32 %rank, %to, %from;
	$3>>, <<$4<<>>CLUSTER_SYNC>>, <<OPEN_BARRIER($5)
	mov.u32 %rank, %cluster_ctarank;
	rem.u32 %from, %warp, m4_decr($2);
	add.u32 %from, %from, 1;
	add.u32 %to, %rank, %from;
	and.b32 %to, %to, m4_decr($2);
	sub.u32 %from, %rank, %from;
	and.b32 %from, %from, m4_decr($2);$6<<>>CLUSTER_SYNC>>, <<
.explicitcluster
.reqnctapercluster $2, 1, 1>>)>>)
m4_divert(0)m4_dnl
