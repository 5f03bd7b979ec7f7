/* Decides which failures and warnings ("symptoms") are new, and so count against the new runs. */
#include <inttypes.h>
#include <stdlib.h>

#include "compare/sides/sides.h"

/* Without the signature, the key stands for any symptom with that code on the card. */
static char *symptom_key(const struct summary *run, const struct symptom *symptom, bool is_exact)
{
	return text_format("%s %d %d %d %s", text_or(run->uuid, text_or(run->host, "")),
			   (int)symptom->code, (int)symptom->verdict, is_exact,
			   is_exact ? symptom->signature : "");
}

static bool is_first(struct name_index *index, char *key)
{
	const bool first = name_index_is_first(index, key);

	free(key);
	return first;
}

static bool is_known(const struct name_index *index, char *key)
{
	const bool known = name_index_find(index, key) < name_index_count(index);

	free(key);
	return known;
}

/* An old run that proved nothing is no excuse for a new one. */
static bool is_new(const struct name_index *known, const struct match *match,
		   const struct summary *run, const struct symptom *symptom)
{
	const bool was_known = is_known(known, symptom_key(run, symptom, true));

	if (symptom->verdict == VERDICT_INCONCLUSIVE)
		return !is_excused(&match->new, symptom->code);
	return !was_known || (symptom->verdict == VERDICT_FAIL && run->probes &&
			      has_newly_wrong_build(&match->old, run->probes));
}

/* What a bad card computed is no evidence against a compiler. */
static bool is_unreliable(const struct grouping *bad_cards, const struct summary *run,
			  const struct symptom *symptom)
{
	return symptom->origin == ORIGIN_SOFTWARE && group_find(bad_cards, run->uuid);
}

struct old_fault {
	const struct summary *run;
	const struct symptom *symptom;
};

struct search {
	struct comparison *comparison;
	struct grouping bad_cards;
	LIST_OF(struct old_fault) old_faults; /* on both sides, and not the software's */
	bool has_new_fault;
};

/* If the old side has the same code, only the signature shows what is new. */
static void note_new(struct search *search, const struct name_index *known,
		     const struct summary *run, const struct symptom *symptom)
{
	static const char *const leads[VERDICT_FAIL + 1] = {
		[VERDICT_WARN] = "new warning: ", [VERDICT_FAIL] = "new fault: "};
	struct comparison_finding *finding =
		finding_add(search->comparison, run, symptom->code, "%s%s",
			    text_or(leads[symptom->verdict], ""), symptom->reason);

	if (leads[symptom->verdict] && is_known(known, symptom_key(run, symptom, false)) &&
	    !is_known(known, symptom_key(run, symptom, true)))
		text_append(&finding->reason, "; only the new side has %s", symptom->signature);
	search->has_new_fault |= symptom->verdict == VERDICT_FAIL;
}

static void judge_match(struct search *search, const struct match *match)
{
	struct name_index known = {0};
	struct name_index listed = {0};
	struct name_index kept = {0};
	bool has_old_fault = false;

	EACH_SUMMARY(run, match->old)
		LIST_EACH(const struct symptom, symptom, run->symptoms) {
			(void)is_first(&known, symptom_key(run, symptom, true));
			(void)is_first(&known, symptom_key(run, symptom, false));
		}
	EACH_SUMMARY(run, match->new)
		LIST_EACH(const struct symptom, symptom, run->symptoms) {
			if (is_unreliable(&search->bad_cards, run, symptom)) {
				if (symptom->verdict == VERDICT_FAIL &&
				    !first_hardware_fault(&match->new) &&
				    is_first(&listed, symptom_key(run, symptom, false)))
					finding_add(search->comparison, run, CODE_WRONG_DATA,
						    "%s had wrong data, on a card whose hardware "
						    "failed on another side",
						    run->command);
			} else if (is_new(&known, match, run, symptom)) {
				if (is_first(&listed, symptom_key(run, symptom, false)))
					note_new(search, &known, run, symptom);
			} else if (symptom->verdict == VERDICT_FAIL) {
				has_old_fault = true;
				if (symptom->origin != ORIGIN_SOFTWARE &&
				    is_first(&kept, symptom_key(run, symptom, false)))
					*LIST_ADD(search->old_faults) =
						(struct old_fault){run, symptom};
			}
		}
	search->comparison->old_faults += has_old_fault;
	name_index_free(&known);
	name_index_free(&listed);
	name_index_free(&kept);
}

/* Old faults fail the comparison too, but a new fault decides the verdict's code. */
static void note_old_faults(const struct search *search)
{
	struct comparison *comparison = search->comparison;

	LIST_EACH(const struct old_fault, fault, search->old_faults)
		if (!search->has_new_fault)
			finding_add(comparison, fault->run, fault->symptom->code,
				    "not new, as both sides FAIL alike: %s",
				    fault->symptom->reason);
	if (comparison->old_faults > 0)
		texts_add(&comparison->remarks,
			  "Both sides FAIL in the same way in %" PRIu64
			  " case%s; compare --fleet names every fault.",
			  comparison->old_faults, plural(comparison->old_faults));
}

/* The problems of whole runs, which belong to no GPU. */
static selection problems_of(const struct run_set *run_set, uint64_t side)
{
	selection problems = {0};

	LIST_EACH(const struct summary, summary, run_set->summaries)
		if (summary->side == side && !summary->uuid)
			*LIST_ADD(problems) = summary;
	return problems;
}

/* Saved records: a warning, or a fault of the software, counts only if the new side brings it. */
void find_new_symptoms(const struct run_set *run_set, const match_list *matches)
{
	struct search search = {run_set->comparison, bad_cards_of(run_set)};

	LIST_EACH(const struct match, match, *matches)
		judge_match(&search, match);
	for (uint64_t side = 1; side < search.comparison->sides.count; side++) {
		const struct match runs = {side, problems_of(run_set, 0),
					   problems_of(run_set, side)};

		judge_match(&search, &runs);
		match_free(&runs);
	}
	note_old_faults(&search);
	free(search.old_faults.items);
	grouping_free(&search.bad_cards);
}

static void note_symptom(struct comparison *comparison, const struct summary *run,
			 const struct symptom *symptom)
{
	/* Only a known cause clears the driver. */
	if (symptom->origin == ORIGIN_HARDWARE && run->cause &&
	    !text_equal(run->cause, cause_names[CAUSE_UNKNOWN]))
		finding_add(comparison, run, symptom->code, "the hardware failed in %s: %s",
			    run->command, symptom->reason);
	else
		finding_add(comparison, run, symptom->code, "%s with driver %s: %s", run->command,
			    run->source, symptom->reason);
}

static const struct symptom *main_symptom(const struct grouping *bad_cards,
					  const struct summary *run)
{
	LIST_EACH(const struct symptom, symptom, run->symptoms)
		if (!is_unreliable(bad_cards, run, symptom))
			return symptom;
	return NULL;
}

/* The drivers command ran the tests itself, so whatever any driver's runs met is a finding. */
void find_all_symptoms(const struct run_set *run_set)
{
	struct grouping bad_cards = bad_cards_of(run_set);
	struct name_index listed = {0};

	LIST_EACH(const struct summary, run, run_set->summaries) {
		const struct symptom *symptom = main_symptom(&bad_cards, run);

		if (symptom &&
		    is_first(&listed,
			     text_format("%" PRIu64 " %s %d %s", run->side, text_or(run->uuid, ""),
					 (int)symptom->code,
					 run->verdict == VERDICT_FAIL ? symptom->signature : "")))
			note_symptom(run_set->comparison, run, symptom);
	}
	name_index_free(&listed);
	grouping_free(&bad_cards);
}
