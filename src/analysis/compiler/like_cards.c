#include "analysis/compiler/like_cards.h"

#include <inttypes.h>

#include "analysis/compiler/controls.h"
#include "analysis/compiler/cpu_words.h"

static bool went_wrong(const struct probe *probe)
{
	LIST_EACH(const struct probe_build, build, probe->builds)
		if (build->cpu_wrong_runs > 0 || build->odd_runs > 0 || build->spilled_runs > 0 ||
		    (build->unfused && build->wrong_runs > 0))
			return true;
	return false;
}

static bool agrees_with_cpu_in(const struct probe *other, const struct probe_build *like)
{
	const struct probe_build *build = probe_find_build(other, like);

	return build && build->finished && build->cpu_runs > 0 && build->cpu_wrong_runs == 0;
}

/* Addresses, clocks and the order of atomics may be steady on each card, and yet differ. */
static bool gives_other_bits(const struct probe *probe, const struct probe *other)
{
	if (probe->writes_addresses || probe->freedoms.open_order || probe->freedoms.float_sums ||
	    went_wrong(probe) || went_wrong(other))
		return false;
	LIST_EACH(const struct probe_build, build, probe->builds) {
		const struct probe_build *same = probe_find_build(other, build);

		if (same && same->output_hash && build->output_hash &&
		    !text_equal(same->output_hash, build->output_hash))
			return true;
	}
	return false;
}

static void fail_card(struct gpu_record *gpu, struct probe *probe, enum probe_outcome finding)
{
	const struct cpu_evidence evidence = evidence_of_planned(probe);
	struct diagnosis *own = begin_diagnosis(gpu, CAUSE_UNKNOWN);

	probe->finding = finding;
	probe->safe_level = UNKNOWN;
	(void)add_cpu_evidence(probe, &evidence, &gpu->diagnosis->evidence);
	if (own)
		texts_add(&own->advice, CHECK_THE_CARD);
}

/* A MIG slice of a model has other multiprocessors, and a kernel may ask for their number. */
static bool is_like(const struct gpu_record *gpu, const struct gpu_record *other)
{
	return other != gpu && user_kernel_of(other) && text_equal(other->name, gpu->name) &&
	       other->device.multiprocessors == gpu->device.multiprocessors;
}

void judge_like_cards(const struct record *record, struct gpu_record *gpu, note_list *notes)
{
	struct probe *probe = user_kernel_of(gpu);
	const struct cpu_evidence evidence = evidence_of_planned(probe);
	const struct probe_build *wrong = build_against_cpu(&evidence);

	LIST_EACH(const struct gpu_record, other, record->gpus) {
		if (!is_like(gpu, other))
			continue;
		if (probe->finding == PROBE_MISCOMPILED &&
		    agrees_with_cpu_in(user_kernel_of(other), wrong)) {
			fail_card(gpu, probe, PROBE_CARD);
			notes_add(
				notes, CODE_WRONG_DATA,
				"%s disagrees with the CPU here, while the same build is right on "
				"GPU %" PRIu64 ", of the same model",
				probe->name, other->index);
		} else if (outcome_is_benign(probe->finding) &&
			   gives_other_bits(probe, user_kernel_of(other))) {
			fail_card(gpu, probe, PROBE_CARDS_DIFFER);
			notes_add(notes, CODE_WRONG_DATA,
				  "the same build of %s gives other outputs on GPU %" PRIu64
				  ", of the same model, and the CPU cannot say which are right",
				  probe->name, other->index);
		}
	}
}
