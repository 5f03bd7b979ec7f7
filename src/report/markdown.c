/* CommonMark with tables, as forums and issue trackers take it. It also reads well as it is. */
#include <ctype.h>
#include <string.h>

#include "base/number.h"
#include "report/document.h"
#include "report/format.h"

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

static void put_text(struct page *page, const char *text)
{
	/* Leading spaces would make it code. */
	text += strspn(text, " ");
	for (const char *at = text; *at; at++)
		put(page, "%s%c", needs_escape(text, at) ? "\\" : "", *at);
}

/* Every block but the first follows an empty line. */
static void begin_block(struct page *page)
{
	put(page, "%s", ftell(page->file) > 0 ? "\n" : "");
}

static void put_heading(struct page *page, int level, const char *text)
{
	/* One level down: a post has its own title. */
	begin_block(page);
	put(page, "%.*s ", level + 1, "######");
	put_text(page, text);
	put(page, "\n");
}

static void put_paragraph(struct page *page, const char *text)
{
	begin_block(page);
	put_text(page, text);
	put(page, "\n");
}

static void put_callout(struct page *page, enum tone tone, const char *lead, const char *text)
{
	(void)tone;
	begin_block(page);
	put(page, "**%s**: ", lead);
	put_text(page, text);
	put(page, "\n");
}

static void put_list(struct page *page, const text_list *items)
{
	begin_block(page);
	LIST_EACH(char *const, item, *items) {
		put(page, "- ");
		put_text(page, *item);
		put(page, "\n");
	}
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

static void put_code(struct page *page, const text_list *lines)
{
	begin_block(page);
	put_fence(page, lines);
	LIST_EACH(char *const, line, *lines)
		put(page, "%s\n", *line);
	put_fence(page, lines);
}

static void put_cell(struct page *page, const struct cell *cell, enum column_style style)
{
	const bool as_code = style == COLUMN_CODE && cell->text[0] && !strpbrk(cell->text, "`|\\");
	const char *emphasis = cell->tone == TONE_BAD ? "**" : "";

	put(page, "| %s", emphasis);
	if (as_code)
		put(page, "`%s`", cell->text);
	else
		put_text(page, cell->text);
	put(page, "%s ", emphasis);
}

static void put_table(struct page *page, const struct table *table)
{
	const uint64_t width = table->columns.count;

	begin_block(page);
	LIST_EACH(const struct column, column, table->columns)
		put_cell(page, &(struct cell){column->title}, COLUMN_NAME);
	put(page, "|\n");
	LIST_EACH(const struct column, column, table->columns)
		put(page, "|%s", column->style == COLUMN_NUMBER ? "--:" : "---");
	put(page, "|\n");
	for (uint64_t i = 0; i < table->cells.count; i++) {
		put_cell(page, &table->cells.items[i], table->columns.items[i % width].style);
		put(page, "%s", (i + 1) % width == 0 ? "|\n" : "");
	}
}

static void put_facts(struct page *page, const struct table *facts)
{
	begin_block(page);
	for (uint64_t i = 0; i + 1 < facts->cells.count; i += 2) {
		put(page, "- **");
		put_text(page, facts->cells.items[i].text);
		put(page, "**: ");
		put_text(page, facts->cells.items[i + 1].text);
		put(page, "\n");
	}
}

static void write_markdown(struct page *page, const struct record *record)
{
	static const struct markup markdown = {
		.heading = put_heading,
		.paragraph = put_paragraph,
		.callout = put_callout,
		.list = put_list,
		.code = put_code,
		.table = put_table,
		.facts = put_facts,
		.most_faults = 8,
	};

	document_write(&(struct document){page, &markdown}, record);
}

const struct format format_markdown = {"markdown", ".md", write_markdown};
