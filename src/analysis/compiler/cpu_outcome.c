#include "analysis/compiler/cpu_outcome.h"

struct cpu_counts {
	uint64_t right;	   /* builds that agreed with the CPU in every run */
	uint64_t wrong;	   /* those that never did, and in one way */
	uint64_t unsteady; /* the others */
	bool are_wrong_alike;
};

static bool is_same_mismatch(const struct probe_mismatch *a, const struct probe_mismatch *b)
{
	return a && b && text_equal(a->buffer, b->buffer) && a->offset == b->offset &&
	       a->actual == b->actual;
}

/* Where the order of atomics is open, the outputs of a miscompiled build vary like any other's. */
static bool is_steady(const struct cpu_evidence *evidence, const struct probe_build *build)
{
	if (build->cpu_wrong_runs == 0)
		return build->cpu_wrong_when_moved != ANSWER_YES;
	return build_contradicts_cpu(build) && build->cpu_wrong_when_moved != ANSWER_NO &&
	       (build->odd_runs == 0 || freedoms_allow_variation(evidence->freedoms));
}

static struct cpu_counts count_builds(const struct cpu_evidence *evidence)
{
	const struct probe_build *first = build_against_cpu(evidence);
	struct cpu_counts counts = {.are_wrong_alike = first != NULL};

	LIST_EACH(const struct probe_build, build, *evidence->builds) {
		if (build->cpu_runs == 0)
			continue;
		if (!is_steady(evidence, build))
			counts.unsteady++;
		else if (build->cpu_wrong_runs == 0)
			counts.right++;
		else
			counts.wrong++;
		counts.are_wrong_alike &=
			first && (build->cpu_wrong_runs == 0 ||
				  is_same_mismatch(build->cpu_mismatch, first->cpu_mismatch));
	}
	return counts;
}

/* The program's own code matters most. Else the highest level, which a program would get. */
const struct probe_build *build_against_cpu(const struct cpu_evidence *evidence)
{
	const struct probe_build *best = NULL;

	LIST_EACH(const struct probe_build, build, *evidence->builds)
		if (build->cpu_wrong_runs > 0 &&
		    (!best || (!best->as_in_program && build->compiler == best->compiler &&
			       build->level > best->level)))
			best = build;
	return best;
}

enum probe_outcome outcome_by_cpu(const struct cpu_evidence *evidence, enum probe_outcome by_builds)
{
	if (evidence->cpu && evidence->cpu->defect)
		return PROBE_UNDEFINED;
	if (!evidence->cpu || !build_against_cpu(evidence))
		return by_builds;

	const struct cpu_counts counts = count_builds(evidence);

	if (counts.unsteady > 0)
		return PROBE_UNSTEADY;
	if (evidence->cpu->took_turns && (counts.right > 0 || counts.are_wrong_alike))
		return PROBE_MISCOMPILED;
	return counts.right > 0 ? PROBE_LEVELS_DIFFER : PROBE_WRONG_EVERYWHERE;
}

bool all_builds_contradict_cpu(const struct cpu_evidence *evidence)
{
	const struct cpu_counts counts = count_builds(evidence);

	return counts.wrong > 0 && counts.right == 0 && counts.unsteady == 0;
}

static bool cpu_knows_all_values(const struct cpu_run *cpu)
{
	return cpu_ran_whole_grid(cpu) && cpu->knows_all_writes && cpu->unspecified == 0;
}

bool cpu_explains_all_values(const struct cpu_evidence *evidence)
{
	return cpu_knows_all_values(evidence->cpu) && cpu_comparable_values(evidence->cpu) > 0 &&
	       !build_against_cpu(evidence);
}

bool order_may_show(const struct cpu_evidence *evidence)
{
	return evidence->freedoms.open_order && !cpu_knows_all_values(evidence->cpu);
}

bool differs_by_order_of_exchange(const struct cpu_evidence *evidence)
{
	LIST_EACH(const struct probe_build, build, *evidence->builds)
		if (build->beyond_rounding || build->unfused)
			return false;
	return evidence->freedoms.exchanged_sums && !cpu_knows_all_values(evidence->cpu);
}

bool disagreement_depends_on_address(const struct cpu_evidence *evidence)
{
	LIST_EACH(const struct probe_build, build, *evidence->builds)
		if (build->cpu_wrong_when_moved == answer_of(build->cpu_wrong_runs == 0) &&
		    build->odd_runs == 0)
			return true;
	return false;
}

/* ANSWER_UNKNOWN if no build by that compiler at that level was compared. */
static enum answer agreed_at(const struct cpu_evidence *evidence, enum compiler compiler,
			     uint64_t level)
{
	enum answer agreed = ANSWER_UNKNOWN;

	LIST_EACH(const struct probe_build, build, *evidence->builds)
		if (build->compiler == compiler && build->level == level && !build->as_in_program &&
		    build->cpu_runs > 0 && agreed != ANSWER_NO)
			agreed = answer_of(build->cpu_wrong_runs == 0);
	return agreed;
}

bool only_optimised_builds_disagreed(const struct cpu_evidence *evidence)
{
	return build_against_cpu(evidence) && agreed_at(evidence, COMPILER_JIT, 0) == ANSWER_YES;
}

uint64_t safest_agreeing_level(const struct cpu_evidence *evidence, enum compiler compiler)
{
	const bool lowest_agreed = agreed_at(evidence, compiler, 0) == ANSWER_YES;
	uint64_t safest = UNKNOWN;

	for (uint64_t level = 0; level <= DEFAULT_JIT_LEVEL; level++) {
		const enum answer agreed = agreed_at(evidence, compiler, level);

		if (agreed == ANSWER_NO && lowest_agreed)
			break;
		if (agreed == ANSWER_YES)
			safest = level;
	}
	return safest;
}

static void copy_location(struct probe *probe, const struct code_location *location)
{
	if (!location)
		return;
	if (!probe->location)
		probe->location = schema_new(&code_location_schema);
	schema_copy(&code_location_schema, probe->location, location);
}

static void blame_compiler(struct probe *probe, const struct cpu_evidence *evidence,
			   enum card_status card)
{
	const bool is_everywhere = all_builds_contradict_cpu(evidence);
	/* A race with a block that the CPU did not run can spoil every build alike, too. */
	const bool may_be_race =
		!cpu_ran_whole_grid(evidence->cpu) && evidence->cpu->miscompiled.count == 0;
	const enum confidence confidence = confidence_in_miscompile(
		(struct compiler_controls){.follows_build = !is_everywhere,
					   .uniform = is_everywhere && !may_be_race},
		card);

	if (confidence == CONFIDENCE_NONE) {
		probe->finding = is_everywhere ? PROBE_WRONG_EVERYWHERE : PROBE_LEVELS_DIFFER;
		return;
	}
	probe->culprit = build_against_cpu(evidence)->compiler == COMPILER_PTXAS ? CULPRIT_TOOLKIT
										 : CULPRIT_DRIVER;
	probe->certain = confidence == CONFIDENCE_CERTAIN;
	text_set(&probe->family, evidence->cpu->family);
	copy_location(probe, evidence->cpu->miscompiled.items);
}

void blame_by_cpu(struct probe *probe, const struct cpu_evidence *evidence, enum card_status card)
{
	if (probe->finding == PROBE_MISCOMPILED)
		blame_compiler(probe, evidence, card);
	if (probe->finding != PROBE_UNDEFINED)
		return;
	probe->culprit = CULPRIT_KERNEL;
	probe->certain = true;
	text_set(&probe->defect, evidence->cpu->defect);
	copy_location(probe, evidence->cpu->location);
}
