/*
 * Decides what to blame for wrong arithmetic. All multiprocessors (SMs) do the same work: if one
 * keeps failing it is bad, and if all fail "alike" the compiler may be. A trial is one kernel rerun
 * to test one functional unit of the suspect SM.
 */
#include "analysis/cause/arithmetic.h"

#include "analysis/compiler/confidence.h"
#include "analysis/statistics/significance.h"
#include "base/number.h"

/* The accepted chance, at each check, of blaming one multiprocessor for uniform errors. */
#define CLUSTER_CHANCE 1e-5

enum failure_pattern failure_pattern(const struct arithmetic *arithmetic, uint64_t sms,
				     uint64_t *sm)
{
	const struct bin *worst = NULL;
	uint64_t errors = 0;

	if (arithmetic->failed_alike >= FEWEST_FAILURES)
		return FAILURES_ALIKE;
	LIST_EACH(const struct bin, bin, arithmetic->failed_by_sm) {
		errors += bin->count;
		worst = !worst || bin->count > worst->count ? bin : worst;
	}
	/* The control is the other multiprocessors: half of them must never have failed. */
	if (!worst || worst->count < FEWEST_FAILURES || 2 * arithmetic->failed_by_sm.count > sms ||
	    chance_of_cluster(worst->count, errors, sms) > CLUSTER_CHANCE)
		return FAILURES_SCATTERED;
	*sm = worst->index;
	return FAILURES_FOLLOW_ONE_SM;
}

/* A unit serves the same lane of several warps, but a register belongs to one thread. */
static const struct sm_unit_trial *trial_with_bad_register(const struct arithmetic *arithmetic)
{
	LIST_EACH(const struct sm_unit_trial, trial, arithmetic->trials)
		if (trial->unit == SM_UNIT_REGISTERS && trial->failed >= FEWEST_FAILURES &&
		    trial->only_thread != UNKNOWN)
			return trial;
	return NULL;
}

static bool names_a_unit(const struct sm_unit_trial *trial)
{
	return trial->operation && !trial->operation->composite &&
	       trial->operation->unit != SM_UNIT_REGISTERS;
}

/* Every kernel makes its operands and hashes with integers, so those outrank the rest. */
static const struct sm_unit_trial *clearest_trial(const struct arithmetic *arithmetic)
{
	const struct sm_unit_trial *clearest = NULL;
	int best = 0;

	LIST_EACH(const struct sm_unit_trial, trial, arithmetic->trials) {
		const bool is_int = names_a_unit(trial)
					    ? trial->operation->unit == SM_UNIT_INT
					    : trial->unit == SM_UNIT_INT && !trial->operation;
		const int rank = trial->failed == 0 ? 0
						    : 1 + (trial->operation != NULL) +
							      names_a_unit(trial) + 3 * is_int;

		if (rank > best) {
			clearest = trial;
			best = rank;
		}
	}
	return clearest;
}

static uint64_t failed_trials(const struct arithmetic *arithmetic)
{
	uint64_t count = 0;

	LIST_EACH(const struct sm_unit_trial, trial, arithmetic->trials)
		count += trial->failed > 0;
	return count;
}

static enum sm_unit bad_unit(const struct arithmetic *arithmetic, const struct sm_unit_trial *trial)
{
	if (!trial)
		return SM_UNIT_UNKNOWN;
	if (names_a_unit(trial))
		return trial->operation->unit;
	/* If every traced step was right, the hash was wrong, and hashing is integer work. */
	if (trial->unit == SM_UNIT_INT && !trial->operation)
		return SM_UNIT_INT;
	return arithmetic->trials.count > 1 && failed_trials(arithmetic) == 1 &&
			       trial->unit != SM_UNIT_REGISTERS
		       ? trial->unit
		       : SM_UNIT_UNKNOWN;
}

static struct blame blame_one_sm(const struct arithmetic *arithmetic, uint64_t sm)
{
	/* The multiprocessors disagree, but it may be the others that are wrong. */
	if (bins_count(&arithmetic->confirmed_by_sm, sm) == 0)
		return (struct blame){CAUSE_ARITHMETIC, UNKNOWN};
	if (arithmetic->examined_sm != sm)
		return (struct blame){CAUSE_ARITHMETIC, sm};

	const struct sm_unit_trial *trial = trial_with_bad_register(arithmetic);

	if (trial)
		return (struct blame){CAUSE_REGISTER_FILE, sm, .unit = SM_UNIT_REGISTERS,
				      .trial = trial};
	trial = clearest_trial(arithmetic);

	const enum sm_unit unit = bad_unit(arithmetic, trial);

	return (struct blame){unit == SM_UNIT_SHARED_MEMORY ? CAUSE_SHARED_MEMORY
							    : CAUSE_ARITHMETIC,
			      sm, unit, trial};
}

/* A miscompile could scatter failures only through a race, and not at two JIT levels. */
static enum cause cause_of_scatter(const struct arithmetic *arithmetic)
{
	if (failed_only_once(arithmetic))
		return CAUSE_TRANSIENT;
	return arithmetic->failed_alike == 0 && arithmetic->other_failed >= FEWEST_FAILURES
		       ? CAUSE_ARITHMETIC
		       : CAUSE_UNKNOWN;
}

/*
 * A unit that is bad in every multiprocessor also gives one answer everywhere, so only a pass at
 * the other JIT level clears the card.
 */
enum cause cause_of_alike(const struct arithmetic *arithmetic)
{
	const bool other_level_passed =
		arithmetic->other_launches > 0 && arithmetic->other_failed == 0;
	const struct compiler_controls controls = {
		.follows_build = other_level_passed && arithmetic->failed_again == ANSWER_YES};

	return confidence_in_miscompile(controls, other_level_passed ? CARD_CLEARED : CARD_SUSPECT)
		       ? CAUSE_COMPILER
		       : CAUSE_UNKNOWN;
}

struct blame blame_arithmetic(const struct gpu_record *gpu)
{
	const struct arithmetic *arithmetic = gpu->arithmetic;
	const uint64_t sms = gpu->device.multiprocessors;
	uint64_t sm;

	switch (failure_pattern(arithmetic, sms, &sm)) {
	case FAILURES_FOLLOW_ONE_SM:
		return blame_one_sm(arithmetic, sm);
	case FAILURES_ALIKE:
		return (struct blame){cause_of_alike(arithmetic), UNKNOWN,
				      .trial = clearest_trial(arithmetic)};
	case FAILURES_SCATTERED:
		break;
	}
	return (struct blame){cause_of_scatter(arithmetic), UNKNOWN};
}
