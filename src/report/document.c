#include "report/document.h"

#include <stdlib.h>
#include <string.h>

void document_flush(struct document *document)
{
	if (document->facts.count > 0)
		document->markup->facts(document->page, &document->facts);
	LIST_EACH(struct fact, fact, document->facts)
		free(fact->text);
	free(document->facts.items);
	document->facts = (fact_list){0};
}

static struct page *next_block(struct document *document)
{
	document_flush(document);
	return document->page;
}

void show_gap(struct document *document)
{
	if (document->terse)
		put_gap(next_block(document));
}

void show_heading(struct document *document, int depth, const char *format, ...)
{
	FORMAT_ARGUMENTS(text, format);
	document->markup->heading(next_block(document), depth, text);
	free(text);
}

void show_fold(struct document *document, bool folds, int depth, const char *format, ...)
{
	FORMAT_ARGUMENTS(title, format);
	if (folds && document->markup->fold)
		document->markup->fold(next_block(document), depth, title);
	else
		show_heading(document, depth, "%s", title);
	free(title);
}

void show_fold_end(struct document *document, bool folds)
{
	if (folds && document->markup->fold)
		document->markup->fold(next_block(document), 0, NULL);
}

const char *separator(const struct document *document)
{
	return document->terse ? "  " : ": ";
}

void show_paragraph(struct document *document, const char *format, ...)
{
	FORMAT_ARGUMENTS(text, format);
	document->markup->paragraph(next_block(document), text);
	free(text);
}

void show_detail(struct document *document, const char *format, ...)
{
	FORMAT_ARGUMENTS(text, format);
	if (!document->terse)
		show_paragraph(document, "%s", text);
	free(text);
}

void show_callout(struct document *document, struct callout callout)
{
	const bool has_place = !document->terse && text_or(callout.place, "")[0];
	char *text = text_format("%s%s%s", has_place ? callout.place : "", has_place ? ": " : "",
				 or_unknown(callout.text));

	callout.text = text;
	document->markup->callout(next_block(document), &callout);
	free(text);
}

void show_fact(struct document *document, const char *name, const char *margin, const char *format,
	       ...)
{
	fact_list *facts = &document->facts;

	FORMAT_ARGUMENTS(text, format);
	if (document->terse && margin && strspn(margin, ",;") > 0 && facts->count > 0)
		text_append(&facts->items[facts->count - 1].text, "%s%s", margin, text);
	else if (margin || !document->terse)
		*LIST_ADD(*facts) = (struct fact){name, margin, text_copy(text)};
	free(text);
}

void show_list(struct document *document, const char *margin, const text_list *items)
{
	if (items->count > 0)
		document->markup->list(next_block(document), margin, items);
}

void show_code(struct document *document, const char *margin, const text_list *lines)
{
	if (lines->count > 0)
		document->markup->code(next_block(document), margin, lines);
}

void show_next(struct document *document, const char *text, const text_list *commands)
{
	if (!document->terse) {
		show_paragraph(document, "%s", text);
		show_code(document, NULL, commands);
		return;
	}
	put(next_block(document), "%s\n", text);
	LIST_EACH(char *const, command, *commands)
		put(document->page, "  %s\n", *command);
}

static void add_cell(struct table *table, enum tone tone, const char *text)
{
	const struct column *column = &table->columns[table->added++ % table->column_count];

	if (!column->hidden)
		*LIST_ADD(table->cells) = (struct cell){text_copy(text), tone, column};
}

void table_add(struct table *table, enum tone tone, const char *format, ...)
{
	FORMAT_ARGUMENTS(text, format);
	while (table->added < table->column_count) {
		add_cell(table, TONE_PLAIN, table->columns[table->added].title);
		table->width = table->cells.count;
	}
	for (char *rest = text; rest;)
		add_cell(table, tone, strsep(&rest, "\t"));
	free(text);
}

void show_table(struct document *document, struct table *table)
{
	if (table->cells.count > 0)
		document->markup->table(next_block(document), table);
	LIST_EACH(struct cell, cell, table->cells)
		free(cell->text);
	free(table->cells.items);
}

void show_chart(struct document *document, struct chart *chart)
{
	if (document->markup->chart && !chart_is_empty(chart)) {
		chart_fit(chart);
		document->markup->chart(next_block(document), chart);
	}
	chart_free(chart);
}
