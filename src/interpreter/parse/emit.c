/* Adding to a kernel's code and constants, and the steps that the decoder makes up itself. */
#include "interpreter/parse/parser.h"

enum { MAX_INSTRUCTIONS = 1 << 20, MAX_CONSTANTS = 1 << 16 };

void emit_instruction(struct parser *parser, const struct ptx_instruction *in)
{
	const struct kernel_state *state = &parser->state;
	struct ptx_instruction *added = LIST_ADD(parser->kernel->code);

	*added = *in;
	added->number = (uint32_t)parser->kernel->code.count - 1;
	added->line = state->statement->line;
	added->start = state->statement->text;
	added->end = added->start + state->statement->length;
	added->source = state->source;
	added->own_source = state->own_source;
	if (++parser->instructions > MAX_INSTRUCTIONS)
		cursor_limit(&parser->cursor, "too many instructions");
}

static struct ptx_instruction step(const struct ptx_form *form, uint32_t to, uint32_t from,
				   uint32_t bits)
{
	return (struct ptx_instruction){
		.form = form,
		.type = {bits == 1 ? KIND_PREDICATE : KIND_BITS, bits},
		.guard = NO_GUARD,
		.outputs = {to},
		.output_count = 1,
		.inputs = {from},
		.input_count = 1,
		.result_mask = low_bits(bits),
	};
}

void emit_helper(struct parser *parser, const struct ptx_instruction *beside,
		 const struct ptx_form *form, uint32_t to, uint32_t from, uint32_t bits)
{
	struct ptx_instruction helper = step(form, to, from, bits);

	if (beside) {
		helper.guard = beside->guard;
		helper.guard_negated = beside->guard_negated;
		helper.variable = beside->variable;
	}
	emit_instruction(parser, &helper);
}

uint32_t emit_special(struct parser *parser, const struct ptx_instruction *beside,
		      struct special_register special)
{
	const uint32_t scratch = scratch_register(parser, special.bits);

	emit_helper(parser, beside, &special_form, scratch, literal_operand(parser, 0),
		    special.bits);
	struct ptx_instruction *read = &parser->kernel->code.items[parser->kernel->code.count - 1];
	read->variant = special.which;
	read->offset = special.index;
	return scratch;
}

void emit_sum(struct parser *parser, uint32_t to, uint32_t from, uint64_t addend)
{
	struct ptx_instruction sum = step(ptx_form_named("add"), to, from, 64);

	sum.inputs[sum.input_count++] = literal_operand(parser, addend);
	emit_instruction(parser, &sum);
}

uint32_t emit_equals(struct parser *parser, uint32_t operand, uint64_t value)
{
	struct ptx_instruction test =
		step(ptx_form_named("setp"), scratch_register(parser, 1), operand, 1);

	test.type = (struct ptx_type){KIND_UNSIGNED, 64, U64};
	test.variant = EQUAL;
	test.inputs[test.input_count++] = literal_operand(parser, value);
	emit_instruction(parser, &test);
	return test.outputs[0];
}

void emit_control(struct parser *parser, const struct ptx_form *form, uint32_t guard,
		  uint32_t label)
{
	emit_instruction(parser, &(struct ptx_instruction){.form = form,
							   .role = ROLE_CONTROL,
							   .guard = guard,
							   .target = label});
}

uint32_t constant_operand(struct parser *parser, struct ptx_constant constant)
{
	struct ptx_kernel *kernel = parser->kernel;
	struct kernel_state *state = &parser->state;
	const uint64_t hash = (constant.value + constant.variable) * UINT64_C(0x9e3779b97f4a7c15);
	uint32_t *latest = &state->latest_constant[(hash >> 40) % HASH_BUCKETS];

	for (uint32_t at = *latest; at; at = state->earlier_constant.items[at - 1]) {
		const struct ptx_constant *known = &kernel->constants.items[at - 1];

		if (known->value == constant.value && known->base == constant.base &&
		    known->variable == constant.variable)
			return PTX_CONSTANT | (at - 1);
		cursor_spend(&parser->cursor, 1);
	}
	if (kernel->constants.count >= MAX_CONSTANTS)
		cursor_limit(&parser->cursor, "too many constants");
	*LIST_ADD(kernel->constants) = constant;
	*LIST_ADD(state->earlier_constant) = *latest;
	*latest = (uint32_t)kernel->constants.count;
	return PTX_CONSTANT | (*latest - 1);
}
