/*
 * The report for people. Its sections hand plain text to a markup, which is a page (HTML, Markdown)
 * or the terminal. Only the markup writes, so nothing from a record comes out unescaped.
 *
 * A `margin` is the word at the left of a terminal's line, where a page has a heading or a name.
 */
#ifndef REPORT_DOCUMENT_H
#define REPORT_DOCUMENT_H

#include "report/chart.h"
#include "report/wording.h"

/* Prose is wrapped, so in a terminal it must be last. A page also wraps between several codes. */
enum column_style { COLUMN_NAME, COLUMN_NUMBER, COLUMN_CODE, COLUMN_CODES, COLUMN_PROSE };

struct column {
	const char *title;
	enum column_style style;
	int width; /* in a terminal, at least */
	bool hidden;
};

struct cell {
	char *text;
	enum tone tone;
	const struct column *column;
	unsigned int shade; /* of a heat map, up to SHADES; 0 for none */
};
enum { SHADES = 8 };

struct table {
	const struct column *columns;
	size_t column_count;
	uint64_t added;
	uint64_t width;		    /* the columns that are not hidden */
	LIST_OF(struct cell) cells; /* row by row, the titles first */
};

/* clang-format off */
#define TABLE_OF(columns) {columns, ARRAY_LENGTH(columns)}
/* clang-format on */

struct fact {
	const char *name;
	const char *margin;
	char *text;
};
typedef LIST_OF(struct fact) fact_list;

struct callout {
	enum tone tone;
	const char *lead; /* "FAIL (wrong-data)" */
	const char *text;
	const char *place; /* where a finding is; may be NULL */
	bool of_gpu;
	text_list details; /* lines under the text, which a terminal leaves out */
};

struct markup {
	void (*heading)(struct page *page, int depth, const char *text);
	void (*paragraph)(struct page *page, const char *text);
	void (*callout)(struct page *page, const struct callout *callout);
	void (*facts)(struct page *page, const fact_list *facts);
	void (*list)(struct page *page, const char *margin, const text_list *items);
	void (*code)(struct page *page, const char *margin, const text_list *lines);
	void (*table)(struct page *page, const struct table *table);
	void (*chart)(struct page *page, const struct chart *chart); /* may be NULL */
	/* A NULL title ends the collapsed part. */
	void (*fold)(struct page *page, int depth, const char *title); /* may be NULL */
	uint64_t most_faults;					       /* in a GPU's table */
};

struct document {
	struct page *page;
	const struct markup *markup;
	const struct record *record;
	bool terse;	 /* for a terminal: detail is left out, but never a finding */
	fact_list facts; /* not yet written */
};

/* Depth 2 begins a subject. Depth 3 is detail, which a terminal leaves out. */
void show_heading(struct document *document, int depth, const char *format, ...) PRINTF_LIKE(3);

/* A heading, which collapses what follows if `folds` is set and the markup is HTML. */
void show_fold(struct document *document, bool folds, int depth, const char *format, ...)
	PRINTF_LIKE(4);
void show_fold_end(struct document *document, bool folds);

/* What stands between the two halves of a heading. */
const char *separator(const struct document *document);

void show_paragraph(struct document *document, const char *format, ...) PRINTF_LIKE(2);
void show_detail(struct document *document, const char *format, ...) PRINTF_LIKE(2);
void show_callout(struct document *document, struct callout callout);

/* With a NULL margin a terminal omits the fact. One like ", serial " joins it to the last. */
void show_fact(struct document *document, const char *name, const char *margin, const char *format,
	       ...) PRINTF_LIKE(4);

/* A page highlights a line of code that begins with this. */
#define CODE_MARK ">"

/* Code is never wrapped. With a NULL margin, lists and code are flush left. */
void show_list(struct document *document, const char *margin, const text_list *items);
void show_code(struct document *document, const char *margin, const text_list *lines);

/* What to do next, and the commands for it. */
void show_next(struct document *document, const char *text, const text_list *commands);

/* Adds tab-separated cells, for hidden columns too. No text of a record holds a tab. */
void table_add(struct table *table, enum tone tone, const char *format, ...) PRINTF_LIKE(3);

/* These free their argument, and show nothing if it is empty. */
void show_table(struct document *document, struct table *table);
void show_chart(struct document *document, struct chart *chart);

/* An empty line in a terminal. A page spaces its blocks by itself. */
void show_gap(struct document *document);

/* Writes the pending facts. Call it at the end of a document. */
void document_flush(struct document *document);

#endif
