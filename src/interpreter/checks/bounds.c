/*
 * Accesses that leave their array or allocation and land in another. The interpreter itself stops
 * at those that land nowhere. Each register of a warp has a tag that says what it points into.
 */
#include "base/alloc.h"
#include "interpreter/checks/checker.h"

/* The kernel's variables follow, and then the buffers. */
enum { TAG_UNWRITTEN, TAG_NUMBER, TAG_UNKNOWN, TAG_FIRST_VARIABLE };

/* An access farther out may use the distance between two allocations, which the host gave it. */
enum { MOST_OVERRUN = 4096 };

struct bounds_state {
	struct checker *checker;
	uint32_t tags[];
};

static uint32_t *tags_of(struct bounds_state *state, const struct ptx_warp *warp)
{
	return state->tags + warp->index * state->checker->launch->kernel->registers.count;
}

static uint32_t tag_of(const uint32_t *tags, const struct ptx_instruction *in, uint32_t input)
{
	if (in->variable && input == 0)
		return TAG_FIRST_VARIABLE + in->variable - 1;
	return in->inputs[input] & PTX_CONSTANT ? TAG_NUMBER
						: GREATER(tags[in->inputs[input]], TAG_NUMBER);
}

static uint32_t tag_of_parameter(const struct checker *checker, uint64_t value)
{
	const struct ptx_buffers *buffers = &checker->outputs->buffers;
	const struct ptx_buffer *buffer = ptx_buffer_at(buffers, value);

	if (!buffer || buffer->address != value)
		return buffer ? TAG_UNKNOWN : TAG_NUMBER;
	return (uint32_t)(TAG_FIRST_VARIABLE + checker->launch->kernel->variables.count +
			  (uint64_t)(buffer - buffers->items));
}

static uint32_t tag_of_result(const struct checker *checker, const uint32_t *tags,
			      const struct ptx_instruction *in)
{
	const enum operation_kind operation = facts_at(checker, in)->operation;
	uint32_t pointers = 0, tag = TAG_NUMBER, input = 0;

	if (in->role == ROLE_MEMORY && operation != OP_CONVERT)
		return in->type.bits == 64 ? TAG_UNKNOWN : TAG_NUMBER;
	for (uint32_t i = 0; i < in->input_count; i++) {
		if (tag_of(tags, in, i) != TAG_NUMBER) {
			tag = tag_of(tags, in, input = i);
			pointers++;
		}
	}
	if (!pointers || in->result_mask == 1)
		return TAG_NUMBER;
	const bool keeps = operation == OP_ADD || operation == OP_CONVERT ||
			   (operation == OP_MOVE && !(in->modifiers & (MOD(PACK) | MOD(UNPACK)))) ||
			   (operation == OP_SUBTRACT && input == 0) ||
			   (operation == OP_MULTIPLY_ADD && input == 2);
	return keeps && pointers == 1 ? tag : TAG_UNKNOWN;
}

static void follow_pointers(void *context, struct ptx_warp *warp, const struct ptx_instruction *in,
			    uint32_t lanes)
{
	struct bounds_state *state = context;
	uint32_t *tags = tags_of(state, warp);
	uint32_t tag = tag_of_result(state->checker, tags, in);
	const bool loads_parameter = in->modifiers & MOD(PARAM) && in->inputs[0] & PTX_CONSTANT &&
				     facts_at(state->checker, in)->operation == OP_LOAD;

	for (uint32_t i = 0; i < in->output_count; i++) {
		uint32_t *old = &tags[in->outputs[i]];

		if (loads_parameter)
			tag = tag_of_parameter(state->checker,
					       warp_read(warp, in->outputs[i])[first_lane(lanes)]);
		*old = lanes == warp->alive || *old == TAG_UNWRITTEN || *old == tag ? tag
										    : TAG_UNKNOWN;
	}
}

static bool leaves_variable(const struct ptx_launch *launch, const struct ptx_variable *variable,
			    const struct ptx_access *access, uint64_t address)
{
	const bool of_module = is_lent(variable->space);
	const bool is_dynamic = variable->space == PTX_SHARED && variable->is_external;
	const uint64_t size = is_dynamic ? launch->dynamic_shared_bytes : variable->bytes;
	const uint64_t offset = address - (of_module ? launch->variable_addresses[variable->number]
						     : variable->offset);

	/* A wider load than the source asked for may take in the padding after an array. */
	if (variable->space != access->space || variable->space == PTX_PARAM ||
	    (!is_dynamic && !size))
		return false;
	return offset >= size || (access->kind != PTX_LOAD && size - offset < access_bytes(access));
}

static bool leaves(const struct checker *checker, uint64_t object, const struct ptx_access *access,
		   uint64_t address)
{
	const struct ptx_kernel *kernel = checker->launch->kernel;

	if (object < kernel->variables.count)
		return leaves_variable(checker->launch, &kernel->variables.items[object], access,
				       address);
	const struct ptx_buffer *buffer =
		&checker->outputs->buffers.items[object - kernel->variables.count];
	return access->space == PTX_GLOBAL &&
	       address - (buffer->address + buffer->bytes) < MOST_OVERRUN;
}

static uint32_t pointers_among(const struct checker *checker, const uint32_t *tags,
			       const struct ptx_access *access)
{
	uint32_t elements = 0;

	for (uint32_t i = 0; access->kind == PTX_STORE && access->operands && i < access->count;
	     i++)
		if (!(access->operands[i] & PTX_CONSTANT) &&
		    tags[access->operands[i]] - TAG_FIRST_VARIABLE <
			    checker->launch->kernel->variables.count)
			elements |= UINT32_C(1) << i;
	return elements;
}

/* Of the pointer that an access goes through. A tensor's own address comes from its map. */
static uint32_t tag_of_access(const struct checker *checker, const uint32_t *tags,
			      const struct ptx_access *access)
{
	const struct ptx_instruction *in = access->in;
	const enum operation_kind operation = facts_at(checker, in)->operation;
	const bool is_source =
		(operation == OP_COPY || operation == OP_BULK) && access->kind == PTX_LOAD;

	if (access->purpose >= FOR_TENSOR_MAP)
		return TAG_UNKNOWN;
	if (operation != OP_BULK || !(in->modifiers & MOD(RANK)))
		return tag_of(tags, in, is_source);
	return access->space == PTX_SHARED
		       ? tag_of(tags, in, is_source ? 1 + (uint32_t)in->variant : 0)
		       : TAG_UNKNOWN;
}

static void check_access(void *context, struct ptx_warp *warp, const struct ptx_access *access)
{
	struct bounds_state *state = context;
	struct stray_lanes *stray = &state->checker->stray;
	const struct ptx_instruction *in = access->in;
	const uint32_t tag = tag_of_access(state->checker, tags_of(state, warp), access);

	state->checker->stored_pointers =
		pointers_among(state->checker, tags_of(state, warp), access);
	if (!is_lent(access->space))
		stray->lanes = 0;
	if (tag < TAG_FIRST_VARIABLE || in->role != ROLE_MEMORY || !in->opcode)
		return;
	EACH_LANE(lane, access->lanes)
	{
		if (!leaves(state->checker, tag - TAG_FIRST_VARIABLE, access,
			    access->addresses[lane]))
			continue;
		if (may_stray(access)) {
			stray->lanes |= UINT32_C(1) << lane;
			stray->inside[lane] = 0;
		} else {
			report_defect(
				state->checker, DEFECT_OUT_OF_BOUNDS, event_at(warp, in, lane),
				(struct event){0},
				"an access lies outside the array that its pointer belongs to");
		}
	}
}

static uint64_t state_bytes(const struct ptx_launch *launch)
{
	return sizeof(struct bounds_state) +
	       warps_in(launch) * launch->kernel->registers.count * sizeof(uint32_t);
}

static void *start_block(void *checker, struct ptx_block *block)
{
	struct bounds_state *state = allocate(1, state_bytes(block->launch));

	state->checker = checker;
	return state;
}

struct ptx_observer bounds_observer(struct checker *checker)
{
	return (struct ptx_observer){
		.context = checker,
		.block_bytes = state_bytes(checker->launch),
		.start_block = start_block,
		.end_block = free_block_state,
		.after = follow_pointers,
		.access = check_access,
	};
}
