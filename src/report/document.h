/*
 * The report for people, which HTML and Markdown share. Its sections hand plain text to a markup,
 * and only the markup writes, so nothing from a record reaches the page unescaped.
 */
#ifndef REPORT_DOCUMENT_H
#define REPORT_DOCUMENT_H

#include "record/record.h"
#include "report/chart.h"
#include "report/page.h"
#include "report/table.h"

struct markup {
	void (*heading)(struct page *page, int level, const char *text);
	void (*paragraph)(struct page *page, const char *text);
	void (*callout)(struct page *page, enum tone tone, const char *lead, const char *text);
	void (*list)(struct page *page, const text_list *items);
	void (*code)(struct page *page, const text_list *lines);
	void (*table)(struct page *page, const struct table *table);
	void (*facts)(struct page *page, const struct table *facts);
	void (*chart)(struct page *page, const struct chart *chart); /* NULL if it has none */
	uint64_t most_faults;					     /* in a GPU's table */
};

struct document {
	struct page *page;
	const struct markup *markup;
};

void document_write(const struct document *document, const struct record *record);

/* "gpumemstress check on node7". The caller frees it. */
char *document_title(const struct record *record);

void show_heading(const struct document *document, int level, const char *format, ...)
	PRINTF_LIKE(3);
void show_paragraph(const struct document *document, const char *format, ...) PRINTF_LIKE(2);
void show_list(const struct document *document, const text_list *items);
void show_code(const struct document *document, const text_list *lines);

/* These free what they show. None of the show functions shows anything that is empty. */
void show_table(const struct document *document, struct table *table);
void show_facts(const struct document *document, struct table *facts);
void show_chart(const struct document *document, struct chart *chart);

/* The sections. */
void show_machine(const struct document *document, const struct record *record);
void show_card(const struct document *document, const struct gpu_record *gpu);
void show_faults(const struct document *document, const struct gpu_record *gpu);
void show_results(const struct document *document, const struct gpu_record *gpu);
void show_timeline(const struct document *document, const struct gpu_record *gpu);
void show_probes(const struct document *document, const struct probes *probes);
void show_comparison(const struct document *document, const struct comparison *comparison);

#endif
