/* The scopes in which names are found. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "interpreter/parse/parser.h"

enum { MOST_DIGITS = 7 };

static uint32_t bucket_of(const char *text, int length)
{
	return (uint32_t)(token_hash(0, text, length) >> 20) % HASH_BUCKETS;
}

/* Returns which of the symbol's registers has that name (0 if it is no range), or -1. */
static int64_t index_in(const struct ptx_symbol *symbol, const struct token *name)
{
	const int stem = symbol->name->length;
	uint64_t index = 0;

	if (!symbol->range)
		return token_same(symbol->name, name) ? 0 : -1;
	if (name->length <= stem || name->length - stem > MOST_DIGITS ||
	    memcmp(name->text, symbol->name->text, (size_t)stem) != 0)
		return -1;
	for (int i = stem; i < name->length; i++) {
		if (!isdigit((unsigned char)name->text[i]))
			return -1;
		index = 10 * index + (uint64_t)(name->text[i] - '0');
	}
	return index < symbol->range ? (int64_t)index : -1;
}

/* A range such as %r<8> is filed under its stem, so each way to cut digits off is tried. */
struct ptx_symbol *symbol_in(struct parser *parser, const struct symbol_table *table, size_t first,
			     const struct token *name)
{
	struct ptx_symbol *found = NULL;

	for (int stem = name->length; stem > 0 && name->length - stem <= MOST_DIGITS; stem--) {
		for (size_t at = table->latest[bucket_of(name->text, stem)]; at > first;
		     at = table->list.items[at - 1].earlier) {
			cursor_spend(&parser->cursor, 1);
			if (index_in(&table->list.items[at - 1], name) >= 0) {
				found = &table->list.items[at - 1];
				first = at;
			}
		}
		if (!isdigit((unsigned char)name->text[stem - 1]))
			break;
	}
	return found;
}

void symbol_declare(struct parser *parser, struct symbol_table *table, struct ptx_symbol symbol)
{
	const size_t scope = table == &parser->locals ? parser->state.frame.scope_start : 0;

	if (parser->cursor.failed)
		return;
	if (!symbol.range && symbol_in(parser, table, scope, symbol.name))
		cursor_refuse(&parser->cursor, "'%.*s' is declared twice", symbol.name->length,
			      symbol.name->text);
	symbol.bucket = bucket_of(symbol.name->text, symbol.name->length);
	symbol.earlier = table->latest[symbol.bucket];
	*LIST_ADD(table->list) = symbol;
	table->latest[symbol.bucket] = (uint32_t)table->list.count;
}

void symbols_forget(struct symbol_table *table, size_t first)
{
	while (table->list.count > first) {
		const struct ptx_symbol *last = &table->list.items[--table->list.count];

		table->latest[last->bucket] = last->earlier;
	}
}

bool symbol_find(struct parser *parser, const struct token *name, struct ptx_symbol *symbol)
{
	if (name->kind != TOKEN_NAME)
		return false;
	struct ptx_symbol *found =
		symbol_in(parser, &parser->locals, parser->state.frame.first_symbol, name);
	if (!found) {
		found = symbol_in(parser, &parser->globals, 0, name);
		if (!found || found->name > name)
			return false;
	}
	*symbol = *found;
	symbol->value += (uint64_t)index_in(found, name);
	if (symbol->space & ~(MOD(PARAM) | MOD(LOCAL)))
		variable_use(parser, symbol);
	return true;
}

struct ptx_symbol symbol_require(struct parser *parser, const struct token *name,
				 enum ptx_symbol_kind kind)
{
	static const char *const kinds[] = {"register", "variable", "label", "function"};
	struct ptx_symbol symbol;

	if (symbol_find(parser, name, &symbol) && symbol.kind == kind)
		return symbol;
	cursor_refuse(&parser->cursor, "no %s '%.*s' is declared", kinds[kind], name->length,
		      name->text);
	return (struct ptx_symbol){.kind = kind, .name = name};
}
