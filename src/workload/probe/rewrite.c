#include "workload/probe/rewrite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "kernel/ptx_text.h"
#include "workload/probe/traits.h"

static void blank(char *ptx, const char *start, const char *end)
{
	for (char *at = ptx + (start - ptx); at < end; at++)
		*at = *at == '\n' ? '\n' : ' ';
}

void ptx_drop_debugging(char *ptx)
{
	bool was_debug = false;

	for (struct token comma = token_next(ptx_after(ptx, ".target")); token_is(&comma, ",");) {
		const struct token option = token_next(comma);

		if (token_is(&option, "debug")) {
			blank(ptx, comma.text, token_end(option));
			was_debug = true;
		}
		comma = token_next(option);
	}
	if (was_debug)
		ptx_drop_line_information(ptx);
}

void ptx_drop_line_information(char *ptx)
{
	const struct token text = tokens_of(ptx);

	STATEMENTS_EACH(statement, text)
		if (token_is(&statement.name, ".loc") || token_is(&statement.name, ".file") ||
		    token_is(&statement.name, ".section"))
			blank(ptx, statement.whole.text, token_end(statement.whole));
}

bool ptx_keep_only(char *ptx, const char *entry)
{
	struct ptx_outline outline;
	bool found = false;

	ptx_outline_read(&outline, ptx);
	LIST_EACH(const struct ptx_definition, kernel, outline.definitions) {
		if (text_equal(kernel->name, entry))
			found |= kernel->kind == DEFINES_KERNEL;
		else if (kernel->kind == DEFINES_KERNEL || kernel->kind == DECLARES_KERNEL)
			blank(ptx, kernel->heading.text, token_end(kernel->body));
	}
	ptx_outline_free(&outline);
	return found;
}

char *ptx_rewritten(struct token text, statement_change *change, void *context)
{
	const char *copied = text.text;
	char *result = NULL;
	size_t size;
	FILE *stream = allocated(open_memstream(&result, &size));
	bool ok = true;

	STATEMENTS_EACH(statement, text) {
		char *changed = change(&statement, context);

		if (!changed)
			continue;
		ok &= fprintf(stream, "%.*s%s", (int)(statement.whole.text - copied), copied,
			      changed) >= 0;
		copied = token_end(statement.whole);
		free(changed);
	}
	if (copied < token_end(text))
		ok &= fprintf(stream, "%.*s", (int)(token_end(text) - copied), copied) >= 0;
	ok &= fclose(stream) == 0;
	return allocated(ok ? result : NULL);
}

static char *with_rounding(const struct ptx_statement *statement, void *context)
{
	const struct token head = tokens_between(statement->whole.text, token_end(statement->name));
	const struct token tail = tokens_between(token_end(head), token_end(statement->whole));

	(void)context;
	return statement_may_fuse(statement)
		       ? text_format("%.*s.rn%.*s", TOKEN_TEXT(head), TOKEN_TEXT(tail))
		       : NULL;
}

char *ptx_unfused(const char *ptx)
{
	return ptx_rewritten(tokens_of(ptx), with_rounding, NULL);
}

/* One float of a float atomic, which may have a vector of them. */
struct addend {
	struct token guard;
	const char *space;
	struct token base;
	long offset;
	unsigned int bits;
	struct token value;
	struct token result; /* empty if there is none */
};

/* Each addend's bits are mixed first. Otherwise two wrong signs would cancel. */
static void append_mixing(char **text, unsigned int bits)
{
	text_append(text, "{ .reg .b%u %%sum_high; ", bits);
	for (int round = 0; round < 2; round++)
		text_append(text,
			    "shr.u%u %%sum_high, %%sum_bits, %u; "
			    "xor.b%u %%sum_bits, %%sum_bits, %%sum_high; "
			    "mul.lo.u%u %%sum_bits, %%sum_bits, 0x2c9277b5; ",
			    bits, bits / 2, bits, bits);
	text_append(text, "} ");
}

static void append_word(char **text, const struct addend *addend)
{
	const unsigned int bits = addend->bits;

	text_append(text, "{ .reg .b%u %%sum_bits; mov.b%u %%sum_bits, %.*s; ", bits, bits,
		    TOKEN_TEXT(addend->value));
	append_mixing(text, bits);
	text_append(text, "%.*s atom%s.add.u%u %%sum_bits, [%.*s+%ld], %%sum_bits; ",
		    TOKEN_TEXT(addend->guard), addend->space, bits, TOKEN_TEXT(addend->base),
		    addend->offset);
	if (addend->result.length > 0)
		text_append(text, "%.*s mov.b%u %.*s, %%sum_bits; ", TOKEN_TEXT(addend->guard),
			    bits, TOKEN_TEXT(addend->result));
}

/* Atomics on integers take whole words, and an add would carry into the other half. */
static void append_half(char **text, const struct addend *addend)
{
	text_append(
		text,
		"{ .reg .b64 %%sum_at; .reg .b32 %%sum_bits, %%sum_shift; .reg .b16 %%sum_half; "
		"cvt.u64.u64 %%sum_at, %.*s; add.s64 %%sum_at, %%sum_at, %ld; "
		"cvt.u32.u64 %%sum_shift, %%sum_at; and.b32 %%sum_shift, %%sum_shift, 2; "
		"shl.b32 %%sum_shift, %%sum_shift, 3; and.b64 %%sum_at, %%sum_at, -4; "
		"mov.b16 %%sum_half, %.*s; cvt.u32.u16 %%sum_bits, %%sum_half; ",
		TOKEN_TEXT(addend->base), addend->offset, TOKEN_TEXT(addend->value));
	append_mixing(text, 32);
	text_append(
		text,
		"shr.u32 %%sum_bits, %%sum_bits, 16; shl.b32 %%sum_bits, %%sum_bits, %%sum_shift; "
		"%.*s atom%s.xor.b32 %%sum_bits, [%%sum_at], %%sum_bits; ",
		TOKEN_TEXT(addend->guard), addend->space);
	if (addend->result.length > 0)
		text_append(text,
			    "shr.u32 %%sum_bits, %%sum_bits, %%sum_shift; "
			    "cvt.u16.u32 %%sum_half, %%sum_bits; %.*s mov.b16 %.*s, %%sum_half; ",
			    TOKEN_TEXT(addend->guard), TOKEN_TEXT(addend->result));
}

static struct addend first_addend(const struct ptx_statement *statement, struct token address)
{
	const struct token opcode = statement->opcode;
	const struct token base = token_first(address.text), sign = token_next(base);
	const bool is_pair = tokens_have(opcode, ".f16x2") || tokens_have(opcode, ".bf16x2");

	return (struct addend){
		.guard = statement->guard,
		.space = tokens_have(opcode, ".global") ? ".global"
			 : tokens_have(opcode, ".shared") || tokens_have(opcode, ".shared::cta")
				 ? ".shared"
			 : tokens_have(opcode, ".shared::cluster") ? ".shared::cluster"
								   : "",
		.base = base,
		.offset = (int32_t)strtol(sign.text + token_is(&sign, "+"), NULL, 0),
		.bits = 8 * (unsigned int)element_bytes(statement_type(statement)) << is_pair,
	};
}

static char *integer_sum(const struct ptx_statement *statement, void *context)
{
	enum { LONGEST_VECTOR = 8 };

	(void)context;
	if (!statement_sums_floats(statement))
		return NULL;

	struct token rest = statement->operands, results = tokens_of("");

	if (token_is(&statement->name, "atom"))
		results = tokens_inside(tokens_cut(&rest, ","));

	struct addend addend = first_addend(statement, tokens_inside(tokens_cut(&rest, ",")));
	struct token values = tokens_inside(tokens_cut(&rest, ","));
	char *text = NULL;

	for (int i = 0; i < LONGEST_VECTOR && values.length > 0; i++) {
		addend.value = tokens_cut(&values, ",");
		addend.result = tokens_cut(&results, ",");
		if (token_is(&addend.result, "_"))
			addend.result.length = 0;
		(addend.bits == 16 ? append_half : append_word)(&text, &addend);
		text_append(&text, "} ");
		addend.offset += addend.bits / 8;
	}
	return text;
}

char *ptx_with_integer_sums(const char *ptx)
{
	return ptx_rewritten(tokens_of(ptx), integer_sum, NULL);
}

char *ptx_of_control(const char *ptx, bool has_sums)
{
	char *unfused = ptx_unfused(ptx);
	char *control = has_sums		   ? ptx_with_integer_sums(unfused)
			: text_equal(unfused, ptx) ? NULL
						   : text_copy(unfused);

	free(unfused);
	return control;
}
