/* The shadows of what an instruction computes from registers. */
#include "interpreter/checks/shadow.h"

enum { SOURCES = 4 };

static void move_lane(struct value_state *state, const struct ptx_warp *warp,
		      const struct ptx_instruction *in, uint32_t lane)
{
	const uint32_t parts = GREATER(in->input_count, in->output_count);
	const uint32_t bytes = in->type.bits / 8 / parts;
	struct shadow whole = shadow_of(state, warp, in, in->inputs[0], lane);

	if (in->input_count > 1)
		whole = (struct shadow){0};
	for (uint32_t i = 0; parts > 1 && i < parts; i++) {
		struct shadow part = {0};

		if (in->input_count > 1) {
			part = shadow_of(state, warp, in, in->inputs[i], lane);
			shadow_copy(&whole, i * bytes, &part, 0, bytes);
		} else {
			shadow_copy(&part, 0, &whole, i * bytes, bytes);
			shadow_set(state, warp, in->outputs[i], lane, &part);
		}
	}
	if (in->output_count == 1)
		shadow_set(state, warp, in->outputs[0], lane, &whole);
}

/* Returns the lanes that are left, because their predicate is not exact. */
static uint32_t select_lanes(struct value_state *state, const struct ptx_warp *warp,
			     const struct ptx_instruction *in, uint32_t lanes)
{
	const uint32_t left = lanes & marked_lanes(state, warp, in->inputs[2]);
	const uint64_t *choices = warp_read(warp, in->inputs[2]);

	EACH_LANE(lane, lanes & ~left)
	{
		const struct shadow chosen =
			shadow_of(state, warp, in, in->inputs[!choices[lane]], lane);

		shadow_set(state, warp, in->outputs[0], lane, &chosen);
	}
	return left;
}

/* Finds the bits of the result that change with the unset bits of the inputs, by trying some. */
static void try_unset_bits(struct shadow results[LANES], struct shadow inputs[][LANES],
			   const struct ptx_warp *warp, const struct ptx_instruction *in,
			   uint32_t lanes)
{
	static const uint64_t patterns[] = {0, UINT64_MAX, 0x5555555555555555, 0xaaaaaaaaaaaaaaaa,
					    0xfbfefbfefbfefbfe};
	struct ptx_row rows[SOURCES];
	const uint64_t *const sources[] = {rows[0].lane, rows[1].lane, rows[2].lane, rows[3].lane};
	uint64_t first[LANES], result[LANES];

	for (size_t trial = 0; trial < ARRAY_LENGTH(patterns); trial++) {
		for (uint32_t i = 0; i < SOURCES; i++) {
			const uint64_t pattern =
				patterns[(trial + in->inputs[i]) % ARRAY_LENGTH(patterns)];

			memcpy(&rows[i], warp_read(warp, in->inputs[i]), sizeof(rows[i]));
			EACH_LANE(lane, i < in->input_count ? lanes : 0)
			{
				rows[i].lane[lane] ^=
					(rows[i].lane[lane] ^ pattern) & inputs[i][lane].unset;
			}
		}
		compute_rounded(trial ? result : first, sources, in);
		EACH_LANE(lane, trial ? lanes : 0)
		{
			results[lane].unset |= (result[lane] ^ first[lane]) & in->result_mask;
		}
	}
}

/*
 * Trials can miss the one value for which a comparison holds, so a wholly unset input counts as it
 * is. Any other result in which they find no change is still not to be compared, unless it is one
 * of logic or of moving bits, where they are enough.
 */
static void follow_unset(struct shadow results[LANES], struct shadow inputs[][LANES],
			 const struct ptx_warp *warp, const struct ptx_instruction *in,
			 enum operation_kind operation, uint32_t lanes)
{
	const uint64_t whole = low_bits(in->type.bits);
	uint32_t unset_lanes = 0;

	for (uint32_t i = 0; i < in->input_count; i++) {
		EACH_LANE(lane, lanes)
		{
			const struct shadow *input = &inputs[i][lane];

			if (!input->unset)
				continue;
			unset_lanes |= UINT32_C(1) << lane;
			results[lane].origin = input->origin;
			if (input->origin.cause == NEVER_SET && operation >= OP_ADD &&
			    operation <= OP_SINE)
				results[lane].origin.cause = COMPUTED_FROM_UNSET;
			if (!in->form->compute || (operation == OP_COMPARE &&
						   in->input_count == 2 && input->unset == whole))
				results[lane].unset = in->result_mask;
		}
	}
	if (unset_lanes && in->form->compute)
		try_unset_bits(results, inputs, warp, in, unset_lanes);
	EACH_LANE(lane, operation == OP_COMPARE || in->type.kind == KIND_FLOAT ? unset_lanes : 0)
	{
		if (results[lane].unset)
			results[lane].unset = in->result_mask;
		else
			results[lane] = unspecified_shadow;
	}
}

static uint32_t lanes_left_open(const struct ptx_warp *warp, const struct ptx_instruction *in,
				uint32_t lanes)
{
	uint32_t open = 0;

	EACH_LANE(lane, lanes)
	{
		uint64_t inputs[MAX_INPUTS] = {0};

		for (uint32_t i = 0; i < in->input_count; i++)
			inputs[i] = warp_read(warp, in->inputs[i])[lane];
		open |= (uint32_t)ptx_leaves_open(in, inputs) << lane;
	}
	return open;
}

/*
 * The manual leaves open what a shuffle reads from a lane that does not run it. Cards give 0, and
 * sums over a part of a warp count on that, in NVIDIA's own samples too.
 */
static bool adds_absent_lane(enum operation_kind operation, const struct shadow *input,
			     uint64_t value)
{
	return input->unset && input->origin.cause == ABSENT_LANE && !value &&
	       (operation == OP_ADD || operation == OP_OR);
}

static void compute_lanes(struct value_state *state, const struct ptx_warp *warp,
			  const struct ptx_instruction *in, uint32_t lanes)
{
	const struct instruction_facts *facts = facts_at(state->checker, in);
	struct shadow inputs[MAX_INPUTS][LANES], results[LANES] = {0};

	for (uint32_t i = 0; i < in->input_count; i++) {
		EACH_LANE(lane, lanes)
		{
			inputs[i][lane] = shadow_of(state, warp, in, in->inputs[i], lane);
			if (adds_absent_lane(facts->operation, &inputs[i][lane],
					     warp_read(warp, in->inputs[i])[lane]))
				inputs[i][lane] = unspecified_shadow;
		}
	}
	bound_results(results, inputs, warp, in, facts, lanes);
	follow_unset(results, inputs, warp, in, facts->operation, lanes);
	for (uint32_t i = 0; i < in->output_count; i++) {
		EACH_LANE(lane, lanes)
		{
			/* A second output is a predicate or the carry. */
			results[lane].unset = i ? results[lane].unset != 0 : results[lane].unset;
			shadow_set(state, warp, in->outputs[i], lane, &results[lane]);
		}
	}
}

void shadow_compute(struct value_state *state, const struct ptx_warp *warp,
		    const struct ptx_instruction *in, uint32_t lanes)
{
	const struct instruction_facts *facts = facts_at(state->checker, in);
	uint32_t marked = facts->accuracy == PTX_EXACT ? 0 : lanes;

	if (facts->accuracy == PTX_UNSPECIFIED) {
		shadow_set_results(state, warp, in, lanes, &unspecified_shadow);
		return;
	}
	for (uint32_t i = 0; i < in->input_count; i++)
		marked |= marked_lanes(state, warp, in->inputs[i]) & lanes;
	shadow_set_results(state, warp, in, lanes & ~marked, NULL);
	if (facts->operation == OP_MOVE) {
		EACH_LANE(lane, marked)
		{
			move_lane(state, warp, in, lane);
		}
		return;
	}
	const uint32_t left = marked && facts->operation == OP_SELECT
				      ? select_lanes(state, warp, in, marked)
				      : marked;
	if (left)
		compute_lanes(state, warp, in, left);
	if (facts->operation == OP_DIVIDE || facts->operation == OP_BIT_FIELD)
		shadow_set_results(state, warp, in, lanes_left_open(warp, in, lanes & ~marked),
				   &unspecified_shadow);
}
