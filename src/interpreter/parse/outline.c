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
		if (token.kind == TOKEN_END || token_is(&token, ".entry") ||
		    token_is(&token, ".func"))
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
			       .kind = !is_kernel		 ? DEFINES_FUNCTION
				       : is_declaration(heading) ? DECLARES_KERNEL
								 : DEFINES_KERNEL,
			       .heading = heading->whole,
			       .body = body,
		       });
	return token_end(body);
}

static void read_variables(struct ptx_outline *outline, struct parser *parser,
			   const struct ptx_statement *statement, enum ptx_definition_kind kind)
{
	struct token rest = tokens_between(statement->name.text, token_end(statement->operands));
	struct cursor *cursor = &parser->cursor;
	struct ptx_symbol symbol = {0};

	while (rest.length > 0) {
		struct token initialiser = tokens_cut(&rest, ",");
		const struct token declarator = tokens_cut(&initialiser, "=");

		cursor_open(cursor, declarator.text, token_end(declarator));
		while (declarator.kind == TOKEN_DOTTED && !cursor->failed &&
		       !take_storage(parser, &symbol))
			cursor_take(cursor);
		take_declarator(parser, &symbol);
		define(outline,
		       (struct ptx_definition){.name = name_in(declarator),
					       .kind = kind,
					       .heading = declarator,
					       .body = initialiser,
					       .bytes = cursor->failed ? 0 : symbol.bytes});
		free(cursor->tokens);
	}
}

void ptx_outline_read(struct ptx_outline *outline, const char *text)
{
	struct parser *parser = allocate(1, sizeof(*parser));

	*outline = (struct ptx_outline){0};
	while (*text) {
		const struct ptx_statement statement = ptx_statement_at(text);
		const bool may_declare = statement.name.kind == TOKEN_DOTTED &&
					 !token_is(&statement.name, ".section");
		struct token rest = may_declare ? statement.whole : tokens_of("");
		const struct token words = tokens_cut(&rest, "=");

		text = token_end(statement.whole);
		if (statement.function.length > 0)
			text = read_function(outline, &statement);
		else if (tokens_have(words, ".const"))
			read_variables(outline, parser, &statement, DEFINES_CONSTANT);
		else if (tokens_have(words, ".global"))
			read_variables(outline, parser, &statement, DEFINES_GLOBAL);
		else if (tokens_have(words, ".shared") && tokens_have(words, ".extern"))
			read_variables(outline, parser, &statement, DEFINES_DYNAMIC_SHARED);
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

static void mark_used(struct ptx_outline *outline, struct ptx_definition *kernel)
{
	LIST_OF(struct token) bodies = {0};

	kernel->is_used = true;
	*LIST_ADD(bodies) = kernel->body;
	for (uint64_t i = 0; i < bodies.count; i++) {
		TOKENS_EACH(token, bodies.items[i]) {
			struct ptx_definition *named =
				token.kind == TOKEN_NAME ? find(outline, token) : NULL;

			if (!named || named->is_used)
				continue;
			named->is_used = true;
			*LIST_ADD(bodies) = named->body;
		}
	}
	free(bodies.items);
}

/* It passes over what it does not know, such as a new directive, and needs no commas. */
static bool read_heading(struct ptx_kernel *kernel, struct token heading)
{
	struct parser *parser = allocate(1, sizeof(*parser));
	struct cursor *cursor = &parser->cursor;
	struct ptx_symbol formal;
	bool is_in_list = false;

	parser->kernel = kernel;
	cursor_open(cursor, heading.text, token_end(heading));
	while (cursor_peek(cursor)->kind != TOKEN_END) {
		if (is_in_list && token_is(cursor_peek(cursor), ".param")) {
			take_storage(parser, &formal);
			while (cursor_peek(cursor)->kind == TOKEN_DOTTED)
				cursor_take(cursor);
			take_declarator(parser, &formal);
			parameter_add(parser, &formal);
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
	mark_used(outline, kernel);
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
