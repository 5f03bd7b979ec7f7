/* A table of plain text, which each markup escapes and lays out in its own way. */
#ifndef REPORT_TABLE_H
#define REPORT_TABLE_H

#include "base/error.h"

/* Colour only ever repeats what the words say. */
enum tone { TONE_PLAIN, TONE_GOOD, TONE_WARN, TONE_UNSURE, TONE_BAD, TONE_MUTED };

enum column_style {
	COLUMN_NAME, /* short, and never folded */
	COLUMN_WORDS,
	COLUMN_NUMBER,
	COLUMN_CODE,
};

struct column {
	char *title;
	enum column_style style;
};

struct cell {
	char *text;
	enum tone tone;
};

/* A zeroed one is empty. Add the columns, then the cells row by row. */
struct table {
	LIST_OF(struct column) columns;
	LIST_OF(struct cell) cells;
};

void table_column(struct table *table, enum column_style style, const char *title);

/* NULL is shown as not known. */
void table_text(struct table *table, const char *text);
void table_cell(struct table *table, enum tone tone, const char *format, ...) PRINTF_LIKE(3);

/* A row of a table of facts, which has two cells to a row and no columns. */
void table_fact(struct table *table, const char *name, const char *format, ...) PRINTF_LIKE(3);

void table_free(struct table *table);

enum tone verdict_tone(enum verdict verdict);

#endif
