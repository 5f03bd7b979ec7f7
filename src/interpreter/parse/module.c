/* The top level of a module, in two passes: first its declarations, then each body. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "interpreter/parse/parser.h"

enum { FUNCTION_SPACING = 16, MOST_VERSION = 9999 };

static void take_version(struct parser *parser)
{
	struct cursor *cursor = &parser->cursor;
	char *dot;

	cursor_expect(cursor, ".version");
	const struct token *version = take_kind(cursor, TOKEN_NUMBER);
	const uint64_t major = strtoull(version->text, &dot, 10);
	if (major > MOST_VERSION || *dot != '.' || !isdigit((unsigned char)dot[1]))
		cursor_refuse(cursor, "malformed .version");
	else
		parser->module->version = (uint32_t)(10 * major + (uint64_t)(dot[1] - '0'));
	parser->module->version_line = version->line;
}

static void take_target(struct parser *parser)
{
	struct cursor *cursor = &parser->cursor;
	struct ptx_module *module = parser->module;
	char *end = NULL;

	cursor_expect(cursor, ".target");
	const struct token *target = take_kind(cursor, TOKEN_NAME);
	if (strncmp(target->text, "sm_", 3) == 0 && isdigit((unsigned char)target->text[3]))
		module->target =
			(uint32_t)smaller(strtoull(target->text + 3, &end, 10), UINT32_MAX);
	if (end && (*end == 'a' || *end == 'f'))
		module->target_suffix = *end++;
	if (end != token_end(*target))
		cursor_refuse(cursor, "there is no .target %.*s", target->length, target->text);
	module->target_line = target->line;
	while (take_if(cursor, ","))
		take_kind(cursor, TOKEN_NAME);
}

static void take_header(struct parser *parser)
{
	take_version(parser);
	take_target(parser);
	cursor_expect(&parser->cursor, ".address_size");
	cursor_expect(&parser->cursor, "64");
}

/* A function's name as the last operand is, as a rule, its address. */
static void note_address(struct parser *parser, const struct token *token)
{
	if (token->kind != TOKEN_NAME || *token->text == '%' || !token_is(token - 1, ",") ||
	    !token_is(token + 1, ";"))
		return;
	struct ptx_symbol *named = symbol_in(parser, &parser->globals, 0, token);
	if (named)
		named->address_taken = true;
}

static void skip_braces(struct parser *parser)
{
	struct cursor *cursor = &parser->cursor;

	while (cursor_until(cursor, "{"))
		cursor_take(cursor);
	for (uint64_t depth = 1; depth && !cursor->failed;) {
		if (!cursor_until(cursor, "}")) {
			depth--;
			continue;
		}
		const struct token *token = cursor_take(cursor);
		depth += token_is(token, "{");
		note_address(parser, token);
	}
}

static void declare_function(struct parser *parser)
{
	struct cursor *cursor = &parser->cursor;
	const struct token *definition = cursor_peek(cursor);
	struct signature signature;

	cursor_spend(cursor, WORK_PER_FUNCTION);
	take_signature(parser, &signature);
	signature_free(&signature);
	while (cursor_peek(cursor)->kind != TOKEN_END && !token_is(cursor_peek(cursor), "{") &&
	       !token_is(cursor_peek(cursor), ";"))
		if (!take_pragma(cursor))
			cursor_take(cursor);
	if (take_if(cursor, ";"))
		definition = NULL;
	struct ptx_symbol *earlier = symbol_in(parser, &parser->globals, 0, signature.name);
	const struct ptx_symbol function = {
		.kind = NAMES_FUNCTION,
		.name = signature.name,
		.value = FIRST_FUNCTION_ADDRESS + FUNCTION_SPACING * parser->globals.list.count,
		.definition = definition,
	};

	if (cursor->failed)
		return;
	if (!earlier || earlier->kind != NAMES_FUNCTION || (earlier->definition && definition))
		symbol_declare(parser, &parser->globals, function);
	else if (definition)
		earlier->definition = definition;
	if (definition)
		skip_braces(parser);
}

/* An .alias, a texture and the like cost only the instructions that name them. */
static void declare_other(struct parser *parser, bool external)
{
	struct cursor *cursor = &parser->cursor;
	const struct token *start = cursor_peek(cursor);
	struct ptx_symbol symbol;

	if (take_storage(parser, &symbol)) {
		symbol.external = external;
		declare_module_variables(parser, symbol);
	} else if (!take_pragma(cursor)) {
		take_kind(cursor, TOKEN_END);
	}
	if (cursor->failed && !cursor->over_limit && start->kind == TOKEN_DOTTED) {
		cursor_recover(cursor, start, &parser->module->gaps);
		if (!token_is(cursor->next - 1, ";"))
			cursor_refuse(cursor, "the declaration does not end");
	}
}

static void take_declaration(struct parser *parser)
{
	struct cursor *cursor = &parser->cursor;
	const bool external = take_if(cursor, ".extern");

	if (!external && !take_if(cursor, ".visible") && !take_if(cursor, ".weak"))
		take_if(cursor, ".common");
	if (take_if(cursor, ".entry") || take_if(cursor, ".func"))
		declare_function(parser);
	else if (take_if(cursor, ".section"))
		skip_braces(parser);
	else if (!take_file(parser))
		declare_other(parser, external);
}

static void decode_functions(struct parser *parser, struct ptx_parse_options options)
{
	LIST_EACH(const struct ptx_symbol, function, parser->globals.list) {
		const struct token *definition = function->definition;

		if (definition && (options.with_functions || token_is(definition - 1, ".entry")))
			decode_function(parser, definition,
					!options.entry || token_is(function->name, options.entry));
	}
}

bool ptx_module_parse(struct ptx_module *module, const char *text, struct ptx_parse_options options,
		      struct ptx_error *error)
{
	struct parser *parser = allocate(1, sizeof(*parser));
	struct cursor *cursor = &parser->cursor;

	*module = (struct ptx_module){.text = allocated(strdup(text))};
	parser->module = module;
	cursor_open(cursor, module->text, strchr(module->text, '\0'));
	take_header(parser);
	while (cursor_peek(cursor)->kind != TOKEN_END)
		take_declaration(parser);
	const bool parsed = !cursor->failed;
	if (parsed)
		decode_functions(parser, options);
	else
		*error = cursor->error;
	free(cursor->tokens);
	free(parser->globals.list.items);
	free(parser->locals.list.items);
	free(parser);
	return parsed;
}

void ptx_module_free(struct ptx_module *module)
{
	LIST_EACH(struct ptx_kernel, kernel, module->kernels)
		kernel_release(kernel);
	LIST_EACH(struct ptx_variable, variable, module->variables)
		free(variable->name);
	LIST_EACH(struct ptx_initialiser, initialiser, module->initialisers) {
		free(initialiser->bytes.items);
		free(initialiser->relocations.items);
	}
	LIST_EACH(struct ptx_file, file, module->files)
		free(file->name);
	free(module->kernels.items);
	free(module->variables.items);
	free(module->initialisers.items);
	free(module->files.items);
	free(module->gaps.items);
	free(module->text);
	*module = (struct ptx_module){0};
}

const struct ptx_kernel *ptx_kernel_named(const struct ptx_module *module, const char *name)
{
	LIST_EACH(const struct ptx_kernel, kernel, module->kernels)
		if (kernel->is_entry && strcmp(kernel->name, name) == 0)
			return kernel;
	return NULL;
}
