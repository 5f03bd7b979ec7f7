/* Two experiments: do words that were wrong ("suspects") change with other writes, or with time? */
#include <math.h>

#include "analysis/cause/traits.h"
#include "workload/diagnose/experiments.h"

enum { DISTURB_MIN_ROUNDS = 3, MOST_DISTURBANCES = 32, MOST_WAITS = 8 };

/* DRAM is refreshed every 32 or 64 ms, and a cell that leaks loses its value in between. */
#define REFRESH_SECONDS 0.07
#define LONGEST_WAIT_SECONDS 120.0
#define SHORT_WAIT_SECONDS 0.5

/* Suspects that are left alone in DRAM, each with the value that its bit lost. */
struct hold_test {
	uint64_t offsets[MOST_SUSPECTS];
	uint64_t written[MOST_SUSPECTS];
	uint64_t at_once[MOST_SUSPECTS];
	uint64_t later[MOST_SUSPECTS];
};

static void begin_hold(struct diag_context *diag, struct hold_test *hold)
{
	for (uint64_t i = 0; i < diag->suspect_count; i++) {
		const struct suspect_cell *suspect = &diag->suspects[i];
		const uint64_t word = diag_random(diag);

		hold->offsets[i] = suspect->cell.offset;
		hold->written[i] =
			(word >> suspect->cell.bit % WORD_BITS & 1) == suspect->lost_value ? word
											   : ~word;
		diag_write(diag, hold->offsets[i], hold->written[i]);
	}
	diag_evict(diag);
	diag_read_many(diag, hold->offsets, diag->suspect_count, 1, hold->at_once);
}

/* L2 may have kept a copy all the while. */
static void end_hold(struct diag_context *diag, struct hold_test *hold)
{
	diag_evict(diag);
	diag_read_many(diag, hold->offsets, diag->suspect_count, 1, hold->later);
}

/* A round counts only if the bit was right at first, and no cell of L2 spoiled it since. */
static void judge_hold(struct diag_context *diag, const struct hold_test *hold, uint64_t which,
		       struct error_count *count)
{
	const struct suspect_cell *suspect = &diag->suspects[which];
	const uint64_t written = hold->written[which];
	const bool wrong = has_wrong_bit(suspect, hold->later[which], written);

	if (suspect->cell.bit != UNKNOWN &&
	    !((hold->at_once[which] ^ written) >> suspect->cell.bit & 1) &&
	    !(wrong && is_wrong_in_cache(diag, suspect, written)))
		error_count_add(count, 1, wrong);
}

static void set_all_but_suspects(struct diag_context *diag, uint64_t start, uint64_t end,
				 uint32_t value)
{
	while (start < end) {
		uint64_t stop = end;

		for (uint64_t i = 0; i < diag->suspect_count; i++)
			if (diag->suspects[i].cell.offset >= start)
				stop = smaller(stop, diag->suspects[i].cell.offset);
		diag_set(diag, start, stop - start, value);
		start = stop + WORD_BYTES;
	}
}

static bool lands_on(struct diag_context *diag, uint64_t offset, uint64_t start, uint64_t end)
{
	const uint32_t marker = (uint32_t)diag_random(diag);

	set_all_but_suspects(diag, start, end, marker);
	diag_evict(diag);
	return are_few_bits(diag_read(diag, offset) ^ word_of_halves(marker));
}

/* Bisects, since nothing is known of how addresses are hashed. */
static uint64_t find_alias(struct diag_context *diag, uint64_t offset)
{
	uint64_t start = 0;
	uint64_t end = diag->session->arena.bytes;

	while (end - start > WORD_BYTES) {
		const uint64_t middle = round_down((start + end) / 2, WORD_BYTES);

		*(lands_on(diag, offset, start, middle) ? &end : &start) = middle;
	}
	return lands_on(diag, offset, start, end) ? start : UNKNOWN;
}

/* Every other bit of the memory changes, and the suspects must not. */
bool try_disturb(struct diag_context *diag)
{
	struct round_budget budget = budget_of(DISTURB_MIN_ROUNDS, MOST_DISTURBANCES);
	uint32_t marker = (uint32_t)diag_random(diag);
	struct hold_test hold = {0};

	choose_suspects(diag);

	const struct cell_trial *best = select_suspect(diag);

	while (diag->suspect_count > 0 && best->overwritten < 2 && !cell_is_disturbed(best) &&
	       budget_allows(diag, &budget, best->disturbed.wrong + best->overwritten)) {
		begin_hold(diag, &hold);
		marker = ~marker;
		set_all_but_suspects(diag, 0, diag->session->arena.bytes, marker);
		end_hold(diag, &hold);
		for (uint64_t i = 0; i < diag->suspect_count; i++) {
			struct cell_trial *cell = &diag->suspects[i].cell;

			cell->overwritten += are_few_bits(hold.later[i] ^ word_of_halves(marker));
			judge_hold(diag, &hold, i, &cell->disturbed);
		}
		best = select_suspect(diag);
	}
	if (best->overwritten >= 2)
		diag->observed->alias = find_alias(diag, best->offset);
	return true;
}

static bool is_worth_waiting(const struct diag_context *diag, double seconds)
{
	const struct investigation *observed = diag->observed;
	const struct cell_trial *cell = &observed->cell;
	const bool may_be_a_cell = investigation_is_stored(observed) ||
				   events_of(cell) + observed->earlier_inquiries > 0;

	/* A test's own long wait has been rerun. One that came from a stalled host has not. */
	return may_be_a_cell && cell->bit != UNKNOWN && !cell_is_stuck(cell) &&
	       (has_recurred(observed) || seconds <= SHORT_WAIT_SECONDS ||
		diag->params.test->waits == 0);
}

bool try_wait(struct diag_context *diag)
{
	const double seconds = fmin(1.5 * fmax(diag->observed->age_seconds, 0) + REFRESH_SECONDS,
				    LONGEST_WAIT_SECONDS);
	const struct cell_trial *best = select_suspect(diag);
	struct hold_test hold = {0};

	if (!is_worth_waiting(diag, seconds))
		return true;
	/* A cell that has decayed once may do so only some of the time. */
	for (int round = 0; round < MOST_WAITS && diag_continues(diag) && !cell_decays(best) &&
			    2 * best->waited.wrong >= best->waited.tried;
	     round++) {
		begin_hold(diag, &hold);
		(void)session_idle(diag->session, seconds);
		end_hold(diag, &hold);
		for (uint64_t i = 0; i < diag->suspect_count; i++) {
			struct cell_trial *cell = &diag->suspects[i].cell;

			judge_hold(diag, &hold, i, &cell->waited);
			cell->waited_seconds = seconds;
			cell->decayed_bits = cell->bit != UNKNOWN && cell_decays(cell)
						     ? UINT64_C(1) << cell->bit
						     : 0;
		}
		best = select_suspect(diag);
	}
	return true;
}
