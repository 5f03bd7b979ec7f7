#include "analysis/compiler/user_kernel.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/cause/explain.h"
#include "analysis/compiler/controls.h"
#include "analysis/compiler/cpu_words.h"
#include "analysis/compiler/evidence.h"
#include "analysis/compiler/like_cards.h"
#include "analysis/compiler/outcome.h"
#include "base/number.h"

/* A kernel is not blamed for stopping a GPU that our own tests stop too. */
static bool card_explains(const struct gpu_record *gpu, const struct probe *probe)
{
	const enum card_status card = card_status_of(gpu);

	return probe_misread_runs(probe) > 0 || card == CARD_FAULTY ||
	       (card == CARD_SUSPECT && probe->finding == PROBE_STOPPED);
}

static void add_evidence(const struct probe *probe, text_list *lines)
{
	const struct cpu_evidence evidence = evidence_of_planned(probe);

	if (!add_cpu_evidence(probe, &evidence, lines))
		add_mismatch(probe, lines);
}

static void blame_card(const struct record *record, struct gpu_record *gpu, struct probe *probe,
		       note_list *notes)
{
	const struct cpu_evidence evidence = evidence_of_planned(probe);

	probe->finding = PROBE_CARD;
	probe->safe_level = UNKNOWN;
	if (!clearest_build(probe) && !build_against_cpu(&evidence))
		return;

	struct diagnosis *own = begin_diagnosis(gpu, CAUSE_UNKNOWN);
	const bool was_misread = probe_misread_runs(probe) > 0;

	add_evidence(probe, &gpu->diagnosis->evidence);
	texts_add(&gpu->diagnosis->evidence, "%s, so the kernel is not to blame.",
		  was_misread ? "Two reads of its buffers differed, with no kernel running"
			      : "The card fails our own tests too");
	if (was_misread)
		notes_add(notes, CODE_WRONG_DATA,
			  "two readings of the buffers of %s differed: the card or its link, not "
			  "the kernel",
			  probe->name);
	if (!own)
		return;
	texts_add(&own->advice, CHECK_THE_CARD);
	advise_repeat(record, gpu, own);
}

/* NULL unless builds or runs differ, in a way that PTX allows. */
static const char *legal_cause(const struct probe *probe)
{
	static const char *const causes[PROBE_COUNT] = {
		[PROBE_FUSION] = "float fusion",
		[PROBE_SUM_ORDER] = "the order of float sums",
		[PROBE_ORDER_DEPENDENT] = "the order of its atomics, by clocks or by addresses",
	};

	return probe->finding == PROBE_ROUNDING && clearest_build(probe)
		       ? "the rounding of approximate instructions"
		       : causes[probe->finding];
}

/* What is legal for the compiler may still not be what the user asked for. */
static bool misses_demand(const struct probe *probe)
{
	if (!legal_cause(probe))
		return false;
	LIST_EACH(const struct probe_build, build, probe->builds)
		if (build->unexpected_runs > 0)
			return true;
	return probe->has_tolerance && probe->finding != PROBE_ORDER_DEPENDENT;
}

static char *levels_summary(const struct probe *probe)
{
	char *text = text_format("the outputs of %s differ between %s", probe->name,
				 probe->safe_level == UNKNOWN ? "builds" : "levels");

	if (probe->safe_level != UNKNOWN)
		text_append(&text, ", above level %" PRIu64, probe->safe_level);
	text_append(&text, ", and not by float fusion%s",
		    probe_depends_on_address(probe)
			    ? ", and change with the buffers at other addresses: undefined "
			      "behaviour in the kernel, or the card"
			    : ": the compiler, or undefined behaviour in the kernel");
	append_cpu_coverage(&text, probe->cpu);
	return text;
}

/* NULL if the kernel's outputs were not wrong. */
static char *summary_of(const struct probe *probe)
{
	const struct cpu_evidence evidence = evidence_of_planned(probe);
	char *by_cpu = cpu_finding_words(probe, &evidence);

	if (by_cpu) {
		char *summary = text_format("%s: %s", probe->name, by_cpu);

		free(by_cpu);
		return summary;
	}
	if (probe->finding == PROBE_LEVELS_DIFFER)
		return levels_summary(probe);
	if (probe->finding == PROBE_WRONG_EVERYWHERE)
		return text_format(
			"no build of %s gave the expected outputs%s", probe->name,
			cpu_explains_all_values(&evidence)
				? ", and the CPU agrees with them all, so the PTX itself "
				  "computes this: its source, or nvcc's front end"
				: "");
	if (misses_demand(probe))
		return text_format("the outputs of %s %s, through %s, which is legal", probe->name,
				   probe->has_tolerance ? "differ by more than --tolerance"
							: "are not always exactly as expected",
				   legal_cause(probe));
	if (probe->finding != PROBE_UNSTEADY)
		return NULL;
	if (probe_depends_on_address(probe))
		return text_format(
			"the buffers of %s were wrong, and changed when they were moved to other "
			"addresses: bad memory, or undefined behaviour in the kernel",
			probe->name);
	if (probe_hot_build(probe))
		return text_format("the outputs of %s agreed while the card was cool, and not "
				   "under load: a marginal card, or a rare race",
				   probe->name);
	return text_format("the outputs of %s differ between repeats of one build: a race, the "
			   "order of its atomics, or a rare fault of the hardware",
			   probe->name);
}

static void advise(const struct probe *probe, text_list *advice)
{
	const struct cpu_evidence evidence = evidence_of_planned(probe);
	const bool is_legal = outcome_is_benign(probe->finding);
	const bool is_unexpected =
		probe->finding == PROBE_WRONG_EVERYWHERE && !build_against_cpu(&evidence);

	if (add_cpu_advice(probe, advice))
		return;
	if (is_legal || is_unexpected)
		texts_add(advice, "If differences in rounding are acceptable, give %s--tolerance.",
			  probe->has_tolerance ? "a wider " : "");
	if (is_legal)
		return;
	if (is_unexpected)
		texts_add(advice, "Check the arguments and the expected values.");
	else
		texts_add(advice, LOOK_FOR_RACES);
	if (probe->finding != PROBE_UNSTEADY)
		texts_add(advice,
			  "If the kernel is correct, try another driver, and report this to "
			  "NVIDIA with the PTX.");
	else
		texts_add(advice, STRESS_THE_CARD);
}

static void judge_outputs(const struct record *record, struct gpu_record *gpu,
			  const struct probe *probe, note_list *notes)
{
	char *summary = summary_of(probe);
	const double difference = probe_largest_difference(probe);

	if (!summary)
		return;
	if (!outcome_is_benign(probe->finding) && probe->finding != PROBE_UNDEFINED)
		text_append(&summary, "; %s", card_status_words(card_status_of(gpu)));
	notes_add(notes, probe->finding == PROBE_UNDEFINED ? CODE_UNDEFINED : CODE_WRONG_DATA, "%s",
		  summary);
	free(summary);

	struct diagnosis *diagnosis = begin_kernel_diagnosis(gpu, probe);

	add_evidence(probe, &gpu->diagnosis->evidence);
	if (!diagnosis)
		return;
	if (difference < 0.5)
		texts_add(&diagnosis->evidence,
			  "Floats differed by at most %.2g of the largest in their buffer.",
			  difference);
	advise(probe, &diagnosis->advice);
	advise_repeat(record, gpu, diagnosis);
}

static void judge_spill(const struct gpu_record *gpu, const struct probe *probe, note_list *notes)
{
	const struct probe_build *build = probe->builds.items;
	char *text = probe_build_name(build);

	if (build->mismatch && build->mismatch->in_guard) {
		text_append(&text, ", in the word at ");
		append_place(&text, build->mismatch);
	}
	notes_add(notes, CODE_BAD_KERNEL, "%s wrote outside its buffers as %s; %s", probe->name,
		  text, card_status_words(card_status_of(gpu)));
	free(text);
}

static const char *causes_of_stop(const struct probe *probe, const struct probe_build *build)
{
	if (build->exact_sums)
		return "it failed with its float atomics replaced by exact ones, so give "
		       "--tolerance";
	if (build->runs > 0)
		return "this build had run before, so a race or a rare fault of the card";
	if (cpu_ran_whole_grid(probe->cpu))
		return "the CPU ran it with no undefined behaviour, so the compiler or the card";
	return build == probe->builds.items
		       ? "the kernel is at fault"
		       : "other builds ran, so the compiler or undefined behaviour in the kernel";
}

/* A user's kernel can fault or hang any card, so that alone does not fail the card. */
static void judge_stop(const struct gpu_record *gpu, const struct probe *probe, struct note *stop)
{
	const struct probe_build *build = probe_first(probe, BUILD_STOPPED);
	const char *said = text_or(stop->reason, "");
	const bool keeps_code = stop->code == CODE_BAD_KERNEL || probe->finding == PROBE_CARD;
	char *name = probe_build_name(build);
	char *reason;

	if (keeps_code)
		reason = text_format("%s as %s: %s", probe->name, name, said);
	else if (stop->code == CODE_HANG)
		reason = text_format(
			"%s did not end as %s (if it is only slow, raise --stall-timeout)",
			probe->name, name);
	else
		reason = text_format("%s as %s: %.*s", probe->name, name, (int)strcspn(said, ";"),
				     said);
	if (!keeps_code)
		text_append(&reason, "; %s; %s", causes_of_stop(probe, build),
			    card_status_words(card_status_of(gpu)));
	if (!keeps_code && probe->cpu && probe->cpu->limit)
		text_append(&reason, "; on the CPU, %s", probe->cpu->limit);
	free(name);
	free(stop->reason);
	*stop = (struct note){keeps_code ? stop->code : CODE_BAD_KERNEL, reason};
}

/* All-zero outputs would agree whatever the compiler and the card did. */
static void judge_proof(struct gpu_record *gpu, const struct probe *probe, note_list *notes)
{
	const text_list *unset = probe->unset_constants.count == 0 && probe->wrote_only_zeros
					 ? &probe->unset_globals
					 : &probe->unset_constants;

	if (unset->count > 0 && !probe->has_expected)
		notes_add(notes, CODE_NO_PROOF,
			  "%s uses %s%s, which nothing has set%s; give --const %s=VALUE",
			  probe->name, unset->items[0], unset->count > 1 ? " and more" : "",
			  probe->wrote_only_zeros ? ", and wrote only zeros" : "", unset->items[0]);
	else if (probe->wrote_only_zeros)
		notes_join(&gpu->remarks, CODE_NO_PROOF,
			   "it wrote only zeros, so a fault could go unseen; check its inputs");
}

static bool has_one_level(const struct probe *probe)
{
	LIST_EACH(const struct probe_build, build, probe->builds)
		if (build->level != probe->builds.items[0].level)
			return false;
	return true;
}

char *user_kernel_pass_reason(const struct probe *probe)
{
	const struct probe_build *hot = probe_hot_build(probe);
	const uint64_t builds = probe->builds.count - (hot != NULL);
	char *reason;

	if (probe->finding == PROBE_ORDER_DEPENDENT)
		reason = text_format("the outputs of %s vary, as its atomics, clocks or addresses "
				     "allow, so a wrong value can hide among them",
				     probe->name);
	else if (legal_cause(probe))
		reason = text_format(
			"the outputs of %s differ between %s only by %s, which is legal",
			probe->name, probe->finding < PROBE_SUM_ORDER ? "levels" : "runs",
			legal_cause(probe));
	else
		reason = text_format("%s gave the %s outputs%s in every run of %" PRIu64 " build%s",
				     probe->name, probe->has_expected ? "expected" : "same",
				     probe->has_tolerance ? ", within the tolerance," : "", builds,
				     plural(builds));
	if (hot)
		text_append(&reason, "; %" PRIu64 " runs under heat agreed too", hot->runs - 1);
	if (probe->tolerance)
		text_append(&reason, "; the tolerance is %s", probe->tolerance);
	append_cpu_coverage(&reason, probe->cpu);
	if (has_one_level(probe) && !probe->has_expected && cpu_comparable_values(probe->cpu) == 0)
		text_append(&reason,
			    "; no other level was compared, so the compiler was not tested");
	return reason;
}

void judge_user_kernel(const struct record *record, struct gpu_record *gpu, note_list *notes)
{
	struct probe *probe = user_kernel_of(gpu);
	struct note *stop = problem_of_launch(gpu);
	const struct cpu_evidence evidence = evidence_of_planned(probe);

	blame_crash(probe, gpu);
	probe_derive(probe, stop != NULL);
	if (card_could_explain(probe, stop) && card_explains(gpu, probe))
		blame_card(record, gpu, probe, notes);
	judge_like_cards(record, gpu, notes);
	blame_by_cpu(probe, &evidence, card_status_of(gpu));
	free(probe->workaround);
	probe->workaround = cpu_workaround(record, gpu, probe, &evidence);
	if (stop && probe_first(probe, BUILD_STOPPED))
		judge_stop(gpu, probe, stop);
	if (probe->finding == PROBE_SPILLED)
		judge_spill(gpu, probe, notes);
	judge_outputs(record, gpu, probe, notes);
	if (outcome_is_benign(probe->finding)) {
		judge_proof(gpu, probe, notes);
		if (probe->finding == PROBE_ORDER_DEPENDENT && card_status_of(gpu) != CARD_CLEARED)
			notes_add(notes, CODE_NO_PROOF, "the outputs of %s vary, and %s",
				  probe->name, card_status_words(card_status_of(gpu)));
		free(gpu->reason);
		gpu->reason = user_kernel_pass_reason(probe);
	} else if (gpu->complete && notes->count == 0) {
		notes_add(notes, CODE_NO_PROOF, "not every build of the kernel ran");
	}
}
