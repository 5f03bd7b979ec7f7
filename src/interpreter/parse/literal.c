/* Numbers and constant expressions. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "interpreter/parse/lexer.h"

static void check_number(struct cursor *cursor, const struct token *token, const char *end)
{
	if (errno || end != token_end(*token))
		cursor_refuse(cursor, "'%.*s' is not a number that fits here", token->length,
			      token->text);
}

uint64_t take_number(struct cursor *cursor)
{
	const struct token *token = take_kind(cursor, TOKEN_NUMBER);
	char *end;

	errno = 0;
	const uint64_t value = strtoull(token->text, &end, 0);
	check_number(cursor, token, end + (*end == 'U'));
	return value;
}

static uint64_t take_term(struct cursor *cursor);

static uint64_t take_nested_term(struct cursor *cursor)
{
	if (take_if(cursor, "-"))
		return -take_term(cursor);
	if (take_if(cursor, "~"))
		return ~take_term(cursor);
	if (take_if(cursor, "WARP_SZ"))
		return LANES;
	if (!take_if(cursor, "("))
		return take_number(cursor);
	const uint64_t value = take_expression(cursor);
	cursor_expect(cursor, ")");
	return value;
}

static uint64_t take_term(struct cursor *cursor)
{
	cursor_descend(cursor);
	const uint64_t value = take_nested_term(cursor);
	cursor_ascend(cursor);
	return value;
}

/* Returns 0 for a token that is no binary operator. */
static int precedence(const struct token *token)
{
	static const char *const levels[][2] = {
		{"|", "|"}, {"&", "&"}, {"<<", ">>"}, {"+", "-"}, {"*", "/"}};

	for (int i = 0; token->kind == TOKEN_MARK && i < (int)ARRAY_LENGTH(levels); i++)
		if (token_is(token, levels[i][0]) || token_is(token, levels[i][1]))
			return i + 1;
	return 0;
}

static uint64_t evaluate(struct cursor *cursor, uint64_t a, char operation, uint64_t b)
{
	switch (operation) {
	case '|':
		return a | b;
	case '&':
		return a & b;
	case '+':
		return a + b;
	case '-':
		return a - b;
	case '*':
		return a * b;
	case '<':
		return a << b % 64;
	default:
		/* Negative operands would need PTX's rules for the sign of each literal. */
		if ((a | b) > INT64_MAX || (operation == '/' && b == 0)) {
			cursor_refuse(cursor, "unsupported constant expression");
			return 0;
		}
		return operation == '/' ? a / b : a >> b % 64;
	}
}

static uint64_t take_above(struct cursor *cursor, int lowest)
{
	uint64_t value = take_term(cursor);

	for (int level; (level = precedence(cursor_peek(cursor))) > lowest;) {
		const char operation = *cursor_take(cursor)->text;

		value = evaluate(cursor, value, operation, take_above(cursor, level));
	}
	return value;
}

uint64_t take_expression(struct cursor *cursor)
{
	return take_above(cursor, 0);
}

/* Returns the width of a float that is given by its bits, as in 0f3f800000, or else 0. */
static uint32_t exact_float_bits(const struct token *token)
{
	const int letter = token->kind == TOKEN_NUMBER ? tolower(token->text[1]) : 0;

	return letter == 'f' && token->length == 10   ? 32
	       : letter == 'd' && token->length == 18 ? 64
						      : 0;
}

static uint64_t take_float(struct cursor *cursor, uint32_t width)
{
	const uint64_t sign = (uint64_t)take_if(cursor, "-") << (width - 1);
	const struct token *token = take_kind(cursor, TOKEN_NUMBER);
	const uint32_t given = exact_float_bits(token);
	union {
		uint64_t bits;
		double twice;
		float single;
	} number = {0};
	char *end;

	errno = 0;
	if (given)
		number.bits = strtoull(token->text + 2, &end, 16);
	else
		number.twice = strtod(token->text, &end);
	check_number(cursor, token, end);
	if (!given && strcspn(token->text, ".eE") >= (size_t)token->length)
		cursor_refuse(cursor, "an integer cannot stand for a float");
	if (given == 32 && width == 64)
		number.twice = (double){number.single};
	else if (given != 32 && width == 32)
		number.single = (float){(float)number.twice};
	return number.bits ^ sign;
}

uint64_t take_literal(struct cursor *cursor, struct ptx_type type)
{
	if (!type.bits || type.id & PAIRS || (type.kind == KIND_FLOAT && !(type.id & ANY_FLOAT))) {
		cursor_refuse(cursor, "this type has no literals");
		return 0;
	}
	const bool is_float =
		type.kind == KIND_FLOAT ||
		(type.kind == KIND_BITS && exact_float_bits(cursor_peek(cursor)) == type.bits);
	const uint64_t value = is_float ? take_float(cursor, type.bits) : take_expression(cursor);

	return type.kind == KIND_PREDICATE ? value != 0 : value & low_bits(type.bits);
}
