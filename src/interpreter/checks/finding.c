/* Placing a finding in the source and in the grid, and choosing which one to keep. */
#include <string.h>

#include "interpreter/checks/checker.h"

const char *const ptx_defect_names[] = {PTX_DEFECTS(AS_NAME)};

/* Code that the compiler merged from several lines has none, and gets the one before it. */
struct ptx_site ptx_site_of(const struct ptx_module *module, const struct ptx_instruction *in)
{
	struct ptx_site site = {in};

	while (!in->own_source.line && in->number)
		in--;
	site.file = in->own_source.line ? ptx_file_name(module, in->own_source.file) : NULL;
	site.line = site.file ? in->own_source.line : 0;
	return site;
}

struct ptx_site site_of(const struct ptx_launch *launch, struct event event)
{
	if (!event.in)
		return (struct ptx_site){0};
	struct ptx_site site = ptx_site_of(launch->module, event.in);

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
	const uint64_t block = join_number(stop->block, checker->launch->grid);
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
