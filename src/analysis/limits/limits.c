/* Checks one limit of --require against a GPU's rate or reading, and words any breach. */
#include "analysis/limits/limits.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "analysis/health/ceilings.h"
#include "analysis/health/sharing.h"
#include "analysis/limits/metrics.h"
#include "base/number.h"

struct evaluation {
	struct limit *limit;
	const struct result *result; /* NULL for a reading */
	const char *why_unmeasured;
	bool was_shared;
};

static bool holds(const struct limit *limit, double value)
{
	const bool outcomes[RELATION_COUNT] = {
		[AT_LEAST] = value >= limit->bound, [AT_MOST] = value <= limit->bound,
		[MORE_THAN] = value > limit->bound, [LESS_THAN] = value < limit->bound,
		[EXACTLY] = value == limit->bound,
	};

	return outcomes[limit->relation];
}

static bool is_exceeded(const struct limit *limit, double value)
{
	return !holds(limit, value) && value >= limit->bound && limit->relation != MORE_THAN;
}

/* Whether a result that is meant for DRAM stayed in L2, for lack of memory. */
static bool stayed_in_cache(const struct gpu_record *gpu, const struct result *result)
{
	const struct memory *memory = &gpu->memory;
	const uint64_t taken =
		memory->taken_bytes == UNKNOWN ? memory->tested_bytes : memory->taken_bytes;

	return result->reach == REACH_L2 && !(result->flags & RESULT_SWEPT) &&
	       (result->flags & RESULT_HEADLINE ||
		(taken / L2_MULTIPLE < or_zero(gpu->device.l2_bytes) &&
		 result->working_set_bytes >= taken / 2));
}

/* Returns why the result cannot be measured, or NULL. */
static const char *measure_result(struct limit *limit, const struct gpu_record *gpu,
				  const struct result *result)
{
	const bool is_share = text_equal(limit->unit, UNIT_PERCENT);

	if (!result || isnan(result_spread(result).median))
		return "it was not measured";
	if (is_impossible(gpu, result))
		return "its figure is better than the hardware allows";
	if (stayed_in_cache(gpu, result))
		return "it was not measured from DRAM";

	const char *unit = unit_table[result->unit].label;

	if (is_share && isnan(result_share(result)))
		return "it has no known peak here, so give the limit in its own unit";
	if (!is_share && limit->unit && strcasecmp(limit->unit, unit) != 0)
		return "it is measured in another unit";
	if (!is_share)
		text_set(&limit->unit, unit);
	limit->measured = is_share ? result_share(result) : result_spread(result).median;
	return NULL;
}

/* Whether the limit would be broken even if the run had finished. */
static bool is_broken_for_good(const struct limit *limit, const struct metric *metric)
{
	return metric && (metric->kind == METRIC_FIXED ||
			  (metric->kind != METRIC_AT_END && is_exceeded(limit, limit->measured)));
}

static struct evaluation evaluate(struct gpu_record *gpu, const struct limit *wanted)
{
	const struct metric *metric = metric_named(wanted->name);
	struct limit *limit = schema_init(&limit_schema, LIST_ADD(gpu->limits));
	struct evaluation eval = {limit};

	schema_copy(&limit_schema, limit, wanted);
	if (metric) {
		limit->measured = metric->read(gpu);
		eval.why_unmeasured = isnan(limit->measured) ? "it was not measured" : NULL;
	} else {
		eval.result = result_find(&gpu->results, limit->name);
		eval.result = eval.result ? eval.result : result_find(&gpu->tests, limit->name);
		eval.why_unmeasured = measure_result(limit, gpu, eval.result);
	}
	if (eval.why_unmeasured)
		return eval;
	eval.was_shared = !metric && gpu_was_shared(gpu);
	if (holds(limit, limit->measured))
		limit->outcome = LIMIT_MET;
	else if (eval.was_shared)
		eval.why_unmeasured = "another process shared the GPU";
	else if (gpu->complete || is_broken_for_good(limit, metric))
		limit->outcome = LIMIT_BROKEN;
	return eval;
}

static struct label amount_label(double value, int decimals, const char *unit)
{
	struct label label;

	if (!isfinite(value))
		return real_label(NAN, 0, "");
	if (text_equal(unit, UNIT_BYTES) && value >= 0 && value < 0x1p63)
		return size_label((uint64_t)value);
	text_fit(label.text, sizeof(label.text), "%.*f%s%s", decimals, value,
		 unit && !text_equal(unit, UNIT_PERCENT) ? " " : "", text_or(unit, ""));
	return label;
}

static int decimals_needed(double value, double other)
{
	int decimals = fabs(value) < 10 && value != round(value) ? 1 : 0;

	while (decimals < 6 && value != other && fabs(value - other) < pow(10, -decimals))
		decimals++;
	return decimals;
}

static struct label bound_label(const struct limit *limit)
{
	int decimals = 0;

	while (decimals < 6 && fabs(remainder(limit->bound, pow(10, -decimals))) > 1e-9)
		decimals++;
	return amount_label(limit->bound, decimals, limit->unit);
}

struct label limit_measure_label(const struct limit *limit)
{
	return amount_label(limit->measured, decimals_needed(limit->measured, limit->bound),
			    limit->unit);
}

static void note_breach(const struct evaluation *eval, enum code code, note_list *notes)
{
	static const char *const failings[RELATION_COUNT] = {
		[AT_LEAST] = "below",	   [AT_MOST] = "above", [MORE_THAN] = "not above",
		[LESS_THAN] = "not below", [EXACTLY] = "not",
	};
	const struct limit *limit = eval->limit;

	if (!eval->result || !text_equal(limit->unit, UNIT_PERCENT)) {
		notes_add(notes, code, "%s was %s, %s the %s asked for", limit->name,
			  limit_measure_label(limit).text, failings[limit->relation],
			  bound_label(limit).text);
		return;
	}

	const char *unit = unit_table[eval->result->unit].label;
	const double rate = result_spread(eval->result).median;
	const double wanted = rate * limit->bound / limit->measured;

	notes_add(notes, code, "%s was %s (%s of peak), %s the %s (%s) asked for", limit->name,
		  amount_label(rate, decimals_needed(rate, wanted), unit).text,
		  limit_measure_label(limit).text, failings[limit->relation],
		  amount_label(wanted, decimals_needed(wanted, rate), unit).text,
		  bound_label(limit).text);
}

/* A run that was cut short already has a better reason than a missing figure. */
void limit_apply(struct gpu_record *gpu, const struct limit *wanted, enum code code,
		 note_list *notes)
{
	const struct evaluation eval = evaluate(gpu, wanted);

	if (eval.limit->outcome == LIMIT_BROKEN)
		note_breach(&eval, code, notes);
	else if (eval.why_unmeasured && gpu->complete)
		notes_add(notes, eval.was_shared ? CODE_BUSY : CODE_NO_PROOF,
			  "%s cannot be judged: %s", wanted->text, eval.why_unmeasured);
}

void require_bandwidth(struct gpu_record *gpu, double gbps, double percent, note_list *notes)
{
	const bool is_share = !isnan(percent);
	struct limit limit = {
		.name = (char *)"verify",
		.relation = AT_LEAST,
		.bound = is_share ? percent : gbps,
		.unit = is_share ? (char *)UNIT_PERCENT : NULL,
		.measured = NAN,
	};

	if (isnan(limit.bound))
		return;
	limit.text = text_format("%s>=%.15g%s", limit.name, limit.bound, text_or(limit.unit, ""));
	limit_apply(gpu, &limit, CODE_SLOW, notes);
	free(limit.text);
}

const struct limit *harmful_breach(const limit_list *limits, const struct gpu_record *gpu)
{
	LIST_EACH(const struct limit, limit, *limits) {
		const struct metric *metric = metric_named(limit->name);

		if (metric && metric->kind == METRIC_HARMFUL &&
		    is_exceeded(limit, metric->read(gpu)))
			return limit;
	}
	return NULL;
}
