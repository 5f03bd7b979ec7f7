/* The probes as a grid: a row for each compiler and target, and a column for each level. */
#include <stdlib.h>
#include <string.h>

#include "report/text.h"

enum { LEVELS = 5, NAME_WIDTH = 13, BUILD_WIDTH = 21, CELL_WIDTH = 9 };

static const char *cell_of(const struct probe *probe, const struct probe_build *build)
{
	static const char *const words[BUILD_OUTCOME_COUNT] = {
		[BUILD_NOT_RUN] = "not run", [BUILD_RIGHT] = "ok",
		[BUILD_WRONG] = "WRONG",     [BUILD_UNSTEADY] = "UNSTEADY",
		[BUILD_SPILLED] = "SPILLED", [BUILD_REFUSED] = "REFUSED",
		[BUILD_STOPPED] = "STOPPED",
	};

	if (!build)
		return "-";
	/* Nobody knows which output of a user's kernel is the right one. */
	if (probe->file && build->outcome == BUILD_RIGHT)
		return "same";
	if (probe->file && build->outcome == BUILD_WRONG)
		return probe->finding == FINDING_FUSION ? "fused" : "DIFFERS";
	return words[build->outcome];
}

static void put_row(struct page *page, const struct probe *probe, const char *name,
		    const struct probe_build *first)
{
	struct probe_build like = *first;
	char *way = text_format("%s %s%s", compiler_names[like.compiler], text_or(like.target, "?"),
				like.unfused ? " unfused" : "");

	put(page, "  %-*s %-*s", NAME_WIDTH, name, BUILD_WIDTH, way);
	for (like.level = 0; like.level < LEVELS; like.level++)
		put(page, "%-*s", like.level + 1 < LEVELS ? CELL_WIDTH : 0,
		    cell_of(probe, probe_find_build(probe, &like)));
	put(page, "\n");
	free(way);
}

static bool share_a_row(const struct probe_build *a, const struct probe_build *b)
{
	return a->compiler == b->compiler && text_equal(a->target, b->target) &&
	       a->unfused == b->unfused;
}

static void put_probe(struct page *page, const struct probe *probe)
{
	const char *name = text_or(probe->name, "n/a");

	if (probe->builds.count == 0)
		put(page, "  %-*s not run\n", NAME_WIDTH, name);
	else if (strlen(name) > NAME_WIDTH)
		put(page, "  %s\n", name);
	if (strlen(name) > NAME_WIDTH)
		name = "";
	LIST_EACH(const struct probe_build, build, probe->builds) {
		if (build == probe->builds.items || !share_a_row(build, build - 1))
			put_row(page, probe, name, build);
		name = "";
	}
}

/* The probes that follow are refused for the same reason, so one log is enough. */
static void put_first_refusal(struct page *page, const struct probes *probes)
{
	LIST_EACH(const struct probe, probe, probes->kernels) {
		LIST_EACH(const struct probe_build, build, probe->builds) {
			if (build->outcome != BUILD_REFUSED)
				continue;
			put(page, "\n");
			for (uint64_t i = 0; i < build->log.count; i++)
				put(page, "  %-10s%s\n", i == 0 ? "log" : "", build->log.items[i]);
			return;
		}
	}
}

void text_probes(struct page *page, const struct probes *probes)
{
	if (probes->ptxas)
		text_item(page, "ptxas", "%s, version %s", probes->ptxas,
			  text_or(probes->ptxas_version, "n/a"));
	put(page, "\n  %-*s %-*s", NAME_WIDTH, "probe", BUILD_WIDTH, "compiler and target");
	for (int level = 0; level < LEVELS; level++)
		put(page, "-O%-*d", level + 1 < LEVELS ? CELL_WIDTH - 2 : 0, level);
	put(page, "\n");
	LIST_EACH(const struct probe, probe, probes->kernels)
		put_probe(page, probe);
	put_first_refusal(page, probes);
}
