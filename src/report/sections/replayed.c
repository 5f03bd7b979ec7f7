/* The kernels of a captured program, worst first. */
#include <inttypes.h>
#include <stdlib.h>

#include "report/sections/sections.h"

/* A terminal shows this many kernels of each finding, and a page this many before it folds. */
enum { MOST_ROWS = 5 };

static enum tone tone_of(enum probe_outcome finding)
{
	if (outcome_is_benign(finding))
		return finding == PROBE_ORDER_DEPENDENT ? TONE_WARN : TONE_GOOD;
	if (finding == PROBE_NOT_REPLAYED || finding == PROBE_INCOMPLETE)
		return TONE_MUTED;
	return finding == PROBE_UNREPRODUCED || finding == PROBE_STOPPED ? TONE_WARN : TONE_BAD;
}

static void show_program(struct document *document, const struct replayed_program *program)
{
	char *command = NULL;

	LIST_EACH(char *const, word, program->words)
		text_append_item(&command, " ", "%s", *word);
	show_fact(document, "Program", "program", "%.200s", or_unknown(command));
	if (program->exit_status != UNKNOWN)
		show_fact(document, "Its exit status", ", exit status ", "%" PRIu64,
			  program->exit_status);
	if (program->signal != UNKNOWN)
		show_fact(document, "Ended by signal", ", ended by signal ", "%" PRIu64,
			  program->signal);
	for (uint64_t i = 0; i < smaller(program->faults.count, MOST_ROWS); i++)
		show_fact(document, "Its GPU fault", "fault", "%s", program->faults.items[i]);
	free(command);
}

static void add_row(struct table *table, const struct probe *probe)
{
	table_add(table, tone_of(probe->finding), "%s", probe_outcome_names[probe->finding]);
	if (outcome_is_benign(probe->finding) && probe->finding != PROBE_ORDER_DEPENDENT &&
	    !probe_has_gap(probe))
		table_add(table, TONE_PLAIN, "%s", probe_title(probe).text);
	else
		table_add(table, TONE_PLAIN, "%s: %s", probe_title(probe).text,
			  or_unknown(probe->detail));
}

/* The kernels are sorted by their finding. `rest` may be NULL. */
static void add_rows(struct table *shown, struct table *rest, const struct probes *probes)
{
	const struct probe *end = probes->kernels.items + probes->kernels.count;
	uint64_t alike = 0;

	LIST_EACH(const struct probe, probe, probes->kernels) {
		if (++alike <= MOST_ROWS || rest)
			add_row(alike <= MOST_ROWS ? shown : rest, probe);
		if (probe + 1 < end && probe[1].finding == probe->finding)
			continue;
		if (alike > MOST_ROWS) {
			table_add(shown, tone_of(probe->finding), "%s",
				  probe_outcome_names[probe->finding]);
			table_add(shown, TONE_MUTED, "and %" PRIu64 " more", alike - MOST_ROWS);
		}
		alike = 0;
	}
}

void show_replayed(struct document *document, const struct probes *probes)
{
	static const struct column columns[] = {{"Finding", .width = 15}, {"Kernel", COLUMN_PROSE}};
	struct table shown = TABLE_OF(columns);
	struct table rest = TABLE_OF(columns);

	show_heading(document, 3, "The program's kernels");
	show_program(document, probes->program);
	show_gap(document);
	if (probes->kernels.count > 0)
		add_rows(&shown, document->terse ? NULL : &rest, probes);
	show_table(document, &shown);
	if (rest.added > 0) {
		show_fold(document, true, 3, "The other kernels");
		show_table(document, &rest);
		show_fold_end(document, true);
	}
	show_gap(document);
}
