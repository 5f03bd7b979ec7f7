#include "workload/probe/statement.h"

#include <string.h>

static bool is_one_of(struct ptx_token token, const char *marks)
{
	return token.length == 1 && strchr(marks, token.start[0]);
}

static void extend(struct ptx_token *span, struct ptx_token token)
{
	if (span->length == 0)
		span->start = token.start;
	span->length = (size_t)(token.start - span->start) + token.length;
}

/* In ld.global.L1::evict_last.f32 the colons end no label. */
static bool is_label(struct ptx_token token)
{
	return !memchr(token.start, '.', token.length) && is_one_of(ptx_next(token), ":");
}

/* Reads the guard and the opcode, and returns the next token. */
static struct ptx_token read_opcode(struct statement *statement, struct ptx_token token)
{
	for (bool continues = is_one_of(token, "@"); continues; token = ptx_next(token)) {
		extend(&statement->guard, token);
		continues = is_one_of(token, "@!");
	}
	for (bool continues = true; continues && token.length > 0 && !is_one_of(token, ";");
	     token = ptx_next(token)) {
		extend(&statement->opcode, token);
		continues = is_one_of(token, ":") || token.start[token.length] == ':';
	}
	return token;
}

bool statement_next(struct statement *statement, const char *limit)
{
	struct ptx_token token = ptx_first(statement->end);
	size_t operand = 0;
	long depth = 0;

	while (token.length > 0 && (is_one_of(token, "{};:") || is_label(token)))
		token = ptx_next(token);
	if (token.length == 0 || token.start >= limit)
		return false;
	*statement = (struct statement){
		.start = token.start, .guard = {token.start}, .opcode = {token.start}};
	for (size_t i = 0; i < STATEMENT_OPERANDS; i++)
		statement->operands[i].start = "";
	for (token = read_opcode(statement, token);
	     token.length > 0 && token.start < limit && !is_one_of(token, ";");
	     token = ptx_next(token)) {
		depth += is_one_of(token, "([{") - is_one_of(token, ")]}");
		if (depth == 0 && is_one_of(token, ","))
			operand++;
		else if (operand < STATEMENT_OPERANDS)
			extend(&statement->operands[operand], token);
	}
	statement->end = token.start + token.length;
	return true;
}

/* Steps through an opcode's dot-separated pieces. Begin with an empty piece at its start. */
static struct ptx_token next_piece(struct ptx_token opcode, struct ptx_token piece)
{
	const char *end = opcode.start + opcode.length;
	const char *start = piece.start + piece.length;

	start += start < end && *start == '.';

	const char *dot = memchr(start, '.', (size_t)(end - start));

	return (struct ptx_token){start, (size_t)((dot ? dot : end) - start)};
}

bool statement_has(const struct statement *statement, const char *word)
{
	struct ptx_token piece = {statement->opcode.start};

	do
		piece = next_piece(statement->opcode, piece);
	while (piece.length > 0 && !ptx_token_is(piece, word));
	return piece.length > 0;
}

bool directive_has(struct ptx_token token, const char *word)
{
	return token.start[0] == '.' && statement_has(&(struct statement){.opcode = token}, word);
}

enum element_type statement_type(const struct statement *statement)
{
	struct ptx_token piece = {statement->opcode.start};
	enum element_type type;

	do {
		piece = next_piece(statement->opcode, piece);

		const bool is_pair =
			piece.length > 2 && text_starts(piece.start + piece.length - 2, "x2");

		type = element_named(piece.start, piece.length - (is_pair ? 2 : 0));
	} while (piece.length > 0 && type == ELEMENT_NONE);
	return type;
}

bool statement_sums_floats(const struct statement *statement)
{
	return (text_starts(statement->opcode.start, "atom.") ||
		text_starts(statement->opcode.start, "red.")) &&
	       statement_has(statement, "add") && element_is_float(statement_type(statement));
}

struct ptx_token operand_first(struct ptx_token operand)
{
	const struct ptx_token first = ptx_first(operand.start);

	return is_one_of(first, "([{") ? ptx_next(first) : first;
}
