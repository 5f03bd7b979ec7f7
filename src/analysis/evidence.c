/* Each observation of an inquiry as a sentence. Those that found nothing say what is ruled out. */
#include <inttypes.h>
#include <math.h>

#include "analysis/cause.h"
#include "analysis/explain.h"
#include "base/number.h"
#include "base/units.h"

static const char *after_move(enum mover mover)
{
	static const char *const moves[] = {
		[MOVER_KERNEL] = "",
		[MOVER_ENGINE] = " after a copy by the driver",
		[MOVER_UPLOAD] = " after an upload",
		[MOVER_DOWNLOAD] = " in a download",
	};

	return moves[mover];
}

static void tell_spread(const struct inquiry *inquiry, text_list *evidence)
{
	const char *where = inquiry->fault.space == SPACE_SHARED ? " of shared memory" : "";

	if (inquiry->bad_words == 1)
		texts_add(evidence, "One word%s was wrong%s, in %s.", where,
			  after_move(inquiry->moved_by), bits_label(inquiry->bits).text);
	else
		texts_add(evidence,
			  "%" PRIu64
			  " words%s were wrong%s, in %s; those recorded lie from 0x%" PRIx64
			  " to 0x%" PRIx64 ".",
			  inquiry->bad_words, where, after_move(inquiry->moved_by),
			  bits_label(inquiry->bits).text, inquiry->lowest_offset,
			  inquiry->highest_offset);
	if (inquiry->bad_words > 1 && inquiry->sms > 0)
		texts_add(evidence, "They were read by %" PRIu64 " multiprocessor%s.", inquiry->sms,
			  plural(inquiry->sms));
	if (inquiry->is_old_value)
		texts_add(evidence,
			  "The word still had its old value, as if it had not been written.");
	if (inquiry->meant_for != UNKNOWN)
		texts_add(evidence,
			  "The word had the value that was written for offset 0x%" PRIx64 ".",
			  inquiry->meant_for);
}

static const char *state_of(enum answer wrong)
{
	return wrong == ANSWER_YES ? "wrong" : "right";
}

static void tell_rereads(const struct inquiry *inquiry, text_list *evidence)
{
	const struct rereads *later = &inquiry->after_eviction;

	if (later->wrong == ANSWER_UNKNOWN)
		return;
	texts_add(evidence,
		  "Read again by %" PRIu64
		  " multiprocessors, it was %s as it lay and %s %s; the copy "
		  "engine read it %s.",
		  later->sms, state_of(inquiry->as_it_lies.wrong), state_of(later->wrong),
		  inquiry->evicted ? "after emptying L2" : "later (there was no room to empty L2)",
		  state_of(later->engine_wrong));
	if (inquiry->after_rewrite.wrong_sms == 1 && inquiry->after_rewrite.sms > 1)
		texts_add(evidence,
			  "Once it was put right, multiprocessor %" PRIu64
			  " alone read it wrong, every time.",
			  inquiry->after_rewrite.wrong_sm);
	if (inquiry->host_buffer_wrong != ANSWER_UNKNOWN)
		texts_add(evidence, "The CPU found the host's buffer %s.",
			  inquiry->host_buffer_wrong == ANSWER_YES ? "itself wrong at that place"
								   : "sound at that place");
}

static void tell_cell(const struct inquiry *inquiry, text_list *evidence)
{
	const struct cell_trial *cell = &inquiry->cell;

	if (cell->dropped_writes > 0)
		texts_add(evidence,
			  "%" PRIu64 " of %" PRIu64 " new writes to the word were lost whole.",
			  cell->dropped_writes, cell->writes);
	else if (cell->stuck_bits)
		texts_add(evidence, "In %" PRIu64 " writes of both values, %s stayed %s.",
			  cell->writes, bits_label(cell->stuck_bits).text,
			  cell->stuck_values == cell->stuck_bits ? "1"
			  : cell->stuck_values == 0		 ? "0"
								 : "the same");
	else if (cell->writes > 0)
		texts_add(evidence,
			  "The word took both values in %" PRIu64 " writes, so no bit is stuck.",
			  cell->writes);
	if (cell->decayed_bits)
		texts_add(evidence, "Written again and left alone for %s, it lost %s.",
			  time_label(cell->waited_seconds).text,
			  bits_label(cell->decayed_bits).text);
	else if (!isnan(cell->waited_seconds))
		texts_add(evidence, "Written again and left alone for %s, it kept its value.",
			  time_label(cell->waited_seconds).text);
	if (inquiry->alias != UNKNOWN)
		texts_add(evidence,
			  "A write to offset 0x%" PRIx64 " lands on 0x%" PRIx64
			  " as well; the offsets differ in %s.",
			  inquiry->alias, inquiry->fault.offset,
			  bits_label(inquiry->alias ^ inquiry->fault.offset).text);
}

static void tell_replays(const char *what, const struct replays *replays, text_list *evidence)
{
	if (replays->rounds > 0 && replays->failed == 0)
		texts_add(evidence, "%s found nothing in %" PRIu64 " round%s.", what,
			  replays->rounds, plural(replays->rounds));
	else if (replays->rounds > 0)
		texts_add(evidence,
			  "%s failed in %" PRIu64 " of %" PRIu64 " rounds: %" PRIu64
			  " at the same cell, %" PRIu64
			  " on the same multiprocessor alone, %" PRIu64
			  " with a word that was right when read again.",
			  what, replays->failed, replays->rounds, replays->same_cell,
			  replays->same_sm, replays->fleeting);
}

static void tell_trials(const struct inquiry *inquiry, text_list *evidence)
{
	const struct jit_trial *jit = &inquiry->jit;

	if (inquiry->cache_only.failed > 0)
		texts_add(evidence,
			  "The same bit failed at other offsets in %" PRIu64 " of %" PRIu64
			  " windows that never left L2.",
			  inquiry->cache_only.failed, inquiry->cache_only.rounds);
	tell_replays("The same test with the same data", &inquiry->replays, evidence);
	tell_replays("A March test by kernels alone", &inquiry->kernel_only, evidence);
	if (jit->rounds > 0)
		texts_add(evidence,
			  "On fresh buffers at low load, of %" PRIu64 " alternating rounds %" PRIu64
			  " failed at JIT level %" PRIu64 " and %" PRIu64 " at level %" PRIu64 ".",
			  jit->rounds, jit->failed, jit->level, jit->other_failed,
			  jit->other_level);
}

void explain_evidence(const struct inquiry *inquiry, text_list *evidence)
{
	tell_spread(inquiry, evidence);
	tell_rereads(inquiry, evidence);
	tell_cell(inquiry, evidence);
	tell_trials(inquiry, evidence);
}
