#include "compare/lost_gpus.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"

/* The GPUs that one run showed. */
struct roll {
	const struct summary *run;
	selection gpus;
	bool found_none; /* as against a run that never got as far as looking */
};
typedef LIST_OF(struct roll) roll_list;

/* Of two runs in one second the fuller comes first, since GPUs vanish and never appear. */
static int in_order(const void *left, const void *right)
{
	const struct roll *a = left;
	const struct roll *b = right;

	if (a->run->side != b->run->side)
		return a->run->side < b->run->side ? -1 : 1;
	if (!text_equal(a->run->started, b->run->started))
		return strcmp(a->run->started, b->run->started);
	if (a->gpus.count != b->gpus.count)
		return a->gpus.count > b->gpus.count ? -1 : 1;
	return (a->run > b->run) - (a->run < b->run);
}

static roll_list rolls_of(const selection *host)
{
	roll_list rolls = {0};
	struct roll *roll = NULL;

	EACH_SUMMARY(summary, *host) {
		if (!roll || roll->run->run != summary->run)
			(roll = LIST_ADD(rolls))->run = summary;
		if (summary->uuid)
			*LIST_ADD(roll->gpus) = summary;
		roll->found_none |= summary->code == CODE_NO_GPU;
	}
	if (rolls.items)
		qsort(rolls.items, rolls.count, sizeof(*rolls.items), in_order);
	return rolls;
}

/* For each GPU, the earlier run in which it had the most company. */
struct history {
	struct name_index uuids;
	LIST_OF(const struct roll *) fullest;
	const struct roll *fullest_of_all;
};

static const struct roll *fuller(const struct roll *roll, const struct roll *other)
{
	return !roll || (other && other->gpus.count >= roll->gpus.count) ? other : roll;
}

/* Machines may share a name, so only a run with one of the same GPUs is surely of this one. */
static const struct roll *remember(struct history *history, const struct roll *roll)
{
	const struct roll *before = roll->gpus.count == 0 ? history->fullest_of_all : NULL;

	EACH_SUMMARY(gpu, roll->gpus) {
		const uint64_t number = name_index_add(&history->uuids, gpu->uuid);

		while (number >= history->fullest.count)
			(void)LIST_ADD(history->fullest);
		before = fuller(before, history->fullest.items[number]);
		history->fullest.items[number] = fuller(history->fullest.items[number], roll);
	}
	history->fullest_of_all = fuller(history->fullest_of_all, roll);
	return before;
}

static void add_losses(const struct roll *before, const struct roll *roll,
		       struct name_index *printed, loss_list *losses)
{
	struct grouping present = group_by(&roll->gpus, key_uuid);

	EACH_SUMMARY(gpu, before->gpus) {
		char *key = text_format("%" PRIu64 " %s", roll->run->side, gpu->uuid);

		if (!group_find(&present, gpu->uuid) && name_index_is_first(printed, key))
			*LIST_ADD(*losses) = (struct loss){gpu, roll->run};
		free(key);
	}
	grouping_free(&present);
}

static void search_host(const selection *host, loss_list *losses)
{
	const roll_list rolls = rolls_of(host);
	struct history history = {0};
	struct name_index printed = {0};

	LIST_EACH(const struct roll, roll, rolls) {
		const struct roll *before = remember(&history, roll);

		if (before && before->gpus.count > roll->gpus.count && !roll->run->is_narrowed &&
		    (roll->gpus.count > 0 || roll->found_none))
			add_losses(before, roll, &printed, losses);
	}
	LIST_EACH(const struct roll, roll, rolls)
		free(roll->gpus.items);
	free(rolls.items);
	free(history.fullest.items);
	name_index_free(&history.uuids);
	name_index_free(&printed);
}

loss_list find_lost_gpus(const selection *all)
{
	struct grouping hosts = group_by(all, key_host);
	loss_list losses = {0};

	LIST_EACH(const struct group, host, hosts.groups)
		search_host(&host->members, &losses);
	grouping_free(&hosts);
	return losses;
}
