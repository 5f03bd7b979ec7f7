/* The definitions of a module, and those that one kernel uses. */
#include "interpreter/outline.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "interpreter/parse/parser.h"

/* A function's results, in brackets, come before its name. */
static char *name_in(struct token run)
{
	int64_t depth = 0;

	TOKENS_EACH(token, run) {
		depth += token_is(&token, "(") - token_is(&token, ")");
		if (depth == 0 && token.kind == TOKEN_NAME)
			return token_copy(&token);
	}
	return allocate(1, 1);
}

static void define(struct ptx_outline *outline, struct ptx_definition definition)
{
	if (definition.kind != DECLARES_KERNEL &&
	    name_index_is_first(&outline->names, definition.name))
		*LIST_ADD(outline->places) = outline->definitions.count;
	*LIST_ADD(outline->definitions) = definition;
}

/* A body that lacks its last brace ends at the next function. */
static struct token body_at(const char *start)
{
	const char *end = start;
	int64_t depth = 0;

	for (struct token token = token_first(start);
	     depth > 0 || (end == start && *token.text == '{'); token = token_next(token)) {
		if (token.kind == TOKEN_END || token_begins_function(&token))
			break;
		depth += (*token.text == '{') - (*token.text == '}');
		end = token_end(token);
	}
	return tokens_between(start, end);
}

/* A kernel that lacks its first brace has a statement before the semicolon, and is no declaration.
 */
static bool is_declaration(const struct ptx_statement *heading)
{
	const struct token name = token_next(heading->function);
	struct token last = name;

	TOKENS_EACH(token, heading->operands)
		last = token;
	return token_end(heading->whole)[-1] == ';' &&
	       (last.text == name.text || token_is(&last, ")") || last.kind == TOKEN_NUMBER ||
		last.kind == TOKEN_DOTTED);
}

/* Returns where it ends. */
static const char *read_function(struct ptx_outline *outline, const struct ptx_statement *heading)
{
	const char *end = token_end(heading->whole);
	const struct token body = body_at(end);
	const bool is_kernel = token_is(&heading->function, ".entry");

	if (is_kernel || body.length > 0)
		define(outline,
		       (struct ptx_definition){
			       .name = name_in(tokens_between(heading->function.text, end)),
			       .kind = !is_kernel				 ? DEFINES_FUNCTION
				       : !body.length && is_declaration(heading) ? DECLARES_KERNEL
										 : DEFINES_KERNEL,
			       .heading = heading->whole,
			       .body = body,
		       });
	return token_end(body);
}

/* The run begins with their state space. */
static void read_variables(struct ptx_outline *outline, struct parser *parser, struct token run,
			   enum ptx_definition_kind kind)
{
	struct cursor *cursor = &parser->cursor;
	struct ptx_symbol symbol = {0};

	while (run.length > 0) {
		struct token initialiser = tokens_cut(&run, ",");
		const struct token declarator = tokens_cut(&initialiser, "=");

		cursor_open(cursor, declarator.text, token_end(declarator));
		if (declarator.kind == TOKEN_DOTTED)
			take_storage(parser, &symbol);
		take_declarator(parser, &symbol);
		define(outline, (struct ptx_definition){.name = name_in(declarator),
							.kind = kind,
							.heading = declarator,
							.body = initialiser,
							.bytes = cursor->failed || !symbol.bytes
									 ? UNKNOWN
									 : symbol.bytes});
		free(cursor->tokens);
	}
}

static void find_variables(struct ptx_outline *outline, struct parser *parser, struct token run)
{
	bool is_external = false;

	TOKENS_EACH(token, run) {
		const bool is_constant = token_is(&token, ".const");
		const bool is_dynamic = is_external && token_is(&token, ".shared");

		is_external = token_is(&token, ".extern");
		if (!is_constant && !is_dynamic && !token_is(&token, ".global"))
			continue;
		read_variables(outline, parser, tokens_between(token.text, token_end(run)),
			       is_constant  ? DEFINES_CONSTANT
			       : is_dynamic ? DEFINES_DYNAMIC_SHARED
					    : DEFINES_GLOBAL);
		return;
	}
}

void ptx_outline_read(struct ptx_outline *outline, const char *text)
{
	struct parser *parser = allocate(1, sizeof(*parser));

	*outline = (struct ptx_outline){0};
	while (*text) {
		const struct ptx_statement statement = ptx_statement_at(text);
		const char *function = statement.function.text;

		/* After a lost semicolon, one statement holds both a variable and a function. */
		find_variables(outline, parser,
			       tokens_between(statement.whole.text,
					      function ? function : token_end(statement.operands)));
		text = function ? read_function(outline, &statement) : token_end(statement.whole);
	}
	free(parser);
}

static struct ptx_definition *find(const struct ptx_outline *outline, struct token name)
{
	char *text = token_copy(&name);
	const uint64_t number = name_index_find(&outline->names, text);

	free(text);
	return number < outline->places.count
		       ? &outline->definitions.items[outline->places.items[number]]
		       : NULL;
}

static bool *mark_of(struct ptx_definition *definition, bool only_calls)
{
	return only_calls ? &definition->is_called : &definition->is_used;
}

static void mark_from(struct ptx_outline *outline, struct ptx_definition *kernel, bool only_calls)
{
	LIST_OF(struct token) bodies = {0};
	bool is_in_call = false;

	*mark_of(kernel, only_calls) = true;
	*LIST_ADD(bodies) = kernel->body;
	for (uint64_t i = 0; i < bodies.count; i++) {
		TOKENS_EACH(token, bodies.items[i]) {
			const bool counts = token.kind == TOKEN_NAME && (is_in_call || !only_calls);
			struct ptx_definition *named = counts ? find(outline, token) : NULL;

			is_in_call = token_is(&token, "call") || (is_in_call && *token.text != ';');
			if (!named || *mark_of(named, only_calls))
				continue;
			*mark_of(named, only_calls) = true;
			*LIST_ADD(bodies) = named->body;
		}
	}
	free(bodies.items);
}

static void take_parameter(struct parser *parser)
{
	struct cursor *cursor = &parser->cursor;
	struct ptx_symbol formal;

	take_storage(parser, &formal);
	while (cursor_peek(cursor)->kind == TOKEN_DOTTED)
		cursor_take(cursor);
	formal.name = cursor_peek(cursor);
	formal.bytes = formal.element_bytes;
	if (formal.name->kind == TOKEN_NAME)
		take_declarator(parser, &formal);
	parameter_add(parser, &formal);
}

/* It needs only the types, and passes over a new directive or a mistake. */
static bool read_heading(struct ptx_kernel *kernel, struct token heading)
{
	struct parser *parser = allocate(1, sizeof(*parser));
	struct cursor *cursor = &parser->cursor;
	bool is_in_list = false;

	parser->kernel = kernel;
	cursor_open(cursor, heading.text, token_end(heading));
	while (cursor_peek(cursor)->kind != TOKEN_END) {
		if (is_in_list && token_is(cursor_peek(cursor), ".param")) {
			take_parameter(parser);
		} else if (take_if(cursor, ".reqntid")) {
			take_block_size(cursor, kernel->required_block);
		} else {
			const char mark = *cursor_take(cursor)->text;

			is_in_list = mark == '(' || (is_in_list && mark != ')');
		}
	}

	/* If a body follows, it is only the bracket that is missing. */
	const bool is_whole = !is_in_list || *token_end(heading) == '{';
	const bool is_known = is_whole && !(is_in_list && cursor->failed);

	free(cursor->tokens);
	free(parser);
	return is_known;
}

bool ptx_outline_choose(struct ptx_outline *outline, const char *entry)
{
	struct ptx_definition *kernel = find(outline, tokens_of(entry));

	if (!kernel || kernel->kind != DEFINES_KERNEL)
		return false;
	mark_from(outline, kernel, false);
	mark_from(outline, kernel, true);
	outline->knows_parameters = read_heading(&outline->kernel, kernel->heading);
	return true;
}

void ptx_outline_free(struct ptx_outline *outline)
{
	LIST_EACH(struct ptx_definition, definition, outline->definitions)
		free(definition->name);
	free(outline->definitions.items);
	free(outline->places.items);
	name_index_free(&outline->names);
	kernel_release(&outline->kernel);
}
