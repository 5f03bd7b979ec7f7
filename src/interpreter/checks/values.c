/* The observer that keeps a shadow of every value, and reports unset ones that are used. */
#include <float.h>

#include "base/alloc.h"
#include "interpreter/checks/shadow.h"
#include "interpreter/instructions/real.h"

/* For an operand that decides what happens next. Returns the lanes in which a GPU's may differ. */
static uint32_t check_use(struct value_state *state, const struct ptx_warp *warp,
			  const struct ptx_instruction *in, uint32_t operand, uint32_t lanes,
			  const char *text)
{
	lanes &= marked_lanes(state, warp, operand);
	EACH_LANE(lane, text ? lanes : 0)
	{
		const struct shadow shadow = shadow_of(state, warp, in, operand, lane);

		if (shadow.unset)
			report_unset(state, shadow.origin, event_at(warp, in, lane), text);
	}
	return lanes;
}

static bool is_access(const struct ptx_instruction *in, enum operation_kind operation)
{
	if (in->role != ROLE_MEMORY || in->form->compute || !in->input_count)
		return false;
	return operation >= OP_LOAD || in->form->effect == EFFECT_ALIGNED;
}

static void check_addresses(struct value_state *state, const struct ptx_warp *warp,
			    const struct ptx_instruction *in, enum operation_kind operation,
			    uint32_t lanes)
{
	const bool copies = operation == OP_COPY || (operation == OP_BULK && !sends_registers(in));
	const bool has_hint = in->modifiers & MOD(HINT);

	/* Only the first lanes give an address to ldmatrix and stmatrix. */
	if (in->modifiers & MOD(MATRICES))
		lanes &= (uint32_t)low_bits(8 * in->variant);
	state->checker->open_addresses = check_use(state, warp, in, in->inputs[0], lanes,
						   "an uninitialised value is used in an address");
	for (uint32_t i = 1; copies && i < in->input_count - has_hint; i++)
		state->checker->open_addresses |=
			check_use(state, warp, in, in->inputs[i], lanes, NULL);
	state->moved = (struct shadow){0};
}

/* Returns the lanes in which only the instruction's own results depend on an inexact guard. */
static uint32_t check_guard(struct value_state *state, const struct ptx_warp *warp,
			    const struct ptx_instruction *in)
{
	const struct instruction_facts *facts = facts_at(state->checker, in);
	const bool acts = in->role == ROLE_CONTROL || facts->operation == OP_STORE ||
			  facts->operation == OP_ATOMIC;
	const uint32_t open =
		check_use(state, warp, in, in->guard, warp->active,
			  acts && !facts->join ? "an uninitialised value decides a branch" : NULL);

	if (!open || only_computes(in))
		return open;
	if (facts->join)
		shadow_branch(state, warp, in, open);
	else
		state->is_steered = true;
	return 0;
}

static void before_instruction(void *context, struct ptx_warp *warp,
			       const struct ptx_instruction *in, uint32_t lanes)
{
	struct value_state *state = context;
	const enum operation_kind operation = facts_at(state->checker, in)->operation;

	if (state->choices)
		shadow_rejoin(state, warp, in);
	if (in->guard != NO_GUARD) {
		const uint32_t open = check_guard(state, warp, in);

		if (open)
			shadow_set_results(state, warp, in, open, &unspecified_shadow);
		lanes &= ~open;
	}
	if (!lanes)
		return;
	if (is_access(in, operation)) {
		check_addresses(state, warp, in, operation, lanes);
	} else if (in->form->effect == EFFECT_BARRIER) {
		for (uint32_t i = 0; i < in->input_count; i++)
			state->is_steered |=
				check_use(state, warp, in, in->inputs[i], lanes, NULL) != 0;
	} else if (in->form->effect < EFFECT_BARRIER && in->output_count) {
		shadow_compute(state, warp, in, lanes);
	}
}

/* Any NaN may stand for another, so one that was computed is inexact, with the least bound. */
static void mark_nans(struct value_state *state, const struct ptx_warp *warp,
		      const struct ptx_instruction *in, uint32_t lanes)
{
	const struct ptx_type one = element_type(in->type);
	const uint64_t *values = warp_read(warp, in->outputs[0]);

	EACH_LANE(lane, in->type.id & QUARTER_PAIRS ? lanes : 0)
	{
		if (isnan(ptx_real_value(values[lane], in->type, 0)) ||
		    isnan(ptx_real_value(values[lane], in->type, 1)))
			shadow_set(state, warp, in->outputs[0], lane, &unspecified_shadow);
	}
	for (uint32_t half = 0; one.id && half < halves_of(in->type); half++) {
		const uint64_t magnitude = low_bits(one.bits - 1);
		const uint64_t infinity = largest_finite(format_of(one.id)) + 1;

		EACH_LANE(lane, lanes)
		{
			if ((values[lane] >> half * one.bits & magnitude) <= infinity)
				continue;
			struct shadow shadow = shadow_of(state, warp, in, in->outputs[0], lane);

			shadow_set_bound(&shadow, one, half,
					 fmax(shadow_bound(&shadow, one, half), FLT_MIN));
			shadow_set(state, warp, in->outputs[0], lane, &shadow);
		}
	}
}

/* A wait for an mbarrier ends in the same way however often it polls. */
static void after_instruction(void *context, struct ptx_warp *warp,
			      const struct ptx_instruction *in, uint32_t lanes)
{
	struct value_state *state = context;
	const struct instruction_facts *facts = facts_at(state->checker, in);

	if (in->form->effect == EFFECT_ALIGNED)
		shadow_matrix_results(state, warp, in);
	else if (in->form->effect == EFFECT_BARRIER || facts->operation == OP_MBARRIER)
		shadow_set_results(state, warp, in, lanes,
				   in->result_mask == UINT64_MAX ? &unspecified_shadow : NULL);
	else if (in->role == ROLE_ARITHMETIC && in->type.kind == KIND_FLOAT && in->result_mask > 1)
		mark_nans(state, warp, in, lanes);
}

static uint64_t register_count(const struct ptx_launch *launch)
{
	return warps_in(launch) * launch->kernel->registers.count;
}

static void *start_block(void *context, struct ptx_block *block)
{
	struct value_state *state = allocate(1, sizeof(*state));

	state->checker = context;
	state->block = block;
	state->number = (uint32_t)state->checker->outputs->started.count;
	state->registers = allocate(register_count(block->launch), sizeof(*state->registers));
	shadow_memory_start(state);
	return state;
}

static void end_block(void *context, struct ptx_block *block)
{
	struct value_state *state = context;
	const uint64_t count = register_count(block->launch);

	shadow_memory_end(state);
	for (uint64_t i = 0; i < count; i++) {
		if (state->registers[i].lanes)
			state->checker->outputs->bytes_in_use -= LANES * sizeof(struct shadow);
		free(state->registers[i].lanes);
	}
	free(state->registers);
	free(state->choices);
	free(state);
}

struct ptx_observer value_observer(struct checker *checker)
{
	checker->sums =
		(struct sparse_array){sizeof(struct open_sum), &checker->outputs->bytes_in_use};
	return (struct ptx_observer){
		.context = checker,
		.block_bytes = register_count(checker->launch) * sizeof(struct register_shadow),
		.start_block = start_block,
		.end_block = end_block,
		.before = before_instruction,
		.after = after_instruction,
		.access = shadow_access,
		.meet = shadow_meeting,
	};
}
