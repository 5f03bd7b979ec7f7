/* Operands, as the letters of an instruction's form ask for them. */
#include <string.h>

#include "interpreter/parse/parser.h"

enum { MAX_LOOKAHEAD = 64 };

static const struct ptx_type predicate = {KIND_PREDICATE, 1};

static bool kinds_agree(struct ptx_type has, struct ptx_type wanted)
{
	if (has.kind == KIND_BITS || wanted.kind == KIND_BITS)
		return true;
	if (has.kind == KIND_FLOAT || wanted.kind == KIND_FLOAT || wanted.id & PAIRS)
		return has.id == wanted.id;
	return true;
}

static struct ptx_symbol typed_register(struct parser *parser, const struct token *name,
					struct ptx_type type, bool may_be_wider)
{
	const struct ptx_symbol symbol = symbol_require(parser, name, NAMES_REGISTER);
	const struct ptx_type has = symbol.type;
	const bool wider = may_be_wider && !(type.id & (BFLOATS | TF32)) && has.bits > type.bits;

	if (!kinds_agree(has, type) || (has.bits != type.bits && !wider))
		cursor_refuse(&parser->cursor, "'%.*s' has the wrong type", name->length,
			      name->text);
	return symbol;
}

uint32_t register_operand(struct parser *parser, const struct token *name, struct ptx_type type)
{
	return (uint32_t)typed_register(parser, name, type, false).value;
}

uint32_t take_wide_register(struct parser *parser, struct ptx_type type)
{
	return (uint32_t)typed_register(parser, cursor_take(&parser->cursor), type, true).value;
}

static uint32_t take_value(struct parser *parser, struct ptx_type type, bool may_be_wider)
{
	struct cursor *cursor = &parser->cursor;

	if (is_name(cursor_peek(cursor)))
		return (uint32_t)typed_register(parser, cursor_take(cursor), type, may_be_wider)
			.value;
	return literal_operand(parser, take_literal(cursor, type));
}

uint32_t take_source(struct parser *parser, struct ptx_type type)
{
	return take_value(parser, type, false);
}

static void add_input(struct ptx_instruction *in, uint32_t operand)
{
	in->inputs[in->input_count++] = operand;
}

static void take_result(struct parser *parser, struct ptx_instruction *in, struct ptx_type type,
			bool may_be_wider)
{
	struct ptx_symbol symbol = {.type = type};

	if (take_if(&parser->cursor, "_"))
		symbol.value = scratch_register(parser, type.bits);
	else
		symbol = typed_register(parser, cursor_take(&parser->cursor), type, may_be_wider);
	if (in->output_count == 0)
		in->result_mask = low_bits(symbol.type.bits);
	in->outputs[in->output_count++] = (uint32_t)symbol.value;
}

static uint32_t take_predicate(struct parser *parser, const struct ptx_instruction *in)
{
	if (!take_if(&parser->cursor, "!"))
		return take_source(parser, predicate);
	const uint32_t negated = scratch_register(parser, 1);
	emit_helper(parser, in, ptx_form_named("not"), negated, take_source(parser, predicate), 1);
	return negated;
}

/* The source of a mov, cvta or cvt. */
static uint32_t take_any_source(struct parser *parser, struct ptx_instruction *in, bool converts)
{
	uint32_t operand;

	if (take_named_value(parser, in, converts, &operand))
		return operand;
	return take_value(parser, converts ? in->source_type : in->type, converts);
}

/* Of the rest of the statement, or of the vector that begins there. */
static uint32_t count_commas(const struct token *first)
{
	uint32_t commas = 0;

	for (const struct token *token = first;
	     token->kind != TOKEN_END && token < first + MAX_LOOKAHEAD && !token_is(token, "}") &&
	     !token_is(token, ";");
	     token++)
		commas += token_is(token, ",");
	return commas;
}

static void take_vector(struct parser *parser, struct ptx_instruction *in, uint32_t length,
			struct ptx_type type, bool results)
{
	struct cursor *cursor = &parser->cursor;
	const bool may_be_wider = !(in->modifiers & (MOD(PACK) | MOD(UNPACK) | MOD(MATRICES)));
	const bool in_braces = length > 1 || token_is(cursor_peek(cursor), "{");

	if (in_braces)
		cursor_expect(cursor, "{");
	for (uint32_t i = 0; i < length; i++) {
		if (i > 0)
			cursor_expect(cursor, ",");
		if (results)
			take_result(parser, in, type, may_be_wider);
		else
			add_input(in, take_value(parser, type, may_be_wider));
	}
	if (in_braces)
		cursor_expect(cursor, "}");
}

static void take_parts(struct parser *parser, struct ptx_instruction *in, bool results)
{
	const uint32_t parts = count_commas(cursor_peek(&parser->cursor)) > 1 ? 4 : 2;

	take_vector(parser, in, parts, (struct ptx_type){KIND_BITS, in->type.bits / parts},
		    results);
}

static uint32_t take_byte(struct parser *parser)
{
	const uint64_t value = take_expression(&parser->cursor);

	if (value > UINT8_MAX)
		cursor_refuse(&parser->cursor, "the constant must be from 0 to 255");
	return literal_operand(parser, value);
}

static uint32_t carry_flag(struct parser *parser)
{
	if (!parser->state.carry)
		parser->state.carry = scratch_register(parser, 1);
	return parser->state.carry;
}

static void take_source_size(struct parser *parser, struct ptx_instruction *in)
{
	struct ptx_symbol symbol;

	if (token_is(cursor_peek(&parser->cursor), "!") ||
	    (symbol_find(parser, cursor_peek(&parser->cursor), &symbol) &&
	     symbol.type.kind == KIND_PREDICATE)) {
		in->modifiers |= MOD(IGNORE);
		add_input(in, take_predicate(parser, in));
	} else {
		add_input(in, take_source(parser, (struct ptx_type){KIND_UNSIGNED, 32}));
	}
}

static void take_texture(struct parser *parser, struct ptx_instruction *in)
{
	struct cursor *cursor = &parser->cursor;

	if (in->variant > 2)
		cursor_refuse(cursor, "a texture may have only one or two dimensions");
	cursor_expect(cursor, "[");
	add_input(in, take_source(parser, (struct ptx_type){KIND_UNSIGNED, 64}));
	cursor_expect(cursor, ",");
	take_vector(parser, in, (uint32_t)in->variant, in->source_type, false);
	cursor_expect(cursor, "]");
}

static struct ptx_type letter_type(char letter, const struct ptx_instruction *in)
{
	const struct ptx_type type = in->type;

	switch (letter) {
	case 'w':
	case 'W':
		return (struct ptx_type){type.kind, 2 * type.bits};
	case 't':
		return in->source_type;
	case 'o':
	case 'r':
	case 'R':
		return (struct ptx_type){KIND_BITS, 32};
	case 'n':
	case 'u':
		return (struct ptx_type){KIND_UNSIGNED, 32};
	case 'N':
	case 'Q':
	case 'H':
		return (struct ptx_type){KIND_UNSIGNED, 64};
	case 'h':
		return (struct ptx_type){KIND_UNSIGNED, 16};
	case 'f':
		return (struct ptx_type){KIND_FLOAT, 32, F32};
	case 'P':
	case 'O':
		return predicate;
	default:
		return type;
	}
}

static void take_operand(struct parser *parser, struct ptx_instruction *in, char letter)
{
	struct cursor *cursor = &parser->cursor;
	const struct ptx_type type = letter_type(letter, in);

	switch (letter) {
	case 'd':
	case 'w':
	case 'n':
	case 'N':
	case 'P':
	case 'o':
	case 'O':
		take_result(parser, in, type, false);
		if ((letter == 'o' || letter == 'O') && take_if(cursor, "|"))
			take_result(parser, in, predicate, false);
		break;
	case 'D':
	case 'S':
		take_vector(parser, in, vector_length(in), type, letter == 'D');
		break;
	case 'r':
	case 'R':
		take_vector(parser, in, (uint32_t)in->variant, type, letter == 'r');
		break;
	case 'e':
	case 'E':
		take_parts(parser, in, letter == 'e');
		break;
	case 'm':
	case 'c':
		add_input(in, take_any_source(parser, in, letter == 'c'));
		break;
	case 'p':
		add_input(in, take_predicate(parser, in));
		break;
	case 'i':
		add_input(in, take_byte(parser));
		break;
	case 'z':
		take_source_size(parser, in);
		break;
	case 'a':
	case 'A':
		take_address(parser, in, letter == 'A');
		break;
	case 'B':
	case 'G':
	case 'M':
	case 'T':
		take_bulk_address(parser, in, letter);
		break;
	case 'X':
		take_texture(parser, in);
		break;
	case 'l':
		in->target =
			(uint32_t)symbol_require(parser, cursor_take(cursor), NAMES_LABEL).value;
		break;
	default:
		in->first_own_input += letter == 'x';
		add_input(in, take_source(parser, type));
	}
}

void decode_operands(struct parser *parser, struct ptx_instruction *in)
{
	struct cursor *cursor = &parser->cursor;

	for (const char *letter = in->form->operands; *letter; letter++) {
		if (*letter == 'k') {
			add_input(in, carry_flag(parser));
			break;
		}
		if ((*letter == 'h' && !(in->modifiers & MOD(MULTICAST))) ||
		    (*letter == 'H' && !(in->modifiers & MOD(HINT))))
			continue;
		if (*letter == '?' && count_commas(cursor_peek(cursor)) < strlen(++letter))
			continue;
		if (letter > in->form->operands)
			cursor_expect(cursor, ",");
		take_operand(parser, in, *letter);
	}
	if (in->modifiers & MOD(CC))
		in->outputs[in->output_count++] = carry_flag(parser);
	cursor_expect(cursor, ";");
}
