/* The directives that tie instructions to lines of the source: .file and .loc. */
#include <string.h>

#include "base/alloc.h"
#include "interpreter/parse/parser.h"

/* nvcc doubles a backslash, and writes each byte beyond ASCII as three octal digits. */
static char *unquoted(const struct token *string)
{
	char *text = allocate((size_t)string->length, 1), *end = text;

	for (int i = 1; i < string->length - 1; i++) {
		const char *at = string->text + i;

		if (*at == '\\' && strspn(at + 1, "23") > 0 && strspn(at + 1, "01234567") >= 3) {
			*end++ = (char)((at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0'));
			i += 3;
		} else {
			*end++ = *at;
			i += at[0] == '\\' && at[1] == '\\';
		}
	}
	return text;
}

bool take_file(struct parser *parser)
{
	struct cursor *cursor = &parser->cursor;

	if (!take_if(cursor, ".file"))
		return false;
	const uint32_t number = (uint32_t)take_number(cursor);
	const struct token *name = take_kind(cursor, TOKEN_STRING);
	/* A time and a size may follow. */
	while (take_if(cursor, ","))
		take_number(cursor);
	if (!cursor->failed)
		*LIST_ADD(parser->module->files) = (struct ptx_file){number, unquoted(name)};
	return true;
}

const char *ptx_file_name(const struct ptx_module *module, uint32_t number)
{
	LIST_EACH(const struct ptx_file, file, module->files)
		if (file->number == number)
			return file->name;
	return NULL;
}

static struct known_location take_position(struct cursor *cursor)
{
	struct known_location location = {0};

	location.source.file = (uint32_t)take_number(cursor);
	location.source.line = (uint32_t)take_number(cursor);
	location.column = (uint32_t)take_number(cursor);
	location.own = location.source;
	return location;
}

static struct known_location *slot_of(struct kernel_state *state, struct known_location location)
{
	return &state->locations[(location.source.file * 331 + location.source.line * 37 +
				  location.column) %
				 HASH_BUCKETS];
}

/* The place where code was inlined has had a .loc of its own, and may be inlined in turn. */
static struct ptx_source take_caller(struct parser *parser)
{
	struct cursor *cursor = &parser->cursor;

	cursor_expect(cursor, "function_name");
	cursor_take(cursor);
	if (take_if(cursor, "+"))
		take_number(cursor);
	cursor_expect(cursor, ",");
	cursor_expect(cursor, "inlined_at");
	const struct known_location caller = take_position(cursor);
	const struct known_location *known = slot_of(&parser->state, caller);

	return known->source.file == caller.source.file &&
			       known->source.line == caller.source.line &&
			       known->column == caller.column
		       ? known->own
		       : caller.own;
}

bool take_location(struct parser *parser)
{
	struct cursor *cursor = &parser->cursor;
	struct kernel_state *state = &parser->state;

	if (!take_if(cursor, ".loc"))
		return false;
	struct known_location location = take_position(cursor);
	const bool is_inlined = take_if(cursor, ",");
	const struct ptx_source outer = is_inlined ? take_caller(parser) : state->own_source;

	if (!state->knows_own_file)
		state->own_file = is_inlined ? outer.file : location.source.file;
	state->knows_own_file = true;
	/* Without inlined_at, code from another file belongs to the last line that was our own. */
	if (outer.line &&
	    (location.source.file != state->own_file || (is_inlined && !location.source.line)))
		location.own =
			is_inlined || outer.file == state->own_file ? outer : location.source;
	*slot_of(state, location) = location;
	state->source = location.source;
	state->own_source = location.own;
	return true;
}
