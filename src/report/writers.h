/* The writers that format.c lists. */
#ifndef REPORT_WRITERS_H
#define REPORT_WRITERS_H

#include "record/record.h"
#include "report/page.h"

typedef void writer(struct page *page, const struct record *record);

writer write_terminal, write_json, write_csv, write_markdown, write_html, write_prometheus,
	write_junit, write_line, write_nagios;

int nagios_exit_status(enum verdict verdict);

/* One JSON tree of thousands of pairs takes ten times their size, so they are written singly. */
json_t *json_without_pairs(const struct record *record);

#endif
