/* Placing a finding in the source and in the grid, and choosing which one to keep. */
#include <string.h>

#include "interpreter/checks/checker.h"

const char *const ptx_defect_names[] = {PTX_DEFECTS(AS_NAME)};

static void split_number(uint64_t number, const uint32_t size[3], uint32_t index[3])
{
	for (size_t axis = 0; axis < 3; axis++) {
		index[axis] = (uint32_t)(number % size[axis]);
		number /= size[axis];
	}
}

/* Code that the compiler merged from several lines has none, and gets the one before it. */
static struct ptx_site site_of(const struct ptx_launch *launch, struct event event)
{
	struct ptx_site site = {event.in};
	const struct ptx_instruction *placed = event.in;

	if (!placed)
		return site;
	while (!placed->own_source.line && placed->number)
		placed--;
	site.file = placed->own_source.line ? ptx_file_name(launch->module, placed->own_source.file)
					    : NULL;
	site.line = site.file ? placed->own_source.line : 0;
	split_number(event.block, launch->grid, site.block);
	split_number(event.thread, launch->block, site.thread);
	return site;
}

/* A read that comes too early finds memory unset, and a thread that skips a barrier races. */
static bool explains(enum ptx_defect defect, struct event at, const struct ptx_finding *earlier)
{
	const bool read_unset =
		earlier->defect == DEFECT_UNINITIALISED && earlier->at.in->role == ROLE_MEMORY;

	if (defect == DEFECT_BARRIER)
		return read_unset || earlier->defect == DEFECT_RACE;
	return defect == DEFECT_RACE && read_unset && at.in == earlier->at.in;
}

void report_defect(struct checker *checker, enum ptx_defect defect, struct event at,
		   struct event other, const char *text)
{
	struct ptx_finding *finding = &checker->finding;

	if (finding->defect && !explains(defect, at, finding))
		return;
	*finding = (struct ptx_finding){defect, site_of(checker->launch, at),
					site_of(checker->launch, other)};
	memcpy(finding->text, text, strnlen(text, sizeof(finding->text) - 1));
}

static enum ptx_defect defect_of(const struct ptx_stop *stop)
{
	switch (stop->kind) {
	case PTX_OUT_OF_BOUNDS:
		return DEFECT_OUT_OF_BOUNDS;
	case PTX_MISALIGNED:
		return DEFECT_MISALIGNED;
	case PTX_WRONG_SPACE:
		return stop->space == PTX_LOCAL ? DEFECT_LOCAL_ATOMIC : DEFECT_ILLEGAL;
	case PTX_ILLEGAL:
		return DEFECT_ILLEGAL;
	case PTX_DEADLOCK:
		return DEFECT_BARRIER;
	default:
		return DEFECT_NONE;
	}
}

void report_stop(struct checker *checker, const struct ptx_stop *stop)
{
	const enum ptx_defect defect = defect_of(stop);
	const uint32_t *grid = checker->launch->grid, *index = stop->block;
	const uint64_t block = ((uint64_t)index[2] * grid[1] + index[1]) * grid[0] + index[0];
	const bool is_first = !checker->finding.defect;

	if (!defect)
		return;
	report_defect(checker, defect, (struct event){stop->in, block, stop->thread},
		      (struct event){0}, stop->text);
	if (is_first && stop->kind == PTX_OUT_OF_BOUNDS && stop->space == PTX_GLOBAL) {
		checker->finding.leaves_buffers = true;
		checker->finding.address = stop->address;
	}
}
