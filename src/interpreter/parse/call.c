/* Calls, which are inlined where they can be, and branches by an index. */
#include <stdlib.h>

#include "interpreter/instructions/forms.h"
#include "interpreter/parse/parser.h"

/* Beyond these, calls go through the stack, so that a deep tree of them stays small. */
enum { MAX_INLINE_DEPTH = 16, MAX_INLINED_CODE = 1 << 15, MAX_INLINED_REGISTERS = 1 << 14 };

struct ptx_symbol take_actual(struct parser *parser, const struct ptx_symbol *formal,
			      const struct token *name)
{
	const struct ptx_symbol actual = symbol_require(parser, name, NAMES_VARIABLE);

	if (!actual.of_call || actual.bytes != formal->bytes)
		cursor_refuse(&parser->cursor, "'%.*s' does not suit the function", name->length,
			      name->text);
	return actual;
}

/* A formal .param is another name for the caller's own. */
static void bind_variable(struct parser *parser, struct ptx_symbol *formal,
			  const struct token *name)
{
	const struct ptx_symbol actual = take_actual(parser, formal, name);

	formal->value = actual.value;
	formal->in_frame = actual.in_frame;
	formal->of_call = true;
}

static void pass_arguments(struct parser *parser, ptx_symbol_list *formals)
{
	struct cursor *cursor = &parser->cursor;

	if (!formals->count && token_is(cursor_peek(cursor), ";"))
		return;
	cursor_expect(cursor, ",");
	cursor_expect(cursor, "(");
	LIST_EACH(struct ptx_symbol, formal, *formals) {
		if (formal > formals->items)
			cursor_expect(cursor, ",");
		if (formal->kind == NAMES_VARIABLE) {
			bind_variable(parser, formal, cursor_take(cursor));
			continue;
		}
		symbol_place(parser, formal);
		emit_helper(parser, NULL, ptx_form_named("mov"), (uint32_t)formal->value,
			    take_source(parser, formal->type), formal->type.bits);
	}
	cursor_expect(cursor, ")");
}

/* Takes "(a, b)," if it is there. */
static void take_result_names(struct cursor *cursor, ptx_symbol_list *names)
{
	if (!take_if(cursor, "("))
		return;
	do {
		cursor_spend(cursor, WORK_PER_SYMBOL);
		LIST_ADD(*names)->name = take_kind(cursor, TOKEN_NAME);
	} while (take_if(cursor, ","));
	cursor_expect(cursor, ")");
	cursor_expect(cursor, ",");
}

void decode_callee(struct parser *parser, const struct token *definition,
		   const struct signature *signature)
{
	struct kernel_state *state = &parser->state;
	const struct inline_frame caller = state->frame;
	const struct token *statement = state->statement;
	const struct ptx_source source = state->source, own_source = state->own_source;
	const size_t first = parser->locals.list.count;

	state->frame = (struct inline_frame){
		.caller = &caller,
		.definition = definition,
		.first_symbol = first,
		.scope_start = first,
		.depth = caller.depth + 1,
		.return_label = label_new(parser),
	};
	state->source = (struct ptx_source){0};
	LIST_EACH(const struct ptx_symbol, formal, signature->results)
		symbol_declare(parser, &parser->locals, *formal);
	LIST_EACH(const struct ptx_symbol, formal, signature->parameters)
		symbol_declare(parser, &parser->locals, *formal);
	while (cursor_peek(&parser->cursor)->kind != TOKEN_END &&
	       !token_is(cursor_peek(&parser->cursor), "{"))
		cursor_take(&parser->cursor);
	decode_scope(parser);
	label_place(parser, state->frame.return_label);
	symbols_forget(&parser->locals, first);
	state->frame = caller;
	state->statement = statement;
	state->source = source;
	state->own_source = own_source;
}

/* The cursor stands after the function's name in the call, and ends after the call. */
static void expand_call(struct parser *parser, const struct token *definition,
			const ptx_symbol_list *results)
{
	struct cursor *cursor = &parser->cursor;
	const struct token *arguments = cursor->next;
	struct signature signature;

	cursor->next = definition;
	take_signature(parser, &signature);
	const struct token *body = cursor->next;
	struct ptx_symbol *formals = signature.results.items;
	const size_t count = LESSER(results->count, signature.results.count);

	cursor->next = arguments;
	if (results->count != signature.results.count)
		cursor_refuse(cursor, "the call has the wrong number of results");
	pass_arguments(parser, &signature.parameters);
	cursor_expect(cursor, ";");
	for (size_t i = 0; i < count; i++)
		if (formals[i].kind == NAMES_VARIABLE)
			bind_variable(parser, &formals[i], results->items[i].name);
		else
			symbol_place(parser, &formals[i]);
	const struct token *after = cursor->next;

	cursor->next = body;
	decode_callee(parser, definition, &signature);
	cursor->next = after;
	for (size_t i = 0; i < count; i++)
		if (formals[i].kind == NAMES_REGISTER)
			emit_helper(
				parser, NULL, ptx_form_named("mov"),
				register_operand(parser, results->items[i].name, formals[i].type),
				(uint32_t)formals[i].value, formals[i].type.bits);
	signature_free(&signature);
}

static bool can_inline(const struct parser *parser, const struct token *definition)
{
	const struct inline_frame *frame = &parser->state.frame;

	if (frame->depth >= MAX_INLINE_DEPTH || parser->kernel->code.count > MAX_INLINED_CODE ||
	    parser->kernel->registers.count > MAX_INLINED_REGISTERS)
		return false;
	for (; frame; frame = frame->caller)
		if (frame->definition == definition)
			return false;
	return true;
}

/* Printing does nothing, and what it returns is unspecified. */
static void call_system(struct parser *parser, const struct token *name,
			const ptx_symbol_list *results)
{
	struct cursor *cursor = &parser->cursor;

	if (token_is(name, "__assertfail"))
		emit_control(parser, &assertion_form, NO_GUARD, 0);
	else if (!token_is(name, "vprintf"))
		cursor_refuse(cursor, "the function '%.*s' has no body", name->length, name->text);
	else if (results->count == 1)
		emit_unspecified_result(parser, results->items[0].name);
	while (cursor_until(cursor, ";"))
		cursor_take(cursor);
}

/* Returns the label to which lanes go that fail the guard. */
static uint32_t emit_bypass(struct parser *parser, struct ptx_instruction bypass)
{
	bypass.form = ptx_form_named("bra");
	bypass.role = ROLE_CONTROL;
	bypass.modifiers = take_if(&parser->cursor, ".uni") ? MOD(UNI) : 0;
	bypass.guard_negated = !bypass.guard_negated;
	bypass.target = label_new(parser);
	if (bypass.guard != NO_GUARD)
		emit_instruction(parser, &bypass);
	return bypass.target;
}

void decode_call(struct parser *parser, struct ptx_instruction call)
{
	struct cursor *cursor = &parser->cursor;
	const uint32_t end = emit_bypass(parser, call);
	ptx_symbol_list results = {0};
	struct ptx_symbol callee = {0};

	take_result_names(cursor, &results);
	const struct token *name = cursor_take(cursor);
	if (!symbol_find(parser, name, &callee) || callee.kind != NAMES_REGISTER)
		callee = symbol_require(parser, name, NAMES_FUNCTION);
	if (callee.kind == NAMES_REGISTER)
		call_through_stack(parser, NULL, name, &results);
	else if (!callee.definition)
		call_system(parser, name, &results);
	else if (can_inline(parser, callee.definition))
		expand_call(parser, callee.definition, &results);
	else
		call_through_stack(parser, callee.definition, NULL, &results);
	label_place(parser, end);
	free(results.items);
}

void decode_indexed_branch(struct parser *parser, struct ptx_instruction branch)
{
	struct cursor *cursor = &parser->cursor;

	cursor_expect(cursor, ".idx");
	const uint32_t end = emit_bypass(parser, branch);
	const uint32_t index = take_source(parser, (struct ptx_type){KIND_UNSIGNED, 32});
	cursor_expect(cursor, ",");
	const struct ptx_symbol list = symbol_require(parser, cursor_take(cursor), NAMES_LABEL);
	cursor_expect(cursor, ";");
	if (cursor->failed)
		return;
	const struct token *after = cursor->next;
	uint64_t count = 0;

	cursor->next = list.name + 2;
	cursor_expect(cursor, ".branchtargets");
	do {
		const struct ptx_symbol label =
			symbol_require(parser, cursor_take(cursor), NAMES_LABEL);

		emit_control(parser, ptx_form_named("bra"), emit_equals(parser, index, count++),
			     (uint32_t)label.value);
	} while (take_if(cursor, ","));
	emit_control(parser, &no_target_form, NO_GUARD, 0);
	label_place(parser, end);
	cursor->next = after;
}
