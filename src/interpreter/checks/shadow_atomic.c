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

/* A tensor's type is in its map. */
static struct ptx_type type_of(const struct ptx_access *access)
{
	return is_bulk(access->in) ? access->type : access->in->type;
}

static uint64_t bits_in_memory(const struct value_state *state, const struct ptx_access *access,
			       uint64_t address)
{
	const uint32_t bytes = access->element_bytes;

	if (access->space == PTX_SHARED)
		return element_read(access->block->shared + address, bytes);
	return buffer_bits(ptx_buffer_at(&state->checker->outputs->buffers, address), address,
			   bytes);
}

static void add_real(struct value_state *state, const struct ptx_access *access, uint64_t address,
		     bool is_first, uint64_t bits, const struct shadow *term, struct shadow *value)
{
	const struct ptx_type type = element_type(type_of(access));
	struct sparse_array *sums = access->space == PTX_SHARED
					    ? &owner_of(state, access)->shared_sums
					    : &state->checker->sums;

	for (uint32_t half = 0; half < halves_of(type_of(access)); half++) {
		struct open_sum *sum = sparse_item(sums, address / 2 + half);
		const double bound = shadow_bound(value, type, half),
			     added = shadow_bound(term, type, half);

		if (is_first) {
			const uint64_t old = bits_in_memory(state, access, address);

			*sum = (struct open_sum){
				0, fabs(ptx_real_value(old, type_of(access), half)) + bound};
		}
		const double before = order_bound(*sum, type);

		sum->terms++;
		sum->magnitude += fabs(ptx_real_value(bits, type_of(access), half)) + added;
		shadow_set_bound(value, type, half,
				 bound + added + order_bound(*sum, type) - before);
	}
}

static bool commutes(const struct ptx_instruction *in, const struct ptx_instruction *earlier)
{
	if (in->modifiers & (MOD(INC) | MOD(DEC)))
		return in == earlier && !is_bulk(in) && in->inputs[1] & PTX_CONSTANT;
	return in->modifiers & earlier->modifiers & COMBINING && in->type.id == earlier->type.id;
}

void shadow_update(struct value_state *state, const struct ptx_warp *warp,
		   const struct ptx_access *access, uint32_t element, struct shadow_cell *cell,
		   struct shadow *value)
{
	const struct ptx_instruction *in = access->in,
				     *code = state->checker->launch->kernel->code.items;
	const uint32_t lane = first_lane(access->lanes);
	const uint64_t address = element_address(access, lane, element);
	const struct shadow term =
		access->operands ? shadow_of(state, warp, in, access->operands[element], lane)
				 : state->carried[element];
	const uint64_t *terms = is_bulk(in) ? access->terms[element].lane
					    : warp_read(warp, in->inputs[1 + element]);
	const bool is_first = !(cell->atomic & byte_mask(address, access->element_bytes));
	const bool is_real = type_of(access).kind == KIND_FLOAT;
	const struct origin writer = cell->writers[address / WORD % 2];

	if (!commutes(in, is_first ? in : &code[writer.instruction]) ||
	    (is_real ? !(in->modifiers & MOD(ADD)) : is_inexact(&term) || is_inexact(value)))
		make_unspecified(value);
	else if (is_real)
		add_real(state, access, address, is_first, terms[lane], &term, value);
	/* These can set bits that were unset, and are used to fill a word part by part. */
	if (value->unset && in->modifiers & (MOD(EXCH) | MOD(CAS) | MOD(AND)))
		*value = unspecified_shadow;
	if (term.unset) {
		value->unset |= term.unset;
		value->origin = term.origin;
	}
}
