/*
 * A module as it is written: its statements and definitions. Unlike decoded code, this is complete
 * for any instruction and any size, and it leaves errors to the compiler. It points into the text.
 */
#ifndef INTERPRETER_OUTLINE_H
#define INTERPRETER_OUTLINE_H

#include "base/name_index.h"
#include "interpreter/module.h"
#include "interpreter/token.h"

/* An instruction, a directive, a label, or a brace of a scope. Any part may be empty. */
struct ptx_statement {
	struct token whole; /* with its semicolon */
	struct token guard; /* such as "@!%p1" */
	struct token name;  /* the first token of the opcode */
	struct token opcode, operands;
	struct token function; /* the .entry or .func of a function's heading */
	bool is_label;
};

/* The first at or after `text`. At the end of the text it is empty. */
struct ptx_statement ptx_statement_at(const char *text);
/* With its brackets. They count from 0. */
struct token ptx_operand(const struct ptx_statement *statement, size_t number);

/* NOLINTBEGIN(bugprone-macro-parentheses): a new name */
#define STATEMENTS_EACH(each, run) \
	for (struct ptx_statement each = ptx_statement_at((run).text); \
	     each.whole.text < token_end(run); each = ptx_statement_at(token_end(each.whole)))
/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool token_begins_function(const struct token *token)
{
	return token->kind == TOKEN_DOTTED &&
	       (token_is(token, ".entry") || token_is(token, ".func"));
}

struct token tokens_between(const char *start, const char *end);
struct token tokens_of(const char *text);
bool tokens_have(struct token run, const char *word);
/* Returns what comes before the first such mark outside brackets, and leaves what follows it. */
struct token tokens_cut(struct token *rest, const char *mark);
/* Without the brackets around it, if it has any. */
struct token tokens_inside(struct token run);

enum ptx_definition_kind {
	DEFINES_KERNEL,
	DECLARES_KERNEL,
	DEFINES_FUNCTION,
	DEFINES_CONSTANT,
	DEFINES_GLOBAL,
	DEFINES_DYNAMIC_SHARED,
};

struct ptx_definition {
	char *name;
	enum ptx_definition_kind kind;
	struct token heading;
	struct token body; /* of a variable: its initialiser */
	uint64_t bytes;	   /* of a variable; UNKNOWN if its declaration does not say */
	bool is_used;	   /* by the chosen kernel, through any number of calls and initialisers */
	bool is_called;	   /* likewise, but only through calls that name it */
};

struct ptx_outline {
	LIST_OF(struct ptx_definition) definitions; /* in the order of the text */
	struct name_index names;
	LIST_OF(uint64_t) places; /* of each name among the definitions */
	struct ptx_kernel kernel; /* the chosen one: only its parameters and its required block */
	bool knows_parameters;
};

void ptx_outline_read(struct ptx_outline *outline, const char *text);
/* Call it once. False if there is no such kernel. */
bool ptx_outline_choose(struct ptx_outline *outline, const char *entry);
void ptx_outline_free(struct ptx_outline *outline);

static inline bool is_used_code(const struct ptx_definition *definition)
{
	return definition->is_used && definition->kind <= DEFINES_FUNCTION;
}

static inline bool is_variable(const struct ptx_definition *definition)
{
	return definition->kind == DEFINES_CONSTANT || definition->kind == DEFINES_GLOBAL;
}

#endif
