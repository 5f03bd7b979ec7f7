#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/units.h"
#include "cli/commands/command.h"
#include "cli/commands/compare_inputs.h"
#include "cli/deliver.h"
#include "compare/compare.h"

enum { MOST_SIDES = 64, DEFAULT_MAX_AGE_DAYS = 30 };

TAKE(fleet)
{
	return settings->fleet = true;
}

TAKE(hosts)
{
	if (strchr(value, '['))
		return refuse(error, "write the names out: scontrol show hostnames | paste -sd,");

	bool ok = texts_split(&settings->expected_hosts, value);

	LIST_EACH(char *const, name, settings->expected_hosts)
		ok &= !strpbrk(*name, " \t\r\n");
	return ok || refuse(error, "give host names with commas between");
}

TAKE(max_age)
{
	return (parse_time(value, &settings->max_age_seconds) && settings->max_age_seconds > 0) ||
	       refuse(error, "give a time above zero, such as 12h, 30d, 8w or 1y");
}

static bool check_arguments(const struct settings *settings, struct error *error)
{
	const uint64_t count = settings->arguments.count;

	if (settings->fleet)
		return count > 0 ||
		       refuse(error, "compare --fleet needs records, or a folder of them");
	if (settings->expected_hosts.count > 0)
		return refuse(error, "--expect-hosts needs --fleet");
	if (settings->max_age_seconds > 0)
		return refuse(error, "--max-age needs --fleet");
	if (settings->limits.count > 0)
		return refuse(error,
			      "--require needs --fleet; or give it to report, for one record");
	if (count > MOST_SIDES)
		return refuse(error,
			      "compare takes at most %d arguments; give two "
			      "folders, or --fleet",
			      MOST_SIDES);
	return count >= 2 ||
	       refuse(error, "compare needs OLD and NEW, each a record or a folder of them");
}

static bool validate(struct settings *settings, struct error *error)
{
	return check_arguments(settings, error) && outputs_avoid_records(settings, error);
}

/* In a fleet's history, a strict run no longer counts once its warning has been cleared. */
static bool has_strict_failure(const struct run_set *run_set, const struct comparison *comparison)
{
	if (!comparison || comparison->kind != COMPARISON_FLEET)
		return memchr(run_set->strict_codes, true, sizeof(run_set->strict_codes)) != NULL;
	LIST_EACH(const struct comparison_finding, finding, comparison->findings)
		if (run_set->strict_codes[finding->code])
			return true;
	return false;
}

/* Gives whether the runs were made with --strict, so that their warnings are failures. */
static bool compare_records(struct record *record, const struct settings *settings)
{
	struct comparison *comparison = schema_new(&comparison_schema);
	struct run_set run_set = {comparison, settings->limits};
	struct error error = {0};

	comparison->kind = settings->fleet ? COMPARISON_FLEET : COMPARISON_RECORDS;
	comparison->threshold_percent = settings->threshold_percent;
	if (settings->fleet) {
		comparison->judged_at = text_copy(record->started);
		comparison->max_age_seconds = settings->max_age_seconds > 0
						      ? settings->max_age_seconds
						      : DEFAULT_MAX_AGE_DAYS * SECONDS_PER_DAY;
	}
	if (read_records(settings, &run_set, &error)) {
		compare_run_set(&run_set, &settings->expected_hosts);
		record->comparison = comparison;
	} else {
		notes_add_error(&record->problems, &error);
		schema_free(&comparison_schema, comparison);
	}
	record->simulated = run_set.simulated;
	record->injected = run_set.injected;
	run_set_free(&run_set);
	return has_strict_failure(&run_set, record->comparison);
}

static int run(const struct settings *given)
{
	const double started = clock_now();
	struct settings settings = *given;
	struct record record;

	if (record_begin(&record, &settings))
		settings.policy.strict |= compare_records(&record, &settings);
	record.complete = true;
	record.seconds = clock_now() - started;
	return deliver(&record, &settings);
}

static const struct option options[] = {
	{"fleet", 0, NULL, TOPIC_OWN,
	 "find the faulty and outlying GPUs in all the records, and say what to do", take_fleet},
	{"expect-hosts", 0, "LIST", TOPIC_OWN,
	 "with --fleet: fail for each of these hosts that left no record", take_hosts},
	{"max-age", 0, "TIME", TOPIC_OWN,
	 "with --fleet: warn of a card whose latest test is older (default: 30d)", take_max_age},
	{NULL},
};

static const struct example examples[] = {
	{"before and after a driver update", "compare before.json after.json"},
	{"find the faulty and slow GPUs of a cluster",
	 "compare --fleet records/ --expect-hosts node1,node2"},
	{NULL},
};

const struct command command_compare = {
	.name = "compare",
	.arguments = "OLD NEW | --fleet RUN...",
	.summary = "what changed between runs? which GPU is an outlier?",
	.topics = TOPIC_OUTPUT | TOPIC_COMPARISON | TOPIC_LIMITS,
	.options = options,
	.examples = examples,
	.validate = validate,
	.kind = KIND_COMPARISON,
	.run = run,
};
