#include "report/table.h"

#include <stdlib.h>

#include "report/wording.h"

void table_column(struct table *table, enum column_style style, const char *title)
{
	*LIST_ADD(table->columns) = (struct column){text_copy(title), style};
}

void table_text(struct table *table, const char *text)
{
	table_cell(table, TONE_PLAIN, "%s", or_unknown(text));
}

void table_cell(struct table *table, enum tone tone, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	*LIST_ADD(table->cells) = (struct cell){text_format_list(format, arguments), tone};
	va_end(arguments);
}

void table_fact(struct table *table, const char *name, const char *format, ...)
{
	va_list arguments;

	table_text(table, name);
	va_start(arguments, format);
	*LIST_ADD(table->cells) = (struct cell){text_format_list(format, arguments), TONE_PLAIN};
	va_end(arguments);
}

void table_free(struct table *table)
{
	LIST_EACH(struct column, column, table->columns)
		free(column->title);
	LIST_EACH(struct cell, cell, table->cells)
		free(cell->text);
	free(table->columns.items);
	free(table->cells.items);
	*table = (struct table){0};
}

enum tone verdict_tone(enum verdict verdict)
{
	static const enum tone tones[] = {[VERDICT_NONE] = TONE_UNSURE,
					  [VERDICT_PASS] = TONE_GOOD,
					  [VERDICT_WARN] = TONE_WARN,
					  [VERDICT_INCONCLUSIVE] = TONE_UNSURE,
					  [VERDICT_FAIL] = TONE_BAD};

	return tones[verdict];
}
