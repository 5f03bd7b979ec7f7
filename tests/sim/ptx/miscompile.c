/* A compiler that gets chosen instructions wrong. */
#include <ctype.h>
#include <string.h>

#include "program.h"

bool has_prefix(const struct ptx_instruction *in, const char *prefix)
{
	const size_t length = strlen(prefix);

	return in->opcode && strncmp(in->opcode, prefix, length) == 0 &&
	       !isalnum((unsigned char)in->opcode[length]);
}

static void spoil(struct ptx_instruction *in, struct traits *traits)
{
	if (has_prefix(in, "neg") || has_prefix(in, "abs") || has_prefix(in, "not"))
		in->form = ptx_form_named("mov");
	else if (in->output_count || (in->matrix && in->matrix->d.count))
		traits->flips_result = true; /* which inverts a comparison */
	else if (in->form->flow != FLOW_ONWARD && in->guard != NO_GUARD)
		in->guard_negated = !in->guard_negated;
	else
		in->form = ptx_form_named("membar"); /* which does nothing */
}

static bool is_among(uint32_t operand, const uint32_t *operands, uint32_t count)
{
	while (count > 0 && operands[count - 1] != operand)
		count--;
	return count > 0;
}

/* Whether one such instruction alone reads the result, until its register is written again. */
static bool is_merged(const struct ptx_kernel *kernel, const struct ptx_instruction *in,
		      const char *user)
{
	const uint32_t result = in->outputs[0];
	bool has_user = false;

	for (uint64_t i = in->number + 1; in->output_count == 1 && i < kernel->code.count; i++) {
		const struct ptx_instruction *next = &kernel->code.items[i];

		if (next->guard == result || is_among(result, next->inputs, next->input_count)) {
			if (has_user || !has_prefix(next, user))
				return false;
			has_user = true;
		}
		if (is_among(result, next->outputs, next->output_count))
			break;
	}
	return has_user;
}

static bool strikes(const struct fault *fault, const struct ptx_kernel *kernel,
		    const struct ptx_instruction *in)
{
	return fault->kind != FAULT_BAD_MERGE || is_merged(kernel, in, fault->driver.user);
}

static bool applies(const struct fault *fault, const struct compiler *compiler)
{
	if (fault->kind == FAULT_BAD_CODE)
		return !*compiler->holds_bad_code;
	return (fault->kind == FAULT_MISCOMPILE || fault->kind == FAULT_BAD_MERGE) &&
	       fault->driver.levels >> compiler->level & 1;
}

void miscompile_kernel(struct kernel *kernel, const struct compiler *compiler)
{
	for (size_t f = 0; f < compiler->gpu->fault_count; f++) {
		const struct fault *fault = &compiler->gpu->faults[f];
		uint64_t seen = 0;

		if (!applies(fault, compiler) ||
		    (*fault->driver.entry && strcmp(fault->driver.entry, kernel->name) != 0))
			continue;
		*compiler->holds_bad_code |= fault->kind == FAULT_BAD_CODE;
		LIST_EACH(struct ptx_instruction, in, kernel->ptx->code)
			if (has_prefix(in, fault->driver.name) &&
			    (fault->n == 0 || fault->n == ++seen) &&
			    strikes(fault, kernel->ptx, in))
				spoil(in, &kernel->traits[in->number]);
		ptx_kernel_order(kernel->ptx);
	}
}
