/*
 * Finds the registers that steer a kernel: those that flow into an address, a branch, or the choice
 * of lanes that work together. A card that gets those wrong faults or hangs, which other settings
 * model, so faults of arithmetic spare them. The slice is backward, by register and blind to the
 * order of instructions. It follows the arguments of calls, but nothing else through memory.
 */
#include <stdlib.h>
#include <string.h>

#include "program.h"

struct slice {
	bool *registers;
	bool *arguments; /* by the constant that is the address of a call's .param */
	bool grew;
};

static void mark(struct slice *slice, bool *steers)
{
	slice->grew |= !*steers;
	*steers = true;
}

static void mark_all(struct slice *slice, const uint32_t *operands, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++)
		if (!(operands[i] & PTX_CONSTANT))
			mark(slice, &slice->registers[operands[i]]);
}

static bool any_steers(const struct slice *slice, const uint32_t *registers, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++)
		if (slice->registers[registers[i]])
			return true;
	return false;
}

static void mark_guard(struct slice *slice, const struct ptx_instruction *in)
{
	mark_all(slice, &in->guard, in->guard != NO_GUARD);
}

static void mark_roots(struct slice *slice, const struct ptx_instruction *in)
{
	if (in->matrix || (in->role != ROLE_MOVE && in->role != ROLE_ARITHMETIC))
		mark_guard(slice, in);
	if (sends_registers(in))
		mark_all(slice, &in->inputs[in->input_count - 1], 1);
	if (in->role == ROLE_WARPGROUP || (is_bulk(in) && !sends_registers(in)) ||
	    (in->opcode && strcmp(in->form->name, "mbarrier") == 0))
		mark_all(slice, in->inputs, in->input_count);
	else if (in->role == ROLE_MEMORY || in->role == ROLE_CONTROL)
		mark_all(slice, in->inputs, LESSER(in->input_count, 1));
	else if (in->role == ROLE_EXCHANGE)
		mark_all(slice, in->inputs + 1, in->input_count - 1);
}

static void follow(struct slice *slice, const struct ptx_instruction *in)
{
	const struct ptx_matrix *matrix = in->matrix;
	bool steers = any_steers(slice, in->outputs, in->output_count);

	if (in->passes_argument) {
		bool *argument = &slice->arguments[in->inputs[0] & ~PTX_CONSTANT];

		if (steers)
			mark(slice, argument);
		steers |= *argument && !in->output_count;
	}
	if (steers) {
		mark_guard(slice, in);
		mark_all(slice, in->inputs, in->input_count);
	}
	if (matrix && any_steers(slice, matrix->d.registers, matrix->d.count)) {
		mark_all(slice, matrix->a.registers, matrix->a.count);
		mark_all(slice, matrix->b.registers, matrix->b.count);
		mark_all(slice, matrix->c.registers, matrix->c.count);
	}
}

void spare_steering_registers(struct kernel *kernel)
{
	struct slice slice = {
		.registers = allocate(kernel->ptx->registers.count, sizeof(bool)),
		.arguments = allocate(kernel->ptx->constants.count, sizeof(bool)),
	};

	for (uint64_t i = 0; i < kernel->ptx->code.count; i++)
		mark_roots(&slice, &kernel->ptx->code.items[i]);
	while (slice.grew) {
		slice.grew = false;
		for (uint64_t i = kernel->ptx->code.count; i-- > 0;)
			follow(&slice, &kernel->ptx->code.items[i]);
	}
	for (uint32_t i = 0; i < kernel->ptx->registers.count; i++)
		if (slice.registers[i])
			kernel->exposed_bits[i] = 0;
	free(slice.registers);
	free(slice.arguments);
}
