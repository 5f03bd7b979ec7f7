/* Attributes each problem of the doctor's sub-runs to a culprit. */
#include "analysis/cause/peer.h"
#include "analysis/compiler/cpu_outcome.h"
#include "analysis/compiler/evidence.h"
#include "analysis/compiler/outcome.h"
#include "analysis/compiler/replay_outcome.h"
#include "analysis/compiler/replayed.h"
#include "analysis/doctor/doctor.h"
#include "analysis/health/counters.h"
#include "analysis/health/heat.h"

#define SANITIZE "Run the kernel under compute-sanitizer (racecheck, initcheck and memcheck)"
#define RESET_ADVICE \
	"Reset the GPU or reboot, and run doctor again. If it is still reported, return the card " \
	"with this report."
#define SEE_TO_LINKS \
	"Keep the Xid lines of the kernel log (dmesg), reboot, and run gpumemstress check --test " \
	"peer. If it comes back, reseat the cards and any bridge; over PCIe, also look at the " \
	"IOMMU and ACS."

static const struct attribution none = {CULPRIT_NONE};
static const struct attribution card_or_driver = {CULPRIT_UNKNOWN, false, CARD_OR_DRIVER};
static const struct attribution unlicensed = {CULPRIT_SETUP, true, RENEW_LICENCE};
static const struct attribution bad_fabric = {CULPRIT_LINK, false,
					      "Read nvidia-smi -q and the fabric manager's log, "
					      "restart the fabric manager, and run doctor again."};

static struct attribution attribution_by_cause(const struct subrun_note *entry)
{
	const struct gpu_record *gpu = entry->gpu;

	switch (diagnosed_cause(gpu)) {
	case CAUSE_UNKNOWN:
		/* That code is given only where the controls make the compiler probable. */
		return (struct attribution){entry->note->code == CODE_MISCOMPILE ? CULPRIT_DRIVER
										 : CULPRIT_UNKNOWN};
	case CAUSE_COMPILER:
		return (struct attribution){CULPRIT_DRIVER, entry->card == CARD_CLEARED};
	case CAUSE_HOST_MEMORY:
		return (struct attribution){CULPRIT_HOST, true};
	case CAUSE_HOST_LINK:
		return (struct attribution){CULPRIT_LINK, true};
	case CAUSE_PEER_LINK:
		return (struct attribution){CULPRIT_LINK,
					    !peer_data_was_only_lost(&entry->run->links)};
	case CAUSE_TRANSIENT:
		return (struct attribution){entry->run->injected ? CULPRIT_UNKNOWN : CULPRIT_CARD};
	case CAUSE_COPY_ENGINE:
		return (struct attribution){CULPRIT_CARD};
	default:
		return (struct attribution){CULPRIT_CARD, gpu_is_overclocked(gpu) != ANSWER_YES};
	}
}

/* A race or a miscompile would show on every card of the model. */
static bool is_right_on_same_model(const struct subrun_note *entry)
{
	LIST_EACH(const struct gpu_record, other, entry->run->gpus)
		if (text_equal(other->name, entry->gpu->name) && user_kernel_of(other) &&
		    other->complete && verdict_exit_status(other->verdict) == EXIT_PASS)
			return true;
	return false;
}

/* Undefined behaviour can pass for a miscompile, and a rare fault of a card for a race. */
static const struct attribution miscompile = {
	CULPRIT_DRIVER, false,
	SANITIZE ". If it is clean, try another driver, and send NVIDIA this report and the PTX."};
static const struct attribution miscompile_by_ptxas = {
	CULPRIT_TOOLKIT, false,
	SANITIZE ". If it is clean, try another toolkit, and send NVIDIA this report and the PTX."};
static const struct attribution race_or_card = {CULPRIT_UNKNOWN, false, REPEAT_FOR_LONGER};

static struct attribution attribution_of_stop(const struct probe *probe)
{
	const struct probe_build *build = probe_first(probe, BUILD_STOPPED);

	if (!build || build->exact_sums)
		return none;
	if (build->runs > 0)
		return race_or_card;
	/* A build that stops the GPU is not rerun, so the stop may be chance. */
	if (build != probe->builds.items || cpu_ran_whole_grid(probe->cpu))
		return (struct attribution){CULPRIT_UNKNOWN, false,
					    SANITIZE ". If it is clean, try another driver."};
	return (struct attribution){CULPRIT_KERNEL, false,
				    "Check its arguments, --grid, --block and --shared. " SANITIZE
				    "."};
}

static struct attribution attribution_of_levels(const struct probe *probe, enum card_status card)
{
	const struct compiler_controls controls = {.follows_build = probe_follows_build(probe)};

	if (confidence_in_miscompile(controls, card) == CONFIDENCE_NONE)
		return race_or_card;
	return probe_was_wrong_by(probe, COMPILER_JIT) ? miscompile : miscompile_by_ptxas;
}

static struct attribution attribution_of_kernel(const struct probe *probe,
						const struct subrun_note *entry)
{
	const enum code code = entry->note->code;
	const struct cpu_evidence evidence = evidence_of_planned(probe);
	/* A signal can end the run before the check that was due. */
	const bool needs_check = card_check_of(entry->gpu) || card_could_explain(probe, NULL);

	if ((needs_check && entry->card != CARD_CLEARED) || probe_depends_on_address(probe))
		return race_or_card;
	switch (probe->finding) {
	case PROBE_LEVELS_DIFFER:
		return attribution_of_levels(probe, entry->card);
	case PROBE_SPILLED:
		return (struct attribution){CULPRIT_KERNEL, true,
					    "Check its indexes against the sizes given to --arg."};
	case PROBE_STOPPED:
		return attribution_of_stop(probe);
	case PROBE_WRONG_EVERYWHERE:
	case PROBE_FUSION:
	case PROBE_ROUNDING:
	case PROBE_SUM_ORDER:
	case PROBE_ORDER_DEPENDENT:
		if (build_against_cpu(&evidence))
			return race_or_card;
		return code == CODE_WRONG_DATA ? (struct attribution){CULPRIT_KERNEL} : none;
	default:
		return code == CODE_WRONG_DATA ? race_or_card : none;
	}
}

/* Its wrong results may be what made the program fault. */
static bool spoils_program(const struct probe *probe)
{
	const struct replayed_launch *launch = deciding_launch(probe);

	return probe->finding == PROBE_MISCOMPILED && launch && launch->builds.items &&
	       launch->builds.items[0].cpu_wrong_runs > 0;
}

/* The kernels are sorted, and the note is about the first. */
static struct attribution attribution_of_captured(const struct subrun_note *entry)
{
	const struct probe *worst = entry->gpu->probes->kernels.items;

	if (entry->note->code == CODE_BAD_KERNEL && worst && spoils_program(worst))
		return none;
	if (entry->note->code == CODE_BAD_KERNEL && any_faulted_without_defect(entry->gpu->probes))
		return (struct attribution){CULPRIT_UNKNOWN, false,
					    "Build the program with nvcc -Xptxas -O0. If it then "
					    "runs, try another toolkit or driver; if not, another "
					    "card."};
	if (entry->note->code == CODE_BAD_KERNEL)
		return (struct attribution){
			CULPRIT_KERNEL, false,
			"Run the program under compute-sanitizer, which shows where it faults."};
	if (worst->culprit >= CULPRIT_DRIVER)
		return worst->culprit == CULPRIT_DRIVER ? miscompile : miscompile_by_ptxas;
	if (worst->finding == PROBE_CARD)
		return (struct attribution){entry->card == CARD_SUSPECT ? CULPRIT_UNKNOWN
									: CULPRIT_CARD,
					    false, CHECK_THE_CARD};
	return race_or_card;
}

static bool is_about_capture(const struct subrun_note *entry)
{
	const struct gpu_record *gpu = entry->gpu;

	return program_of_gpu(gpu) && gpu->faults.bad_words == 0 &&
	       (entry->note->code == CODE_BAD_KERNEL ||
		(gpu->probes->kernels.count > 0 &&
		 (entry->note->code == CODE_WRONG_DATA || entry->note->code == CODE_UNCLEAR)));
}

static bool is_miscompiled(const struct gpu_record *gpu)
{
	return ran_user_code(gpu) && gpu->probes->kernels.count > 0 &&
	       gpu->probes->kernels.items[0].finding == PROBE_MISCOMPILED;
}

/* The note is about the first kernel that has one. */
static struct attribution attribution_of_defect(const struct gpu_record *gpu)
{
	bool is_certain = true;

	for (uint64_t i = gpu->probes ? gpu->probes->kernels.count : 0; i-- > 0;)
		if (gpu->probes->kernels.items[i].finding == PROBE_UNDEFINED)
			is_certain = gpu->probes->kernels.items[i].certain;
	return (struct attribution){CULPRIT_KERNEL, is_certain,
				    is_certain ? "Correct that line, and run doctor again."
					       : "If its inputs were right, correct that line."};
}

static bool broke_the_compiler(const struct gpu_record *gpu)
{
	if (gpu->probes)
		LIST_EACH(const struct probe, probe, gpu->probes->kernels)
			LIST_EACH(const struct probe_build, build, probe->builds)
				if (build->outcome == BUILD_CRASHED &&
				    build->compiler == COMPILER_JIT)
					return true;
	return false;
}

struct attribution attribution_of(const struct subrun_note *entry)
{
	const struct gpu_record *gpu = entry->gpu;
	const struct probe *own = user_kernel_of(gpu);
	const enum code code = entry->note->code;

	if (code == CODE_UNDEFINED)
		return attribution_of_defect(gpu);
	if (code == CODE_WRONG_DATA && is_miscompiled(gpu))
		return (struct attribution){gpu->probes->kernels.items[0].culprit,
					    gpu->probes->kernels.items[0].certain};
	if (own && own->finding == PROBE_CARD && code == CODE_WRONG_DATA &&
	    entry->card == CARD_CLEARED && is_right_on_same_model(entry))
		return (struct attribution){CULPRIT_CARD, false, CHECK_THE_CARD};
	if (is_about_capture(entry))
		return attribution_of_captured(entry);
	if (own && own->finding != PROBE_CARD && gpu->faults.bad_words == 0 &&
	    (code == CODE_WRONG_DATA || code == CODE_BAD_KERNEL)) {
		const struct attribution attribution = attribution_of_kernel(own, entry);

		return attribution.culprit && is_right_on_same_model(entry) ? race_or_card
									    : attribution;
	}
	if (code == CODE_DRIVER_ERROR && broke_the_compiler(gpu))
		return (struct attribution){CULPRIT_DRIVER, true,
					    "Install another driver, and send NVIDIA this report."};
	if (code == CODE_WRONG_DATA || code == CODE_MISCOMPILE)
		return attribution_by_cause(entry);
	if (code == CODE_ECC || code == CODE_REMAP)
		return (struct attribution){CULPRIT_CARD, true, RESET_ADVICE};
	if (code == CODE_MISSING)
		return (struct attribution){CULPRIT_CARD, false,
					    "Power the machine off, reseat the card and its power "
					    "cables, and run doctor again."};
	if (code == CODE_UNLICENSED)
		return unlicensed;
	if (code == CODE_GPU_FAULT && entry->note->between_gpus &&
	    worst_counters(&gpu->health).fabric > FABRIC_STARTING)
		return bad_fabric;
	if (code == CODE_SLOW)
		return (struct attribution){
			CULPRIT_UNKNOWN, false,
			"Look for locked clocks, check its power limit, cables and cooling, and "
			"reset it. If gpumemstress bench is still slow, the card is at fault."};
	if (code_verdict(code) != VERDICT_FAIL)
		return none;
	return entry->note->between_gpus ? (struct attribution){CULPRIT_LINK, false, SEE_TO_LINKS}
					 : card_or_driver;
}

struct attribution attribution_of_machine(const struct note *problem)
{
	if (problem->code == CODE_UNLICENSED)
		return unlicensed;
	if (problem->code == CODE_MISSING)
		return (struct attribution){CULPRIT_UNKNOWN, false,
					    "Look for the missing GPU with lspci and nvidia-smi, "
					    "and for Xid lines in the kernel log (dmesg)."};
	return problem->between_gpus ? bad_fabric : card_or_driver;
}
