/* From an opcode's spelling to the form that it names. */
#include <string.h>

#include "interpreter/parse/parser.h"

enum { MAX_MOVE_TOKENS = 32 };

static bool at_most_one(modifier_set set)
{
	return (set & (set - 1)) == 0;
}

static bool one_if_any(modifier_set modifiers, modifier_set choices)
{
	return !choices || (modifiers & choices && at_most_one(modifiers & choices));
}

static bool form_fits(const struct ptx_form *form, const struct ptx_instruction *in)
{
	return form->types & (in->type.id ? in->type.id : UNTYPED) &&
	       (form->source_types ? form->source_types & in->source_type.id
				   : !in->source_type.id) &&
	       (in->modifiers & ~(form->one_of | form->other_of | form->allows)) == form->needs &&
	       one_if_any(in->modifiers, form->one_of) && one_if_any(in->modifiers, form->other_of);
}

/* Prefers a form that the module is new enough for. */
static void find_form(const struct parser *parser, const struct token *name,
		      struct ptx_instruction *in)
{
	const struct ptx_form *form;
	enum ptx_role role;

	for (size_t i = 0; (form = ptx_form_table(i, &role)); i++) {
		for (; form->name; form++) {
			if (*form->name != *name->text || !token_is(name, form->name) ||
			    !form_fits(form, in))
				continue;
			in->form = form;
			in->role = role;
			if (is_new_enough(parser, form->since))
				return;
		}
	}
}

/* No more than one of each of these. */
static bool modifiers_are_compatible(modifier_set modifiers)
{
	static const modifier_set rivals[] = {
		VECTORS,
		SCOPES,
		ORDERINGS | MOD(SC),
		ROUNDED | TO_INTEGER,
		MOD(SAT) | MOD(RELU),
		MOD(CA) | MOD(CACHE),
	};

	for (size_t i = 0; i < ARRAY_LENGTH(rivals); i++)
		if (!at_most_one(modifiers & rivals[i]))
			return false;
	return true;
}

static bool comparison_fits(const struct ptx_instruction *in)
{
	const struct ptx_type type = in->source_type.id ? in->source_type : in->type;

	if (type.kind == KIND_BITS)
		return in->variant == EQUAL || in->variant == (LESS | MORE);
	return type.kind == KIND_FLOAT ||
	       !(in->variant & UNORDERED || in->variant == (LESS | EQUAL | MORE));
}

static bool conversion_fits(const struct ptx_instruction *in)
{
	const struct ptx_type to = in->type, from = in->source_type;
	const bool holds_all = to.kind == from.kind ? to.bits >= from.bits
						    : to.kind == KIND_SIGNED && to.bits > from.bits;

	if (to.kind != KIND_FLOAT && from.kind != KIND_FLOAT)
		return !(in->modifiers & MOD(SAT) && holds_all);
	return !(in->modifiers & MOD(FTZ)) || (to.id | from.id) & F32;
}

/* The rules that the tables of forms cannot express. */
static bool modifiers_agree(const struct token *name, const struct ptx_instruction *in)
{
	const modifier_set modifiers = in->modifiers;
	const bool copies = strncmp(name->text, "cp.", 3) == 0;

	return modifiers_are_compatible(modifiers) &&
	       (copies || at_most_one(modifiers & ANY_SPACE)) &&
	       (!(modifiers & MOD(COMPARE)) || comparison_fits(in)) &&
	       (!token_is(name, "cvt") || conversion_fits(in)) &&
	       !(token_is(name, "red") && modifiers & (MOD(ACQUIRE) | MOD(ACQ_REL))) &&
	       !(modifiers & MOD(XORSIGN)) == !(modifiers & MOD(ABS)) &&
	       vector_length(in) * in->type.bits <= 128 &&
	       (!(modifiers & MOD(NC)) || modifiers & MOD(GLOBAL));
}

/* Tells from its operands whether a mov splits or joins. */
static modifier_set packing(const struct token *operands)
{
	for (const struct token *token = operands;
	     token->kind != TOKEN_END && token < operands + MAX_MOVE_TOKENS &&
	     !token_is(token, ";");
	     token++)
		if (token_is(token, "{"))
			return token == operands ? MOD(UNPACK) : MOD(PACK);
	return 0;
}

/* Takes the dotted words that belong to the longest name of a form. */
static struct token take_long_name(struct cursor *cursor, struct token name)
{
	static const struct ptx_form *const tables[] = {bulk_forms, cluster_forms};
	const char *end = token_end(name);

	for (size_t i = 0; !cursor->failed && i < ARRAY_LENGTH(tables); i++)
		for (const struct ptx_form *form = tables[i]; form->name; form++)
			if (*form->name == *name.text &&
			    strncmp(form->name, name.text, strlen(form->name)) == 0)
				end = GREATER(end, name.text + strlen(form->name));
	while (cursor_peek(cursor)->kind == TOKEN_DOTTED && token_end(*cursor_peek(cursor)) <= end)
		name.length += cursor_take(cursor)->length;
	return name;
}

void decode_opcode(struct parser *parser, struct ptx_instruction *in)
{
	struct cursor *cursor = &parser->cursor;
	const struct token whole = take_long_name(cursor, *take_kind(cursor, TOKEN_NAME));
	const struct token *name = &whole;
	bool known = true;

	while (cursor_peek(cursor)->kind == TOKEN_DOTTED) {
		const struct ptx_type type = take_type(cursor);

		if (type.kind == KIND_NONE)
			known &= take_modifier(parser, in);
		else if (in->type.kind == KIND_NONE)
			in->type = type;
		else if (in->source_type.kind == KIND_NONE)
			in->source_type = type;
		else
			known = false;
	}
	if (token_is(name, "mov"))
		in->modifiers |= packing(cursor_peek(cursor));
	if (known && modifiers_agree(name, in))
		find_form(parser, name, in);
	check_opcode(parser, in, name, in->form ? &in->form->since : NULL);
}

bool check_opcode(struct parser *parser, struct ptx_instruction *in, const struct token *name,
		  const struct ptx_since *since)
{
	struct cursor *cursor = &parser->cursor;
	const struct token *last = cursor->next - 1;

	if (cursor->failed)
		return false;
	in->opcode = name->text;
	in->opcode_length = (uint32_t)(token_end(*last) - name->text);
	if (since)
		in->too_new |= !is_new_enough(parser, *since);
	else
		cursor_refuse(cursor, "unknown instruction '%.*s'", (int)in->opcode_length,
			      in->opcode);
	return since != NULL;
}
