#include "interpreter/checks/races/order.h"

#include <string.h>

#include "interpreter/numbers.h"

static void merge_times(uint32_t *restrict into, const uint32_t *restrict from)
{
	for (size_t i = 0; i < LANES; i++)
		into[i] = GREATER(into[i], from[i]);
}

static void merge_flags(struct thread_order *into, const struct thread_order *from)
{
	into->block = GREATER(into->block, from->block);
	into->grid = GREATER(into->grid, from->grid);
}

static void join_lanes(struct thread_order threads[LANES], uint32_t lanes, uint32_t now)
{
	struct thread_order all = {0};

	EACH_LANE(lane, lanes)
	{
		merge_times(all.lanes, threads[lane].lanes);
		merge_flags(&all, &threads[lane]);
		all.lanes[lane] = now;
	}
	EACH_LANE(lane, lanes)
	{
		merge_times(threads[lane].lanes, all.lanes);
		merge_flags(&threads[lane], &all);
	}
}

/* Only bar.warp.sync promises an order, but on a card every meeting of lanes gives one. */
void order_meet(struct block_order *order, const struct ptx_warp *warp,
		const struct ptx_meeting *meeting, uint32_t now)
{
	for (uint32_t left = meeting->lanes; left;) {
		const uint32_t lane = (uint32_t)__builtin_ctz(left);
		const uint32_t lanes = meeting->members[lane] | UINT32_C(1) << lane;

		if (lanes == warp->alive)
			order->warps[warp->index][warp->index] = now;
		if (lanes != warp->alive || order->has_flags)
			join_lanes(&order->threads[(size_t)warp->index * LANES], lanes, now);
		left &= ~lanes;
	}
}

/* A warp that has exited counts as having arrived. */
void order_release(struct block_order *order, const struct ptx_block *block,
		   const struct ptx_release *release, uint32_t now)
{
	const uint32_t exited = (uint32_t)low_bits(block->warp_count) & ~block->live_warps;
	const uint32_t flagged = order->has_flags ? block->warp_count * LANES : 0;
	uint32_t known[PTX_MAX_WARPS] = {0};
	struct thread_order flags = {0};

	EACH_LANE(warp, release->arrived | exited)
	{
		merge_times(known, order->warps[warp]);
		known[warp] = now;
	}
	EACH_LANE(warp, release->waiting)
	{
		merge_times(order->warps[warp], known);
	}
	for (uint32_t thread = 0; thread < flagged; thread++)
		if ((release->arrived | exited) >> thread / LANES & 1)
			merge_flags(&flags, &order->threads[thread]);
	for (uint32_t thread = 0; thread < flagged; thread++)
		if (release->waiting >> thread / LANES & 1)
			merge_flags(&order->threads[thread], &flags);
}

void order_acquire(struct block_order *order, uint32_t thread, enum ptx_space space, uint32_t time)
{
	const struct thread_order flag = {.block = time,
					  .grid = space == PTX_GLOBAL ? time : order->grid};

	merge_flags(&order->threads[thread], &flag);
	order->grid = GREATER(order->grid, flag.grid);
	order->has_flags = true;
}

void groups_commit(struct copy_groups *groups, uint32_t now)
{
	memmove(groups->committed + 1, groups->committed, (COPY_GROUPS - 1) * sizeof(now));
	memmove(groups->awaited + 1, groups->awaited, (COPY_GROUPS - 1) * sizeof(now));
	groups->committed[0] = now;
	groups->awaited[0] = NEVER;
}

void groups_wait(struct copy_groups *groups, uint64_t pending, uint32_t now)
{
	pending = smaller(pending, COPY_GROUPS - 1);
	groups->done = GREATER(groups->done, groups->committed[pending]);
	for (uint64_t i = pending; i < COPY_GROUPS; i++)
		groups->awaited[i] = LESSER(groups->awaited[i], now);
}

uint32_t groups_end_of(const struct copy_groups *groups, uint32_t time)
{
	if (time > groups->done)
		return NEVER;
	for (size_t i = 0; i + 1 < COPY_GROUPS; i++)
		if (time > groups->committed[i + 1])
			return groups->awaited[i];
	return time;
}

void order_copies(struct thread_order *thread, const struct ptx_instruction *in, uint64_t operand,
		  uint32_t now)
{
	const bool of_bulk = in->form->effect == EFFECT_BULK_GROUP;
	struct copy_groups *groups = of_bulk ? &thread->bulk_stores : &thread->copies;

	if (of_bulk ? !in->input_count : in->modifiers & (MOD(COMMIT) | MOD(WAIT_ALL)))
		groups_commit(groups, now);
	if (in->modifiers & (MOD(WAIT_ALL) | MOD(MBARRIER)))
		groups->done = now;
	else if (of_bulk ? in->input_count : in->modifiers & MOD(WAIT))
		groups_wait(groups, operand, now);
}
