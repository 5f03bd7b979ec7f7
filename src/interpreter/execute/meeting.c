/*
 * Lanes that wait for others of their warp. Paths are scheduled so that all have usually arrived
 * together. If not, they wait until the rest have exited, or have come to an instruction of the
 * same kind with the same mask.
 */
#include <string.h>

#include "interpreter/execute/warp.h"

static const uint64_t *masks_of(const struct ptx_warp *warp, const struct ptx_instruction *in)
{
	return warp_read(warp, in->inputs[in->input_count - 1]);
}

/* Returns all that any of the lanes names. */
static uint32_t find_members(struct ptx_warp *warp, struct ptx_arrival arrival,
			     uint32_t members[LANES])
{
	const struct ptx_instruction *in = arrival.in;
	const bool masked = in->form->effect == EFFECT_WARP_SYNC;
	const uint64_t *masks = masked ? masks_of(warp, in) : NULL;
	uint32_t named = 0;

	if (arrival.lanes == ALL_LANES &&
	    (!masked || (in->inputs[in->input_count - 1] & PTX_CONSTANT && *masks == ALL_LANES))) {
		memset(members, 0xff, LANES * sizeof(*members));
		return ALL_LANES;
	}
	EACH_LANE(lane, arrival.lanes)
	{
		named |= members[lane] = (masked ? (uint32_t)masks[lane] : ALL_LANES) & warp->alive;
		if (!(members[lane] >> lane & 1))
			ptx_stop_at(warp, in, lane, PTX_ILLEGAL, "lane %u is not in its own mask",
				    lane);
	}
	return named;
}

static bool can_meet(const struct ptx_instruction *a, const struct ptx_instruction *b)
{
	if (a->form->effect == EFFECT_ALIGNED)
		return a == b;
	return a->form == b->form && a->modifiers == b->modifiers && a->type.id == b->type.id;
}

/* Lanes at different instructions have their sources in different registers. */
static void gather(struct lane_exchange *exchange, struct ptx_row rows[],
		   const struct ptx_warp *warp, const struct ptx_meeting *meeting)
{
	for (size_t i = 0; i < ARRAY_LENGTH(exchange->sources); i++) {
		exchange->sources[i] = warp_read(warp, exchange->in->inputs[i]);
		if (meeting->arrival_count == 1)
			continue;
		memcpy(&rows[i], exchange->sources[i], sizeof(rows[i]));
		exchange->sources[i] = rows[i].lane;
		for (uint32_t part = 1; part < meeting->arrival_count; part++) {
			const struct ptx_arrival arrival = meeting->arrivals[part];

			EACH_LANE(lane, arrival.lanes)
			{
				rows[i].lane[lane] = warp_read(warp, arrival.in->inputs[i])[lane];
			}
		}
	}
}

static void exchange_values(struct ptx_warp *warp, struct ptx_meeting *meeting,
			    struct lane_exchange *exchange)
{
	const struct ptx_instruction *in = exchange->in;
	struct ptx_row rows[ARRAY_LENGTH(exchange->sources)];

	if (in->form->exchange) {
		gather(exchange, rows, warp, meeting);
		memset(exchange->results, 0, sizeof(exchange->results));
		in->form->exchange(exchange);
	}
	meeting->sources = in->first_own_input ? exchange->read_from : NULL;
	NOTIFY(warp->block, meet, warp, meeting);
	for (uint32_t part = 0; part < meeting->arrival_count; part++) {
		const struct ptx_arrival arrival = meeting->arrivals[part];

		for (uint32_t i = 0; i < arrival.in->output_count; i++)
			warp_write(warp, arrival.in, i, exchange->results[i], arrival.lanes);
	}
}

void meeting_leave(struct ptx_warp *warp, struct ptx_arrival arrival)
{
	if (has_stopped(warp))
		return;
	NOTIFY(warp->block, after, warp, arrival.in, arrival.lanes);
	warp_branch(warp, arrival.in, arrival.in->number + 1, arrival.lanes);
}

static void hold(struct ptx_warp *warp, struct ptx_meeting meeting, struct lane_exchange *exchange)
{
	const struct ptx_instruction *in = exchange->in = meeting.arrivals[0].in;

	exchange->lanes = meeting.lanes;
	meeting.members = exchange->members;
	if (in->form->effect == EFFECT_WARP_SYNC) {
		exchange_values(warp, &meeting, exchange);
	} else if (in->form->effect == EFFECT_BARRIER) {
		NOTIFY(warp->block, meet, warp, &meeting);
		(is_cluster_barrier(in) ? cluster_barrier_reach : barrier_arrive)(warp);
		return;
	} else if (meeting.lanes == ALL_LANES) {
		NOTIFY(warp->block, meet, warp, &meeting);
		warp_perform(warp, in, ALL_LANES);
	} else {
		ptx_stop_at(warp, in, first_lane(meeting.lanes), PTX_ILLEGAL,
			    "lanes %#x take no part in an .aligned instruction", ~meeting.lanes);
	}
	for (uint32_t i = 0; i < meeting.arrival_count; i++)
		meeting_leave(warp, meeting.arrivals[i]);
}

/* Of the candidates, those lanes whose members are all there, and name the same. */
static uint32_t ready_lanes(uint32_t candidates, const uint32_t members[LANES])
{
	uint32_t ready = 0;

	EACH_LANE(lane, candidates)
	{
		bool complete = !(ready >> lane & 1) && !(members[lane] & ~candidates);

		EACH_LANE(other, complete ? members[lane] : 0)
		{
			complete &= members[other] == members[lane];
		}
		ready |= complete ? members[lane] : 0;
	}
	return ready;
}

/* Holds a meeting of the lanes that are ready at instructions like this one, if there are any. */
static bool settle_like(struct ptx_warp *warp, const struct ptx_instruction *in)
{
	struct ptx_arrival leaving[LANES];
	struct ptx_meeting meeting = {leaving};
	struct lane_exchange exchange;
	uint32_t candidates = 0, staying = 0;

	for (uint32_t i = 0; i < warp->arrival_count; i++) {
		const struct ptx_arrival arrival = warp->arrivals[i];
		const bool both_barriers = in->form->effect == EFFECT_BARRIER &&
					   arrival.in->form->effect == EFFECT_BARRIER;

		if (both_barriers || can_meet(in, arrival.in)) {
			find_members(warp, arrival, exchange.members);
			candidates |= arrival.lanes;
		}
	}
	meeting.lanes = ready_lanes(candidates, exchange.members);
	if (!meeting.lanes || has_stopped(warp))
		return false;
	for (uint32_t i = 0; i < warp->arrival_count; i++) {
		struct ptx_arrival arrival = warp->arrivals[i];

		if (arrival.lanes & meeting.lanes)
			leaving[meeting.arrival_count++] =
				(struct ptx_arrival){arrival.in, arrival.lanes & meeting.lanes};
		/* A barrier keeps its lanes until it is complete. */
		if (in->form->effect != EFFECT_BARRIER)
			arrival.lanes &= ~meeting.lanes;
		if (arrival.lanes)
			warp->arrivals[staying++] = arrival;
	}
	warp->arrival_count = staying;
	if (meeting.arrival_count)
		hold(warp, meeting, &exchange);
	return true;
}

void meetings_settle(struct ptx_warp *warp)
{
	for (uint32_t i = 0; i < warp->arrival_count && !warp->at_barrier;)
		i = settle_like(warp, warp->arrivals[i].in) ? 0 : i + 1;
}

void meeting_join(struct ptx_warp *warp, const struct ptx_instruction *in, uint32_t lanes)
{
	const struct ptx_arrival arrival = {in, lanes};
	struct lane_exchange exchange;
	const uint32_t named = find_members(warp, arrival, exchange.members);

	if (has_stopped(warp))
		return;
	warp->onward &= ~lanes;
	if (named != lanes || in->form->effect == EFFECT_BARRIER)
		warp->arrivals[warp->arrival_count++] = arrival;
	if (named == lanes)
		hold(warp, (struct ptx_meeting){&arrival, 1, lanes}, &exchange);
	else
		meetings_settle(warp);
}
