/* Reports GPUs that only the old runs (side 0), or only the new runs (another side), have. */
#include <inttypes.h>
#include <stdlib.h>

#include "compare/lost_gpus.h"
#include "compare/sides/sides.h"

enum { MOST_NAMED = 8 };

struct search {
	struct comparison *comparison;
	uint64_t side;
	selection runs; /* of that side */
	struct grouping hosts;
	struct grouping cards;
	bool has_pair;
	uint64_t remarks;
};

/* A driver that would not start says nothing of the GPUs, and is a finding of its own. */
static bool failed_to_list_gpus(const selection *runs)
{
	EACH_SUMMARY(run, *runs)
		if (run->uuid || run->code == CODE_NO_GPU || run->verdict != VERDICT_INCONCLUSIVE)
			return false;
	return true;
}

static bool user_chose_gpus(const selection *runs)
{
	EACH_SUMMARY(run, *runs)
		if (!run->is_narrowed)
			return false;
	return true;
}

/* CODE_NONE where another finding says it all. */
static enum code code_for_absent(const struct search *search, const struct summary *gpu)
{
	const struct group *host = gpu->host ? group_find(&search->hosts, gpu->host) : NULL;
	const selection *runs = host ? &host->members : &search->runs;

	if (failed_to_list_gpus(runs) || (!search->has_pair && search->cards.groups.count > 0))
		return CODE_NONE;
	return user_chose_gpus(runs) ? CODE_UNCLEAR : CODE_MISSING;
}

static void note_lone_gpu(struct search *search, const struct summary *gpu)
{
	const enum code code = gpu->side == 0 ? code_for_absent(search, gpu) : CODE_NONE;
	char *text = text_format("%s (%s) is in %s but not in %s", gpu->uuid, gpu->model,
				 side_label(search->comparison, gpu->side),
				 side_label(search->comparison, gpu->side == 0 ? search->side : 0));

	if (code != CODE_NONE)
		finding_add(search->comparison, gpu, code, "%s", text);
	else if (search->remarks++ < MOST_NAMED)
		texts_add(&search->comparison->remarks, "%s.", text);
	free(text);
}

static void count_pooled_cards(const struct search *search, const struct match *match)
{
	const uint64_t before = count_distinct(&match->old, key_uuid);
	const uint64_t after = count_distinct(&match->new, key_uuid);

	if (after < before)
		finding_add(search->comparison, NULL,
			    user_chose_gpus(&match->new) ? CODE_UNCLEAR : CODE_MISSING,
			    "%s has %" PRIu64 " GPU%s of the model %s fewer than %s",
			    side_label(search->comparison, search->side), before - after,
			    plural(before - after), match->old.items[0]->model,
			    side_label(search->comparison, 0));
}

static void note_loss(struct comparison *comparison, const struct loss *loss)
{
	finding_add(comparison, loss->gpu, CODE_MISSING, "%s is gone in a run of %s",
		    loss->gpu->uuid, loss->later->source);
}

static void search_side(const struct run_set *run_set, const match_list *matches,
			const loss_list *losses, uint64_t side)
{
	struct comparison *comparison = run_set->comparison;
	struct search search = {
		.comparison = comparison, .side = side, .runs = select_side(run_set, side)};

	search.hosts = group_by(&search.runs, key_host);
	search.cards = group_by(&search.runs, key_uuid);
	LIST_EACH(const struct match, match, *matches)
		search.has_pair |= match->side == side && match->old.items && match->new.items;
	LIST_EACH(const struct match, match, *matches) {
		if (match->side == side && match->old.items && match->new.items)
			count_pooled_cards(&search, match);
		else if (match->side == side)
			note_lone_gpu(&search,
				      (match->old.items ? match->old.items : match->new.items)[0]);
	}
	if (search.remarks > MOST_NAMED)
		texts_add(&comparison->remarks, "%" PRIu64 " more GPUs have no counterpart.",
			  search.remarks - MOST_NAMED);
	LIST_EACH(const struct loss, loss, *losses)
		if (loss->later->side == side && group_find(&search.cards, loss->gpu->uuid))
			note_loss(comparison, loss);
	if (!search.has_pair && search.cards.groups.count > 0)
		finding_add(comparison, NULL, CODE_NOT_COMPARABLE,
			    "%s and %s have no GPU and no model in common",
			    side_label(comparison, 0), side_label(comparison, side));
	grouping_free(&search.hosts);
	grouping_free(&search.cards);
	free(search.runs.items);
}

void find_absent_gpus(const struct run_set *run_set, const match_list *matches)
{
	struct comparison *comparison = run_set->comparison;
	const selection all = select_side(run_set, ANY_SIDE);
	const loss_list losses = find_lost_gpus(&all);

	for (uint64_t side = 1; side < comparison->sides.count; side++)
		search_side(run_set, matches, &losses, side);
	/* Every run of drivers counts, those of the first driver too. */
	LIST_EACH(const struct loss, loss, losses)
		if (loss->later->side == 0 && comparison->kind == COMPARISON_DRIVERS)
			note_loss(comparison, loss);
	free(losses.items);
	free(all.items);
}
