/* The shadows of shared, local and global memory, and unset values that reach an output. */
#include "interpreter/checks/shadow.h"

enum { PADDING_REACH = 3 };

static bool *scattered_at(const struct value_state *state, uint64_t address)
{
	return &scatter_at(state->checker->outputs, address)->is_scattered;
}

/* NULL for memory that the kernel has not written, unless this access does. */
static struct shadow_cell *cell_at(struct value_state *state, const struct ptx_warp *warp,
				   const struct ptx_access *access, uint32_t lane, uint64_t address)
{
	struct sparse_array *global = &state->checker->outputs->cells;
	const uint64_t index = address / CELL_BYTES;

	if (access->space == PTX_SHARED)
		return sparse_item(&owner_of(state, access)->shared, index);
	if (access->space == PTX_LOCAL)
		return sparse_item(&state->local,
				   (index * state->block->warp_count + warp->index) * LANES + lane);
	if (access->kind == PTX_LOAD && !sparse_find(global, index))
		return NULL;
	struct shadow_cell *cell = sparse_item(global, index);

	if (access->kind == PTX_LOAD)
		return cell;
	if (cell->blocks[0] != state->number && cell->blocks[1] != state->number) {
		*LIST_ADD(state->written) = index;
		state->checker->outputs->bytes_in_use += sizeof(index);
	}
	cell->blocks[address / WORD % 2] = state->number;
	cell->blocks[(address + access->element_bytes - 1) / WORD % 2] = state->number;
	return cell;
}

static struct shadow read_cell(const struct shadow_cell *cell, const struct ptx_access *access,
			       uint64_t address, struct origin reader)
{
	const uint32_t at = address % CELL_BYTES;
	struct shadow value = {0};

	if (!cell)
		return value;
	shadow_copy(&value, 0, &cell->shadow, at, access->element_bytes);
	value.origin = cell->origins[value.unset && !(uint32_t)value.unset ? 1 : at / WORD];
	if (access->space == PTX_GLOBAL || !(~cell->written & byte_mask(at, access->element_bytes)))
		return value;
	for (uint32_t i = 0; i < access->element_bytes; i++)
		if (!(cell->written >> (at + i) & 1))
			value.unset |= UINT64_C(0xff) << 8 * i;
	value.origin = reader;
	return value;
}

static void write_cell(struct shadow_cell *cell, const struct ptx_access *access, uint64_t address,
		       const struct shadow *value, struct origin writer, bool only_unset)
{
	const uint32_t at = address % CELL_BYTES, bytes = access->element_bytes;
	const uint8_t mask = byte_mask(at, bytes);

	shadow_copy(&cell->shadow, at, value, 0, bytes);
	cell->has_neighbours |= cell->written & ~mask & byte_mask(at & WORD, WORD) &&
				cell->writers[at / WORD].thread != writer.thread;
	cell->writers[at / WORD] = cell->writers[(at + bytes - 1) / WORD] = writer;
	if (value->unset)
		cell->origins[at / WORD] = cell->origins[(at + bytes - 1) / WORD] = value->origin;
	cell->written |= mask;
	cell->atomic = (uint8_t)((cell->atomic & ~mask) | (access->kind == PTX_UPDATE ? mask : 0));
	cell->only_unset = (uint8_t)((cell->only_unset & ~mask) | (only_unset ? mask : 0));
}

static bool has_no_set_byte(const struct shadow *value, uint32_t bytes)
{
	for (uint32_t i = 0; i < bytes; i++)
		if (!(value->unset >> 8 * i & UINT8_MAX))
			return false;
	return true;
}

/* Marks the bytes of an element that lie outside their array. */
static void mark_stray(struct shadow *value, const struct ptx_access *access, uint32_t element,
		       uint32_t inside, struct origin reader)
{
	const uint32_t bytes = access->element_bytes, first = element * bytes;

	if (inside >= first + bytes)
		return;
	value->unset |= low_bits(UINT64_C(8) * bytes) &
			~low_bits(UINT64_C(8) * (GREATER(inside, first) - first));
	value->origin = reader;
	value->origin.cause = STRAY_READ;
}

/* What a racing flag holds depends on the moment, and so does a sum that other blocks may add to.
 */
static void load_lane(struct value_state *state, const struct ptx_warp *warp,
		      const struct ptx_access *access, uint32_t lane)
{
	const struct ptx_instruction *in = access->in;
	const bool is_global = access->space == PTX_GLOBAL;
	const bool extends_sign =
		in->type.kind == KIND_SIGNED && in->result_mask > low_bits(in->type.bits);
	const struct stray_lanes *stray = &state->checker->stray;
	const bool strays = stray->lanes >> lane & 1;
	const bool may_change = is_global || (access->space == PTX_SHARED &&
					      state->checker->unordered_lanes >> lane & 1);
	const bool is_open =
		state->checker->open_addresses >> lane & 1 ||
		(may_change && !facts_at(state->checker, in)->is_weak) ||
		(is_global && state->checker->outputs->writes_may_differ &&
		 (!strays || stray->inside[lane]) && *scattered_at(state, access->addresses[lane]));

	for (uint32_t i = 0; i < access->count; i++) {
		const uint64_t address = element_address(access, lane, i);
		const struct shadow_cell *cell = cell_at(state, warp, access, lane, address);
		struct shadow value = read_cell(cell, access, address, origin_at(warp, in, lane));

		if (is_open || (extends_sign && is_inexact(&value)) ||
		    (is_global && cell && cell->atomic & byte_mask(address, access->element_bytes)))
			make_unspecified(&value);
		if (strays)
			mark_stray(&value, access, i, stray->inside[lane],
				   origin_at(warp, in, lane));
		if (access->operands)
			shadow_set(state, warp, access->operands[i], lane, &value);
		else if (is_bulk(in))
			state->carried[i] = value.unset ? unspecified_shadow : value;
		else
			shadow_merge(state, event_at(warp, in, lane), &state->moved, &value);
	}
}

/*
 * Whether an element is at fault even if other bytes of its store are set. Padding is not computed
 * with, and a compiler that stores a struct at once also loads it so.
 */
static bool cannot_be_padding(const struct value_state *state, const struct shadow *value,
			      uint32_t bytes)
{
	if (!(value->unset & low_bits(UINT64_C(8) * bytes)))
		return false;
	if (value->origin.cause >= ABSENT_LANE)
		return true;
	const struct ptx_instruction *read =
		&state->checker->launch->kernel->code.items[value->origin.instruction];
	const bool loaded_alone = read->modifiers & MOD(SHARED) && read->output_count == 1 &&
				  read->type.bits == 8 * bytes &&
				  facts_at(state->checker, read)->operation == OP_LOAD;

	return bytes >= WORD && has_no_set_byte(value, bytes) &&
	       (value->origin.cause == COMPUTED_FROM_UNSET || loaded_alone);
}

/* A GPU has its variables and functions at other addresses. Allocations keep theirs. */
static bool is_own_address(const struct ptx_launch *launch, uint64_t value)
{
	LIST_EACH(const struct ptx_variable, variable, launch->kernel->variables)
		if (is_lent(variable->space) &&
		    value - launch->variable_addresses[variable->number] <= variable->bytes)
			return true;
	return generic_space(launch, value) != MOD(GLOBAL) ||
	       value - FIRST_FUNCTION_ADDRESS <= UINT32_MAX;
}

static bool stores_own_address(const struct checker *checker, const struct ptx_access *access,
			       uint32_t element, uint32_t lane)
{
	return access->space == PTX_GLOBAL &&
	       (checker->stored_pointers >> element & 1 ||
		(access->element_bytes == sizeof(uint64_t) &&
		 is_own_address(checker->launch, access->values[element][lane])));
}

static struct shadow moved_shadow(const struct value_state *state, const struct ptx_access *access,
				  uint32_t element)
{
	if (access->purpose != FOR_DATA)
		return access->purpose == FOR_NANS ? unspecified_shadow : (struct shadow){0};
	return is_bulk(access->in) ? state->carried[element] : state->moved;
}

static void store_lane(struct value_state *state, const struct ptx_warp *warp,
		       const struct ptx_access *access, uint32_t lane)
{
	struct shadow values[MAX_OUTPUTS];
	bool only_unset = true;

	for (uint32_t i = 0; i < access->count; i++) {
		values[i] = access->operands
				    ? shadow_of(state, warp, access->in, access->operands[i], lane)
				    : moved_shadow(state, access, i);
		only_unset &= has_no_set_byte(&values[i], access->element_bytes);
		if (stores_own_address(state->checker, access, i, lane))
			make_unspecified(&values[i]);
		if (access->space == PTX_GLOBAL)
			scatter_note(state, access, i, lane, &values[i]);
	}
	for (uint32_t i = 0; i < access->count; i++) {
		const uint64_t address = element_address(access, lane, i);

		write_cell(cell_at(state, warp, access, lane, address), access, address, &values[i],
			   origin_at(warp, access->in, lane),
			   only_unset ||
				   cannot_be_padding(state, &values[i], access->element_bytes));
	}
}

static void update_lane(struct value_state *state, const struct ptx_warp *warp,
			const struct ptx_access *access, uint32_t lane)
{
	const struct ptx_instruction *in = access->in;
	const struct origin origin = origin_at(warp, in, lane);
	struct shadow results[MAX_OUTPUTS];

	for (uint32_t i = 0; i < access->count; i++) {
		const uint64_t address = element_address(access, lane, i);
		struct shadow_cell *cell = cell_at(state, warp, access, lane, address);
		struct shadow value = results[i] = read_cell(cell, access, address, origin);

		make_unspecified(&results[i]);
		shadow_update(state, warp, access, i, cell, &value);
		if (access->space == PTX_GLOBAL)
			scatter_note(state, access, i, lane, &value);
		write_cell(cell, access, address, &value, origin,
			   has_no_set_byte(&value, access->element_bytes));
	}
	for (uint32_t i = 0; i < in->output_count && i < access->count; i++)
		shadow_set(state, warp, in->outputs[i], lane, &results[i]);
}

void shadow_access(void *context, struct ptx_warp *warp, const struct ptx_access *access)
{
	struct value_state *state = context;
	const uint32_t open = access->lanes & state->checker->open_addresses;

	if (access->space == PTX_PARAM || access->space == PTX_CONST) {
		shadow_set_results(state, warp, access->in, access->lanes, NULL);
		shadow_set_results(state, warp, access->in, open, &unspecified_shadow);
		return;
	}
	if (access->purpose >= FOR_TENSOR_MAP ||
	    (access->kind == PTX_UPDATE && !access->operands && !is_bulk(access->in)))
		return;
	/* An earlier volatile load, which was taken as exact, might have seen this store. */
	state->is_steered |= access->space == PTX_SHARED && access->kind != PTX_LOAD &&
			     state->checker->unordered_lanes;
	EACH_LANE(lane, access->kind == PTX_LOAD ? 0 : open)
	{
		*(access->space == PTX_GLOBAL ? scattered_at(state, access->addresses[lane])
					      : &state->is_steered) = true;
		state->checker->outputs->writes_may_differ = true;
	}
	EACH_LANE(lane, access->lanes)
	{
		(access->kind == PTX_LOAD    ? load_lane
		 : access->kind == PTX_STORE ? store_lane
					     : update_lane)(state, warp, access, lane);
	}
	if (access->in->role == ROLE_WARPGROUP)
		shadow_factor_load(state, access);
}

/* A struct has padding only beside a wider member, which the same thread stores. */
static bool is_padding(const struct value_state *state, const struct shadow_cell *cell,
		       uint64_t word)
{
	const struct ptx_instruction *code = state->checker->launch->kernel->code.items;
	const struct origin writer = cell->writers[word % 2];

	if (!cell->has_neighbours &&
	    cell->written & ~cell->only_unset & byte_mask(word * WORD, WORD))
		return true;
	for (uint64_t near = word - PADDING_REACH; near != word + PADDING_REACH + 1; near++) {
		const struct shadow_cell *other =
			sparse_find(&state->checker->outputs->cells, near / 2);

		if (other && other->written & ~other->only_unset & byte_mask(near * WORD, WORD) &&
		    other->writers[near % 2].thread == writer.thread &&
		    code[other->writers[near % 2].instruction].type.bits >
			    code[writer.instruction].type.bits)
			return true;
	}
	return false;
}

static void check_output(struct value_state *state, const struct shadow_cell *cell, uint64_t index)
{
	const struct ptx_instruction *code = state->checker->launch->kernel->code.items;

	for (uint64_t word = 2 * index; word < 2 * index + 2; word++) {
		const struct origin writer = cell->writers[word % 2];

		if (cell->only_unset & byte_mask(word * WORD, WORD) &&
		    (cell->origins[word % 2].cause >= ABSENT_LANE ||
		     !is_padding(state, cell, word)))
			report_unset(state, cell->origins[word % 2],
				     (struct event){&code[writer.instruction], state->block->number,
						    writer.thread},
				     "an uninitialised value is stored in global memory");
	}
}

void shadow_memory_start(struct value_state *state)
{
	uint64_t *bytes_in_use = &state->checker->outputs->bytes_in_use;

	state->shared = state->local =
		(struct sparse_array){sizeof(struct shadow_cell), bytes_in_use};
	state->shared_sums = (struct sparse_array){sizeof(struct open_sum), bytes_in_use};
}

void shadow_memory_end(struct value_state *state)
{
	struct ptx_outputs *outputs = state->checker->outputs;
	const bool has_finished = !state->block->live_warps;

	/* Its blocks pass values to each other, and end in the order of their ranks. */
	for (uint32_t rank = state->block->rank; rank < state->block->cluster_size; rank++) {
		struct value_state *other =
			state_in(state->block->cluster[rank], state->block, state);

		other->is_steered = state->is_steered |= other->is_steered;
	}
	outputs->atomics_unspecified |= state->is_steered;
	outputs->writes_may_differ |= state->is_steered;
	LIST_EACH(const uint64_t, index, state->written) {
		struct shadow_cell *cell = sparse_item(&outputs->cells, *index);

		if (has_finished && cell->only_unset && !state->checker->finding.defect)
			check_output(state, cell, *index);
		if (has_finished && cell->shadow.unset)
			padding_note(outputs, *index);
		if (state->is_steered || !has_finished)
			make_unspecified(&cell->shadow);
	}
	outputs->bytes_in_use -= state->written.count * sizeof(*state->written.items);
	free(state->written.items);
	sparse_free(&state->shared);
	sparse_free(&state->local);
	sparse_free(&state->shared_sums);
}
