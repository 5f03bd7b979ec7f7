/* One file that needs no network and no script. It is well-formed XML too. */
#include <stdlib.h>

#include "report/html_style.h"
#include "report/outline.h"
#include "report/svg.h"
#include "report/writers.h"

static void put_heading(struct page *page, int depth, const char *text)
{
	const struct label number = count_label((uint64_t)depth);

	put_xml(page, "<h%s>%s</h%s>\n", number.text, text, number.text);
}

static void put_fold(struct page *page, int depth, const char *title)
{
	const struct label number = count_label((uint64_t)depth);

	if (title)
		put_xml(page, "<details><summary><h%s>%s</h%s></summary>\n", number.text, title,
			number.text);
	else
		put(page, "</details>\n");
}

static void put_paragraph(struct page *page, const char *text)
{
	put_xml(page, "<p>%s</p>\n", text);
}

static void put_callout(struct page *page, const struct callout *callout)
{
	put_xml(page, "<p class=\"callout %s\"><strong>%s</strong>\n<span>%s</span>\n",
		tone_class(callout->tone), callout->lead, callout->text);
	LIST_EACH(char *const, detail, callout->details)
		put_xml(page, "<small>%s</small>\n", *detail);
	put(page, "</p>\n");
}

static void put_facts(struct page *page, const fact_list *facts)
{
	put(page, "<dl>\n");
	LIST_EACH(const struct fact, fact, *facts)
		put_xml(page, "<dt>%s</dt>\n<dd>%s</dd>\n", fact->name, fact->text);
	put(page, "</dl>\n");
}

static void put_list(struct page *page, const char *margin, const text_list *items)
{
	(void)margin;
	put(page, "<ul>\n");
	LIST_EACH(char *const, item, *items)
		put_xml(page, "<li>%s</li>\n", *item);
	put(page, "</ul>\n");
}

static void put_code(struct page *page, const char *margin, const text_list *lines)
{
	(void)margin;
	put(page, "<pre>");
	LIST_EACH(char *const, line, *lines)
		put_xml(page, text_starts(*line, CODE_MARK " ") ? "<mark>%s</mark>\n" : "%s\n",
			*line);
	put(page, "</pre>\n");
}

static void put_table(struct page *page, const struct table *table)
{
	static const char *const classes[] = {"name", "number", "code", "code wraps", "prose"};

	put(page, "<div class=\"table\"><table>\n<thead>");
	for (uint64_t row = 0; row + table->width <= table->cells.count; row += table->width) {
		const struct cell *cells = &table->cells.items[row];
		const char *tag = row == 0 ? "th" : "td";

		put(page, "<tr>");
		for (const struct cell *cell = cells; cell < cells + table->width; cell++) {
			put_xml(page, "<%s class=\"%s %s\"", tag, classes[cell->column->style],
				tone_class(cell->tone));
			if (cell->shade > 0)
				put(page, " style=\"background: rgb(60 140 230 / %u%%)\"",
				    5 * cell->shade);
			put_xml(page, ">%s</%s>", cell->text, tag);
		}
		put(page, "</tr>%s\n", row == 0 ? "</thead><tbody>" : "");
	}
	put(page, "</tbody></table></div>\n");
}

void write_html(struct page *page, const struct record *record)
{
	static const struct markup html = {.heading = put_heading,
					   .paragraph = put_paragraph,
					   .callout = put_callout,
					   .facts = put_facts,
					   .list = put_list,
					   .code = put_code,
					   .table = put_table,
					   .chart = svg_chart,
					   .fold = put_fold,
					   .most_faults = 16};
	char *title = outline_title(record);

	put(page, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
		  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n"
		  "<meta http-equiv=\"Content-Security-Policy\" "
		  "content=\"default-src 'none'; style-src 'unsafe-inline'\"/>\n");
	put_xml(page, "<title>%s: %s%s</title>\n<style>\n",
		code_word(record->verdict, record->code), run_tags(record), title);
	free(title);
	for (const char *const *rule = html_style; *rule; rule++)
		put(page, "%s\n", *rule);
	put(page, "</style>\n</head>\n<body>\n<main%s>\n",
	    fleet_of(record) ? " class=\"wide\"" : "");
	outline_write(page, &html, record);
	put(page, "</main>\n</body>\n</html>\n");
}
