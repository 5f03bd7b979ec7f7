/* Investigates a wrong word (the suspect): rereads it, then runs the experiments that are due. */
#include "workload/diagnose/diagnose.h"

#include "analysis/cause/cause.h"
#include "base/clock.h"
#include "workload/diagnose/experiments.h"
#include "workload/engine/account.h"

static experiment_run *const experiments[EXPERIMENT_COUNT] = {
	[EXPERIMENT_REPLAY] = try_rerun,    [EXPERIMENT_SURVEY] = try_survey,
	[EXPERIMENT_READERS] = try_readers, [EXPERIMENT_LINK] = try_link,
	[EXPERIMENT_CELL] = try_cell,	    [EXPERIMENT_DISTURB] = try_disturb,
	[EXPERIMENT_MAP] = try_map,	    [EXPERIMENT_CACHE] = try_cache,
	[EXPERIMENT_TRAFFIC] = try_traffic, [EXPERIMENT_MARCH] = try_march,
	[EXPERIMENT_WAIT] = try_wait,	    [EXPERIMENT_JIT] = try_jit,
};

/* Patterns can be inverted, so a wrong word may say which offset it was written for. */
static uint64_t meant_for(const struct mismatch *mismatch, uint64_t memory_bytes)
{
	const struct bad_word *found = &mismatch->outcome.found[0];
	const struct pattern *const writers[] = {&mismatch->region.holds, &mismatch->leaves,
						 &mismatch->region.held};
	uint64_t index;

	/* Where words are much alike, a flipped bit makes another's value too. */
	if (count_bits(found->expected ^ found->actual) == 1 && mismatch->outcome.bad_words == 1)
		return UNKNOWN;
	for (size_t i = 0; i < ARRAY_LENGTH(writers); i++)
		if (pattern_locate(writers[i], found->actual, &index) &&
		    index < memory_bytes / WORD_BYTES && index * WORD_BYTES != found->offset)
			return index * WORD_BYTES;
	return UNKNOWN;
}

static void describe_mismatch(const struct pass *pass, struct investigation *observed)
{
	const struct mismatch *mismatch = &pass->mismatch;
	const struct outcome *outcome = &mismatch->outcome;
	const struct bad_word *found = &outcome->found[0];

	observed->fault = fault_from(pass, mismatch->space, found);
	observed->moved_by = mismatch->region.moved_by;
	observed->bad_words = outcome->bad_words;
	observed->bits = outcome_bits(outcome);
	observed->sms = outcome_sms(outcome);
	observed->lowest_offset = observed->highest_offset = found->offset;
	for (uint64_t i = 0; i < outcome->found_count; i++) {
		observed->lowest_offset = smaller(observed->lowest_offset, found[i].offset);
		observed->highest_offset = larger(observed->highest_offset, found[i].offset);
	}
	observed->is_credible =
		mismatch->space != SPACE_DEVICE || bad_word_is_valid(found, &mismatch->region);
	if (mismatch->space != SPACE_DEVICE || !observed->is_credible)
		return;
	observed->age_seconds = clock_now() - mismatch->region.written_at;
	observed->is_old_value =
		found->actual == pattern_word(&mismatch->region.held, found->offset / WORD_BYTES);
	observed->meant_for = meant_for(mismatch, pass->session->arena.bytes);
}

static bool are_same_cell(const struct investigation *one, const struct investigation *other)
{
	const uint64_t flips = one->fault.expected ^ one->fault.actual;

	return one->fault.offset == other->fault.offset && count_bits(flips) == 1 &&
	       flips == (other->fault.expected ^ other->fault.actual) && one->is_credible &&
	       other->is_credible && one->moved_by == MOVED_BY_KERNEL &&
	       other->moved_by == MOVED_BY_KERNEL && one->fault.space != SPACE_PRODUCT &&
	       other->fault.space != SPACE_PRODUCT;
}

static void describe_run(const struct session *session, struct investigation *observed)
{
	const struct gpu_record *record = session->record;

	observed->is_injected = session->job->injections.count > 0;
	observed->multiprocessors = record->device.multiprocessors;
	observed->words_before = record->faults.bad_words - observed->bad_words;
	observed->places_so_far = record->extent.places;
	for (const struct investigation *earlier = record->inquiries.items; earlier < observed;
	     earlier++)
		observed->earlier_inquiries +=
			!observed->is_injected && are_same_cell(earlier, observed);
}

static void reread_before_and_after_eviction(struct diag_context *diag)
{
	struct investigation *observed = diag->observed;
	const struct investigation before = *observed;

	reread_suspect(diag, observed->fault.expected, &observed->as_it_lies);
	diag_evict(diag);
	reread_suspect(diag, observed->fault.expected, &observed->after_eviction);
	examine_host_buffer(diag);
	if (!diag_continues(diag))
		*observed = before;
}

void diagnose_word(struct pass *pass)
{
	struct session *session = pass->session;
	investigation_list *investigations = &session->record->inquiries;

	if (!investigation_is_due(investigations, session->record->faults.bad_words))
		return;
	pass->investigation = investigations->count;

	struct investigation *observed =
		schema_init(&investigation_schema, LIST_ADD(*investigations));

	session->progress.diagnosing = true;
	describe_mismatch(pass, observed);
	describe_run(session, observed);
	session_report(session);

	struct diag_context *diag = diag_open(pass);

	observed->evicted = diag_can_evict(diag);
	if (observed->fault.space == SPACE_DEVICE && observed->is_credible)
		reread_before_and_after_eviction(diag);
	diag_close(diag);
	session_report(session);
}

static void run_experiments(struct diag_context *diag)
{
	struct investigation *observed = diag->observed;
	uint32_t tried = 0;
	enum experiment next;

	while (diag_continues(diag) &&
	       (next = experiment_next(observed, tried)) != EXPERIMENT_COUNT) {
		const struct investigation before = *observed;

		tried |= SET_OF(next);
		if (experiments[next](diag))
			observed->experiments |= SET_OF(next);
		if (!diag_continues(diag))
			*observed = before;
		session_report(diag->session);
	}
	observed->is_complete = diag_continues(diag);
}

void diagnose_test(const struct pass *pass, const struct pass_params *params)
{
	struct session *session = pass->session;

	if (pass->investigation == UNKNOWN)
		return;

	struct diag_context *diag = diag_open(pass);

	diag->params = *params;
	diag->observed->later_words = pass->later_words;
	diag->seen = session->places;
	run_experiments(diag);
	diag_close(diag);
	session->progress.diagnosing = false;
	session_report(session);
}
