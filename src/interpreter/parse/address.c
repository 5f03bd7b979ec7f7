/* Operands that name memory, a function or a special register. */
#include "interpreter/instructions/forms.h"
#include "interpreter/parse/parser.h"

enum { RESERVED_SHARED_BYTES = 512 };

static uint64_t take_offset(struct cursor *cursor)
{
	return take_if(cursor, "+") || token_is(cursor_peek(cursor), "-") ? take_expression(cursor)
									  : 0;
}

static uint32_t fixed_address(struct parser *parser, const struct ptx_symbol *variable,
			      uint64_t offset)
{
	struct ptx_constant address = {variable->value + offset};

	if (variable->space == MOD(GLOBAL))
		address = (struct ptx_constant){offset, BASE_VARIABLE, variable->number};
	else if (variable->space == MOD(SHARED) && variable->external)
		address = (struct ptx_constant){offset, BASE_DYNAMIC_SHARED};
	return constant_operand(parser, address);
}

uint32_t variable_base(struct parser *parser, const struct ptx_symbol *variable, uint64_t *offset)
{
	*offset = variable->in_frame ? variable->value : 0;
	return variable->in_frame ? parser->state.stack.frame : fixed_address(parser, variable, 0);
}

static uint32_t take_special(struct parser *parser, const struct ptx_instruction *in,
			     struct ptx_type type)
{
	struct cursor *cursor = &parser->cursor;
	const struct token *name = cursor_take(cursor);
	const char *axis =
		cursor_peek(cursor)->kind == TOKEN_DOTTED ? cursor_take(cursor)->text + 1 : "";
	struct special_register special = {0};

	if (!special_find(name->text, (size_t)name->length, *axis, &special))
		cursor_refuse(cursor,
			      "'%.*s' is not declared, nor a special register that is supported",
			      name->length, name->text);
	else if (special.bits != type.bits || type.kind == KIND_FLOAT)
		cursor_refuse(cursor, "'%.*s' has the wrong type", name->length, name->text);
	return emit_special(parser, in, special);
}

static uint32_t take_variable_address(struct parser *parser, struct ptx_instruction *in,
				      const struct ptx_symbol *variable)
{
	const uint64_t offset = take_offset(&parser->cursor);

	if (in->modifiers & SPACES & ~variable->space)
		cursor_refuse(&parser->cursor, "the variable lies in another state space");
	if (in->modifiers & SPACES && variable->of_call)
		in->modifiers ^= MOD(PARAM) | MOD(LOCAL);
	in->variable = variable->listed;
	if (!variable->in_frame)
		return fixed_address(parser, variable, offset);
	const uint32_t address = scratch_register(parser, 64);
	emit_sum(parser, address, parser->state.stack.frame, variable->value + offset);
	return address;
}

/* Cooperative groups keep their scratch space in shared memory that the driver reserves. */
static bool find_reserved(struct parser *parser, const struct token *name,
			  struct ptx_symbol *symbol)
{
	static const char text[] = "%reserved_smem_offset_1";
	static const struct token reserved = {text, sizeof(text) - 1, .kind = TOKEN_NAME};

	if (!token_same(name, &reserved))
		return false;
	*symbol = (struct ptx_symbol){
		.kind = NAMES_VARIABLE,
		.name = &reserved,
		.space = MOD(SHARED),
		.bytes = RESERVED_SHARED_BYTES,
		.alignment = sizeof(uint64_t),
	};
	variable_use(parser, symbol);
	return true;
}

bool take_named_value(struct parser *parser, struct ptx_instruction *in, bool converts,
		      uint32_t *operand)
{
	struct cursor *cursor = &parser->cursor;
	const struct token *name = cursor_peek(cursor);
	struct ptx_symbol symbol;

	if (!is_name(name))
		return false;
	if (!symbol_find(parser, name, &symbol) && !find_reserved(parser, name, &symbol)) {
		*operand = take_special(parser, in, converts ? in->source_type : in->type);
		return true;
	}
	if (converts || (symbol.kind != NAMES_VARIABLE && symbol.kind != NAMES_FUNCTION))
		return false;
	cursor_take(cursor);
	*operand = symbol.kind == NAMES_FUNCTION ? literal_operand(parser, symbol.value)
						 : take_variable_address(parser, in, &symbol);
	return true;
}

static uint32_t take_base(struct parser *parser, struct ptx_instruction *in, modifier_set space,
			  uint64_t *offset)
{
	struct cursor *cursor = &parser->cursor;
	const struct token *name = cursor_peek(cursor);
	struct ptx_symbol symbol;

	if (name->kind == TOKEN_NUMBER)
		return literal_operand(parser, take_number(cursor));
	if (!symbol_find(parser, name, &symbol) || symbol.kind != NAMES_VARIABLE)
		return take_wide_register(
			parser, (struct ptx_type){KIND_UNSIGNED, space & ~MOD(GLOBAL) ? 32 : 64});
	cursor_take(cursor);
	if (space && space != symbol.space)
		cursor_refuse(cursor, "'%.*s' lies in another state space", name->length,
			      name->text);
	in->passes_argument = symbol.of_call;
	in->variable = symbol.listed;
	in->modifiers = (in->modifiers & ~space) | (symbol.of_call ? MOD(LOCAL) : symbol.space);
	return variable_base(parser, &symbol, offset);
}

void take_address(struct parser *parser, struct ptx_instruction *in, bool is_second)
{
	struct cursor *cursor = &parser->cursor;
	const bool writes = *in->form->name != 'l';
	const modifier_set space = is_second ? MOD(GLOBAL) : space_of(in);
	uint64_t *offset = is_second ? &in->second_offset : &in->offset;

	cursor_expect(cursor, "[");
	in->inputs[in->input_count++] = take_base(parser, in, space, offset);
	*offset += take_offset(cursor);
	cursor_expect(cursor, "]");
	if (writes && in->modifiers & (MOD(PARAM) | MOD(CONST)))
		cursor_refuse(cursor, "constants and a kernel's parameters are read-only");
}

/* A variable that holds a tensor map stands for its generic address. */
static uint32_t take_generic_base(struct parser *parser, const struct ptx_instruction *in,
				  uint64_t *offset)
{
	struct ptx_instruction named = {0};
	const uint32_t base = take_base(parser, &named, 0, offset);

	if (!named.modifiers)
		return base;
	const uint32_t generic = scratch_register(parser, 64);
	emit_helper(parser, in, ptx_form_named("cvta"), generic, base, 64);
	parser->kernel->code.items[parser->kernel->code.count - 1].modifiers = named.modifiers;
	return generic;
}

/* The instruction keeps its modifiers, since they name the spaces of all its addresses. */
void take_bulk_address(struct parser *parser, struct ptx_instruction *in, char letter)
{
	struct cursor *cursor = &parser->cursor;
	uint64_t *offset = letter == 'M'     ? &in->barrier_offset
			   : in->input_count ? &in->second_offset
					     : &in->offset;
	const modifier_set space =
		letter == 'G' ? in->modifiers & SPACES & ~MOD(SHARED) : MOD(SHARED);
	struct ptx_instruction named = {0};

	cursor_expect(cursor, "[");
	in->inputs[in->input_count++] = letter == 'T' ? take_generic_base(parser, in, offset)
						      : take_base(parser, &named, space, offset);
	*offset += take_offset(cursor);
	for (uint32_t i = 0; letter == 'T' && i < in->variant; i++) {
		cursor_expect(cursor, ",");
		if (i == 0)
			cursor_expect(cursor, "{");
		in->inputs[in->input_count++] =
			take_source(parser, (struct ptx_type){KIND_SIGNED, 32, S32});
	}
	if (letter == 'T')
		cursor_expect(cursor, "}");
	cursor_expect(cursor, "]");
}
