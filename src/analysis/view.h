/* Selections of a digest's sightings, and their grouping. */
#ifndef ANALYSIS_VIEW_H
#define ANALYSIS_VIEW_H

#include "analysis/digest.h"

/* Shallow copies: the texts and lists in them stay the digest's. */
typedef LIST_OF(struct sighting) view;

/* For `side`: all of them. */
#define ANY_SIDE UINT64_MAX

/* The caller frees the items of these. */
view view_of_side(const struct digest *digest, uint64_t side);
void view_extend(view *list, const view *more);

typedef const char *sighting_key(const struct sighting *sighting);
sighting_key key_uuid, key_model, key_host, key_command;

/* The one with the worst verdict, or NULL for none. */
const struct sighting *view_worst(const view *list);

struct group {
	const char *key;
	view members; /* never empty */
};

struct grouping {
	LIST_OF(struct group) groups; /* in the order of their first members */
	struct name_index index;
};

/* A sighting whose key is NULL is left out. */
struct grouping group_by(const view *list, sighting_key *key);
const struct group *group_find(const struct grouping *grouping, const char *key);
void grouping_free(struct grouping *grouping);

uint64_t count_distinct(const view *list, sighting_key *key);

#endif
