#include "cli/subrun.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "cli/commands/command.h"
#include "cli/deliver.h"
#include "cli/options/parser.h"
#include "cli/options/words.h"

const struct command *subrun_command(enum subrun_kind kind)
{
	if (kind & TO_PROBES || kind & TO_KERNELS)
		return &command_probe;
	switch (kind) {
	case TO_DOCTOR_LOAD:
		return &command_stress;
	case TO_DRIVERS_FUZZ:
		return &command_fuzz;
	case TO_DRIVERS_BENCH:
		return &command_bench;
	default:
		return &command_check;
	}
}

static void add_option(struct subrun *subrun, const char *option, const char *value)
{
	if (subrun->argv.count == 0) {
		texts_add(&subrun->argv, "%s", subrun->parent->argv.items[0]);
		texts_add(&subrun->argv, "%s", subrun_command(subrun->kind)->name);
	}
	add_option_words(&subrun->argv, option, value);
}

void subrun_set(struct subrun *subrun, const char *option, const char *value)
{
	texts_add_once(&subrun->own_options, option);
	add_option(subrun, option, value);
}

/* Frees the value. */
static void set_formatted(struct subrun *subrun, const char *option, char *value)
{
	subrun_set(subrun, option, value);
	free(value);
}

void subrun_set_count(struct subrun *subrun, const char *option, uint64_t count)
{
	set_formatted(subrun, option, text_format("%" PRIu64, count));
}

/* The parser takes a time only without an exponent, and above zero. */
void subrun_set_seconds(struct subrun *subrun, const char *option, double seconds)
{
	set_formatted(subrun, option, text_format("%.15g", ceil(seconds * 1000) / 1000));
}

void subrun_set_devices(struct subrun *subrun, const text_list *devices)
{
	LIST_EACH(char *const, device, *devices)
		subrun_set(subrun, "device", *device);
}

static void add_inherited_options(struct subrun *subrun)
{
	const struct settings *parent = subrun->parent;

	LIST_EACH(const struct given_option, given, parent->given)
		if (given->option->passed & subrun->kind &&
		    !texts_contain(&subrun->own_options, given->option->name))
			add_option(subrun, given->option->name, given->value);
	if (!texts_contain(&subrun->own_options, "seed"))
		set_formatted(subrun, "seed", text_format("0x%" PRIx64, parent->job.seed));
}

static void add_program(struct subrun *subrun)
{
	const text_list *program = &subrun->parent->capture.command;

	if (program->count == 0 || !(subrun->kind & TO_KERNELS))
		return;
	texts_add(&subrun->argv, "--");
	LIST_EACH(char *const, word, *program)
		texts_add(&subrun->argv, "%s", *word);
}

void subrun_begin(struct subrun *subrun, struct record *record)
{
	struct settings *settings = &subrun->settings;
	struct error error = {0};

	add_inherited_options(subrun);
	add_program(subrun);
	settings_init(settings);
	settings->parent = subrun->parent;

	const bool is_valid =
		settings_parse(settings, (int)subrun->argv.count, subrun->argv.items, &error);

	settings->supervision.deadline = subrun->parent->supervision.deadline;
	/* Code from the cache may be another driver's. */
	settings->supervision.without_jit_cache |= (subrun->kind & TO_DRIVERS) != 0;
	if (record_begin(record, settings) && !is_valid)
		notes_add(&record->problems, CODE_SKIPPED, "%s could not start: %s",
			  record->command, error.reason);
}

void subrun_observe(const struct subrun *subrun, struct record *record,
		    const struct outer_run *outer)
{
	if (record->problems.count == 0)
		supervise_live(&subrun->settings, &subrun->settings.supervision, outer, record);
}

void subrun_free(struct subrun *subrun)
{
	texts_free(&subrun->argv);
	texts_free(&subrun->own_options);
	settings_free(&subrun->settings);
}
