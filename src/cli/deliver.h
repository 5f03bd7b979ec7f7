/* The way out: from a record to standard output, the --output files and the exit status. */
#ifndef CLI_DELIVER_H
#define CLI_DELIVER_H

#include "cli/settings.h"

/*
 * A new record with what is known before any work. False, with the problem in it, if an output
 * file could not be written: then no work should start.
 */
bool record_begin(struct record *record, const struct settings *settings);

/* Delivers a copy, which is judged first unless it has a verdict. Gives the exit status. */
int deliver(const struct record *record, const struct settings *settings);

/* Saves a run in progress to the output files. */
bool checkpoint(const struct record *observed, const struct settings *settings,
		struct error *error);

/* Writes and frees the page. Gives the exit status: success, unless that failed. */
int print_page(struct page *page);

/* One line on standard error, with nothing in it that a terminal would obey. */
void complain(const char *format, ...) PRINTF_LIKE(1);

bool wants_colour(int descriptor);

#endif
