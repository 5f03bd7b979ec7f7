#include "analysis/compiler/controls.h"

#include "analysis/cause/blame.h"
#include "analysis/cause/cause.h"
#include "analysis/compiler/outcome.h"

static enum card_status status_by_wrong_words(const struct gpu_record *gpu)
{
	const enum cause cause = blame_of(gpu, false).cause;

	if (cause == CAUSE_COMPILER)
		return CARD_UNCHECKED;
	return cause == CAUSE_UNKNOWN ? CARD_SUSPECT : CARD_FAULTY;
}

/* A card that is slow, or has lost a link, still computes correctly. */
static enum card_status status_by_verdict(const struct card_check *check)
{
	if (check->code == CODE_ECC || check->code == CODE_REMAP || check->code == CODE_MISSING)
		return CARD_FAULTY;
	if (check->code == CODE_WRONG_DATA || check->code == CODE_HANG ||
	    check->code == CODE_GPU_FAULT)
		return CARD_SUSPECT;
	return check->complete && check->verdict != VERDICT_INCONCLUSIVE ? CARD_CLEARED
									 : CARD_UNCHECKED;
}

static enum card_status status_by(const struct gpu_record *gpu, const struct card_check *check)
{
	if (gpu->faults.bad_words > 0)
		return status_by_wrong_words(gpu);
	return check ? status_by_verdict(check) : CARD_UNCHECKED;
}

enum card_status card_status_of(const struct gpu_record *gpu)
{
	return status_by(gpu, card_check_of(gpu));
}

enum card_status card_status_after_check(const struct gpu_record *checked)
{
	return status_by(checked, &(struct card_check){.complete = checked->complete,
						       .verdict = checked->verdict,
						       .code = checked->code});
}

const char *card_status_words(enum card_status card)
{
	if (card == CARD_UNCHECKED)
		return "the card could not be checked";
	return card == CARD_CLEARED ? "the card passed a check"
				    : "the card fails our own tests too";
}

/* A miscompiled kernel that we changed may not end, nor one that has never been seen to end. */
static bool may_be_endless(const struct cpu_run *cpu, bool first_run_stopped)
{
	return (cpu && cpu->search_stopped) || (first_run_stopped && !cpu_ran_whole_grid(cpu));
}

bool endless_kernel_was_stopped(const struct gpu_record *gpu)
{
	bool found = false;

	if (!ran_user_code(gpu) || card_status_of(gpu) != CARD_CLEARED)
		return false;
	LIST_EACH(const struct probe, probe, gpu->probes->kernels) {
		const struct probe_build *stopped = probe_first(probe, BUILD_STOPPED);

		found |= may_be_endless(probe->cpu, stopped && stopped == probe->builds.items &&
							    stopped->runs == 0);
		LIST_EACH(const struct replayed_launch, launch, probe->launches)
			found |= may_be_endless(launch->cpu,
						launch->stop && launch->runs_before_stop == 0);
	}
	return found;
}

struct diagnosis *begin_diagnosis(struct gpu_record *gpu, enum cause cause)
{
	if (gpu->diagnosis)
		return NULL;
	gpu->diagnosis = schema_new(&diagnosis_schema);
	gpu->diagnosis->cause = cause;
	/* A short check that passes rules out no rare fault. */
	if (cause == CAUSE_UNKNOWN)
		gpu->diagnosis->open = causes_open(&gpu->inquiries) & ~SET_OF(CAUSE_PEER_LINK);
	return gpu->diagnosis;
}

struct diagnosis *begin_kernel_diagnosis(struct gpu_record *gpu, const struct probe *probe)
{
	const bool is_compiler = probe->finding == PROBE_MISCOMPILED && probe->certain;
	struct diagnosis *own = begin_diagnosis(gpu, is_compiler ? CAUSE_COMPILER : CAUSE_UNKNOWN);

	/* No value was wrong on the GPU, so no cause is open. */
	if (own && (probe->finding == PROBE_UNDEFINED || outcome_is_benign(probe->finding)))
		own->open = 0;
	return own;
}

void judge_card_check(const struct gpu_record *gpu, note_list *notes)
{
	const struct card_check *check = card_check_of(gpu);

	if (check && check->verdict == VERDICT_FAIL)
		notes_add(notes, check->code, "the card fails our own tests too: %s",
			  text_or(check->reason, ""));
}
