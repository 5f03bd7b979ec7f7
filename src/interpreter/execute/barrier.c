/* The barriers of a block. They count whole warps, each of which has first met in itself. */
#include "interpreter/execute/warp.h"

static uint64_t reduced(const struct ptx_barrier *barrier, const struct ptx_instruction *in)
{
	if (in->modifiers & MOD(AND))
		return barrier->votes == barrier->threads;
	return in->modifiers & MOD(OR) ? barrier->votes != 0 : barrier->votes;
}

void barrier_leave(struct ptx_warp *warp, const struct ptx_barrier *barrier)
{
	for (uint32_t i = 0; i < warp->arrival_count; i++) {
		const struct ptx_arrival arrival = warp->arrivals[i];

		if (barrier && arrival.in->output_count)
			warp_write_same(warp, arrival.in, reduced(barrier, arrival.in),
					arrival.lanes);
		meeting_leave(warp, arrival);
	}
	warp->arrival_count = 0;
	warp->at_barrier = false;
}

static void release_if_complete(struct ptx_block *block, uint32_t number)
{
	struct ptx_barrier *barrier = &block->barriers[number];
	const struct ptx_release release = {number, barrier->arrived, barrier->waiting};

	if (barrier->warps ? barrier->arrivals < barrier->warps
			   : block->live_warps & ~barrier->arrived)
		return;
	NOTIFY(block, release, block, &release);
	EACH_LANE(index, barrier->waiting)
	{
		barrier_leave(&block->warps[index], barrier);
	}
	*barrier = (struct ptx_barrier){0};
}

void barriers_settle(struct ptx_block *block)
{
	for (uint32_t number = 0; number < PTX_BARRIERS; number++)
		if (block->barriers[number].arrived)
			release_if_complete(block, number);
	cluster_barrier_settle(block);
}

static void count_votes(const struct ptx_warp *warp, struct ptx_barrier *barrier)
{
	for (uint32_t i = 0; i < warp->arrival_count; i++) {
		const struct ptx_instruction *in = warp->arrivals[i].in;
		const uint32_t lanes = warp->arrivals[i].lanes;

		if (!in->output_count)
			continue;
		barrier->threads += (uint32_t)count_bits(lanes);
		barrier->votes += (uint32_t)count_bits(
			lanes & true_lanes(warp_read(warp, in->inputs[in->input_count - 1])));
	}
}

/* The operands are the barrier's number, perhaps a count of threads, and the vote of a .red. */
void barrier_arrive(struct ptx_warp *warp)
{
	const struct ptx_instruction *in = warp->arrivals[0].in;
	const uint32_t lane = first_lane(warp->arrivals[0].lanes);
	const bool counted = in->input_count - in->output_count > 1;
	const uint64_t number = warp_read(warp, in->inputs[0])[lane];
	const uint64_t threads = counted ? warp_read(warp, in->inputs[1])[lane] : 0;

	if (number >= PTX_BARRIERS || threads % LANES) {
		ptx_stop_at(warp, in, lane, PTX_ILLEGAL,
			    threads % LANES ? "a barrier must count whole warps"
					    : "there is no such barrier");
		return;
	}
	struct ptx_barrier *barrier = &warp->block->barriers[number];
	barrier->warps = (uint32_t)(threads / LANES);
	barrier->arrived |= UINT32_C(1) << warp->index;
	barrier->arrivals++;
	count_votes(warp, barrier);
	warp->at_barrier = warp->ends_turn = true;
	if (in->modifiers & MOD(ARRIVE))
		barrier_leave(warp, barrier);
	else
		barrier->waiting |= UINT32_C(1) << warp->index;
	release_if_complete(warp->block, (uint32_t)number);
}
