#include "analysis/compiler/outcome.h"

#include <math.h>

#include "analysis/compiler/cpu_outcome.h"
#include "base/number.h"

struct build_counts {
	uint64_t builds;
	uint64_t finished;
	uint64_t right;
	uint64_t wrong;
	uint64_t unsteady; /* wrong in varying ways */
};

static enum build_outcome outcome_against_cpu(const struct probe_build *build)
{
	if (build->cpu_wrong_runs == 0)
		return BUILD_RIGHT;
	return build_contradicts_cpu(build) ? BUILD_WRONG : BUILD_UNSTEADY;
}

/* Once a build has disagreed with the CPU, the first build's outputs are no measure. */
static enum build_outcome outcome_of(const struct probe_build *build, bool was_stopped, bool by_cpu)
{
	if (build->compiled == ANSWER_NO)
		return build->compiling ? BUILD_CRASHED : BUILD_REFUSED;
	if (build->compiled == ANSWER_YES && !build->finished && was_stopped)
		return BUILD_STOPPED;
	if (build->spilled_runs > 0)
		return BUILD_SPILLED;
	if (by_cpu && build->cpu_runs > 0)
		return outcome_against_cpu(build);
	if (build->odd_runs > 0 && build->wrong_runs > 0)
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

/* Where builds without fusion are wrong too, those decide, since the others may differ legally. */
static bool is_deciding(const struct probe *probe, const struct probe_build *build)
{
	bool control_is_wrong = false;

	LIST_EACH(const struct probe_build, other, probe->builds)
		control_is_wrong |= other->unfused && other->wrong_runs > 0;
	return build->unfused == control_is_wrong;
}

bool probe_depends_on_address(const struct probe *probe)
{
	LIST_EACH(const struct probe_build, build, probe->builds)
		if (is_deciding(probe, build) &&
		    build->wrong_when_moved == answer_of(build->wrong_runs == 0))
			return true;
	return false;
}

bool probe_follows_build(const struct probe *probe)
{
	LIST_EACH(const struct probe_build, build, probe->builds)
		if (is_deciding(probe, build) && build->wrong_when_moved == ANSWER_UNKNOWN)
			return false;
	return !probe_depends_on_address(probe);
}

bool probe_was_wrong_by(const struct probe *probe, enum compiler compiler)
{
	LIST_EACH(const struct probe_build, build, probe->builds)
		if (build->compiler == compiler && is_deciding(probe, build) &&
		    build->wrong_runs > 0)
			return true;
	return false;
}

static struct build_counts count_builds(const struct probe *probe, bool unfused)
{
	struct build_counts counts = {0};

	LIST_EACH(const struct probe_build, build, probe->builds) {
		if (build->unfused != unfused || build->hot)
			continue;
		counts.builds++;
		counts.finished += build->finished;
		counts.right += build->outcome == BUILD_RIGHT;
		counts.wrong += build->wrong_runs > 0;
		counts.unsteady +=
			build->wrong_runs > 0 && (build->odd_runs > 0 || build->runs < 2);
	}
	return counts;
}

static enum probe_outcome outcome_without_mismatch(const struct probe *probe,
						   struct build_counts counts)
{
	if (probe_first(probe, BUILD_STOPPED))
		return PROBE_STOPPED;
	if (probe_first(probe, BUILD_CRASHED))
		return PROBE_CRASHED;
	if (probe_first(probe, BUILD_REFUSED))
		return PROBE_REFUSED;
	return counts.builds > 0 && counts.right == counts.builds ? PROBE_RIGHT : PROBE_INCOMPLETE;
}

/*
 * A kernel's own overrun comes in every run, and moves with its buffer. One in optimised builds
 * alone may be the compiler's.
 */
static enum probe_outcome outcome_of_spill(const struct probe *probe)
{
	if (probe_depends_on_address(probe))
		return PROBE_UNSTEADY;
	LIST_EACH(const struct probe_build, build, probe->builds)
		if (build->spilled_runs > 0 && build->spilled_runs == build->runs)
			return build == probe->builds.items ? PROBE_SPILLED : PROBE_LEVELS_DIFFER;
	return PROBE_UNSTEADY;
}

static bool never_as_expected(const struct probe *probe)
{
	LIST_EACH(const struct probe_build, build, probe->builds)
		if (!build->unfused && build->unexpected_runs < build->runs)
			return false;
	return true;
}

/* The control build has no float atomics, so it cannot excuse sums that are far off. */
static enum probe_outcome outcome_of_sums(const struct probe *probe, struct build_counts plain)
{
	const struct probe_build *builds = probe->builds.items;
	const struct cpu_evidence evidence = evidence_of_planned(probe);

	if (!(probe_largest_difference(probe) > probe->sum_slack) ||
	    cpu_explains_all_values(&evidence))
		return PROBE_SUM_ORDER;
	return !(builds[0].largest_difference > probe->sum_slack) &&
			       builds[plain.builds - 1].largest_difference > probe->sum_slack
		       ? PROBE_LEVELS_DIFFER
		       : PROBE_UNSTEADY;
}

static bool is_all_alike(const struct probe *probe)
{
	LIST_EACH(const struct probe_build, build, probe->builds)
		if (build->odd_runs > 0 ||
		    !text_equal(build->output_hash, probe->builds.items[0].output_hash))
			return false;
	return true;
}

static bool any_beyond_rounding(const struct probe *probe, bool unfused)
{
	LIST_EACH(const struct probe_build, build, probe->builds)
		if (build->unfused == unfused && build->beyond_rounding)
			return true;
	return false;
}

/* Cancellation can magnify a rounding, but a large difference is not excused on that chance. */
static bool is_fusion(const struct probe *probe)
{
	const struct cpu_evidence evidence = evidence_of_planned(probe);

	return probe->freedoms.fusion &&
	       (!any_beyond_rounding(probe, false) || cpu_explains_all_values(&evidence) ||
		probe->fusion_beyond_rounding == ANSWER_YES);
}

/* The compiler may expand an approximate instruction otherwise at each level. */
static enum probe_outcome outcome_of_levels(const struct probe *probe)
{
	const struct cpu_evidence evidence = evidence_of_planned(probe);
	const bool is_small =
		!any_beyond_rounding(probe, false) && !any_beyond_rounding(probe, true);

	return probe->freedoms.approximations && (is_small || cpu_explains_all_values(&evidence))
		       ? PROBE_ROUNDING
		       : PROBE_LEVELS_DIFFER;
}

/* A difference means nothing until the control has ruled out fusion and the order of sums. */
static enum probe_outcome user_kernel_outcome(const struct probe *probe, struct build_counts plain)
{
	const struct build_counts control = count_builds(probe, true);
	const struct probe_build *hot = probe_hot_build(probe);
	const struct cpu_evidence evidence = evidence_of_planned(probe);
	const bool has_sums = !isnan(probe->sum_slack);
	const bool runs_differ =
		plain.wrong > 0 && plain.finished == plain.builds && !never_as_expected(probe);

	if (probe_first(probe, BUILD_SPILLED))
		return outcome_of_spill(probe);
	if ((hot && hot->wrong_runs > 0) || probe_misread_runs(probe) > 0)
		return PROBE_UNSTEADY;
	if (runs_differ && differs_by_order_of_exchange(&evidence))
		return PROBE_SUM_ORDER;
	if (runs_differ && order_may_show(&evidence))
		return PROBE_ORDER_DEPENDENT;
	LIST_EACH(const struct probe_build, build, probe->builds)
		if (build->outcome == BUILD_UNSTEADY && (build->unfused || !has_sums))
			return PROBE_UNSTEADY;
	if (plain.finished < plain.builds || (hot && hot->outcome != BUILD_RIGHT))
		return outcome_without_mismatch(probe, (struct build_counts){0});
	if (never_as_expected(probe))
		return probe_depends_on_address(probe) ? PROBE_UNSTEADY : PROBE_WRONG_EVERYWHERE;
	if (control.wrong > 0 || (plain.wrong > 0 && control.builds == 0 && !has_sums))
		return outcome_of_levels(probe);
	if (control.right < control.builds || (plain.wrong > 0 && control.builds == 0))
		return outcome_without_mismatch(probe, control);
	if (plain.wrong > 0 && has_sums)
		return outcome_of_sums(probe, plain);
	if (plain.wrong > 0)
		return is_fusion(probe) ? PROBE_FUSION : PROBE_LEVELS_DIFFER;
	if (plain.right < plain.builds)
		return PROBE_INCOMPLETE;
	return probe->has_tolerance && !is_all_alike(probe) ? PROBE_ROUNDING : PROBE_RIGHT;
}

static enum probe_outcome probe_outcome_of(const struct probe *probe)
{
	const struct build_counts counts = count_builds(probe, false);

	if (probe->file && counts.builds > 0) {
		const struct cpu_evidence evidence = evidence_of_planned(probe);

		return outcome_by_cpu(&evidence, user_kernel_outcome(probe, counts));
	}
	if (counts.wrong == 0)
		return outcome_without_mismatch(probe, counts);
	if (counts.unsteady > 0 || probe_depends_on_address(probe))
		return PROBE_UNSTEADY;
	return counts.right > 0 ? PROBE_COMPILER : PROBE_WRONG_EVERYWHERE;
}

/* Just under the lowest level at which any build was not right, if that one was tried. */
static uint64_t safe_level_of(const struct probe *probe)
{
	const bool unfused = count_builds(probe, true).builds > 0;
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
	const struct cpu_evidence evidence = evidence_of_planned(probe);

	LIST_EACH(struct probe_build, build, probe->builds)
		build->outcome = outcome_of(build, was_stopped, build_against_cpu(&evidence));

	const enum probe_outcome outcome = probe_outcome_of(probe);
	const bool follows_level = outcome == PROBE_COMPILER || outcome == PROBE_LEVELS_DIFFER ||
				   outcome == PROBE_MISCOMPILED || outcome == PROBE_CRASHED ||
				   (probe->file && outcome == PROBE_STOPPED);

	probe->finding = outcome;
	probe->safe_level = follows_level ? safe_level_of(probe) : UNKNOWN;
}
