/* Experiments on the suspect word. Writes go by the copy engine, which no compiler can spoil. */
#include "kernel/word.h"

#include <math.h>

#include "analysis/cause.h"
#include "base/clock.h"
#include "workload/account.h"
#include "workload/diagnose/diagnose.h"
#include "workload/diagnose/evict.h"

enum { MOST_INQUIRIES = 8, REWRITE_ROUNDS = 4, WAITING_ROUNDS = 2, DOWNLOAD_ROUNDS = 4 };

struct suspect {
	struct session *session;
	const struct sighting *sighting;
	struct inquiry *inquiry;
	struct evictor evictor;
	uint64_t offset;
	uint64_t expected;
};

static enum answer answer_of(bool yes)
{
	return yes ? ANSWER_YES : ANSWER_NO;
}

static bool read_word(const struct suspect *suspect, uint64_t offset, uint64_t *word)
{
	return word_read(&suspect->session->loader, &suspect->session->arena, offset, word);
}

static bool write_word(const struct suspect *suspect, uint64_t offset, uint64_t word)
{
	return word_write(&suspect->session->loader, &suspect->session->arena, offset, word);
}

static bool evict_suspect(const struct suspect *suspect)
{
	return evict(&suspect->evictor, suspect->offset, suspect->offset);
}

static bool reread(const struct suspect *suspect, struct rereads *rereads)
{
	struct session *session = suspect->session;
	struct peeks peeks;
	uint64_t by_engine;

	if (!word_peek(&session->loader, &session->arena, suspect->offset, suspect->expected,
		       &peeks) ||
	    !read_word(suspect, suspect->offset, &by_engine))
		return false;
	for (uint64_t sm = 0; sm < SM_SLOTS; sm++) {
		rereads->sms += peeks.reads[sm] > 0;
		if (peeks.reads[sm] >= 2 && peeks.wrong_reads[sm] == peeks.reads[sm]) {
			rereads->wrong_sms++;
			rereads->wrong_sm = sm;
		}
	}
	rereads->wrong = answer_of(peeks.majority != suspect->expected);
	rereads->engine_wrong = answer_of(by_engine != suspect->expected);
	return true;
}

static bool write_through(const struct suspect *suspect, uint64_t word, uint64_t *read_back)
{
	return write_word(suspect, suspect->offset, word) && evict_suspect(suspect) &&
	       read_word(suspect, suspect->offset, read_back);
}

/* Ends with the expected value written. */
static bool try_both_values(const struct suspect *suspect, struct cell_trial *cell)
{
	uint64_t always_one = UINT64_MAX;
	uint64_t always_zero = UINT64_MAX;
	uint64_t before;

	if (!read_word(suspect, suspect->offset, &before))
		return false;
	for (; cell->writes / 2 < REWRITE_ROUNDS; cell->writes++) {
		const uint64_t word = cell->writes % 2 ? suspect->expected : ~suspect->expected;
		uint64_t after;

		if (!write_through(suspect, word, &after))
			return false;
		cell->dropped_writes += after == before && count_bits(after ^ word) > WORD_BITS / 2;
		always_one &= after;
		always_zero &= ~after;
		before = after;
	}
	cell->stuck_bits = always_one | always_zero;
	cell->stuck_values = always_one;
	return true;
}

/* A bit has decayed only if it is right at once and wrong later, each time. */
static bool try_waiting(const struct suspect *suspect, struct cell_trial *cell)
{
	const double seconds = fmin(1.5 * suspect->inquiry->age_seconds + 0.05, 120);
	uint64_t decayed = UINT64_MAX;
	uint64_t at_once;
	uint64_t later;

	for (int round = 0; decayed && round < WAITING_ROUNDS; round++) {
		if (!write_through(suspect, suspect->expected, &at_once) ||
		    !evict_suspect(suspect) || !session_idle(suspect->session, seconds) ||
		    !read_word(suspect, suspect->offset, &later))
			return false;
		decayed &= (later ^ suspect->expected) & ~(at_once ^ suspect->expected);
	}
	cell->waited_seconds = seconds;
	cell->decayed_bits = decayed;
	return true;
}

/* Whether a write to `other` shows at the suspect. Puts back what `other` held. */
static bool try_alias(const struct suspect *suspect, uint64_t other)
{
	const uint64_t marker = scramble(other ^ suspect->expected);
	uint64_t saved;
	uint64_t seen;

	if (other >= suspect->session->arena.bytes || other == suspect->offset ||
	    suspect->inquiry->alias != UNKNOWN)
		return true;
	if (!read_word(suspect, other, &saved) || !write_word(suspect, other, marker) ||
	    !evict(&suspect->evictor, suspect->offset, other) ||
	    !read_word(suspect, suspect->offset, &seen))
		return false;
	if (seen == marker)
		suspect->inquiry->alias = other;
	return write_word(suspect, other, saved);
}

static bool look_for_alias(const struct suspect *suspect)
{
	if (!try_alias(suspect, suspect->inquiry->meant_for))
		return false;
	for (uint64_t line = WORD_BYTES; line < suspect->session->arena.bytes; line *= 2)
		if (!try_alias(suspect, suspect->offset ^ line))
			return false;
	return true;
}

/* The link has a checksum, so a transfer that goes wrong is more often the host's RAM. */
static bool examine_host_buffer(const struct suspect *suspect)
{
	const struct region *region = &suspect->sighting->region;
	struct session *session = suspect->session;

	if (!region->host)
		return true;

	uint64_t *place = region->host->words + (suspect->offset - region->offset) / WORD_BYTES;
	const uint64_t flipped = suspect->inquiry->fault.actual ^ suspect->expected;
	bool wrong = (*place ^ suspect->expected) == flipped;

	/* After a download, blame the place only if a word that is right elsewhere keeps failing.
	 */
	if (region->moved_by == MOVER_DOWNLOAD) {
		wrong = suspect->inquiry->as_it_lies.engine_wrong == ANSWER_NO;
		for (int round = 0; wrong && round < DOWNLOAD_ROUNDS; round++) {
			*place = ~suspect->expected;
			if (!arena_download(&session->arena, place, suspect->offset, WORD_BYTES) ||
			    !gpu_wait(&session->gpu))
				return false;
			wrong = (*place ^ suspect->expected) == flipped;
		}
	}
	suspect->inquiry->host_buffer_wrong = answer_of(wrong);
	return true;
}

static bool experiment(const struct suspect *suspect)
{
	struct inquiry *inquiry = suspect->inquiry;

	inquiry->evicted = suspect->evictor.works;
	if (!reread(suspect, &inquiry->as_it_lies) || !examine_host_buffer(suspect) ||
	    !evict_suspect(suspect) || !reread(suspect, &inquiry->after_eviction) ||
	    !try_both_values(suspect, &inquiry->cell) ||
	    !reread(suspect, &inquiry->after_rewrite) || !look_for_alias(suspect))
		return false;
	return !inquiry_is_stored(inquiry) || inquiry->cell.stuck_bits ||
	       inquiry->alias != UNKNOWN || try_waiting(suspect, &inquiry->cell);
}

/* Patterns can be inverted, so a wrong word may say which offset it was written for. */
static uint64_t meant_for(const struct sighting *sighting, uint64_t memory_bytes)
{
	const struct finding *found = &sighting->outcome.found[0];
	const struct pattern *const writers[] = {&sighting->region.holds, &sighting->leaves,
						 &sighting->region.held};
	uint64_t index;

	for (size_t i = 0; i < ARRAY_LENGTH(writers); i++)
		if (pattern_locate(writers[i], found->actual, &index) &&
		    index < memory_bytes / WORD_BYTES && index * WORD_BYTES != found->offset)
			return index * WORD_BYTES;
	return UNKNOWN;
}

static void describe_sighting(const struct pass *pass, struct inquiry *inquiry)
{
	const struct sighting *sighting = &pass->sighting;
	const struct outcome *outcome = &sighting->outcome;
	const struct finding *found = &outcome->found[0];

	inquiry->fault = fault_from(pass, sighting->space, found);
	inquiry->moved_by = sighting->region.moved_by;
	inquiry->bad_words = outcome->bad_words;
	inquiry->bits = outcome_bits(outcome);
	inquiry->sms = outcome_sms(outcome);
	inquiry->lowest_offset = inquiry->highest_offset = found->offset;
	for (uint64_t i = 0; i < outcome->found_count; i++) {
		inquiry->lowest_offset = smaller(inquiry->lowest_offset, found[i].offset);
		inquiry->highest_offset = larger(inquiry->highest_offset, found[i].offset);
	}
	if (sighting->space != SPACE_DEVICE)
		return;
	inquiry->age_seconds = clock_now() - sighting->region.written_at;
	inquiry->is_old_value =
		found->actual == pattern_word(&sighting->region.held, found->offset / WORD_BYTES);
	inquiry->meant_for = meant_for(sighting, pass->session->arena.bytes);
}

void diagnose_word(struct pass *pass)
{
	struct session *session = pass->session;
	inquiry_list *inquiries = &session->record->inquiries;
	const struct finding *found = &pass->sighting.outcome.found[0];

	if (inquiries->count >= MOST_INQUIRIES ||
	    cause_is_firm(cause_of(inquiries, session->job->injections.count > 0)))
		return;
	pass->inquiry = inquiries->count;

	struct suspect suspect = {
		.session = session,
		.sighting = &pass->sighting,
		.inquiry = schema_init(&inquiry_schema, LIST_ADD(*inquiries)),
		.offset = found->offset,
		.expected = pattern_word(&pass->sighting.region.holds, found->offset / WORD_BYTES),
	};

	session->progress.diagnosing = true;
	describe_sighting(pass, suspect.inquiry);
	/* An error ends the job, and what was seen until then stays in the inquiry. */
	if (pass->sighting.space == SPACE_DEVICE && found->offset < session->arena.bytes &&
	    evictor_open(&suspect.evictor, session))
		(void)experiment(&suspect);
	(void)evictor_close(&suspect.evictor);
	session_report(session);
}
