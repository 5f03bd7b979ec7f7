/* --help and --version, made from the tables. */
#include <config.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "cli/deliver.h"

enum { HELP_COLUMN = 28 };

static const struct {
	const char *command;
	const char *line;
	const char *purpose;
} examples[] = {
	{"check", "", "check every GPU, in seconds"},
	{"check", "check --level standard -d 0", "every test, on the first GPU"},
	{"check", "check --inject 0x1000:5", "see what a failure looks like"},
	{"stress", "stress --duration 1h -o run.json", "burn in, and keep the record"},
	{"bench", "bench --test copy,memcpy", "our checked copy beside the driver's"},
	{"repro", "repro --words 100000000", "the plain case, too large for L2"},
	{"report", "report run.json --redact -f json", "a saved run, fit for posting"},
};

static void put_entry(struct page *page, const char *term, const char *help)
{
	char *lead = text_format("  %-*s", HELP_COLUMN - 2, term);

	if (strlen(term) > HELP_COLUMN - 4) {
		put(page, "  %s\n", term);
		lead[HELP_COLUMN] = '\0';
		memset(lead, ' ', HELP_COLUMN);
	}
	put_folded(page, lead, help);
	free(lead);
}

static void put_options(struct page *page, const struct option *table, const struct command *only)
{
	for (const struct option *option = table; option && option->name; option++) {
		char *term =
			option->letter ? text_format("-%c, ", option->letter) : text_copy("    ");

		text_append(&term, "--%s%s%s", option->name, option->value ? " " : "",
			    text_or(option->value, ""));
		if (!only || command_takes(only, option))
			put_entry(page, term, option->help);
		free(term);
	}
}

static void put_commands(struct page *page)
{
	put(page,
	    "Usage: gpumemstress [COMMAND] [OPTION]...\n"
	    "Test and measure the memory of NVIDIA GPUs, verifying every byte.\n\nCommands:\n");
	for (const struct command *const *command = commands; *command; command++) {
		char *term =
			text_format("%s %s", (*command)->name, text_or((*command)->arguments, ""));

		put_entry(page, term, (*command)->summary);
		free(term);
	}
}

static void put_examples(struct page *page, const struct command *only)
{
	const char *heading = "\nExamples:\n";

	for (size_t i = 0; i < ARRAY_LENGTH(examples); i++) {
		if (only && !text_equal(only->name, examples[i].command))
			continue;
		put(page, "%s  # %s\n  gpumemstress%s%s\n", heading, examples[i].purpose,
		    examples[i].line[0] ? " " : "", examples[i].line);
		heading = "";
	}
}

int show_help(const struct settings *settings)
{
	const struct command *only = settings->command;
	struct page page;

	page_open(&page, false);
	if (only)
		put(&page, "Usage: gpumemstress %s [OPTION]...%s%s\n  %s\n", only->name,
		    only->arguments ? " " : "", text_or(only->arguments, ""), only->summary);
	else
		put_commands(&page);
	put(&page, "\nOptions:\n");
	put_options(&page, common_options, only);
	for (const struct command *const *command = commands; *command; command++) {
		if ((*command)->options && (!only || only == *command)) {
			put(&page, "\nOptions of %s:\n", (*command)->name);
			put_options(&page, (*command)->options, NULL);
		}
	}
	put(&page, "\nFormats:");
	for (const struct format *const *format = formats; *format; format++)
		put(&page, " %s", (*format)->name);
	put(&page, "\n");
	put_examples(&page, only);
	put(&page, "\nExit status: 0 pass or warning, 1 fail, 2 inconclusive, 64 bad usage.\n");
	return print_page(&page);
}

int show_version(void)
{
	struct page page;

	page_open(&page, false);
	put(&page, "%s\n", PACKAGE_STRING);
	return print_page(&page);
}
