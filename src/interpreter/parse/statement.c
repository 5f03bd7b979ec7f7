/* Where a statement ends and what its parts are, without regard to what it means. */
#include <limits.h>
#include <string.h>

#include "interpreter/numbers.h"
#include "interpreter/outline.h"

static bool is_mark(struct token token, const char *marks)
{
	return token.kind == TOKEN_MARK && strchr(marks, *token.text);
}

struct token tokens_between(const char *start, const char *end)
{
	return (struct token){start, (int)LESSER(end - start, INT_MAX)};
}

struct token tokens_of(const char *text)
{
	return tokens_between(text, strchr(text, '\0'));
}

/* Adds the token to the run, and goes on to the next. */
static void take_into(struct token *run, struct token *token)
{
	if (run->length == 0)
		*run = *token;
	run->length = tokens_between(run->text, token_end(*token)).length;
	*token = token_next(*token);
}

bool tokens_have(struct token run, const char *word)
{
	TOKENS_EACH(token, run)
		if (token_is(&token, word))
			return true;
	return false;
}

struct token tokens_cut(struct token *rest, const char *mark)
{
	const char *end = token_end(*rest);
	struct token token = token_first(rest->text), head = {rest->text};

	for (int64_t depth = 0; token.text < end && (depth > 0 || !is_mark(token, mark));
	     take_into(&head, &token))
		depth += is_mark(token, "([{") - is_mark(token, ")]}");
	*rest = tokens_between(LESSER(token_end(token), end), end);
	return head;
}

struct token tokens_inside(struct token run)
{
	return run.length > 1 && is_mark(run, "([{")
		       ? tokens_between(run.text + 1, token_end(run) - 1)
		       : run;
}

static bool has_no_semicolon(const struct token *name)
{
	return name->kind == TOKEN_DOTTED &&
	       (token_is(name, ".loc") || token_is(name, ".file") || token_is(name, ".version") ||
		token_is(name, ".target") || token_is(name, ".address_size"));
}

static void take_arguments(struct token *operands, struct token token)
{
	for (bool takes_word = true;
	     token.kind != TOKEN_END && (takes_word || token.kind == TOKEN_NUMBER ||
					 token.kind == TOKEN_STRING || is_mark(token, ",+"));
	     take_into(operands, &token))
		takes_word = is_mark(token, ",") || token_is(&token, "function_name");
}

/* A semicolon ends it only outside the parameters, and not after a .pragma. */
static struct token take_heading(struct ptx_statement *statement, struct token token)
{
	bool is_in_list = false, is_in_pragma = false;

	for (statement->function = token; token.kind != TOKEN_END && !is_mark(token, "{}");
	     take_into(&statement->operands, &token)) {
		if (is_mark(token, ";") && !is_in_list && !is_in_pragma)
			break;
		is_in_list = is_mark(token, "(") || (is_in_list && !is_mark(token, ")"));
		is_in_pragma =
			token_is(&token, ".pragma") || (is_in_pragma && !is_mark(token, ";"));
	}
	return token;
}

/* Returns the token that ends them: a semicolon, or the last brace of a section or of the scope. */
static struct token take_parts(struct ptx_statement *statement, struct token token)
{
	const bool is_section = token_is(&token, ".section");
	struct token *run = &statement->opcode;

	for (int64_t depth = 0; token.kind != TOKEN_END; take_into(run, &token)) {
		if (token_begins_function(&token))
			return take_heading(statement, token);
		if (token.kind != TOKEN_DOTTED && run->length > 0)
			run = &statement->operands;
		depth += (*token.text == '{') - (*token.text == '}');
		if (*token.text == ';' || (*token.text == '}' && depth < (is_section ? 1 : 0)))
			break;
	}
	return token;
}

struct ptx_statement ptx_statement_at(const char *text)
{
	struct token token = token_first(text);
	const struct token none = {token.text};
	struct ptx_statement statement = {.guard = none, .opcode = none, .operands = none};
	const char *end = token_end(token);

	for (bool continues = is_mark(token, "@"); continues; take_into(&statement.guard, &token))
		continues = is_mark(token, "@!");
	statement.name = token;
	statement.is_label = token.kind == TOKEN_NAME && is_mark(token_next(token), ":");
	if (statement.is_label) {
		end = token_end(token_next(token));
	} else if (has_no_semicolon(&token)) {
		take_arguments(&statement.operands, token_next(token));
		end = GREATER(token_end(token), token_end(statement.operands));
	} else if (!is_mark(token, "{}")) {
		token = take_parts(&statement, token);
		end = is_mark(token, ";") || token_is(&statement.name, ".section")
			      ? token_end(token)
			      : token.text;
	}
	statement.whole = tokens_between(none.text, end);
	return statement;
}

struct token ptx_operand(const struct ptx_statement *statement, size_t number)
{
	struct token rest = statement->operands;

	while (number-- > 0)
		(void)tokens_cut(&rest, ",");
	return tokens_cut(&rest, ",");
}
