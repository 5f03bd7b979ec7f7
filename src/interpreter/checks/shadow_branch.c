/*
 * Branches that a GPU may take the other way. One that only chooses how to compute some registers,
 * as in the mathematical library, is like a select: it matters only if those registers do.
 */
#include "base/alloc.h"
#include "interpreter/checks/shadow.h"

void shadow_branch(struct value_state *state, const struct ptx_warp *warp,
		   const struct ptx_instruction *in, uint32_t lanes)
{
	if (!state->choices)
		state->choices = allocate(state->block->warp_count, sizeof(*state->choices));
	struct open_choices *choices = &state->choices[warp->index];

	/* A branch within another's paths ends no later than that one. */
	EACH_LANE(lane, lanes & ~choices->lanes)
	{
		choices->branches[lane] = in;
		choices->guards[lane] = shadow_of(state, warp, in, in->guard, lane);
	}
	choices->lanes |= lanes;
}

static void mark_results(struct value_state *state, const struct ptx_warp *warp,
			 const struct ptx_instruction *in, uint32_t lane, struct shadow guard)
{
	struct shadow result = unspecified_shadow;

	if (guard.unset)
		result = (struct shadow){in->result_mask, guard.origin};
	shadow_set_results(state, warp, in, UINT32_C(1) << lane, &result);
}

void shadow_rejoin(struct value_state *state, const struct ptx_warp *warp,
		   const struct ptx_instruction *in)
{
	struct open_choices *choices = &state->choices[warp->index];

	EACH_LANE(lane, choices->lanes & warp->active)
	{
		const struct ptx_instruction *branch = choices->branches[lane];

		if (facts_at(state->checker, branch)->join != in->number)
			continue;
		for (const struct ptx_instruction *step = branch + 1; step < in; step++)
			mark_results(state, warp, step, lane, choices->guards[lane]);
		choices->lanes &= ~(UINT32_C(1) << lane);
	}
}
