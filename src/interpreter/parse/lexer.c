#include "interpreter/parse/lexer.h"

#include <ctype.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/alloc.h"

/* These bound the time and memory that any text can take. */
enum { MAX_TOKENS = 1 << 24, MAX_TOKEN_LENGTH = 1 << 16, MAX_WORK = 1 << 27, MAX_DEPTH = 200 };
enum { BYTES_PER_STEP = 16, WORK_PER_GAP = 256 };

static bool in_word(char c)
{
	return isalnum((unsigned char)c) || c == '_' || c == '$';
}

static const char *word_end(const char *text)
{
	while (in_word(*text) || (text[0] == ':' && text[1] == ':'))
		text += *text == ':' ? 2 : 1;
	return text;
}

static const char *number_end(const char *text)
{
	const bool decimal = !isalpha((unsigned char)text[1]) || tolower(text[1]) == 'e';

	while (in_word(*text) || *text == '.' ||
	       (decimal && (*text == '-' || *text == '+') && tolower(text[-1]) == 'e'))
		text++;
	return text;
}

/* Returns the end of the comment or space at `text`; or `text` itself if there is none. */
static const char *blank_end(const char *text)
{
	static const char byte_order_mark[] = "\xef\xbb\xbf";

	if (text[0] == '/' && text[1] == '/')
		return text + strcspn(text, "\r\n");
	if (text[0] == '/' && text[1] == '*') {
		const char *close = strstr(text + 2, "*/");

		return close ? close + 2 : strchr(text, '\0');
	}
	if (*text == *byte_order_mark && strncmp(text, byte_order_mark, 3) == 0)
		return text + 3;
	while (isspace((unsigned char)*text))
		text++;
	return text;
}

struct token token_first(const char *text)
{
	for (const char *next; (next = blank_end(text)) != text;)
		text = next;

	struct token token = {.text = text, .kind = TOKEN_MARK};
	const char *end = text + 1;

	if (!*text)
		return (struct token){.text = text, .kind = TOKEN_END};
	if (isdigit((unsigned char)*text)) {
		token.kind = TOKEN_NUMBER;
		end = number_end(text);
	} else if (in_word(*text) || ((*text == '%' || *text == '.') && in_word(text[1]))) {
		token.kind = *text == '.' ? TOKEN_DOTTED : TOKEN_NAME;
		end = word_end(text + 1);
	} else if (*text == '"' && end[strcspn(end, "\"\r\n")] == '"') {
		token.kind = TOKEN_STRING;
		end = strchr(end, '"') + 1;
	} else if ((*text == '<' || *text == '>') && text[1] == *text) {
		end++;
	}
	token.length = (int)LESSER(end - text, INT_MAX);
	return token;
}

static uint32_t lines_between(const char *text, const char *end)
{
	uint32_t lines = 0;

	for (; text < end; text++)
		lines += *text == '\n' || (*text == '\r' && text[1] != '\n');
	return lines;
}

void cursor_open(struct cursor *cursor, const char *text, const char *end)
{
	LIST_OF(struct token) tokens = {0};
	uint32_t line = 1;
	bool too_long = false;

	for (struct token token = token_first(text); !too_long; token = token_first(text)) {
		token.line = line += lines_between(text, token.text);
		if (token.text >= end)
			break;
		*LIST_ADD(tokens) = token;
		too_long = tokens.count == MAX_TOKENS || token.length >= MAX_TOKEN_LENGTH;
		text = token_end(token);
	}
	struct token *last = LIST_ADD(tokens);
	*last = (struct token){"the end", (int)strlen("the end"), line, TOKEN_END};
	*cursor = (struct cursor){
		.tokens = tokens.items,
		.next = too_long ? last : tokens.items,
		.end = last,
		.work_left = MAX_WORK,
	};
	if (too_long)
		cursor_limit(cursor, "the text, or a word in it, is too long");
}

void cursor_refuse(struct cursor *cursor, const char *format, ...)
{
	const struct token *last_taken = cursor->next - (cursor->next > cursor->tokens);
	va_list arguments;

	if (cursor->failed)
		return;
	cursor->failed = true;
	cursor->error.line = last_taken->line;
	va_start(arguments, format);
	if (vsnprintf(cursor->error.text, sizeof(cursor->error.text), format, arguments) < 0)
		cursor->error.text[0] = '\0';
	va_end(arguments);
}

void cursor_limit(struct cursor *cursor, const char *what)
{
	cursor->failed = cursor->over_limit;
	cursor_refuse(cursor, "%s", what);
	cursor->over_limit = true;
}

void cursor_spend(struct cursor *cursor, uint64_t steps)
{
	if (steps > cursor->work_left)
		cursor_limit(cursor, "the module is too big to decode");
	cursor->work_left -= smaller(steps, cursor->work_left);
}

void cursor_recover(struct cursor *cursor, const struct token *start, ptx_gap_list *gaps)
{
	*LIST_ADD(*gaps) = cursor->error;
	cursor->failed = false;
	cursor->next = start;
	cursor_spend(cursor, WORK_PER_GAP);
	for (uint64_t depth = 0; cursor_peek(cursor)->kind != TOKEN_END;) {
		if (depth == 0 && token_is(cursor_peek(cursor), "}"))
			return;
		const struct token *token = cursor_take(cursor);
		depth += token_is(token, "{");
		depth -= token_is(token, "}");
		if (depth == 0 && token_is(token, ";"))
			return;
	}
}

void cursor_descend(struct cursor *cursor)
{
	if (++cursor->depth > MAX_DEPTH)
		cursor_limit(cursor, "scopes or brackets are nested too deeply");
}

void cursor_ascend(struct cursor *cursor)
{
	cursor->depth--;
}

uint64_t token_hash(uint64_t hash, const char *text, int length)
{
	for (int i = 0; i < length; i++)
		hash = (hash ^ (uint8_t)text[i]) * UINT64_C(0x100000001b3);
	return hash;
}

bool token_is(const struct token *token, const char *text)
{
	for (int i = 0; i < token->length; i++)
		if (token->text[i] != text[i])
			return false;
	return !text[token->length];
}

bool token_same(const struct token *a, const struct token *b)
{
	return a->length == b->length && memcmp(a->text, b->text, (size_t)a->length) == 0;
}

char *token_copy(const struct token *token)
{
	return copy_of_bytes(token->text, (size_t)token->length);
}

const struct token *cursor_peek(const struct cursor *cursor)
{
	return cursor->failed ? cursor->end : cursor->next;
}

const struct token *cursor_take(struct cursor *cursor)
{
	const struct token *token = cursor_peek(cursor);

	if (token->kind == TOKEN_END) {
		cursor_refuse(cursor, "the text ends too soon");
		return token;
	}
	cursor->digest = token_hash(cursor->digest, token->text, token->length);
	cursor_spend(cursor, 1 + (uint64_t)token->length / BYTES_PER_STEP);
	return cursor->next++;
}

const struct token *take_kind(struct cursor *cursor, enum token_kind kind)
{
	const struct token *token = cursor_take(cursor);

	if (token->kind != kind)
		cursor_refuse(cursor, "unexpected '%.*s'", token->length, token->text);
	return token;
}

bool take_if(struct cursor *cursor, const char *text)
{
	const bool found = token_is(cursor_peek(cursor), text);

	if (found)
		cursor_take(cursor);
	return found;
}

void cursor_expect(struct cursor *cursor, const char *text)
{
	const struct token *token = cursor_peek(cursor);

	if (!take_if(cursor, text))
		cursor_refuse(cursor, "expected '%s' before '%.*s'", text, token->length,
			      token->text);
}

bool cursor_until(struct cursor *cursor, const char *closer)
{
	if (cursor_peek(cursor)->kind == TOKEN_END)
		cursor_expect(cursor, closer);
	return !cursor->failed && !take_if(cursor, closer);
}

bool take_pragma(struct cursor *cursor)
{
	if (!take_if(cursor, ".pragma"))
		return false;
	do
		take_kind(cursor, TOKEN_STRING);
	while (take_if(cursor, ","));
	cursor_expect(cursor, ";");
	return true;
}
