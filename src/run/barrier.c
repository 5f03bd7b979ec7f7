/* The parent's side of session_barrier(), by which workers start something at the same moment. */
#include <math.h>

#include "run/children.h"

static bool is_waiting(const struct slot *slot)
{
	return child_is_live(&slot->worker) && slot->progress.barriers > slot->barriers_passed;
}

static bool is_expected(const struct slot *slot, bool wait_is_limited)
{
	return child_is_live(&slot->worker) && !is_waiting(slot) &&
	       slot->progress.phase != PHASE_CLEANING &&
	       !(wait_is_limited && slot->progress.diagnosing);
}

static bool is_time_to_go(const struct run_state *run, double now)
{
	double until = NAN;

	LIST_EACH(const struct slot, slot, run->slots)
		if (is_waiting(slot))
			until = fmin(until, slot->progress.waits_until);
	LIST_EACH(const struct slot, slot, run->slots)
		if (is_expected(slot, !isnan(until)))
			return now >= until;
	return true;
}

void serve_barrier(struct run_state *run, double now)
{
	const bool is_time = is_time_to_go(run, now);
	bool anyone_waits = false;

	LIST_EACH(const struct slot, slot, run->slots)
		anyone_waits |= is_waiting(slot);
	LIST_EACH(struct slot, slot, run->slots) {
		if (is_time && is_waiting(slot)) {
			slot->barriers_passed = slot->progress.barriers;
			slot->was_called = false;
			child_order(&slot->worker, ORDER_GO, now);
		} else if (!is_time && anyone_waits && !slot->was_called &&
			   is_expected(slot, false)) {
			slot->was_called = true;
			child_order(&slot->worker, ORDER_GATHER, now);
		}
	}
}
