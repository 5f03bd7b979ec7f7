#include "base/text.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

char *text_format_list(const char *format, va_list arguments)
{
	char *text = NULL;

	return allocated(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *text_format(const char *format, ...)
{
	FORMAT_ARGUMENTS(text, format);
	return text;
}

char *text_copy(const char *text)
{
	return text ? allocated(strdup(text)) : NULL;
}

char *text_head(const char *text, size_t length)
{
	return allocated(strndup(text, length));
}

void text_set(char **slot, const char *text)
{
	char *copy = text_copy(text);

	free(*slot);
	*slot = copy;
}

void text_append(char **slot, const char *format, ...)
{
	FORMAT_ARGUMENTS(tail, format);

	char *whole = text_format("%s%s", text_or(*slot, ""), tail);
	free(tail);
	free(*slot);
	*slot = whole;
}

void text_append_item(char **slot, const char *separator, const char *format, ...)
{
	FORMAT_ARGUMENTS(item, format);
	text_append(slot, "%s%s", *slot ? separator : "", item);
	free(item);
}

bool text_equal(const char *a, const char *b)
{
	return a && b && (a == b || strcmp(a, b) == 0);
}

bool text_starts(const char *text, const char *prefix)
{
	return text && prefix && strncmp(text, prefix, strlen(prefix)) == 0;
}

const char *text_or(const char *text, const char *otherwise)
{
	return text ? text : otherwise;
}

const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

const char *plural_es(uint64_t count)
{
	return count == 1 ? "" : "es";
}

char *text_of_uuid(const char *prefix, const uint8_t *bytes)
{
	char *text = text_copy(prefix);

	for (size_t i = 0; i < 16; i++) {
		const bool starts_group = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;

		text_append(&text, "%s%02x", starts_group ? "-" : "", bytes[i]);
	}
	return text;
}

void text_fit(char *buffer, size_t size, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	if (vsnprintf(buffer, size, format, arguments) < 0)
		buffer[0] = '\0';
	va_end(arguments);
}

/* The first character's length, or 0 if it is not UTF-8. Jansson, unlike mbrlen(), needs no locale.
 */
static size_t character_length(const char *text)
{
	if ((unsigned char)*text < 0x80)
		return 1;
	for (size_t length = 2; length <= 4 && text[length - 1]; length++) {
		json_t *valid = json_stringn(text, length);

		if (valid) {
			json_decref(valid);
			return length;
		}
	}
	return 0;
}

/* C0 and C1 controls, and the marks that break a line or reverse its direction. */
static bool is_control(const char *character, size_t length)
{
	/* UTF-8 sorts like its code points: U+007F-009F, U+2028-202E and U+2066-2069. */
	/* NOLINTBEGIN(misc-misleading-bidirectional): they are escaped */
	static const char *const ranges[][2] = {{"\x7f", "\xc2\x9f"},
						{"\xe2\x80\xa8", "\xe2\x80\xae"},
						{"\xe2\x81\xa6", "\xe2\x81\xa9"}};
	/* NOLINTEND(misc-misleading-bidirectional) */

	for (size_t i = 0; (unsigned char)*character >= 0x7f && i < ARRAY_LENGTH(ranges); i++)
		if (strncmp(character, ranges[i][0], length) >= 0 &&
		    strncmp(character, ranges[i][1], length) <= 0)
			return true;
	return (unsigned char)*character < ' ';
}

static char *clean_copy(const char *text, bool keep_controls)
{
	static const char replacement[] = "\xef\xbf\xbd";
	char *copy = allocate(strlen(text) + 1, sizeof(replacement));
	char *end = copy;

	while (*text) {
		const size_t length = character_length(text);

		if (length == 0)
			end = stpcpy(end, replacement);
		else if (!keep_controls && is_control(text, length))
			*end++ = '?';
		else
			end = mempcpy(end, text, length);
		text += length ? length : 1;
	}
	return copy;
}

char *text_valid(const char *text)
{
	return clean_copy(text, true);
}

char *text_printable(const char *text)
{
	return clean_copy(text, false);
}

void texts_add(text_list *list, const char *format, ...)
{
	FORMAT_ARGUMENTS(text, format);
	*LIST_ADD(*list) = text;
}

bool texts_contain(const text_list *list, const char *text)
{
	LIST_EACH(char *const, item, *list)
		if (text_equal(*item, text))
			return true;
	return false;
}

static void texts_cut(text_list *list, uint64_t count)
{
	while (list->count > count)
		free(list->items[--list->count]);
}

void texts_add_once(text_list *list, const char *text)
{
	if (text && !texts_contain(list, text))
		*LIST_ADD(*list) = text_copy(text);
}

void texts_free(text_list *list)
{
	texts_cut(list, 0);
	free(list->items);
	list->items = NULL;
}

bool texts_split_at(text_list *list, const char *text, const char *separators)
{
	const uint64_t count_before = list->count;

	do {
		text += strspn(text, " \t");
		const size_t span = strcspn(text, separators);
		size_t length = span;

		while (length > 0 && strchr(" \t\r\n", text[length - 1]))
			length--;
		if (length == 0) {
			texts_cut(list, count_before);
			return false;
		}
		*LIST_ADD(*list) = text_head(text, length);
		text += span;
	} while (*text++);
	return true;
}

bool texts_split(text_list *list, const char *text)
{
	return texts_split_at(list, text, ",");
}
