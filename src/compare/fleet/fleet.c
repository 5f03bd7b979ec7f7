/*
 * Compares many GPUs, each with its peers: the other cards of its model. A `selection` is a list of
 * summaries, each of one GPU in one run. Coverage is the share of memory that a run tested.
 */
#include "compare/fleet/fleet.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compare/compare.h"

/* A test of less than this share of memory proves little, and its rates are not comparable. */
#define TINY_SHARE 0.1

struct fleet {
	struct comparison *comparison;
	const limit_list *limits;
	double best_coverage;
};

static int by_model_and_place(const void *left, const void *right, void *models)
{
	const uint64_t model = name_index_find(models, ((const struct fleet_card *)left)->model);
	const uint64_t other = name_index_find(models, ((const struct fleet_card *)right)->model);
	const struct summary *a = card_latest(left);
	const struct summary *b = card_latest(right);
	const int order = model == other ? compare_places(a->host, a->index, b->host, b->index)
					 : ORDER_OF(model, other);

	return order ? order : strcmp(a->uuid, b->uuid);
}

/* Drivers have renamed models, so a card's model is the latest that is known. */
static fleet_cards cards_of(const struct fleet *fleet, const selection *all)
{
	struct grouping uuids = group_by(all, key_uuid);
	struct name_index models = {0};
	fleet_cards cards = {0};

	LIST_EACH(const struct group, group, uuids.groups) {
		struct fleet_card *card = LIST_ADD(cards);

		selection_extend(&card->runs, &group->members);
		selection_sort_by_time(&card->runs);
		card->full_share = fleet->best_coverage / 2;
		card->least_share = fmin(TINY_SHARE, card->full_share);
		EACH_SUMMARY(run, card->runs) {
			card->coverage = fmax(card->coverage, summary_coverage(run));
			if (!card->model || !text_equal(run->model, UNKNOWN_MODEL))
				card->model = run->model;
		}
		(void)name_index_add(&models, card->model);
	}
	if (cards.items)
		qsort_r(cards.items, cards.count, sizeof(*cards.items), by_model_and_place,
			&models);
	grouping_free(&uuids);
	name_index_free(&models);
	return cards;
}

static void card_free(struct fleet_card *card)
{
	notes_free(&card->notes);
	texts_free(&card->cleared);
	free(card->advice.items);
	free(card->unrepeated.items);
	free(card->runs.items);
}

static bool has_ever_failed(const struct fleet_card *card)
{
	return worst_summary(&card->runs)->verdict == VERDICT_FAIL;
}

/* A failed card must be listed for a while, however late its host was tested again. */
static bool was_replaced_long_ago(const struct fleet_card *card, double max_age_seconds)
{
	return card->presence == CARD_IS_REPLACED &&
	       (has_ever_failed(card)
			? card->seconds_away
			: seconds_between(card_latest(card), card->host_latest)) > max_age_seconds;
}

/*
 * A card that was sent back must not fail its fleet for ever. It counts again if it turns up. One
 * that MIG has renamed is judged under its new UUID, and keeps the old only for a lasting fault.
 */
static void drop_former_cards(fleet_cards *cards, struct comparison *comparison)
{
	uint64_t kept = 0;
	uint64_t replaced = 0;
	uint64_t failed = 0;

	LIST_EACH(struct fleet_card, card, *cards) {
		const bool is_long_gone = was_replaced_long_ago(card, comparison->max_age_seconds);

		replaced += is_long_gone;
		failed += is_long_gone && has_ever_failed(card);
		if (is_long_gone || (card->presence == CARD_IS_RENAMED && !has_lasting_fault(card)))
			card_free(card);
		else
			cards->items[kept++] = *card;
	}
	if (replaced > 0)
		texts_add(&comparison->remarks,
			  "Left out as replaced longer ago than --max-age: %" PRIu64
			  " card%s, of which %" PRIu64 " had failed.",
			  replaced, plural(replaced), failed);
	comparison->gpus = cards->count = kept;
}

static void judge_presence_and_age(const struct fleet *fleet, struct fleet_card *card)
{
	char *stale = reason_if_stale(fleet->comparison, card_latest_test(card));

	if (card->presence == CARD_IS_GONE)
		notes_join(&card->notes, CODE_MISSING, "it is gone from the host's later record %s",
			   card->host_latest->source);
	if (card->presence == CARD_IS_PRESENT && stale)
		notes_join(&card->notes, CODE_STALE, "%s", stale);
	free(stale);
}

/* If every card had equally little tested, that was probably intended. */
static void judge_coverage(const struct fleet *fleet, struct fleet_card *card)
{
	const double percent = 100 * card->coverage;

	if (card_has_problem(card))
		return;
	if (card->coverage == 0 && !gives_figures(card, card_latest(card)))
		notes_join(&card->notes, CODE_UNCLEAR,
			   "none of its memory was tested: it ran only %s",
			   card_latest(card)->command);
	else if (card->coverage < card->full_share)
		notes_join(&card->notes, card->coverage < TINY_SHARE ? CODE_UNCLEAR : CODE_PARTIAL,
			   "only %.2g%% of its memory was tested, against %.0f%% elsewhere",
			   percent, 100 * fleet->best_coverage);
	else if (card->coverage < TINY_SHARE)
		notes_join(&card->notes, CODE_PARTIAL, "only %.2g%% of its memory was tested",
			   percent);
}

static int by_code(const void *left, const void *right)
{
	return (int)((const struct note *)left)->code - (int)((const struct note *)right)->code;
}

/* The card's notes must be sorted. */
static enum card_state state_of(const struct fleet_card *card)
{
	const enum code code = card->notes.items ? card->notes.items[0].code : CODE_NONE;

	if (code == CODE_SLOW)
		return CARD_SLOW;
	if (code_verdict(code) == VERDICT_FAIL || card->has_failed)
		return CARD_FAILED;
	if (code_verdict(code) == VERDICT_INCONCLUSIVE)
		return CARD_UNTESTED;
	return code == CODE_NONE ? CARD_PASSED : CARD_WARNED;
}

/* The run that a code came from, so that its finding names the right file. */
static const struct summary *run_with(const struct fleet_card *card, enum code code)
{
	LIST_EACH(const struct advice, advice, card->advice)
		if (advice->code == code && advice->run)
			return advice->run;
	return card_latest(card);
}

/* A finding names the place where its card is now. Its reason names any other place and day. */
static void add_finding(struct comparison *comparison, const struct fleet_card *card,
			const struct note *note)
{
	const struct summary *run = run_with(card, note->code);
	const struct summary *last = card_latest(card);
	const bool is_replaced = card->presence == CARD_IS_REPLACED;
	struct comparison_finding *finding =
		finding_add(comparison, run, note->code, "%s", note->reason);

	if (is_replaced || !is_same_slot(run, last))
		text_append(&finding->reason, " (as %s GPU %s on %s%s)",
			    text_or(run->host, "a host's"), count_label(run->index).text,
			    date_label(run->started).text,
			    is_replaced ? "; the card has been replaced since" : "");
	else if (!text_equal(run->source, last->source) && run->started[0])
		text_append(&finding->reason, " (on %s)", date_label(run->started).text);
	text_set(&finding->host, is_replaced ? NULL : last->host);
	finding->index = is_replaced ? UNKNOWN : card->index;
	text_set(&finding->model, card->model);
}

static void report_card(struct fleet_card *card, struct model_group *model,
			struct comparison *comparison)
{
	struct fleet_gpu *row = schema_init(&fleet_gpu_schema, LIST_ADD(comparison->cards));
	uint64_t *const counts[] = {[CARD_PASSED] = &model->passed,
				    [CARD_WARNED] = &model->warned,
				    [CARD_FAILED] = &model->failed,
				    [CARD_SLOW] = &model->slow,
				    [CARD_UNTESTED] = &model->untested};

	LIST_SORT(card->notes, by_code);
	describe_card(card, row);
	row->state = state_of(card);
	++*counts[row->state];
	LIST_EACH(const struct note, note, card->notes) {
		add_finding(comparison, card, note);
		texts_add(&row->codes, "%s", code_names[note->code]);
	}
	if (card->notes.count > 0)
		add_card_action(comparison, card,
				&(finding_list){comparison->findings.items +
							comparison->findings.count -
							card->notes.count,
						card->notes.count});
}

static uint64_t count_hosts(const fleet_cards *cards)
{
	selection latest = {0};

	LIST_EACH(const struct fleet_card, card, *cards)
		*LIST_ADD(latest) = card_latest(card);

	const uint64_t count = count_distinct(&latest, key_host);

	free(latest.items);
	return count;
}

static void compare_model(const struct fleet *fleet, fleet_cards cards)
{
	struct comparison *comparison = fleet->comparison;
	struct model_group *model = schema_init(&model_group_schema, LIST_ADD(comparison->models));
	text_list tests = common_tests(&cards);

	model->model = text_copy(cards.items[0].model);
	model->hosts = count_hosts(&cards);
	model->gpus = cards.count;
	LIST_EACH(struct fleet_card, card, cards) {
		card->row = comparison->cards.count + (uint64_t)(card - cards.items);
		note_own_findings(card);
		judge_coverage(fleet, card);
		judge_presence_and_age(fleet, card);
		judge_fleet_limits(card, fleet->limits);
	}
	judge_fleet_rates(&cards, &tests, comparison->threshold_percent, model);
	judge_fleet_readings(&cards, model);
	judge_fleet_hardware_and_tests(&cards, &tests);
	judge_fleet_drift(&cards);
	judge_fleet_trends(&cards, comparison);
	LIST_EACH(struct fleet_card, card, cards)
		report_card(card, model, comparison);
	texts_free(&tests);
}

static void compare_models(const struct fleet *fleet, const fleet_cards *cards)
{
	uint64_t first = 0;

	for (uint64_t end = 1; end <= cards->count; end++)
		if (end == cards->count ||
		    !text_equal(cards->items[end].model, cards->items[first].model)) {
			compare_model(fleet, (fleet_cards){cards->items + first, end - first});
			first = end;
		}
}

static void add_remarks(const struct fleet *fleet)
{
	struct comparison *comparison = fleet->comparison;
	const uint64_t unranked = comparison_unranked_models(comparison);
	uint64_t cleared = 0;

	LIST_EACH(const struct fleet_gpu, card, comparison->cards)
		cleared += card->cleared.count > 0;
	if (cleared > 0)
		texts_add(&comparison->remarks,
			  "Later tests have cleared earlier findings of %" PRIu64 " card%s.",
			  cleared, plural(cleared));
	if (unranked > 0)
		texts_add(&comparison->remarks,
			  "Speed was not judged for %" PRIu64
			  " model%s: that needs rates from %d cards.",
			  unranked, plural(unranked), FEWEST_SAMPLES);
	LIST_EACH(const struct limit, limit, *fleet->limits)
		texts_add(&comparison->remarks, "Every GPU was checked against %s.", limit->text);
}

void compare_fleet(const selection *all, const limit_list *limits, const text_list *expected_hosts,
		   struct comparison *comparison)
{
	struct fleet fleet = {.comparison = comparison, .limits = limits};
	struct grouping hosts = group_by(all, key_host);

	EACH_SUMMARY(run, *all) {
		fleet.best_coverage = fmax(fleet.best_coverage, summary_coverage(run));
		if (!run->uuid && !run->host && run->code != CODE_NONE)
			finding_add(comparison, run, run->code, "%s", run->reason);
	}

	fleet_cards cards = cards_of(&fleet, all);

	locate_cards(&cards, all, &hosts);
	add_faults_left_in_hosts(&cards, comparison);
	drop_former_cards(&cards, comparison);
	compare_models(&fleet, &cards);
	judge_hosts(&hosts, &cards, expected_hosts, comparison);
	finish_actions(comparison);
	add_remarks(&fleet);
	LIST_EACH(struct fleet_card, card, cards)
		card_free(card);
	free(cards.items);
	grouping_free(&hosts);
}
