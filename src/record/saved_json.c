#include "record/saved_json.h"

#include <stdlib.h>
#include <string.h>

/* These bound the time and memory that parsing takes. A record is 10 levels deep. */
enum { MOST_DEPTH = 32, MOST_VALUES = 2000000 };

/* The parser is slow to skip blanks, and mail turns them into no-break spaces. */
static void unindent(char *text)
{
	char *to = text;

	while (*text) {
		const char *end = strchrnul(text, '\n');
		const size_t length = (size_t)(end - text) + (*end != '\0');

		to = (char *)memmove(to, text, length) + length;
		text += length + strspn(text + length, " \t\xc2\xa0");
	}
	/* DOS ends a file with this. */
	to[-(to[-1] == '\x1a')] = '\0';
}

static bool has_few_values(const char *text, struct error *error)
{
	uint64_t count = 0;

	for (; *text; text++)
		count += *text == ',' || *text == '[' || *text == '{';
	return count <= MOST_VALUES ||
	       fail(error, CODE_BAD_FILE, "it holds more than the limit of %d values", MOST_VALUES);
}

static bool is_shallow(json_t *json, int levels)
{
	bool shallow = levels > 0 || !(json_is_array(json) || json_is_object(json));

	for (size_t i = 0; shallow && i < json_array_size(json); i++)
		shallow = is_shallow(json_array_get(json, i), levels - 1);
	for (void *at = json_object_iter(json); shallow && at; at = json_object_iter_next(json, at))
		shallow = is_shallow(json_object_iter_value(at), levels - 1);
	return shallow;
}

static void refuse_depth(struct error *error)
{
	fail(error, CODE_BAD_FILE, "it is nested deeper than the limit of %d levels", MOST_DEPTH);
}

static void explain(const char *text, const json_error_t *syntax, struct error *error)
{
	const enum json_error_code code = json_error_code(syntax);
	const char *stop = text + syntax->position;

	if (code == json_error_stack_overflow)
		refuse_depth(error);
	else if (code == json_error_end_of_input_expected)
		fail(error, CODE_BAD_FILE,
		     stop[-1] == '{'
			     ? "it holds several JSON documents; give each record a file of its own"
			     : "other text follows the end of its JSON");
	else if (!*stop)
		fail(error, CODE_BAD_FILE, "it is cut off: the JSON ends before it is complete");
	else if (code == json_error_invalid_syntax && (*stop == '\r' || *stop == '\n') &&
		 (text_starts(syntax->text, "unexpected newline") ||
		  text_starts(syntax->text, "control character")))
		fail(error, CODE_BAD_FILE,
		     "a string is broken at the end of line %d, as when a mail program folds long "
		     "lines; send the record as an attachment",
		     syntax->line);
	else
		fail(error, CODE_BAD_FILE, "its JSON is broken in line %d: %s", syntax->line,
		     syntax->text);
}

static json_t *parse(char *text, struct error *error)
{
	json_error_t syntax;

	if (!has_few_values(text, error))
		return NULL;

	json_t *json = json_loads(text, JSON_REJECT_DUPLICATES, &syntax);

	if (json && is_shallow(json, MOST_DEPTH))
		return json;
	if (json)
		refuse_depth(error);
	else
		explain(text, &syntax, error);
	json_decref(json);
	return NULL;
}

bool saved_json_scan(const struct contents *file, const struct schema *schema, void *object)
{
	return (file->size <= MOST_VALUES || has_few_values(file->bytes, &(struct error){0})) &&
	       schema_scan(schema, object, file->bytes, MOST_DEPTH);
}

json_t *saved_json(struct contents *file, struct error *error)
{
	char *text = file->bytes;
	const char first = text[strspn(text, " \t\r\n")];

	if (first != '{') {
		fail(error, CODE_BAD_FILE,
		     first ? "it is not a gpumemstress record in JSON; save one with -o RUN.json"
			   : "it is empty");
		return NULL;
	}
	unindent(text);
	return parse(text, error);
}
