/* The markup of a terminal: 80 columns, with a word in the margin where a page has a heading. */
#ifndef REPORT_TERMINAL_H
#define REPORT_TERMINAL_H

#include "report/document.h"

extern const struct markup terminal;

/* Colours the first word of the text, if the page has colour. */
void put_toned(struct page *page, enum tone tone, const char *text);

#endif
