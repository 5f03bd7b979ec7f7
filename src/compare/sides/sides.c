/*
 * Compares the old runs (side 0) with each set of new runs (the other sides), GPU by GPU. A `match`
 * holds one GPU's runs on both sides, and a `pair` is its entry in the report.
 */
#include "compare/sides/sides.h"

#include <math.h>

#include "compare/compare.h"
#include "compare/lost_parts.h"

static char *only_text(const selection *side, summary_key *key)
{
	return count_distinct(side, key) == 1 ? text_copy(key(side->items[0])) : NULL;
}

/* A run that failed or did not finish has a finding already. */
static void note_nothing_shared(struct comparison *comparison, const struct match *match)
{
	const struct summary *old = worst_summary(&match->old);
	const struct summary *new = worst_summary(&match->new);

	if (old->verdict != VERDICT_FAIL && new->verdict < VERDICT_INCONCLUSIVE &&
	    comparison->kind != COMPARISON_DRIVERS)
		finding_add(comparison, new, CODE_NOT_COMPARABLE,
			    "the two sides have no result in common%s%s",
			    old->reason || new->reason ? ": " : "",
			    text_or(old->reason, text_or(new->reason, "")));
}

static void find_lost_parts(struct comparison *comparison, const struct match *match)
{
	note_list notes = {0};

	if (text_equal(match->old.items[0]->model, match->new.items[0]->model))
		note_lost_parts(&match->old, &match->new, &notes);
	LIST_EACH(const struct note, note, notes)
		finding_add(comparison, match->new.items[0], note->code, "less hardware in %s: %s",
			    side_label(comparison, match->side), note->reason);
	notes_free(&notes);
}

static void compare_compilers(struct comparison *comparison, const struct match *match,
			      struct pair *pair)
{
	const bool has_programs = compare_miscompiles(comparison, match, &pair->differences);
	bool has_samples = false;

	LIST_EACH(const struct change, change, pair->changes)
		has_samples |= change->new.samples > 0;
	if (!differ_in_probes(match, &pair->differences) && !has_programs && !has_samples)
		note_nothing_shared(comparison, match);
	compare_outputs(comparison, match, &pair->differences);
	compare_captured(comparison, match, &pair->differences);
}

static bool tried_the_compiler(const selection *side)
{
	EACH_SUMMARY(run, *side)
		if (run->ran_probes || run->fuzz || run->known_bugs.count > 0)
			return true;
	return false;
}

/* A bad card's wrong answers say nothing of a compiler, and neither does their absence. */
static void note_bad_card(struct comparison *comparison, const struct match *match)
{
	const struct summary *bad = match->hardware_fault;

	if (first_hardware_fault(&match->new) || comparison->kind == COMPARISON_DRIVERS)
		return;
	if (match->has_bad_new_card)
		finding_add(comparison, bad, CODE_UNCLEAR,
			    "this card failed in %s, and a pass in %s does not clear it, since "
			    "faults come and go: %s",
			    side_label(comparison, bad->side), side_label(comparison, match->side),
			    bad->reason);
	else if (tried_the_compiler(&match->old))
		finding_add(comparison, bad, CODE_UNCLEAR,
			    "the compilers were not compared, since this card failed: %s",
			    bad->reason);
}

static void add_pair(struct comparison *comparison, const struct match *match,
		     struct interval_cache *cache)
{
	struct pair *pair = schema_init(&pair_schema, LIST_ADD(comparison->pairs));
	const struct match timed = add_changes(comparison, match, cache, &pair->changes);

	pair->side = match->side;
	pair->model = text_copy(worst_summary(&match->new)->model);
	pair->host = only_text(&match->new, key_host);
	pair->old_uuid = only_text(&match->old, key_uuid);
	pair->new_uuid = only_text(&match->new, key_uuid);
	differ_in_faults(match, &pair->differences);
	if (match->hardware_fault)
		note_bad_card(comparison, match);
	else
		compare_compilers(comparison, match, pair);
	find_lacking_probes(comparison, match);
	find_lost_parts(comparison, match);
	compare_coverage(comparison, match);
	differ_in_conditions(&timed, &pair->differences);
	match_free(&timed);
}

static void remark_on_changes(struct comparison *comparison)
{
	const bool is_drivers = comparison->kind == COMPARISON_DRIVERS;
	bool has_too_few = false;
	bool has_outlier = false;
	double threshold = comparison->threshold_percent;

	LIST_EACH(const struct pair, pair, comparison->pairs)
		LIST_EACH(const struct change, change, pair->changes) {
			has_too_few |=
				change->outcome != OUTCOME_MISSING && isnan(change->low_percent);
			has_outlier |= change_hides_slow_run(change);
			if (change->outcome == OUTCOME_SLOWER && !change->regression &&
			    !change_is_of_kernel(change) &&
			    -change->percent >= comparison->threshold_percent)
				threshold = change->threshold_percent;
		}
	if (has_too_few)
		texts_add(&comparison->remarks,
			  "With fewer than %d runs a side, no change is called a regression, and a "
			  "loss is unclear only if it is far beyond the usual noise. For more, %s.",
			  FEWEST_SAMPLES,
			  is_drivers ? "give --rounds 8"
				     : "save each side with gpumemstress drivers -o FILE.json, or "
				       "give folders of records");
	if (has_outlier)
		texts_add(&comparison->remarks,
			  "A new run that was much slower than the others was set aside as an "
			  "outlier. If that happens again, look for its cause.");
	if (threshold > comparison->threshold_percent)
		texts_add(&comparison->remarks,
			  "Between saved records, a result that depends on the host is a "
			  "regression only from %g%% on.",
			  threshold);
}

void compare_sides(const struct run_set *run_set)
{
	struct comparison *comparison = run_set->comparison;
	struct interval_cache cache = {0};
	match_list matches = {0};

	comparison->confidence_percent = CONFIDENCE_PERCENT;
	for (uint64_t side = 1; side < comparison->sides.count; side++)
		match_gpus(run_set, side, &matches);
	find_bad_cards(run_set, &matches);
	if (comparison->kind == COMPARISON_DRIVERS)
		find_all_symptoms(run_set);
	else
		find_new_symptoms(run_set, &matches);
	LIST_EACH(const struct match, match, matches)
		cache.rows += count_testable_rows(match);
	LIST_EACH(const struct match, match, matches)
		if (match->old.count > 0 && match->new.count > 0)
			add_pair(comparison, match, &cache);
	find_absent_gpus(run_set, &matches);
	remark_on_changes(comparison);
	matches_free(&matches);
	interval_cache_free(&cache);
}
