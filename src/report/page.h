/* Text being put together in memory, so that it is written out whole or not at all. */
#ifndef REPORT_PAGE_H
#define REPORT_PAGE_H

#include <stdio.h>

#include "base/file.h"

/* Colour only ever repeats what the words say. */
enum tone { TONE_PLAIN, TONE_GOOD, TONE_WARN, TONE_UNSURE, TONE_BAD, TONE_MUTED };

struct page {
	FILE *file;
	char *bytes;
	size_t size;
	bool colour;
};

/* The struct must not move until the page is closed. */
void page_open(struct page *page, bool colour);
struct contents page_close(struct page *page);

void put(struct page *page, const char *format, ...) PRINTF_LIKE(2);

/* What a format writes in place of each ASCII character that it cannot hold; NULL for the rest. */
typedef const char *const escapes[128];
void put_escaped(struct page *page, const char *text, escapes replacements);

/* XML or HTML. The format may hold only %s, each of which is escaped; NULL is empty. */
void put_xml(struct page *page, const char *format, ...) PRINTF_LIKE(2);

/* An empty line, unless the page is empty or ends with one. */
void put_gap(struct page *page);

/* Writes the rest of a line that has reached `column`, wrapped at 80 columns. */
void put_wrapped_from(struct page *page, const char *text, size_t column, size_t indent);

/* Writes the lead, then the text, wrapped and indented to the end of the lead. */
void put_wrapped(struct page *page, const char *text, const char *lead_format, ...) PRINTF_LIKE(3);

#endif
