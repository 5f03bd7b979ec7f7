/* From a record to standard output, the --output files and the exit status. */
#ifndef CLI_DELIVER_H
#define CLI_DELIVER_H

#include "cli/options/settings.h"

/*
 * Starts a record. False, with the problem in it, if an input or output file is unusable; no work
 * should start then. Marks older output files as unfinished, so that a kill cannot leave an earlier
 * verdict standing, and moves aside what earlier runs left in the save folders.
 */
bool record_begin(struct record *record, const struct settings *settings);

/* Refuses, as bad usage, an --output that is this file by any path. */
bool outputs_avoid(const struct settings *settings, const char *input, struct error *error);

/* Refuses any file that the run writes, if it is also one of its inputs or another output. */
void refuse_overwriting(const struct settings *settings, struct error *error);

/* Judges the record unless it has a verdict, writes it out and frees it. Gives the exit status. */
int deliver(struct record *record, const struct settings *settings);

/* Saves a run in progress to the output files. */
bool checkpoint(const struct record *observed, const struct settings *settings,
		struct error *error);

/* Writes and frees the page. Gives the exit status: success, unless that failed. */
int print_page(struct page *page);

/* Prints one line on standard error, without control characters. */
void print_error(const char *format, ...) PRINTF_LIKE(1);

void redact_on_request(struct record *record, const struct settings *settings);

#endif
