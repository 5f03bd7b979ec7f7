#include "capture/code/ptx_outline.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"

/* A word is a name or a directive, an opcode with all its modifiers, or one other character. */
struct outline_cursor {
	const char *word;
	size_t length;
};

static bool is_in_word(char c)
{
	return isalnum((unsigned char)c) || c == '_' || c == '$' || c == '%' || c == '.';
}

static const char *skip_blanks(const char *at)
{
	for (;;) {
		at += strspn(at, " \t\r\n\f\v");
		if (text_starts(at, "//")) {
			at += strcspn(at, "\r\n");
		} else if (text_starts(at, "/*")) {
			const char *end = strstr(at + 2, "*/");

			at = end ? end + 2 : at + strlen(at);
		} else {
			return at;
		}
	}
}

/* False at the end of the text. */
static bool advance(struct outline_cursor *cursor)
{
	const char *word = cursor->word = skip_blanks(cursor->word + cursor->length);
	size_t length = word[0] != '\0';

	if (word[0] == '"')
		length += strcspn(word + 1, "\"\n");
	if (word[0] == '"' && word[length] == '"')
		length++;
	/* Directives may follow each other with no space between. */
	while (is_in_word(word[0]) && is_in_word(word[length]) &&
	       !(word[0] == '.' && word[length] == '.'))
		length++;
	cursor->length = length;
	return length > 0;
}

static bool at(const struct outline_cursor *cursor, const char *word)
{
	return strlen(word) == cursor->length && text_starts(cursor->word, word);
}

static bool at_name(const struct outline_cursor *cursor)
{
	return is_in_word(cursor->word[0]) && cursor->word[0] != '.' &&
	       !isdigit((unsigned char)cursor->word[0]);
}

static uint64_t next_number(struct outline_cursor *cursor)
{
	return advance(cursor) ? smaller(strtoull(cursor->word, NULL, 0), UINT32_MAX) : 0;
}

/* The bytes of a type such as .u32, or 0 for any other word. */
static uint64_t type_size(const struct outline_cursor *cursor)
{
	const char *word = cursor->word;

	return word[0] == '.' && word[1] && strchr("bsuf", word[1]) &&
			       isdigit((unsigned char)word[2])
		       ? smaller(strtoull(word + 2, NULL, 10), 128) / 8
		       : 0;
}

/* From .param to the comma or bracket after it. The alignment after .ptr is the pointee's. */
static void read_parameter(struct outline_cursor *cursor, parameter_layout *layout)
{
	const struct parameter_place *last =
		layout->count ? &layout->items[layout->count - 1] : NULL;
	const uint64_t end = last ? last->offset + last->size : 0;
	uint64_t size = 0, alignment = 1, count = 1;
	bool is_pointer = false;

	while (advance(cursor) && !at(cursor, ",") && !at(cursor, ")")) {
		is_pointer |= at(cursor, ".ptr");
		size = larger(size, type_size(cursor));
		if (at(cursor, ".align") && !is_pointer)
			alignment = larger(1, next_number(cursor));
		else if (at(cursor, "["))
			count = next_number(cursor);
	}
	alignment = larger(alignment, size);
	*LIST_ADD(*layout) =
		(struct parameter_place){divide_up(end, alignment) * alignment, size * count};
}

static uint32_t use_of_word(const struct outline_cursor *cursor)
{
	static const char *const texture_opcodes[] = {"tex.",  "tld4.",	 "txq.", "suld.",
						      "sust.", "sured.", "suq."};

	if (at(cursor, ".callprototype") || at(cursor, ".calltargets"))
		return USES_FUNCTION_POINTERS;
	for (size_t i = 0; i < ARRAY_LENGTH(texture_opcodes); i++)
		if (text_starts(cursor->word, texture_opcodes[i]))
			return USES_TEXTURES;
	return 0;
}

/* A kernel or function: what it uses itself, and the names that its calls mention. */
struct outline_function {
	char *name;
	uint32_t uses;
	text_list calls;
};

typedef LIST_OF(struct outline_function) outline_functions;

static void read_body(struct outline_cursor *cursor, struct outline_function *function)
{
	bool in_call = false;

	for (uint64_t depth = 1; depth > 0 && advance(cursor);) {
		depth += (uint64_t)at(cursor, "{") - (uint64_t)at(cursor, "}");
		function->uses |= use_of_word(cursor);
		if (in_call && at_name(cursor))
			*LIST_ADD(function->calls) = text_head(cursor->word, cursor->length);
		in_call = at(cursor, "call") || text_starts(cursor->word, "call.") ||
			  (in_call && !at(cursor, ";"));
	}
}

/* From .entry or .func to its end. Tells whether it has a body. */
static bool read_function(struct outline_cursor *cursor, struct outline_function *function,
			  parameter_layout *layout)
{
	bool in_brackets = false;

	while (advance(cursor) && !at(cursor, "{") && !at(cursor, ";")) {
		if (function->name && at(cursor, ".param"))
			read_parameter(cursor, layout);
		in_brackets = at(cursor, "(") || (in_brackets && !at(cursor, ")"));
		if (!function->name && !in_brackets && at_name(cursor))
			function->name = text_head(cursor->word, cursor->length);
		/* Its semicolon does not end the declaration. */
		if (at(cursor, ".pragma") && advance(cursor))
			(void)advance(cursor);
	}
	if (!at(cursor, "{"))
		return false;
	read_body(cursor, function);
	return true;
}

static void read_variables(struct outline_cursor *cursor, struct kernel_facts *facts)
{
	bool wants_name = true;

	for (uint64_t depth = 0; advance(cursor) && !at(cursor, ";");) {
		depth += (uint64_t)at(cursor, "{") - (uint64_t)at(cursor, "}");
		facts->uses |= at(cursor, ".managed") ? USES_MANAGED_VARIABLES : 0;
		if (wants_name && at_name(cursor))
			*LIST_ADD(facts->variables) = text_head(cursor->word, cursor->length);
		wants_name = (wants_name && !at_name(cursor)) || (depth == 0 && at(cursor, ","));
	}
}

static uint32_t uses_with_calls(outline_functions *functions, const char *name)
{
	text_list waiting = {0};
	uint32_t uses = 0;

	texts_add(&waiting, "%s", name);
	for (uint64_t i = 0; i < waiting.count; i++) {
		LIST_EACH(struct outline_function, function, *functions) {
			if (!text_equal(function->name, waiting.items[i]))
				continue;
			uses |= function->uses;
			LIST_EACH(char *const, callee, function->calls) {
				uses |= use_of_call(*callee);
				texts_add_once(&waiting, *callee);
			}
		}
	}
	texts_free(&waiting);
	return uses;
}

bool ptx_outline_kernel(const char *ptx, const char *name, struct kernel_facts *facts)
{
	struct outline_cursor cursor = {ptx, 0};
	outline_functions functions = {0};
	bool found = false;

	while (advance(&cursor)) {
		const bool is_entry = at(&cursor, ".entry");
		parameter_layout layout = {0};

		if (at(&cursor, ".global") || at(&cursor, ".const"))
			read_variables(&cursor, facts);
		if (!is_entry && !at(&cursor, ".func"))
			continue;

		struct outline_function *function = LIST_ADD(functions);

		if (read_function(&cursor, function, &layout) && is_entry && !found &&
		    text_equal(function->name, name)) {
			facts->layout = layout;
			found = true;
		} else {
			free(layout.items);
		}
	}
	facts->uses |= uses_with_calls(&functions, name);
	LIST_EACH(struct outline_function, function, functions) {
		free(function->name);
		texts_free(&function->calls);
	}
	free(functions.items);
	return found;
}
