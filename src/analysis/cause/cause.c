/*
 * Chooses the next experiment on a wrong word, and names the cause once they decide it. An
 * investigation holds one word's experiments. A cause's lookalikes are the causes that could give
 * the same evidence. Sets of causes and of experiments are bit masks.
 */
#include "analysis/cause/cause.h"

#include "analysis/cause/rules.h"

/* These limits keep a long run's investigations to minutes, and its record small. */
enum { FREE_INVESTIGATIONS = 2, RARE_INVESTIGATIONS = 12, MOST_INVESTIGATIONS = 16, WORSENING = 4 };

const struct cause_row *cause_row(enum cause cause)
{
	for (const struct cause_row *row = cause_table; row < cause_table + CAUSE_COUNT; row++)
		if (row->cause == cause)
			return row;
	return &cause_table[CAUSE_COUNT - 1];
}

static uint32_t experiments_of(uint32_t causes)
{
	uint32_t experiments = 0;

	for (const struct cause_row *row = cause_table; row->is_shown; row++)
		if (causes & SET_OF(row->cause))
			experiments |= row->experiments;
	return experiments;
}

static uint32_t causes_shown(const struct investigation *observed)
{
	uint32_t shown = 0;

	for (const struct cause_row *row = cause_table; row->is_shown; row++)
		if (row->is_shown(observed))
			shown |= SET_OF(row->cause);
	return shown;
}

/* The first cause that is shown while none of its lookalikes is. */
static const struct cause_row *leading_cause(const struct investigation *observed)
{
	const uint32_t shown = causes_shown(observed);

	for (const struct cause_row *row = cause_table; row->is_shown; row++)
		if (shown & SET_OF(row->cause) && !(shown & row->lookalikes))
			return row;
	return NULL;
}

/* The output of a product has been through all of these, so its wrong bits say nothing of them. */
#define PARTS_OF_A_PRODUCT \
	(SET_OF(CAUSE_SHARED_MEMORY) | SET_OF(CAUSE_CACHE) | SET_OF(CAUSE_STORED_BIT) | \
	 SET_OF(CAUSE_ADDRESS_LINE) | SET_OF(CAUSE_DATA_LINE) | SET_OF(CAUSE_ARITHMETIC) | \
	 SET_OF(CAUSE_REGISTER_FILE) | SET_OF(CAUSE_DATAPATH))

static uint32_t not_ruled_out(const struct investigation *observed)
{
	uint32_t open = observed->fault.space == SPACE_PRODUCT ? PARTS_OF_A_PRODUCT : 0;

	for (const struct cause_row *row = cause_table; row->is_shown; row++)
		if (!row->is_ruled_out(observed))
			open |= SET_OF(row->cause);
	return open;
}

enum experiment experiment_next(const struct investigation *observed, uint32_t tried)
{
	const struct cause_row *leader = leading_cause(observed);
	/* The suspect word may mislead, so a recurring fault is tested for every cause. */
	const uint32_t candidates = has_recurred(observed) ? UINT32_MAX : not_ruled_out(observed);
	const uint32_t wanted = SET_OF(EXPERIMENT_REPLAY) | SET_OF(EXPERIMENT_SURVEY) |
				experiments_of(leader ? leader->lookalikes : candidates);

	return wanted & ~tried ? (enum experiment)__builtin_ctz(wanted & ~tried) : EXPERIMENT_COUNT;
}

enum cause investigation_cause(const struct investigation *observed)
{
	const struct cause_row *leader = leading_cause(observed);

	return leader && !(experiments_of(leader->lookalikes) & ~observed->experiments)
		       ? leader->cause
		       : CAUSE_UNKNOWN;
}

bool cause_is_firm(enum cause cause)
{
	return cause != CAUSE_UNKNOWN && cause != CAUSE_TRANSIENT;
}

enum cause cause_of(const investigation_list *investigations, bool injected)
{
	uint64_t transient = 0;

	LIST_EACH(const struct investigation, observed, *investigations) {
		const enum cause cause = investigation_cause(observed);

		if (cause_is_firm(cause))
			return cause;
		transient += cause == CAUSE_TRANSIENT;
	}
	/* A second investigation means that the fault came back. */
	return transient == investigations->count && (transient == 1 || (injected && transient > 0))
		       ? CAUSE_TRANSIENT
		       : CAUSE_UNKNOWN;
}

uint32_t causes_open(const investigation_list *investigations)
{
	uint32_t open =
		investigations->count == 0 ? (SET_OF(CAUSE_COUNT) - 1) & ~SET_OF(CAUSE_UNKNOWN) : 0;

	LIST_EACH(const struct investigation, observed, *investigations)
		open |= not_ruled_out(observed) | causes_shown(observed);
	return investigations->count > 1 ? open & ~SET_OF(CAUSE_TRANSIENT) : open;
}

bool investigation_is_due(const investigation_list *investigations, uint64_t bad_words)
{
	if (investigations->count >= MOST_INVESTIGATIONS ||
	    cause_is_firm(cause_of(investigations, false)))
		return false;
	if (investigations->count < FREE_INVESTIGATIONS)
		return true;

	const struct investigation *last = &investigations->items[investigations->count - 1];

	/* Evidence of a rare fault adds up, and a fault that heat causes gets worse. */
	return (investigations->count < RARE_INVESTIGATIONS &&
		last->replays.failed < last->replays.rounds) ||
	       bad_words / WORSENING >= last->words_before + last->bad_words + last->later_words;
}
