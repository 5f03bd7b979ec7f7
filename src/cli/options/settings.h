/* What the command line asks for. */
#ifndef CLI_OPTIONS_SETTINGS_H
#define CLI_OPTIONS_SETTINGS_H

#include "analysis/verdict.h"
#include "report/format.h"
#include "run/recorder/recorder.h"
#include "run/supervision.h"

struct given_option {
	const struct option *option;
	char *value; /* NULL if it takes none */
};

struct settings {
	const struct settings *parent; /* of a sub-run, or NULL */
	const struct command *command;
	text_list argv;
	text_list arguments; /* those after the command that are no options */
	LIST_OF(struct given_option) given;
	char *repeat; /* the options that decide what is tested, quoted for a shell */
	bool wants_help;
	bool wants_version;

	struct job job;
	bool has_seed;
	struct supervision supervision;
	struct policy policy;
	limit_list limits;

	double threshold_percent;
	uint64_t rounds;       /* of the drivers command; 0 if not given */
	char *findings_folder; /* of the fuzz command */
	bool fleet;
	text_list expected_hosts;
	double max_age_seconds; /* 0 if not given */
	struct capture_request capture;

	const struct format *format;
	text_list inputs; /* the files that are read, which no output may overwrite */
	text_list outputs;
	bool redact;
};

/* Bad usage has no code, since there is no run to have one. */
#define refuse(error, ...) fail(error, CODE_NONE, __VA_ARGS__)

#endif
