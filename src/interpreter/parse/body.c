/* The statements of a body: scopes, labels, declarations and instructions. */
#include <stdlib.h>

#include "interpreter/instructions/forms.h"
#include "interpreter/parse/parser.h"

uint32_t label_new(struct parser *parser)
{
	cursor_spend(&parser->cursor, WORK_PER_SYMBOL);
	*LIST_ADD(parser->state.labels) = 0;
	return (uint32_t)parser->state.labels.count - 1;
}

void label_place(struct parser *parser, uint64_t label)
{
	parser->state.labels.items[label] = (uint32_t)parser->kernel->code.count;
}

void code_cut(struct ptx_kernel *kernel, uint64_t length)
{
	while (kernel->code.count > length)
		free(kernel->code.items[--kernel->code.count].matrix);
}

static bool is_label(const struct token *token)
{
	return token->kind == TOKEN_NAME && token_is(token + 1, ":");
}

/* A label is known in all of its scope, also before it stands. */
static void declare_labels(struct parser *parser)
{
	const struct token *first = cursor_peek(&parser->cursor), *token = first;

	for (int64_t depth = 0; token->kind != TOKEN_END && depth >= 0; token++) {
		if (token->kind == TOKEN_MARK)
			depth += (*token->text == '{') - (*token->text == '}');
		else if (depth == 0 && is_label(token))
			symbol_declare(parser, &parser->locals,
				       (struct ptx_symbol){NAMES_LABEL, token, label_new(parser)});
	}
	cursor_spend(&parser->cursor, (uint64_t)(token - first) / 4);
}

static void declare_locals(struct parser *parser, struct ptx_symbol symbol)
{
	if (symbol.space & MODULE_SPACES)
		cursor_refuse(&parser->cursor, "this variable belongs outside the function");
	symbol.of_call = symbol.space == MOD(PARAM);
	do {
		take_declarator(parser, &symbol);
		if (parser->cursor.failed)
			return;
		symbol_place(parser, &symbol);
		if (symbol.space == MOD(LOCAL) && !symbol.in_frame)
			variable_use(parser, &symbol);
		symbol_declare(parser, &parser->locals, symbol);
	} while (take_if(&parser->cursor, ","));
	cursor_expect(&parser->cursor, ";");
}

/* A prototype or a list of targets is read by the instruction that names its label. */
static void decode_label(struct parser *parser)
{
	struct cursor *cursor = &parser->cursor;
	const struct ptx_symbol label = symbol_require(parser, cursor_take(cursor), NAMES_LABEL);

	if (take_if(cursor, ":"))
		label_place(parser, label.value);
	if (take_if(cursor, ".callprototype") || take_if(cursor, ".branchtargets") ||
	    take_if(cursor, ".calltargets"))
		while (cursor_until(cursor, ";"))
			cursor_take(cursor);
}

static void decode_plain(struct parser *parser, struct ptx_instruction in)
{
	const struct inline_frame *frame = &parser->state.frame;

	if (!decode_matrix(parser, &in) && !decode_wmma(parser, &in)) {
		decode_opcode(parser, &in);
		if (!in.form)
			return;
		decode_operands(parser, &in);
	}
	if (frame->depth > 0 && in.form->flow == FLOW_EXIT && in.form == ptx_form_named("ret")) {
		in.form = ptx_form_named("bra");
		in.target = frame->return_label;
	}
	emit_instruction(parser, &in);
}

void emit_lacking(struct parser *parser, const struct ptx_instruction *guarded)
{
	struct ptx_instruction in =
		guarded ? *guarded : (struct ptx_instruction){.guard = NO_GUARD};

	in.form = &lacking_form;
	in.role = ROLE_CONTROL;
	in.offset = parser->kernel->gaps.count - 1;
	emit_instruction(parser, &in);
}

/* The variables that a lacking instruction names are still used. */
static void skip_lacking(struct parser *parser, struct ptx_instruction guarded,
			 const struct token *opcode)
{
	struct cursor *cursor = &parser->cursor;
	const struct token *token = opcode;

	cursor_recover(cursor, opcode, &parser->kernel->gaps);
	while (token + 1 < cursor->next && token[1].kind == TOKEN_DOTTED)
		token++;
	guarded.opcode = opcode->text;
	guarded.opcode_length =
		opcode < cursor->end ? (uint32_t)(token_end(*token) - opcode->text) : 0;
	for (; token < cursor->next && !cursor->failed; token++)
		symbol_find(parser, token, &(struct ptx_symbol){0});
	emit_lacking(parser, &guarded);
}

static void take_guard(struct parser *parser, struct ptx_instruction *in)
{
	struct cursor *cursor = &parser->cursor;

	if (!take_if(cursor, "@"))
		return;
	const bool negated = take_if(cursor, "!");
	const uint32_t guard =
		register_operand(parser, cursor_take(cursor), (struct ptx_type){KIND_PREDICATE, 1});
	if (!cursor->failed) {
		in->guard = guard;
		in->guard_negated = negated;
	}
}

static void decode_instruction(struct parser *parser)
{
	struct cursor *cursor = &parser->cursor;
	struct ptx_kernel *kernel = parser->kernel;
	const struct token *start = parser->state.statement = cursor_peek(cursor);
	const uint64_t first = kernel->code.count;
	struct ptx_instruction in = {.guard = NO_GUARD};

	take_guard(parser, &in);
	const struct token *opcode = cursor->failed ? start : cursor_peek(cursor);
	if (take_if(cursor, "call"))
		decode_call(parser, in);
	else if (take_if(cursor, "brx"))
		decode_indexed_branch(parser, in);
	else
		decode_plain(parser, in);
	if (cursor->failed && !cursor->over_limit) {
		code_cut(kernel, first);
		skip_lacking(parser, in, opcode);
	}
	const struct token *last = cursor->next - 1;
	for (uint64_t i = first; i < kernel->code.count; i++)
		if (kernel->code.items[i].start == start->text)
			kernel->code.items[i].end = token_end(*last);
}

static void decode_statement(struct parser *parser)
{
	struct cursor *cursor = &parser->cursor;
	const struct token *start = cursor_peek(cursor);
	struct ptx_symbol symbol;

	if (token_is(start, "{")) {
		decode_scope(parser);
	} else if (is_label(start)) {
		decode_label(parser);
	} else if (start->kind == TOKEN_DOTTED && take_storage(parser, &symbol)) {
		declare_locals(parser, symbol);
		if (cursor->failed && !cursor->over_limit)
			cursor_recover(cursor, start, &parser->kernel->gaps);
	} else if (!take_location(parser) && !take_pragma(cursor)) {
		decode_instruction(parser);
	}
}

void decode_scope(struct parser *parser)
{
	struct inline_frame *frame = &parser->state.frame;
	const size_t outer_start = frame->scope_start, first = parser->locals.list.count;

	frame->scope_start = first;
	cursor_descend(&parser->cursor);
	cursor_expect(&parser->cursor, "{");
	declare_labels(parser);
	while (cursor_until(&parser->cursor, "}"))
		decode_statement(parser);
	cursor_ascend(&parser->cursor);
	symbols_forget(&parser->locals, first);
	frame->scope_start = outer_start;
}
