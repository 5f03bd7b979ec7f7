#include "analysis/probe_finding.h"

#include "base/number.h"

/* How many builds there are of each sort. */
struct tally {
	uint64_t builds;
	uint64_t finished;
	uint64_t right;
	uint64_t wrong;
	uint64_t
		unsteady; /* of the wrong ones, those not known to be wrong in one way every time */
};

static enum build_outcome outcome_of(const struct probe_build *build, bool was_stopped)
{
	if (build->compiled == ANSWER_NO)
		return BUILD_REFUSED;
	if (build->compiled == ANSWER_YES && !build->finished && was_stopped)
		return BUILD_STOPPED;
	if (build->spilled_runs > 0)
		return BUILD_SPILLED;
	if (build->odd_runs > 0)
		return BUILD_UNSTEADY;
	if (build->wrong_runs > 0)
		return BUILD_WRONG;
	return build->finished && build->runs > 0 ? BUILD_RIGHT : BUILD_NOT_RUN;
}

const struct probe_build *probe_first(const struct probe *probe, enum build_outcome outcome)
{
	LIST_EACH(const struct probe_build, build, probe->builds)
		if (build->outcome == outcome)
			return build;
	return NULL;
}

static struct tally tally_of(const struct probe *probe, bool unfused)
{
	struct tally tally = {0};

	LIST_EACH(const struct probe_build, build, probe->builds) {
		if (build->unfused != unfused)
			continue;
		tally.builds++;
		tally.finished += build->finished;
		tally.right += build->outcome == BUILD_RIGHT;
		tally.wrong += build->wrong_runs > 0;
		tally.unsteady += build->wrong_runs > 0 && (build->odd_runs > 0 || build->runs < 2);
	}
	return tally;
}

static enum probe_finding finding_without_mismatch(const struct probe *probe, struct tally tally)
{
	if (probe_first(probe, BUILD_STOPPED))
		return FINDING_STOPPED;
	if (probe_first(probe, BUILD_REFUSED))
		return FINDING_REFUSED;
	return tally.builds > 0 && tally.right == tally.builds ? FINDING_RIGHT : FINDING_INCOMPLETE;
}

/* A difference means nothing until fusion is ruled out, which comes last if there can be any. */
static enum probe_finding own_kernel_finding(const struct probe *probe, struct tally plain)
{
	const struct tally unfused = tally_of(probe, true);

	if (probe_first(probe, BUILD_SPILLED))
		return FINDING_SPILLED;
	if (probe_first(probe, BUILD_UNSTEADY))
		return FINDING_UNSTEADY;
	if (plain.finished < plain.builds)
		return finding_without_mismatch(probe, plain);
	if (unfused.builds == 0 || unfused.wrong > 0)
		return FINDING_LEVELS_DIFFER;
	return unfused.right == unfused.builds ? FINDING_FUSION
					       : finding_without_mismatch(probe, unfused);
}

static enum probe_finding finding_of(const struct probe *probe)
{
	const struct tally tally = tally_of(probe, false);

	if (tally.wrong == 0)
		return finding_without_mismatch(probe, tally);
	if (probe->file)
		return own_kernel_finding(probe, tally);
	if (tally.unsteady > 0)
		return FINDING_UNSTEADY;
	return tally.right > 0 ? FINDING_COMPILER : FINDING_WRONG_EVERYWHERE;
}

/* Just under the lowest level at which any build was not right, if that one was tried. */
static uint64_t safe_level_of(const struct probe *probe, bool unfused)
{
	uint64_t lowest_bad = UNKNOWN;

	LIST_EACH(const struct probe_build, build, probe->builds)
		if (build->unfused == unfused && build->outcome != BUILD_RIGHT &&
		    build->outcome != BUILD_NOT_RUN)
			lowest_bad = smaller(lowest_bad, build->level);
	LIST_EACH(const struct probe_build, build, probe->builds)
		if (build->outcome == BUILD_RIGHT && build->level + 1 == lowest_bad)
			return build->level;
	return UNKNOWN;
}

void probe_derive(struct probe *probe, bool was_stopped)
{
	LIST_EACH(struct probe_build, build, probe->builds)
		build->outcome = outcome_of(build, was_stopped);
	probe->finding = finding_of(probe);
	probe->safe_level =
		probe->finding == FINDING_COMPILER || probe->finding == FINDING_LEVELS_DIFFER
			? safe_level_of(probe, tally_of(probe, true).builds > 0)
			: UNKNOWN;
}
