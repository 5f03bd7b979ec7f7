/* The check is a sub-run, since a kernel that faults or hangs takes its process with it. */
#include "cli/commands/card_check.h"

#include <math.h>

#include "analysis/compiler/card_check.h"
#include "analysis/compiler/controls.h"
#include "base/number.h"
#include "base/units.h"
#include "cli/deliver.h"
#include "cli/subrun.h"
#include "run/signals.h"

/* A fault that needs heat takes as long again to show. The check gets twice that, up to this. */
#define LONGEST_CHECK_SECONDS 60.0

/* The data paths follow on the hot card, for this share of that time. */
#define PATH_SHARE 0.25

/* No known bug is in the tensor cores, whose tests take the longest to compile. */
#define BRIEF_CHECK_TESTS \
	"random,copy,atomics,l1,l2,shared-memory,host-transfer,int,registers,sfu,fp32,fp64,fp16"

/* This is several times any L2, and spread over all channels of the memory. */
#define BRIEF_CHECK_BYTES GIB

struct check_plan {
	text_list devices;
	enum check_need need; /* the greatest of theirs */
	uint64_t least_free_bytes;
	double seconds; /* or 0 for one pass */
};

/* The fields that a diagnosis and its report are made from. */
static const char *const evidence[] = {GPU_KEY(memory),	   GPU_KEY(results),
				       GPU_KEY(tests),	   GPU_KEY(faults),
				       GPU_KEY(extent),	   GPU_KEY(onset),
				       GPU_KEY(inquiries), GPU_KEY(arithmetic),
				       GPU_KEY(datapath),  NULL};

static bool limits_memory(const struct settings *given, const struct check_plan *plan)
{
	const struct memory_request *asked = &given->job.memory;

	return plan->need == NEEDS_BRIEF_CHECK && asked->bytes == 0 && isnan(asked->percent) &&
	       plan->least_free_bytes >= 4 * BRIEF_CHECK_BYTES;
}

static void run_check(const struct settings *given, const struct check_plan *plan,
		      const char *tests, struct record *check)
{
	struct subrun subrun = {given, TO_CARD_CHECK};

	subrun_set_devices(&subrun, &plan->devices);
	subrun_set(&subrun, "test", tests);
	subrun_set(&subrun, "stop-on-error", NULL);
	if (limits_memory(given, plan))
		subrun_set_count(&subrun, "memory", BRIEF_CHECK_BYTES);
	if (plan->seconds > 0)
		subrun_set_seconds(&subrun, "duration", plan->seconds);
	/* An optimiser that broke the kernel could break our tests too, and get the card blamed. */
	subrun_set_count(&subrun, "jit-opt", 0);
	subrun_begin(&subrun, check);
	subrun.settings.supervision.earlier_signals = signals_count();
	subrun_observe(&subrun, check, NULL);
	judge_record(check, &subrun.settings.policy);
	subrun_free(&subrun);
}

/* `checked` is the GPU's entry in the check, or NULL if the check did not get that far. */
static struct card_check *outcome_of(const struct record *check, const struct gpu_record *checked)
{
	struct card_check *outcome = schema_new(&card_check_schema);

	*outcome = checked ? (struct card_check){checked->complete, checked->verdict, checked->code,
						 text_copy(checked->reason)}
			   : (struct card_check){false, VERDICT_INCONCLUSIVE, check->code,
						 text_copy(check->reason)};
	return outcome;
}

static void take_outcome(struct gpu_record *gpu, const struct record *check,
			 const struct gpu_record *checked)
{
	struct card_check **kept = gpu->fuzz ? &gpu->fuzz->card_check : &gpu->probes->card_check;

	schema_free(&card_check_schema, *kept);
	*kept = outcome_of(check, checked);
	if (checked && checked->faults.bad_words > 0)
		schema_copy_some(&gpu_record_schema, gpu, checked, evidence);
	drop_findings_of_faulty_card(gpu);
}

/* Leaves the cleared cards in the list. A pass does not replace the outcome of an earlier check. */
static void check_cards(const struct settings *settings, struct record *record,
			struct check_plan *plan, const char *tests)
{
	text_list cleared = {0};
	struct record check;

	run_check(settings, plan, tests, &check);
	LIST_EACH(struct gpu_record, gpu, record->gpus) {
		if (!texts_contain(&plan->devices, gpu->uuid))
			continue;

		const struct gpu_record *checked = gpu_with_uuid(&check, gpu->uuid);
		const bool is_cleared = checked && card_status_after_check(checked) == CARD_CLEARED;

		if (is_cleared)
			texts_add(&cleared, "%s", gpu->uuid);
		if (!card_check_of(gpu) || !is_cleared)
			take_outcome(gpu, &check, checked);
	}
	record->seconds += check.seconds;
	schema_clear(&record_schema, &check);
	texts_free(&plan->devices);
	plan->devices = cleared;
}

static struct check_plan plan_check(struct record *record)
{
	struct check_plan plan = {.least_free_bytes = UINT64_MAX};

	LIST_EACH(struct gpu_record, gpu, record->gpus) {
		const enum check_need need = gpu->uuid ? card_check_need(gpu) : NEEDS_NO_CHECK;

		/* One signal is the usual end of fuzzing, so only a second skips the check. */
		if (need == NEEDS_NO_CHECK || signals_count() > (gpu->fuzz ? 1 : 0))
			continue;
		texts_add(&plan.devices, "%s", gpu->uuid);
		plan.need = need > plan.need ? need : plan.need;
		plan.least_free_bytes =
			smaller(plan.least_free_bytes, or_zero(gpu->memory.free_bytes));
	}
	if (plan.need == NEEDS_LONG_CHECK && signals_count() == 0)
		plan.seconds = fmin(2 * record->seconds, LONGEST_CHECK_SECONDS);
	return plan;
}

void check_suspect_cards(const struct settings *settings, struct record *record)
{
	struct check_plan plan = plan_check(record);

	if (plan.devices.count == 0)
		return;
	print_error("a kernel went wrong; testing the card, to see whether it is the cause");
	check_cards(settings, record, &plan,
		    plan.need == NEEDS_BRIEF_CHECK ? BRIEF_CHECK_TESTS : CARD_CHECK_TESTS);
	plan.seconds *= PATH_SHARE;
	/* In the same process, their buffers would hide the cells where the kernel's had been. */
	if (plan.devices.count > 0 && plan.need != NEEDS_BRIEF_CHECK)
		check_cards(settings, record, &plan, DATAPATH_GROUP);
	texts_free(&plan.devices);
}
