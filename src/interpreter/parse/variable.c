/* The module's variables with their initial values, and the list of those that a kernel uses. */
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "interpreter/parse/parser.h"

enum { SHARED_ALIGNMENT = 16 };

static struct ptx_variable described(const struct ptx_symbol *symbol)
{
	return (struct ptx_variable){
		.name = token_copy(symbol->name),
		.declaration = symbol->name->text,
		.space = (enum ptx_space)__builtin_ctz((uint32_t)symbol->space),
		.offset = symbol->value,
		.bytes = symbol->bytes,
		.number = symbol->number,
		.is_external = symbol->external,
	};
}

/* Returns a function's address. That of a variable is added later, by a relocation. */
static uint64_t take_initial_address(struct parser *parser, const struct ptx_symbol *own,
				     struct ptx_initialiser *initialiser, uint32_t shift)
{
	struct cursor *cursor = &parser->cursor;
	const bool is_generic = take_if(cursor, "generic");

	if (is_generic)
		cursor_expect(cursor, "(");
	const struct token *name = take_kind(cursor, TOKEN_NAME);
	if (is_generic)
		cursor_expect(cursor, ")");
	const uint64_t addend = take_if(cursor, "+") ? take_expression(cursor) : 0;
	struct ptx_symbol *function = symbol_in(parser, &parser->globals, 0, name);
	const struct ptx_symbol *named = token_same(name, own->name) ? own : function;

	if (function && function->kind == NAMES_FUNCTION) {
		function->address_taken = true;
		return function->value >> shift;
	}
	if (!named || !(named->space & MODULE_SPACES))
		cursor_refuse(cursor, "no variable '%.*s' is declared", name->length, name->text);
	else
		*LIST_ADD(initialiser->relocations) = (struct ptx_relocation){
			.offset = initialiser->bytes.count,
			.addend = addend,
			.variable = named->number,
			.bytes = own->type.bits / 8,
			.shift = shift,
			.is_generic = is_generic,
		};
	return 0;
}

/* One byte of an address in a packed struct is written as 0xFF00(name). */
static uint64_t take_initial_value(struct parser *parser, const struct ptx_symbol *own,
				   struct ptx_initialiser *initialiser)
{
	struct cursor *cursor = &parser->cursor;
	const struct token *first = cursor_peek(cursor);

	if (is_name(first))
		return take_initial_address(parser, own, initialiser, 0);
	if (first->kind != TOKEN_NUMBER || !token_is(first + 1, "("))
		return take_literal(cursor, own->type);
	const uint64_t mask = take_number(cursor);
	cursor_expect(cursor, "(");
	const uint64_t value = take_initial_address(parser, own, initialiser,
						    mask ? (uint32_t)__builtin_ctzll(mask) : 0);
	cursor_expect(cursor, ")");
	return value;
}

static void take_initialiser(struct parser *parser, struct ptx_symbol *symbol,
			     struct ptx_initialiser *initialiser)
{
	struct cursor *cursor = &parser->cursor;
	const bool list = take_if(cursor, "{");

	if (symbol->type.bits > 64) {
		cursor_refuse(cursor, "this type has no literals");
		return;
	}
	do {
		const uint64_t value = take_initial_value(parser, symbol, initialiser);

		for (uint32_t bit = 0; bit < symbol->type.bits; bit += 8)
			*LIST_ADD(initialiser->bytes) = (uint8_t)(value >> bit);
	} while (list && take_if(cursor, ","));
	if (list)
		cursor_expect(cursor, "}");
	if (symbol->bytes == 0)
		symbol->bytes = initialiser->bytes.count;
	if (initialiser->bytes.count > symbol->bytes)
		cursor_refuse(cursor, "too many initial values");
}

static void define_variable(struct parser *parser, struct ptx_symbol *symbol)
{
	struct ptx_module *module = parser->module;
	struct ptx_initialiser initialiser = {0};

	symbol->number = (uint32_t)module->variables.count;
	if (take_if(&parser->cursor, "="))
		take_initialiser(parser, symbol, &initialiser);
	if (parser->cursor.failed) {
		free(initialiser.bytes.items);
		free(initialiser.relocations.items);
		return;
	}
	symbol_place(parser, symbol);
	struct ptx_variable *variable = LIST_ADD(module->variables);
	*variable = described(symbol);
	variable->has_initialiser = initialiser.bytes.count > 0;
	*LIST_ADD(module->initialisers) = initialiser;
}

void declare_module_variables(struct parser *parser, struct ptx_symbol symbol)
{
	struct cursor *cursor = &parser->cursor;
	const bool in_module = symbol.space & MODULE_SPACES;

	if (symbol.space != MOD(SHARED) && !in_module)
		cursor_refuse(cursor, "this declaration is not supported outside a function");
	do {
		take_declarator(parser, &symbol);
		if (in_module)
			define_variable(parser, &symbol);
		symbol_declare(parser, &parser->globals, symbol);
	} while (take_if(cursor, ","));
	cursor_expect(cursor, ";");
}

static uint32_t place_in_list(struct parser *parser, const char *declaration)
{
	const struct ptx_kernel *kernel = parser->kernel;

	cursor_spend(&parser->cursor, kernel->variables.count / 8);
	for (uint32_t i = 0; i < kernel->variables.count; i++)
		if (kernel->variables.items[i].declaration == declaration)
			return i + 1;
	return 0;
}

static uint32_t list_module_variable(struct parser *parser, uint32_t number)
{
	const struct ptx_variable *variable = &parser->module->variables.items[number];
	const uint32_t listed = place_in_list(parser, variable->declaration);

	if (listed)
		return listed;
	struct ptx_variable *copy = LIST_ADD(parser->kernel->variables);
	*copy = *variable;
	copy->name = allocated(strdup(variable->name));
	cursor_spend(&parser->cursor, strlen(copy->name));
	return (uint32_t)parser->kernel->variables.count;
}

/* Shared variables take room only in the kernels that use them, and once however often inlined. */
static void place_shared(struct parser *parser, struct ptx_symbol *symbol)
{
	struct ptx_kernel *kernel = parser->kernel;
	uint64_t *alignment = &parser->state.dynamic_shared_alignment;

	if (symbol->external) {
		*alignment = larger(*alignment, symbol->alignment);
		return;
	}
	symbol->value = round_up(kernel->shared_bytes, symbol->alignment);
	/* Dynamic shared memory starts where the static part ends. */
	kernel->shared_bytes = round_up(symbol->value + symbol->bytes, SHARED_ALIGNMENT);
}

void variable_use(struct parser *parser, struct ptx_symbol *symbol)
{
	struct ptx_kernel *kernel = parser->kernel;

	if (symbol->space & MODULE_SPACES) {
		symbol->listed = list_module_variable(parser, symbol->number);
		return;
	}
	if (symbol->space == MOD(SHARED)) {
		symbol->listed = place_in_list(parser, symbol->name->text);
		if (symbol->listed) {
			symbol->value = kernel->variables.items[symbol->listed - 1].offset;
			return;
		}
		place_shared(parser, symbol);
	}
	cursor_spend(&parser->cursor, (uint64_t)symbol->name->length);
	*LIST_ADD(kernel->variables) = described(symbol);
	symbol->listed = (uint32_t)kernel->variables.count;
}

void variables_follow_initialisers(struct parser *parser)
{
	const struct ptx_kernel *kernel = parser->kernel;

	for (uint64_t i = 0; i < kernel->variables.count; i++) {
		const struct ptx_variable variable = kernel->variables.items[i];

		if (!variable.has_initialiser)
			continue;
		LIST_EACH(const struct ptx_relocation, relocation,
			  parser->module->initialisers.items[variable.number].relocations) {
			cursor_spend(&parser->cursor, 1);
			if (parser->cursor.failed)
				return;
			list_module_variable(parser, relocation->variable);
		}
	}
}

void ptx_variable_fill(const struct ptx_module *module, uint32_t number, const uint64_t *addresses,
		       uint8_t *bytes)
{
	const struct ptx_initialiser *initialiser = &module->initialisers.items[number];

	memset(bytes, 0, module->variables.items[number].bytes);
	if (initialiser->bytes.count)
		memcpy(bytes, initialiser->bytes.items, initialiser->bytes.count);
	LIST_EACH(const struct ptx_relocation, relocation, initialiser->relocations) {
		const struct ptx_variable *target = &module->variables.items[relocation->variable];
		const uint64_t address = target->space == PTX_CONST && !relocation->is_generic
						 ? target->offset
						 : addresses[relocation->variable];
		const uint64_t value = (address + relocation->addend) >> relocation->shift;

		memcpy(bytes + relocation->offset, &value, relocation->bytes);
	}
}
