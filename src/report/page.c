#include "report/page.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

enum { PAGE_WIDTH = 80 };

void page_open(struct page *page, bool colour)
{
	*page = (struct page){.colour = colour};
	page->file = allocated(open_memstream(&page->bytes, &page->size));
}

struct contents page_close(struct page *page)
{
	/* Writing to memory fails only for the lack of it, so this one check covers every put(). */
	const bool failed = ferror(page->file);

	allocated(fclose(page->file) == 0 && !failed ? page->bytes : NULL);
	return (struct contents){page->bytes, page->size};
}

void put(struct page *page, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	(void)vfprintf(page->file, format, arguments);
	va_end(arguments);
}

void put_escaped(struct page *page, const char *text, escapes replacements)
{
	for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
		if (*byte < 128 && replacements[*byte])
			(void)fputs(replacements[*byte], page->file);
		else
			(void)fputc(*byte, page->file);
	}
}

static void put_entities(struct page *page, const char *text)
{
	static const escapes entities = {['&'] = "&amp;",
					 ['<'] = "&lt;",
					 ['>'] = "&gt;",
					 ['"'] = "&quot;",
					 ['\''] = "&#39;"};
	char *copy = text_copy(text);

	/* XML has no way to write U+FFFE and U+FFFF, which become U+FFFD. */
	for (char *at = strstr(copy, "\xef\xbf"); at; at = strstr(at + 2, "\xef\xbf"))
		if (at[2] == '\xbe' || at[2] == '\xbf')
			at[2] = '\xbd';
	put_escaped(page, copy, entities);
	free(copy);
}

void put_xml(struct page *page, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	for (const char *next; (next = strstr(format, "%s")); format = next + 2) {
		put(page, "%.*s", (int)(next - format), format);
		put_entities(page, text_or(va_arg(arguments, const char *), ""));
	}
	va_end(arguments);
	put(page, "%s", format);
}

void put_gap(struct page *page)
{
	if (fflush(page->file) == 0 && page->size >= 2 && page->bytes[page->size - 2] != '\n')
		put(page, "\n");
}

void put_wrapped_from(struct page *page, const char *text, size_t column, size_t indent)
{
	for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
		const size_t length = strcspn(text, " ");

		if (column > indent && column + 1 + length > PAGE_WIDTH) {
			put(page, "\n%*s", (int)indent, "");
			column = indent;
		}
		put(page, "%s%.*s", column > indent ? " " : "", (int)length, text);
		column += (column > indent) + length;
		text += length;
	}
	put(page, "\n");
}

void put_wrapped(struct page *page, const char *text, const char *lead_format, ...)
{
	FORMAT_ARGUMENTS(lead, lead_format);
	put(page, "%s", lead);
	put_wrapped_from(page, text, strlen(lead), strlen(lead));
	free(lead);
}
