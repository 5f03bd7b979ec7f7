#include "interpreter/checks/races/waits.h"

#include <string.h>

#include "interpreter/execute/warp.h"

/* Observers see an access before it happens, so the end of a phase shows only afterwards. */
struct barrier_phases *waits_phases(struct block_waits *waits, const struct ptx_block *block,
				    uint64_t offset)
{
	struct barrier_phases *phases = sparse_item(&waits->barriers, offset / sizeof(uint64_t));
	const uint32_t parity = ptx_barrier_parity(block, offset);

	if (parity != phases->parity)
		phases->completed = phases->changed;
	phases->parity = parity;
	return phases;
}

void waits_use_barrier(struct block_waits *waits, const struct ptx_access *access, uint32_t now)
{
	EACH_LANE(lane, access->lanes)
	{
		struct barrier_phases *phases =
			waits_phases(waits, access->block, access->addresses[lane]);

		if (access->kind == PTX_LOAD)
			waits->tested[lane] = phases;
		else
			phases->changed = now;
	}
}

/* One warp's wait speaks for its warpgroup: see warpgroup_lags() in execute/warp.c. */
static void wait_for_products(struct block_waits *waits, const struct ptx_warp *warp,
			      uint64_t pending, uint32_t now)
{
	EACH_LANE(index, warpgroup_of(warp))
	{
		const uint64_t ahead = warp->block->warps[index].wgmma_groups + pending;

		groups_wait(&waits->products[index], ahead - smaller(ahead, warp->wgmma_groups),
			    now);
	}
}

void waits_follow(struct block_waits *waits, const struct ptx_warp *warp,
		  const struct ptx_instruction *in, uint32_t lanes, uint32_t *time)
{
	if (is_proxy_fence(in)) {
		waits->proxy_fence = *time;
	} else if (tests_mbarrier(in)) {
		EACH_LANE(lane, lanes & true_lanes(warp_read(warp, in->outputs[0])))
		{
			if (waits->tested[lane])
				waits->tested[lane]->awaited = waits->tested[lane]->completed;
		}
		memset(waits->tested, 0, sizeof(waits->tested));
	} else if (in->form->effect == EFFECT_ALIGNED && lanes & 1) {
		if (in->modifiers & MOD(COMMIT))
			groups_commit(&waits->products[warp->index], *time);
		if (in->modifiers & MOD(WAIT))
			wait_for_products(waits, warp, *warp_read(warp, in->inputs[0]), ++*time);
	}
}
