/* From an opcode's spelling to the form that it names. */
#include <string.h>

#include "../exec/warp.h"
#include "parser.h"

struct spelling {
	const char *text;
	enum modifier modifier;
	uint32_t outcomes;
	uint32_t target, version; /* the oldest that have it */
};

/* clang-format off */
static const struct spelling spellings[] = {
	{".global", MOD_GLOBAL}, {".shared", MOD_SHARED}, {".local", MOD_LOCAL},
	{".const", MOD_CONST}, {".param", MOD_PARAM}, {".to", MOD_TO},
	{".v2", MOD_V2}, {".v4", MOD_V4}, {".volatile", MOD_VOLATILE}, {".nc", MOD_NC},
	{".ca", MOD_CACHE}, {".cg", MOD_CACHE}, {".cs", MOD_CACHE}, {".lu", MOD_CACHE},
	{".cv", MOD_CACHE}, {".wb", MOD_CACHE}, {".wt", MOD_CACHE},
	{".L1::no_allocate", MOD_EVICT, 0, 70, 74}, {".L1::evict_first", MOD_EVICT, 0, 70, 74},
	{".L1::evict_last", MOD_EVICT, 0, 70, 74}, {".L2::evict_first", MOD_EVICT, 0, 80, 74},
	{".L2::evict_last", MOD_EVICT, 0, 80, 74}, {".L2::evict_normal", MOD_EVICT, 0, 80, 74},
	{".L2::64B", MOD_PREFETCH, 0, 75, 74}, {".L2::128B", MOD_PREFETCH, 0, 75, 74},
	{".L2::256B", MOD_PREFETCH, 0, 80, 74}, {".L2::cache_hint", MOD_HINT, 0, 80, 74},
	{".fractional", MOD_FRACTIONAL, 0, 80, 74},
	{".cta", MOD_SCOPE}, {".gl", MOD_SCOPE}, {".sys", MOD_SCOPE}, {".gpu", MOD_SCOPE, 0, 60},
	{".lo", MOD_LO, LESS}, {".hi", MOD_HI, MORE}, {".wide", MOD_WIDE},
	{".eq", MOD_COMPARE, EQUAL}, {".ne", MOD_COMPARE, LESS | MORE},
	{".lt", MOD_COMPARE, LESS}, {".le", MOD_COMPARE, LESS | EQUAL},
	{".gt", MOD_COMPARE, MORE}, {".ge", MOD_COMPARE, MORE | EQUAL},
	{".ls", MOD_COMPARE, LESS | EQUAL}, {".hs", MOD_COMPARE, MORE | EQUAL},
	{".equ", MOD_COMPARE, UNORDERED | EQUAL}, {".neu", MOD_COMPARE, UNORDERED | LESS | MORE},
	{".ltu", MOD_COMPARE, UNORDERED | LESS}, {".leu", MOD_COMPARE, UNORDERED | LESS | EQUAL},
	{".gtu", MOD_COMPARE, UNORDERED | MORE}, {".geu", MOD_COMPARE, UNORDERED | MORE | EQUAL},
	{".num", MOD_COMPARE, LESS | EQUAL | MORE}, {".nan", MOD_COMPARE, UNORDERED},
	{".and", MOD_AND}, {".or", MOD_OR}, {".xor", MOD_XOR}, {".add", MOD_ADD},
	{".inc", MOD_INC}, {".dec", MOD_DEC}, {".min", MOD_MIN}, {".max", MOD_MAX},
	{".exch", MOD_EXCH}, {".cas", MOD_CAS},
	{".uni", MOD_UNI}, {".sync", MOD_SYNC}, {".warp", MOD_WARP}, {".red", MOD_RED},
	{".popc", MOD_POPC}, {".idx", MOD_IDX}, {".bfly", MOD_BFLY}, {".up", MOD_UP},
	{".down", MOD_DOWN}, {".all", MOD_ALL}, {".any", MOD_ANY}, {".ballot", MOD_BALLOT},
	{".l", MOD_LEFT}, {".r", MOD_RIGHT}, {".wrap", MOD_WRAP}, {".clamp", MOD_CLAMP},
	{".shiftamt", MOD_SHIFTAMT}, {".rn", MOD_RN},
	{".rni", MOD_RNI}, {".rzi", MOD_RZI}, {".rmi", MOD_RMI}, {".rpi", MOD_RPI},
};
/* clang-format on */

static const struct form *const tables[] = {integer_forms, float_forms, memory_forms,
					    control_forms};

static bool at_most_one(uint64_t set)
{
	return (set & (set - 1)) == 0;
}

static uint32_t type_set(struct type type)
{
	return UINT32_C(1) << (4 * type.kind + (type.bits == 64 ? 3 : type.bits / 16));
}

static bool form_fits(const struct form *form, const struct instruction *in)
{
	const uint64_t chosen = in->modifiers & form->one_of;
	const bool converts = strchr(form->operands, 'c') != NULL;

	return form->types & type_set(in->type) &&
	       (converts ? form->types : UNTYPED) & type_set(in->source_type) &&
	       (in->modifiers & ~form->one_of & ~form->allows) == form->needs &&
	       (!form->one_of || (chosen && at_most_one(chosen)));
}

/* Without `in`, any form of that name will do. */
static const struct form *find_form(const struct token *name, const struct instruction *in)
{
	for (size_t i = 0; i < COUNT(tables); i++)
		for (const struct form *form = tables[i]; form->name; form++)
			if (token_is(name, form->name) && (!in || form_fits(form, in)))
				return form;
	return NULL;
}

const struct form *form_named(const char *name)
{
	return find_form(&(struct token){.text = name, .length = (int)strlen(name)}, NULL);
}

/* Returns false for a modifier that is unknown or repeated. */
static bool take_modifier(struct parser *parser, struct instruction *in)
{
	const struct token *token = take(&parser->cursor);

	for (const struct spelling *known = spellings; known < spellings + COUNT(spellings);
	     known++) {
		if (!token_is(token, known->text) || in->modifiers >> known->modifier & 1)
			continue;
		if (parser->target < known->target || parser->version < known->version)
			refuse(&parser->cursor, "'%s' needs a newer .target or .version",
			       known->text);
		in->modifiers |= UINT64_C(1) << known->modifier;
		in->outcomes |= known->outcomes;
		return true;
	}
	return false;
}

static bool rounding_fits(const struct instruction *in)
{
	const struct type to = in->type, from = in->source_type;
	const uint64_t rounding = in->modifiers & (MOD(RN) | TO_INTEGER);

	if (from.kind != KIND_FLOAT)
		return rounding == (to.kind == KIND_FLOAT ? MOD(RN) : 0);
	if (to.kind != KIND_FLOAT)
		return rounding & TO_INTEGER && at_most_one(rounding);
	if (to.bits == from.bits)
		return !(rounding & MOD(RN)) && at_most_one(rounding);
	return rounding == (to.bits < from.bits ? MOD(RN) : 0);
}

/* The rules that the tables of forms cannot express. */
static bool modifiers_agree(const struct instruction *in)
{
	if (in->source_type.kind != KIND_NONE)
		return rounding_fits(in);
	if (in->modifiers & MOD(COMPARE) && in->type.kind == KIND_BITS)
		return in->outcomes == EQUAL || in->outcomes == (LESS | MORE);
	if (in->outcomes & UNORDERED)
		return in->type.kind == KIND_FLOAT;
	return at_most_one(in->modifiers & SPACES) && at_most_one(in->modifiers & VECTORS) &&
	       vector_length(in) * in->type.bits <= 128 &&
	       (!(in->modifiers & MOD(NC)) || in->modifiers & MOD(GLOBAL));
}

/* Tells from its operands whether a mov splits or joins. */
static uint64_t packing(const struct token *operands)
{
	for (const struct token *token = operands;
	     token->kind != TOKEN_END && !token_is(token, ";"); token++)
		if (token_is(token, "{"))
			return token == operands ? MOD(UNPACK) : MOD(PACK);
	return 0;
}

void decode_opcode(struct parser *parser, struct instruction *in)
{
	struct cursor *cursor = &parser->cursor;
	const struct token *name = take_kind(cursor, TOKEN_NAME);
	bool known = true;

	while (peek(cursor)->kind == TOKEN_DOTTED) {
		const struct type type = take_type(cursor);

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
		in->modifiers |= packing(peek(cursor));
	in->opcode = name->text;
	in->form = known && modifiers_agree(in) ? find_form(name, in) : NULL;
	if (!in->form)
		refuse(cursor, "unknown instruction '%.*s'", (int)strcspn(name->text, " \t\r\n;"),
		       name->text);
}

void emit(struct parser *parser, const struct instruction *in)
{
	*APPEND(parser->kernel->code, parser->kernel->length) = *in;
}

void emit_helper(struct parser *parser, const struct instruction *beside, const struct form *form,
		 uint32_t to, uint32_t from, uint32_t bits)
{
	const struct instruction helper = {
		.form = form,
		.guard = beside->guard,
		.guard_negated = beside->guard_negated,
		.outputs = {to},
		.output_count = 1,
		.inputs = {from},
		.input_count = 1,
		.result_mask = low_bits(bits),
		.line = beside->line,
	};

	emit(parser, &helper);
}
