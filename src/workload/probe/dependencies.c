#include "workload/probe/dependencies.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_name(struct ptx_token token)
{
	return token.length > 0 &&
	       (isalpha((unsigned char)token.start[0]) || strchr("_$%", token.start[0]));
}

/* Returns the text from an opening bracket to the matching closing one. */
static struct ptx_token group_at(struct ptx_token open)
{
	struct ptx_token token = open;

	for (long depth = 0; token.length > 0; token = ptx_next(token)) {
		depth += ptx_token_is(token, "(") + ptx_token_is(token, "{");
		depth -= ptx_token_is(token, ")") + ptx_token_is(token, "}");
		if (depth <= 0)
			break;
	}
	return (struct ptx_token){open.start, (size_t)(token.start - open.start) + token.length};
}

static void add_symbol(struct dependencies *deps, struct ptx_token name, struct symbol symbol)
{
	symbol.name = text_head(name.start, name.length);
	if (name_index_is_first(&deps->numbers, symbol.name))
		*LIST_ADD(deps->symbols) = symbol;
	else
		free(symbol.name);
}

/* Returns the last token of the definition. A function may be declared without a body. */
static struct ptx_token read_function(struct dependencies *deps, struct ptx_token token)
{
	struct ptx_token name = {0};

	for (; token.length > 0 && !ptx_token_is(token, ";"); token = ptx_next(token)) {
		if (ptx_token_is(token, "{") && name.length > 0) {
			add_symbol(deps, name, (struct symbol){.body = group_at(token)});
			return group_at(token);
		}
		if (ptx_token_is(token, "("))
			token = group_at(token);
		else if (name.length == 0 && is_name(token))
			name = token;
	}
	return token;
}

/* By how much a word such as .v4 or .b32 multiplies the size of a variable, in bits. */
static uint64_t factor_of(struct ptx_token token)
{
	uint64_t factor = 1;

	for (const char *at = token.start; at + 2 < token.start + token.length; at++)
		if (at[0] == '.' && strchr("vbsuf", at[1]) && isdigit((unsigned char)at[2]))
			factor *= strtoul(at + 2, NULL, 10);
	return factor;
}

static struct ptx_token read_variables(struct dependencies *deps, struct ptx_token token,
				       enum symbol_kind kind)
{
	uint64_t bits = 1;

	for (; token.length > 0 && !is_name(token); token = ptx_next(token))
		bits *= factor_of(token);
	while (is_name(token)) {
		const struct ptx_token name = token;
		struct symbol symbol = {.kind = kind, .bytes = bits / 8, .body = {token.start}};

		for (token = ptx_next(token);
		     token.length > 0 && !ptx_token_is(token, ",") && !ptx_token_is(token, ";");
		     token = ptx_next(token)) {
			if (ptx_token_is(token, "["))
				symbol.bytes *= strtoull(ptx_next(token).start, NULL, 0);
			symbol.is_set |= ptx_token_is(token, "=");
			if (symbol.is_set)
				symbol.body = token = group_at(token);
		}
		add_symbol(deps, name, symbol);
		if (ptx_token_is(token, ","))
			token = ptx_next(token);
	}
	return token;
}

static void read_symbols(struct dependencies *deps, const char *ptx)
{
	bool is_extern = false;

	for (struct ptx_token token = ptx_first(ptx); token.length > 0; token = ptx_next(token)) {
		is_extern |= directive_has(token, "extern");
		if (directive_has(token, "entry") || directive_has(token, "func"))
			token = read_function(deps, token);
		else if (directive_has(token, "const"))
			token = read_variables(deps, token, SYMBOL_CONSTANT);
		else if (directive_has(token, "global"))
			token = read_variables(deps, token, SYMBOL_GLOBAL);
		else if (directive_has(token, "shared") && is_extern)
			token = read_variables(deps, token, SYMBOL_DYNAMIC_SHARED);
		is_extern &= directive_has(token, "extern");
	}
}

static struct symbol *find(const struct dependencies *deps, struct ptx_token name)
{
	char *text = text_head(name.start, name.length);
	const uint64_t number = name_index_find(&deps->numbers, text);

	free(text);
	return number < deps->symbols.count ? &deps->symbols.items[number] : NULL;
}

static void mark_used(struct dependencies *deps, struct symbol *entry)
{
	LIST_OF(struct ptx_token) bodies = {0};

	entry->is_used = true;
	*LIST_ADD(bodies) = entry->body;
	for (uint64_t i = 0; i < bodies.count; i++) {
		const struct ptx_token body = bodies.items[i];

		for (struct ptx_token token = ptx_first(body.start);
		     token.start < body.start + body.length; token = ptx_next(token)) {
			struct symbol *named = is_name(token) ? find(deps, token) : NULL;

			if (!named || named->is_used)
				continue;
			named->is_used = true;
			*LIST_ADD(bodies) = named->body;
		}
	}
	free(bodies.items);
}

static void find_sum_type(struct dependencies *deps, struct ptx_token body)
{
	for (struct statement statement = {.end = body.start};
	     statement_next(&statement, body.start + body.length);)
		if (statement_sums_floats(&statement) &&
		    (deps->sum_type == ELEMENT_NONE ||
		     element_epsilon(statement_type(&statement)) > element_epsilon(deps->sum_type)))
			deps->sum_type = statement_type(&statement);
}

void dependencies_find(struct dependencies *deps, const char *ptx, const char *entry)
{
	*deps = (struct dependencies){0};
	read_symbols(deps, ptx);

	struct symbol *kernel = find(deps, (struct ptx_token){entry, strlen(entry)});

	if (kernel)
		mark_used(deps, kernel);
	LIST_EACH(const struct symbol, symbol, deps->symbols)
		if (symbol->kind == SYMBOL_FUNCTION && symbol->is_used)
			find_sum_type(deps, symbol->body);
}

void dependencies_free(struct dependencies *deps)
{
	LIST_EACH(struct symbol, symbol, deps->symbols)
		free(symbol->name);
	free(deps->symbols.items);
	name_index_free(&deps->numbers);
}
