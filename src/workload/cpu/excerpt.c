/* Copies the lines around a defect or a miscompile into the record, from the source and the PTX. */
#include <stdlib.h>
#include <string.h>

#include "workload/cpu/cpu_launch.h"
#include "workload/cpu/source_file.h"

enum { CONTEXT_LINES = 2, TAB_WIDTH = 4 };

typedef LIST_OF(const struct code_location *) location_list;
typedef LIST_OF(uint64_t) line_numbers;

static char *shown_line(const char *line)
{
	char text[LONGEST_CODE_LINE + 1] = {0};
	size_t length = 0;

	for (; *line && !strchr("\r\n", *line) && length < LONGEST_CODE_LINE; line++)
		do
			text[length++] = (char)(*line == '\t' ? ' ' : *line);
		while (*line == '\t' && length % TAB_WIDTH && length < LONGEST_CODE_LINE);
	while (length > 0 && text[length - 1] == ' ')
		text[--length] = '\0';
	return text_printable(text);
}

static void add_if_near(struct excerpt *excerpt, const line_numbers *marked, uint64_t number,
			const char *line)
{
	bool is_near = false;
	bool is_marked = false;

	LIST_EACH(const uint64_t, mark, *marked) {
		is_near |= number + CONTEXT_LINES >= *mark && number <= *mark + CONTEXT_LINES;
		is_marked |= number == *mark;
	}
	if (is_near)
		*LIST_ADD(excerpt->lines) = (struct code_line){number, shown_line(line), is_marked};
}

static struct excerpt *ptx_excerpt(const char *ptx, const location_list *locations)
{
	struct excerpt *excerpt = schema_new(&excerpt_schema);
	line_numbers marked = {0};

	LIST_EACH(const struct code_location *const, location, *locations)
		*LIST_ADD(marked) = (*location)->ptx_line;
	for (uint64_t number = 1; *ptx; number++) {
		add_if_near(excerpt, &marked, number, ptx);
		ptx += strcspn(ptx, "\n");
		ptx += *ptx == '\n';
	}
	free(marked.items);
	return excerpt;
}

/* NULL unless the first location, which is the one that the verdict names, can be shown. */
static struct excerpt *source_excerpt(const struct cpu_launch *cpu, const location_list *locations)
{
	text_list lines = {0};
	line_numbers marked = {0};
	struct excerpt *excerpt = NULL;
	const char *name = source_file_read(&cpu->module, cpu->launch.name, &lines);
	char *file = name ? text_valid(name) : NULL;

	if (text_equal(locations->items[0]->file, file) &&
	    locations->items[0]->line <= lines.count) {
		excerpt = schema_new(&excerpt_schema);
		excerpt->file = text_copy(file);
		LIST_EACH(const struct code_location *const, location, *locations)
			if (text_equal((*location)->file, file))
				*LIST_ADD(marked) = (*location)->line;
		for (uint64_t i = 0; i < lines.count; i++)
			add_if_near(excerpt, &marked, i + 1, lines.items[i]);
	}
	free(file);
	free(marked.items);
	texts_free(&lines);
	return excerpt;
}

void cpu_take_excerpts(const struct cpu_launch *cpu, struct cpu_run *seen)
{
	location_list locations = {0};

	if (seen->location)
		*LIST_ADD(locations) = seen->location;
	if (seen->other_location)
		*LIST_ADD(locations) = seen->other_location;
	LIST_EACH(const struct code_location, location, seen->miscompiled)
		*LIST_ADD(locations) = location;
	cpu_run_drop_excerpts(seen);
	if (locations.count > 0) {
		seen->source = source_excerpt(cpu, &locations);
		seen->ptx = ptx_excerpt(cpu->module.text, &locations);
	}
	free(locations.items);
}
