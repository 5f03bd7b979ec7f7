#include "analysis/compiler/replay_outcome.h"

#include "analysis/compiler/cpu_outcome.h"

/* The program's own build comes first. Then come those of its PTX, and then their controls. */
struct build_comparison {
	const struct probe_build *unoptimised;
	const struct probe_build *differing; /* the first that is not as the program's own */
	const struct probe_build *wrong_control;
	bool has_control;
	bool any_varied;
	bool control_varied;
	bool any_far; /* from the program's own first run, beyond rounding */
	bool control_is_far;
	bool own_is_repeated; /* by a build that the control clears, or by the control */
	bool depends_on_cells;
};

static bool is_like(const struct probe_build *a, const struct probe_build *b)
{
	return text_equal(a->output_hash, b->output_hash);
}

static bool control_clears(const struct replayed_launch *launch, const struct probe_build *build)
{
	LIST_EACH(const struct probe_build, control, launch->builds)
		if (control->unfused && control->compiler == build->compiler &&
		    control->level == build->level)
			return control->runs > 0 && control->wrong_runs == 0;
	return false;
}

static void add_control(struct build_comparison *seen, const struct probe_build *build)
{
	seen->has_control = true;
	seen->control_varied |= build->odd_runs > 0;
	seen->control_is_far |= build->beyond_rounding;
	if (!seen->wrong_control && build->wrong_runs > 0)
		seen->wrong_control = build;
}

static struct build_comparison compare_builds(const struct replayed_launch *launch)
{
	const struct probe_build *own = launch->builds.items;
	struct build_comparison seen = {0};

	LIST_EACH(const struct probe_build, build, launch->builds) {
		if (build->runs == 0 || build->hot)
			continue;
		seen.depends_on_cells |= build->same_when_moved == ANSWER_NO;
		seen.own_is_repeated |=
			build != own && is_like(build, own) && control_clears(launch, build);
		if (build->unfused) {
			add_control(&seen, build);
			continue;
		}
		seen.any_varied |= build->odd_runs > 0;
		seen.any_far |= build->beyond_rounding;
		if (!seen.unoptimised && build != own)
			seen.unoptimised = build;
		if (!seen.differing && (!is_like(build, own) || build->odd_runs > 0))
			seen.differing = build;
	}
	return seen;
}

/* The control has no float atomics, so it cannot excuse sums that are far off. */
static bool is_sum_order(const struct build_comparison *seen)
{
	return seen->has_control && !seen->wrong_control && !seen->any_far;
}

static bool control_is_miscompiled(const struct build_comparison *seen)
{
	return seen->wrong_control && !seen->control_varied;
}

static enum probe_outcome outcome_of_varying(const struct replayed_launch *launch,
					     const struct build_comparison *seen)
{
	const struct probe_build *own = launch->builds.items;
	const struct ptx_freedoms freedoms = launch->freedoms;
	const struct cpu_evidence evidence = evidence_of_captured(launch);
	/* A fault changes words, and does not merely move them. */
	const bool is_by_design = !has_usual_result(own->commonest_runs, own->runs) ||
				  own->reordered_runs == own->odd_runs;

	if (differs_by_order_of_exchange(&evidence))
		return PROBE_SUM_ORDER;
	if (freedoms.float_sums &&
	    (is_sum_order(seen) || (!seen->wrong_control && cpu_explains_all_values(&evidence))))
		return PROBE_SUM_ORDER;
	if (control_is_miscompiled(seen) && freedoms.float_sums && !freedoms.approximations)
		return PROBE_LEVELS_DIFFER;
	/* Where there is PTX, something in it must be able to depend on the order. */
	return is_by_design && (!launch->has_ptx || order_may_show(&evidence) ||
				freedoms.exchanged_sums ||
				(freedoms.float_sums && !seen->control_varied))
		       ? PROBE_ORDER_DEPENDENT
		       : PROBE_UNSTEADY;
}

static enum probe_outcome outcome_of_steady_sums(const struct build_comparison *seen)
{
	if (is_sum_order(seen))
		return PROBE_SUM_ORDER;
	if (seen->control_varied)
		return PROBE_UNSTEADY;
	return seen->any_varied && !seen->wrong_control ? PROBE_ORDER_DEPENDENT
							: PROBE_LEVELS_DIFFER;
}

/*
 * Fusion excuses a difference as small as rounding. A larger one needs a kernel that magnifies it,
 * as by cancellation. Machine code cannot be built again without fusion, so a build that the
 * control clears must then give the same bits.
 */
static bool is_fusion(const struct replayed_launch *launch, const struct build_comparison *seen)
{
	return launch->freedoms.fusion && !seen->wrong_control &&
	       (!seen->any_far ||
		(seen->own_is_repeated && launch->fusion_beyond_rounding != ANSWER_NO));
}

static enum probe_outcome outcome_of_builds(const struct replayed_launch *launch,
					    const struct build_comparison *seen)
{
	const struct ptx_freedoms freedoms = launch->freedoms;
	const struct cpu_evidence evidence = evidence_of_captured(launch);

	if (!seen->differing)
		return PROBE_RIGHT;
	if (differs_by_order_of_exchange(&evidence))
		return PROBE_SUM_ORDER;
	if (order_may_show(&evidence))
		return PROBE_ORDER_DEPENDENT;
	if (cpu_explains_all_values(&evidence) && !seen->wrong_control &&
	    (freedoms.float_sums || (freedoms.fusion && !seen->any_varied)))
		return freedoms.float_sums ? PROBE_SUM_ORDER : PROBE_FUSION;
	if (freedoms.float_sums)
		return outcome_of_steady_sums(seen);
	if (seen->any_varied || seen->control_varied || seen->depends_on_cells)
		return PROBE_UNSTEADY;
	if (is_fusion(launch, seen))
		return PROBE_FUSION;
	return freedoms.approximations && ((!seen->any_far && !seen->control_is_far) ||
					   cpu_explains_all_values(&evidence))
		       ? PROBE_ROUNDING
		       : PROBE_LEVELS_DIFFER;
}

static bool differed_when_hot(const struct replayed_launch *launch)
{
	LIST_EACH(const struct probe_build, build, launch->builds)
		if (build->hot && build->wrong_runs > 0)
			return true;
	return false;
}

static enum probe_outcome outcome_by_builds(const struct replayed_launch *launch)
{
	const struct probe_build *own = launch->builds.items;
	const bool has_ended = launch->finished || launch->stop;

	if (launch->stop && or_zero(launch->runs_before_stop) > 0)
		return PROBE_STOPPED;
	if (!own || own->runs == 0 || (launch->refusal && own->wrong_runs == 0))
		return has_ended ? PROBE_NOT_REPLAYED : PROBE_INCOMPLETE;
	if (differed_when_hot(launch))
		return PROBE_UNSTEADY;
	if (!has_ended)
		return PROBE_INCOMPLETE;

	const struct build_comparison seen = compare_builds(launch);

	if (own->odd_runs > 0)
		return outcome_of_varying(launch, &seen);

	const enum probe_outcome outcome = outcome_of_builds(launch, &seen);

	if (own->wrong_runs == 0 || !outcome_is_benign(outcome) ||
	    outcome == PROBE_ORDER_DEPENDENT || outcome == PROBE_SUM_ORDER)
		return outcome;
	return launch->doubt ? PROBE_NOT_REPLAYED : PROBE_UNREPRODUCED;
}

enum probe_outcome launch_outcome(const struct replayed_launch *launch)
{
	const struct cpu_evidence evidence = evidence_of_captured(launch);

	return outcome_by_cpu(&evidence, outcome_by_builds(launch));
}

int outcome_rank(enum probe_outcome outcome)
{
	static const enum probe_outcome best_first[] = {
		PROBE_RIGHT,	   PROBE_FUSION,	  PROBE_ROUNDING,
		PROBE_SUM_ORDER,   PROBE_ORDER_DEPENDENT, PROBE_NOT_REPLAYED,
		PROBE_INCOMPLETE,  PROBE_UNREPRODUCED,	  PROBE_STOPPED,
		PROBE_UNDEFINED,   PROBE_LEVELS_DIFFER,	  PROBE_WRONG_EVERYWHERE,
		PROBE_MISCOMPILED, PROBE_UNSTEADY};
	int rank = 0;

	while (rank < (int)ARRAY_LENGTH(best_first) && best_first[rank] != outcome)
		rank++;
	return rank;
}

/* One launch that could not be replayed does not undo what the kernel's others showed. */
static int rank_of_launch(const struct replayed_launch *launch)
{
	const enum probe_outcome outcome = launch_outcome(launch);

	return outcome == PROBE_NOT_REPLAYED && !launch->stop ? -1 : outcome_rank(outcome);
}

const struct replayed_launch *deciding_launch(const struct probe *probe)
{
	const struct replayed_launch *worst = NULL;

	LIST_EACH(const struct replayed_launch, launch, probe->launches)
		if (!worst || rank_of_launch(launch) > rank_of_launch(worst))
			worst = launch;
	return worst;
}

enum probe_outcome captured_outcome(const struct probe *probe)
{
	const struct replayed_launch *launch = deciding_launch(probe);

	return launch ? launch_outcome(launch) : PROBE_NOT_REPLAYED;
}

/* Of the launches that are refused before their first run, only those that faulted reach the CPU.
 */
bool faulted_without_defect(const struct probe *probe)
{
	LIST_EACH(const struct replayed_launch, launch, probe->launches)
		if (launch->refusal && launch->builds.count == 0 &&
		    cpu_ran_whole_grid(launch->cpu) && !launch->cpu->defect)
			return true;
	return false;
}

bool captured_needs_check(const struct probe *probe)
{
	LIST_EACH(const struct replayed_launch, launch, probe->launches) {
		const enum probe_outcome outcome = launch_outcome(launch);

		/* Padding hides whether the program got what the replays did. */
		if (launch->stop || cpu_saw_padding(launch->cpu) ||
		    (launch->builds.items && launch->builds.items[0].wrong_runs > 0) ||
		    (outcome_rank(outcome) > outcome_rank(PROBE_ROUNDING) &&
		     outcome != PROBE_NOT_REPLAYED && outcome != PROBE_INCOMPLETE))
			return true;
	}
	return faulted_without_defect(probe);
}

bool launch_follows_build(const struct replayed_launch *launch)
{
	const struct build_comparison seen = compare_builds(launch);

	return launch->finished && !seen.control_varied &&
	       (launch->freedoms.float_sums || !(seen.any_varied || seen.depends_on_cells));
}

const struct probe_build *launch_wrong_build(const struct replayed_launch *launch)
{
	const struct probe_build *own = launch->builds.items;
	const struct build_comparison seen = compare_builds(launch);
	const struct probe_build *other = seen.wrong_control ? seen.wrong_control : seen.differing;

	if (!seen.unoptimised || !other)
		return other ? other : own;
	return is_like(own, seen.unoptimised) || (seen.wrong_control && seen.own_is_repeated)
		       ? other
		       : own;
}
