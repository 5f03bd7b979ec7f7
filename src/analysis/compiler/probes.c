/* Turns the probes' outcomes into a verdict, with evidence and advice. */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/cause/explain.h"
#include "analysis/compiler/controls.h"
#include "analysis/compiler/evidence.h"
#include "analysis/compiler/outcome.h"
#include "analysis/compiler/replayed.h"
#include "analysis/compiler/user_kernel.h"
#include "analysis/verdict.h"
#include "base/number.h"

static bool means_wrong_data(enum probe_outcome outcome)
{
	return outcome == PROBE_COMPILER || outcome == PROBE_WRONG_EVERYWHERE ||
	       outcome == PROBE_UNSTEADY || outcome == PROBE_LEVELS_DIFFER || outcome == PROBE_CARD;
}

/* The builds alone do not prove a miscompile: bad memory can corrupt one and spare the rest. */
static void apply_controls(struct probe *probe, enum card_status card)
{
	const struct compiler_controls controls = {.follows_build = probe_follows_build(probe)};

	if (means_wrong_data(probe->finding) && card == CARD_FAULTY) {
		probe->finding = PROBE_CARD;
		probe->safe_level = UNKNOWN;
	} else if (probe->finding == PROBE_COMPILER &&
		   confidence_in_miscompile(controls, card) != CONFIDENCE_CERTAIN) {
		probe->finding = PROBE_LEVELS_DIFFER;
	}
}

static bool all_outputs_alike(const struct probe *probe)
{
	LIST_EACH(const struct probe_build, build, probe->builds)
		if (build->runs > 0 &&
		    !text_equal(build->output_hash, probe->builds.items[0].output_hash))
			return false;
	return true;
}

static char *blame_compiler(const struct probe *probe)
{
	const bool by_jit = probe_was_wrong_by(probe, COMPILER_JIT);
	const bool by_ptxas = probe_was_wrong_by(probe, COMPILER_PTXAS);
	char *text = text_format("%s is compiled wrongly by %s%s%s", probe->name,
				 by_jit ? "the driver" : "", by_jit && by_ptxas ? " and by " : "",
				 by_ptxas ? "ptxas" : "");

	if (probe->safe_level == UNKNOWN)
		text_append(&text, "; no level is known to be safe for every target");
	else
		text_append(&text, "; the highest safe level is %" PRIu64, probe->safe_level);
	return text;
}

static char *summary_of(const struct probe *probe, enum card_status card)
{
	const char *on_card = card_status_words(card);

	switch (probe->finding) {
	case PROBE_COMPILER:
		return blame_compiler(probe);
	case PROBE_WRONG_EVERYWHERE:
		return text_format("%s is wrong in every build that ran, %s; %s", probe->name,
				   all_outputs_alike(probe) ? "and in the same way"
							    : "each in a way of its own",
				   on_card);
	case PROBE_LEVELS_DIFFER:
		return text_format("%s is wrong in some builds only, but the card is not ruled "
				   "out; %s",
				   probe->name, on_card);
	case PROBE_CARD:
		return text_format("%s went wrong, and %s", probe->name, on_card);
	default:
		return text_format(
			"%s is wrong now and then, which points away from the compiler; %s",
			probe->name, on_card);
	}
}

static void advise(const struct probe *probe, text_list *advice)
{
	if (probe->finding == PROBE_COMPILER) {
		texts_add(advice, "Install another %s, and report this to NVIDIA with this record.",
			  probe_was_wrong_by(probe, COMPILER_JIT) ? "driver" : "toolkit");
	} else {
		texts_add(advice, CHECK_THE_CARD);
		texts_add(advice, "If that passes, run this again at stock clocks, then with "
				  "another driver.");
	}
}

/* One probe that the compiler does not explain puts the others in doubt too. */
static const struct probe *deciding_probe(const struct probes *probes)
{
	const struct probe *worst = NULL;

	LIST_EACH(const struct probe, probe, probes->kernels) {
		if (!means_wrong_data(probe->finding))
			continue;
		if (probe->finding != PROBE_COMPILER)
			return probe;
		/* Adding one wraps UNKNOWN to 0, below every level. */
		if (!worst || probe->safe_level + 1 < worst->safe_level + 1)
			worst = probe;
	}
	return worst;
}

static void judge_wrong_data(const struct record *record, struct gpu_record *gpu, note_list *notes)
{
	const struct probe *deciding = deciding_probe(gpu->probes);

	if (!deciding)
		return;

	struct diagnosis *own = begin_diagnosis(
		gpu, deciding->finding == PROBE_COMPILER ? CAUSE_COMPILER : CAUSE_UNKNOWN);
	char *summary = summary_of(deciding, card_status_of(gpu));

	notes_add(notes, CODE_WRONG_DATA, "%s", summary);
	free(summary);
	LIST_EACH(const struct probe, probe, gpu->probes->kernels)
		if (means_wrong_data(probe->finding))
			add_mismatch(probe, &gpu->diagnosis->evidence);
	if (!own)
		return;
	advise(deciding, &own->advice);
	advise_repeat(record, gpu, own);
}

static void name_the_build(const struct probe *probe, struct note *problem)
{
	char *name = probe_build_name(probe_first(probe, BUILD_STOPPED));
	char *reason = text_format("%s as %s: %s", probe->name, name, text_or(problem->reason, ""));

	free(problem->reason);
	problem->reason = reason;
	free(name);
}

static char *reason_for_pass(const struct probes *probes)
{
	uint64_t builds = 0;

	LIST_EACH(const struct probe, probe, probes->kernels)
		builds += probe->builds.count;
	return text_format("%" PRIu64 " probe%s right in every run of %" PRIu64 " build%s",
			   probes->kernels.count, plural(probes->kernels.count), builds,
			   plural(builds));
}

void judge_probes(const struct record *record, struct gpu_record *gpu, note_list *notes)
{
	struct note *stop = problem_of_launch(gpu);
	bool all_right = gpu->probes->kernels.count > 0;

	if (ran_user_code(gpu)) {
		(program_of_gpu(gpu) ? judge_replayed : judge_user_kernel)(record, gpu, notes);
		return;
	}
	LIST_EACH(struct probe, probe, gpu->probes->kernels) {
		blame_crash(probe, gpu);
		probe_derive(probe, stop != NULL);
		apply_controls(probe, card_status_of(gpu));
		if (stop && probe_first(probe, BUILD_STOPPED))
			name_the_build(probe, stop);
		all_right &= probe->finding == PROBE_RIGHT;
	}
	judge_wrong_data(record, gpu, notes);
	if (all_right) {
		free(gpu->reason);
		gpu->reason = reason_for_pass(gpu->probes);
	} else if (gpu->complete && notes->count == 0 &&
		   (gpu->probes->kernels.count > 0 ||
		    gpu->known_bugs.count + gpu->skipped.count == 0)) {
		notes_add(notes, CODE_NO_PROOF, "not every build of every probe ran");
	}
}
