/* The way out: from a record to standard output, the --output files and the exit status. */
#ifndef CLI_DELIVER_H
#define CLI_DELIVER_H

#include "cli/options/settings.h"

/*
 * A new record with what is known before any work. False, with the problem in it, if an output
 * file could not be written, or a kernel's could not be read: then no work should start. Older
 * output files now say that the run has not finished, so that a kill cannot leave an earlier
 * verdict standing for this run's, and what earlier runs saved in its folders is moved aside.
 */
bool record_begin(struct record *record, const struct settings *settings);

/* Refuses, as bad usage, an --output that is this file by any path. */
bool outputs_avoid(const struct settings *settings, const char *input, struct error *error);

/* Refuses any file that the run writes, if it is also one of its inputs or another output. */
void refuse_overwriting(const struct settings *settings, struct error *error);

/* Delivers a copy, which is judged first unless it has a verdict. Gives the exit status. */
int deliver(const struct record *record, const struct settings *settings);

/* Saves a run in progress to the output files. */
bool checkpoint(const struct record *observed, const struct settings *settings,
		struct error *error);

/* Writes and frees the page. Gives the exit status: success, unless that failed. */
int print_page(struct page *page);

/* One line on standard error, with nothing in it that a terminal would obey. */
void print_error(const char *format, ...) PRINTF_LIKE(1);

/* Does what --redact asks for, if it was given. */
void redact_on_request(struct record *record, const struct settings *settings);

#endif
