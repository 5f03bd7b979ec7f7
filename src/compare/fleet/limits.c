/* Applies limits to a fleet, whose cards may have several runs. */

#include "analysis/limits/limits.h"
#include "compare/fleet/fleet.h"

void summarise_limits(struct summary *summary, struct name_index *texts,
		      const struct gpu_record *gpu, const limit_list *limits)
{
	LIST_EACH(const struct limit, wanted, *limits) {
		/* A shallow copy, which owns only the limit that it is given here. */
		struct gpu_record held = *gpu;
		note_list notes = {0};

		held.limits = (limit_list){0};
		limit_apply(&held, wanted, CODE_LIMIT, &notes);

		const struct note *breach = notes_find(&notes, CODE_LIMIT);

		if (held.limits.items[0].outcome != LIMIT_UNMEASURED)
			*LIST_ADD(summary->limits) = (struct judged_limit){
				wanted, breach ? name_index_keep(texts, breach->reason) : NULL};
		schema_free_list(&limit_schema, &held.limits);
		notes_free(&notes);
	}
}

/* The latest breach that still holds, or else any run that measured it. */
static const struct judged_limit *worst_judgement(const struct fleet_card *card,
						  const struct limit *limit)
{
	const struct judged_limit *worst = NULL;
	selection later_tests = {0};

	for (uint64_t at = card->runs.count; at-- > 0 && !(worst && worst->breach);) {
		const struct summary *run = card->runs.items[at];

		LIST_EACH(const struct judged_limit, judged, run->limits)
			if (judged->limit == limit && add_if_not_repeated(&later_tests, run))
				worst = judged;
	}
	free(later_tests.items);
	return worst;
}

void judge_fleet_limits(struct fleet_card *card, const limit_list *limits)
{
	LIST_EACH(const struct limit, limit, *limits) {
		const struct judged_limit *judged = worst_judgement(card, limit);

		if (!judged)
			notes_join(&card->notes, CODE_NO_PROOF,
				   "%s cannot be judged: no run measured it", limit->text);
		else if (judged->breach)
			notes_join(&card->notes, CODE_LIMIT, "%s", judged->breach);
	}
}
