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
#include "compare/lost_gpus.h"

/* A test of less than this share of memory proves little, and its rates are not comparable. */
#define TINY_SHARE 0.1

struct fleet {
	struct comparison *comparison;
	const limit_list *limits;
	double best_coverage;
	loss_list losses;
	struct name_index lost; /* their UUIDs, numbered like the losses */
};

static int by_place(const void *left, const void *right)
{
	const struct summary *a = card_latest(left);
	const struct summary *b = card_latest(right);
	const int order = strverscmp(text_or(a->host, ""), text_or(b->host, ""));

	if (order != 0 || a->index == b->index)
		return order ? order : strcmp(a->uuid, b->uuid);
	return a->index < b->index ? -1 : 1;
}

static fleet_cards cards_of(const struct fleet *fleet, const selection *runs)
{
	struct grouping uuids = group_by(runs, key_uuid);
	fleet_cards cards = {0};

	LIST_EACH(const struct group, group, uuids.groups) {
		struct fleet_card *card = LIST_ADD(cards);

		selection_extend(&card->runs, &group->members);
		selection_sort_by_time(&card->runs);
		card->full_share = fleet->best_coverage / 2;
		card->least_share = fmin(TINY_SHARE, card->full_share);
		EACH_SUMMARY(run, card->runs)
			card->coverage = fmax(card->coverage, summary_coverage(run));
	}
	grouping_free(&uuids);
	if (cards.items)
		qsort(cards.items, cards.count, sizeof(*cards.items), by_place);
	LIST_EACH(struct fleet_card, card, cards)
		card->row = fleet->comparison->cards.count + (uint64_t)(card - cards.items);
	return cards;
}

static void note_own_verdicts(const struct fleet *fleet, struct fleet_card *card)
{
	const uint64_t loss = name_index_find(&fleet->lost, card_latest(card)->uuid);

	EACH_SUMMARY(run, card->runs)
		LIST_EACH(const struct symptom, symptom, run->symptoms)
			if (!is_excused(&card->runs, symptom->code))
				notes_add(&card->notes, symptom->code, "%s", symptom->reason);
	if (loss < fleet->losses.count)
		notes_join(&card->notes, CODE_MISSING, "it is gone from the host's later record %s",
			   fleet->losses.items[loss].later->source);
}

/* If every card had equally little tested, that was probably intended. */
static void judge_coverage(const struct fleet *fleet, struct fleet_card *card)
{
	const struct summary *worst = worst_summary(&card->runs);
	const double percent = 100 * card->coverage;

	if (worst->verdict >= VERDICT_INCONCLUSIVE)
		return;
	if (card->coverage == 0 && !gives_figures(card, card_latest(card)))
		notes_join(&card->notes, CODE_UNCLEAR,
			   "none of its memory was tested: it ran only %s", worst->command);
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
	if (code_verdict(code) == VERDICT_FAIL ||
	    worst_summary(&card->runs)->verdict == VERDICT_FAIL)
		return CARD_FAILED;
	return code_verdict(code) == VERDICT_INCONCLUSIVE ? CARD_UNTESTED : CARD_PASSED;
}

/* The run that a code came from, so that its finding names the right file. */
static const struct summary *run_with(const struct fleet_card *card, enum code code)
{
	EACH_SUMMARY(run, card->runs)
		LIST_EACH(const struct symptom, symptom, run->symptoms)
			if (symptom->code == code)
				return run;
	return card_latest(card);
}

static void report_card(struct fleet_card *card, struct model_group *model,
			struct comparison *comparison)
{
	struct fleet_gpu *row = schema_init(&fleet_gpu_schema, LIST_ADD(comparison->cards));
	uint64_t *const counts[] = {[CARD_PASSED] = &model->passed,
				    [CARD_FAILED] = &model->failed,
				    [CARD_SLOW] = &model->slow,
				    [CARD_UNTESTED] = &model->untested};

	if (card->notes.items)
		qsort(card->notes.items, card->notes.count, sizeof(struct note), by_code);
	describe_card(card, row);
	row->state = state_of(card);
	++*counts[row->state];
	LIST_EACH(const struct note, note, card->notes) {
		finding_add(comparison, run_with(card, note->code), note->code, "%s", note->reason);
		texts_add(&row->codes, "%s", code_names[note->code]);
	}
}

static void compare_model(const struct fleet *fleet, const struct group *group)
{
	struct comparison *comparison = fleet->comparison;
	struct model_group *model = schema_init(&model_group_schema, LIST_ADD(comparison->models));
	fleet_cards cards = cards_of(fleet, &group->members);

	model->model = text_copy(group->key);
	model->hosts = count_distinct(&group->members, key_host);
	model->gpus = cards.count;
	LIST_EACH(struct fleet_card, card, cards) {
		note_own_verdicts(fleet, card);
		judge_coverage(fleet, card);
		judge_fleet_limits(card, fleet->limits);
	}
	judge_fleet_rates(&cards, comparison->threshold_percent, model);
	judge_fleet_readings(&cards, model);
	judge_fleet_hardware_and_tests(&cards);
	judge_fleet_drift(&cards);
	LIST_EACH(struct fleet_card, card, cards) {
		report_card(card, model, comparison);
		notes_free(&card->notes);
		free(card->runs.items);
	}
	free(cards.items);
}

void compare_fleet(const selection *all, const limit_list *limits, struct comparison *comparison)
{
	struct grouping models = group_by(all, key_model);
	struct fleet fleet = {.comparison = comparison, .limits = limits};
	const loss_list losses = find_lost_gpus(all);

	LIST_EACH(const struct loss, loss, losses)
		if (name_index_is_first(&fleet.lost, loss->gpu->uuid))
			*LIST_ADD(fleet.losses) = *loss;
	EACH_SUMMARY(run, *all) {
		fleet.best_coverage = fmax(fleet.best_coverage, summary_coverage(run));
		if (!run->uuid && run->code != CODE_NONE)
			finding_add(comparison, run, run->code, "%s", run->reason);
	}
	LIST_EACH(const struct group, group, models.groups)
		compare_model(&fleet, group);

	const uint64_t unranked = comparison_unranked_models(comparison);

	if (unranked > 0)
		texts_add(&comparison->remarks,
			  "Speed was not judged for %" PRIu64
			  " model%s: that needs rates from %d cards.",
			  unranked, plural(unranked), FEWEST_SAMPLES);
	LIST_EACH(const struct limit, limit, *limits)
		texts_add(&comparison->remarks, "Every GPU was held to %s.", limit->text);
	grouping_free(&models);
	name_index_free(&fleet.lost);
	free(fleet.losses.items);
	free(losses.items);
}
