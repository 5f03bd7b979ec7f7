/* Addresses in other blocks of a cluster, its barrier, and the fences that go with them and TMA. */
#include "interpreter/execute/access.h"
#include "interpreter/instructions/forms.h"

static void map_address(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	const uint64_t *addresses = warp_read(warp, in->inputs[0]);
	const uint64_t *ranks = warp_read(warp, in->inputs[1]);
	const uint64_t window = in->modifiers & ANY_SHARED
					? 0
					: address_to_generic(warp->block->launch, MOD(SHARED), 0);
	uint64_t result[LANES];

	for (size_t lane = 0; lane < LANES; lane++)
		result[lane] = window + address_in_rank(warp->block, addresses[lane], ranks[lane]);
	warp_write(warp, in, 0, result, lanes);
}

static void find_rank(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	const uint64_t *addresses = warp_read(warp, in->inputs[0]);
	uint64_t result[LANES];

	for (size_t lane = 0; lane < LANES; lane++)
		result[lane] = rank_of_address(warp->block, addresses[lane]);
	warp_write(warp, in, 0, result, lanes);
}

/* clang-format off */
#define HOPPER .since = {90, 78}
#define IGNORED(name, types, operands, ...) {name, types, operands, .execute = do_nothing, __VA_ARGS__}
#define REGISTERS(name) \
	IGNORED(name, U32, "u", .needs = MOD(SYNC) | MOD(ALIGNED), .effect = EFFECT_ALIGNED, \
		.since = {90, 80, true})

const struct ptx_form cluster_forms[] = {
	{"barrier.cluster.arrive", UNTYPED, "", .allows = MOD(RELEASE) | MOD(RELAXED) | MOD(ALIGNED),
	 .effect = EFFECT_BARRIER, HOPPER},
	{"barrier.cluster.wait", UNTYPED, "", .allows = MOD(ACQUIRE) | MOD(ALIGNED),
	 .effect = EFFECT_BARRIER, HOPPER},
	IGNORED("fence.mbarrier_init", UNTYPED, "", .needs = MOD(RELEASE) | MOD(CLUSTER), .since = {90, 80}),
	IGNORED("fence.proxy.tensormap::generic", UNTYPED, "", .needs = MOD(RELEASE), .one_of = SCOPES,
		.since = {90, 83}),
	IGNORED("fence.proxy.tensormap::generic", UNTYPED, "ai", .needs = MOD(ACQUIRE), .one_of = SCOPES,
		.since = {90, 83}),
	IGNORED("cp.async.bulk.commit_group", UNTYPED, "", .effect = EFFECT_BULK_GROUP, .since = {90, 80}),
	IGNORED("cp.async.bulk.wait_group", UNTYPED, "i", .effect = EFFECT_BULK_GROUP, .since = {90, 80}),
	IGNORED("cp.async.bulk.wait_group.read", UNTYPED, "i", .effect = EFFECT_BULK_GROUP,
		.since = {90, 80}),
	REGISTERS("setmaxnreg.inc"),
	REGISTERS("setmaxnreg.dec"),
	{NULL},
};

const struct ptx_form cluster_memory_forms[] = {
	{"mapa", U32 | U64, "dmu", .execute = map_address, .allows = MOD(CLUSTER_SHARED), HOPPER},
	{"getctarank", U32 | U64, "nm", .execute = find_rank, .allows = MOD(CLUSTER_SHARED), HOPPER},
	{NULL},
};
/* clang-format on */
