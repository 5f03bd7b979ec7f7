/* Selections of summaries, and their grouping. */
#ifndef COMPARE_GROUPING_H
#define COMPARE_GROUPING_H

#include "compare/run_set.h"

/* The run set owns the summaries. Whoever makes a selection frees its items. */
typedef LIST_OF(const struct summary *) selection;

/* NOLINTBEGIN(bugprone-macro-parentheses): a new name */
#define EACH_SUMMARY(item, list) \
	for (const struct summary *item, *const *item##_at = (list).items; \
	     item##_at && item##_at < (list).items + (list).count && (item = *item##_at); \
	     item##_at++)
/* NOLINTEND(bugprone-macro-parentheses) */

#define ANY_SIDE UINT64_MAX

selection select_side(const struct run_set *run_set, uint64_t side);
void selection_extend(selection *list, const selection *more);

/* By side, then by when they started. */
void selection_sort_by_time(selection *list);

/* NULL for an empty list. */
const struct summary *worst_summary(const selection *list);

const struct summary *first_hardware_fault(const selection *list);

bool any_ran_tests(const selection *list);
bool any_has_test(const selection *list, const char *name);

/* Being busy once says nothing against a GPU that was tested another time. */
bool is_excused(const selection *runs, enum code code);

typedef const char *summary_key(const struct summary *summary);
summary_key key_uuid, key_model, key_host, key_command, key_vbios;

struct group {
	const char *key;
	selection members; /* never empty */
};

struct grouping {
	LIST_OF(struct group) groups; /* in the order of their first members */
	struct name_index index;
};

/* A summary whose key is NULL is left out. */
struct grouping group_by(const selection *list, summary_key *key);
const struct group *group_find(const struct grouping *grouping, const char *key);
void grouping_free(struct grouping *grouping);

uint64_t count_distinct(const selection *list, summary_key *key);

#endif
