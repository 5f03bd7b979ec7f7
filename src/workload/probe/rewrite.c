#include "workload/probe/rewrite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "workload/probe/statement.h"

static void blank(char *ptx, const char *start, const char *end)
{
	for (char *at = ptx + (start - ptx); at < end; at++)
		*at = *at == '\n' ? '\n' : ' ';
}

static const char *end_of_section(struct ptx_token token)
{
	while (token.length > 0 && !ptx_token_is(token, "}"))
		token = ptx_next(token);
	return token.start + token.length;
}

void ptx_drop_debugging(char *ptx)
{
	bool was_debug = false;

	for (struct ptx_token comma = ptx_next(ptx_after(ptx, ".target"));
	     ptx_token_is(comma, ",");) {
		const struct ptx_token option = ptx_next(comma);

		if (ptx_token_is(option, "debug")) {
			blank(ptx, comma.start, option.start + option.length);
			was_debug = true;
		}
		comma = ptx_next(option);
	}
	if (was_debug)
		ptx_drop_line_information(ptx);
}

void ptx_drop_line_information(char *ptx)
{
	for (struct ptx_token token = ptx_first(ptx); token.length > 0; token = ptx_next(token)) {
		if (ptx_token_is(token, ".loc") || ptx_token_is(token, ".file"))
			blank(ptx, token.start, token.start + strcspn(token.start, "\n"));
		else if (ptx_token_is(token, ".section"))
			blank(ptx, token.start, end_of_section(token));
	}
}

/* The brace that ends its body, or the semicolon of a declaration. */
static struct ptx_token end_of_function(struct ptx_token token)
{
	for (long depth = 0; token.length > 0; token = ptx_next(token)) {
		depth += ptx_token_is(token, "{") - ptx_token_is(token, "}");
		if (ptx_token_is(token, ".pragma"))
			token = ptx_next(ptx_next(token));
		else if (depth == 0 && (ptx_token_is(token, "}") || ptx_token_is(token, ";")))
			break;
	}
	return token;
}

bool ptx_keep_only(char *ptx, const char *entry)
{
	struct ptx_token before = {ptx};
	bool found = false;

	for (struct ptx_token token = ptx_first(ptx); token.length > 0; token = ptx_next(token)) {
		const char *start = ptx_token_is(before, ".visible") ||
						    ptx_token_is(before, ".weak") ||
						    ptx_token_is(before, ".extern")
					    ? before.start
					    : token.start;

		before = token;
		if (!directive_has(token, "entry"))
			continue;

		const bool is_kept = ptx_token_is(ptx_next(token), entry);

		token = end_of_function(token);
		found |= is_kept;
		if (!is_kept)
			blank(ptx, start, token.start + token.length);
	}
	return found;
}

#define TEXT(token) (int)(token).length, (token).start

/* One float of a float atomic, which may have a vector of them. */
struct addend {
	struct ptx_token guard;
	const char *space;
	struct ptx_token base;
	long offset;
	unsigned int bits;
	struct ptx_token value;
	struct ptx_token result; /* empty if there is none */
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
		    TEXT(addend->value));
	append_mixing(text, bits);
	text_append(text, "%.*s atom%s.add.u%u %%sum_bits, [%.*s+%ld], %%sum_bits; ",
		    TEXT(addend->guard), addend->space, bits, TEXT(addend->base), addend->offset);
	if (addend->result.length > 0)
		text_append(text, "%.*s mov.b%u %.*s, %%sum_bits; ", TEXT(addend->guard), bits,
			    TEXT(addend->result));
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
		TEXT(addend->base), addend->offset, TEXT(addend->value));
	append_mixing(text, 32);
	text_append(
		text,
		"shr.u32 %%sum_bits, %%sum_bits, 16; shl.b32 %%sum_bits, %%sum_bits, %%sum_shift; "
		"%.*s atom%s.xor.b32 %%sum_bits, [%%sum_at], %%sum_bits; ",
		TEXT(addend->guard), addend->space);
	if (addend->result.length > 0)
		text_append(text,
			    "shr.u32 %%sum_bits, %%sum_bits, %%sum_shift; "
			    "cvt.u16.u32 %%sum_half, %%sum_bits; %.*s mov.b16 %.*s, %%sum_half; ",
			    TEXT(addend->guard), TEXT(addend->result));
}

static struct addend first_addend(const struct statement *statement)
{
	const size_t has_result = statement_has(statement, "atom");
	const struct ptx_token base = operand_first(statement->operands[has_result]);
	const struct ptx_token sign = ptx_next(base);
	const bool is_pair =
		statement_has(statement, "f16x2") || statement_has(statement, "bf16x2");

	return (struct addend){
		.guard = statement->guard,
		.space = statement_has(statement, "global") ? ".global"
			 : memmem(statement->opcode.start, statement->opcode.length, ".shared",
				  strlen(".shared"))
				 ? ".shared"
				 : "",
		.base = base,
		.offset = strtol(sign.start + ptx_token_is(sign, "+"), NULL, 0),
		.bits = 8 * (unsigned int)element_bytes(statement_type(statement)) << is_pair,
		.value = operand_first(statement->operands[has_result + 1]),
		.result =
			has_result ? operand_first(statement->operands[0]) : (struct ptx_token){0},
	};
}

static char *integer_sum(const struct statement *statement)
{
	const unsigned int count = statement_has(statement, "v8")   ? 8
				   : statement_has(statement, "v4") ? 4
				   : statement_has(statement, "v2") ? 2
								    : 1;
	struct addend addend = first_addend(statement);
	char *text = NULL;

	for (unsigned int i = 0; i < count; i++) {
		struct addend one = addend;

		if (ptx_token_is(one.value, "-"))
			one.value.length += ptx_next(one.value).length;
		if (ptx_token_is(one.result, "_"))
			one.result.length = 0;
		(one.bits == 16 ? append_half : append_word)(&text, &one);
		text_append(&text, "} ");
		addend.offset += addend.bits / 8;
		addend.value = ptx_next(ptx_next(addend.value));
		if (addend.result.length > 0)
			addend.result = ptx_next(ptx_next(addend.result));
	}
	return text;
}

char *ptx_with_integer_sums(const char *ptx)
{
	const char *end = ptx + strlen(ptx);
	const char *copied = ptx;
	char *result = NULL;
	size_t size;
	FILE *stream = allocated(open_memstream(&result, &size));
	bool ok = true;

	/* A kernel's signature is read as part of its first statement, a declaration. */
	for (struct statement statement = {.end = ptx}; statement_next(&statement, end);) {
		if (!statement_sums_floats(&statement))
			continue;

		char *sum = integer_sum(&statement);

		ok &= fprintf(stream, "%.*s%s", (int)(statement.start - copied), copied, sum) >= 0;
		free(sum);
		copied = statement.end;
	}
	ok &= fputs(copied, stream) >= 0;
	ok &= fclose(stream) == 0;
	return allocated(ok ? result : NULL);
}

char *ptx_of_control(const char *ptx, bool has_sums)
{
	char *unfused = ptx_unfused(ptx);

	if (!has_sums)
		return unfused;

	char *exact = ptx_with_integer_sums(text_or(unfused, ptx));

	free(unfused);
	return exact;
}
