#include "record/saved_text.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

enum { NO_BREAK_SPACE = 0xa0, DOS_END_OF_FILE = 0x1a, BYTE_ORDER_MARK = 0xfeff };

static unsigned int unit_at(const struct contents *contents, uint64_t at, bool big_endian)
{
	const unsigned char *bytes = (const unsigned char *)contents->bytes + at;

	return (unsigned int)bytes[!big_endian] << 8 | bytes[big_endian];
}

/* Without its mark, UTF-16 shows by the zero half of the first character. */
static bool is_utf16(const struct contents *contents, bool big_endian)
{
	const unsigned int first = contents->size >= 2 ? unit_at(contents, 0, big_endian) : 0;

	return first == BYTE_ORDER_MARK || (first > 0 && first < 0x80);
}

/* Whatever is not ASCII can only stand in a string, where an escape means the same. */
static void decode_utf16(struct contents *contents, bool big_endian)
{
	const size_t escape_size = sizeof("\\u0000");
	char *text = allocate(contents->size / 2 + 1, escape_size);
	char *end = text;

	for (uint64_t at = 0; at + 1 < contents->size; at += 2) {
		const unsigned int unit = unit_at(contents, at, big_endian);

		if (unit < 0x80 || unit == NO_BREAK_SPACE) {
			*end++ = (char)(unit < 0x80 ? unit : ' ');
		} else if (unit != BYTE_ORDER_MARK) {
			text_fit(end, escape_size, "\\u%04x", unit);
			end += escape_size - 1;
		}
	}
	free(contents->bytes);
	*contents = (struct contents){text, (uint64_t)(end - text)};
}

/* Copies the text onto itself, less its blanks: the parser is slow to skip them. */
struct scan {
	const char *from;
	const char *end;
	char *to;
	unsigned int depth;
	uint64_t values;
	uint64_t lines_owed; /* the breaks taken out of strings */
	bool is_ascii;
};

/* The length of the blank at the text, or 0. Mail turns indentation into no-break spaces. */
static size_t blank_length(const char *text)
{
	const unsigned char first = (unsigned char)text[0];

	if (first == ' ' || first == '\t' || first == '\r' || first == NO_BREAK_SPACE)
		return 1;
	if (first == 0xc2 && (unsigned char)text[1] == NO_BREAK_SPACE)
		return 2;
	return first == 0xef && text_starts(text, "\xef\xbb\xbf") ? 3 : 0;
}

static void skip_blanks(struct scan *scan)
{
	for (;;) {
		const size_t length = blank_length(scan->from);

		if (length == 0 && *scan->from != '\n')
			return;
		if (length == 0)
			*scan->to++ = '\n';
		scan->from += length ? length : 1;
	}
}

/* Mail folds a long line at a space, also in the middle of a string. */
static void unfold(struct scan *scan)
{
	for (; *scan->from == '\r' || *scan->from == '\n'; scan->from++)
		scan->lines_owed += *scan->from == '\n';
	if (scan->to[-1] != ' ' && *scan->from != ' ')
		*scan->to++ = ' ';
}

static void copy_string(struct scan *scan)
{
	while (scan->from < scan->end && *scan->from != '"') {
		if (*scan->from == '\r' || *scan->from == '\n') {
			unfold(scan);
			continue;
		}
		if (*scan->from == '\\' && scan->from + 1 < scan->end)
			*scan->to++ = *scan->from++;
		scan->is_ascii &= (unsigned char)*scan->from < 0x80;
		*scan->to++ = *scan->from++;
	}
	if (scan->from < scan->end)
		*scan->to++ = *scan->from++;
	for (; scan->lines_owed > 0 && scan->to < scan->from; scan->lines_owed--)
		*scan->to++ = '\n';
}

static bool copy_object(struct scan *scan, struct error *error)
{
	do {
		const char letter = *scan->to++ = *scan->from++;
		const bool opens = letter == '{' || letter == '[';

		if (letter == '"')
			copy_string(scan);
		scan->depth += opens;
		scan->depth -= letter == '}' || letter == ']';
		scan->values += opens || letter == ',';
		if (scan->depth > MOST_JSON_DEPTH)
			return fail(error, CODE_BAD_FILE,
				    "it is nested deeper than the limit of %d levels",
				    MOST_JSON_DEPTH);
		if (scan->values > MOST_JSON_VALUES)
			return fail(error, CODE_BAD_FILE,
				    "it holds more than the limit of %d values", MOST_JSON_VALUES);
		skip_blanks(scan);
	} while (scan->depth > 0 && scan->from < scan->end);
	return scan->depth == 0 ||
	       fail(error, CODE_BAD_FILE, "it is cut off: the JSON ends before it is complete");
}

static bool check_rest(struct scan *scan, struct error *error)
{
	while (scan->from < scan->end && (!*scan->from || *scan->from == DOS_END_OF_FILE)) {
		scan->from++;
		skip_blanks(scan);
	}
	if (scan->from < scan->end && *scan->from == '{')
		return fail(error, CODE_BAD_FILE,
			    "it holds several JSON documents; give each record a file of its own");
	return scan->from == scan->end ||
	       fail(error, CODE_BAD_FILE, "other text follows the end of its JSON");
}

bool saved_text_restore(struct contents *contents, struct error *error)
{
	if (is_utf16(contents, false) || is_utf16(contents, true))
		decode_utf16(contents, is_utf16(contents, true));

	struct scan scan = {contents->bytes, contents->bytes + contents->size, contents->bytes,
			    .is_ascii = true};

	skip_blanks(&scan);
	if (scan.from == scan.end)
		return fail(error, CODE_BAD_FILE, "it is empty");
	if (*scan.from != '{')
		return fail(error, CODE_BAD_FILE,
			    "it is not a gpumemstress record in JSON; save one with -o RUN.json");
	if (!copy_object(&scan, error) || !check_rest(&scan, error))
		return false;
	*scan.to = '\0';
	contents->size = (uint64_t)(scan.to - contents->bytes);
	/* An editor may have saved a name in a code page that we cannot know. */
	if (!scan.is_ascii) {
		char *valid = text_valid(contents->bytes);

		free(contents->bytes);
		*contents = (struct contents){valid, strlen(valid)};
	}
	return true;
}
