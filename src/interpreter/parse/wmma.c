/* Decoding wmma.load, wmma.store and wmma.mma, with sums of 32 or 64 bits. */
#include "base/alloc.h"
#include "interpreter/instructions/forms.h"
#include "interpreter/parse/parser.h"

enum { HALF_REGISTERS = 8, FACTORS = F16 | BF16 | INT8 };

/* clang-format off */
static const struct ptx_wmma_shape shapes[] = {
	{FACTORS, 16, 16, 16}, {FACTORS, 32, 8, 16}, {FACTORS, 8, 32, 16},
	{TF32, 16, 16, 8}, {F64, 8, 8, 4},
};
/* clang-format on */

/* The dotted words after the operation. */
struct wmma_words {
	struct ptx_type types[4];
	bool by_column[2];
	uint32_t type_count, layout_count;
	uint32_t factor_types; /* that the shape allows; 0 if the words make no sense */
};

const struct ptx_wmma_shape *ptx_wmma_shape(size_t number)
{
	return number < ARRAY_LENGTH(shapes) ? &shapes[number] : NULL;
}

static struct wmma_words take_words(struct parser *parser, struct ptx_instruction *in)
{
	struct cursor *cursor = &parser->cursor;
	const struct ptx_matrix *matrix = in->matrix;
	struct wmma_words words = {0};
	bool known = true;

	while (cursor_peek(cursor)->kind == TOKEN_DOTTED) {
		const struct ptx_type type = take_type(cursor);

		if (type.id)
			words.types[words.type_count++ % ARRAY_LENGTH(words.types)] = type;
		else if (token_is(cursor_peek(cursor), ".row") ||
			 token_is(cursor_peek(cursor), ".col"))
			words.by_column[words.layout_count++ % 2] =
				token_is(cursor_take(cursor), ".col");
		else if (!take_shape(cursor, in->matrix))
			known &= take_modifier(parser, in);
	}
	for (size_t i = 0; known && in->modifiers & MOD(SYNC) && i < ARRAY_LENGTH(shapes); i++)
		if (shapes[i].m == matrix->m && shapes[i].n == matrix->n &&
		    shapes[i].k == matrix->k)
			words.factor_types = shapes[i].types;
	in->modifiers &= ~(MOD(SYNC) | MOD(ALIGNED));
	return words;
}

/* A or B in half precision takes eight registers, whatever its size. */
static void take_part(struct parser *parser, const struct ptx_matrix *matrix,
		      struct ptx_fragment *fragment, uint32_t elements)
{
	take_fragment(parser, matrix, fragment,
		      fragment->type.id == F16 ? 2 * HALF_REGISTERS * LANES : elements);
}

static void decode_product(struct parser *parser, struct ptx_instruction *in,
			   const struct token *name)
{
	const struct wmma_words words = take_words(parser, in);
	const bool of_halves = words.type_count == 2;
	struct ptx_matrix *matrix = in->matrix;
	struct ptx_fragment *parts[] = {&matrix->d, &matrix->a, &matrix->b, &matrix->c};
	const uint32_t m = matrix->m, n = matrix->n, k = matrix->k;
	const uint32_t elements[] = {m * n, m * k, k * n, m * n};

	matrix->d.type = words.types[0];
	matrix->c.type = words.types[of_halves ? 1 : 3];
	matrix->a.type = matrix->b.type =
		of_halves ? (struct ptx_type){KIND_FLOAT, 16, F16} : words.types[1];
	const uint32_t a = matrix->a.type.id;
	const bool known = words.layout_count == 2 && a & words.factor_types &&
			   (of_halves || (words.type_count == 4 && words.types[2].id == a)) &&
			   matrix->d.type.id == sums_of(a) && matrix->c.type.id == sums_of(a) &&
			   !(in->modifiers & ~product_options(a));

	in->form = &wmma_form;
	in->role = ROLE_ARITHMETIC;
	if (!check_opcode(parser, in, name, known ? &(struct ptx_since){70, 60} : NULL))
		return;
	for (size_t i = 0; i < ARRAY_LENGTH(parts); i++) {
		if (i > 0)
			cursor_expect(&parser->cursor, ",");
		take_part(parser, matrix, parts[i], elements[i]);
	}
}

/* What is loaded becomes the matrix's D, and what is stored its C. */
static void decode_transfer(struct parser *parser, struct ptx_instruction *in,
			    const struct token *name, bool stores)
{
	struct cursor *cursor = &parser->cursor;
	struct ptx_matrix *matrix = in->matrix;
	struct ptx_fragment *fragment = stores ? &matrix->c : &matrix->d;
	const bool is_a = !stores && take_if(cursor, ".a");
	const bool is_b = !stores && !is_a && take_if(cursor, ".b");
	const bool is_sum = !is_a && !is_b && take_if(cursor, stores ? ".d" : ".c");
	const struct wmma_words words = take_words(parser, in);
	const modifier_set space = in->modifiers;
	const bool known =
		(is_a || is_b || is_sum) && words.type_count == 1 && words.layout_count == 1 &&
		words.types[0].id & (is_sum ? sums_of(words.factor_types) : words.factor_types) &&
		(!space || space == MOD(GLOBAL) || space == MOD(SHARED));

	in->form = stores ? &wmma_store_form : &wmma_load_form;
	in->role = ROLE_MEMORY;
	in->type = fragment->type = words.types[0];
	fragment->transposed = words.by_column[0];
	matrix->m = is_b ? matrix->k : matrix->m;
	matrix->n = is_a ? matrix->k : matrix->n;
	if (!check_opcode(parser, in, name, known ? &(struct ptx_since){70, 60} : NULL))
		return;
	if (stores)
		take_address(parser, in, false);
	else
		take_part(parser, matrix, fragment, matrix->m * matrix->n);
	cursor_expect(cursor, ",");
	if (stores)
		take_part(parser, matrix, fragment, matrix->m * matrix->n);
	else
		take_address(parser, in, false);
	in->inputs[in->input_count++] =
		take_if(cursor, ",")
			? take_source(parser, (struct ptx_type){KIND_UNSIGNED, 32})
			: literal_operand(parser, fragment->transposed ? matrix->m : matrix->n);
}

bool decode_wmma(struct parser *parser, struct ptx_instruction *in)
{
	struct cursor *cursor = &parser->cursor;
	const struct token *name = cursor_peek(cursor);

	if (!take_if(cursor, "wmma"))
		return false;
	in->matrix = allocate(1, sizeof(*in->matrix));
	in->matrix->products = 1;
	if (take_if(cursor, ".load"))
		decode_transfer(parser, in, name, false);
	else if (take_if(cursor, ".store"))
		decode_transfer(parser, in, name, true);
	else if (take_if(cursor, ".mma"))
		decode_product(parser, in, name);
	else
		cursor_expect(cursor, ".mma");
	in->form = in->form ? in->form : &wmma_form;
	in->result_mask = low_bits(GREATER(in->matrix->d.type.bits, 32));
	cursor_expect(cursor, ";");
	return true;
}
