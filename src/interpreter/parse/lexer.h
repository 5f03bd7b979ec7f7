/* PTX as tokens, and a cursor over them that remembers the first error. */
#ifndef INTERPRETER_PARSE_LEXER_H
#define INTERPRETER_PARSE_LEXER_H

#include "interpreter/module.h"
#include "interpreter/numbers.h"
#include "interpreter/token.h"

/* After an error only TOKEN_END is to be seen, so parsing unwinds without a check at each step. */
struct cursor {
	struct token *tokens;
	const struct token *next, *end;
	uint64_t digest; /* of the tokens taken */
	uint64_t work_left;
	uint32_t depth; /* of scopes and brackets */
	bool failed;
	bool over_limit; /* the error is one that skipping a statement does not mend */
	struct ptx_error error;
};

/* On the tokens that begin before `end`. The caller frees `tokens`. */
void cursor_open(struct cursor *cursor, const char *text, const char *end);
void cursor_refuse(struct cursor *cursor, const char *format, ...)
	__attribute__((format(printf, 2, 3)));
void cursor_limit(struct cursor *cursor, const char *what);
/* Counts steps of work, of which a module gets only so many. */
void cursor_spend(struct cursor *cursor, uint64_t steps);
/* Notes the error as a gap, and goes on after the statement that begins at `start`. */
void cursor_recover(struct cursor *cursor, const struct token *start, ptx_gap_list *gaps);
/* Around whatever can nest. */
void cursor_descend(struct cursor *cursor);
void cursor_ascend(struct cursor *cursor);

uint64_t token_hash(uint64_t hash, const char *text, int length);

const struct token *cursor_peek(const struct cursor *cursor);
const struct token *cursor_take(struct cursor *cursor);
const struct token *take_kind(struct cursor *cursor, enum token_kind kind);
bool take_if(struct cursor *cursor, const char *text);
void cursor_expect(struct cursor *cursor, const char *text);
bool take_pragma(struct cursor *cursor);
/* For loops over a list: false once `closer` is taken, and after an error. */
bool cursor_until(struct cursor *cursor, const char *closer);

/* literal.c */
uint64_t take_number(struct cursor *cursor);
uint64_t take_expression(struct cursor *cursor);
/* The bits of a constant of the given type. */
uint64_t take_literal(struct cursor *cursor, struct ptx_type type);

/* WARP_SZ looks like one, but is a literal. */
static inline bool is_name(const struct token *token)
{
	return token->kind == TOKEN_NAME && !token_is(token, "WARP_SZ");
}

#endif
