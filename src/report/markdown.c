/* CommonMark with tables, for forums and issue trackers. It is also readable unrendered. */
#include <ctype.h>
#include <string.h>

#include "base/number.h"
#include "report/outline.h"
#include "report/writers.h"

static bool is_alphanumeric(char letter)
{
	return isalnum((unsigned char)letter);
}

/* Whether the character at `at` could be taken for markup, a link or a formula. */
static bool needs_escape(const char *text, const char *at)
{
	const bool follows_digits = at > text && text + strspn(text, "0123456789") == at;

	if (at == text && ispunct((unsigned char)*at))
		return true;
	switch (*at) {
	case '_':
		return !is_alphanumeric(at[-1]) || !is_alphanumeric(at[1]);
	case ':':
		return at[1] == '/' || (!is_alphanumeric(at[-1]) && at[1] != ' ');
	case '.':
	case ')':
		return (follows_digits && (at[1] == ' ' || !at[1])) ||
		       (at - text >= 3 && strncasecmp(at - 3, "www", 3) == 0);
	default:
		return strchr("\\`*[]<>|&~$#@", *at) != NULL;
	}
}

/* Only `text` is escaped. */
static void put_text(struct page *page, const char *before, const char *text, const char *after)
{
	put(page, "%s", before);
	/* Leading spaces would make it code. */
	text += strspn(text, " ");
	for (const char *at = text; *at; at++)
		put(page, "%s%c", needs_escape(text, at) ? "\\" : "", *at);
	put(page, "%s", after);
}

static void put_heading(struct page *page, int depth, const char *text)
{
	/* Headings are one deeper, since a post has its own title. */
	put_gap(page);
	put(page, "%.*s", depth + 1, "######");
	put_text(page, " ", text, "\n");
}

static void put_paragraph(struct page *page, const char *text)
{
	put_text(page, "\n", text, "\n");
}

static void put_callout(struct page *page, const struct callout *callout)
{
	put(page, "\n**%s**", callout->lead);
	put_text(page, ": ", callout->text, "\n");
	LIST_EACH(char *const, detail, callout->details)
		put_paragraph(page, *detail);
}

static void put_facts(struct page *page, const fact_list *facts)
{
	put(page, "\n");
	LIST_EACH(const struct fact, fact, *facts) {
		put_text(page, "- **", fact->name, "**");
		put_text(page, ": ", fact->text, "\n");
	}
}

static void put_list(struct page *page, const char *margin, const text_list *items)
{
	(void)margin;
	put(page, "\n");
	LIST_EACH(char *const, item, *items)
		put_text(page, "- ", *item, "\n");
}

static void put_fence(struct page *page, const text_list *lines)
{
	uint64_t length = 3;

	/* Longer than any run of backticks inside, so that none can end the block. */
	LIST_EACH(char *const, line, *lines)
		for (const char *run = strchr(*line, '`'); run;
		     run = strchr(run + strspn(run, "`"), '`'))
			length = larger(length, strspn(run, "`") + 1);
	for (uint64_t i = 0; i < length; i++)
		put(page, "`");
	put(page, "\n");
}

static void put_code(struct page *page, const char *margin, const text_list *lines)
{
	(void)margin;
	put(page, "\n");
	put_fence(page, lines);
	LIST_EACH(char *const, line, *lines)
		put(page, "%s\n", *line);
	put_fence(page, lines);
}

static void put_cell(struct page *page, const struct cell *cell, bool is_title)
{
	if (!is_title && cell->column->style == COLUMN_CODE && cell->text[0] &&
	    !strpbrk(cell->text, "`|\\"))
		put(page, "| `%s` ", cell->text);
	else if (cell->tone == TONE_BAD && cell->text[0])
		put_text(page, "| **", cell->text, "** ");
	else
		put_text(page, "| ", cell->text, " ");
}

static void put_table(struct page *page, const struct table *table)
{
	const struct cell *cells = table->cells.items;

	put(page, "\n");
	for (uint64_t row = 0; row + table->width <= table->cells.count; row += table->width) {
		for (uint64_t i = 0; i < table->width; i++)
			put_cell(page, &cells[row + i], row == 0);
		put(page, "|\n");
		for (uint64_t i = 0; row == 0 && i < table->width; i++)
			put(page, "|%s%s", cells[i].column->style == COLUMN_NUMBER ? "--:" : "---",
			    i + 1 == table->width ? "|\n" : "");
	}
}

void write_markdown(struct page *page, const struct record *record)
{
	static const struct markup markdown = {.heading = put_heading,
					       .paragraph = put_paragraph,
					       .callout = put_callout,
					       .facts = put_facts,
					       .list = put_list,
					       .code = put_code,
					       .table = put_table,
					       .most_faults = 8};

	outline_write(page, &markdown, record);
}
