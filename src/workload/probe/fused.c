#include "workload/probe/fused.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "workload/probe/dependencies.h"
#include "workload/probe/statement.h"

#define TEXT(token) (int)(token).length, (token).start

/* A register that holds a product. The factors are copied, since theirs may be overwritten. */
struct product {
	struct ptx_token name;
	size_t number; /* of those copies */
	bool is_negated;
	bool is_only_value; /* of that register, so that it is there on every path */
};

struct fusing {
	enum fused_side side;
	LIST_OF(struct ptx_token) written;
	LIST_OF(struct product) products;
	size_t copies;
	char *declarations;
};

static bool is_unrounded(const struct statement *statement, const char *name)
{
	return text_starts(statement->opcode.start, name) &&
	       element_is_float(statement_type(statement)) &&
	       !memmem(statement->opcode.start, statement->opcode.length, ".r", strlen(".r"));
}

/* With its dot, such as ".f16x2". */
static struct ptx_token type_of(const struct statement *statement)
{
	const struct ptx_token opcode = statement->opcode;
	const char *dot = memrchr(opcode.start, '.', opcode.length);

	return (struct ptx_token){dot, opcode.length - (size_t)(dot - opcode.start)};
}

/* Halves have no mov of their own. */
static const char *storage_of(const struct statement *statement)
{
	if (statement_has(statement, "f64"))
		return "f64";
	if (statement_has(statement, "f32"))
		return "f32";
	return statement_has(statement, "f16") || statement_has(statement, "bf16") ? "b16" : "b32";
}

static const struct product *product_in(const struct fusing *fusing, struct ptx_token name)
{
	LIST_EACH(const struct product, product, fusing->products)
		if (name.length > 0 && ptx_tokens_equal(product->name, name))
			return product;
	return NULL;
}

static void remember(struct fusing *fusing, struct ptx_token name, struct product product)
{
	size_t writes = 0;

	LIST_EACH(const struct ptx_token, written, fusing->written)
		writes += ptx_tokens_equal(*written, name);
	product.name = name;
	product.is_only_value = writes == 1;
	*LIST_ADD(fusing->products) = product;
}

static void forget_overwritten(struct fusing *fusing, struct ptx_token operand)
{
	for (struct ptx_token token = ptx_first(operand.start);
	     token.length > 0 && token.start < operand.start + operand.length;
	     token = ptx_next(token))
		LIST_EACH(struct product, product, fusing->products)
			if (ptx_tokens_equal(product->name, token))
				product->name.length = 0;
}

static void forget_at_label(struct fusing *fusing)
{
	LIST_EACH(struct product, product, fusing->products)
		if (!product->is_only_value)
			product->name.length = 0;
}

static char *copy_factors(struct fusing *fusing, const struct statement *mul)
{
	const char *storage = storage_of(mul);
	const size_t number = ++fusing->copies;

	text_append(&fusing->declarations, ".reg .%s %%fused_a%zu, %%fused_b%zu; ", storage, number,
		    number);
	return text_format("mov.%s %%fused_a%zu, %.*s; mov.%s %%fused_b%zu, %.*s; %.*s", storage,
			   number, TEXT(mul->operands[1]), storage, number, TEXT(mul->operands[2]),
			   (int)(mul->end - mul->start), mul->start);
}

static char *sign_of(const struct statement *statement, bool is_negative)
{
	return is_negative ? text_format("neg%.*s", TEXT(type_of(statement)))
			   : text_format("mov.%s", storage_of(statement));
}

/* NULL if neither operand is a product. */
static char *fma_of(const struct fusing *fusing, const struct statement *add)
{
	const struct product *left = product_in(fusing, add->operands[1]);
	const struct product *right = product_in(fusing, add->operands[2]);
	const bool takes_right = right && (!left || fusing->side == FUSE_RIGHT);
	const struct product *product = takes_right ? right : left;
	const bool subtracts = statement_has(add, "sub");
	const size_t skipped = strlen("add");

	if (!product)
		return NULL;

	char *factor = sign_of(add, product->is_negated != (subtracts && takes_right));
	char *addend = sign_of(add, subtracts && !takes_right);
	char *text = text_format(
		"{ .reg .%s %%fused_a, %%fused_c; %s %%fused_a, %%fused_a%zu; %s %%fused_c, %.*s; "
		"%.*s fma.rn%.*s %.*s, %%fused_a, %%fused_b%zu, %%fused_c; }",
		storage_of(add), factor, product->number, addend,
		TEXT(add->operands[takes_right ? 1 : 2]), TEXT(add->guard),
		(int)(add->opcode.length - skipped), add->opcode.start + skipped,
		TEXT(add->operands[0]), product->number);

	free(factor);
	free(addend);
	return text;
}

/* Returns the statement's new text, or NULL if it stays. */
static char *fuse_statement(struct fusing *fusing, const struct statement *statement)
{
	const bool negates = text_starts(statement->opcode.start, "neg.");
	const struct product *source = product_in(fusing, statement->operands[1]);
	struct product made = {0};
	char *text = NULL;

	if (is_unrounded(statement, "add.") || is_unrounded(statement, "sub.")) {
		text = fma_of(fusing, statement);
	} else if (is_unrounded(statement, "mul.") && !statement_has(statement, "sat")) {
		text = copy_factors(fusing, statement);
		made.number = fusing->copies;
	} else if (source && (negates || text_starts(statement->opcode.start, "mov."))) {
		made = *source;
		made.is_negated ^= negates;
	}
	forget_overwritten(fusing, statement->operands[0]);
	if (made.number > 0 && statement->guard.length == 0)
		remember(fusing, statement->operands[0], made);
	return text;
}

/* Appends the body up to its last change, and returns where that ended. */
static const char *append_body(char **text, struct ptx_token body, enum fused_side side)
{
	const char *end = body.start + body.length;
	const char *copied = body.start + ptx_token_is(ptx_first(body.start), "{");
	const int opening = (int)(copied - body.start);
	const char *previous = copied;
	struct fusing fusing = {.side = side};
	char *changed = NULL;

	for (struct statement statement = {.end = copied}; statement_next(&statement, end);)
		if (statement.opcode.start[0] != '.')
			*LIST_ADD(fusing.written) = statement.operands[0];
	for (struct statement statement = {.end = copied}; statement_next(&statement, end);
	     previous = statement.end) {
		if (memchr(previous, ':', (size_t)(statement.start - previous)))
			forget_at_label(&fusing);

		char *fused = fuse_statement(&fusing, &statement);

		if (fused) {
			text_append(&changed, "%.*s%s", (int)(statement.start - copied), copied,
				    fused);
			copied = statement.end;
		}
		free(fused);
	}
	text_append(text, "%.*s%s%s", opening, body.start, text_or(fusing.declarations, ""),
		    text_or(changed, ""));
	free(changed);
	free(fusing.declarations);
	free(fusing.written.items);
	free(fusing.products.items);
	return copied;
}

static int in_order_of_text(const void *left, const void *right)
{
	const char *a = ((const struct ptx_token *)left)->start;
	const char *b = ((const struct ptx_token *)right)->start;

	return (a > b) - (a < b);
}

char *ptx_fused(const char *ptx, const char *entry, enum fused_side side)
{
	LIST_OF(struct ptx_token) bodies = {0};
	struct dependencies deps;
	const char *copied = ptx;
	char *text = NULL;

	dependencies_find(&deps, ptx, entry);
	LIST_EACH(const struct symbol, symbol, deps.symbols)
		if (side != FUSE_NONE && symbol->kind == SYMBOL_FUNCTION && symbol->is_used &&
		    symbol->body.length > 0)
			*LIST_ADD(bodies) = symbol->body;
	dependencies_free(&deps);
	if (bodies.items)
		qsort(bodies.items, bodies.count, sizeof(*bodies.items), in_order_of_text);
	LIST_EACH(const struct ptx_token, body, bodies) {
		text_append(&text, "%.*s", (int)(body->start - copied), copied);
		copied = append_body(&text, *body, side);
	}
	free(bodies.items);
	text_append(&text, "%s", copied);

	char *unfused = ptx_unfused(text);

	if (!unfused)
		return text;
	free(text);
	return unfused;
}
