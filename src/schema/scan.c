/*
 * Reads JSON text straight into a struct that has a schema. Building jansson's tree first takes ten
 * times as long, which counts for a fleet's records. Whatever is wrong or unusual is declined.
 */
#include <stdlib.h>
#include <string.h>

#include "base/name_index.h"
#include "schema/scalar.h"

/* So many digits make a whole number that a double holds exactly, and one that json_int_t holds. */
enum { EXACT_DIGITS = 15, INTEGER_DIGITS = 18 };

/* The keys of an object that were seen are bits of one word. */
enum { MOST_FIELDS = 64 };

struct scanner {
	const char *at;
	const char *end; /* a NUL lies here */
	int levels_left;
	char short_text[128]; /* the last string, or else the next member holds it */
	json_t *other_text;
};

static inline bool take_text(struct scanner *scanner, const char *text)
{
	if (strncmp(scanner->at, text, strlen(text)) != 0)
		return false;
	scanner->at += strlen(text);
	return true;
}

/* Gives the next character that is not blank. Indentation is nearly half of a record. */
static inline char peek(struct scanner *scanner)
{
	const char *at = scanner->at;

	while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t') {
		at++;
		while (scanner->end - at >= 4 && memcmp(at, "    ", 4) == 0)
			at += 4;
	}
	scanner->at = at;
	return *at;
}

static inline bool take(struct scanner *scanner, char wanted)
{
	if (peek(scanner) != wanted)
		return false;
	scanner->at++;
	return true;
}

/* Escapes and UTF-8 are rare, and are left to jansson. */
static const char *scan_other_text(struct scanner *scanner)
{
	json_error_t outcome;

	json_decref(scanner->other_text);
	scanner->other_text = json_loadb(scanner->at, (size_t)(scanner->end - scanner->at),
					 JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &outcome);
	if (scanner->other_text)
		scanner->at += outcome.position;
	return json_string_value(scanner->other_text);
}

/* The text lasts until the next is scanned. NULL if there is none. */
static const char *scan_text(struct scanner *scanner)
{
	if (peek(scanner) != '"')
		return NULL;
	for (size_t i = 0; i < sizeof(scanner->short_text); i++) {
		const char letter = scanner->at[1 + i];

		if (letter == '"') {
			scanner->short_text[i] = '\0';
			scanner->at += i + 2;
			return scanner->short_text;
		}
		if (letter < ' ' || letter > '~' || letter == '\\')
			break;
		scanner->short_text[i] = letter;
	}
	return scan_other_text(scanner);
}

/* Appends the digits to `number`, which may wrap, and gives their count. */
static inline size_t take_digits(const char **at, uint64_t *number)
{
	const char *first = *at;

	for (; **at >= '0' && **at <= '9'; ++*at)
		*number = 10 * *number + (uint64_t)(**at - '0');
	return (size_t)(*at - first);
}

static bool scan_number(struct scanner *scanner, struct json_scalar *value)
{
	static const double powers[EXACT_DIGITS] = {1e0, 1e1, 1e2,  1e3,  1e4,	1e5,  1e6, 1e7,
						    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
	const char *start = scanner->at;
	const bool is_negative = *start == '-';
	const char *at = start + is_negative;
	uint64_t digits = 0;
	const size_t whole = take_digits(&at, &digits);
	size_t decimals = 0;

	if (whole == 0 || (whole > 1 && start[is_negative] == '0'))
		return false;
	if (*at == '.' && (at++, decimals = take_digits(&at, &digits)) == 0)
		return false;

	const bool has_exponent = *at == 'e' || *at == 'E';

	if (has_exponent) {
		at += 1 + (at[1] == '+' || at[1] == '-');
		if (take_digits(&at, &digits) == 0)
			return false;
	}
	scanner->at = at;
	value->type = decimals > 0 || has_exponent ? JSON_REAL : JSON_INTEGER;
	if (value->type == JSON_INTEGER && whole > INTEGER_DIGITS)
		return false;
	if (value->type == JSON_INTEGER) {
		value->integer = is_negative ? -(json_int_t)digits : (json_int_t)digits;
		value->number = (double)value->integer;
	} else if (has_exponent || whole + decimals > EXACT_DIGITS) {
		value->number = strtod(start, NULL);
	} else {
		/* Both are exact, so their quotient is rounded as strtod() would round it. */
		value->number = (is_negative ? -(double)digits : (double)digits) / powers[decimals];
	}
	return isfinite(value->number);
}

static bool scan_scalar(struct scanner *scanner, struct json_scalar *value)
{
	switch (*scanner->at) {
	case '"':
		value->type = JSON_STRING;
		value->text = scan_text(scanner);
		return value->text != NULL;
	case 'n':
		value->type = JSON_NULL;
		return take_text(scanner, "null");
	case 't':
		value->type = JSON_TRUE;
		return take_text(scanner, "true");
	case 'f':
		value->type = JSON_FALSE;
		return take_text(scanner, "false");
	default:
		return scan_number(scanner, value);
	}
}

static bool enter(struct scanner *scanner, char bracket)
{
	return take(scanner, bracket) && scanner->levels_left-- > 0;
}

static bool leave(struct scanner *scanner, char bracket)
{
	if (!take(scanner, bracket))
		return false;
	scanner->levels_left++;
	return true;
}

static bool scan_flags(struct scanner *scanner, const struct field *field, uint32_t *flags)
{
	if (!enter(scanner, '['))
		return false;
	if (leave(scanner, ']'))
		return true;
	do {
		const char *name = scan_text(scanner);

		if (!name)
			return false;
		flag_store(field, flags, name);
	} while (take(scanner, ','));
	return leave(scanner, ']');
}

static bool scan_object(struct scanner *scanner, const struct schema *schema, void *object);

static bool scan_item(struct scanner *scanner, const struct field *field, void *item)
{
	const char first = peek(scanner);
	struct json_scalar value = {0};

	if (first == '{' && field->type == FIELD_POINTER)
		item = *(any_pointer *)item = schema_new(field->schema);
	if (first == '{')
		return field->schema && scan_object(scanner, field->schema, item);
	if (first == '[')
		return field->type == FIELD_FLAGS && scan_flags(scanner, field, item);
	return scan_scalar(scanner, &value) && !scalar_store(field, item, &value);
}

static bool scan_list(struct scanner *scanner, const struct field *field, struct any_list *list)
{
	if (!enter(scanner, '['))
		return false;
	if (leave(scanner, ']'))
		return true;
	do {
		if ((peek(scanner) == 'n' && !field_lists_nulls(field)) ||
		    !scan_item(scanner, field, field_add_item(field, list)))
			return false;
	} while (take(scanner, ','));
	return leave(scanner, ']');
}

/* Keys are mostly in the table's order, so the search begins at `next`. Gives the count for none.
 */
static size_t scan_key(struct scanner *scanner, const struct schema *schema, size_t next)
{
	if (peek(scanner) != '"')
		return schema->count;
	for (size_t tried = 0; tried < schema->count; tried++, next++) {
		next = next < schema->count ? next : 0;

		const struct field *field = &schema->fields[next];

		if ((size_t)(scanner->end - scanner->at) > field->name_length + 1 &&
		    scanner->at[1 + field->name_length] == '"' &&
		    memcmp(scanner->at + 1, field->name, field->name_length) == 0) {
			scanner->at += field->name_length + 2;
			return next;
		}
	}
	return schema->count;
}

static bool skip_value(struct scanner *scanner)
{
	const char first = peek(scanner);

	if (first == '{')
		return scan_object(scanner, &(struct schema){0}, NULL);
	if (first != '[')
		return scan_scalar(scanner, &(struct json_scalar){0});
	if (!enter(scanner, '['))
		return false;
	if (leave(scanner, ']'))
		return true;
	do {
		if (!skip_value(scanner))
			return false;
	} while (take(scanner, ','));
	return leave(scanner, ']');
}

/* A key of a later release. One that spells a known name with escapes is declined. */
static bool skip_member(struct scanner *scanner, const struct schema *schema,
			struct name_index *skipped)
{
	const char *key = scan_text(scanner);

	for (size_t i = 0; i < schema->count; i++)
		if (text_equal(schema->fields[i].name, key))
			return false;
	return key && name_index_is_first(skipped, key) && take(scanner, ':') &&
	       skip_value(scanner);
}

static bool scan_members(struct scanner *scanner, const struct schema *schema, void *object,
			 struct name_index *skipped)
{
	uint64_t seen = 0;
	size_t next = 0;

	do {
		const size_t number = scan_key(scanner, schema, next);

		if (number == schema->count) {
			if (!skip_member(scanner, schema, skipped))
				return false;
			continue;
		}
		if (seen >> number & 1 || !take(scanner, ':'))
			return false;

		const struct field *field = &schema->fields[number];
		void *member = (char *)object + field->offset;

		seen |= UINT64_C(1) << number;
		next = number + 1;
		if (field->is_list ? !scan_list(scanner, field, member)
				   : !scan_item(scanner, field, member))
			return false;
	} while (take(scanner, ','));
	return true;
}

static bool scan_object(struct scanner *scanner, const struct schema *schema, void *object)
{
	struct name_index skipped = {0};

	if (schema->count > MOST_FIELDS || !enter(scanner, '{'))
		return false;

	const bool ok = peek(scanner) == '}' || scan_members(scanner, schema, object, &skipped);

	name_index_free(&skipped);
	return ok && leave(scanner, '}');
}

bool schema_scan(const struct schema *schema, void *object, const char *text, int most_levels)
{
	struct scanner scanner = {text, text + strlen(text), most_levels};
	const bool ok = scan_object(&scanner, schema, object) && !peek(&scanner);

	json_decref(scanner.other_text);
	return ok;
}
