m4_include(`prelude.m4')MODULE(8.0, sm_90a)
m4_include(<<sink.m4>>)m4_dnl
m4_divert(-1)
m4_include(<<gemm/product.m4>>)

src/workload/gemm/launch.c must agree on the tile, the cluster and the size of shared memory.
CHOICE(<<TILE_ROWS>>, 128) 128 or 256
CHOICE(<<TILE_COLUMNS>>, 256) the same, but not both 256
CHOICE(<<STAGES>>, 4)
CHOICE(<<CLUSTER>>, 2) 1, 2 or 4 blocks, one below the other, which share their rows of B
CHOICE(<<BUFFERS>>, 2) 1, 2 or 4 for each warp, for 16 x 64 outputs on their way out
CHOICE(<<TURNS_BACK>>, 1) every other tile takes the depth backwards, and so starts with what L2 has
CHOICE(<<STORE_POLICY>>, evict_first) in L2, of the outputs

Shared memory has the stages, the buffers, and two barriers for each stage. A stage is 64 elements
of the depth, for the tile's rows of A and then of B. Each row is 128 bytes, with that swizzle.
m4_define(<<A_BYTES>>, m4_eval(128 * TILE_ROWS))
m4_define(<<STAGE_BYTES>>, m4_eval(A_BYTES + 128 * TILE_COLUMNS))
m4_define(<<BUFFER_BYTES>>, 2048)
m4_define(<<AT_BUFFERS>>, m4_eval(STAGES * STAGE_BYTES))
m4_define(<<AT_FULL>>, m4_eval(AT_BUFFERS + 8 * BUFFERS * BUFFER_BYTES))
m4_define(<<AT_EMPTY>>, m4_eval(AT_FULL + 8 * STAGES))

A consumer multiplies 64 of every 128 rows, which are a slab. A box is 64 columns of a slab.
m4_define(<<SLABS>>, m4_eval(TILE_ROWS / 128))
m4_define(<<SLAB_SUMS>>, m4_eval(TILE_COLUMNS / 2))
m4_define(<<SLAB_BOXES>>, m4_eval(TILE_COLUMNS / 64))
m4_define(<<SUMS>>, m4_eval(SLABS * SLAB_SUMS))

m4_define(<<IF_CLUSTER>>, <<m4_ifelse(CLUSTER, 1, <<$2>>, <<$1>>)>>)

A stage is full after the producer's arrival and its bytes, and empty after the arrival of each
consumer warp in the cluster.
m4_define(<<INIT_BARRIERS>>, <<
	mbarrier.init.shared.b64 [%base+m4_eval(AT_FULL + 8 * $1)], 1;
	mbarrier.init.shared.b64 [%base+m4_eval(AT_EMPTY + 8 * $1)], m4_eval(8 * CLUSTER);>>)

AWAIT(barriers): waits for the stage's barrier, and traps after about four seconds. It counts the
quarters of a second that it sees begin, so that a long turn of another process counts only once.
m4_define(<<AWAIT>>, <<
	{
	.reg .b64 %now, %before;
	.reg .b32 %quarters;
	.reg .pred %ready, %later;
	mad.lo.u32 %barrier, %stage, 8, %base;
	mbarrier.try_wait.parity.shared.b64 %ready, [%barrier+$1], %parity;
	@%ready bra awaited;
	mov.u32 %quarters, 0;
	mov.u64 %before, 0;
waiting:
	mbarrier.try_wait.parity.shared.b64 %ready, [%barrier+$1], %parity;
	@%ready bra awaited;
	mov.u64 %now, %globaltimer;
	shr.u64 %now, %now, 28;
	setp.ne.u64 %later, %now, %before;
	@%later add.u32 %quarters, %quarters, 1;
	mov.u64 %before, %now;
	setp.lt.u32 %later, %quarters, 16;
	@%later bra waiting;
	trap;
awaited:
	}>>)

m4_define(<<NEXT_STAGE>>, <<
	add.u32 %stage, %stage, 1;
	setp.eq.u32 %wraps, %stage, STAGES;
	selp.b32 %stage, 0, %stage, %wraps;
	@%wraps xor.b32 %parity, %parity, 1;>>)

m4_define(<<FIND_OWN_TILE>>, <<FIND_TILE(%tile, %tile_row, %tile_column, TILE_ROWS * CLUSTER)
	mad.lo.u32 %tile_row, %tile_row, CLUSTER, %rank;>>)

m4_define(<<NEXT_TILE>>, <<
	add.u32 %tile, %tile, %clusters;
	setp.lt.u32 %more, %tile, %tiles;
	@%more bra $1;>>)

LOAD_BOX(place, map, row, suffix, mask): as many rows as the map's box has, into the stage.
m4_define(<<LOAD_BOX>>, <<
	cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes$4 m4_dnl
[$1], [$2, {%k, $3}], [%barrier+AT_FULL]$5;>>)

MULTIPLY(quarter of the stage, whether the first adds to the sums)
m4_define(<<MULTIPLY>>, <<DESCRIBE(%b, %b_start, 32 * $1)m4_dnl
REPEAT(SLABS, <<MULTIPLY_SLAB>>, $1, m4_ifelse($1, 0, $2, 1))>>)
m4_define(<<MULTIPLY_SLAB>>, <<DESCRIBE(%a, %a_start, 32 * $2 + 128 * 128 * $1)
	wgmma.mma_async.sync.aligned.m64n<<>>TILE_COLUMNS<<>>k16.f32.bf16.bf16 m4_dnl
REGISTER_LIST(sum, SLAB_SUMS * $1, SLAB_SUMS), %a, %b, $3, 1, 1, 0, 0;>>)

DESCRIBE(descriptor, start, bytes from there). A descriptor counts in 16 bytes. Its high half says
that groups of eight rows lie 1024 bytes apart, with the swizzle of 128 bytes.
m4_define(<<DESCRIBE>>, <<
	mad.lo.u32 %spare, %stage, m4_eval(STAGE_BYTES / 16), $2;
	add.u32 %spare, %spare, m4_eval(($3) / 16);
	mov.b64 $1, {%spare, 0x40000040};>>)

MULTIPLY_STAGE(whether it adds to the sums)
m4_define(<<MULTIPLY_STAGE>>, <<AWAIT(AT_FULL)
	wgmma.fence.sync.aligned;REPEAT(4, <<MULTIPLY>>, $1)
	wgmma.commit_group.sync.aligned;>>)

RELEASE(groups that may still run): lane n tells block n that the warp has read the previous stage.
m4_define(<<RELEASE>>, <<
	wgmma.wait_group.sync.aligned $1;
	@%tells mbarrier.arrive.IF_CLUSTER(shared::cluster, shared).b64 _, [%previous+AT_EMPTY];
	add.u32 %done, %done, 1;>>)
m4_define(<<LEAVE_STAGE>>, <<
	mad.lo.u32 %previous, %stage, 8, %told_base;NEXT_STAGE()>>)

STORE_BOX(n): the warp's 16 rows of the nth box. Warps have buffers of their own, and so never wait
for one another.
m4_define(<<STORE_BOX>>, <<REPEAT(16, <<PACK_PAIR>>, $1)
	@%chosen cp.async.bulk.wait_group.read m4_decr(BUFFERS);
	bar.warp.sync ALL_LANES;REPEAT(4, <<PUT_SQUARE>>, m4_eval($1 % BUFFERS * BUFFER_BYTES))
	fence.proxy.async.shared::cta;
	bar.warp.sync ALL_LANES;
	mad.lo.u32 %column, %tile_column, TILE_COLUMNS, m4_eval($1 % SLAB_BOXES * 64);
	add.u32 %slab_row, %row, m4_eval($1 / SLAB_BOXES * 128);
	@%chosen cp.async.bulk.tensor.2d.global.shared::cta.bulk_group.L2::cache_hint m4_dnl
[%c_map, {%column, %slab_row}], [%buffers+m4_eval($1 % BUFFERS * BUFFER_BYTES)], %policy;
	@%chosen cp.async.bulk.commit_group;>>)
m4_define(<<PACK_PAIR>>, <<PACK(%pair$1, 32 * $2 + 2 * $1)>>)
m4_define(<<PUT_SQUARE>>, <<
	xor.b32 %spare, %lane_place, m4_eval(32 * $1);
	stmatrix.sync.aligned.m8n8.x4.shared.b16 [%spare+$2], REGISTER_LIST(pair, 4 * $1, 4);>>)
m4_divert(0)m4_dnl
.extern .shared .align 128 .b8 stages[];

// gemm_wgmma: a block stays on its multiprocessor, and makes one tile after another. The first two
// warpgroups are the consumers, which multiply. One thread of the third is the producer, which loads
// the stages. The maps are those of A, B and C.
.visible .entry gemm_wgmma(ARGUMENTS, .param .align 64 .b8 maps[384])
.maxntid 384, 1, 1
.minnctapersm 1<<>>IF_CLUSTER(<<
.explicitcluster
.reqnctapercluster CLUSTER, 1, 1>>)
{
	.reg .b32 %thread, %warp, %base, %spare, %rank, %clusters, %tiles, %tile, %tile_row, %tile_column;
	.reg .b32 %steps, %step, %stage, %parity, %barrier, %row;
	.reg .b64 %a_map;
	.reg .pred %chosen, %more, %wraps;

	mov.u32 %thread, %tid.x;
	shr.u32 %warp, %thread, 5;
	// After a shuffle the compiler knows that all lanes agree, and uses uniform registers.
	shfl.sync.idx.b32 %warp, %warp, 0, 31, ALL_LANES;
	// The swizzle repeats every 1024 bytes of the address.
	mov.u32 %base, stages;
	add.u32 %base, %base, 1023;
	and.b32 %base, %base, -1024;
	setp.eq.u32 %chosen, %thread, 0;
	@!%chosen bra initialised;REPEAT(STAGES, <<INIT_BARRIERS>>)
	fence.mbarrier_init.release.cluster;
	fence.proxy.async.shared::cta;
initialised:
	bar.warp.sync ALL_LANES;IF_CLUSTER(<<
	barrier.cluster.arrive.aligned;
	barrier.cluster.wait.aligned;>>, <<
	barrier.sync 0;>>)

	mov.u64 %a_map, maps;
	cvta.param.u64 %a_map, %a_map;
	mov.u32 %tile, %ctaid.x;
	and.b32 %rank, %tile, m4_decr(CLUSTER);
	shr.u32 %tile, %tile, LOG2(CLUSTER);
	mov.u32 %clusters, %nctaid.x;
	shr.u32 %clusters, %clusters, LOG2(CLUSTER);SIZE(%tiles, LOG_ROWS)SIZE(%spare, LOG_COLUMNS)
	add.u32 %spare, %spare, %tiles;
	shl.b32 %tiles, 1, %spare;
	shr.u32 %tiles, %tiles, LOG2(TILE_ROWS * TILE_COLUMNS * CLUSTER);SIZE(%spare, LOG_DEPTH)
	shl.b32 %steps, 1, %spare;
	shr.u32 %steps, %steps, 6;
	mov.u32 %stage, 0;
	setp.lt.u32 %more, %warp, 8;
	@%more bra.uni consumer;

	{
	.reg .b32 %k, %k_step, %place, %b_row;
	.reg .b64 %b_map;
	.reg .b16 %all_blocks;
	setmaxnreg.dec.sync.aligned.u32 40;
	setp.ne.u32 %more, %warp, 8;
	@%more bra.uni produced;
	elect.sync _|%chosen, ALL_LANES;
	@!%chosen bra produced;
	add.u64 %b_map, %a_map, 128;
	mov.b16 %all_blocks, m4_eval(2 ** CLUSTER - 1);
	// A new barrier counts as having ended a phase of parity 1, so the stages start as empty.
	mov.u32 %parity, 1;
	mov.u32 %k, 0;
	mov.u32 %k_step, 64;
load_tile:FIND_OWN_TILE()NOTE_MAKER(%tile_row, %tile_column)
	mul.lo.u32 %row, %tile_row, TILE_ROWS;
	mul.lo.u32 %b_row, %tile_column, TILE_COLUMNS;
	mad.lo.u32 %b_row, %rank, m4_eval(TILE_COLUMNS / CLUSTER), %b_row;
	mov.u32 %step, 0;
load_stage:
	.pragma "nounroll";AWAIT(AT_EMPTY)
	mbarrier.arrive.expect_tx.shared.b64 _, [%barrier+AT_FULL], STAGE_BYTES;
	mad.lo.u32 %place, %stage, STAGE_BYTES, %base;LOAD_BOX(%place, %a_map, %row)
	// Each block loads its share of B, for all.
	mad.lo.u32 %place, %rank, m4_eval(128 * TILE_COLUMNS / CLUSTER), %place;m4_dnl
IF_CLUSTER(<<LOAD_BOX(%place+A_BYTES, %b_map, %b_row, .multicast::cluster, <<, %all_blocks>>)>>,
<<LOAD_BOX(%place+A_BYTES, %b_map, %b_row)>>)NEXT_STAGE()
	add.u32 %k, %k, %k_step;
	add.u32 %step, %step, 1;
	setp.lt.u32 %more, %step, %steps;
	@%more bra load_stage;m4_ifelse(TURNS_BACK, 1, <<
	sub.u32 %k, %k, %k_step;
	sub.u32 %k_step, 0, %k_step;>>, <<
	mov.u32 %k, 0;>>)NEXT_TILE(load_tile)
	// No block may end while another can still arrive at its barriers. This wait also ends a
	// launch whose consumers never got their registers.
	mov.u32 %step, 0;
drain_stage:
	.pragma "nounroll";AWAIT(AT_EMPTY)NEXT_STAGE()
	add.u32 %step, %step, 1;
	setp.lt.u32 %more, %step, STAGES;
	@%more bra drain_stage;
produced:
	ret;
	}

consumer:
	{
	.reg .b32 %sum<SUMS>, %pair<16>, %lost, %lane, %a_start, %b_start, %told_base, %previous;
	.reg .b32 %buffers, %lane_place, %slab_row, %column, %done;
	.reg .b64 %a, %b, %c_map, %policy;
	.reg .pred %tells;
	setmaxnreg.inc.sync.aligned.u32 232;
	elect.sync _|%chosen, ALL_LANES;
	add.u64 %c_map, %a_map, 256;
	createpolicy.fractional.L2::STORE_POLICY.b64 %policy, 1.0;
	// In a cluster, the high bits of an address name the block, and a descriptor must not have them.
	bfe.u32 %b_start, %base, 4, 14;
	shr.u32 %spare, %warp, 2;
	mad.lo.u32 %a_start, %spare, m4_eval(64 * 128 / 16), %b_start;
	add.u32 %b_start, %b_start, m4_eval(A_BYTES / 16);
	and.b32 %lane, %thread, 31;
	setp.lt.u32 %tells, %lane, CLUSTER;IF_CLUSTER(<<
	and.b32 %spare, %lane, m4_decr(CLUSTER);
	mapa.shared::cluster.u32 %told_base, %base, %spare;>>, <<
	mov.u32 %told_base, %base;>>)
	mad.lo.u32 %buffers, %warp, m4_eval(BUFFERS * BUFFER_BYTES), %base;
	add.u32 %buffers, %buffers, AT_BUFFERS;
	// For stmatrix, lanes 0 to 15 name the rows of eight columns, and the others of the next eight.
	shr.u32 %lane_place, %lane, 4;
	and.b32 %spare, %lane, 7;
	xor.b32 %lane_place, %lane_place, %spare;
	and.b32 %spare, %lane, 15;
	mad.lo.u32 %lane_place, %spare, 8, %lane_place;
	mad.lo.u32 %lane_place, %lane_place, 16, %buffers;
	mov.u32 %parity, 0;
	mov.u32 %done, 0;REPEAT(SUMS, <<CLEAR_SUM>>)
make_tile:MULTIPLY_STAGE(0)LEAVE_STAGE()FIND_OWN_TILE()
	mul.lo.u32 %row, %tile_row, TILE_ROWS;
	mad.lo.u32 %row, %warp, 16, %row;
	mov.u32 %step, 1;
	// The depth has two stages or more.
add_stage:
	.pragma "nounroll";MULTIPLY_STAGE(1)RELEASE(1)LEAVE_STAGE()
	add.u32 %step, %step, 1;
	setp.lt.u32 %more, %step, %steps;
	@%more bra.uni add_stage;RELEASE(0)REPEAT(m4_eval(SLABS * SLAB_BOXES), <<STORE_BOX>>)NEXT_TILE(make_tile)
	@%chosen cp.async.bulk.wait_group 0;PROVE(%done)
	ret;
	}
}
