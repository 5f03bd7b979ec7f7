/* The shadows of values that pass between lanes: shuffles, votes and matrix instructions. */
#include "interpreter/checks/shadow.h"
#include "interpreter/instructions/real.h"

enum { LOADS_OF_A = 2, LANES_OF_ROW = 4 };

static struct shadow shuffled(const struct ptx_meeting *meeting, const struct shadow values[LANES],
			      struct origin origin, uint32_t lane)
{
	if (meeting->members[lane] >> meeting->sources[lane] & 1)
		return values[meeting->sources[lane]];
	origin.cause = ABSENT_LANE;
	return (struct shadow){UINT32_MAX, origin};
}

/* Whether an unset vote matters depends on the others, so it only makes the result unspecified. */
static struct shadow combined(const struct ptx_instruction *in, enum operation_kind operation,
			      const struct shadow values[LANES], uint32_t marked)
{
	struct shadow result = {0};

	EACH_LANE(lane, marked)
	{
		if (!values[lane].unset ||
		    (operation != OP_REDUCE && !(in->modifiers & MOD(BALLOT))))
			return unspecified_shadow;
		result.unset |= operation == OP_REDUCE ? values[lane].unset : UINT64_C(1) << lane;
		result.origin = values[lane].origin;
	}
	return result;
}

static void exchange_at(struct value_state *state, const struct ptx_warp *warp,
			const struct ptx_meeting *meeting, struct ptx_arrival arrival,
			const struct shadow values[LANES], uint32_t marked)
{
	const struct ptx_instruction *in = arrival.in;
	const struct instruction_facts *facts = facts_at(state->checker, in);
	uint32_t open = facts->accuracy == PTX_UNSPECIFIED ? arrival.lanes : 0;

	for (uint32_t i = 1; i < in->input_count; i++)
		open |= marked_lanes(state, warp, in->inputs[i]) & arrival.lanes;
	shadow_set_results(state, warp, in, arrival.lanes, NULL);
	EACH_LANE(lane, arrival.lanes)
	{
		const struct shadow result =
			meeting->sources
				? shuffled(meeting, values, origin_at(warp, in, lane), lane)
				: combined(in, facts->operation, values,
					   marked & meeting->members[lane]);

		shadow_set(state, warp, in->outputs[0], lane, &result);
	}
	if (marked && !meeting->sources && in->output_count > 1)
		open = arrival.lanes;
	shadow_set_results(state, warp, in, open, &unspecified_shadow);
}

static void exchange(struct value_state *state, const struct ptx_warp *warp,
		     const struct ptx_meeting *meeting)
{
	struct shadow values[LANES] = {0};
	uint32_t marked = 0;

	for (uint32_t i = 0; i < meeting->arrival_count; i++) {
		const struct ptx_instruction *in = meeting->arrivals[i].in;
		const uint32_t lanes =
			meeting->arrivals[i].lanes & marked_lanes(state, warp, in->inputs[0]);

		EACH_LANE(lane, lanes)
		{
			values[lane] = shadow_of(state, warp, in, in->inputs[0], lane);
		}
		marked |= lanes;
	}
	for (uint32_t i = 0; i < meeting->arrival_count; i++)
		exchange_at(state, warp, meeting, meeting->arrivals[i], values, marked);
}

static void merge_registers(struct shadow *worst, struct value_state *state,
			    const struct ptx_warp *warp, const struct ptx_instruction *in,
			    const uint32_t *registers, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++) {
		EACH_LANE(lane, marked_lanes(state, warp, registers[i]))
		{
			const struct shadow shadow = shadow_of(state, warp, in, registers[i], lane);

			shadow_merge(state, event_at(warp, in, lane), worst, &shadow);
		}
	}
}

static void widen_extent(struct extent *extent, uint64_t bits, uint32_t count, struct ptx_type type)
{
	for (uint32_t i = 0; type.kind == KIND_FLOAT && i < count; i++) {
		const double size = fabs(ptx_real_value(bits >> i * type.bits, type, 0));

		extent->magnitude = isnan(size) ? INFINITY : GREATER(extent->magnitude, size);
	}
}

static struct extent extent_of(struct value_state *state, const struct ptx_warp *warp,
			       const struct ptx_instruction *in, const struct ptx_fragment *of)
{
	struct shadow worst = {0};

	merge_registers(&worst, state, warp, in, of->registers, of->count);
	struct extent extent = {.bound = shadow_bound(&worst, of->type, 0)};

	for (uint32_t i = 0; i < of->count; i++)
		for (size_t lane = 0; lane < LANES; lane++)
			widen_extent(&extent, warp_read(warp, of->registers[i])[lane],
				     elements_per_register(of->type), of->type);
	return extent;
}

/* A wgmma loads the rows of A first, if that has no registers, and then those of B. */
void shadow_factor_load(struct value_state *state, const struct ptx_access *access)
{
	const struct ptx_matrix *matrix = access->in->matrix;
	const bool is_a = !matrix->a.count && state->factors.loads++ < LOADS_OF_A;
	const struct ptx_type type = is_a ? matrix->a.type : matrix->b.type;
	struct extent *extent = is_a ? &state->factors.a : &state->factors.b;

	EACH_LANE(lane, access->lanes)
	{
		widen_extent(extent,
			     element_read(state->block->shared + access->addresses[lane],
					  access->element_bytes),
			     8 * access->element_bytes / type.bits, type);
	}
	extent->bound = fmax(extent->bound, shadow_bound(&state->moved, type, 0));
	state->moved = (struct shadow){0};
}

/* A tensor core ignores the low bits of a tf32, which an inexact one may carry into. */
static struct extent as_multiplied(struct extent extent, struct ptx_type type)
{
	if (type.id == TF32 && extent.bound > 0)
		extent.bound += 0x1p-9 * extent.magnitude;
	return extent;
}

/* Either side may lose the last bit that it keeps of the largest term, from every term. */
static double product_bound(const struct factors *factors, const struct ptx_matrix *matrix)
{
	const struct extent a = as_multiplied(factors->a, matrix->a.type);
	const struct extent b = as_multiplied(factors->b, matrix->b.type);
	const double k = matrix->k, step = matrix->d.type.id == F64   ? 0x1p-51
					   : matrix->a.type.bits == 8 ? 0x1p-12
								      : 0x1p-22;

	if (isinf(a.bound + b.bound))
		return INFINITY;
	if (matrix->d.type.kind != KIND_FLOAT)
		return 0;
	const double terms = k * (a.magnitude + a.bound) * (b.magnitude + b.bound);
	return fmin(k * a.bound, factors->row_bound) * (b.magnitude + b.bound) +
	       k * a.magnitude * b.bound + (k + 2) * step * (terms + factors->c.magnitude);
}

static bool accumulates(const struct ptx_warp *warp, const struct ptx_instruction *in)
{
	return in->role != ROLE_WARPGROUP || *warp_read(warp, in->inputs[in->input_count - 1]);
}

/* Few of attention's weights are large. In an mma or wgmma, four lanes hold each row of them. */
static double row_bound(const struct value_state *state, const struct ptx_warp *warp,
			const struct ptx_instruction *in)
{
	const struct ptx_fragment *of = &in->matrix->a;
	double sums[LANES / LANES_OF_ROW] = {0}, most = 0;

	if (!of->count || of->type.bits != 16 || facts_at(state->checker, in)->operation == OP_WMMA)
		return INFINITY;
	for (uint32_t i = 0; i < of->count; i++) {
		EACH_LANE(lane, marked_lanes(state, warp, of->registers[i]))
		{
			const struct shadow pair =
				shadow_of(state, warp, in, of->registers[i], lane);
			double *sum = &sums[lane / LANES_OF_ROW];

			*sum += shadow_bound(&pair, of->type, 0) + shadow_bound(&pair, of->type, 1);
			most = fmax(most, *sum);
		}
	}
	return most;
}

/* The result may take the registers of its inputs, so their values are looked at before. */
static void measure_factors(struct value_state *state, const struct ptx_warp *warp,
			    const struct ptx_instruction *in)
{
	state->factors = (struct factors){extent_of(state, warp, in, &in->matrix->a),
					  extent_of(state, warp, in, &in->matrix->b)};
	state->factors.row_bound = row_bound(state, warp, in);
	if (accumulates(warp, in))
		state->factors.c = extent_of(state, warp, in, &in->matrix->c);
}

static void multiply(struct value_state *state, const struct ptx_warp *warp,
		     const struct ptx_instruction *in)
{
	const struct ptx_matrix *matrix = in->matrix;
	const double bound = product_bound(&state->factors, matrix);
	const bool adds = accumulates(warp, in);

	for (uint32_t i = 0; i < matrix->d.count; i++) {
		for (uint32_t lane = 0; lane < LANES; lane++) {
			struct shadow sum =
				adds ? shadow_of(state, warp, in, matrix->c.registers[i], lane)
				     : (struct shadow){0};

			shadow_set_bound(&sum, matrix->d.type, 0,
					 shadow_bound(&sum, matrix->d.type, 0) + bound);
			shadow_set(state, warp, matrix->d.registers[i], lane, &sum);
		}
	}
}

void shadow_meeting(void *context, struct ptx_warp *warp, const struct ptx_meeting *meeting)
{
	struct value_state *state = context;
	const struct ptx_instruction *in = meeting->arrivals[0].in;
	const uint32_t first = !!(in->modifiers & MOD(MATRICES));

	if (in->form->exchange)
		exchange(state, warp, meeting);
	if (in->form->effect != EFFECT_ALIGNED)
		return;
	state->moved = (struct shadow){0};
	if (in->role == ROLE_WARPGROUP)
		state->checker->open_addresses = 0;
	if (!in->matrix)
		merge_registers(&state->moved, state, warp, in, in->inputs + first,
				in->input_count - first);
	else if (in->role != ROLE_MEMORY)
		measure_factors(state, warp, in);
}

void shadow_matrix_results(struct value_state *state, const struct ptx_warp *warp,
			   const struct ptx_instruction *in)
{
	const struct shadow *moved = is_inexact(&state->moved) ? &state->moved : NULL;

	shadow_set_results(state, warp, in, ALL_LANES, moved);
	if (in->matrix && in->role != ROLE_MEMORY) {
		multiply(state, warp, in);
		return;
	}
	for (uint32_t i = 0; in->matrix && i < in->matrix->d.count; i++)
		for (uint32_t lane = 0; lane < LANES; lane++)
			shadow_set(state, warp, in->matrix->d.registers[i], lane, &state->moved);
}
