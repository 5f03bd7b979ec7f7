/* Runs one step of a test: plants faults, launches, counts, and follows up a mismatch. */
#include <stdlib.h>

#include "base/clock.h"
#include "kernel/catalog.h"
#include "workload/diagnose/diagnose.h"
#include "workload/engine/account.h"
#include "workload/engine/plant.h"
#include "workload/engine/steps.h"

static bool run_sweep(struct pass *pass, const struct step *step, struct outcome *outcome)
{
	const struct region *source = step->checks ? step->checks : step->writes;
	const struct region *target = step->writes ? step->writes : source;
	struct sweep sweep = step->sweep;

	if (!source)
		abort();
	sweep.source = source->offset;
	sweep.target = target->offset;
	sweep.bytes = source->bytes;
	sweep.want = source->holds;
	return sweep_run(pass->loader, &pass->session->arena, &sweep, outcome);
}

static void note_mismatch(struct pass *pass, const struct step *step, const struct outcome *outcome)
{
	struct mismatch *mismatch = &pass->mismatch;
	const bool in_compared = region_has(step->compared, outcome->found[0].offset);

	*mismatch = (struct mismatch){*outcome, .leaves = step->leaves, .space = step->space,
				      .step = pass->steps + 1};
	if (step->checks)
		mismatch->region = in_compared ? *step->compared : *step->checks;
	/* Whatever the host finds has come to it by a download. */
	if (outcome->found[0].sm == UNKNOWN) {
		mismatch->region.moved_by = MOVED_BY_DOWNLOAD;
		mismatch->region.host = step->host;
	}
}

static void follow_up(struct pass *pass, const struct step *step, const struct outcome *outcome)
{
	struct session *session = pass->session;
	const bool is_first = !pass->saw_fault;

	pass->saw_fault = true;
	if (is_first) {
		note_mismatch(pass, step, outcome);
	} else if (pass->is_experiment) {
		pass->mismatch.outcome.bad_words += outcome->bad_words;
		for (size_t sm = 0; sm < SM_SLOTS; sm++)
			pass->mismatch.outcome.by_sm[sm] += outcome->by_sm[sm];
	} else {
		pass->later_words += outcome->bad_words;
	}
	if (pass->is_experiment) {
		/* Continue in shared memory, where a step may use only one multiprocessor. */
		pass->over = step->space != SPACE_SHARED;
		return;
	}
	account_faults(pass, step, outcome);
	session->stop_for_fault = session->job->stop_on_error;
	if (is_first)
		diagnose_word(pass);
}

static void note_write(struct pass *pass, const struct step *step)
{
	struct region *region = step->writes;

	region->held = region->holds;
	region->holds = step->leaves;
	region->was_wrong = false;
	region->moved_by = step->moved_by;
	region->host = step->host;
	region->written_at = clock_now();
	region->writer = account_row(pass, step);
	region->writer_measured = account_is_on(pass);
	region->unchecked_bytes = step->bytes_pending;
	pass->unchecked_bytes += step->bytes_pending;
}

/* Kernels leave a recorded bad word in memory. Rewrite it, or the next step counts it again. */
static void repair(struct pass *pass, const struct step *step, uint64_t offset)
{
	const struct region *region =
		region_has(step->compared, offset) ? step->compared : step->checks;

	if (!region_has(region, offset) || !pass_is_live(pass))
		return;

	const struct sweep one_word = sweep_over(&kernel_fill, offset, WORD_BYTES, region->holds);

	(void)pass_run_uncounted(pass, &one_word);
}

static bool perform(struct pass *pass, const struct step *step, struct outcome *outcome)
{
	const double started = clock_now();

	if (!(step->run ? step->run : run_sweep)(pass, step, outcome))
		return false;
	if (!pass->is_experiment)
		pass->session->record->load_seconds += clock_now() - started;
	if (!outcome->proven)
		pass_lose_proof(
			pass,
			"a test kernel skipped some of its work, or its counters were corrupted");
	return outcome->proven;
}

/*
 * A test of DRAM may check a region that is too small to have left L2 by itself, such as the few
 * words that two halves leave over. Reading the memory around it evicts it.
 */
static bool push_out_of_l2(struct pass *pass, const struct region *region)
{
	const uint64_t enough = eviction_size(pass->session);
	const struct pass_params *params = &pass->params;

	if (!region || region->bytes >= enough || pass->working_set_bytes < enough ||
	    params->is_silent)
		return true;

	const uint64_t end = region->offset + region->bytes;
	const uint64_t before = smaller(region->offset - params->offset, enough);
	const uint64_t after = smaller(params->offset + params->bytes - end, enough - before);
	const struct sweep below = {&kernel_touch, params->offset, params->offset, before};
	const struct sweep above = {&kernel_touch, end, end, after};

	return (before == 0 || pass_run_uncounted(pass, &below)) &&
	       (after == 0 || pass_run_uncounted(pass, &above));
}

void pass_step(struct pass *pass, const struct step *step)
{
	struct outcome outcome;

	if (!pass_is_live(pass) || !push_out_of_l2(pass, step->checks) ||
	    !plant_before(pass, step) || !perform(pass, step, &outcome)) {
		pass->over = true;
		return;
	}

	const uint64_t planted_at = plant_after(pass, &outcome);

	account_step(pass, step, &outcome);
	if (outcome.bad_words > 0)
		follow_up(pass, step, &outcome);
	if (step->checks)
		step->checks->was_wrong = outcome.bad_words > 0;
	if (step->writes)
		note_write(pass, step);
	EACH_BAD_WORD(found, outcome)
		repair(pass, step, found->offset);
	repair(pass, step, planted_at);
	/* The vote has recovered the counters, so the test can continue and may show why. */
	if (outcome.misread && !pass->is_experiment) {
		pass->lost_proof = true;
		notes_add(&pass->session->record->problems, CODE_NO_PROOF,
			  "the test's own counters in GPU memory changed between two reads, so it "
			  "cannot show that it checked everything");
	}
	pass->steps++;
}
