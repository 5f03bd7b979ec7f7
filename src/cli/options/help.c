/* --help and --version, made from the tables. */
#include <config.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands/command.h"
#include "cli/deliver.h"

enum { HELP_COLUMN = 28 };

static void put_entry(struct page *page, const char *term, const char *help)
{
	const bool is_long = strlen(term) > HELP_COLUMN - 4;

	if (is_long)
		put(page, "  %s\n", term);
	put_wrapped(page, help, "  %-*s", HELP_COLUMN - 2, is_long ? "" : term);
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
	    "Test and measure NVIDIA GPUs, verifying every byte and every result.\n\nCommands:\n");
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

	for (const struct command *const *command = commands; *command; command++) {
		const struct example *example =
			!only || only == *command ? (*command)->examples : NULL;

		/* The general help has room for the first of each command. */
		for (; example && example->purpose; example = only ? example + 1 : NULL) {
			put(page, "%s  # %s\n  gpumemstress %s\n", heading, example->purpose,
			    example->arguments);
			heading = "";
		}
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
		if ((*command)->options && (!only || command_takes(only, (*command)->options))) {
			put(&page, "\nOptions %s %s:\n",
			    !only || only == *command ? "of" : "as for", (*command)->name);
			put_options(&page, (*command)->options, only);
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
