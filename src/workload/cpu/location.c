/* Turns the interpreter's places into those of the record. */
#include <ctype.h>
#include <stdlib.h>

#include "workload/cpu/cpu_launch.h"

enum { LONGEST_STATEMENT = 200 };

/* Compilers line up operands with tabs, and break long statements over several lines. */
static char *statement_of(const struct ptx_instruction *in)
{
	char line[LONGEST_STATEMENT + 1] = {0};
	size_t length = 0;

	for (const char *at = in->start; at && at < in->end && length < LONGEST_STATEMENT; at++)
		if (isgraph((unsigned char)*at))
			line[length++] = *at;
		else if (length > 0 && line[length - 1] != ' ')
			line[length++] = ' ';
	return text_copy(line);
}

void cpu_locate(struct code_location *location, const struct ptx_site *site, bool has_thread)
{
	(void)schema_init(&code_location_schema, location);
	if (site->file) {
		location->file = text_valid(site->file);
		location->line = site->line;
	}
	location->ptx_line = site->in->line;
	location->statement = statement_of(site->in);
	for (size_t axis = 0; has_thread && axis < ARRAY_LENGTH(site->block); axis++) {
		*LIST_ADD(location->block) = site->block[axis];
		*LIST_ADD(location->thread) = site->thread[axis];
	}
}

struct code_location *cpu_location_new(const struct ptx_site *site)
{
	if (!site->in)
		return NULL;

	struct code_location *location = schema_new(&code_location_schema);

	cpu_locate(location, site, true);
	return location;
}
