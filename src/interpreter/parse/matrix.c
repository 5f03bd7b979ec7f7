/* Decoding mma and wgmma.mma_async, which have more types and operands than a form can describe. */
#include <ctype.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "interpreter/instructions/forms.h"
#include "interpreter/parse/parser.h"

enum { WARPGROUP_ROWS = 64, WARPGROUP_ROW_BITS = 256, MOST_COLUMNS = 256, QUAD_PAIRS = 4 };

/* clang-format off */
/* A and B may differ within a row's types. All have 8 columns. */
static const struct ptx_mma_shape warp_shapes[] = {
	{F16, 8, 4, {70, 64}}, {F16, 16, 8, {75, 65}}, {F16, 16, 16, {80, 70}},
	{BF16, 16, 8, {80, 70}}, {BF16, 16, 16, {80, 70}},
	{TF32, 16, 4, {80, 70}}, {TF32, 16, 8, {80, 70}},
	{INT8, 8, 16, {75, 65}}, {INT8, 16, 16, {80, 70}}, {INT8, 16, 32, {80, 70}},
	{FP8, 16, 16, {89, 87}}, {FP8, 16, 32, {89, 84}},
	{F64, 8, 4, {80, 70}}, {F64, 16, 4, {90, 78}}, {F64, 16, 8, {90, 78}}, {F64, 16, 16, {90, 78}},
};
/* clang-format on */

const struct ptx_mma_shape *ptx_mma_shape(size_t number)
{
	return number < ARRAY_LENGTH(warp_shapes) ? &warp_shapes[number] : NULL;
}

bool take_shape(struct cursor *cursor, struct ptx_matrix *matrix)
{
	const struct token *token = cursor_peek(cursor);
	const char *text = token->text + 1;
	uint32_t sides[3];

	for (size_t i = 0; i < ARRAY_LENGTH(sides); i++) {
		char *end;

		if (*text != "mnk"[i] || !isdigit((unsigned char)text[1]))
			return false;
		const uint64_t side = strtoull(text + 1, &end, 10);
		sides[i] = (uint32_t)LESSER(side, UINT32_MAX);
		text = end;
	}
	if (text != token_end(*token) || matrix->m)
		return false;
	cursor_take(cursor);
	matrix->m = sides[0], matrix->n = sides[1], matrix->k = sides[2];
	return true;
}

/* Returns false if the dotted words are not those of any such instruction. */
static bool take_words(struct parser *parser, struct ptx_instruction *in, bool of_warpgroup)
{
	struct cursor *cursor = &parser->cursor;
	struct ptx_matrix *matrix = in->matrix;
	struct ptx_type *types[] = {&matrix->d.type, &matrix->a.type, &matrix->b.type,
				    &matrix->c.type};
	const size_t wanted = ARRAY_LENGTH(types) - of_warpgroup;
	size_t count = 0;
	bool known = true, laid_out = of_warpgroup;

	while (cursor_peek(cursor)->kind == TOKEN_DOTTED) {
		const struct ptx_type type = take_type(cursor);

		if (type.id)
			*types[count++ % wanted] = type;
		else if (!laid_out && take_if(cursor, ".row"))
			laid_out = take_if(cursor, ".col");
		else if (!take_shape(cursor, matrix))
			known &= take_modifier(parser, in);
	}
	if (of_warpgroup)
		matrix->c.type = matrix->d.type;
	return known && laid_out && count == wanted;
}

uint32_t sums_of(uint32_t factors)
{
	return (factors & INT8 ? S32 : 0) | (factors & (F16 | BF16 | TF32 | FP8) ? F32 : 0) |
	       (factors & F64);
}

modifier_set product_options(uint32_t factors)
{
	return factors & INT8 ? MOD(SATFINITE) : factors == F64 ? ROUNDED : 0;
}

static bool types_agree(const struct ptx_instruction *in)
{
	const struct ptx_matrix *matrix = in->matrix;
	const uint32_t a = matrix->a.type.id, both = a | matrix->b.type.id;
	const uint32_t sum = sums_of(a);
	const modifier_set optional = product_options(a);
	const modifier_set chosen = in->modifiers & optional;

	return (both == a || both == INT8 || both == FP8) && matrix->c.type.id == sum &&
	       matrix->d.type.id == sum && (chosen & (chosen - 1)) == 0 &&
	       (in->modifiers & ~optional) == (MOD(SYNC) | MOD(ALIGNED));
}

static bool find_warp_shape(struct ptx_matrix *matrix, struct ptx_since *since)
{
	for (size_t i = 0; i < ARRAY_LENGTH(warp_shapes) && matrix->n == 8; i++) {
		if (!(warp_shapes[i].types & matrix->a.type.id) || warp_shapes[i].m != matrix->m ||
		    warp_shapes[i].k != matrix->k)
			continue;
		*since = warp_shapes[i].since;
		matrix->products = matrix->a.type.id == F16 && matrix->m == 8 ? QUAD_PAIRS : 1;
		return true;
	}
	return false;
}

static bool find_warpgroup_shape(struct ptx_matrix *matrix, struct ptx_since *since)
{
	const struct ptx_type type = matrix->a.type;
	const uint32_t step = type.id & INT8 && matrix->n > 32 ? 16 : 8;

	if (!(type.id & (F16 | BF16 | TF32 | INT8 | FP8)) || matrix->m != WARPGROUP_ROWS ||
	    matrix->k != WARPGROUP_ROW_BITS / type.bits || !matrix->n || matrix->n % step ||
	    matrix->n > MOST_COLUMNS)
		return false;
	*since = (struct ptx_since){90, (type.id | matrix->b.type.id) == INT8 ? 84 : 80, true};
	matrix->m /= WARPGROUP_WARPS;
	matrix->products = 1;
	return true;
}

static struct ptx_type register_type(struct ptx_type element)
{
	if (element.id == F16)
		return (struct ptx_type){KIND_FLOAT, 32, F16X2};
	return element.bits >= 32 ? element : (struct ptx_type){KIND_BITS, 32};
}

void take_fragment(struct parser *parser, const struct ptx_matrix *matrix,
		   struct ptx_fragment *fragment, uint32_t elements)
{
	struct cursor *cursor = &parser->cursor;
	const struct ptx_type type = register_type(fragment->type);

	fragment->count =
		matrix->products * elements / LANES / elements_per_register(fragment->type);
	cursor_expect(cursor, "{");
	for (uint32_t i = 0; i < fragment->count; i++) {
		if (i > 0)
			cursor_expect(cursor, ",");
		fragment->registers[i] =
			fragment == &matrix->c
				? take_source(parser, type)
				: register_operand(parser, cursor_take(cursor), type);
	}
	cursor_expect(cursor, "}");
}

static void take_warp_operands(struct parser *parser, struct ptx_matrix *matrix)
{
	take_fragment(parser, matrix, &matrix->a, matrix->m * matrix->k);
	cursor_expect(&parser->cursor, ",");
	take_fragment(parser, matrix, &matrix->b, matrix->k * matrix->n);
	cursor_expect(&parser->cursor, ",");
	take_fragment(parser, matrix, &matrix->c, matrix->m * matrix->n);
}

static bool take_negation(struct cursor *cursor)
{
	cursor_expect(cursor, ",");
	const uint64_t scale = take_expression(cursor);
	if (scale != 1 && scale != UINT64_MAX)
		cursor_refuse(cursor, "a matrix can be scaled only by 1 or -1");
	return scale != 1;
}

static bool take_transposition(struct cursor *cursor)
{
	cursor_expect(cursor, ",");
	const uint64_t transposed = take_expression(cursor);
	if (transposed > 1)
		cursor_refuse(cursor, "whether a matrix is transposed must be 0 or 1");
	return transposed;
}

/* The instruction's own inputs become A's descriptor if it has one, B's, and scale-d. */
static void take_warpgroup_operands(struct parser *parser, struct ptx_instruction *in)
{
	static const struct ptx_type descriptor = {KIND_BITS, 64};
	struct cursor *cursor = &parser->cursor;
	struct ptx_matrix *matrix = in->matrix;

	if (token_is(cursor_peek(cursor), "{"))
		take_fragment(parser, matrix, &matrix->a, matrix->m * matrix->k);
	else
		in->inputs[in->input_count++] = take_source(parser, descriptor);
	cursor_expect(cursor, ",");
	in->inputs[in->input_count++] = take_source(parser, descriptor);
	const uint32_t descriptors = in->input_count;
	cursor_expect(cursor, ",");
	in->inputs[in->input_count++] = take_source(parser, (struct ptx_type){KIND_PREDICATE, 1});
	matrix->c = matrix->d;
	if (matrix->a.type.kind == KIND_FLOAT) {
		matrix->a.negated = take_negation(cursor);
		matrix->b.negated = take_negation(cursor);
	}
	if (matrix->a.type.bits == 16) {
		matrix->a.transposed = descriptors == 2 && take_transposition(cursor);
		matrix->b.transposed = take_transposition(cursor);
	}
}

bool decode_matrix(struct parser *parser, struct ptx_instruction *in)
{
	struct cursor *cursor = &parser->cursor;
	const struct token *name = cursor_peek(cursor);
	const bool of_warpgroup = token_is(name, "wgmma") && token_is(name + 1, ".mma_async");
	struct ptx_since since = {0};

	if (!of_warpgroup && !token_is(name, "mma"))
		return false;
	cursor_take(cursor);
	if (of_warpgroup)
		cursor_take(cursor);
	struct ptx_matrix *matrix = in->matrix = allocate(1, sizeof(*matrix));
	const bool known = take_words(parser, in, of_warpgroup) && types_agree(in) &&
			   (of_warpgroup ? find_warpgroup_shape : find_warp_shape)(matrix, &since);
	in->form = of_warpgroup ? &wgmma_form : &mma_form;
	in->role = of_warpgroup ? ROLE_WARPGROUP : ROLE_ARITHMETIC;
	in->result_mask = low_bits(matrix->d.type.bits);
	if (!check_opcode(parser, in, name, known ? &since : NULL))
		return true;
	take_fragment(parser, matrix, &matrix->d, matrix->m * matrix->n);
	cursor_expect(cursor, ",");
	if (of_warpgroup)
		take_warpgroup_operands(parser, in);
	else
		take_warp_operands(parser, matrix);
	cursor_expect(cursor, ";");
	return true;
}
