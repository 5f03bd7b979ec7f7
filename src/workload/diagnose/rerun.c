/* Reruns whole tests, to see whether, where and how the fault comes back. */
#include "analysis/cause/traits.h"
#include "base/clock.h"
#include "workload/diagnose/experiments.h"
#include "workload/memtest/memtest.h"

enum { ENOUGH_FAILURES = 3, MOST_RERUNS = 24, MARCH_MIN_ROUNDS = 4, MOST_MARCHES = 12 };

/* Reruns stop after this time unless one of them fails. */
#define QUIET_SECONDS 0.75

static const struct bad_word *at_same_cell(const struct fault *suspect,
					   const struct outcome *outcome)
{
	EACH_BAD_WORD(found, *outcome)
		if (found->offset == suspect->offset &&
		    (found->expected ^ found->actual) & (suspect->expected ^ suspect->actual))
			return found;
	return NULL;
}

static bool is_stored(struct diag_context *diag, const struct bad_word *found)
{
	if (!found || !bad_word_is_valid(found, &diag->rerun.mismatch.region))
		return false;
	diag_evict(diag);
	return diag_read(diag, found->offset) == found->actual;
}

static bool count_round(struct diag_context *diag, const struct pass_params *params,
			struct replays *replays)
{
	const struct fault *suspect = &diag->observed->fault;
	const struct mismatch *mismatch = &diag->rerun.mismatch;
	const struct outcome *outcome = &mismatch->outcome;
	const bool failed = diag_rerun(diag, params, &diag->session->loader, false);

	/* A round that could prove nothing is no sign of health. */
	replays->rounds += failed || !diag->rerun.lost_proof;
	if (!failed)
		return false;
	replays->failed++;
	replays->same_mover += mismatch->region.moved_by == diag->observed->moved_by;
	replays->same_sm += suspect->sm != UNKNOWN && mismatch->space == suspect->space &&
			    outcome->by_sm[suspect->sm % SM_SLOTS] == outcome->bad_words;
	if (mismatch->space == SPACE_DEVICE)
		++*(is_stored(diag, outcome->found) ? &replays->stored : &replays->fleeting);
	diag_remember(diag, mismatch);
	return true;
}

static bool has_seen_enough(const struct investigation *observed)
{
	const struct replays *replays = &observed->replays;

	if (observed->fault.space == SPACE_SHARED && 2 * replays->same_sm > replays->failed)
		return shows_shared_memory(observed);
	if (replays_keep_to_one_sm(observed))
		return replays_follow_one_sm(observed);
	return replays->failed >= ENOUGH_FAILURES;
}

bool try_rerun(struct diag_context *diag)
{
	struct replays *replays = &diag->observed->replays;
	struct round_budget budget = budget_of(min_rounds_for(2 * diag->params.bytes), MOST_RERUNS);
	const double quiet_until = clock_now() + QUIET_SECONDS;

	while (!has_seen_enough(diag->observed) &&
	       (replays->failed > 0 || budget.rounds == 0 || clock_now() < quiet_until) &&
	       budget_allows(diag, &budget, replays->failed))
		if (count_round(diag, &diag->params, replays))
			replays->same_cell += at_same_cell(&diag->observed->fault,
							   &diag->rerun.mismatch.outcome) != NULL;
	return true;
}

/*
 * For a cell that fails in tests alone. A miscompile spoils some word of every tile, or of the
 * tail, so this has no tail, and counts a round only if far fewer words than tiles were wrong.
 */
bool try_march(struct diag_context *diag)
{
	struct investigation *observed = diag->observed;
	struct replays *replays = &observed->kernel_only;
	const struct outcome *outcome = &diag->rerun.mismatch.outcome;
	struct pass_params params =
		default_params(diag->session, &memtest_march, diag->params.number);
	struct round_budget budget = budget_of(MARCH_MIN_ROUNDS, MOST_MARCHES);

	params.bytes = round_down(params.bytes, TILES_BYTES);
	params.avoids_link = true;
	if (observed->replays.same_cell == 0 || observed->fault.space != SPACE_DEVICE ||
	    observed->fault.offset >= params.bytes ||
	    observed->bad_words > params.bytes / TILES_BYTES ||
	    !are_few_bits(observed->fault.expected ^ observed->fault.actual))
		return true;
	while (replays->same_cell < ENOUGH_FAILURES &&
	       budget_allows(diag, &budget, replays->same_cell)) {
		params.round = diag_random(diag);
		if (count_round(diag, &params, replays) &&
		    outcome->bad_words <= params.bytes / TILES_BYTES)
			replays->same_cell +=
				is_stored(diag, at_same_cell(&observed->fault, outcome));
	}
	return true;
}
