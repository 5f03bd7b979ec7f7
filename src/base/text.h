/* Strings on the heap, and lists of them. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>

#include "base/list.h"

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

typedef LIST_OF(char *) text_list;

char *text_format(const char *format, ...) PRINTF_LIKE(1);
char *text_format_list(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

/* For a printf-like function: defines `text`, which that function must free. */
#define FORMAT_ARGUMENTS(text, format) \
	va_list arguments; \
	va_start(arguments, format); \
	char *text = text_format_list(format, arguments); /* NOLINT(bugprone-macro-parentheses) */ \
	va_end(arguments)

/* These free what the slot held. The new text may be made from it; a NULL slot counts as empty. */
void text_set(char **slot, const char *text);
void text_append(char **slot, const char *format, ...) PRINTF_LIKE(2);
/* Puts the separator first, unless the slot is NULL. */
void text_append_item(char **slot, const char *separator, const char *format, ...) PRINTF_LIKE(3);

/* These take NULL for an unknown text, which equals nothing and starts with nothing. */
char *text_copy(const char *text);
bool text_equal(const char *a, const char *b);
bool text_starts(const char *text, const char *prefix);
const char *text_or(const char *text, const char *otherwise);

/* A copy of the first `length` bytes. */
char *text_head(const char *text, size_t length);

const char *plural(uint64_t count);
/* For a word such as "launch". */
const char *plural_es(uint64_t count);

/* As NVIDIA writes the 16 bytes, after a prefix such as "GPU". */
char *text_of_uuid(const char *prefix, const uint8_t *bytes);

/* Writes into a fixed buffer, cutting off what does not fit. */
void text_fit(char *buffer, size_t size, const char *format, ...) PRINTF_LIKE(3);

/* A copy in valid UTF-8: each stray byte becomes U+FFFD. */
char *text_valid(const char *text);

/* A valid copy that is safe on one line of a terminal: control characters become '?'. */
char *text_printable(const char *text);

void texts_add(text_list *list, const char *format, ...) PRINTF_LIKE(2);
bool texts_contain(const text_list *list, const char *text);
/* Adds a copy, unless the text is NULL or is there already. */
void texts_add_once(text_list *list, const char *text);
void texts_free(text_list *list);

/* Adds the items of "a, b,c". False, with nothing added, if an item is empty. */
bool texts_split(text_list *list, const char *text);
bool texts_split_at(text_list *list, const char *text, const char *separators);

#endif
