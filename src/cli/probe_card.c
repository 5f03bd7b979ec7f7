/* It is a run of its own, since a kernel that faults or hangs takes its process with it. */
#include "cli/probe_card.h"

#include "analysis/probe_own_rules.h"
#include "cli/deliver.h"
#include "cli/subrun.h"
#include "run/signals.h"

/* One round over each part of a card that a kernel can use. */
#define TESTS "random,copy,atomics,l1,l2,shared-memory,host-transfer,compute"

/* What a diagnosis and its report are made from. */
static const char *const evidence[] = {
	"memory", "results", "tests", "faults", "extent", "onset", "inquiries", "arithmetic", NULL,
};

static void run_check(const struct settings *given, const text_list *devices, struct record *check)
{
	struct subrun subrun = {given, TO_CARD_CHECK};

	subrun_set_devices(&subrun, devices);
	subrun_set(&subrun, "test", TESTS);
	subrun_set(&subrun, "stop-on-error", NULL);
	/* If the optimiser broke the kernel, it must not break our tests too, and frame the card.
	 */
	subrun_set_count(&subrun, "jit-opt", 0);
	subrun_begin(&subrun, check);
	subrun_observe(&subrun, check, NULL);
	judge_record(check, &subrun.settings.policy);
	subrun_free(&subrun);
}

static void take_verdict(struct gpu_record *gpu, const struct record *check)
{
	struct card_check *outcome = gpu->probes->card_check = schema_new(&card_check_schema);

	*outcome = (struct card_check){VERDICT_INCONCLUSIVE, check->code, text_copy(check->reason)};
	LIST_EACH(const struct gpu_record, checked, check->gpus) {
		if (!text_equal(checked->uuid, gpu->uuid))
			continue;
		outcome->verdict = checked->verdict;
		outcome->code = checked->code;
		text_set(&outcome->reason, checked->reason);
	}
}

static void take_outcome(struct gpu_record *gpu, const struct record *check)
{
	if (gpu->probes)
		take_verdict(gpu, check);
	LIST_EACH(const struct gpu_record, checked, check->gpus) {
		if (text_equal(checked->uuid, gpu->uuid) && checked->faults.bad_words > 0)
			schema_copy_some(&gpu_record_schema, gpu, checked, evidence);
	}
}

void check_suspect_cards(const struct settings *settings, struct record *record)
{
	text_list suspects = {0};
	struct record check;

	LIST_EACH(struct gpu_record, gpu, record->gpus)
		if (gpu->uuid && signals_count() == 0 &&
		    (gpu->fuzz ? gpu->fuzz->unsteady > 0 : needs_card_check(gpu)))
			texts_add(&suspects, "%s", gpu->uuid);
	if (suspects.count == 0)
		return;
	complain(settings->job.workload == WORKLOAD_FUZZ
			 ? "the hardware gave wrong values; checking the card for their cause"
			 : "the kernel went wrong; checking the card before the kernel is blamed");
	run_check(settings, &suspects, &check);
	LIST_EACH(struct gpu_record, gpu, record->gpus)
		if (texts_contain(&suspects, gpu->uuid))
			take_outcome(gpu, &check);
	record->seconds += check.seconds;
	schema_clear(&record_schema, &check);
	texts_free(&suspects);
}
