/* The compiler probes: a grid of builds by level, and what the first bad build of each did. */
#include <inttypes.h>
#include <stdlib.h>

#include "report/sections/sections.h"

enum { LEVELS = 5 };

static void add_cell(struct table *table, const struct probe *probe,
		     const struct probe_build *build)
{
	static const char *const words[BUILD_OUTCOME_COUNT] = {
		[BUILD_WRONG] = "WRONG",     [BUILD_UNSTEADY] = "UNSTEADY",
		[BUILD_SPILLED] = "SPILLED", [BUILD_REFUSED] = "REFUSED",
		[BUILD_STOPPED] = "STOPPED", [BUILD_CRASHED] = "CRASHED",
		[BUILD_UNKNOWN] = "UNKNOWN",
	};

	if (!build || build->outcome == BUILD_NOT_RUN)
		table_add(table, TONE_MUTED, "%s", build ? "not run" : "-");
	/* Without the CPU, nobody knows which output of a user's kernel is the right one. */
	else if (build->outcome == BUILD_RIGHT)
		table_add(table, TONE_GOOD, "%s",
			  probe->file && !probe->has_expected &&
					  cpu_comparable_values(probe->cpu) == 0
				  ? "same"
				  : "ok");
	else if (build->wrong_runs > 0 && outcome_is_benign(probe->finding) &&
		 probe->finding != PROBE_FUSION)
		table_add(table, TONE_WARN, "varies");
	else if (build->wrong_runs > 0 && probe->finding == PROBE_CARD)
		table_add(table, TONE_BAD, "WRONG");
	else if (build->outcome == BUILD_WRONG && probe->finding == PROBE_FUSION)
		table_add(table, TONE_WARN, "fused");
	else if (build->outcome == BUILD_WRONG && probe->file && build->unexpected_runs == 0 &&
		 build->cpu_wrong_runs == 0)
		table_add(table, TONE_BAD, "DIFFERS");
	else
		table_add(table, TONE_BAD, "%s", words[build->outcome]);
}

static bool share_a_row(const struct probe_build *a, const struct probe_build *b)
{
	return a->compiler == b->compiler && text_equal(a->target, b->target) &&
	       a->unfused == b->unfused && a->hot == b->hot;
}

static void add_rows(struct table *table, const struct probe *probe)
{
	if (probe->builds.count == 0)
		table_add(table, TONE_PLAIN, "%s\tnot run\t\t\t\t\t", or_unknown(probe->name));
	LIST_EACH(const struct probe_build, build, probe->builds) {
		struct probe_build key = *build;

		if (build > probe->builds.items && share_a_row(build, build - 1))
			continue;
		table_add(table, TONE_PLAIN, "%s\t%s %s%s",
			  build == probe->builds.items ? or_unknown(probe->name) : "",
			  compiler_names[key.compiler], or_unknown(key.target),
			  probe_build_variant(&key));
		for (key.level = 0; key.level < LEVELS; key.level++)
			add_cell(table, probe, probe_find_build(probe, &key));
	}
}

static void show_bad_build(struct document *document, const struct probe_build *bad)
{
	const bool by_cpu = bad->cpu_wrong_runs > 0;
	const struct probe_mismatch *mismatch = by_cpu ? bad->cpu_mismatch : bad->mismatch;
	char *name = probe_build_name(bad);

	show_fact(document, "First such build", NULL, "%s: %" PRIu64 " of %" PRIu64 " runs wrong",
		  name, by_cpu ? bad->cpu_wrong_runs : bad->wrong_runs,
		  by_cpu ? bad->cpu_runs : bad->runs);
	free(name);
	if (!mismatch)
		return;
	if (mismatch->type) {
		show_fact(document, "First difference", NULL,
			  "%s, element %s of type %s, run %" PRIu64, or_unknown(mismatch->buffer),
			  count_label(mismatch->element).text, mismatch->type, mismatch->run);
		show_fact(document, "Expected", NULL, "%s", or_unknown(mismatch->expected_value));
		show_fact(document, "Actual", NULL, "%s", or_unknown(mismatch->actual_value));
		return;
	}
	show_fact(document, "First difference", NULL, "%s, %s 0x%" PRIx64 "%s, run %" PRIu64,
		  or_unknown(mismatch->buffer),
		  mismatch->before_start ? "before its start by" : "at", mismatch->offset,
		  mismatch->in_guard ? ", in a guard band" : "", mismatch->run);
	show_fact(document, "Expected", NULL, "0x%016" PRIx64, mismatch->expected);
	show_fact(document, "Actual", NULL, "0x%016" PRIx64, mismatch->actual);
}

static void show_outcome(struct document *document, const struct probe *probe, bool *has_log)
{
	const struct probe_build *bad = NULL;

	LIST_EACH(const struct probe_build, build, probe->builds)
		if ((!bad && build->outcome != BUILD_RIGHT && build->outcome != BUILD_NOT_RUN) ||
		    (build->outcome == BUILD_REFUSED && bad->outcome != BUILD_REFUSED))
			bad = build;
	show_heading(document, 3, "Probe %s", or_unknown(probe->name));
	show_fact(document, "Finding", "finding", "%s: %s", or_unknown(probe->name),
		  probe_outcome_names[probe->finding]);
	if (probe->finding == PROBE_UNDEFINED)
		show_fact(document, "Found", ", found ",
			  "on the CPU, so the GPU did not run the kernel");
	if (probe->safe_level < LEVELS)
		show_fact(document, "Right up to", ", right up to ", "-O%" PRIu64,
			  probe->safe_level);
	if (probe_largest_difference(probe) < 0.5)
		show_fact(document, "Floats differ by", ", floats differ by ",
			  "up to %.2g of the largest", probe_largest_difference(probe));
	if (probe->tolerance)
		show_fact(document, "Tolerance", "tolerance", "%s", probe->tolerance);
	if (probe->file)
		show_fact(document, "File", NULL, "%s", probe->file);
	if (!bad)
		return;
	show_bad_build(document, bad);
	/* The probes that follow are refused for the same reason, so a terminal gets one log. */
	if (!document->terse || (bad->outcome == BUILD_REFUSED && !*has_log))
		show_code(document, "log", &bad->log);
	*has_log |= bad->outcome == BUILD_REFUSED;
}

void show_probes(struct document *document, const struct gpu_record *gpu)
{
	static const struct column columns[] = {{"Probe", .width = 13},
						{"Compiler and target", .width = 20},
						{"-O0", .width = 8},
						{"-O1", .width = 8},
						{"-O2", .width = 8},
						{"-O3", .width = 8},
						{"-O4"}};
	const struct probes *probes = gpu->probes;
	struct table table = TABLE_OF(columns);
	bool has_log = false;

	if (!probes)
		return;
	if (probes->program) {
		show_replayed(document, probes);
		show_card_check(document, probes->card_check);
		return;
	}
	show_heading(document, 3, "Compiler probes");
	if (probes->ptxas)
		show_fact(document, "ptxas", "ptxas", "%s, version %s", probes->ptxas,
			  or_unknown(probes->ptxas_version));
	show_gap(document);
	LIST_EACH(const struct probe, probe, probes->kernels)
		add_rows(&table, probe);
	show_table(document, &table);
	show_gap(document);
	LIST_EACH(const struct probe, probe, probes->kernels)
		if (probe->finding != PROBE_RIGHT)
			show_outcome(document, probe, &has_log);
	show_card_check(document, probes->card_check);
}

void show_card_check(struct document *document, const struct card_check *check)
{
	if (check)
		show_fact(document, "Check of the card", "card", "%s: %s",
			  or_unknown(verdict_names[check->verdict]), or_unknown(check->reason));
}
