/* Declarations of registers, variables and a function's formals. */
#include <stdlib.h>

#include "interpreter/parse/parser.h"

enum { MAX_REGISTERS = 1 << 18, MAX_ALIGNMENT = 1 << 20 };

/* Small enough that no sum of sizes overflows. */
#define MAX_VARIABLE_BYTES (UINT64_C(1) << 38)

static modifier_set take_space(struct cursor *cursor)
{
	static const char *const names[] = {
		[MOD_GLOBAL] = ".global", [MOD_SHARED] = ".shared", [MOD_LOCAL] = ".local",
		[MOD_CONST] = ".const",	  [MOD_PARAM] = ".param",
	};

	for (size_t i = 0; i < ARRAY_LENGTH(names); i++)
		if (take_if(cursor, names[i]))
			return UINT64_C(1) << i;
	return 0;
}

static void skip_attributes(struct cursor *cursor)
{
	if (!take_if(cursor, ".attribute"))
		return;
	cursor_expect(cursor, "(");
	for (uint64_t depth = 1; depth && !cursor->failed;) {
		const struct token *token = cursor_take(cursor);

		depth += token_is(token, "(");
		depth -= token_is(token, ")");
	}
}

static uint64_t take_alignment(struct cursor *cursor)
{
	const uint64_t alignment = take_if(cursor, ".align") ? take_number(cursor) : 1;

	if (alignment & (alignment - 1) || alignment > MAX_ALIGNMENT) {
		cursor_refuse(cursor, "an alignment must be a power of two, and at most 1 MiB");
		return 1;
	}
	return larger(alignment, 1);
}

bool take_storage(struct parser *parser, struct ptx_symbol *symbol)
{
	struct cursor *cursor = &parser->cursor;

	*symbol = (struct ptx_symbol){.kind = NAMES_REGISTER};
	if (!take_if(cursor, ".reg")) {
		symbol->kind = NAMES_VARIABLE;
		symbol->space = take_space(cursor);
		if (!symbol->space)
			return false;
	}
	skip_attributes(cursor);
	const uint64_t alignment = take_alignment(cursor);
	skip_attributes(cursor);
	const uint64_t length = !symbol->space		 ? 1
				: take_if(cursor, ".v2") ? 2
				: take_if(cursor, ".v4") ? 4
							 : 1;
	/* No instruction takes such a type, but the parameters after it must find their places. */
	const bool is_wide = symbol->space && take_if(cursor, ".b128");
	symbol->type = is_wide ? (struct ptx_type){KIND_BITS, 128} : take_type(cursor);
	symbol->element_bytes = length * (symbol->type.bits / 8);
	symbol->alignment =
		larger(larger(alignment, take_alignment(cursor)), symbol->element_bytes);
	if (!(is_wide || symbol->type.id & DECLARABLE) ||
	    (symbol->space && symbol->type.kind == KIND_PREDICATE))
		cursor_refuse(cursor, "a declaration needs a type that is supported");
	/* What follows .ptr describes the memory that it points to. */
	if (take_if(cursor, ".ptr"))
		while (cursor_peek(cursor)->kind == TOKEN_DOTTED)
			if (token_is(cursor_take(cursor), ".align"))
				take_number(cursor);
	return true;
}

void take_declarator(struct parser *parser, struct ptx_symbol *symbol)
{
	struct cursor *cursor = &parser->cursor;

	cursor_spend(cursor, WORK_PER_SYMBOL);
	symbol->name = take_kind(cursor, TOKEN_NAME);
	symbol->bytes = symbol->element_bytes;
	symbol->range = symbol->listed = 0;
	symbol->is_array = false;
	if (symbol->kind == NAMES_REGISTER && take_if(cursor, "<")) {
		symbol->range = take_number(cursor);
		cursor_expect(cursor, ">");
	}
	while (symbol->kind == NAMES_VARIABLE && take_if(cursor, "[")) {
		const uint64_t length =
			token_is(cursor_peek(cursor), "]") ? 0 : take_expression(cursor);

		if (length && symbol->bytes > MAX_VARIABLE_BYTES / length)
			cursor_refuse(cursor, "the array is too big");
		else
			symbol->bytes *= length;
		symbol->is_array = true;
		cursor_expect(cursor, "]");
	}
}

static uint32_t add_register(struct parser *parser, struct ptx_register added)
{
	struct ptx_kernel *kernel = parser->kernel;

	if (kernel->registers.count >= MAX_REGISTERS)
		cursor_limit(&parser->cursor, "too many registers");
	cursor_spend(&parser->cursor, WORK_PER_REGISTER);
	*LIST_ADD(kernel->registers) = added;
	return (uint32_t)kernel->registers.count - 1;
}

uint32_t scratch_register(struct parser *parser, uint32_t bits)
{
	const struct ptx_type type = {bits == 1 ? KIND_PREDICATE : KIND_BITS, bits};

	return add_register(parser, (struct ptx_register){type, .suffix = -1});
}

static void place_registers(struct parser *parser, struct ptx_symbol *symbol)
{
	struct ptx_register added = {symbol->type, symbol->name->text,
				     (uint32_t)symbol->name->length, symbol->range ? 0 : -1};

	symbol->value = add_register(parser, added);
	while ((uint64_t)++added.suffix < symbol->range && !parser->cursor.failed)
		add_register(parser, added);
}

static void append_bytes(uint64_t *used, struct ptx_symbol *symbol)
{
	symbol->value = round_up(*used, larger(symbol->alignment, 1));
	*used = symbol->value + symbol->bytes;
}

void symbol_place(struct parser *parser, struct ptx_symbol *symbol)
{
	struct ptx_kernel *kernel = parser->kernel;
	struct call_stack *stack = &parser->state.stack;

	if (symbol->space & MODULE_SPACES) {
		append_bytes(&parser->module->variable_bytes, symbol);
	} else if (symbol->space == MOD(LOCAL) || symbol->of_call) {
		symbol->in_frame = stack->frame != 0;
		append_bytes(symbol->in_frame ? &stack->frame_bytes : &kernel->local_bytes, symbol);
	} else if (symbol->space == MOD(PARAM)) {
		append_bytes(&kernel->parameter_bytes, symbol);
	} else if (symbol->kind == NAMES_REGISTER) {
		place_registers(parser, symbol);
	}
}

static void take_formals(struct parser *parser, ptx_symbol_list *formals)
{
	struct cursor *cursor = &parser->cursor;

	if (!take_if(cursor, "("))
		return;
	while (cursor_until(cursor, ")")) {
		if (formals->count)
			cursor_expect(cursor, ",");
		struct ptx_symbol *formal = LIST_ADD(*formals);
		if (!take_storage(parser, formal) || formal->space & ~MOD(PARAM))
			cursor_refuse(cursor, "expected .param or .reg");
		take_declarator(parser, formal);
	}
}

void take_signature(struct parser *parser, struct signature *signature)
{
	*signature = (struct signature){0};
	skip_attributes(&parser->cursor);
	take_formals(parser, &signature->results);
	signature->name = take_kind(&parser->cursor, TOKEN_NAME);
	take_formals(parser, &signature->parameters);
}

void signature_free(struct signature *signature)
{
	free(signature->results.items);
	free(signature->parameters.items);
}
