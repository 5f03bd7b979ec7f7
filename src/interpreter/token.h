/* The tokens of PTX. Any text has them, whether it is a valid module or not. */
#ifndef INTERPRETER_TOKEN_H
#define INTERPRETER_TOKEN_H

#include <stdbool.h>
#include <stdint.h>

/* "ld.global.u32" is a name and two dotted words. */
enum token_kind { TOKEN_END, TOKEN_NAME, TOKEN_DOTTED, TOKEN_NUMBER, TOKEN_STRING, TOKEN_MARK };

/* One token, or a run of them with the kind of its first. An empty run still points at a text. */
struct token {
	const char *text;
	int length;
	uint32_t line; /* only under a cursor */
	enum token_kind kind;
};

/* Skips spaces and comments. At the end of the text, the token is empty. */
struct token token_first(const char *text);
bool token_is(const struct token *token, const char *text);
bool token_same(const struct token *a, const struct token *b);
char *token_copy(const struct token *token);

static inline const char *token_end(struct token token)
{
	return token.text + token.length;
}

static inline struct token token_next(struct token token)
{
	return token_first(token_end(token));
}

/* The arguments for "%.*s". */
#define TOKEN_TEXT(token) (token).length, (token).text

/* NOLINTBEGIN(bugprone-macro-parentheses): a new name */
#define TOKENS_EACH(each, run) \
	for (struct token each = token_first((run).text); each.text < token_end(run); \
	     each = token_next(each))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
