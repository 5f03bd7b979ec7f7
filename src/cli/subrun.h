/*
 * A run that another starts. Its settings come from an argument list, through the same parser as a
 * user's, so the command that its record gives is the one that ran.
 */
#ifndef CLI_SUBRUN_H
#define CLI_SUBRUN_H

#include "cli/live.h"
#include "cli/options/options.h"

/* Initialise only the first two members, set the options, and then call subrun_begin(). */
struct subrun {
	const struct settings *parent;
	enum subrun_kind kind;
	text_list argv;
	text_list own_options; /* the names of those that were set */
	struct settings settings;
};

const struct command *subrun_command(enum subrun_kind kind);

/* These set an option, overriding the parent's. The value is NULL if the option takes none. */
void subrun_set(struct subrun *subrun, const char *option, const char *value);
void subrun_set_count(struct subrun *subrun, const char *option, uint64_t count);
void subrun_set_seconds(struct subrun *subrun, const char *option, double seconds);
void subrun_set_devices(struct subrun *subrun, const text_list *devices);

/*
 * Adds the options that the table passes on to its kind, and the parent's seed unless it has one.
 * Parses them, and makes a new record, which has a problem if the run cannot start.
 */
void subrun_begin(struct subrun *subrun, struct record *record);

/* Runs the sub-run, if it can start, until the parent's deadline at most. `outer` may be NULL. */
void subrun_observe(const struct subrun *subrun, struct record *record,
		    const struct outer_run *outer);

void subrun_free(struct subrun *subrun);

#endif
