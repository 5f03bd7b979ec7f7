/* The compiler probes: a grid of builds by level, and what the first bad build of each did. */
#include <inttypes.h>
#include <stdlib.h>

#include "report/document.h"
#include "report/wording.h"

enum { LEVELS = 5 };

static void add_cell(struct table *table, const struct probe *probe,
		     const struct probe_build *build)
{
	if (!build)
		table_cell(table, TONE_MUTED, "none");
	else if (build->outcome == BUILD_NOT_RUN)
		table_cell(table, TONE_MUTED, "not run");
	/* Nobody knows which output of a user's kernel is the right one. */
	else if (build->outcome == BUILD_RIGHT)
		table_cell(table, TONE_GOOD, "%s", probe->file ? "same" : "right");
	else if (probe->finding == FINDING_FUSION)
		table_cell(table, TONE_WARN, "fused");
	else
		table_cell(table, TONE_BAD, "%s",
			   probe->file && build->outcome == BUILD_WRONG
				   ? "differs"
				   : build_outcome_names[build->outcome]);
}

static bool same_but_for_level(const struct probe_build *a, const struct probe_build *b)
{
	return a->compiler == b->compiler && a->unfused == b->unfused &&
	       text_equal(or_unknown(a->target), or_unknown(b->target));
}

/* Adds the row that starts at a build, and gives the index of the next row's. */
static uint64_t add_row(struct table *table, const struct probe *probe, uint64_t at)
{
	const struct probe_build *builds = probe->builds.items;
	const struct probe_build *first = &builds[at];
	const struct probe_build *by_level[LEVELS] = {0};

	table_text(table, at == 0 ? probe->name : "");
	table_cell(table, TONE_PLAIN, "%s %s%s", compiler_names[first->compiler],
		   or_unknown(first->target), first->unfused ? " unfused" : "");
	for (; at < probe->builds.count && same_but_for_level(first, &builds[at]); at++)
		if (builds[at].level < LEVELS)
			by_level[builds[at].level] = &builds[at];
	for (int level = 0; level < LEVELS; level++)
		add_cell(table, probe, by_level[level]);
	return at;
}

static void show_grid(const struct document *document, const struct probes *probes)
{
	static const char *const titles[] = {"Probe", "Compiler", "-O0", "-O1",
					     "-O2",   "-O3",	  "-O4"};
	struct table table = {0};

	for (size_t i = 0; i < ARRAY_LENGTH(titles); i++)
		table_column(&table, COLUMN_NAME, titles[i]);
	LIST_EACH(const struct probe, probe, probes->kernels)
		for (uint64_t at = 0; at < probe->builds.count;)
			at = add_row(&table, probe, at);
	show_table(document, &table);
}

static void add_mismatch(struct table *facts, const struct probe_mismatch *mismatch)
{
	table_fact(facts, "First difference", "%s, %s 0x%" PRIx64 "%s, run %" PRIu64,
		   or_unknown(mismatch->buffer),
		   mismatch->before_start ? "before its start by" : "at", mismatch->offset,
		   mismatch->in_guard ? ", in a guard band" : "", mismatch->run);
	table_fact(facts, "Expected", "0x%016" PRIx64, mismatch->expected);
	table_fact(facts, "Actual", "0x%016" PRIx64, mismatch->actual);
}

static void show_finding(const struct document *document, const struct probe *probe)
{
	const struct probe_build *bad = NULL;
	struct table facts = {0};

	LIST_EACH(const struct probe_build, build, probe->builds)
		if (!bad && build->outcome != BUILD_RIGHT && build->outcome != BUILD_NOT_RUN)
			bad = build;
	show_heading(document, 3, "Probe %s: %s", or_unknown(probe->name),
		     probe_finding_names[probe->finding]);
	if (probe->file)
		table_fact(&facts, "File", "%s", probe->file);
	if (probe->safe_level < LEVELS)
		table_fact(&facts, "Right up to", "-O%" PRIu64, probe->safe_level);
	if (bad) {
		char *name = probe_build_name(bad);

		table_fact(&facts, "First such build", "%s: %" PRIu64 " of %" PRIu64 " runs wrong",
			   name, bad->wrong_runs, bad->runs);
		free(name);
	}
	if (bad && bad->mismatch)
		add_mismatch(&facts, bad->mismatch);
	show_facts(document, &facts);
	if (bad)
		show_code(document, &bad->log);
}

void show_probes(const struct document *document, const struct probes *probes)
{
	show_heading(document, 3, "Compiler probes");
	if (probes->ptxas)
		show_paragraph(document, "Besides the driver's JIT: %s, version %s.", probes->ptxas,
			       or_unknown(probes->ptxas_version));
	show_grid(document, probes);
	LIST_EACH(const struct probe, probe, probes->kernels)
		if (probe->finding != FINDING_RIGHT)
			show_finding(document, probe);
}
