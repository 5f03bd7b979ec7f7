#include "cli/deliver.h"

#include <config.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/doctor/doctor.h"
#include "analysis/limits/limits.h"
#include "analysis/redact/redact.h"
#include "base/clock.h"
#include "base/number.h"
#include "base/path.h"
#include "base/replace.h"
#include "base/user.h"
#include "cli/commands/command.h"
#include "cli/options/words.h"
#include "cli/save_folders.h"
#include "telemetry/host.h"

void print_error(const char *format, ...)
{
	FORMAT_ARGUMENTS(text, format);

	char *printable = text_printable(text);

	/* There is nowhere left to report a failure of this. */
	(void)fprintf(stderr, "gpumemstress: %s\n", printable);
	free(printable);
	free(text);
}

static bool wants_colour(void)
{
	return isatty(STDOUT_FILENO) && !text_or(getenv("NO_COLOR"), "")[0] &&
	       !text_equal(getenv("TERM"), "dumb");
}

static bool print_contents(struct contents contents)
{
	const bool written = write_all(STDOUT_FILENO, contents.bytes, contents.size);

	if (!written)
		print_error("cannot write to standard output: %s", strerror(errno));
	free(contents.bytes);
	return written;
}

int print_page(struct page *page)
{
	return print_contents(page_close(page)) ? EXIT_PASS : EXIT_INCONCLUSIVE;
}

bool outputs_avoid(const struct settings *settings, const char *input, struct error *error)
{
	LIST_EACH(char *const, path, settings->outputs)
		if (file_is_same(*path, input))
			return refuse(error, "--output %s would overwrite the input %s", *path,
				      input);
	return true;
}

void refuse_overwriting(const struct settings *settings, struct error *error)
{
	LIST_EACH(char *const, input, settings->inputs) {
		(void)outputs_avoid(settings, *input, error);
		(void)save_folders_avoid(settings, "input", *input, error);
	}
	LIST_EACH(char *const, path, settings->outputs) {
		LIST_EACH(char *const, other, settings->outputs)
			if (other < path && !file_is_stream(*path) && file_is_same(*path, *other))
				refuse(error, "--output %s would overwrite the output %s", *path,
				       *other);
		(void)save_folders_avoid(settings, "output", *path, error);
	}
}

/*
 * An older file is kept if the new report is unlikely to fit. Prometheus files wait for the first
 * checkpoint: they carry their own age, and a scrape during a quick check must not raise an alarm.
 */
static void mark_old_outputs_unfinished(const struct record *record,
					const struct settings *settings)
{
	struct settings older = *settings;

	older.outputs = (text_list){0};
	LIST_EACH(char *const, path, settings->outputs)
		if (format_for_path(*path) != &format_prometheus && file_has_room(*path, 64 * KIB))
			texts_add(&older.outputs, "%s", *path);
	/* If this fails, so will the delivery, which then says why. */
	if (older.outputs.count > 0)
		(void)checkpoint(record, &older, &(struct error){0});
	texts_free(&older.outputs);
}

bool record_begin(struct record *record, const struct settings *settings)
{
	const struct command *command = settings->command;
	struct error error = {0};
	text_list moved_to = {0};

	schema_init(&record_schema, record);
	record->format = text_copy(RECORD_FORMAT);
	record->version = RECORD_VERSION;
	record->command = text_copy(command->name);
	record->kind = command->kind;
	record->untried = command->untried;
	record->jit_level = settings->job.jit_level;
	record->tool_version = text_copy(PACKAGE_VERSION);
	record->started = text_copy(clock_timestamp().text);
	record->seconds = 0;
	record->injected = settings->job.injections.count > 0;
	record->seed = settings->job.seed;
	LIST_EACH(char *const, word, settings->argv)
		texts_add(&record->argv, "%s", *word);
	if (command->topics & TOPIC_LEVEL)
		record->level = text_copy(test_level_names[settings->job.test_level]);
	if (record->level && settings->job.test_level == LEVEL_QUICK)
		record->untried = UNTRIED_TESTS_AND_HEAT;
	if (command->topics & TOPIC_WORK)
		record->repeat = text_format("gpumemstress %s%s --seed 0x%" PRIx64, command->name,
					     text_or(settings->repeat, ""), record->seed);
	if (record->repeat && settings->capture.command.count > 0) {
		text_append(&record->repeat, " --");
		LIST_EACH(char *const, word, settings->capture.command)
			append_quoted(&record->repeat, *word);
	}
	host_describe(&record->host);
	/* The save folders come first, since an output file may lie in one. */
	if (!save_folders_prepare(settings, &moved_to, &error))
		notes_add_error(&record->problems, &error);
	LIST_EACH(char *const, folder, moved_to)
		print_error("moved what was saved before to %s", *folder);
	texts_free(&moved_to);
	LIST_EACH(char *const, path, settings->outputs)
		if (!file_can_replace(*path, &error))
			notes_add_error(&record->problems, &error);
	if (settings->job.probe.bad_file)
		notes_add(&record->problems, CODE_BAD_FILE, "%s", settings->job.probe.bad_file);
	mark_old_outputs_unfinished(record, settings);
	return record->problems.count == 0;
}

void redact_on_request(struct record *record, const struct settings *settings)
{
	if (!settings->redact)
		return;

	text_list names = user_names();

	redact_record(record, &names);
	texts_free(&names);
}

/* Makes the copy that is shown: judged, checked against the limits, and redacted on request. */
static void finish_copy(struct record *copy, const struct record *record,
			const struct settings *settings, const struct error *failure)
{
	schema_copy(&record_schema, schema_init(&record_schema, copy), record);
	if (copy->verdict == VERDICT_NONE) {
		if (failure->code != CODE_NONE)
			notes_add_error(&copy->problems, failure);
		(copy->doctor ? judge_doctor : judge_record)(copy, &settings->policy);
	}
	/* A comparison has applied the limits to each record as it read it. */
	if (settings->command->kind != KIND_COMPARISON)
		require_limits(copy, &settings->limits);
	redact_on_request(copy, settings);
}

static bool save(const struct record *record, const struct settings *settings, bool to_streams,
		 struct error *error)
{
	LIST_EACH(char *const, path, settings->outputs) {
		if (!to_streams && file_is_stream(*path))
			continue;

		const struct contents contents =
			format_render(format_for_path(*path), record, false);

		/* The first error is kept, and the other files are still written. */
		(void)file_replace(*path, &contents, error);
		free(contents.bytes);
	}
	return error->code == CODE_NONE;
}

bool checkpoint(const struct record *observed, const struct settings *settings, struct error *error)
{
	struct record shown;

	finish_copy(&shown, observed, settings, &(struct error){0});

	const bool saved = save(&shown, settings, false, error);

	schema_clear(&record_schema, &shown);
	return saved;
}

/* A run that could not start has a message for a person, and still a document for a script. */
static bool print_record(const struct record *record, const struct settings *settings)
{
	const bool is_only_a_message = record_is_empty(record);

	if (is_only_a_message && (settings->format == &format_text || isatty(STDERR_FILENO)))
		print_error("%s [%s]", text_or(record->reason, ""),
			    text_or(code_names[record->code], ""));
	if (is_only_a_message && settings->format == &format_text)
		return true;
	return print_contents(format_render(settings->format, record, wants_colour()));
}

int deliver(struct record *record, const struct settings *settings)
{
	struct error failure = {0};
	struct record shown;

	finish_copy(&shown, record, settings, &failure);
	/* A file that was refused before the run has been reported already. */
	if (!save(&shown, settings, true, &failure) &&
	    !notes_find(&record->problems, CODE_BAD_FILE)) {
		print_error("%s", failure.reason);
		schema_clear(&record_schema, &shown);
		finish_copy(&shown, record, settings, &failure);
		(void)save(&shown, settings, false, &(struct error){0});
	}

	const bool delivered = print_record(&shown, settings) && failure.code == CODE_NONE;
	const enum verdict verdict =
		delivered || shown.verdict == VERDICT_FAIL ? shown.verdict : VERDICT_INCONCLUSIVE;

	schema_clear(&record_schema, &shown);
	schema_clear(&record_schema, record);
	return format_exit_status(settings->format, verdict);
}
