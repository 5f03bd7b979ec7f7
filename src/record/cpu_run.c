#include "record/cpu_run.h"

#include <inttypes.h>
#include <stdlib.h>

SCHEMA(code_location,
	FIELD(code_location, file, TEXT),
	FIELD(code_location, line, READING),
	FIELD(code_location, ptx_line, COUNT),
	FIELD(code_location, statement, TEXT),
	FIELD_VALUES(code_location, block, COUNT),
	FIELD_VALUES(code_location, thread, COUNT));

SCHEMA(code_line,
	FIELD(code_line, number, COUNT),
	FIELD(code_line, text, TEXT),
	FIELD(code_line, marked, BOOL));

SCHEMA(excerpt,
	FIELD(excerpt, file, TEXT),
	FIELD_LIST(excerpt, lines, code_line));

SCHEMA(cpu_run,
	FIELD(cpu_run, blocks_run, COUNT),
	FIELD(cpu_run, blocks_in_grid, COUNT),
	FIELD(cpu_run, limit, TEXT),
	FIELD(cpu_run, defect, TEXT),
	FIELD(cpu_run, description, TEXT),
	FIELD_OF(cpu_run, location, POINTER, code_location),
	FIELD_OF(cpu_run, other_location, POINTER, code_location),
	FIELD(cpu_run, exact, COUNT),
	FIELD(cpu_run, inexact, COUNT),
	FIELD(cpu_run, unspecified, COUNT),
	FIELD(cpu_run, knows_all_writes, BOOL),
	FIELD(cpu_run, stores_padding, BOOL),
	FIELD(cpu_run, took_turns, BOOL),
	FIELD(cpu_run, search_stopped, BOOL),
	FIELD_LIST(cpu_run, miscompiled, code_location),
	FIELD(cpu_run, family, TEXT),
	FIELD_OF(cpu_run, source, POINTER, excerpt),
	FIELD_OF(cpu_run, ptx, POINTER, excerpt));

bool cpu_ran_whole_grid(const struct cpu_run *cpu)
{
	return cpu && cpu->blocks_run > 0 && cpu->blocks_run == cpu->blocks_in_grid;
}

bool cpu_saw_padding(const struct cpu_run *cpu)
{
	return cpu && cpu->stores_padding;
}

bool cpu_guessed_padding(const struct cpu_run *cpu)
{
	return cpu_saw_padding(cpu) && !cpu_ran_whole_grid(cpu);
}

uint64_t cpu_comparable_values(const struct cpu_run *cpu)
{
	return cpu ? cpu->exact + cpu->inexact : 0;
}

static void drop_excerpt(struct excerpt **excerpt)
{
	schema_free(&excerpt_schema, *excerpt);
	*excerpt = NULL;
}

void cpu_run_drop_excerpts(struct cpu_run *cpu)
{
	if (cpu) {
		drop_excerpt(&cpu->source);
		drop_excerpt(&cpu->ptx);
	}
}

char *location_text(const struct code_location *location)
{
	if (location->file && location->line != UNKNOWN)
		return text_format("%s:%" PRIu64, location->file, location->line);
	return text_format("line %" PRIu64 " of the PTX", location->ptx_line);
}
