#include "workload/probe/fused.h"

#include <stdlib.h>

#include "workload/probe/rewrite.h"
#include "workload/probe/traits.h"

/* What a register holds. A product's factors are copied, since theirs may be overwritten. */
struct product {
	size_t number; /* of those copies; 0 if it holds no product */
	bool is_negated;
	uint64_t labels; /* that came before it was made */
	uint64_t writes; /* to the register, in all of the function */
};

struct fusing {
	enum fused_side side;
	struct name_index registers;
	LIST_OF(struct product) products; /* one for each of them */
	size_t copies;
	uint64_t labels;
	char *declarations;
};

/* Halves and pairs have no mov of their own. */
static const char *storage_of(const struct ptx_statement *statement)
{
	const struct token opcode = statement->opcode;

	if (tokens_have(opcode, ".f64") || tokens_have(opcode, ".f32"))
		return tokens_have(opcode, ".f64") ? "f64" : "f32";
	return tokens_have(opcode, ".f16") || tokens_have(opcode, ".bf16") ? "b16" : "b32";
}

static struct product *register_named(struct fusing *fusing, struct token name)
{
	char *text = token_copy(&name);
	const uint64_t number = name_index_add(&fusing->registers, text);

	free(text);
	return number < fusing->products.count ? &fusing->products.items[number]
					       : LIST_ADD(fusing->products);
}

/* Beyond a label, only the single value of a register is there on every path. */
static struct product product_in(struct fusing *fusing, struct token name)
{
	const struct product *product = register_named(fusing, name);

	return product->writes == 1 || product->labels == fusing->labels ? *product
									 : (struct product){0};
}

static char *copy_factors(struct fusing *fusing, const struct ptx_statement *mul)
{
	const struct token a = ptx_operand(mul, 1), b = ptx_operand(mul, 2);
	const char *storage = storage_of(mul);
	const size_t number = ++fusing->copies;

	text_append(&fusing->declarations, ".reg .%s %%fused_a%zu, %%fused_b%zu; ", storage, number,
		    number);
	return text_format("mov.%s %%fused_a%zu, %.*s; mov.%s %%fused_b%zu, %.*s; %.*s", storage,
			   number, TOKEN_TEXT(a), storage, number, TOKEN_TEXT(b),
			   TOKEN_TEXT(mul->whole));
}

static char *sign_of(const struct ptx_statement *statement, bool is_negative)
{
	struct token type = statement->name;

	TOKENS_EACH(word, statement->opcode)
		type = word;
	return is_negative ? text_format("neg%.*s", TOKEN_TEXT(type))
			   : text_format("mov.%s", storage_of(statement));
}

/* NULL if neither operand is a product. */
static char *fma_of(struct fusing *fusing, const struct ptx_statement *add)
{
	const struct product left = product_in(fusing, ptx_operand(add, 1));
	const struct product right = product_in(fusing, ptx_operand(add, 2));
	const bool takes_right = right.number && (!left.number || fusing->side == FUSE_RIGHT);
	const struct product product = takes_right ? right : left;
	const bool subtracts = token_is(&add->name, "sub");

	if (!product.number)
		return NULL;

	const struct token suffixes = tokens_between(token_end(add->name), token_end(add->opcode));
	const struct token sum = ptx_operand(add, 0), other = ptx_operand(add, takes_right ? 1 : 2);
	char *factor = sign_of(add, product.is_negated != (subtracts && takes_right));
	char *addend = sign_of(add, subtracts && !takes_right);
	char *text = text_format(
		"{ .reg .%s %%fused_a, %%fused_c; %s %%fused_a, %%fused_a%zu; %s %%fused_c, %.*s; "
		"%.*s fma.rn%.*s %.*s, %%fused_a, %%fused_b%zu, %%fused_c; }",
		storage_of(add), factor, product.number, addend, TOKEN_TEXT(other),
		TOKEN_TEXT(add->guard), TOKEN_TEXT(suffixes), TOKEN_TEXT(sum), product.number);

	free(factor);
	free(addend);
	return text;
}

static char *fuse_statement(const struct ptx_statement *statement, void *context)
{
	struct fusing *fusing = context;
	const struct token result = ptx_operand(statement, 0);
	const bool negates = token_is(&statement->name, "neg");
	struct product made = {0};
	char *text = NULL;

	fusing->labels += statement->is_label;
	if (statement_may_fuse(statement) && !token_is(&statement->name, "mul")) {
		text = fma_of(fusing, statement);
	} else if (statement_may_fuse(statement) && !tokens_have(statement->opcode, ".sat")) {
		text = copy_factors(fusing, statement);
		made.number = fusing->copies;
	} else if (negates || token_is(&statement->name, "mov")) {
		made = product_in(fusing, ptx_operand(statement, 1));
		made.is_negated ^= negates;
	}
	TOKENS_EACH(token, result)
		register_named(fusing, token)->number = 0;
	if (made.number > 0 && statement->guard.length == 0) {
		struct product *held = register_named(fusing, result);

		*held = (struct product){made.number, made.is_negated, fusing->labels,
					 held->writes};
	}
	return text;
}

/* Appends the text from `copied` to the end of the body. */
static void append_function(char **text, const char *copied, struct token body,
			    enum fused_side side)
{
	const struct token inside =
		tokens_between(token_end(token_first(body.text)), token_end(body));
	struct fusing fusing = {.side = side};

	STATEMENTS_EACH(statement, inside)
		if (statement.name.kind == TOKEN_NAME)
			register_named(&fusing, ptx_operand(&statement, 0))->writes++;

	char *changed = ptx_rewritten(inside, fuse_statement, &fusing);

	text_append(text, "%.*s%s%s", (int)(inside.text - copied), copied,
		    text_or(fusing.declarations, ""), changed);
	free(changed);
	free(fusing.declarations);
	free(fusing.products.items);
	name_index_free(&fusing.registers);
}

char *ptx_fused(const char *ptx, const char *entry, enum fused_side side)
{
	struct ptx_outline outline;
	char *text = NULL;

	ptx_outline_read(&outline, ptx);
	if (side != FUSE_NONE)
		(void)ptx_outline_choose(&outline, entry);
	LIST_EACH(const struct ptx_definition, function, outline.definitions) {
		if (!is_used_code(function) || function->body.length == 0)
			continue;
		append_function(&text, ptx, function->body, side);
		ptx = token_end(function->body);
	}
	ptx_outline_free(&outline);
	text_append(&text, "%s", ptx);

	char *unfused = ptx_unfused(text);

	free(text);
	return unfused;
}
