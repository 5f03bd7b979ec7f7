/* One line for a scheduler's reason field: the code, a colon, and as much of the reason as fits. */
#include <stdlib.h>
#include <string.h>

#include "report/wording.h"
#include "report/writers.h"

/* In bytes, which are never fewer than characters. */
enum { LINE_LIMIT = 80 };

static bool continues_character(char byte)
{
	return (byte & 0xc0) == 0x80;
}

/* If a pass is too long, drop how much it tested and keep what it left out. */
static char *line_of(const struct record *record)
{
	const char *reason = text_or(record->reason, "");
	const char *remarks = strstr(reason, "; ");
	char *line =
		text_format("%s: %s", code_word(record->verdict, record->code), run_tags(record));
	const char *right = strstr(reason, " right ");

	if (record->verdict == VERDICT_PASS && remarks && right && right < remarks &&
	    strlen(line) + strlen(reason) > LINE_LIMIT)
		text_append(&line, "%.*s right%s", (int)(right - reason), reason, remarks);
	else
		text_append(&line, "%s", reason);
	return line;
}

void write_line(struct page *page, const struct record *record)
{
	char *line = line_of(record);
	size_t length = strlen(line);
	const char *ending = length > LINE_LIMIT ? "..." : "";

	if (length > LINE_LIMIT)
		length = LINE_LIMIT - strlen(ending);
	while (continues_character(line[length]))
		length--;
	put(page, "%.*s%s\n", (int)length, line, ending);
	free(line);
}
