/* One file that needs no network and no script. It is well-formed XML too. */
#include <stdlib.h>

#include "report/document.h"
#include "report/format.h"
#include "report/html_style.h"
#include "report/svg.h"
#include "report/wording.h"

static void put_element(struct page *page, const char *tag, const char *text)
{
	put(page, "<%s>", tag);
	put_xml(page, text);
	put(page, "</%s>\n", tag);
}

static void put_heading(struct page *page, int level, const char *text)
{
	put_element(page, level == 1 ? "h1" : level == 2 ? "h2" : "h3", text);
}

static void put_paragraph(struct page *page, const char *text)
{
	put_element(page, "p", text);
}

static void put_callout(struct page *page, enum tone tone, const char *lead, const char *text)
{
	put(page, "<p class=\"callout %s\">", tone_class(tone));
	put_element(page, "strong", lead);
	put_element(page, "span", text);
	put(page, "</p>\n");
}

static void put_list(struct page *page, const text_list *items)
{
	put(page, "<ul>\n");
	LIST_EACH(char *const, item, *items)
		put_element(page, "li", *item);
	put(page, "</ul>\n");
}

static void put_code(struct page *page, const text_list *lines)
{
	put(page, "<pre>");
	LIST_EACH(char *const, line, *lines) {
		put_xml(page, *line);
		put(page, "\n");
	}
	put(page, "</pre>\n");
}

static void put_cell(struct page *page, const char *tag, const struct column *column,
		     const struct cell *cell)
{
	static const char *const classes[] = {"name", "words", "number", "code"};

	put(page, "<%s class=\"%s %s\">", tag, classes[column->style], tone_class(cell->tone));
	put_xml(page, cell->text);
	put(page, "</%s>", tag);
}

static void put_table(struct page *page, const struct table *table)
{
	const uint64_t width = table->columns.count;

	put(page, "<div class=\"table\"><table>\n<thead><tr>");
	LIST_EACH(const struct column, column, table->columns)
		put_cell(page, "th", column, &(struct cell){column->title});
	put(page, "</tr></thead>\n<tbody>\n");
	for (uint64_t i = 0; i < table->cells.count; i++) {
		put(page, "%s", i % width == 0 ? "<tr>" : "");
		put_cell(page, "td", &table->columns.items[i % width], &table->cells.items[i]);
		put(page, "%s", (i + 1) % width == 0 ? "</tr>\n" : "");
	}
	put(page, "</tbody></table></div>\n");
}

static void put_facts(struct page *page, const struct table *facts)
{
	put(page, "<dl>\n");
	for (uint64_t i = 0; i < facts->cells.count; i++)
		put_element(page, i % 2 == 0 ? "dt" : "dd", facts->cells.items[i].text);
	put(page, "</dl>\n");
}

static void put_head(struct page *page, const struct record *record)
{
	char *title = document_title(record);

	put(page, "<head>\n<meta charset=\"utf-8\"/>\n"
		  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n"
		  "<meta http-equiv=\"Content-Security-Policy\" "
		  "content=\"default-src 'none'; style-src 'unsafe-inline'\"/>\n");
	put(page, "<title>%s: %s", code_word(record->verdict, record->code), run_marks(record));
	put_xml(page, title);
	put(page, "</title>\n<style>\n");
	for (const char *const *rule = html_style; *rule; rule++)
		put(page, "%s\n", *rule);
	put(page, "</style>\n</head>\n");
	free(title);
}

static void write_html(struct page *page, const struct record *record)
{
	static const struct markup html = {
		.heading = put_heading,
		.paragraph = put_paragraph,
		.callout = put_callout,
		.list = put_list,
		.code = put_code,
		.table = put_table,
		.facts = put_facts,
		.chart = svg_chart,
		.most_faults = 16,
	};

	put(page, "<!DOCTYPE html>\n<html lang=\"en\">\n");
	put_head(page, record);
	put(page, "<body>\n<main>\n");
	document_write(&(struct document){page, &html}, record);
	put(page, "</main>\n</body>\n</html>\n");
}

const struct format format_html = {"html", ".html", write_html};
