#include "cli/commands/command.h"
#include "cli/deliver.h"
#include "record/load.h"

static bool validate(struct settings *settings, struct error *error)
{
	if (settings->arguments.count != 1)
		return refuse(error, "report needs one saved record: RUN.json");
	texts_add_once(&settings->inputs, settings->arguments.items[0]);
	return true;
}

static int run(const struct settings *settings)
{
	struct error error = {0};
	struct record failure;
	struct record saved;

	schema_init(&record_schema, &saved);
	if (record_begin(&failure, settings) &&
	    !record_load(settings->arguments.items[0], &saved, &error))
		notes_add_error(&failure.problems, &error);

	const bool has_failed = failure.problems.count > 0;

	schema_clear(&record_schema, has_failed ? &saved : &failure);
	return deliver(has_failed ? &failure : &saved, settings);
}

static const struct example examples[] = {
	{"a saved run, fit for posting in public", "report run.json --redact -f markdown"},
	{"check it against your own limits", "report run.json --require 'verify>=70%'"},
	{NULL},
};

const struct command command_report = {
	.name = "report",
	.arguments = "RUN.json",
	.summary = "show a saved run, in any format",
	.topics = TOPIC_OUTPUT | TOPIC_LIMITS,
	.examples = examples,
	.validate = validate,
	.run = run,
};
