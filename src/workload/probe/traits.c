#include "workload/probe/traits.h"

#include <string.h>

#include "workload/probe/dependencies.h"

struct trait_search {
	struct kernel_traits traits;
	bool multiplies;
	bool adds;
};

static bool is_read(struct ptx_token name, struct ptx_token body)
{
	for (struct statement statement = {.end = body.start};
	     statement_next(&statement, body.start + body.length);)
		for (struct ptx_token token = ptx_first(statement.start);
		     statement.opcode.start[0] != '.' && token.start < statement.end &&
		     token.length > 0;
		     token = ptx_next(token))
			if (token.start != statement.operands[0].start &&
			    ptx_tokens_equal(token, name))
				return true;
	return false;
}

static bool reads_time_or_place(const struct statement *statement)
{
	static const char *const registers[] = {"%clock", "%globaltimer", "%smid", "%warpid",
						"%gridid"};

	for (size_t i = 0; i < ARRAY_LENGTH(registers); i++)
		if (text_starts(statement->operands[1].start, registers[i]))
			return true;
	return statement_has(statement, "activemask");
}

/* Compilers also write atom where the old value is not wanted. */
static bool has_open_order(const struct statement *statement, struct ptx_token body)
{
	return reads_time_or_place(statement) ||
	       (text_starts(statement->opcode.start, "atom.") &&
		(statement_has(statement, "exch") || statement_has(statement, "cas") ||
		 is_read(operand_first(statement->operands[0]), body)));
}

static void note_floats(struct trait_search *search, const struct statement *statement)
{
	const struct ptx_token opcode = statement->opcode;
	const enum element_type type = statement_type(statement);
	const bool is_rounded = memmem(opcode.start, opcode.length, ".r", strlen(".r"));

	if (!element_is_float(type))
		return;
	search->traits.float_types |= 1U << type;
	search->multiplies |= !is_rounded && text_starts(opcode.start, "mul.");
	search->adds |= !is_rounded &&
			(text_starts(opcode.start, "add.") || text_starts(opcode.start, "sub."));
	search->traits.freedoms.approximations |=
		statement_has(statement, "approx") || statement_has(statement, "full");
	search->traits.freedoms.float_sums |= statement_sums_floats(statement);
}

static void search_body(struct trait_search *search, struct ptx_token body)
{
	struct kernel_traits *traits = &search->traits;

	for (struct statement statement = {.end = body.start};
	     statement_next(&statement, body.start + body.length);) {
		note_floats(search, &statement);
		traits->freedoms.open_order =
			traits->freedoms.open_order || has_open_order(&statement, body);
		traits->moves_registers |= statement_has(&statement, "setmaxnreg");
	}
}

struct kernel_traits traits_of_kernel(const char *ptx, const char *entry)
{
	struct trait_search search = {0};
	struct dependencies deps;

	dependencies_find(&deps, ptx, entry);
	LIST_EACH(const struct symbol, symbol, deps.symbols)
		if (symbol->kind == SYMBOL_FUNCTION && symbol->is_used)
			search_body(&search, symbol->body);
	dependencies_free(&deps);
	search.traits.freedoms.fusion = search.multiplies && search.adds;
	return search.traits;
}
