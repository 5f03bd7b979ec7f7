/* The steps from a section to the markup. */
#include "report/document.h"

#include <stdlib.h>

void show_heading(const struct document *document, int level, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *text = text_format_list(format, arguments);
	va_end(arguments);
	document->markup->heading(document->page, level, text);
	free(text);
}

void show_paragraph(const struct document *document, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *text = text_format_list(format, arguments);
	va_end(arguments);
	document->markup->paragraph(document->page, text);
	free(text);
}

void show_list(const struct document *document, const text_list *items)
{
	if (items->count > 0)
		document->markup->list(document->page, items);
}

void show_code(const struct document *document, const text_list *lines)
{
	if (lines->count > 0)
		document->markup->code(document->page, lines);
}

void show_table(const struct document *document, struct table *table)
{
	if (table->cells.count > 0)
		document->markup->table(document->page, table);
	table_free(table);
}

void show_facts(const struct document *document, struct table *facts)
{
	if (facts->cells.count > 0)
		document->markup->facts(document->page, facts);
	table_free(facts);
}

void show_chart(const struct document *document, struct chart *chart)
{
	if (document->markup->chart && !chart_is_empty(chart)) {
		chart_fit(chart);
		document->markup->chart(document->page, chart);
	}
	chart_free(chart);
}
