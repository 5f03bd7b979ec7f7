/*
 * Takes over what a card's own runs found, as far as it still holds. A later test clears a finding
 * if it would have shown it again. Nothing clears wrong data or a failed repair.
 */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "compare/fleet/fleet.h"

/* The runs of one card that had one code, all of which later tests have cleared. */
struct recurrence {
	uint64_t times; /* runs that follow one another count once */
	const struct summary *latest;
	uint64_t earliest; /* its place among the card's runs */
};

bool is_finished_test(const struct summary *run)
{
	return run->is_complete && run->verdict != VERDICT_INCONCLUSIVE;
}

static bool tests_anew(const struct summary *later, const struct summary *run)
{
	return is_surely_later(later, run) &&
	       summary_coverage(later) >= summary_coverage(run) / 2 &&
	       (summary_coverage(later) > 0 || text_equal(later->command, run->command));
}

static bool keeps_reading(const struct summary *later, const struct summary *run,
			  enum condition condition)
{
	return isnan(run->conditions[condition]) || !isnan(later->conditions[condition]);
}

static bool reads_as_much(const struct summary *later, const struct summary *run)
{
	return keeps_reading(later, run, CONDITION_TEMPERATURE) &&
	       keeps_reading(later, run, CONDITION_REMAPPED_ROWS);
}

/* Runs of one command list their work in one order, which saves the search. */
static bool repeats_test(const struct summary *later, uint64_t at, const char *name)
{
	return (at < later->tests.count && text_equal(later->tests.items[at], name)) ||
	       summary_has_test(later, name) || summary_skip_reason(later, name);
}

static bool repeats_rate(const struct summary *later, uint64_t at, const char *name)
{
	return (at < later->rates.count && text_equal(later->rates.items[at].name, name)) ||
	       summary_rate(later, name) || summary_skip_reason(later, name);
}

/* Any command can repeat the tests of a check, but a check is no stress. */
static bool does_the_same_work(const struct summary *later, const struct summary *run)
{
	bool is_same =
		text_equal(later->command, run->command) || text_equal(run->command, "check");

	for (uint64_t at = 0; is_same && at < run->tests.count; at++)
		is_same = repeats_test(later, at, run->tests.items[at]);
	for (uint64_t at = 0; is_same && at < run->rates.count; at++)
		is_same = repeats_rate(later, at, run->rates.items[at].name);
	return is_same;
}

static bool repeats(const struct summary *later, const struct summary *run)
{
	return tests_anew(later, run) && reads_as_much(later, run) &&
	       does_the_same_work(later, run);
}

static bool any_repeats(const selection *later_tests, const struct summary *run)
{
	EACH_SUMMARY(later, *later_tests)
		if (repeats(later, run))
			return true;
	return false;
}

bool add_if_not_repeated(selection *later_tests, const struct summary *run)
{
	const bool stands = !any_repeats(later_tests, run);

	if (stands && is_finished_test(run))
		*LIST_ADD(*later_tests) = run;
	return stands;
}

static bool has_better_link(const struct summary *later, const struct summary *run)
{
	static const enum condition parts[] = {CONDITION_LINK_WIDTH, CONDITION_LINK_GENERATION,
					       CONDITION_NVLINKS_UP};

	for (size_t i = 0; i < ARRAY_LENGTH(parts); i++)
		if (later->conditions[parts[i]] > run->conditions[parts[i]])
			return true;
	return false;
}

static enum action action_of(const struct symptom *symptom)
{
	return symptom->action ? symptom->action : usual_action(symptom->code);
}

static bool is_about_the_run(enum code code)
{
	return code_verdict(code) == VERDICT_INCONCLUSIVE || code == CODE_PARTIAL ||
	       code == CODE_SHARED || code == CODE_UNWATCHED || code == CODE_IMPLAUSIBLE_RATE;
}

/* The later test lacks the symptom, or else a still later one has cleared that too. */
static bool clears(const struct summary *later, const struct summary *run,
		   const struct symptom *symptom)
{
	if (symptom->code == CODE_WRONG_DATA)
		return symptom->origin == ORIGIN_SOFTWARE && repeats(later, run) &&
		       !text_equal(later->driver, run->driver);
	if (!tests_anew(later, run) || !reads_as_much(later, run))
		return false;
	return symptom->is_state || is_about_the_run(symptom->code) ||
	       (action_of(symptom) == ACTION_RESEAT && has_better_link(later, run)) ||
	       does_the_same_work(later, run);
}

static bool is_cleared(const selection *later_tests, const struct summary *run,
		       const struct symptom *symptom)
{
	EACH_SUMMARY(later, *later_tests)
		if (clears(later, run, symptom))
			return true;
	return false;
}

static bool passed_at_lower_clock(const struct fleet_card *card, const struct summary *run)
{
	EACH_SUMMARY(other, card->runs)
		if (other->verdict <= VERDICT_WARN && summary_coverage(other) > 0 &&
		    other->conditions[CONDITION_MEMORY_OFFSET] <
			    run->conditions[CONDITION_MEMORY_OFFSET])
			return true;
	return false;
}

static enum action action_for_card(const struct fleet_card *card, const struct summary *run,
				   const struct symptom *symptom)
{
	return symptom->is_overclock && passed_at_lower_clock(card, run) ? ACTION_RECONFIGURE
									 : action_of(symptom);
}

bool stays_with_host(const struct fleet_card *card, const struct summary *run,
		     const struct symptom *symptom)
{
	return symptom->is_of_host && run->host &&
	       (card->presence == CARD_IS_REPLACED ||
		!text_equal(run->host, card_latest(card)->host));
}

bool has_lasting_fault(const struct fleet_card *card)
{
	EACH_SUMMARY(run, card->runs)
		LIST_EACH(const struct symptom, symptom, run->symptoms)
			if (symptom->code == CODE_WRONG_DATA || symptom->action == ACTION_RETURN)
				return true;
	return false;
}

static void add_symptom(struct fleet_card *card, const struct summary *run,
			const struct symptom *symptom, enum action action, const char *ending)
{
	card->has_failed |= symptom->verdict == VERDICT_FAIL;
	if (notes_find(&card->notes, symptom->code))
		return;
	notes_add(&card->notes, symptom->code, "%s%s", symptom->reason, ending);
	*LIST_ADD(card->advice) = (struct advice){symptom->code, action, run};
}

/* A card that has come through a lighter test since needs the first one again, and no repair. */
static void add_open_symptom(struct fleet_card *card, const selection *later_tests,
			     const struct summary *run, const struct symptom *symptom)
{
	const enum action action = action_for_card(card, run, symptom);
	const bool was_tested_since =
		later_tests->items && is_surely_later(later_tests->items[0], run);

	if (run->is_misdated)
		add_symptom(card, run, symptom, action,
			    "; that record's date is wrong, so it counts until it is removed");
	else if (was_tested_since && symptom->code == CODE_WRONG_DATA &&
		 symptom->origin != ORIGIN_SOFTWARE)
		add_symptom(card, run, symptom, action,
			    "; wrong data counts until that record is removed");
	else if (was_tested_since && (action == ACTION_RESET || action == ACTION_RESEAT))
		add_symptom(card, run, symptom, ACTION_RETEST,
			    "; no later run has repeated that test");
	else
		add_symptom(card, run, symptom, action, "");
}

static void count_recurrence(struct recurrence *recurrence, const selection *runs, uint64_t at)
{
	if (!recurrence->latest)
		*recurrence = (struct recurrence){1, runs->items[at], at};
	if (recurrence->earliest > at + 1 &&
	    !text_equal(runs->items[recurrence->earliest]->source, runs->items[at]->source))
		recurrence->times++;
	recurrence->earliest = at;
}

/* A failure that has gone twice may well come back. */
static void note_cleared(struct fleet_card *card, enum code code,
			 const struct recurrence *recurrence)
{
	if (!recurrence->latest || notes_find(&card->notes, code) || is_about_the_run(code))
		return;
	texts_add(&card->cleared, "%s", code_names[code]);
	if (recurrence->times > 1 && code_verdict(code) == VERDICT_FAIL)
		notes_join(&card->notes, CODE_TREND,
			   "it has failed as %s and recovered %" PRIu64 " times, last on %s",
			   code_names[code], recurrence->times,
			   date_label(recurrence->latest->started).text);
}

void note_own_findings(struct fleet_card *card)
{
	const selection *runs = &card->runs;
	const bool excuses_busy = is_excused(runs, CODE_BUSY);
	struct recurrence cleared[CODE_COUNT] = {0};
	selection later_tests = {0};

	EACH_SUMMARY(run, *runs)
		LIST_EACH(const struct symptom, symptom, run->symptoms)
			if (action_for_card(card, run, symptom) == ACTION_RETURN)
				add_symptom(card, run, symptom, ACTION_RETURN, "");
	for (uint64_t at = runs->count; at-- > 0;) {
		const struct summary *run = runs->items[at];

		LIST_EACH(const struct symptom, symptom, run->symptoms) {
			if ((symptom->code == CODE_BUSY && excuses_busy) ||
			    stays_with_host(card, run, symptom))
				continue;
			if (is_cleared(&later_tests, run, symptom))
				count_recurrence(&cleared[symptom->code], runs, at);
			else
				add_open_symptom(card, &later_tests, run, symptom);
		}
		if (add_if_not_repeated(&later_tests, run))
			*LIST_ADD(card->unrepeated) = run;
	}
	for (enum code code = CODE_NONE + 1; code < CODE_COUNT; code++)
		note_cleared(card, code, &cleared[code]);
	free(later_tests.items);
}
