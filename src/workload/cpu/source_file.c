#include "workload/cpu/source_file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/number.h"
#include "interpreter/outline.h"

#define LARGEST_SOURCE (4 * MIB)

/* A template, attributes or a decorator may stand this many lines from a kernel's name. */
enum { HEADING_LINES = 4 };

/* What a .loc says. Lines and columns count from 1, and 0 is unknown. */
struct position {
	uint64_t file, line, column;
};
typedef LIST_OF(struct position) position_list;

static void add_positions(struct token body, position_list *positions)
{
	STATEMENTS_EACH(statement, body) {
		if (!token_is(&statement.name, ".loc"))
			continue;

		struct position *position = LIST_ADD(*positions);
		char *end;

		position->file = strtoull(token_end(statement.name), &end, 10);
		position->line = strtoull(end, &end, 10);
		position->column = strtoull(end, &end, 10);
	}
}

/* The first is the kernel's heading. */
static position_list positions_of(const char *ptx, const char *kernel)
{
	struct ptx_outline outline;
	position_list positions = {0};

	ptx_outline_read(&outline, ptx);
	LIST_EACH(const struct ptx_definition, definition, outline.definitions)
		if (definition->kind == DEFINES_KERNEL && text_equal(definition->name, kernel))
			add_positions(definition->body, &positions);
	ptx_outline_free(&outline);
	return positions;
}

static bool has_source_extension(const char *path)
{
	static const char *const extensions[] = {".cu", ".cuh", ".c",	".cc",	".cpp", ".cxx",
						 ".h",	".hh",	".hpp", ".inl", ".py"};

	for (size_t i = 0; i < ARRAY_LENGTH(extensions); i++)
		if (text_equal(strrchr(path, '.'), extensions[i]))
			return true;
	return false;
}

/* Links are followed first. Opening a device could act on it, and opening a pipe would wait. */
static bool read_source(const char *name, struct contents *contents)
{
	char *path = realpath(name, NULL);
	struct error ignored = {0};
	struct stat status;
	const bool ok = path && has_source_extension(path) && stat(path, &status) == 0 &&
			S_ISREG(status.st_mode) && status.st_size > 0 &&
			file_read(path, LARGEST_SOURCE, contents, &ignored) &&
			contents_decode(contents, &ignored);

	free(path);
	return ok;
}

static size_t identifier_length(const char *text)
{
	size_t length = 0;

	while (isalnum((unsigned char)text[length]) || text[length] == '_')
		length++;
	return length;
}

static bool is_before_parameters(const char *text)
{
	text += strspn(text, " \t");
	return *text == '(' || *text == '<';
}

/* A mangled name holds the function's own name, after its length. */
static bool names_kernel(const char *line, const char *kernel)
{
	bool found = false;

	for (size_t length = 0; *line && !found; line += larger(length, 1)) {
		length = identifier_length(line);
		if (length == 0 || !is_before_parameters(line + length))
			continue;

		char *part = text_format("%zu%.*s", length, (int)length, line);

		found = (strlen(kernel) == length && strncmp(kernel, line, length) == 0) ||
			(text_starts(kernel, "_Z") && strstr(kernel, part));
		free(part);
	}
	return found;
}

/* As in KERNEL(sum), which may define sum or sum_float. */
static bool is_macro_for(const char *line, const char *kernel)
{
	const size_t macro = strspn(line, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");

	if (macro == 0 || line[macro] != '(')
		return false;

	const size_t length = identifier_length(line + macro + 1);

	return length > 0 && strncmp(kernel, line + macro + 1, length) == 0 &&
	       (kernel[length] == '\0' || kernel[length] == '_');
}

/* Triton and Numba mark their kernels with a decorator whose name ends in jit. */
static bool defines_kernel(const text_list *lines, uint64_t heading, const char *kernel)
{
	bool is_marked = false;

	if (heading == 0 || heading > lines->count)
		return false;
	if (is_macro_for(lines->items[heading - 1], kernel))
		return true;
	for (uint64_t i = heading - 1 - smaller(heading - 1, HEADING_LINES);
	     i < smaller(heading + HEADING_LINES, lines->count); i++) {
		const char *line = lines->items[i];

		is_marked |=
			strstr(line, "__global__") || (strchr(line, '@') && strstr(line, "jit"));
		if (is_marked && i + 1 >= heading && names_kernel(line, kernel))
			return true;
	}
	return false;
}

/* nvcc counts columns after it has expanded macros. */
static bool may_use_macro(const char *line)
{
	while (*line && *line != '(' && !isupper((unsigned char)*line))
		line++;
	return *line != '\0';
}

/* Lines that have moved since the compiler read them seldom pass. Triton counts columns from 0. */
static bool has_code_at(const text_list *lines, const struct position *position)
{
	if (position->line > lines->count)
		return false;

	const char *line = lines->items[position->line - 1];
	const size_t indent = strspn(line, " \t\r");

	return line[indent] && !text_starts(line + indent, "//") &&
	       (position->column <= strlen(line) + 1 || may_use_macro(line)) &&
	       (position->column == 0 || position->column >= indent);
}

static bool fits_positions(const text_list *lines, const position_list *positions)
{
	LIST_EACH(const struct position, position, *positions)
		if (position->file == positions->items[0].file && position->line > 0 &&
		    !has_code_at(lines, position))
			return false;
	return true;
}

const char *source_file_read(const struct ptx_module *module, const char *kernel, text_list *lines)
{
	const position_list positions = positions_of(module->text, kernel);
	const char *name =
		positions.items ? ptx_file_name(module, (uint32_t)positions.items[0].file) : NULL;
	struct contents contents = {0};

	if (name && read_source(name, &contents))
		for (char *rest = contents.bytes; rest && *rest;)
			texts_add(lines, "%s", strsep(&rest, "\n"));
	if (!name || !defines_kernel(lines, positions.items[0].line, kernel) ||
	    !fits_positions(lines, &positions)) {
		texts_free(lines);
		name = NULL;
	}
	free(contents.bytes);
	free(positions.items);
	return name;
}
