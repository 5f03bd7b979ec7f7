/* A cluster of two blocks around a few statements that use TMA or each other's shared memory. */
#ifndef TESTS_KERNEL_HOPPER_KERNEL_H
#define TESTS_KERNEL_HOPPER_KERNEL_H

/* The data is a tensor, then a tile for each block, and then a copy of the tensor map. */
enum {
	TENSOR_WORDS = 4096,
	TILE_WORDS = 512,
	TILE_0 = TENSOR_WORDS,
	TILE_1 = TILE_0 + TILE_WORDS,
	MAP_WORD = TILE_1 + TILE_WORDS,
	HOPPER_WORDS = MAP_WORD + 32,
	HOPPER_THREADS = 64,
	HOPPER_SHARED = 4 * TILE_WORDS + 1024 + 8,
};

/*
 * Each block loads its tile to %tile, and stores it again at the end. %own is a thread's 32 bytes
 * there, and %bar an mbarrier for one arrival. %far_tile, %far_own and %far_bar are the other
 * block's. %lead holds in each block's first thread, and %first only in that of rank 0.
 */
#define HOPPER_START \
	".version 8.6\n.target sm_90\n.address_size 64\n" \
	".extern .shared .align 16 .b8 room[];\n" \
	".entry test(.param .align 64 .b8 map[128], .param .u64 data)\n" \
	".explicitcluster .reqnctapercluster 2 {\n" \
	".reg .pred %p, %lead, %first; .reg .b16 %mask;" \
	".reg .b32 %r<8>, %t, %rank, %other, %tile, %own, %bar, %far_tile, %far_own, %far_bar;" \
	".reg .b64 %d<4>, %data, %map, %home, %policy;" \
	"ld.param.u64 %data, [data]; cvta.param.u64 %map, map; mov.b16 %mask, 3;" \
	"createpolicy.fractional.L2::evict_first.b64 %policy;" \
	"mov.u32 %t, %tid.x; mov.u32 %rank, %cluster_ctarank; xor.b32 %other, %rank, 1;" \
	"setp.eq.u32 %lead, %t, 0; setp.eq.and.u32 %first, %rank, 0, %lead;" \
	"mov.u32 %tile, room; add.u32 %tile, %tile, 1023; and.b32 %tile, %tile, ~1023;" \
	"mad.lo.u32 %own, %t, 32, %tile; add.u32 %bar, %tile, 2048;" \
	"mapa.shared::cluster.u32 %far_tile, %tile, %other;" \
	"mapa.shared::cluster.u32 %far_own, %own, %other;" \
	"mapa.shared::cluster.u32 %far_bar, %bar, %other;" \
	"mad.lo.u32 %r0, %rank, 64, %t; mad.wide.u32 %home, %r0, 32, %data;" \
	"ld.global.v2.b64 {%d0, %d1}, [%home+16384]; st.shared.v2.b64 [%own], {%d0, %d1};" \
	"ld.global.v2.b64 {%d0, %d1}, [%home+16400]; st.shared.v2.b64 [%own+16], {%d0, %d1};" \
	"@%lead mbarrier.init.shared.b64 [%bar], 1; fence.mbarrier_init.release.cluster;" \
	"fence.proxy.async;" CLUSTER_SYNC "\n"
#define HOPPER_END \
	"\n" CLUSTER_SYNC \
	"ld.shared.v2.b64 {%d0, %d1}, [%own]; st.global.v2.b64 [%home+16384], {%d0, %d1};" \
	"ld.shared.v2.b64 {%d0, %d1}, [%own+16]; st.global.v2.b64 [%home+16400], {%d0, %d1};\n}\n"

#define CLUSTER_SYNC "barrier.cluster.arrive.aligned; barrier.cluster.wait.aligned;"
#define EXPECT(bytes) "@%lead mbarrier.arrive.expect_tx.shared.b64 _, [%bar], " #bytes ";"
/* It gives up after a second, so that a misreading cannot hang a card. */
#define WAIT(parity) \
	"{ .reg .b64 %end, %now; mov.u64 %end, %globaltimer; add.u64 %end, %end, 1000000000;" \
	"again: mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 %p, [%bar], " #parity ";" \
	"@%p bra done; mov.u64 %now, %globaltimer; setp.lt.u64 %p, %now, %end; @%p bra again; " \
	"done: }"
#define FINISH "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"
#define COUNTED ".mbarrier::complete_tx::bytes"
#define BULK_LOAD(bytes) \
	"@%lead cp.async.bulk.shared::cluster.global" COUNTED " [%tile], [%data+64], " #bytes \
	", [%bar];"
#define BULK_STORE \
	"@%first cp.async.bulk.global.shared::cta.bulk_group [%data+32], [%tile+16], 256;"

#endif
