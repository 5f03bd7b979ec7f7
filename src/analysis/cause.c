#include "analysis/cause.h"

#include "base/number.h"

/* Beyond this many wrong words in a sweep, no single cell or lost write explains them. */
enum { FEW_WORDS = 64 };

bool inquiry_is_stored(const struct inquiry *inquiry)
{
	return inquiry->after_eviction.wrong == ANSWER_YES &&
	       inquiry->after_eviction.engine_wrong == ANSWER_YES;
}

static bool is_fleeting(const struct inquiry *inquiry)
{
	return inquiry->after_eviction.wrong == ANSWER_NO &&
	       inquiry->after_eviction.engine_wrong == ANSWER_NO;
}

static uint64_t wrong_bits(const struct inquiry *inquiry)
{
	return inquiry->fault.expected ^ inquiry->fault.actual;
}

static bool follows_jit_level(const struct jit_trial *jit)
{
	return jit->rounds >= JIT_ROUNDS && jit->failed == jit->rounds && jit->other_failed == 0;
}

/* Slower code also hides marginal hardware, which is why this asks for so much. */
static bool is_compiler(const struct inquiry *inquiry)
{
	return follows_jit_level(&inquiry->jit) &&
	       inquiry->jit.failed_widely == inquiry->jit.rounds;
}

/* One burst of errors also falls to one multiprocessor, so it must be that one again. */
static bool is_one_sm(const struct inquiry *inquiry)
{
	const struct rereads *rereads = &inquiry->after_rewrite;
	const struct replays *replays = &inquiry->replays;

	if (rereads->sms < 2 || rereads->engine_wrong != ANSWER_NO)
		return false;
	return rereads->wrong_sms == 1 ||
	       (inquiry->sms == 1 && is_fleeting(inquiry) && replays->failed >= 6 &&
		replays->same_sm == replays->failed);
}

/* It keeps coming back after this kind of move, and never when kernels do all the work. */
static bool follows_mover(const struct inquiry *inquiry)
{
	const struct replays *replays = &inquiry->replays;
	const bool is_link = inquiry->moved_by != MOVER_ENGINE;

	return inquiry->moved_by != MOVER_KERNEL && replays->failed >= 2 &&
	       (is_link || replays->same_mover == replays->failed) &&
	       inquiry->kernel_only.rounds >= 3 && inquiry->kernel_only.failed == 0;
}

static bool is_lost_write(const struct inquiry *inquiry)
{
	return inquiry->is_old_value && inquiry_is_stored(inquiry) &&
	       count_bits(wrong_bits(inquiry)) >= 8 && inquiry->bad_words <= FEW_WORDS;
}

/* What can be told from the suspect word itself. */
static enum cause cause_at_word(const struct inquiry *inquiry)
{
	if (inquiry->host_buffer_wrong == ANSWER_YES)
		return CAUSE_HOST_MEMORY;
	if (is_one_sm(inquiry))
		return CAUSE_ONE_SM;
	if (inquiry->cache_only.failed >= 2)
		return CAUSE_CACHE;
	if (inquiry->cell.dropped_writes > 0)
		return CAUSE_WRITE_PATH;
	if (inquiry->cell.stuck_bits & wrong_bits(inquiry))
		return inquiry->evicted && inquiry->cache_only.failed == 0 ? CAUSE_STORED_BIT
									   : CAUSE_UNKNOWN;
	if (inquiry->cell.decayed_bits & wrong_bits(inquiry) && inquiry->cache_only.failed == 0)
		return CAUSE_RETENTION;
	return CAUSE_UNKNOWN;
}

/* What can be told from whether, where and how it came back. */
static enum cause cause_by_return(const struct inquiry *inquiry)
{
	const struct replays *replays = &inquiry->replays;
	const struct replays *control = &inquiry->kernel_only;
	const uint64_t same_cell = replays->same_cell + control->same_cell;
	const uint64_t fleeting = replays->fleeting + control->fleeting;
	const struct jit_trial *jit = &inquiry->jit;

	if (replays->rounds == 0 || inquiry->cache_only.failed > 0)
		return CAUSE_UNKNOWN;
	if (follows_mover(inquiry))
		return inquiry->moved_by == MOVER_ENGINE ? CAUSE_COPY_ENGINE : CAUSE_HOST_LINK;
	if (replays->failed + control->failed == 0)
		return CAUSE_TRANSIENT;
	/* So much, so surely, could be the compiler, and that could not be tried. */
	if (jit->level != UNKNOWN && jit->rounds == 0 && inquiry->bad_words > FEW_WORDS)
		return CAUSE_UNKNOWN;
	/* Hardware is not so regular, and yet it is not the JIT level alone. */
	if (follows_jit_level(jit) || (jit->rounds >= JIT_ROUNDS && jit->always_alike))
		return CAUSE_UNKNOWN;
	if (inquiry->moved_by != MOVER_KERNEL && control->failed == 0)
		return CAUSE_UNKNOWN;
	if (same_cell > 0 && inquiry->bad_words <= FEW_WORDS)
		return inquiry_is_stored(inquiry) && count_bits(wrong_bits(inquiry)) <= 2
			       ? CAUSE_STORED_BIT
			       : CAUSE_UNKNOWN;
	if (is_fleeting(inquiry) && fleeting > 0)
		return CAUSE_READ_PATH;
	return inquiry_is_stored(inquiry) && fleeting == 0 &&
			       same_cell < replays->failed + control->failed
		       ? CAUSE_WRITE_PATH
		       : CAUSE_UNKNOWN;
}

static enum cause cause_in_shared_memory(const struct inquiry *inquiry)
{
	const struct replays *replays = &inquiry->replays;

	if (replays->same_sm > 0)
		return CAUSE_SHARED_MEMORY;
	return replays->rounds > 0 && replays->failed == 0 ? CAUSE_TRANSIENT : CAUSE_UNKNOWN;
}

enum cause inquiry_cause(const struct inquiry *inquiry)
{
	if (inquiry->alias != UNKNOWN)
		return CAUSE_ADDRESS_LINE;
	if (is_compiler(inquiry))
		return CAUSE_COMPILER;
	if (inquiry->fault.space == SPACE_SHARED)
		return cause_in_shared_memory(inquiry);

	const enum cause at_word = cause_at_word(inquiry);

	if (at_word != CAUSE_UNKNOWN)
		return at_word;
	if (is_lost_write(inquiry) && inquiry->moved_by == MOVER_KERNEL)
		return CAUSE_WRITE_PATH;
	return cause_by_return(inquiry);
}

bool cause_is_firm(enum cause cause)
{
	return cause != CAUSE_UNKNOWN && cause != CAUSE_TRANSIENT;
}

static bool cell_failed_twice(const inquiry_list *inquiries)
{
	LIST_EACH(const struct inquiry, later, *inquiries)
		for (const struct inquiry *earlier = inquiries->items; earlier < later; earlier++)
			if (earlier->fault.offset == later->fault.offset &&
			    wrong_bits(earlier) == wrong_bits(later) &&
			    inquiry_is_stored(earlier) && inquiry_is_stored(later))
				return true;
	return false;
}

enum cause cause_of(const inquiry_list *inquiries, bool injected)
{
	uint64_t transient = 0;
	uint64_t fleeting = 0;

	LIST_EACH(const struct inquiry, inquiry, *inquiries) {
		const enum cause cause = inquiry_cause(inquiry);

		if (cause_is_firm(cause))
			return cause;
		transient += cause == CAUSE_TRANSIENT;
		fleeting += is_fleeting(inquiry) && inquiry->moved_by == MOVER_KERNEL;
	}
	if (transient == 0 || transient < inquiries->count)
		return CAUSE_UNKNOWN;
	if (transient == 1 || injected)
		return CAUSE_TRANSIENT;

	/* Faults too rare to come back on demand have come back all the same. */
	if (cell_failed_twice(inquiries))
		return CAUSE_STORED_BIT;
	return fleeting == transient ? CAUSE_READ_PATH : CAUSE_UNKNOWN;
}
