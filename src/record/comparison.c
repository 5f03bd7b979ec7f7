#include "record/comparison.h"

#include <inttypes.h>

static const char *const comparison_kind_names[] = {"records", "drivers", "fleet", unknown_name};
static const char *const change_outcome_names[] = {
	"too-few-samples", "no-difference", "faster", "slower", "unclear", "missing", unknown_name};
const char *const card_state_names[] = {"passed", "warned",   "failed",
					"slow",	  "untested", unknown_name};
const char *const action_names[] = {NULL,	   "return", "reset", "reseat",
				    "reconfigure", "retest", "watch"};
static const char *const difference_kind_names[] = {
	"condition", "fault", "probe", "machine-code", "fixed", "brought", unknown_name};
const char *const outcome_labels[] = {"too few runs", "no difference", "faster",    "slower",
				      "unclear",      "missing",       unknown_name};

SCHEMA(side,
	FIELD(side, label, TEXT),
	FIELD(side, runs, COUNT),
	FIELD(side, driver, TEXT),
	FIELD(side, kernel_module, TEXT),
	FIELD_VALUES(side, libraries, TEXT));

SCHEMA(estimate,
	FIELD(estimate, samples, COUNT),
	FIELD(estimate, value, REAL),
	FIELD(estimate, min, REAL),
	FIELD(estimate, max, REAL));

SCHEMA(change,
	FIELD(change, name, TEXT),
	FIELD_NAMED(change, unit, unit),
	FIELD_OF(change, old, OBJECT, estimate),
	FIELD_OF(change, new, OBJECT, estimate),
	FIELD(change, percent, REAL),
	FIELD(change, low_percent, REAL),
	FIELD(change, high_percent, REAL),
	FIELD(change, threshold_percent, REAL),
	FIELD(change, serious_percent, REAL),
	FIELD_NAMED(change, outcome, change_outcome),
	FIELD(change, regression, BOOL));

SCHEMA(difference,
	FIELD_NAMED(difference, kind, difference_kind),
	FIELD(difference, subject, TEXT),
	FIELD(difference, old, TEXT),
	FIELD(difference, new, TEXT));

SCHEMA(pair,
	FIELD(pair, side, COUNT),
	FIELD(pair, model, TEXT),
	FIELD(pair, host, TEXT),
	FIELD(pair, old_uuid, TEXT),
	FIELD(pair, new_uuid, TEXT),
	FIELD_LIST(pair, changes, change),
	FIELD_LIST(pair, differences, difference));

SCHEMA(clock_step,
	FIELD(clock_step, memory_mhz, REAL),
	FIELD(clock_step, offset_mhz, REAL),
	FIELD_OF(clock_step, gbps, OBJECT, estimate),
	FIELD(clock_step, percent_of_expected, REAL),
	FIELD(clock_step, follows_clock, BOOL));

SCHEMA(clock_sweep,
	FIELD(clock_sweep, uuid, TEXT),
	FIELD(clock_sweep, model, TEXT),
	FIELD(clock_sweep, name, TEXT),
	FIELD_LIST(clock_sweep, steps, clock_step),
	FIELD(clock_sweep, follows_to_mhz, REAL),
	FIELD(clock_sweep, follows_to_offset_mhz, REAL));

SCHEMA(outlier,
	FIELD(outlier, card, COUNT),
	FIELD(outlier, value, REAL));

SCHEMA(scatter,
	FIELD(scatter, work, TEXT),
	FIELD(scatter, usual, REAL),
	FIELD(scatter, limit, REAL),
	FIELD(scatter, odd, COUNT),
	FIELD_LIST(scatter, bins, bin),
	FIELD_LIST(scatter, outliers, outlier));

SCHEMA(model_rate,
	FIELD(model_rate, name, TEXT),
	FIELD_NAMED(model_rate, unit, unit),
	FIELD_OF(model_rate, cards, OBJECT, estimate),
	FIELD(model_rate, slow_limit, REAL),
	FIELD_OF(model_rate, scatter, OBJECT, scatter));

SCHEMA(model_reading,
	FIELD(model_reading, name, TEXT),
	FIELD(model_reading, unit, TEXT),
	FIELD_OF(model_reading, cards, OBJECT, estimate),
	FIELD_OF(model_reading, scatter, OBJECT, scatter));

SCHEMA(model_group,
	FIELD(model_group, model, TEXT),
	FIELD(model_group, hosts, COUNT),
	FIELD(model_group, gpus, COUNT),
	FIELD(model_group, passed, COUNT),
	FIELD(model_group, warned, COUNT),
	FIELD(model_group, failed, COUNT),
	FIELD(model_group, slow, COUNT),
	FIELD(model_group, untested, COUNT),
	FIELD_LIST(model_group, rates, model_rate),
	FIELD_LIST(model_group, readings, model_reading));

SCHEMA(fleet_gpu,
	FIELD(fleet_gpu, host, TEXT),
	FIELD(fleet_gpu, index, READING),
	FIELD(fleet_gpu, uuid, TEXT),
	FIELD(fleet_gpu, serial, TEXT),
	FIELD(fleet_gpu, pci, TEXT),
	FIELD(fleet_gpu, model, TEXT),
	FIELD_NAMED(fleet_gpu, state, card_state),
	FIELD_VALUES(fleet_gpu, codes, TEXT),
	FIELD_VALUES(fleet_gpu, cleared, TEXT),
	FIELD(fleet_gpu, replaced, BOOL),
	FIELD(fleet_gpu, runs, COUNT),
	FIELD(fleet_gpu, last_tested, TEXT),
	FIELD(fleet_gpu, source, TEXT),
	FIELD(fleet_gpu, driver, TEXT),
	FIELD(fleet_gpu, vbios, TEXT),
	FIELD(fleet_gpu, ecc, ANSWER),
	FIELD(fleet_gpu, memory_bytes, READING),
	FIELD(fleet_gpu, tested_bytes, COUNT),
	FIELD(fleet_gpu, verify_gbps, REAL),
	FIELD(fleet_gpu, host_gbps, REAL),
	FIELD(fleet_gpu, core_celsius, REAL),
	FIELD(fleet_gpu, memory_celsius, REAL),
	FIELD(fleet_gpu, core_mhz, REAL),
	FIELD(fleet_gpu, memory_mhz, REAL),
	FIELD(fleet_gpu, link_generation, READING),
	FIELD(fleet_gpu, link_width, READING),
	FIELD(fleet_gpu, remapped_rows, READING),
	FIELD(fleet_gpu, lifetime_ecc_corrected, READING),
	FIELD(fleet_gpu, lifetime_ecc_uncorrected, READING));

SCHEMA(run_place,
	FIELD(run_place, host, TEXT),
	FIELD(run_place, index, READING),
	FIELD(run_place, started, TEXT));

SCHEMA(trend_point,
	FIELD(trend_point, started, TEXT),
	FIELD(trend_point, value, REAL),
	FIELD(trend_point, expected, REAL));

SCHEMA(trend,
	FIELD(trend, card, COUNT),
	FIELD(trend, uuid, TEXT),
	FIELD(trend, name, TEXT),
	FIELD(trend, unit, TEXT),
	FIELD(trend, work, TEXT),
	FIELD(trend, reason, TEXT),
	FIELD_LIST(trend, points, trend_point));

SCHEMA(comparison_finding,
	FIELD_NAMED(comparison_finding, code, code),
	FIELD(comparison_finding, reason, TEXT),
	FIELD(comparison_finding, host, TEXT),
	FIELD(comparison_finding, index, READING),
	FIELD(comparison_finding, uuid, TEXT),
	FIELD(comparison_finding, model, TEXT),
	FIELD(comparison_finding, source, TEXT),
	FIELD_OF(comparison_finding, seen, OBJECT, run_place));

SCHEMA(fleet_action,
	FIELD_NAMED(fleet_action, action, action),
	FIELD(fleet_action, host, TEXT),
	FIELD(fleet_action, index, READING),
	FIELD(fleet_action, pci, TEXT),
	FIELD(fleet_action, uuid, TEXT),
	FIELD(fleet_action, serial, TEXT),
	FIELD(fleet_action, model, TEXT),
	FIELD_NAMED(fleet_action, code, code),
	FIELD(fleet_action, reason, TEXT),
	FIELD(fleet_action, last_tested, TEXT),
	FIELD_VALUES(fleet_action, uuids, TEXT));

SCHEMA(comparison,
	FIELD_NAMED(comparison, kind, comparison_kind),
	FIELD_LIST(comparison, actions, fleet_action),
	FIELD(comparison, runs, COUNT),
	FIELD(comparison, hosts, COUNT),
	FIELD(comparison, gpus, COUNT),
	FIELD(comparison, threshold_percent, REAL),
	FIELD(comparison, confidence_percent, REAL),
	FIELD(comparison, old_faults, COUNT),
	FIELD(comparison, judged_at, TEXT),
	FIELD(comparison, max_age_seconds, REAL),
	FIELD_LIST(comparison, sides, side),
	FIELD_LIST(comparison, pairs, pair),
	FIELD_LIST(comparison, clock_sweeps, clock_sweep),
	FIELD_LIST(comparison, models, model_group),
	FIELD_LIST(comparison, cards, fleet_gpu),
	FIELD_LIST(comparison, trends, trend),
	FIELD_LIST(comparison, findings, comparison_finding),
	FIELD_VALUES(comparison, remarks, TEXT));

const char *side_label(const struct comparison *comparison, uint64_t side)
{
	return side < comparison->sides.count ? comparison->sides.items[side].label : NULL;
}

bool change_is_unjudged(const struct change *change)
{
	return change->outcome >= OUTCOME_UNCLEAR;
}

bool change_hides_slow_run(const struct change *change)
{
	const double slowest = unit_table[change->unit].lower_is_better
				       ? change->old.value / change->new.max
				       : change->new.min / change->old.value;

	return change->low_percent > -change->serious_percent && !change->regression &&
	       100 * (1 - slowest) >= change->serious_percent;
}

uint64_t comparison_unranked_models(const struct comparison *comparison)
{
	uint64_t unranked = 0;

	LIST_EACH(const struct model_group, model, comparison->models) {
		bool is_ranked = false;

		LIST_EACH(const struct model_rate, rate, model->rates)
			is_ranked |= rate->cards.samples >= FEWEST_SAMPLES;
		unranked += !is_ranked;
	}
	return unranked;
}

uint64_t comparison_count_actions(const struct comparison *comparison, enum action action)
{
	uint64_t count = 0;

	LIST_EACH(const struct fleet_action, row, comparison->actions)
		count += row->action == action;
	return count;
}

struct model_group fleet_total(const struct comparison *comparison)
{
	struct model_group total = {.hosts = comparison->hosts};

	LIST_EACH(const struct model_group, model, comparison->models) {
		total.gpus += model->gpus;
		total.passed += model->passed;
		total.warned += model->warned;
		total.failed += model->failed;
		total.slow += model->slow;
		total.untested += model->untested;
	}
	return total;
}

uint64_t model_count(const struct model_group *model, enum card_state state)
{
	const uint64_t counts[CARD_UNKNOWN + 1] = {[CARD_PASSED] = model->passed,
						   [CARD_WARNED] = model->warned,
						   [CARD_FAILED] = model->failed,
						   [CARD_SLOW] = model->slow,
						   [CARD_UNTESTED] = model->untested};

	return counts[state];
}

static char *place_of(const char *host, uint64_t index)
{
	char *place = text_copy(host);

	if (index != UNKNOWN)
		text_append_item(&place, " ", "GPU %" PRIu64, index);
	return place;
}

char *card_place(const struct fleet_gpu *card)
{
	char *place = place_of(card->host, card->index);
	char *text = text_format("%s%s", card->replaced ? "a card that was in " : "",
				 text_or(place, "an unknown host"));

	free(place);
	return text;
}

char *action_place(const struct fleet_action *action)
{
	char *place = place_of(action->host, action->index);

	return place ? place : text_copy(action->uuid ? "replaced card" : "unknown host");
}

char *comparison_finding_place(const struct comparison *comparison,
			       const struct comparison_finding *finding)
{
	const bool needs_host = comparison->kind == COMPARISON_FLEET || comparison->hosts > 1;

	return place_of(needs_host ? finding->host : NULL, finding->index);
}

bool change_is_of_kernel(const struct change *change)
{
	return text_starts(text_or(change->name, ""), CAPTURED_KERNEL_ROW);
}
