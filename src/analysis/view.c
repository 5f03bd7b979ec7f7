#include "analysis/view.h"

#include <stdlib.h>

#include "base/number.h"

view view_of_side(const struct digest *digest, uint64_t side)
{
	view list = {0};

	LIST_EACH(const struct sighting, sighting, digest->sightings)
		if (side == ANY_SIDE || sighting->side == side)
			*LIST_ADD(list) = *sighting;
	return list;
}

void view_extend(view *list, const view *more)
{
	LIST_EACH(const struct sighting, sighting, *more)
		*LIST_ADD(*list) = *sighting;
}

const char *key_uuid(const struct sighting *sighting)
{
	return sighting->uuid;
}

const char *key_model(const struct sighting *sighting)
{
	return sighting->model;
}

const char *key_host(const struct sighting *sighting)
{
	return sighting->host;
}

const char *key_command(const struct sighting *sighting)
{
	return sighting->command;
}

/* Being busy once says nothing against a GPU that was tested another time. */
static int badness(const struct sighting *sighting)
{
	return sighting->code == CODE_BUSY ? 0 : (int)sighting->verdict;
}

const struct sighting *view_worst(const view *list)
{
	const struct sighting *worst = NULL;

	LIST_EACH(const struct sighting, sighting, *list)
		if (!worst || badness(sighting) > badness(worst))
			worst = sighting;
	return worst;
}

struct grouping group_by(const view *list, sighting_key *key)
{
	struct grouping grouping = {0};

	LIST_EACH(const struct sighting, sighting, *list) {
		if (!key(sighting))
			continue;

		const uint64_t number = name_index_add(&grouping.index, key(sighting));

		while (number >= grouping.groups.count)
			LIST_ADD(grouping.groups)->key = key(sighting);
		*LIST_ADD(grouping.groups.items[number].members) = *sighting;
	}
	return grouping;
}

const struct group *group_find(const struct grouping *grouping, const char *key)
{
	const uint64_t number = name_index_find(&grouping->index, key);

	return number < grouping->groups.count ? &grouping->groups.items[number] : NULL;
}

void grouping_free(struct grouping *grouping)
{
	LIST_EACH(struct group, group, grouping->groups)
		free(group->members.items);
	free(grouping->groups.items);
	name_index_free(&grouping->index);
}

uint64_t count_distinct(const view *list, sighting_key *key)
{
	struct grouping grouping = group_by(list, key);
	const uint64_t count = grouping.groups.count;

	grouping_free(&grouping);
	return count;
}
