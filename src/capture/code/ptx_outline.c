#include "capture/code/ptx_outline.h"

#include <stdlib.h>

#include "interpreter/outline.h"

static uint32_t uses_of_call(struct token operands)
{
	uint32_t uses = 0;

	TOKENS_EACH(token, operands) {
		char *name = token_copy(&token);

		uses |= use_of_call(name);
		free(name);
	}
	return uses;
}

static uint32_t uses_of_statement(const struct ptx_statement *statement)
{
	static const char *const texture_opcodes[] = {"tex",  "tld4",  "txq", "suld",
						      "sust", "sured", "suq"};
	const struct token *name = &statement->name;

	if (token_is(name, ".callprototype") || token_is(name, ".calltargets"))
		return USES_FUNCTION_POINTERS;
	for (size_t i = 0; i < ARRAY_LENGTH(texture_opcodes); i++)
		if (token_is(name, texture_opcodes[i]) && !statement->is_label)
			return USES_TEXTURES;
	return token_is(name, "call") ? uses_of_call(statement->operands) : 0;
}

bool ptx_outline_kernel(const char *ptx, const char *name, struct kernel_facts *facts)
{
	struct ptx_outline outline;

	ptx_outline_read(&outline, ptx);

	const bool found = ptx_outline_choose(&outline, name);

	if (outline.knows_parameters)
		LIST_EACH(const struct ptx_parameter, parameter, outline.kernel.parameters)
			*LIST_ADD(facts->layout) =
				(struct parameter_place){parameter->offset, parameter->bytes};
	LIST_EACH(const struct ptx_definition, definition, outline.definitions) {
		if (is_variable(definition))
			texts_add(&facts->variables, "%s", definition->name);
		if (is_variable(definition) && tokens_have(definition->heading, ".managed"))
			facts->uses |= USES_MANAGED_VARIABLES;
		if (definition->is_called)
			STATEMENTS_EACH(statement, definition->body)
				facts->uses |= uses_of_statement(&statement);
	}
	ptx_outline_free(&outline);
	return found;
}
