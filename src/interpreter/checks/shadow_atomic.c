/* What atomics leave in memory, when they may happen in any order. */
#include "interpreter/checks/shadow.h"
#include "interpreter/instructions/real.h"

/* The most that two orders of adding can differ by. */
static double order_bound(struct open_sum sum, struct ptx_type type)
{
	const struct real_format format = format_of(type.id);
	const double loss = sum.terms * power_of_two(-format.fraction_bits - 1);
	const double least = power_of_two(least_exponent(format) -
					  (type.id & ANY_FLOAT ? 0 : format.fraction_bits));

	if (loss >= 1 ||
	    !(sum.magnitude < ptx_real_value(largest_finite(format), type, 0) * (1 - loss)))
		return INFINITY;
	return 2 * (loss / (1 - loss) * sum.magnitude + sum.terms * least);
}

static uint64_t bits_in_memory(const struct value_state *state, enum ptx_space space,
			       uint64_t address, uint32_t bytes)
{
	if (space == PTX_SHARED)
		return element_read(state->block->shared + address, bytes);
	return buffer_bits(ptx_buffer_at(&state->checker->outputs->buffers, address), address,
			   bytes);
}

static void add_real(struct value_state *state, const struct ptx_access *access, uint64_t address,
		     bool is_first, uint64_t bits, const struct shadow *term, struct shadow *value)
{
	const struct ptx_type type = element_type(access->in->type);
	struct sparse_array *sums =
		access->space == PTX_SHARED ? &state->shared_sums : &state->checker->sums;

	for (uint32_t half = 0; half < halves_of(access->in->type); half++) {
		struct open_sum *sum = sparse_item(sums, address / 2 + half);
		const double bound = shadow_bound(value, type, half),
			     added = shadow_bound(term, type, half);

		if (is_first) {
			const uint64_t old = bits_in_memory(state, access->space, address,
							    access->element_bytes);

			*sum = (struct open_sum){
				0, fabs(ptx_real_value(old, access->in->type, half)) + bound};
		}
		const double before = order_bound(*sum, type);

		sum->terms++;
		sum->magnitude += fabs(ptx_real_value(bits, access->in->type, half)) + added;
		shadow_set_bound(value, type, half,
				 bound + added + order_bound(*sum, type) - before);
	}
}

static bool commutes(const struct ptx_instruction *in, const struct ptx_instruction *earlier)
{
	const modifier_set operations =
		MOD(ADD) | MOD(MIN) | MOD(MAX) | LOGIC | MOD(INC) | MOD(DEC);

	if (in->modifiers & (MOD(INC) | MOD(DEC)))
		return in == earlier && in->inputs[1] & PTX_CONSTANT;
	return in->modifiers & earlier->modifiers & operations && in->type.id == earlier->type.id;
}

void shadow_update(struct value_state *state, const struct ptx_warp *warp,
		   const struct ptx_access *access, uint32_t element, struct shadow_cell *cell,
		   struct shadow *value)
{
	const struct ptx_instruction *in = access->in,
				     *code = state->checker->launch->kernel->code.items;
	const uint32_t lane = first_lane(access->lanes), operand = access->operands[element];
	const uint64_t address =
		access->addresses[lane] + (uint64_t)element * access->element_bytes;
	const struct shadow term = shadow_of(state, warp, in, operand, lane);
	const bool is_first = !(cell->atomic & byte_mask(address, access->element_bytes));
	const bool is_real = in->type.kind == KIND_FLOAT;
	const struct origin writer = cell->writers[address / 4 % 2];

	if (!commutes(in, is_first ? in : &code[writer.instruction]) ||
	    (is_real ? !(in->modifiers & MOD(ADD)) : is_inexact(&term) || is_inexact(value)))
		make_unspecified(value);
	else if (is_real)
		add_real(state, access, address, is_first, warp_read(warp, operand)[lane], &term,
			 value);
	/* These can set bits that were unset, and are used to fill a word part by part. */
	if (value->unset && in->modifiers & (MOD(EXCH) | MOD(CAS) | MOD(AND)))
		*value = unspecified_shadow;
	if (term.unset) {
		value->unset |= term.unset;
		value->origin = term.origin;
	}
}
