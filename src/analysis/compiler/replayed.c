#include "analysis/compiler/replayed.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/cause/explain.h"
#include "analysis/compiler/controls.h"
#include "analysis/compiler/cpu_words.h"
#include "analysis/compiler/replay_outcome.h"
#include "analysis/compiler/replay_words.h"

enum { MOST_MISMATCHES = 3 };

static bool fails(enum probe_outcome outcome)
{
	return outcome_rank(outcome) > outcome_rank(PROBE_STOPPED);
}

static bool is_exact_on(const struct gpu_record *gpu, const struct probe *probe)
{
	LIST_EACH(const struct probe, same, gpu->probes->kernels)
		if (same->number == probe->number)
			return outcome_rank(captured_outcome(same)) <=
				       outcome_rank(PROBE_ROUNDING) &&
			       !captured_needs_check(same);
	return false;
}

/* A race or a miscompile would show on every card of the model. An open order need not. */
static const struct gpu_record *card_that_repeats(const struct record *record,
						  const struct gpu_record *gpu,
						  const struct probe *probe)
{
	const struct replayed_launch *launch = deciding_launch(probe);

	if (!launch || ((launch->freedoms.open_order || launch->freedoms.float_sums) &&
			probe->finding != PROBE_MISCOMPILED))
		return NULL;
	LIST_EACH(const struct gpu_record, other, record->gpus)
		if (other != gpu && program_of_gpu(other) && text_equal(other->name, gpu->name) &&
		    is_exact_on(other, probe))
			return other;
	return NULL;
}

static void blame_card(const struct record *record, const struct gpu_record *gpu,
		       struct probe *probe)
{
	const enum card_status card = card_status_of(gpu);

	if (!captured_needs_check(probe) || probe->finding == PROBE_NOT_REPLAYED ||
	    probe->finding == PROBE_INCOMPLETE || probe->finding == PROBE_UNDEFINED)
		return;

	const struct gpu_record *other =
		outcome_rank(probe->finding) >= outcome_rank(PROBE_ORDER_DEPENDENT)
			? card_that_repeats(record, gpu, probe)
			: NULL;

	if (card == CARD_FAULTY || card == CARD_SUSPECT) {
		probe->finding = PROBE_CARD;
		text_set(&probe->detail, "it did not always repeat the program's result, and the "
					 "card fails our own tests too");
	} else if (other) {
		probe->finding = PROBE_CARD;
		free(probe->detail);
		probe->detail = text_format("it went wrong here, while GPU %" PRIu64
					    ", of the same model, repeats it exactly",
					    other->index);
	}
}

static int worst_first(const void *left, const void *right)
{
	const struct probe *a = left;
	const struct probe *b = right;

	if (a->finding != b->finding)
		return outcome_rank(b->finding) - outcome_rank(a->finding);
	return ORDER_OF(a->number, b->number);
}

/* Who made the wrong code, if the controls allow that to be said. */
static enum culprit compiler_to_blame(const struct gpu_record *gpu, const struct probe *probe)
{
	const struct replayed_launch *launch = deciding_launch(probe);

	if (probe->finding != PROBE_LEVELS_DIFFER || !launch || !launch->builds.items ||
	    launch->stop ||
	    confidence_in_miscompile(
		    (struct compiler_controls){.follows_build = launch_follows_build(launch)},
		    card_status_of(gpu)) == CONFIDENCE_NONE)
		return CULPRIT_NONE;
	return launch_wrong_build(launch)->compiler == COMPILER_PTXAS ? CULPRIT_TOOLKIT
								      : CULPRIT_DRIVER;
}

static void apply_cpu(const struct record *record, const struct gpu_record *gpu,
		      struct probe *probe, const struct replayed_launch *launch)
{
	const struct cpu_evidence evidence = evidence_of_captured(launch);

	blame_by_cpu(probe, &evidence, card_status_of(gpu));
	free(probe->workaround);
	probe->workaround = cpu_workaround(record, gpu, probe, &evidence);

	char *words = cpu_finding_words(probe, &evidence);

	if (words) {
		free(probe->detail);
		probe->detail = words;
	}
}

static void derive(const struct record *record, const struct gpu_record *gpu, struct probe *probe)
{
	LIST_EACH(struct replayed_launch, launch, probe->launches)
		launch->finding = launch_outcome(launch);
	probe->finding = captured_outcome(probe);
	free(probe->detail);
	probe->detail = captured_detail(probe);
	blame_card(record, gpu, probe);
	probe->culprit = compiler_to_blame(gpu, probe);
	if (deciding_launch(probe))
		apply_cpu(record, gpu, probe, deciding_launch(probe));
	/* The controls of the card were applied to the kernel, and hold for its launches too. */
	LIST_EACH(struct replayed_launch, launch, probe->launches)
		if (launch->finding == PROBE_MISCOMPILED && probe->finding != PROBE_MISCOMPILED)
			launch->finding =
				probe->finding == PROBE_CARD ? PROBE_CARD : PROBE_LEVELS_DIFFER;
}

/* Whether the program may have got wrong results from this kernel, before that launch. */
static bool went_wrong_before(const struct probe *probe, const struct replayed_launch *later)
{
	const struct replayed_launch *launch = deciding_launch(probe);
	const struct probe_build *own = launch ? launch->builds.items : NULL;

	return own && launch->number < later->number && probe->finding != PROBE_UNDEFINED &&
	       outcome_rank(probe->finding) >= outcome_rank(PROBE_UNREPRODUCED) &&
	       (probe->finding != PROBE_MISCOMPILED || own->cpu_wrong_runs > 0);
}

/* NULL if nothing speaks against the inputs that were saved. */
static char *doubt_about_inputs(const struct gpu_record *gpu, const struct replayed_launch *launch)
{
	const enum card_status card = card_status_of(gpu);

	if (card == CARD_FAULTY || card == CARD_SUSPECT)
		return text_copy(card_status_words(card));
	LIST_EACH(const struct probe, probe, gpu->probes->kernels)
		if (went_wrong_before(probe, launch))
			return text_format("%s went wrong before it", probe_title(probe).text);
	return text_copy(launch->doubt);
}

/* A wrong index among its inputs makes a sound kernel overrun a buffer, or race. */
static void weigh_defect(const struct gpu_record *gpu, struct probe *probe)
{
	char *doubt = probe->finding == PROBE_UNDEFINED
			      ? doubt_about_inputs(gpu, deciding_launch(probe))
			      : NULL;

	if (!doubt)
		return;
	probe->certain = false;
	text_append(&probe->detail, "; but its inputs may have been wrong, since %s", doubt);
	free(doubt);
}

static void advise(const struct probe *probe, text_list *advice)
{
	if (probe->finding == PROBE_CARD) {
		texts_add(advice, CHECK_THE_CARD);
		return;
	}
	if (add_cpu_advice(probe, advice))
		return;
	texts_add(advice, LOOK_FOR_RACES);
	if (probe->culprit)
		texts_add(
			advice,
			"If the kernel is correct, try another %s, and report this to NVIDIA with "
			"a capture of it.",
			culprit_names[probe->culprit]);
	else
		texts_add(advice, STRESS_THE_CARD);
}

static void add_evidence(const struct probe *probe, text_list *lines)
{
	const struct replayed_launch *launch = deciding_launch(probe);

	if (!launch)
		return;

	const struct cpu_evidence evidence = evidence_of_captured(launch);

	if (!add_cpu_evidence(probe, &evidence, lines))
		add_captured_mismatch(probe, lines);
}

static void diagnose(const struct record *record, struct gpu_record *gpu)
{
	const struct probe *kernels = gpu->probes->kernels.items;
	struct diagnosis *own = begin_kernel_diagnosis(gpu, kernels);

	for (uint64_t i = 0; i < smaller(gpu->probes->kernels.count, MOST_MISMATCHES); i++)
		if (fails(kernels[i].finding))
			add_evidence(&kernels[i], &gpu->diagnosis->evidence);
	if (!own)
		return;
	advise(kernels, &own->advice);
	advise_repeat(record, gpu, own);
}

static enum code code_of(enum probe_outcome outcome)
{
	if (fails(outcome))
		return outcome == PROBE_UNDEFINED ? CODE_UNDEFINED : CODE_WRONG_DATA;
	return outcome == PROBE_STOPPED || outcome == PROBE_UNREPRODUCED ? CODE_UNCLEAR : CODE_NONE;
}

static void note_kernels(const struct gpu_record *gpu, const struct probe *worst, note_list *notes)
{
	char *text = text_copy(probe_title(worst).text);
	uint64_t others = 0;

	LIST_EACH(const struct probe, probe, gpu->probes->kernels)
		others += probe != worst && probe->finding == worst->finding;
	if (others > 0)
		text_append(&text, " (and %" PRIu64 " more)", others);
	text_append(&text, ": %s", worst->detail);
	if (worst->finding != PROBE_CARD && worst->finding != PROBE_UNDEFINED)
		text_append(&text, "; %s", card_status_words(card_status_of(gpu)));
	notes_add(notes, code_of(worst->finding), "%s", text);
	free(text);
}

static const char *why_none_judged(const struct probes *probes)
{
	if (probes->kernels.count > 0)
		return text_or(probes->kernels.items[0].detail, "");
	return probes->program->unselected_kernels > 0
		       ? "--kernel matches none"
		       : "no launch was seen; the program may not use the GPU, or may do so under "
			 "another user, in another container, or without LD_PRELOAD";
}

bool any_faulted_without_defect(const struct probes *probes)
{
	LIST_EACH(const struct probe, probe, probes->kernels)
		if (faulted_without_defect(probe))
			return true;
	return false;
}

static void judge_proof(const struct gpu_record *gpu, note_list *notes)
{
	const struct probes *probes = gpu->probes;
	bool any_judged = false;

	if (probes->program->faults.count > 0)
		notes_add(notes, CODE_BAD_KERNEL, "the program had a GPU fault: %s%s",
			  probes->program->faults.items[0],
			  any_faulted_without_defect(probes)
				  ? "; the CPU ran that launch with no undefined behaviour, so the "
				    "compiler and the card are suspects"
				  : "");
	if (!gpu->complete || notes->count > 0)
		return;
	LIST_EACH(const struct probe, probe, probes->kernels) {
		any_judged |= outcome_is_benign(probe->finding);
		if (captured_needs_check(probe) && card_status_of(gpu) != CARD_CLEARED)
			notes_add(notes, CODE_NO_PROOF, "%s: %s; %s", probe_title(probe).text,
				  probe->detail, card_status_words(card_status_of(gpu)));
	}
	if (!any_judged)
		notes_add(notes, CODE_NO_PROOF, "no kernel could be judged: %s",
			  why_none_judged(probes));
}

void judge_replayed(const struct record *record, struct gpu_record *gpu, note_list *notes)
{
	struct probes *probes = gpu->probes;
	struct probe *kernels = probes->kernels.items;

	LIST_EACH(struct probe, probe, probes->kernels)
		derive(record, gpu, probe);
	LIST_EACH(struct probe, probe, probes->kernels)
		weigh_defect(gpu, probe);
	LIST_SORT(probes->kernels, worst_first);
	/* A worse finding must not hide another kernel's undefined behaviour. */
	LIST_EACH(const struct probe, probe, probes->kernels)
		if (code_of(probe->finding) &&
		    (probe == kernels ||
		     (probe->finding == PROBE_UNDEFINED && probe[-1].finding != PROBE_UNDEFINED)))
			note_kernels(gpu, probe, notes);
	if (kernels && fails(kernels->finding))
		diagnose(record, gpu);
	judge_proof(gpu, notes);

	char *gaps = captured_gaps(probes);

	if (gaps)
		notes_join(&gpu->remarks, CODE_NO_PROOF, "not covered: %s", gaps);
	free(gaps);
	free(gpu->reason);
	gpu->reason = captured_pass_reason(probes);
}
