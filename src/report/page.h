/* Text being put together in memory, so that it is written out whole or not at all. */
#ifndef REPORT_PAGE_H
#define REPORT_PAGE_H

#include <stdio.h>

#include "base/file.h"

struct page {
	FILE *file;
	char *bytes;
	size_t size;
	bool colour;
};

/* The page must stay where it is until it is closed. */
void page_open(struct page *page, bool colour);
struct contents page_close(struct page *page);

void put(struct page *page, const char *format, ...) PRINTF_LIKE(2);

/* What a format writes in place of each ASCII character that it cannot hold; NULL for the rest. */
typedef const char *const escapes[128];
void put_escaped(struct page *page, const char *text, escapes replacements);

/* Printable text as the content of an XML or HTML element or attribute. */
void put_xml(struct page *page, const char *text);

/* A paragraph folded at spaces to a terminal's usual width, its later lines under its first. */
void put_folded(struct page *page, const char *lead, const char *text);

#endif
