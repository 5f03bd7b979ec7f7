/* TMA in clusters, on a card of compute capability 9.0. */
#include <string.h>

#include "capture/sample.h"

/* Each block loads a row of the tensor, and stores that of the other block of its cluster. */
#define SWAP_ROWS(wait) \
	".version 8.0\n.target sm_90\n.address_size 64\n" \
	".visible .entry swap_rows(.param .align 64 .b8 map[128], .param .u64 out)\n{\n" \
	".shared .align 128 .b8 row[128]; .shared .align 8 .b64 arrivals;\n" \
	".reg .pred %p, %lead; .reg .b32 %t, %b, %r, %rank; .reg .b64 %map, %at;\n" \
	"mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x; setp.eq.u32 %lead, %t, 0;\n" \
	"@%lead mbarrier.init.shared.b64 [arrivals], 1; fence.proxy.async; bar.sync 0;\n" \
	"@%lead mbarrier.arrive.expect_tx.shared.b64 _, [arrivals], 128; cvta.param.u64 %map, " \
	"map;\n" \
	"@%lead cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes" \
	" [row], [%map, {0, %b}], [arrivals];\n" wait \
	"barrier.cluster.arrive; barrier.cluster.wait;\n" \
	"mov.u32 %rank, %cluster_ctarank; xor.b32 %rank, %rank, 1; mov.u32 %r, row;\n" \
	"mad.lo.u32 %r, %t, 4, %r; mapa.shared::cluster.u32 %r, %r, %rank;\n" \
	"ld.shared::cluster.b32 %r, [%r]; neg.s32 %r, %r; mad.lo.u32 %t, %b, 32, %t;\n" \
	"ld.param.u64 %at, [out]; mad.wide.u32 %at, %t, 4, %at; st.global.b32 [%at], %r;\n" \
	"barrier.cluster.arrive; barrier.cluster.wait;\nret;\n}\n"
#define WAIT "again: mbarrier.try_wait.parity.shared.b64 %p, [arrivals], 0; @!%p bra again;\n"

static void describe(struct cuda_tensor_map *map, cuda_address tensor)
{
	const uint64_t sizes[] = {THREADS, BLOCKS}, stride = THREADS * sizeof(uint32_t);
	const uint32_t box[] = {THREADS, 1}, steps[] = {1, 1};
	void *address;

	memcpy(&address, &tensor, sizeof(address));
	MUST(cuTensorMapEncodeTiled(map, TENSOR_U32, 2, address, sizes, &stride, box, steps,
				    TENSOR_INTERLEAVE_NONE, TENSOR_SWIZZLE_NONE,
				    TENSOR_PROMOTE_NONE, TENSOR_FILL_ZERO));
}

/* So many maps of another tensor are made in the same place, before the launch. */
static void swap_rows(struct sample *sample, const char *text, uint32_t later_maps)
{
	struct cuda_launch_attribute pairs = {LAUNCH_CLUSTER, {{2, 1, 1}}};
	const struct cuda_launch_config config = {{BLOCKS, 1, 1}, {THREADS, 1, 1}, 0,
						  NULL,		  &pairs,	   1};
	cuda_address out = sample_buffer(0);
	struct sample other = *sample;
	struct cuda_tensor_map made, used;

	describe(&made, sample_buffer(1000));
	used = made;
	for (uint32_t i = 0; i < later_maps; i++)
		describe(&made, out);
	MUST(cuModuleLoadData(&other.module, text));
	MUST(cuLaunchKernelEx(&config, sample_kernel(&other, "swap_rows"), (void *[]){&used, &out},
			      NULL));
	sample_print("rows", out);
}

static void tensor(struct sample *sample)
{
	swap_rows(sample, SWAP_ROWS(WAIT), 100);
}

static void old_tensor(struct sample *sample)
{
	swap_rows(sample, SWAP_ROWS(WAIT), 2000);
}

static void hasty_tensor(struct sample *sample)
{
	swap_rows(sample, SWAP_ROWS(""), 0);
}

const struct scenario tensor_scenarios[] = {
	{"tensor", tensor},
	{"old-tensor", old_tensor},
	{"hasty-tensor", hasty_tensor},
	{NULL},
};
