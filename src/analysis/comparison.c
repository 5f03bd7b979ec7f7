/* The verdict of a comparison. */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/clock_answer.h"
#include "analysis/verdict.h"

/* Each code gets one note, from its first finding. */
static void judge_findings(const struct comparison *comparison, note_list *notes)
{
	uint64_t counts[CODE_COUNT] = {0};

	LIST_EACH(const struct comparison_finding, finding, comparison->findings)
		counts[finding->code]++;
	LIST_EACH(const struct comparison_finding, finding, comparison->findings) {
		if (notes_find(notes, finding->code))
			continue;

		char *text = comparison_finding_place(comparison, finding);

		if (counts[finding->code] > 1 && text)
			text_append(&text, " (and %" PRIu64 " more)", counts[finding->code] - 1);
		notes_add(notes, finding->code, "%s%s%s", text_or(text, ""), text ? ": " : "",
			  finding->reason);
		free(text);
	}
}

struct change_stats {
	uint64_t outcomes[OUTCOME_COUNT];
	uint64_t regressions;
	const struct change *worst; /* of the regressions */
	const struct pair *worst_pair;
	const struct difference *unfairness;
};

static const struct difference *first_condition(const struct pair *pair)
{
	LIST_EACH(const struct difference, difference, pair->differences)
		if (difference->kind == DIFFERENCE_CONDITION)
			return difference;
	return NULL;
}

static struct change_stats count_changes(const struct comparison *comparison)
{
	struct change_stats stats = {0};

	LIST_EACH(const struct pair, pair, comparison->pairs) {
		if (!stats.unfairness)
			stats.unfairness = first_condition(pair);
		LIST_EACH(const struct change, change, pair->changes) {
			stats.outcomes[change->outcome]++;
			stats.regressions += change->regression;
			if (change->regression &&
			    (!stats.worst || change->percent < stats.worst->percent)) {
				stats.worst = change;
				stats.worst_pair = pair;
			}
		}
	}
	if (stats.worst_pair)
		stats.unfairness = first_condition(stats.worst_pair);
	return stats;
}

static char *reason_for_regression(const struct comparison *comparison,
				   const struct change_stats *stats)
{
	const struct change *worst = stats->worst;
	char *reason = text_format("%s is %.1f%% slower with %s", worst->name, -worst->percent,
				   side_label(comparison, stats->worst_pair->side));

	if (stats->regressions > 1)
		text_append(&reason, ", the worst of %" PRIu64 " regressions", stats->regressions);
	return reason;
}

static char *reason_for_no_regression(const struct comparison *comparison,
				      const struct change_stats *stats)
{
	const uint64_t *outcomes = stats->outcomes;
	const uint64_t same = outcomes[OUTCOME_NO_DIFFERENCE];
	char *reason = text_copy("no new fault");

	if (outcomes[OUTCOME_FASTER] + outcomes[OUTCOME_SLOWER] > 0)
		text_append(&reason,
			    " and no regression: %" PRIu64 " faster, %" PRIu64
			    " slower within the threshold, %" PRIu64 " with no difference",
			    outcomes[OUTCOME_FASTER], outcomes[OUTCOME_SLOWER], same);
	else if (same > 0)
		text_append(&reason, ", and no difference in %" PRIu64 " result%s", same,
			    plural(same));
	if (outcomes[OUTCOME_TOO_FEW] > 0)
		text_append(&reason, "; too few runs to judge %" PRIu64 " result%s",
			    outcomes[OUTCOME_TOO_FEW], plural(outcomes[OUTCOME_TOO_FEW]));
	if (comparison->old_faults > 0)
		text_append(&reason, "; but both sides FAIL alike in %" PRIu64 " case%s",
			    comparison->old_faults, plural(comparison->old_faults));
	return reason;
}

static char *reason_for_fleet(const struct comparison *comparison)
{
	const uint64_t unranked = comparison_unranked_models(comparison);
	char *reason =
		text_format("no fault and no outlier among %" PRIu64 " GPU%s on %" PRIu64 " host%s",
			    comparison->gpus, plural(comparison->gpus), comparison->hosts,
			    plural(comparison->hosts));

	if (unranked > 0)
		text_append(&reason, "; too few cards to judge the speed of %" PRIu64 " model%s",
			    unranked, plural(unranked));
	return reason;
}

static char *reason_for_clocks(const struct comparison *comparison)
{
	char *reason = NULL;

	LIST_EACH(const struct clock_sweep, sweep, comparison->clock_sweeps) {
		char *answer = sweep_answer(sweep);

		text_append(&reason, "%s", reason ? "; " : "");
		if (comparison->gpus > 1)
			text_append(&reason, "on %s, ", text_or(sweep->uuid, "a GPU"));
		text_append(&reason, "bandwidth %s", answer);
		free(answer);
	}
	return reason;
}

static char *reason_of(const struct comparison *comparison, const struct change_stats *stats)
{
	if (comparison->kind == COMPARISON_FLEET)
		return comparison_is_about_clocks(comparison) ? reason_for_clocks(comparison)
							      : reason_for_fleet(comparison);
	if (comparison->sides.count < 2)
		return text_format("every word right in %" PRIu64 " runs", comparison->runs);

	char *reason = stats->worst ? reason_for_regression(comparison, stats)
				    : reason_for_no_regression(comparison, stats);

	if (stats->unfairness)
		text_append(&reason, "; but the %s differs too, which can change the speed",
			    stats->unfairness->subject);
	return reason;
}

static void lead_worst_note(note_list *notes, const char *lead)
{
	struct note *worst = notes_worst(notes);

	if (!worst)
		return;

	char *reason = text_format("%s; %s", lead, worst->reason);

	free(worst->reason);
	worst->reason = reason;
}

void judge_comparison(struct record *record, note_list *notes)
{
	const struct comparison *comparison = record->comparison;
	const struct change_stats stats = count_changes(comparison);

	LIST_EACH(const struct record, run, record->rounds)
		record->complete &= run->complete;
	free(record->reason);
	record->reason = reason_of(comparison, &stats);
	judge_findings(comparison, notes);
	/* Any verdict but a pass takes its reason from a note. */
	if (comparison->kind == COMPARISON_FLEET && comparison_is_about_clocks(comparison))
		lead_worst_note(notes, record->reason);
	if (stats.worst)
		notes_add(notes, CODE_REGRESSION, "%s", record->reason);
	if (comparison->gpus == 0 && notes->count == 0)
		notes_add(notes, CODE_NO_PROOF, "the records hold no GPU");
}
