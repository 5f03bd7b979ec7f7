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

static void add_readers(struct outcome *sum, const struct outcome *more)
{
	sum->bad_words += more->bad_words;
	for (size_t sm = 0; sm < SM_SLOTS; sm++)
		sum->by_sm[sm] += more->by_sm[sm];
}

static void follow_up(struct pass *pass, const struct step *step, const struct outcome *outcome)
{
	struct session *session = pass->session;
	const bool is_first = !pass->saw_fault;

	pass->saw_fault = true;
	if (is_first)
		note_mismatch(pass, step, outcome);
	else if (pass->is_experiment)
		add_readers(&pass->mismatch.outcome, outcome);
	else
		pass->later_words += outcome->bad_words;
	if (pass->is_experiment) {
		/* In shared memory it goes on, since a step may use only one multiprocessor. */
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
	region->moved_by = step->moved_by;
	region->host = step->host;
	region->written_at = clock_now();
	region->writer = account_row(pass, step);
	region->writer_measured = account_is_on(pass);
	region->unchecked_bytes = step->bytes_pending;
	pass->unchecked_bytes += step->bytes_pending;
}

/* Kernels leave a recorded word as it lies. Put right, it is not counted again by the next. */
static void repair(struct pass *pass, const struct step *step, uint64_t offset)
{
	const struct region *region =
		region_has(step->compared, offset) ? step->compared : step->checks;

	if (!region_has(region, offset) || !pass_is_live(pass))
		return;

	const struct sweep one_word = {&kernel_fill, offset, offset, WORD_BYTES,
				       .next = region->holds};

	/* A failure has ended the pass. */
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
		pass_lose_proof(pass, "a kernel did not prove that it did all its work");
	return outcome->proven;
}

/* The vote has recovered the counters, so the test can go on and may show what is wrong. */
static void note_misread(struct pass *pass)
{
	pass->lost_proof = true;
	notes_add(&pass->session->record->problems, CODE_NO_PROOF,
		  "the kernels' counters read differently from one time to the next");
}

/*
 * A pass that stands for DRAM may check a region that is too small to have left L2 by itself, such
 * as the few words that two halves leave over. Reading what lies round it pushes it out.
 */
static bool push_out_of_l2(struct pass *pass, const struct region *region)
{
	const uint64_t enough = L2_MULTIPLE * pass->session->record->device.l2_bytes;
	const struct pass_params *params = &pass->params;

	if (!region || region->bytes >= enough || pass->working_set_bytes < enough ||
	    params->is_silent)
		return true;

	const uint64_t end = region->offset + region->bytes;
	const uint64_t before = smaller(region->offset - params->offset, enough);
	const uint64_t after = smaller(params->offset + params->bytes - end, enough - before);

	return (before == 0 ||
		pass_run_uncounted(pass, &(struct sweep){&kernel_touch, params->offset,
							 params->offset, before})) &&
	       (after == 0 ||
		pass_run_uncounted(pass, &(struct sweep){&kernel_touch, end, end, after}));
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
	if (step->writes)
		note_write(pass, step);
	for (uint64_t i = 0; i < outcome.found_count; i++)
		repair(pass, step, outcome.found[i].offset);
	repair(pass, step, planted_at);
	if (outcome.misread && !pass->is_experiment)
		note_misread(pass);
	pass->steps++;
}
