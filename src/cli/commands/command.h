/* The commands. A new one is a file here, a line below, and a row in table.c. */
#ifndef CLI_COMMANDS_COMMAND_H
#define CLI_COMMANDS_COMMAND_H

#include "cli/options/options.h"

struct example {
	const char *purpose; /* NULL ends a list */
	const char *arguments;
};

struct command {
	const char *name;
	const char *arguments; /* for --help; NULL if it takes none */
	const char *summary;
	unsigned int topics;
	const struct option *options; /* its own, or NULL */
	const struct example *examples;
	enum workload workload;
	enum record_kind kind;
	enum untried untried; /* at a level above quick, if it has levels */

	/* Checks what only the whole command line can show. May be NULL. */
	bool (*validate)(struct settings *settings, struct error *error);

	/* Gives the exit status. */
	int (*run)(const struct settings *settings);
};

#define TOPICS_OF_A_RUN \
	(TOPIC_OUTPUT | TOPIC_DEVICES | TOPIC_WORK | TOPIC_MEMORY | TOPIC_SWEEPS | TOPIC_LIMITS)

extern const struct command command_check, command_doctor, command_stress, command_bench,
	command_repro, command_probe, command_fuzz, command_drivers, command_compare,
	command_report, command_info, command_list, command_capture;

/* The first is the default. Ends with NULL. */
extern const struct command *const commands[];

bool command_takes(const struct command *command, const struct option *option);

bool validate_memtests(struct settings *settings, struct error *error);
bool validate_benchmarks(struct settings *settings, struct error *error);

/* Runs the settings' job on the GPUs into a record that has been begun. */
void observe_gpus(const struct settings *settings, struct record *record);

/* Begins a record, runs the job and delivers the record. Gives the exit status. */
int run_on_gpus(const struct settings *settings);

int show_help(const struct settings *settings);
int show_version(void);

#endif
